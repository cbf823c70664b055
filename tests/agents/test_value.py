import json
from pathlib import Path

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_agents.bundle import bundle_of
from tabletop_agents.value import ValueAgent, ValueSettings, lookahead
from tabletop_agents.value.evaluation import LEADS, Values, evaluate_each
from tabletop_agents.value.learner import TDLearner, untrained, variants_of
from tabletop_agents.value.network import ValueNetwork, room_to_choose
from tabletop_agents.value.program import PROGRAM
from tabletop_agents.value.self_play import Experience, self_play
from tabletop_envs import tectonica_v0
from tabletop_envs.core.records import bytes_of, numpy_dtype
from tabletop_experiments.match import play_match

SAMPLES = Path(__file__).parents[1] / "samples/0.2.0"
MARS = {"num_players": 3, "prelude": True, "venus": True, "turmoil": True, "draft": True}
MARS |= {"colonies": True}
WITH_FEATURES = [
    ("tectonica_v0", {}),
    ("unearth_v0", {"num_players": 3}),
    ("terra_v0", {"num_players": 3}),
    ("terakh_v0", {"num_players": 3}),
    ("terraforming_mars_v0", MARS),
]


@pytest.fixture
def bare(add_game):
    """A game that has no features of its own."""
    return add_game(tectonica_v0.GAME, name="bare_v0")


def scrambled(setup, **settings):
    """Every feature counts in this network."""
    network = untrained(setup, ValueSettings(width=64), 0)
    last = network.layers()[-1]
    last[:] = np.random.default_rng(0).normal(0, 0.3, last.shape)
    return ValueAgent(network, ValueAgent.describe(setup, {}), **settings)


def positions(game, options, every):
    state, rng = te.new_game(game, 4, **options), np.random.default_rng(0)
    while not state.is_over:
        if state.record.steps % every == 0:
            yield state.copy()
        state.apply(rng.choice(state.legal_actions()))


def choices_in(world, agent, finishes=0, live_size=None):
    """By action, with no worlds but the one that is given."""
    setup, (states, mask, choices) = world.setup, room_to_choose(world.setup)
    states[: setup.state_size] = bytes_of(world.record)
    style, network = lookahead.Style(margin=0.3, finishes=finishes), agent.network
    ev = network.evaluator(setup)
    ev.live_size = live_size or ev.live_size
    count = PROGRAM.load(setup.mode)[lookahead.choose](
        setup.rules, ev, network.weights, style, states, mask, choices
    )
    return np.sort(choices[:count], order="action")


def test_compiled_code_gives_what_the_layers_say(bare):
    batch = te.make_batch(bare, 8)
    turns, agent = batch.turns(batch.reset(0)), scrambled(batch.setup)
    units = np.zeros((8, agent.network.sizes[0]))
    units[:, : batch.setup.observation_size] = turns.observation
    for number, layer in enumerate(agent.network.layers()):
        units = (np.maximum(units, 0) if number else units) @ layer[:-1] + layer[-1]
    odds = np.exp(units[:, [0, 1, LEADS - 1]])
    wins, leads = agent.values(turns)
    assert wins == pytest.approx(odds[:, :2] / odds.sum(axis=1, keepdims=True), abs=1e-5)
    assert leads == pytest.approx(10 * units[:, LEADS : LEADS + 2], abs=1e-4)


@pytest.mark.parametrize(("game", "options"), WITH_FEATURES)
def test_features_show_no_secret(game, options):
    """Training reads them from the true state."""
    setup = te.Setup(game, options)
    network, evaluate = scrambled(setup).network, PROGRAM.load(setup.mode)[evaluate_each]
    for state in positions(game, options, every=3):
        worlds = [bytes_of(s.record) for s in (state, state.sample_world(state.player, 1))]
        found = np.zeros(2, numpy_dtype(Values))
        evaluate(setup.rules, network.evaluator(setup), network.weights, np.array(worlds), found)
        assert found[0] == found[1], state.describe(state.player)


@pytest.mark.parametrize(("game", "options"), WITH_FEATURES)
def test_a_move_without_luck_is_worth_the_same_in_every_world(game, options):
    """Otherwise the best of them would be the luckiest in one world."""
    agent, compared = scrambled(te.Setup(game, options)), 0
    for state in positions(game, options, every=2):
        first, second = (choices_in(state.sample_world(state.player, n), agent) for n in (1, 2))
        is_sure = ~(first["has_luck"] & second["has_luck"])
        assert first["utility"][is_sure] == pytest.approx(second["utility"][is_sure], abs=1e-4), [
            state.action_name(action) for action in first["action"][is_sure]
        ]
        compared += is_sure.sum()
    assert compared > 100


@pytest.mark.parametrize("simulations", [0, 4])
@pytest.mark.parametrize(("game", "options"), WITH_FEATURES)
def test_the_choice_does_not_depend_on_the_true_secrets(game, options, simulations):
    agent = scrambled(te.Setup(game, options), simulations=simulations, worlds=2)
    for state in positions(game, options, every=29):
        assert agent.choose(state, 7) == agent.choose(state.sample_world(state.player, 3), 7)


def test_targets_are_each_seats_own_result_with_a_lambda_of_1(kuhn):
    setup, settings = te.Setup(kuhn, {}), ValueSettings(keep=1, td_lambda=1)
    seen = self_play(scrambled(setup).network, setup, settings, 0, range(200))
    assert {*map(tuple, seen.wins[:, :2].tolist())} == {(0, 1), (1, 0)}
    assert ((seen.leads[:, 0] > 0) == (seen.wins[:, 0] == 1)).all()
    assert np.isnan(seen.wins[:, 2:]).all()


def test_games_do_not_depend_on_how_they_are_shared_out():
    setup, settings = te.Setup("tectonica_v0", {}), ValueSettings(worlds=1)
    common = scrambled(setup).network, setup, settings, 5
    whole = self_play(*common, range(6))
    parts = Experience.joined([self_play(*common, games) for games in (range(2), range(2, 6))])
    assert (whole.features != parts.features).nnz == 0
    np.testing.assert_equal(whole[1:], parts[1:])


def test_it_teaches_itself_an_outside_game_from_the_observation(kuhn):
    setup, settings = te.Setup(kuhn, {}), ValueSettings(keep=1, temperature=0.3, batch_size=32)
    learner = TDLearner(untrained(setup, settings, 0), settings, 1280, 0)
    while learner.games < 1280:
        games = range(learner.games, learner.games + settings.games)
        learner.learn(self_play(learner.network, setup, settings, 0, games))
    agent = ValueAgent(learner.network, ValueAgent.describe(setup, {}))
    assert play_match(kuhn, [agent, "random"], 1000, 1).agents[0].low > 0.55


def test_weights_are_saved_by_name_and_survive_new_features():
    old = ValueNetwork({"hand": 2, "board": 1}, [64], 1.0)
    old.weights[:] = np.arange(len(old.weights))
    new = old.reading({"colonies": 1, "hand": 3, "board": 1})
    (first, last), (new_first, new_last) = old.layers(), new.layers()
    assert (new_first[[1, 2, 4, -1]] == first[[0, 1, 2, -1]]).all()
    assert not new_first[[0, 3]].any()
    assert (new_last == last).all()
    with pytest.raises(ValueError, match="2 values of 'hand'"):
        old.reading({"hand": 1, "board": 1})


def test_a_saved_network_is_an_agent_for_every_player_count(tmp_path):
    agent = scrambled(te.Setup("unearth_v0", {}))
    agent.save(tmp_path / "mine.npz")
    state = te.new_game("unearth_v0", 0, num_players=4)
    again, turns = make_agent(f"{tmp_path}/mine.npz:worlds=2", state.setup), te.Turns.of(state, 0)
    np.testing.assert_equal(again.values(turns), agent.values(turns))
    with pytest.raises(ValueError, match="it is for unearth_v0"):
        make_agent(tmp_path / "mine.npz", te.Setup("terra_v0", {}))


def test_a_network_on_the_observation_is_refused_for_other_options(bare):
    agent = scrambled(te.Setup(bare, {}))
    with pytest.raises(ValueError, match="middle"):
        agent.check(te.Setup(bare, {"middle": 9}))


def test_variants_that_change_the_observation_are_refused(add_game):
    from tabletop_envs.unearth_v0 import GAME

    setup = te.Setup(add_game(GAME, name="bare_v0"), {})
    with pytest.raises(ValueError, match="change the observation"):
        variants_of(setup, ValueSettings(variants=({}, {"num_players": 3})))


@pytest.mark.parametrize(
    ("part", "value", "cause"),
    [
        ("features", [["a", -1]], "sizes of its features"),
        ("features", [["a", 10**9]], "at most 16,384"),
        ("lead_scale", 0, "lead_scale"),
        ("layer1", np.zeros((3, 64), np.float32), "layer1"),
        ("layer2", np.full((65, 64), np.nan, np.float32), "not finite"),
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, part, value, cause):
    scrambled(te.Setup("tectonica_v0", {})).save(file := tmp_path / "mine.npz")
    arrays = dict(np.load(file))
    about = json.loads(str(arrays["about"]))
    (arrays if part in arrays else about)[part] = value
    np.savez(file, **arrays | {"about": json.dumps(about)})
    with pytest.raises(ValueError, match=f"mine.npz.*{cause}"):
        ValueAgent.load(file)


def feature_sums(game, options):
    """For each run of features, a sum over a game that weighs each of its places differently."""
    setup = te.Setup(game, options)
    network, evaluate = scrambled(setup).network, PROGRAM.load(setup.mode)[evaluate_each]
    ev, found, total = network.evaluator(setup), np.zeros(1, numpy_dtype(Values)), 0
    for state in positions(game, options, every=5):
        evaluate(setup.rules, ev, network.weights, np.array([bytes_of(state.record)]), found)
        total += np.frombuffer(bytes_of(ev.features), np.float32).astype(float)
    runs = np.split(total, np.cumsum([*network.features.values()]))
    sums = (run @ np.sqrt(np.arange(1, len(run) + 1)) for run in runs)
    return {name: round(x, 3) for name, x in zip(network.features, sums, strict=False) if x}


@pytest.mark.parametrize(("game", "options"), WITH_FEATURES)
def test_features_mean_what_their_version_meant(game, options):
    version = bundle_of(game).value_features.version
    pinned = json.loads((SAMPLES / f"value-features/{game}-{version}.json").read_text())
    found = feature_sums(game, options)
    assert len(pinned) > 20
    assert {name: found.get(name) for name in pinned} == pytest.approx(pinned, abs=0.005)


def test_a_stored_network_gives_the_values_that_it_gave():
    sample = SAMPLES / "value-networks/unearth_v0"
    agent = ValueAgent.load(sample.with_suffix(".npz"))
    found = [agent.values(te.Turns.of(state, 0)) for state in positions("unearth_v0", {}, 20)]
    expected = json.loads(sample.with_suffix(".json").read_text())
    np.testing.assert_allclose(np.array(found)[:, :, 0], expected, atol=1e-3)


@pytest.mark.parametrize(("game", "options"), WITH_FEATURES)
def test_trying_a_move_needs_only_the_live_part_of_a_state(game, options):
    agent = scrambled(te.Setup(game, options))
    for state in positions(game, options, every=11):
        world = state.sample_world(state.player, 1)
        part, whole = (choices_in(world, agent, 2, size) for size in (None, world.setup.state_size))
        np.testing.assert_equal(part["utility"], whole["utility"])


def test_luck_is_taken_out_of_the_targets_without_moving_their_mean():
    setup = te.Setup("unearth_v0", {})
    network, spreads, means = make_agent("champion", setup).network_for(setup), [], []
    for cancels in (False, True):
        settings = ValueSettings(keep=1, td_lambda=1, worlds=4, cancels_luck=cancels)
        firsts = [self_play(network, setup, settings, 0, range(n, n + 1)) for n in range(60)]
        leads = np.array([seen.leads[0, 0] for seen in firsts])
        spreads.append(leads.std())
        means.append(leads.mean())
    assert spreads[1] < 0.8 * spreads[0]
    assert abs(means[1] - means[0]) < 3 * spreads[0] / 60**0.5


def test_what_exploring_gives_away_is_handed_back():
    """With much noise, it loses a solo game of Mars. Its targets are those of better play."""
    setup = te.Setup("terraforming_mars_v0", {"num_players": 1})
    network, scores = make_agent("champion", setup).network_for(setup), []
    for corrects in (False, True):
        settings = ValueSettings(keep=1, td_lambda=1, temperature=0.05, corrects=corrects)
        scores.append(self_play(network, setup, settings, 0, range(1)).leads[:, 0])
    assert scores[0][0] == scores[0][-1]
    assert scores[1][0] > scores[0][0] + 0.5


def test_a_lost_solo_game_is_marked_down_by_how_far_it_fell_short():
    """An untrained network plays at random, and scores a little over its first 14 points."""
    setup = te.Setup("terraforming_mars_v0", {"num_players": 1})
    settings = ValueSettings(keep=1, td_lambda=1, lead_scale=1)
    seen = self_play(untrained(setup, settings, 0), setup, settings, 0, range(1))
    assert (seen.wins[:, 0] == 0).all()
    assert (seen.leads[:, 0] < 0).all()
