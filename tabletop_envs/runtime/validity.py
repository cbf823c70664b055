"""The check that keeps a damaged position from compiled code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.header import MAX_STEPS, Header, Status
from tabletop_envs.core.records import (
    Array,
    ArrayKind,
    Kind,
    RecordKind,
    allocate,
    bytes_of,
    kind_of,
    numpy_dtype,
)
from tabletop_envs.runtime.setup import Setup


def check_record(setup: Setup, record: Header) -> None:
    """Run the game's own check, and then its read-only rules in Python, where faults are safe."""
    values = np.frombuffer(bytes_of(record), numpy_dtype(type(record)))
    _check_ranges(record._kind, values, "state")
    seats = setup.num_players
    if record.num_players != seats or record.player >= seats or record.winners >> seats:
        raise ValueError(f"num_players, player and winners do not fit a game of {seats} seats")
    if record.winners and record.status in (Status.RUNNING, Status.TRUNCATED):
        raise ValueError("a game that has not ended has no winners")
    if record.steps == MAX_STEPS and record.status == Status.RUNNING:
        raise ValueError(f"no game goes on after {MAX_STEPS} decisions")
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


def _check_ranges(kind: Kind, values: NDArray[Any], path: str) -> None:
    """Fields refuse such values, but a record's bytes can be written in other ways too."""
    if isinstance(kind, RecordKind):
        for name, field in kind.fields.items():
            _check_ranges(field.kind, values[name], f"{path}.{name}")
    elif isinstance(kind, ArrayKind):
        _check_ranges(kind.item, values, path)
    elif values.size:
        values = values.view(np.uint8) if kind.python is bool else values
        is_inside = kind.low <= values.min().item() and values.max().item() <= kind.high
        if not is_inside or (kind.members and not {*values.ravel().tolist()} <= {0, *kind.members}):
            raise ValueError(f"{path} has a value that such a field cannot hold")
