"""The baselines are yardsticks, so they choose as they did in games played by release 0.1.0."""

import json

import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tests.every_game import GAMES, SAMPLES

LINES = (SAMPLES / "0.1.0/baselines/games.jsonl").read_text(encoding="utf-8").splitlines()
PLAYED = [game for game in map(json.loads, LINES) if game["game"] in GAMES]


@pytest.mark.parametrize("played", PLAYED, ids=lambda g: f"{g['game']}-{'-'.join(g['agents'])}")
def test_every_choice_is_the_releases(played):
    setup, seed = te.Setup(played["game"], played["options"], revision=1), played["seed"]
    state, agents = te.State.deal(setup, seed), [make_agent(a, setup) for a in played["agents"]]
    for step, action in enumerate(played["actions"]):
        assert agents[state.player].choose(state, seed) == action, step
        state.apply(action)
