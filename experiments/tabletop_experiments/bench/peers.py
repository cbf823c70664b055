"""The same work in other libraries. They come with the `bench` extra."""

import os
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

import numpy as np

from tabletop_experiments.bench.loops import BATCH, Work, aec_loop

_PEER_SIMULATIONS = 20
_PEER_GAMES = 100


class Peer(NamedTuple):
    work: Work
    #: The values of observations and masks that it writes for each decision.
    values: int = 0


def pettingzoo() -> Peer:
    """Without its wrappers, like ours."""
    from pettingzoo.classic.connect_four.connect_four import raw_env

    work = aec_loop(env := raw_env())
    return Peer(work, sum(array.size for array in env.last()[0].values()))


def pgx() -> Peer:
    """One jitted, vmapped call that draws the actions, steps, resets and observes."""
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("connect_four")
    step = jax.vmap(auto_reset(env.step, env.init))

    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, for_actions, for_resets = jax.random.split(key, 3)
        actions = act_randomly(for_actions, state.legal_action_mask)
        return step(state, actions, jax.random.split(for_resets, BATCH)), key

    key, jitted = jax.random.PRNGKey(0), jax.jit(advance)
    carried = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH)), key

    def work() -> int:
        nonlocal carried
        carried = jax.block_until_ready(jitted(*carried))
        return BATCH

    return Peer(work, (carried[0].observation.size + carried[0].legal_action_mask.size) // BATCH)


def envpool(game: str) -> Peer:
    """A batch in C++, with one thread. It spends a step on each reset, which is not counted."""
    import envpool

    env = envpool.make_gymnasium(game, num_envs=BATCH, num_threads=1, seed=0)
    observation, info = env.reset()
    rng = np.random.default_rng(0)

    def work() -> int:
        nonlocal info
        mask = info["legal_action_mask"]
        actions = (mask + rng.random(mask.shape, np.float32) / 2).argmax(axis=1)
        info = env.step(actions)[-1]
        return int(np.count_nonzero(info["elapsed_step"]))

    return Peer(work, (observation.size + info["legal_action_mask"].size) // BATCH)


def open_spiel_playouts() -> Peer:
    """Whole games in C++. The players' decisions are counted, and the dice are not."""
    import pyspiel

    game = pyspiel.load_game("backgammon")

    def played(seed: int) -> Any:
        bots = [pyspiel.make_uniform_random_bot(seat, 2 * seed + seat) for seat in range(2)]
        pyspiel.evaluate_bots(state := game.new_initial_state(), bots, seed)
        return state

    # Counted beforehand, so that the peer is not timed on it. Doubles give two decisions.
    histories = (played(seed).full_history() for seed in range(_PEER_GAMES))
    upcoming = cycle(enumerate([sum(step.player >= 0 for step in steps) for steps in histories]))

    def play() -> int:
        seed, decisions = next(upcoming)
        played(seed)
        return decisions

    return Peer(play)


def open_spiel_search() -> Peer:
    """Its C++ MCTS, with one random rollout for each simulation, all through a game."""
    import pyspiel

    game, decisions = pyspiel.load_game("backgammon"), []
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    pyspiel.evaluate_bots(played := game.new_initial_state(), bots, 0)
    state = game.new_initial_state()
    for action in played.history():
        if not state.is_chance_node() and len(state.legal_actions()) > 1:
            decisions.append(state.clone())
        state.apply_action(action)
    Random(0).shuffle(decisions)
    upcoming, rollouts = cycle(decisions), pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(game, rollouts, 2.0, _PEER_SIMULATIONS, 1000, False, 0, False)
    return Peer(lambda: bot.mcts_search(next(upcoming)).explore_count)
