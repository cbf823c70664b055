"""The ranking of moves, and the review of a game."""

import json
import math
from collections import Counter
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, logit

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker
from tabletop_agents import make_agent
from tabletop_agents.solver import PerfectAgent, solve
from tabletop_agents.value import ValueAgent
from tabletop_agents.value.network import ValueNetwork, feature_sizes
from tabletop_envs.games.tectonica.rules import wins_first_turn
from tabletop_experiments.analysis import analyse, analyst, hint, review
from tabletop_experiments.analysis.horizon import corrected
from tabletop_experiments.analysis.posterior import NETWORK, posterior
from tabletop_experiments.analysis.reviews import _effects, _Loss
from tabletop_experiments.cli import main
from tabletop_experiments.replays import Replay
from tests.every_game import every_game

POSITIONS = Path(__file__).parents[2] / "examples" / "positions"


def played(name, seed, moves=math.inf, agent="heuristic", **options):
    state = te.new_game(name, seed, **options)
    player = make_agent(agent, state.setup)
    while not state.is_over and state.record.steps < moves:
        state.apply(player.choose(state, seed))
    return state


def best_chance(state, seat):
    if state.is_over:
        return state.win_shares()[seat]
    chances = PerfectAgent().exact_chances(state)
    return chances[chances[:, state.player].argmax(), seat]


def test_the_first_rolls_of_tectonica_add_up_to_the_solution():
    state, total, weights = te.new_game("tectonica_v0", 0, middle=9), 0.0, 0
    for roll in combinations_with_replacement(range(6), 6):
        state.record.dice[:] = counts = [roll.count(face) for face in range(6)]
        if not wins_first_turn(state.record, state.setup.config.tables):
            ways = math.factorial(6) // math.prod(map(math.factorial, counts))
            total, weights = total + ways * best_chance(state, 0), weights + ways
    assert total / weights == pytest.approx(solve(state.setup).first_player_wins, abs=1e-9)


@pytest.mark.slow
def test_each_chance_in_tectonica_is_the_mean_of_what_the_rules_make_of_the_move():
    phases = set()
    for moves in range(6, 14):
        state = played("tectonica_v0", 4, moves, "random", middle=9)
        found = analyse(state, playouts=1)
        assert found.is_exact
        assert found.win_chance == found.low == found.high == found.moves[0].win_chance
        for move in found.moves[0], found.moves[-1]:
            worlds = [state.sample_world(found.seat, seed) for seed in range(300)]
            for world in worlds:
                world.apply(move.action)
            counts = Counter(world.describe(0) for world in worlds)
            chances = {w.describe(0): w for w in worlds}
            chances = np.repeat(
                [best_chance(chances[key], found.seat) for key in counts], [*counts.values()]
            )
            assert abs(chances.mean() - move.win_chance) <= 4 * chances.std() / 300**0.5 + 1e-9
        phases.add(state.record.phase)
    assert len(phases) == 3


@pytest.mark.slow
def test_intervals_cover_the_truth_when_the_network_errs_as_usual():
    rng, covered = np.random.default_rng(0), []
    for _ in range(150):
        estimates, playouts = rng.uniform(0.2, 0.8, 6), np.array([40.0, 40, 20, 10, 5, 0])
        truth = expit(logit(estimates) + rng.normal(0, 0.4) + rng.normal(0, 0.2, 6))
        found = posterior(estimates, rng.binomial(playouts.astype(int), truth), playouts, NETWORK)
        covered += [*(found.low < truth) & (truth < found.high)]
    assert 0.92 < np.mean(covered) < 0.98


def test_many_playouts_overrule_the_network():
    wins, playouts = np.array([200.0, 1200]), np.array([2000.0, 2000])
    found = posterior(np.array([0.9, 0.3]), wins, playouts, NETWORK)
    assert found.mean == pytest.approx([0.1, 0.6], abs=0.003)
    assert found.high - found.low == pytest.approx([0.0263, 0.0429], abs=0.002)


def kuhn_deal(name, *cards):
    return next(n for n in range(99) if [*te.new_game(name, n).record.cards[:2]] == [*cards])


@pytest.mark.slow
def test_an_outside_game_without_agents_is_played_on_at_random(kuhn):
    """With the middle card, a bet wins a fold or half the calls. A pass folds one in four."""
    state, covered = te.new_game(kuhn, kuhn_deal(kuhn, 1, 2)), []
    for seed in range(25):
        found = analyse(state, playouts=120, seed=seed)
        truth = {"bet": 3 / 4, "pass": 3 / 8}
        covered += [move.low <= truth[move.name] <= move.high for move in found.moves]
    assert (found.agent, found.playouts, found.moves[0].name) == ("random", 120, "bet")
    assert np.mean(covered) > 0.88
    bet, _ = analyse(state, playouts=3000).moves
    assert (bet.win_chance, bet.lead) == (pytest.approx(0.75, abs=0.04), pytest.approx(1, abs=0.3))
    assert bet.high - bet.low < 0.06


def test_a_sure_win_and_a_sure_loss_are_inside_their_intervals(kuhn, add_bundle):
    add_bundle(kuhn_poker.BUNDLE)
    state = te.new_game(kuhn, kuhn_deal(kuhn, 0, 2))
    state.apply("bet")
    found = hint(state)
    call, fold = found.moves
    assert (found.agent, call.name, call.high, fold.low) == ("heuristic", "bet", 1, 0)
    assert (call.win_chance, fold.win_chance) == pytest.approx((1, 0), abs=0.003)
    assert (call.lead, fold.lead) == (4, -2)
    waiting = analyse(state, 0, playouts=200)
    assert (waiting.moves, waiting.low) == ((), 0)


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("agent", ["heuristic", "champion"])
def test_an_analysis_depends_on_no_secret(name, agent):
    late = {"terraforming_mars_v0": 260, "unearth_v0": 100, "terakh_v0": 40}.get(name, 4)
    state = played(name, 2, late, **{"max_rounds": 4} if name == "terakh_v0" else {})
    for seat in range(state.num_players):
        twin = state.sample_world(seat, 5)
        assert twin.record != state.record
        found = analyse(state, seat, agent=agent, playouts=6)
        assert found == analyse(twin, seat, agent=agent, playouts=6)
        assert sorted(move.action for move in found.moves) == [
            *state.action_mask(seat).nonzero()[0]
        ]
        chances = [move.win_chance for move in found.moves]
        assert chances == sorted(chances, reverse=True)
        assert all(0 <= move.low <= move.win_chance <= move.high <= 1 for move in found.moves)


@pytest.mark.slow
def test_one_seats_review_depends_on_no_secret(kuhn, monkeypatch):
    monkeypatch.setattr(analyst, "_MOST_PLAYOUTS", 200)

    def reviewed(other_card, seat):
        state = te.new_game(kuhn, seed := kuhn_deal(kuhn, 1, other_card))
        for move in "pass", "bet", "pass":
            state.apply(move)
        return review(Replay.of(state, seed), seat, playouts=200)

    own = reviewed(0, 0)
    assert own == reviewed(2, 0)
    assert own.curve != reviewed(0, 1).curve
    fold = own.seats[0].costliest[0]
    assert (fold.move, fold.played.name, fold.better.name) == (3, "pass", "bet")
    assert fold.cost == pytest.approx(0.5, abs=0.15)


def test_a_review_tells_a_blunder_from_luck():
    state, perfect = te.new_game("tectonica_v0", 3, middle=9), PerfectAgent()
    chances = perfect.exact_chances(state)[:, 0]
    state.apply(blunder := state.legal_actions()[chances.argmin()])
    while not state.is_over:
        state.apply(perfect.choose(state))
    found, cost = review(Replay.of(state, 3)), np.ptp(chances)
    first, second = found.seats
    assert (first.costliest[0].better.playouts, first.costliest[0].better.lead) == (0, None)
    assert [(each.move, each.played.action) for each in first.costliest] == [(1, blunder)]
    assert second.costliest == ()
    assert (first.mistakes, second.gifts, first.costliest[0].cost) == pytest.approx([cost] * 3)
    assert (first.gifts, second.mistakes) == (0, 0)
    assert first.luck == pytest.approx(state.win_shares()[0] - chances.min(), abs=1e-5)
    assert (len(found.curve), [*found.curve[-1]]) == (state.record.steps + 1, state.win_shares())


def test_a_line_tells_the_whole_move_but_no_luck():
    state = te.load_position(POSITIONS / "mars-midgame.toml")
    state.apply("play Comet")
    best = analyse(state, agent="heuristic", playouts=1).moves[0]
    assert any(name.startswith("hex") for name in best.line)
    assert "placed an ocean on hex" in best.text
    opening = te.load_position(POSITIONS / "mars-opening.toml")
    for move in analyse(opening, agent="heuristic", playouts=1).moves:
        assert {*move.line} <= {"buy", "decline"}
        assert (len(move.line), move.text.count("Earth Office")) == (10, 1)
    for move in analyse(te.new_game("tectonica_v0", 1, middle=9), playouts=1).moves:
        assert "the dice show" not in move.text
        assert not move.line or not move.name.startswith("keep")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, moves in ("whole", math.inf), ("part", 3):
        Replay.of(state := played("tectonica_v0", 1, moves, middle=9), 1).save(f"{name}.json")
        Path(f"{name}-state").write_text(json.dumps(state.to_dict()), encoding="utf-8-sig")
    Path("typed").write_text("game = 'tectonica'\noptions.middle = 9\ndice = [1, 1, 2, 4, 5, 5]")
    Path("other.json").write_text("[]")


@pytest.mark.slow
def test_the_command_reads_each_kind_of_file(files, capsys):
    def run(line):
        assert main(["analyse", *line.split(), "--playouts", "9"]) == 0
        text = capsys.readouterr().out
        assert main(["analyse", *line.split(), "--playouts", "9", "--json"]) == 0
        return text, json.loads(capsys.readouterr().out)

    text, found = run("typed --show")
    best = found["moves"][0]
    assert {"name", "win_chance", "low", "high", "lead"} < {*best}
    assert f'wins {found["win_chance"]:.1%} after "{best["name"]}"' in text
    assert "has rolled 1 1 2 4 5 5" in text
    assert run("part-state")[1] == run("whole.json --move 4")[1]
    assert run("part.json")[1]["moves"] == run("part-state")[1]["moves"]
    text, found = run("whole.json --seat 1")
    assert (found["moves"], found["win_chance"]) == ([], found["curve"][-1][1])
    assert [(seat["seat"], seat["gifts"]) for seat in found["seats"]] == [(1, None)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("missing.toml", "No such file"),
        ("other.json", "neither a saved state"),
        ("whole-state", "the game is over"),
        ("typed --seat 1", "only what seat 0 knows"),
        ("typed --move 1", "--move is for a replay"),
        ("typed --playouts 0 --agent heuristic", "needs some playouts"),
        ("typed --playouts 1e9", "playouts must be"),
        ("part.json --move 5", "from 1 to 4"),
        ("part.json --seat 2", "seat must be from 0 to 1"),
        ("part-state -o middle=10", "keeps its own options"),
    ],
)
def test_the_command_names_a_mistake(files, capsys, line, cause):
    assert main(["analyse", *line.split()]) == 2
    assert cause in capsys.readouterr().err


def test_estimated_losses_compound_as_odds():
    halved = _Loss(0, np.array([0.5, 0.5]), np.array([1 / 3, 2 / 3]))
    returned = _Loss(1, np.array([0.5, 0.5]), np.array([0.8, 0.2]))
    effects = _effects(np.array([0.5, 0.5]), [halved] * 4 + [returned], False)
    assert effects[:, 0] == pytest.approx([1 / 17 - 1 / 2, 1 / 5 - 1 / 17])
    solo = _Loss(0, np.array([0.5]), np.array([0.2]))
    assert _effects(np.array([0.8]), [solo], False) == pytest.approx(-0.3)


def test_later_values_correct_an_error_but_not_noise_or_an_ending():
    estimates = np.array([0.7, 0.5, 0.5, 0.5, 1.0])
    later = 0.55 + np.random.default_rng(0).normal(0, 0.03, (5, 24))
    later[4] = 1
    found = corrected(estimates, later)
    assert found[:4] == pytest.approx([0.5] * 4, abs=0.04)
    assert found[4] == 1


@pytest.mark.slow
def test_a_review_by_a_network_keeps_its_account_in_bounds():
    state = played("unearth_v0", 1, 40, "random", num_players=3)
    found = review(Replay.of(state, 1), most=1, playouts=0)
    assert (found.agent, np.shape(found.curve)) == ("champion", (41, 3))
    for seat in found.seats:
        even = seat.start - seat.mistakes + seat.gifts
        assert 0 < even < 1
        assert even + seat.luck == pytest.approx(seat.result)
        assert all(each.better.win_chance > each.played.win_chance for each in seat.costliest)


def test_an_outside_game_is_analysed_by_a_network_of_its_own(kuhn, tmp_path):
    state = te.new_game(kuhn, kuhn_deal(kuhn, 0, 2))
    network = ValueNetwork(feature_sizes(state.setup), [64], 1.0)
    ValueAgent(network, ValueAgent.describe(state.setup, {})).save(path := tmp_path / "own.npz")
    state.apply("bet")
    call, fold = analyse(state, agent=str(path), playouts=20).moves
    assert (call.name, call.high, call.lead, fold.low, fold.lead) == ("bet", 1, 4, 0, -2)
    assert call.win_chance > 0.995
