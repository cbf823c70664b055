"""Ctrl-C gets through. The clock is this process's CPU time, so a busy machine changes nothing."""

import signal
import time

import pytest

import tabletop_envs as te
from examples.kuhn_poker.kuhn_poker import GAME, KuhnState, Tables
from tabletop_agents import make_agent
from tabletop_agents.solver import best_response, solve
from tabletop_envs.core import below, compiled

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")


def assert_stops(work):
    before, started = signal.signal(signal.SIGPROF, signal.default_int_handler), time.process_time()
    signal.setitimer(signal.ITIMER_PROF, 0.3)
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    assert time.process_time() - started < 1.3


def test_the_largest_search_stops():
    state = te.new_game("terraforming_mars_v0", 0)
    make_agent("ismcts:2", state.setup).choose(state)
    agent = make_agent("ismcts:1000000,horizon=1000000,stages=1000000", state.setup)
    assert_stops(lambda: agent.choose(state))


@compiled
def dawdle(s: KuhnState, t: Tables, action: int) -> None:
    """A slow move in a game that never ends."""
    for _ in range(10_000):
        s.rng = below(s, 1_000_000)


@pytest.mark.parametrize(("spec", "games"), [("ismcts:2,horizon=1000000", 1), ("greedy", 60_000)])
def test_one_long_rollout_or_one_large_batch_stops(add_game, spec, games):
    batch = te.make_batch(add_game(GAME, apply=dawdle, max_steps=10**7), games)
    turns, state = batch.turns(batch.reset(0)), te.State.deal(batch.setup, 0)
    make_agent(spec.replace("1000000", "1"), batch.setup).choose(state)
    assert_stops(lambda: make_agent(spec, batch.setup).act_batch(turns))


def test_the_solver_stops():
    setup = te.Setup("tectonica_v0", {"middle": 30})
    make_agent("heuristic", setup).choose(te.State.deal(setup, 0))
    assert_stops(lambda: solve(setup))
    assert_stops(lambda: best_response("heuristic", setup))
