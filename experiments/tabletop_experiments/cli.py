"""The `tabletop` command: its arguments, and how a mistake is reported."""

import argparse
import contextlib
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import tabletop_envs as te
from tabletop_envs.formats import to_json
from tabletop_experiments.commands.common import parse_options
from tabletop_experiments.mistakes import is_mistake

COMMANDS = (
    "list",
    "train",
    "match",
    "tournament",
    "league",
    "effect",
    "tune",
    "study",
    "compare",
    "numbers",
    "extract",
    "solve",
    "analyse",
    "play",
    "replay",
    "export",
    "bench",
    "compile",
)
_MISTAKE, _INTERRUPTED = 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="tabletop", description="Board games as RL environments.")
    parser.add_argument("--version", action="version", version=te.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        command = import_module(f"tabletop_experiments.commands.{name}")
        sub = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.declare(sub)
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        sub.set_defaults(run=command.run)
    return parser


def _show(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # a reader such as head has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = vars(_parser().parse_args(argv))
        run, as_json = arguments.pop("run"), arguments.pop("json")
        if "options" in arguments:
            arguments["options"] = parse_options(arguments["options"], arguments.get("game"))
        if (here := str(Path.cwd())) not in sys.path:
            sys.path.append(here)  # for an agent given as module:Class
        with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not spoil the JSON
            report = run(**arguments)
        _show(to_json(report.data) if as_json else report.text)
    except KeyboardInterrupt:
        print("tabletop: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except Exception as error:
        if os.environ.get("TABLETOP_TRACEBACK") or not is_mistake(error):
            raise
        print(f"tabletop: {' '.join(str(error).split())}", file=sys.stderr)
        return _MISTAKE
    return 0
