"""Play agents against each other, with seats rotated."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from tabletop_envs.core.options import read_options
from tabletop_envs.runtime.registry import find_game
from tabletop_experiments.commands.common import Parser, Report, add_count, add_game, add_seed
from tabletop_experiments.match import play_match
from tabletop_experiments.tables import table


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument("agents", nargs="+", metavar="AGENT", help="one for each seat")
    add_count(parser, "--games", 1000, "games to play")
    add_seed(parser)
    parser.add_argument("--replays", type=Path, metavar="FOLDER", help="save each game there")


def run(
    game: str,
    agents: list[str],
    games: int,
    seed: int,
    replays: Path | None,
    options: dict[str, Any],
) -> Report:
    read_options(game, find_game(game).all_options, options)
    result = play_match(game, agents, games, seed, progress=True, replays=replays, **options)
    rows = (
        [s.name, f"{s.win_rate:.1%}", f"{s.low:.1%} to {s.high:.1%}", f"{s.mean_score:.1f}"]
        for s in result.agents
    )
    stopped = f", {result.truncated:,} of them truncated" if result.truncated else ""
    standings = table(["agent", "wins", "95% interval", "mean score"], rows)
    return Report(f"{games:,} games of {game}{stopped}\n{standings}", asdict(result))
