import pickle
from collections import Counter

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import Agent, RandomAgent, Turns, make_agent
from tabletop_experiments.match import play_match
from tests.every_game import every_table

SETUP = te.Setup("tectonica_v0", {})


class Diarist(Agent):
    """Checks that its memory is of its own seat in its own game."""

    def __init__(self, name="first"):
        self.name, self.moves = name, []

    def start(self, setup, seat):
        self.seat = seat
        self.moves.clear()

    def act(self, turn):
        assert turn.seat == self.seat
        assert [move.name for move in turn.history() if move.seat == self.seat] == self.moves
        self.moves.append(turn.setup.action_names[turn.rng.choice(turn.legal_actions)])
        assert self.moves[-1] in turn.describe()
        assert np.array_equal(turn.sample_world().observe(turn.seat), turn.observation)
        return self.moves[-1]


def test_an_agent_with_a_memory_has_one_for_each_game_and_seat():
    agent = Diarist()
    first, second = (play_match("tectonica_v0", [agent, agent], games=6) for _ in range(2))
    assert first == second


def test_an_agent_in_a_loop_of_ones_own_is_told_of_each_start():
    agents = Diarist(), Diarist()
    for seed in range(2):
        state = te.new_game("tectonica_v0", seed, max_steps=20)
        while not state.is_over:
            state.apply(agents[state.player].choose(state, seed))
        assert sum(len(agent.moves) for agent in agents) == state.record.steps


def test_an_agent_is_made_from_its_class_and_settings():
    assert make_agent("tests.agents.test_interface:Diarist:name=x", SETUP).name == "x"
    assert make_agent("heuristic:push=3,volcano=0.5", SETUP).settings.volcano == 0.5
    assert pickle.loads(pickle.dumps(make_agent("heuristic:push=3", SETUP))).settings.push == 3


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("heurstic", "Did you mean 'heuristic'"),
        ("heuristic:psh=1", "Did you mean 'push'"),
        ("heuristic:push=far", "must be a number"),
        ("heuristic:push=NaN", "must be a number"),
        ("heuristic:push", "key=value"),
        ("random:seed=1", "do not suit random"),
        ("ismcts:0", "simulations must be"),
        ("ismcts:10,horizen=3", "Did you mean 'horizon'"),
        ("nowhere:Agent", "No module named 'nowhere'"),
        ("pathlib:Path", "not a subclass"),
        ("tabletop_agents:Agent", "must override act"),
        (".mine:Agent", "not a known agent"),
        ("", "not a known agent"),
        ("runs/none", "not a known agent"),
    ],
)
def test_a_wrong_name_is_explained(spec, complaint):
    with pytest.raises(ValueError, match=complaint):
        make_agent(spec, SETUP)


@pytest.mark.parametrize("name", ["ppo", "champion"])
def test_the_arrays_of_a_weights_file_are_read_once(name, tmp_path, monkeypatch):
    setup, read, names = te.Setup("tectonica_v0", {}), np.lib.npyio.NpzFile.__getitem__, []
    (agent := make_agent(name, setup)).save(tmp_path / "weights.npz")
    monkeypatch.setattr(
        np.lib.npyio.NpzFile, "__getitem__", lambda *a: names.append(a[1]) or read(*a)
    )
    assert type(make_agent(tmp_path, setup)) is type(agent)
    arrays = [name for name in names if name != "about"]
    assert len(arrays) == len(set(arrays)) > 0


def test_random_is_even_and_apart_from_the_dice():
    state, agent = te.new_game("tectonica_v0", seed=0), RandomAgent()
    legal = state.legal_actions()
    counts = Counter(agent.choose(state, seed) for seed in range(50 * len(legal)))
    assert sorted(counts) == legal
    assert 25 < min(counts.values()) <= max(counts.values()) < 80
    assert agent.probabilities(Turns.of(state))[0, legal] == pytest.approx(1 / len(legal))
    assert agent.choose(state, 1) == agent.choose(state.sample_world(0, 99), 1)


@every_table
@pytest.mark.parametrize(
    "spec", ["heuristic", "greedy", "ismcts:30,horizon=20", "ismcts:30,rollout=random"]
)
def test_a_choice_is_legal_and_owes_nothing_to_what_is_hidden(name, seats, spec):
    state, rng = te.new_game(name, seed=1, num_players=seats), np.random.default_rng(0)
    agent = make_agent(spec, state.setup)
    while not state.is_over and state.record.steps < 400:
        if state.record.steps % 13 == 0:
            choice = agent.choose(state, seed=2)
            assert choice in state.legal_actions()
            assert choice == agent.choose(state.sample_world(state.player, 3), seed=2)
        state.apply(rng.choice(state.legal_actions()))
