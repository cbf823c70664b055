"""A position from a TOML file that a person typed. See docs/positions.md."""

import os
import re
from pathlib import Path
from typing import Any

from tabletop_envs.core.chance import checked_seed
from tabletop_envs.core.changes import Changes
from tabletop_envs.core.game import Game
from tabletop_envs.core.options import Choice, FilePath
from tabletop_envs.core.positions import Position, Section
from tabletop_envs.core.words import counted, spelled
from tabletop_envs.formats.envelope import reading
from tabletop_envs.formats.toml import read_toml
from tabletop_envs.runtime.registry import find_game, game_names
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State

MOST_BYTES = 100_000
_MOST_MOVES = 500
#: Luck shows as a difference between this many sampled worlds.
_WORLDS = 128


def load_position(path: str | os.PathLike[str], /, seed: int = 0, **options: Any) -> State:
    """The state that a typed position describes, with its writer to move.

    `seed` draws what the file leaves open, and `options` replace the file's.
    """
    with reading(path):
        table = Section(read_toml(path, MOST_BYTES, "a position"))
        game = _game(table)
        others = table.sections("opponent" if "opponent" in table else "opponents")
        seats = {"num_players": 1 + len(others)} if len(others) > 1 else {}
        setup = Setup(game.name, seats | _options(table, game, Path(path).parent) | options)
        state = State.deal(setup, checked_seed(seed))
        seat, has_moves = None, "moves" in table
        if game.arrange:
            position = _position(table, others, setup.num_players)
            game.arrange(state.record, setup.config, position)
            seat = position.seat
        elif others or "you" in table:
            raise ValueError(f"a position of {game.name} can be given only by its moves")
        yours = table.section("you").known_keys if game.arrange else []
        table.refuse_unread_keys(you=yours, options=[*game.all_options, "players"])
        state.check()
        if has_moves or seat is None:
            state = _after_moves(state, table, seat)
        else:
            _require_mover(state, seat)
        return state.sample_world(state.player, seed)


def _game(table: Section) -> Game[Any, Any]:
    """Its version may be left out."""
    names = game_names()
    spellings = {re.sub(r"_v\d+$", "", name): names.index(name) for name in sorted(names)}
    spellings |= {name: number for number, name in enumerate(names)}
    if (number := table.name("game", "game", spellings, None)) is None:
        raise ValueError(f'it must name its game, as in game = "{names[0]}"')
    return find_game(names[number])


def _options(table: Section, game: Game[Any, Any], folder: Path) -> dict[str, Any]:
    typed, names = table.section("options"), [*game.all_options, "revision"]
    spellings = {name: number for number, name in enumerate(names)} | {"players": 0}
    options = {}
    for number, key in typed.keys(f"option of {game.name}", spellings).items():
        option, value = game.all_options.get(names[number]), typed.value(key)
        if isinstance(option, Choice):
            value = spelled(names[number], value, option.choices)
        elif isinstance(value, str) and isinstance(option, FilePath | Changes):
            value = folder / os.path.expanduser(value)  # noqa: PTH111 (Path's can raise)
        options[names[number]] = None if value == "none" else value
    return options


def _position(table: Section, others: list[Section], count: int) -> Position:
    if len(others) >= count:
        raise ValueError(f"it has {counted(len(others), 'opponent')}, but num_players is {count}")
    seat = table.integer("seat", 0, 0, count - 1)
    unnamed = (Section({}, f"opponents[{n}]") for n in range(len(others) + 1, count))
    clockwise = [table.section("you"), *others, *unnamed]
    return Position(table, seat, [clockwise[(own - seat) % count] for own in range(count)])


def _after_moves(state: State, table: Section, seat: int | None) -> State:
    """Each move is made in many worlds, since the file cannot say how its luck fell."""
    setup = state.setup
    moves = table.names("moves", "move", setup.action_names)
    if len(moves) > _MOST_MOVES:
        table.refuse("moves", f"there can be at most {_MOST_MOVES}")
    seeds = range(_WORLDS)
    worlds = [State.deal(setup, n) if seat is None else state.sample_world(seat, n) for n in seeds]
    for number, action in enumerate(moves, 1):
        if not all(world.action_mask()[action] for world in worlds):
            name, first = setup.action_names[action], worlds[0]
            legal = ", ".join(map(first.action_name, first.legal_actions()[:12])) or "none"
            cause = "may not be legal" if first.action_mask()[action] else "is not legal"
            table.refuse("moves", f"number {number}, {name!r}, {cause}. Legal: {legal}")
        for world in worlds:
            world.apply(action)
    seat = worlds[0].player if seat is None else seat
    _require_mover(worlds[0], seat)
    if len({(world.player, world.observe(seat).tobytes()) for world in worlds}) > 1:
        table.refuse("moves", "luck or a secret decides where they lead, so they fix no position")
    return worlds[0]


def _require_mover(state: State, seat: int) -> None:
    if state.is_over:
        raise ValueError("its game is already over")
    if state.player != seat:
        raise ValueError(f"you are seat {seat}, but the decision is seat {state.player}'s")
