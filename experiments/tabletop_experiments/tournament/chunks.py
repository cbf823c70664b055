"""The task that a worker gets: play a range of games, and send back their rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core import Status
from tabletop_envs.runtime import Integers, has_memory
from tabletop_experiments import transcripts
from tabletop_experiments.dependencies import Inputs, inputs_of
from tabletop_experiments.entrants import modules_in
from tabletop_experiments.parallel import Call, ChildLostError
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.forfeits import Decision, Forfeit, verdict
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.roster import Roster, Round

#: Games at once when each seat needs a copy of its agent.
_WITH_MEMORY = 64

_rosters: list[Roster] = []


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
    #: As `Round.timing`.
    timing: NDArray[np.float64]
    transcript: list[transcripts.Row]


class Chunk(NamedTuple):
    plan: Plan
    games: range
    #: Without one, no rows are made.
    layout: results.Layout | None = None
    kind: type[Round] = Round


def play_chunk(call: Call, chunk: Chunk) -> tuple[list[Played], Inputs]:
    """If an agent takes its process down, the games are played again without that decision."""
    verdicts: dict[Decision, Forfeit] = {}
    while True:
        try:
            return call(_play, chunk, verdicts)
        except ChildLostError as lost:
            if lost.label is None:
                raise
            verdicts[lost.label] = verdict(lost, chunk.plan.move_limit)


def use_roster(roster: Roster) -> None:
    """Agents can be slow to make, so a process keeps those of its latest tournament."""
    _rosters[:] = [roster]


def _play(chunk: Chunk, verdicts: dict[Decision, Forfeit]) -> tuple[list[Played], Inputs]:
    plan, games, layout, kind = chunk
    if not _rosters or _rosters[0].plan != plan:
        use_roster(Roster(plan))
    roster = _rosters[0]
    size = _WITH_MEMORY if any(map(has_memory, roster.agents)) else len(games)
    parts = (games[first : first + size] for first in range(0, len(games), size))
    played = [_played(kind(roster, part, verdicts), layout) for part in parts]
    return played, inputs_of(modules_in(plan.sources))


def _played(games: Round, layout: results.Layout | None) -> Played:
    arena, schedule = games.play(), games.schedule
    records = arena.records
    return Played(
        b"" if layout is None else results.rows(games, arena, layout),
        schedule.deal,
        schedule.seated,
        arena.outcome("win_shares"),
        arena.outcome("scores"),
        records["steps"].astype(np.int64),
        int((records["status"] == Status.TRUNCATED).sum()),
        [
            (int(schedule.number[row]), int(schedule.seated[row, records["player"][row]]), forfeit)
            for row, forfeit in sorted(games.forfeits.items())
        ],
        games.timing,
        transcripts.take_rows(arena.exchanges or [], schedule, games.roster.plan.names),
    )
