from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker
from examples.kuhn_poker.kuhn_poker import BET, BUNDLE, PASS, KuhnState, Settings, Tables
from tabletop_agents import Bundle, Policy, bundle, bundle_of, make_agent
from tabletop_agents.evaluator import LinearEvaluator, SeatFeatures
from tabletop_agents.heuristic import Heuristic
from tabletop_envs.core import Array, compiled
from tests.agents.test_policy import perceptron_for


def holding(kuhn, card):
    state = te.new_game(kuhn, seed=0)
    state.record.cards[:3] = [(card + place) % 3 for place in range(3)]
    return state


def choices(spec, state):
    agent = make_agent(spec, state.setup)
    return {agent.choose(state, seed) for seed in range(30)}


@pytest.fixture
def install(add_bundle, monkeypatch):
    def install(*values):
        entries = [EntryPoint("kuhn_poker_v0", value, bundle.GROUP) for value in values]
        monkeypatch.setattr(bundle, "entry_points", lambda **_: entries)

    return install


def test_a_game_without_a_bundle_still_has_search(kuhn):
    assert bundle_of(kuhn) == Bundle(kuhn)
    assert choices("ismcts:1", holding(kuhn, 2)) == {PASS, BET}
    for name, reason in (("heuristic", "has no heuristic"), ("ppo", "has no weights")):
        with pytest.raises(ValueError, match=reason):
            make_agent(name, te.Setup(kuhn, {}))


def test_an_outside_heuristic_is_an_agent_and_guides_search(kuhn, install):
    install(f"{kuhn_poker.__name__}:BUNDLE")
    assert choices("heuristic:bluff=0", holding(kuhn, 0)) == {PASS}
    assert choices("heuristic", holding(kuhn, 0)) == {PASS, BET}
    assert choices("ismcts:1", holding(kuhn, 2)) == {BET}
    assert choices("ismcts:1,rollout=random", holding(kuhn, 2)) == {PASS, BET}


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ([f"{kuhn_poker.__name__}:GAME"], "must be a Bundle of that game"),
        (["tabletop_agents.games.terra:BUNDLE"], "must be a Bundle of that game"),
        (["one:BUNDLE", "other:BUNDLE"], "more than one bundle: one:BUNDLE and other:BUNDLE"),
    ],
)
def test_a_wrong_entry_point_is_explained(install, values, reason):
    install(*values)
    with pytest.raises(ValueError, match=reason):
        bundle_of("kuhn_poker_v0")


def test_each_version_of_a_game_has_its_own_bundle(kuhn, add_game, add_bundle):
    newer = add_game(kuhn_poker.GAME, name="kuhn_poker_v1")
    for name, bluff in ((kuhn, 0), (newer, 1)):
        add_bundle(Bundle(name, Heuristic(name, kuhn_poker.choose, Settings, bluff=bluff)))
    assert [choices("heuristic", holding(name, 0)) for name in (kuhn, newer)] == [{PASS}, {BET}]
    with pytest.raises(ValueError, match="cannot be in the bundle of kuhn_poker_v1"):
        replace(BUNDLE, game=newer)


def test_a_bundle_gives_search_defaults_and_weights(kuhn, add_bundle, tmp_path):
    add_bundle(Bundle(kuhn, search={"simulations": 8}, weights=tmp_path))
    state = holding(kuhn, 1)
    for spec, simulations in (("ismcts", 8), ("ismcts:20", 20)):
        agent = make_agent(spec, state.setup)
        agent.choose(state)
        assert agent.simulations_run == simulations
    perceptron_for(state.setup).save(tmp_path / "kuhn_poker_v0-2p.npz")
    assert isinstance(make_agent("ppo", state.setup), Policy)


@compiled
def extract(s: KuhnState, t: Tables, settings: Settings, seat: int, out: SeatFeatures) -> None:
    out.features[0] = s.has_bet[seat] + settings.bluff


@compiled
def stage(s: KuhnState) -> int:
    return s.steps


@pytest.mark.parametrize(("weight", "action"), [(5.0, BET), (-5.0, PASS)])
def test_search_follows_an_evaluator_that_has_no_heuristic(kuhn, add_bundle, weight, action):
    add_bundle(Bundle(kuhn, evaluator=LinearEvaluator(kuhn, extract, stage, {0: [weight] * 3})))
    assert choices("ismcts:10", holding(kuhn, 1)) == {action}


@compiled
def choose_badly(s: KuhnState, t: Tables, settings: Settings, mask: Array[bool]) -> int:
    return 1_000_000


def test_search_refuses_a_faulty_heuristic_or_evaluator(kuhn, add_bundle):
    add_bundle(Bundle(kuhn, Heuristic(kuhn, choose_badly, Settings, bluff=0)))
    with pytest.raises(ValueError, match="heuristic chose an illegal action"):
        choices("ismcts:10", holding(kuhn, 1))
    endless = LinearEvaluator(kuhn, extract, stage, {0: [float("inf")] * 3})
    add_bundle(Bundle(kuhn, evaluator=endless))
    with pytest.raises(ValueError, match="huge, or not a number"):
        choices("ismcts:10", holding(kuhn, 1))
