"""Positions that are set up by hand."""

from itertools import product

import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_envs.games.tectonica.dice import SETS
from tabletop_envs.games.tectonica.state import Phase


def test_a_first_roll_that_could_win_is_refused():
    state = te.new_game("tectonica_v0", 0)
    state.record.dice[:] = [0, 0, 1, 1, 1, 3]
    state.check()
    state.record.players[1].plate = 1
    with pytest.raises(ValueError, match="a first turn's roll cannot win"):
        te.load_state(state.to_dict())


@pytest.mark.slow
def test_every_accepted_hand_of_dice_has_a_legal_move_for_each_agent():
    state, accepted = te.new_game("tectonica_v0", 0), 0
    agents = [make_agent(name, state.setup) for name in ("heuristic", "perfect")]
    s = state.record
    for player in s.players:
        player.has_had_a_turn = True
    for dice, phase in product(SETS, Phase):
        s.dice, s.phase, s.rerolls = dice, phase, int(phase == Phase.ROLL)
        try:
            state.check()
        except ValueError:
            continue
        accepted += 1
        assert {agent.choose(state, 0) for agent in agents} <= {*state.legal_actions()}
    assert accepted == 462 + 924 + 1
