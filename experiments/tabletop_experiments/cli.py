"""The `tabletop` command: its arguments, and how a mistake is reported."""

import argparse
import contextlib
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import tabletop_envs as te
from tabletop_envs.core.options import parse_value
from tabletop_experiments import commands

_MISTAKE, _INTERRUPTED = 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


class _KeyValue(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, text: Any, flag: str | None = None) -> None:
        key, equals, value = text.partition("=")
        given = getattr(namespace, self.dest)
        if not key.strip() or not equals:
            parser.error(f"{flag} takes key=value, not {text!r}")
        if key.strip() in given:
            parser.error(f"{key} is given twice")
        setattr(namespace, self.dest, {**given, key.strip(): parse_value(value)})


def _count(text: str) -> int:
    """A whole number, also as 1e6 or 1_000_000."""
    with contextlib.suppress(ValueError):
        return int(text)
    with contextlib.suppress(ValueError):
        if float(text).is_integer():
            return int(float(text))
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="tabletop", description="Board games as RL environments.")
    parser.add_argument("--version", action="version", version=te.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[..., Any]) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        return sub

    def pairs(sub: argparse.ArgumentParser, *flags: str, dest: str, about: str) -> None:
        sub.add_argument(
            *flags, dest=dest, action=_KeyValue, default={}, metavar="KEY=VALUE", help=about
        )

    def number(sub: argparse.ArgumentParser, flag: str, default: int, about: str) -> None:
        sub.add_argument(
            flag, type=_count, default=default, metavar="N", help=f"{about} ({default:,})"
        )

    listing = command("list", commands.list_games)
    compiling = command("compile", commands.compile_games)
    train = command("train", commands.train)
    match = command("match", commands.match)
    bench = command("bench", commands.bench)
    for sub in (listing, compiling, bench):
        sub.add_argument("games", nargs="*", metavar="GAME", help="by default, all of them")
    for sub in (train, match):
        sub.add_argument("game", metavar="GAME")
        number(sub, "--seed", 0, "fixes the whole result")
    for sub in (train, match, bench):
        pairs(sub, "-o", "--option", dest="options", about="an option of the game")

    number(train, "--steps", 1_000_000, "decisions of the learner")
    train.add_argument("--out", type=Path, metavar="FOLDER", help="a new folder (one in runs/)")
    pairs(train, "--set", dest="settings", about="a setting of PPO or of self-play")
    number(train, "--eval-games", 2000, "games against random at the end")
    number(train, "--threads", 1, "threads for torch")
    match.add_argument("agents", nargs="+", metavar="AGENT", help="one for each seat")
    number(match, "--games", 1000, "games to play")
    bench.add_argument("--seconds", type=float, default=0.5, help="for each measurement (0.5)")
    number(bench, "--rounds", 5, "measurements of each figure")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = vars(_parser().parse_args(argv))
        run, as_json = arguments.pop("run"), arguments.pop("json")
        if (here := str(Path.cwd())) not in sys.path:
            sys.path.append(here)  # for an agent given as module:Class
        with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not spoil the JSON
            report = run(**arguments)
        print(json.dumps(report.data) if as_json else report.text, flush=True)
    except KeyboardInterrupt:
        print("tabletop: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except (ValueError, OSError, ModuleNotFoundError, MemoryError, FloatingPointError) as error:
        if os.environ.get("TABLETOP_TRACEBACK"):
            raise
        print(f"tabletop: {' '.join(str(error).split())}", file=sys.stderr)
        return _MISTAKE
    return 0
