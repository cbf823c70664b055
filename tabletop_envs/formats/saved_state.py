"""The saved form of a state: its position and its history. See docs/stored-files.md."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from tabletop_envs.core.game import Config, Game
from tabletop_envs.core.header import Header
from tabletop_envs.core.records import Array, Record
from tabletop_envs.formats.envelope import Format, Parts, refusing_damage
from tabletop_envs.formats.identity import IDENTITY, first_revision
from tabletop_envs.formats.record_json import RecordJson

#: The mover, the action, and the set of seats that saw it.
LoggedMove = tuple[int, int, int]
#: The action of a move that a sampled world does not know.
SECRET = -1


def _from_version_1(parts: Parts) -> Parts:
    """Only the game knows what its numbers stood for, so `read_position` does the rest."""
    return first_revision(parts) | {"is_numbered": True}


STATE = Format(
    "tabletop-envs state", {**IDENTITY, "state": dict, "history": list}, [_from_version_1]
)


class Setup(Protocol):
    """What is needed here of the runtime's setup."""

    @property
    def game(self) -> Game[Any, Any]: ...
    @property
    def config(self) -> Config[Any]: ...
    @property
    def num_players(self) -> int: ...
    @property
    def action_names(self) -> Sequence[str]: ...
    def action_number(self, action: Any) -> int: ...
    def checked_seat(self, seat: Any) -> int: ...


def _json_of(setup: Setup) -> RecordJson:
    return RecordJson(setup.game.saving.forms(setup.config), setup.game.saving.keys)


def write_position(setup: Setup, record: Header) -> Parts:
    position, players = _json_of(setup).dump(record), getattr(record, "players", None)
    if isinstance(players, Array) and isinstance(players[0], Record):
        rows = position.setdefault("players", [])  # each seat keeps a row, for those who edit it
        rows += [{} for _ in range(len(rows), min(setup.num_players, len(players)))]
    return position


def read_position(setup: Setup, parts: Mapping[str, Any]) -> Header:
    """Each value is in its range. Whether they fit together has still to be checked."""
    saving, record, position = setup.game.saving, setup.game.state(), parts["state"]
    with refusing_damage():
        if parts.get("is_numbered"):
            position = saving.position_v1(position)
        _json_of(setup).load(record, position, "state")
        if record.num_players != setup.num_players:
            raise ValueError(f"state.num_players does not fit a game of {setup.num_players} seats")
        saving.derive(record, setup.config)
    return record  # type: ignore[no-any-return]


def write_history(setup: Setup, log: list[LoggedMove]) -> list[Parts]:
    return [
        {
            "seat": seat,
            "action": None if action == SECRET else setup.action_names[action],
            "seen_by": [other for other in range(setup.num_players) if audience >> other & 1],
        }
        for seat, action, audience in log
    ]


def read_history(setup: Setup, history: list[Any]) -> list[LoggedMove]:
    return [_move(setup, *numbered) for numbered in enumerate(history)]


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
