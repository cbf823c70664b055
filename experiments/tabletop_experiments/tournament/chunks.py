"""The task that a worker gets: play a range of games, and send back their rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.header import Status
from tabletop_envs.runtime.agent import Integers, has_memory
from tabletop_experiments.parallel import Call, ChildLostError
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.forfeits import Decision, Forfeit, verdict
from tabletop_experiments.tournament.hall import Field, Hall
from tabletop_experiments.tournament.plan import Plan

#: Games at once when each seat needs a copy of its agent.
_WITH_MEMORY = 64

_fields: list[Field] = []


class Played(NamedTuple):
    """Some games in a row. The arrays are [games] or [games, seats]."""

    rows: bytes
    deal: Integers
    seated: Integers
    wins: NDArray[np.float64]
    scores: Integers
    lengths: Integers
    truncated: int
    #: The game's number, the agent's, and the reason.
    forfeits: list[tuple[int, int, Forfeit]]
    #: As `Hall.timing`.
    timing: NDArray[np.float64]


def play_chunk(call: Call, task: tuple[Plan, range]) -> list[Played]:
    """If an agent takes its process down, the games are played again without that decision."""
    plan, games = task
    verdicts: dict[Decision, Forfeit] = {}
    while True:
        try:
            return call(_play, plan, games, verdicts)
        except ChildLostError as lost:
            if lost.label is None:
                raise
            verdicts[lost.label] = verdict(lost, plan.move_limit)


def use_field(field: Field) -> None:
    """Agents can be slow to make, so a process keeps those of its latest tournament."""
    _fields[:] = [field]


def _play(plan: Plan, games: range, verdicts: dict[Decision, Forfeit]) -> list[Played]:
    if not _fields or _fields[0].plan != plan:
        use_field(Field.of(plan))
    field = _fields[0]
    size = _WITH_MEMORY if any(map(has_memory, field.agents)) else len(games)
    parts = (games[first : first + size] for first in range(0, len(games), size))
    return [_played(Hall(field, part, verdicts).play()) for part in parts]


def _played(hall: Hall) -> Played:
    headers = hall.records
    fixtures, outcomes, seats = hall.fixtures, hall.tables["outcome"], hall.setup.num_players
    return Played(
        results.rows(hall),
        fixtures.deal,
        fixtures.seated,
        outcomes["win_shares"][:, :seats],
        outcomes["scores"][:, :seats],
        headers["steps"].astype(np.int64),
        int((headers["status"] == Status.TRUNCATED).sum()),
        [
            (int(fixtures.number[row]), int(fixtures.seated[row, headers["player"][row]]), forfeit)
            for row, forfeit in sorted(hall.forfeits.items())
        ],
        hall.timing,
    )
