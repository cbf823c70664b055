import json

import numpy as np
import pandas as pd
import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker
from tabletop_envs.core import Dealt
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.state import Zone, pile
from tabletop_envs.games.terraforming_mars.terms import Deck
from tabletop_experiments.effect import dealing, measure_effects
from tabletop_experiments.effect.analysis import analyse
from tabletop_experiments.effect.plan import effect_plan
from tabletop_experiments.effect.totals import holm
from tabletop_experiments.replays import Replay
from tabletop_experiments.tournament import journal
from tabletop_experiments.tournament.roster import Roster
from tests.agents.test_value import scrambled
from tests.experiments.runs import USERS, tabletop, timeless

MARS = "terraforming_mars_v0"
CARDS = "Jack", "Queen", "King"


def give_cards(s, config, hands):
    held = [CARDS.index(name) for (name,) in hands]
    s.cards[: len(CARDS)] = [*held, *{0, 1, 2}.difference(held)]


@pytest.fixture
def poker(add_game):
    """A game from outside, with the hook that docs/effects.md shows."""
    cards = Dealt(meaning="holds that card", each=1, pool=lambda s, config: CARDS, give=give_cards)
    return add_game(kuhn_poker.GAME, dealt={"cards": cards})


@pytest.fixture
def charms(add_game):
    """Poker with 400 charms. Only the first does anything: its seat gets the King."""

    def give(s, config, hands):
        for seat, hand in enumerate(hands):
            if "charm 0" in hand:
                king = [*s.cards].index(2)
                s.cards[seat], s.cards[king] = 2, s.cards[seat]

    names = [f"charm {number}" for number in range(400)]
    dealt = Dealt(meaning="wears it", each=10, pool=lambda *_: names, give=give, is_trusted=True)
    return add_game(kuhn_poker.GAME, dealt={"charms": dealt})


def by_name(facts):
    return {effect["name"]: effect for effect in facts["effects"]}


def covers(effect, truth):
    return effect["low"] <= truth <= effect["high"]


@pytest.mark.slow
@pytest.mark.parametrize("only", [[], ["king", "JACK!"]])
def test_the_effects_in_an_outside_game_are_the_true_ones(project, poker, only):
    """Random players reach a showdown in 5 of 8 games, and the King wins each of those."""
    facts = measure_effects(poker, "cards", "random", 3000, only=only, workers=1)
    truths = {"King": 5 / 16, "Jack": -5 / 16} | ({} if only else {"Queen": 0})
    assert {*by_name(facts)} == {*truths}
    for name, effect in by_name(facts).items():
        assert covers(effect, truths[name])
        assert effect["high"] - effect["low"] < 0.05
        assert effect["is_significant"] == (name != "Queen")
        assert effect["games"] == pytest.approx(3000, rel=0.05)
    assert covers(by_name(facts)["King"]["lead"], 2 * (1 / 4 + 2 * 3 / 8))


@pytest.mark.slow
def test_a_planted_effect_is_found_and_the_other_intervals_cover_zero(project, charms):
    facts = measure_effects(charms, "charms", "random", 200, workers=1)
    planted, *others = facts["effects"]
    assert (planted["name"], planted["is_significant"], len(others)) == ("charm 0", True, 399)
    assert 0.92 <= np.mean([covers(effect, 0) for effect in others]) <= 0.98
    assert not any(effect["is_significant"] for effect in others)
    report = next(project.glob("runs/*/report.html")).read_text()
    assert "When random plays, being dealt charm 0 raises" in report


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "games"), [(1, 200), (2, 30), (2, 400), (3, 300)])
def test_luck_narrows_the_intervals_and_they_still_cover(seats, games):
    rng, covered, widths = np.random.default_rng(0), [], []
    plan = effect_plan(MARS, "cards", "random", games=games, options={"num_players": seats})
    for _ in range(4):
        luck, skill = rng.normal(size=(2, plan.deals, plan.rotations, seats))
        points = 2 * luck + skill
        wins = points == points.max(axis=2, keepdims=True) if seats > 1 else points > 1
        found = [analyse(plan, np.stack([wins, points, x, x], -1)) for x in (luck, 0 * luck)]
        covered += [covers(effect, 0) for effect in found[0]["effects"]]
        widths.append([sum(e["high"] - e["low"] for e in each["effects"]) for each in found])
    assert 0.93 <= np.mean(covered) <= 0.975
    assert np.divide(*np.mean(widths, axis=0)) < 0.85


def test_later_hands_and_the_chance_before_them_narrow_the_intervals_without_bias():
    """Only the first card does anything. A seat's chance is known to be far from even."""
    rng, plan = np.random.default_rng(0), effect_plan(MARS, "cards", "random", games=200)
    chances = rng.choice([0.1, 0.8], plan.total)
    drawn = np.argsort(rng.random((plan.total, 208)))[:, :40].reshape(-1, 2, 5, 4)
    has_it = (drawn == 0).any(axis=(2, 3))
    won = rng.random(plan.total) < chances + 0.1 * (has_it @ (1, -1))
    outcomes = np.zeros((plan.deals, 2, 2, 4))
    outcomes[..., 0] = np.transpose([won, ~won]).reshape(-1, 2, 2)
    names = np.array(plan.pool)[drawn].tolist()
    later = [
        [(hand, [0, 0, chance, 0]) for hand in hands]
        for seats, first in zip(names, chances, strict=True)
        for hands, chance in zip(seats, (first, 1 - first), strict=True)
    ]
    facts = analyse(plan, outcomes, later)
    overall, first = by_name({"effects": facts["overall"]}), by_name(facts)
    planted = overall.pop(plan.pool[0])
    assert covers(planted, 0.1 * has_it.sum() / planted["games"])
    assert 0.92 <= np.mean([covers(effect, 0) for effect in overall.values()]) <= 0.98
    widths = [np.mean([e["high"] - e["low"] for e in each.values()]) for each in (overall, first)]
    assert np.divide(*widths) < 0.53  # thrice the hands alone would give 0.58


@pytest.mark.parametrize("options", [{}, {"num_players": 3, "draft": True}])
def test_the_later_hands_of_mars_are_the_research_offers(options):
    plan = effect_plan(MARS, "cards", "champion", options=options | {"max_steps": 150})
    games = dealing.RedealtRound(roster := Roster(plan), range(1), {})
    end = games.play(keep_history=True).get_state(0)
    state = te.State.deal(roster.setup, int(games.schedule.seed[0]))
    plan.dealt.give(state.record, roster.setup.config, games.hands[0])
    expected = []
    for _, action, _ in end._log:
        before = state.copy()
        state.apply(action)
        if state.record.generation > before.record.generation and not state.is_over:
            offer = pile(state.record, Deck.PROJECTS, Zone.OFFER + 1, Listing())
            chance = roster.agents[0].position_values(before, 1)[0, 1]
            expected.append(([CARD_NAMES[card] for card in offer], pytest.approx(chance, abs=1e-3)))
    (found,) = map(json.loads, games.extras(1)[-1])
    assert [(names, controls[2]) for names, controls in found] == expected != []


def test_a_research_phase_that_may_have_emptied_the_deck_does_not_count():
    state = te.new_game(MARS, 0)
    assert state.setup.game.dealt["cards"].later.hands(state.record, state.setup.config) == []


def test_a_solo_effect_is_against_the_same_deal_without_it():
    plan = effect_plan(MARS, "corporations", "random", games=50, options={"num_players": 1})
    has_it = plan.hands(range(plan.deals)) == plan.pool.index("Helion")
    outcomes = np.stack([has_it, 7 * has_it, 0 * has_it, 0 * has_it], -1).astype(float)
    best, *_ = analyse(plan, outcomes)["effects"]
    assert (best["name"], best["effect"], best["lead"]["value"]) == pytest.approx(("Helion", 1, 7))


def test_holms_method():
    assert holm(np.array([0.04, 0.001, 0.02, 0.016])).tolist() == [True] * 4
    assert holm(np.array([0.04, 0.001, 0.02, 0.017])).tolist() == [False, True, False, False]


def test_a_rare_card_is_dealt_in_all_company_as_a_fair_deal_would_deal_it():
    plan = effect_plan("unearth_v0", "cards", "random", ["Forlorn", "Restoration"], games=20_000)
    hands = plan.hands(range(plan.deals))
    assert (np.diff(np.sort(hands.reshape(len(hands), -1))) > 0).all()
    assert (plan.hands(range(70, 200)) == hands[70:200]).all()
    rare, other = (
        (np.array(plan.pool)[hands] == name).sum(axis=(1, 2)) for name in ("Restoration", "Forlorn")
    )
    company = np.average(other, weights=rare * plan.weights(hands))
    assert company == pytest.approx(3 * 3 / 37, abs=0.01)


@pytest.mark.slow
def test_every_card_of_mars_has_a_row_however_few_the_games(project):
    facts = tabletop(f"effect {MARS} --of Cards --agent random --games 1 --workers 1 --out cards")
    assert len(by_name(facts)) == 208
    assert json.dumps(facts, allow_nan=False)
    rows = pd.read_csv("cards/results.csv", keep_default_na=False)
    assert [*rows.dealt[:4]] == [*rows.dealt[[0, 1, 1, 0]]]
    dealt = rows[[("Comet" in hand.split(", ")) for hand in rows.dealt]]
    comet = by_name(facts)["Comet"]
    assert (comet["games"], comet["effect"]) == pytest.approx((len(dealt), dealt.win.mean() - 0.5))
    played = np.mean(["Comet" in cards.split(", ") for cards in dealt.cards_played])
    assert comet["played"] == pytest.approx(played)
    later = rows[rows.dealt_later.str.contains('"Comet"')]
    wins = [*dealt.win, *later.win.repeat(later.dealt_later.str.count('"Comet"'))]
    assert by_name({"effects": facts["overall"]})["Comet"]["effect"] == pytest.approx(
        np.mean(wins) - 0.5
    )
    replay = Replay.load(tabletop("extract cards 3")["file"])
    offer = pile(next(replay.states()).record, Deck.PROJECTS, Zone.OFFER + 1, Listing())
    assert sorted(CARD_NAMES[card] for card in offer) == rows.dealt[7].split(", ")
    assert (replay.final.scores(), len(replay.events(0))) == ([*rows.score[6:8]], len(replay) + 1)
    hands = replay.dealt["cards"]
    for dealt in {"cards": hands[:1] * 2}, {"cards": hands[:1]}, {"cards": 3}, {"clans": hands}:
        with pytest.raises(ValueError, match=r"must be dealt 10 of|damaged|'clans' is not a known"):
            Replay.from_dict(replay.to_dict() | {"dealt": dealt})
    assert "Over the whole game" in (project / "cards/report.html").read_text()


@pytest.mark.slow
def test_a_value_agents_run_resumes_and_does_not_depend_on_the_workers(project, monkeypatch):
    setup = te.Setup("terakh_v0", {})
    scrambled(setup, worlds=1, finishes=0).save("net.npz")
    line = "effect terakh_v0 --of clans --only shade --agent net.npz --games 70 -o max_steps=40"
    whole = tabletop(f"{line} --workers 2 --out whole")
    extras = dealing.DealtRound.extras
    with monkeypatch.context() as patch:
        patch.setattr(journal, "SAVE_SECONDS", 0)
        patch.setattr(
            dealing.DealtRound,
            "extras",
            lambda games, seat: 1 / 0 if games.schedule.number[0] else extras(games, seat),
        )
        with pytest.raises(ZeroDivisionError):
            tabletop(f"{line} --workers 1 --out cut")
    assert (project / "cut" / journal.FILE).exists()
    assert timeless(tabletop(f"{line} --workers 1 --out cut")) == timeless(whole)
    assert (project / "cut/results.csv").read_text() == (project / "whole/results.csv").read_text()
    rows = pd.read_csv("whole/results.csv")
    assert (rows.dealt == rows.clan).all()
    assert rows.luck.any()
    assert "holds another run, with candidates" in tabletop(f"{line} --only hydra --out cut")


@pytest.mark.slow
def test_a_users_agent_that_fails_is_reported(project):
    agent = f"{USERS}:Faulty:fault=raises"
    facts = measure_effects("unearth_v0", "cards", agent, 2, only=["Forlorn"], workers=1)
    assert [(e["cause"], e["count"]) for e in facts["forfeits"]] == [("error", 2)]


def test_a_hook_that_breaks_the_position_is_refused(project, add_game):
    def give(s, config, hands):
        s.cards[0] = s.cards[1]

    cards = Dealt(meaning="", each=1, pool=lambda *_: CARDS, give=give)
    with pytest.raises(ValueError, match="each card is there once"):
        measure_effects(add_game(kuhn_poker.GAME, dealt={"c": cards}), "c", "random", workers=1)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (f"{MARS} --of corporation", "Did you mean 'corporations'"),
        (f"{MARS} --of cards --only Comett", "Did you mean 'Comet'"),
        (f"{MARS} --of preludes", "only with prelude=true"),
        (f"{MARS} --of cards --games 1e6", "the limit is 2,000,000"),
        (f"{MARS} --of cards --games 0", "games must be"),
        ("tectonica_v0 --of cards", "deals nothing"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(project, line, complaint):
    assert complaint in tabletop(f"effect {line} --agent random")
    assert not [*project.iterdir()]


def test_a_study_runs_effects_and_tuning(project):
    (project / "lab.toml").write_text(
        'format_version = 1\nagent = "heuristic"\ngames = 4\n'
        '[runs.clans]\ncommand = "effect"\ngame = "terakh_v0"\nof = "idols"\nonly = "Keeper"\n'
        '[runs.push]\ncommand = "tune"\ngame = "tectonica_v0"\nvary = ["push=1:3"]\n'
    )
    runs = tabletop("study lab.toml --workers 1")["runs"]
    assert ([*by_name(runs["clans"])], [*runs["push"]["settings"]]) == (["Keeper"], ["push"])
    assert "<p>clans: When heuristic plays" in (project / "runs/lab/report.html").read_text()
