"""The check that keeps a damaged position from compiled code."""

from tabletop_envs.core.header import Header, Status
from tabletop_envs.core.records import Array, allocate, kind_of
from tabletop_envs.runtime.setup import Setup


def check_record(setup: Setup, record: Header) -> None:
    """Run the game's own check, and then its read-only rules in Python, where faults are safe."""
    seats = setup.num_players
    if record.num_players != seats or record.player >= seats or record.winners >> seats:
        raise ValueError(f"num_players, player and winners do not fit a game of {seats} seats")
    if record.winners and record.status in (Status.RUNNING, Status.TRUNCATED):
        raise ValueError("a game that has not ended has no winners")
    game, tables = setup.game, setup.config.tables
    try:
        game.check(record, setup.config)
        if record.status == Status.RUNNING:
            mask = Array[bool](kind_of(bool), setup.num_actions, allocate(setup.num_actions), 0)
            game.legal(record, tables, mask)
            if not any(mask._memory):
                raise ValueError("no action is legal")
        for seat in range(seats):
            game.observe(record, tables, seat, setup.layout.blank())
            game.score(record, tables, seat)
    except (ValueError, LookupError, ArithmeticError, AssertionError) as error:
        raise ValueError(f"this is not a possible position of {setup.name}: {error}") from error
