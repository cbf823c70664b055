import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.core.records import bytes_of
from tests.games.terraforming_mars.tables import game, player
from tests.mars_vectors.positions import GAME

EVERY_MODULE = {"prelude": True, "venus": True, "turmoil": True, "colonies": True}


def endings(agents, games=100, **options):
    batch = te.make_batch(GAME, games, num_players=len(agents), **options)
    players = [make_agent(agent, batch.setup) for agent in agents]
    step, live = batch.reset(seed=0), np.ones(games, bool)
    while live.any():
        actions = batch.random_actions()
        for mover, agent in enumerate(players):
            if len(rows := np.flatnonzero(live & (step.player == mover))):
                actions[rows] = agent.act_batch(batch.turns(step, rows))
        step = batch.step(actions, where=live)
        live[step.finished] = False
    return [batch.final_state(index) for index in range(games)]


def mean(states, fact):
    return np.mean([state.summary(0)[fact] for state in states])


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, EVERY_MODULE])
def test_it_beats_random_and_ends_games_in_time(options):
    assert np.mean([s.win_shares()[1] for s in endings(["random", "heuristic"], **options)]) >= 0.98
    assert mean(endings(["heuristic"] * 2, **options), "generations") <= 15


def test_it_often_wins_alone():
    assert np.mean([state.win_shares()[0] for state in endings(["heuristic"])]) > 0.3


def test_a_setting_changes_the_strategy():
    builder, other = (
        endings([f"heuristic:cities={weight}", "heuristic"], 30) for weight in (2, 0.3)
    )
    assert mean(builder, "cities") > mean(other, "cities") + 2


def test_production_is_worth_the_generations_left():
    def choice(**facts):
        state = game(player(mc=10, hand=["Acquired Company", "Dust Seals"]), player(), **facts)
        return state.action_name(make_agent("heuristic", state.setup).choose(state, 0))

    assert choice() == "play Acquired Company"
    assert choice(temperature=8, oxygen=14, generation=12) == "play Dust Seals"


@pytest.mark.slow
def test_it_stays_inside_its_arrays():
    """In plain Python, which checks every index, on positions from all through a game."""
    state = te.new_game(GAME, 1, num_players=3, draft=True, board="hellas", **EVERY_MODULE)
    agent = make_agent("heuristic", state.setup)
    with running(Mode.PLAIN):
        setup = te.Setup(GAME, state.setup.options)
    while not state.is_over:
        action = agent.choose(state, 0)
        if state.record.steps % 12 == 0:
            assert agent.choose(te.State(setup, bytes_of(state.record)), 0) == action
        state.apply(action)


def test_it_plays_on_where_an_edit_has_made_a_smaller_party_dominant():
    state = te.new_game("terraforming_mars_v0", 0, turmoil=True)
    agent = make_agent("heuristic", state.setup)
    while "lobby" not in " ".join(map(state.action_name, state.legal_actions())):
        state.apply(agent.choose(state, 0))
    senate = state.record.senate
    sizes = [sum(party) for party in senate.delegates]
    assert 1 in sizes
    senate.dominant = sizes.index(0)
    assert agent.choose(state, 0) in state.legal_actions()
