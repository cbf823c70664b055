"""What the commands share: kinds of argument, and the form of a result."""

import argparse
import contextlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tabletop_envs.core import Changes, FilePath, parse_value
from tabletop_envs.runtime import find_game, game_names

Parser = argparse.ArgumentParser


class Report(NamedTuple):
    """A command's result, for people and for `--json`."""

    text: str
    data: dict[str, Any]


def add_games(parser: Parser) -> None:
    parser.add_argument("games", nargs="*", metavar="GAME", help="by default, all of them")


def add_game(parser: Parser) -> None:
    parser.add_argument("game", metavar="GAME")
    add_options(parser)


def add_options(parser: Parser) -> None:
    """The values stay as typed until the game is known. See `parse_options`."""
    add_pairs(parser, "-o", "--option", dest="options", about="an option of the game", parse=str)


def parse_options(typed: Mapping[str, str], game: str | None) -> dict[str, Any]:
    """A path stays text, even `2024` or `a,b.csv`. Without a game, any game's paths count."""

    def is_path(key: str) -> bool:
        names = [game] if game else game_names()
        declared = (find_game(name).options.get(key) for name in names)
        return any(isinstance(option, FilePath | Changes) for option in declared)

    options = {key: parse_value(text) for key, text in typed.items()}
    others = [key for key in typed if not isinstance(options[key], str | dict | None)]
    return options | {key: typed[key] for key in others if is_path(key)}


def add_seed(parser: Parser) -> None:
    add_count(parser, "--seed", 0, "fixes the whole result")


def add_out(parser: Parser) -> None:
    about = "a new folder, or that of the same run to resume it (one in runs/)"
    parser.add_argument("--out", type=Path, metavar="FOLDER", help=about)


def add_move_limit(parser: Parser) -> None:
    about = "a user's agent forfeits the game if a move takes longer (60)"
    parser.add_argument("--move-limit", type=float, default=60.0, metavar="SECONDS", help=about)


def add_force(parser: Parser) -> None:
    parser.add_argument("--force", action="store_true", help="replace what has that name")


def add_workers(parser: Parser, about: str = "processes here (one per core)") -> None:
    add_count(parser, "--workers", None, about)
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to use instead")


def add_count(parser: Parser, flag: str, default: int | None, about: str) -> None:
    about = about if default is None else f"{about} ({default:,})"
    parser.add_argument(flag, type=_count, default=default, metavar="N", help=about)


def add_pairs(
    parser: Parser, *flags: str, dest: str, about: str, parse: Callable[[str], Any] = parse_value
) -> None:
    parser.add_argument(
        *flags,
        dest=dest,
        action=_KeyValue,
        const=parse,
        default={},
        metavar="KEY=VALUE",
        help=about,
    )


class _KeyValue(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, text: Any, flag: str | None = None) -> None:
        key, equals, value = text.partition("=")
        given = getattr(namespace, self.dest)
        if not key.strip() or not equals:
            parser.error(f"{flag} takes key=value, not {text!r}")
        if key.strip() in given:
            parser.error(f"{key} is given twice")
        setattr(namespace, self.dest, {**given, key.strip(): self.const(value)})


def _count(text: str) -> int:
    """A whole number, also as 1e6 or 1_000_000."""
    with contextlib.suppress(ValueError):
        return int(text)
    with contextlib.suppress(ValueError):
        if float(text).is_integer():
            return int(float(text))
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
