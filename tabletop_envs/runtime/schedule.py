"""Which games are played: the deal of each, and the agent in each seat."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tabletop_envs.core.chance import Stream, checked_seed, combine
from tabletop_envs.runtime.agent import Integers

#: In place of an agent's number: a seat that is left to a learner or a person.
OPEN = -1
#: Paired seeds stay under 15 digits, which is all that a spreadsheet keeps.
_FIRST_SEEDS = 10**13


class Schedule(NamedTuple):
    """Some games, a row each. A game's number fixes the rest of its row."""

    number: Integers
    #: Games with the same number here have the same cards and dice.
    deal: Integers
    #: With `slot`, what `State.deal` takes.
    seed: Integers
    slot: Integers
    lineup: Integers
    #: [games, seats]: the agents' numbers, or `OPEN`.
    seated: Integers
    #: In a paired schedule, how far the line-up has moved round the table.
    rotation: Integers | None


def paired(seed: int | None, lineups: ArrayLike, rotations: int, games: range) -> Schedule:
    """Each deal is played by each of the [line-ups, seats] in each rotation, so its luck cancels.

    Rotation keeps each agent's neighbours, so the order round the table changes with the deal.
    """
    lineups, number = np.asarray(lineups), np.arange(games.start, games.stop)
    seats = lineups.shape[1]
    deal, table = np.divmod(number, len(lineups) * rotations)
    lineup, rotation = np.divmod(table, rotations)
    orders = np.array([(0, *rest) for rest in permutations(range(1, seats))])
    places = (np.arange(seats) - rotation[:, None]) % seats
    seated = lineups[lineup[:, None], orders[deal[:, None] % len(orders), places]]
    seeds = combine(checked_seed(seed), Stream.SEATING) % _FIRST_SEEDS + deal
    return Schedule(number, deal, seeds, np.zeros_like(number), lineup, seated, rotation)


def unpaired(seed: int | None, lineup: ArrayLike, games: range) -> Schedule:
    """Game g is the seed's slot g, as in a batch, and the line-up has moved g seats round."""
    lineup, number = np.asarray(lineup), np.arange(games.start, games.stop)
    seated = lineup[(np.arange(len(lineup)) - number[:, None]) % len(lineup)]
    seeds = np.full(len(number), checked_seed(seed))
    return Schedule(number, number, seeds, number, np.zeros_like(number), seated, None)
