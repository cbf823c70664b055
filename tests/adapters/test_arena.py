import copy

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_envs.runtime import arena_kernels
from tabletop_envs.runtime.arena import Arena
from tabletop_envs.runtime.kernels import REFUSED
from tabletop_envs.runtime.schedule import OPEN, paired, unpaired

SETUP = te.Setup("tectonica_v0", {})


def agents(*specs):
    return [make_agent(spec, SETUP) for spec in specs]


def test_compiled_forms_threads_and_history_change_no_game():
    schedule = paired(3, [[0, 1], [1, 2]], 2, range(400))
    played = [
        Arena(SETUP, 400, agents("random", "heuristic", "greedy"), **how).start(schedule).play()
        for how in ({}, {"threads": 3}, {"keep_history": True}, {"always_asked": [1]})
    ]
    assert len({arena.records.tobytes() for arena in played}) == 1
    assert (played[0].moves.sum(axis=1) == played[0].records["steps"]).all()
    assert played[0].outcome("scores")[7].tolist() == played[0].get_state(7).scores()


def test_compiled_games_come_back_to_python_long_before_their_end(monkeypatch):
    arena = Arena(SETUP, 400, agents("heuristic")).start(unpaired(0, [0, 0], range(400)))
    loop, decisions = arena._loop(arena_kernels.play_on, arena_kernels.PROGRAM), [0]

    def counted(*arguments):
        left = loop(*arguments)
        decisions.append(arena.moves.sum())
        return left

    monkeypatch.setitem(arena._loops, arena_kernels.play_on, counted)
    arena.play()
    assert np.diff(decisions).max() == 512 < decisions[-1] / 10


def test_an_unpaired_schedule_is_dealt_and_played_as_a_batch_is():
    (agent,) = agents("random")
    arena = Arena(SETUP, 3, [agent]).start(unpaired(5, [0, 0], range(4, 7))).play()
    batch = te.make_batch(SETUP.name, 1, auto_reset=False)
    step = batch.reset(5, first_slot=6)
    while step.player[0] >= 0:
        step = batch.step(agent.act_batch(batch.turns(step)))
    assert arena.get_state(2).record == batch.get_state(0).record


def test_games_wait_for_open_seats_and_each_ending_is_recorded_once():
    arena = Arena(SETUP, 6, agents("random")).start(unpaired(0, [OPEN, 0], range(6)))
    ended, live = [], np.ones(6, bool)
    with pytest.raises(ValueError, match="waits for an open seat"):
        arena.move(arena.random_actions())
    while live.any():
        arena = copy.deepcopy(arena).play(lambda _, games: ended.extend(games.tolist()))
        live[ended] = False
        assert (arena.records["player"] == np.arange(6) % 2)[live].all()
        arena.move(arena.random_actions(), live)
    assert sorted(ended) == [*range(6)]


def test_an_agents_mistake_is_raised_unless_a_policy_forfeits_the_game():
    class Cheat(te.Agent):
        def act_batch(self, turns):
            turns.action_mask[:] = True
            return np.full(len(turns), SETUP.action_number("advance"))

    def forfeit(arena, number, games):
        actions = np.asarray(arena.mover(games[0]).act_batch(arena.turns(games)))
        return np.full(len(games), REFUSED) if arena.fault(games, actions) else actions

    schedule, both = paired(0, [[0, 1]], 2, range(2)), [Cheat(), *agents("random")]
    with pytest.raises(ValueError, match=r"Cheat: action 475 \(advance\) is not legal"):
        Arena(SETUP, 2, both).start(schedule).play()
    arena = Arena(SETUP, 2, both, failures=forfeit).start(schedule).play()
    assert arena.outcome("win_shares").tolist() == [[0, 1], [1, 0]]
    assert arena.get_state(0).history(0) == []


def test_a_schedule_cannot_seat_a_stranger():
    with pytest.raises(ValueError, match="only the agents of its arena"):
        Arena(SETUP, 1, agents("random")).start(unpaired(0, [0, 1], range(1)))
