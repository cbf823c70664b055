"""Save one game of a tournament, or of a run of effect or tune, as a replay."""

from pathlib import Path

from tabletop_envs.formats import require_new
from tabletop_experiments.commands.common import Parser, Report, add_force


def declare(parser: Parser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a finished run")
    parser.add_argument("game", type=int, metavar="N", help="from the column game of results.csv")
    about = "a module:Class agent of that game, whose code may then be run"
    parser.add_argument("--allow", action="append", default=[], metavar="AGENT", help=about)
    add_force(parser)


def run(folder: Path, game: int, allow: list[str], force: bool) -> Report:
    from tabletop_experiments.extraction import replay_game

    file = folder / "replays" / f"{game}.json"
    require_new(file, force=force)
    replay_game(folder, game, allow).save(file)
    return Report(f"Wrote {file}. See it with tabletop replay.", {"file": str(file)})
