"""The saved form of a state, and the checks that keep a damaged one from compiled code."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core.header import Header, Status
from tabletop_envs.core.options import is_integer
from tabletop_envs.core.records import Array, allocate, kind_of
from tabletop_envs.formats import record_json
from tabletop_envs.runtime.setup import Setup

FORMAT = "tabletop-envs state"
FORMAT_VERSION = 1

#: The mover, the action, and the set of seats that saw it.
LoggedMove = tuple[int, int, int]
#: The action of a move that a sampled world does not know.
SECRET = -1

_PARTS = {"game": str, "options": dict, "tables": str, "state": dict, "history": list}


def dump(setup: Setup, record: Header, log: list[LoggedMove]) -> dict[str, Any]:
    history = [
        {
            "seat": seat,
            "action": None if action == SECRET else setup.action_names[action],
            "seen_by": [other for other in range(setup.num_players) if audience >> other & 1],
        }
        for seat, action, audience in log
    ]
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "game": setup.name,
        "options": setup.options,
        "tables": setup.tables_hash,
        "state": record_json.dump(record),
        "history": history,
    }


def load(data: Any) -> tuple[Setup, Header, list[LoggedMove]]:
    check_format(data, FORMAT, FORMAT_VERSION, _PARTS)
    setup = Setup.from_identity(data)
    record = setup.game.state()
    record_json.load(record, data["state"], "state")
    check_record(setup, record)
    return setup, record, [_move(setup, *numbered) for numbered in enumerate(data["history"])]


def check_format(data: Any, name: str, version: int, parts: Mapping[str, type]) -> None:
    """Refuse what is not this format, is newer than `version`, or lacks one of its parts."""
    if not isinstance(data, dict) or data.get("format") != name:
        raise ValueError(f'this is not a {name} file: it lacks "format": "{name}"')
    found = data.get("format_version")
    if not is_integer(found) or found not in range(1, version + 1):
        raise ValueError(
            f"format_version is {found!r:.40}, and this release reads up to {version}."
            " A newer release of tabletop-envs may read it."
        )
    for part, kind in parts.items():
        if not isinstance(data.get(part), kind):
            raise ValueError(f"{part} is missing, or is not of type {kind.__name__}")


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


def _move(setup: Setup, index: int, move: Any) -> LoggedMove:
    try:
        audience = sum({1 << setup.checked_seat(seat) for seat in move["seen_by"]})
        if move["action"] is None and not audience:
            return setup.checked_seat(move["seat"]), SECRET, 0
        return setup.checked_seat(move["seat"]), setup.action_number(str(move["action"])), audience
    except (TypeError, KeyError):
        raise ValueError(f"history[{index}] needs a seat, an action and seen_by") from None
    except ValueError as error:
        raise ValueError(f"history[{index}]: {error}") from None
