"""How lucky each move was, by a value network: a control variate, as in AIVAT (Burch and others).

A move's luck is the value of what came of it, less the mean value of the same move with fresh dice
and freshly shuffled piles. No agent knew which of these it would get, so luck has a mean of exactly
zero, however wrong the network is.
"""

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.value.agent import ValueAgent
from tabletop_agents.value.evaluation import Evaluator, Values, evaluate, start_afresh
from tabletop_agents.value.features import NO_MOVE
from tabletop_agents.value.network import aligned
from tabletop_envs import Setup
from tabletop_envs.core import Array, Byte, Float32, Header, combine, compiled
from tabletop_envs.core.compiler import Program, call, view_as
from tabletop_envs.runtime import Integers, Rules, kernels

#: How many other outcomes a move's own is compared with.
_OTHERS = 8


class Luck:
    def __init__(self, agent: ValueAgent, setup: Setup) -> None:
        self._setup, self._network = setup, agent.network_for(setup)
        self._evaluator = self._network.evaluator(setup)
        self._room = aligned((1 + _OTHERS) * setup.state_size, np.uint8)
        self._measure = PROGRAM.load(setup.mode)[measure]
        self._reshuffle = setup.game.reshuffling.load(setup.mode)[setup.game.reshuffle].address

    def of(self, states: NDArray[np.uint8], actions: Integers) -> NDArray[np.float64]:
        """[games, seats, 2]: what these legal moves will add to each seat's chance, and its lead.

        It reads the games' true dice, so it is for a referee, and never for a player.
        """
        setup, network = self._setup, self._network
        luck = np.zeros((len(states), setup.num_players, 2))
        moves = states, np.ascontiguousarray(actions, np.int64)
        judge = self._evaluator, network.weights, self._reshuffle
        self._measure(setup.rules, *judge, self._room, *moves, luck)
        return luck * (1, network.lead_scale)


@compiled
def measure(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    reshuffle: int,
    outcomes: Array[Byte],
    states: Array[Byte],
    actions: Array[int],
    luck: Array[float],
) -> None:
    """Each seat is valued by its own view, which has the cards that it has just drawn."""
    size, values = rules.state_size, Values()
    for row, action in enumerate(actions):
        if _play_out(rules, reshuffle, outcomes, states[row * size : (row + 1) * size], action):
            start_afresh(ev, weights)
            for seat in range(rules.num_players):
                own = luck[2 * (row * rules.num_players + seat) :]
                for index in range(1 + _OTHERS):
                    s, share = view_as(Header, outcomes[index * size :]), -1 / _OTHERS
                    evaluate(rules, ev, weights, s, s, NO_MOVE, seat, values)
                    own[0] += values.wins[0] * (share if index else 1.0)
                    own[1] += values.leads[0] * (share if index else 1.0)


@compiled
def _play_out(
    rules: Rules, reshuffle: int, outcomes: Array[Byte], state: Array[Byte], action: int
) -> bool:
    """The true outcome and the others, unless the move throws no die and draws no card."""
    size, before, true = rules.state_size, view_as(Header, state), view_as(Header, outcomes)
    outcomes[:size] = state
    kernels.advance(rules, true, action)
    has_thrown = true.rng != before.rng
    left = call(reshuffle, true, rules.tables)
    for index in range(1, 1 + _OTHERS):
        outcomes[index * size : (index + 1) * size] = state
        other = view_as(Header, outcomes[index * size :])
        other.rng = combine(combine(before.rng, before.steps), index)
        if call(reshuffle, other, rules.tables) == left and not has_thrown:
            return False
        kernels.advance(rules, other, action)
    return True


PROGRAM = Program("the luck of moves", measure)
