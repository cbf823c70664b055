"""Play agents against each other, with seats rotated."""

import os
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tabletop_envs.core import read_options
from tabletop_envs.runtime import find_game
from tabletop_experiments.commands.common import Parser, Report, add_count, add_game, add_seed
from tabletop_experiments.match import play_match
from tabletop_experiments.tables import table
from tabletop_experiments.transcripts import failures_column


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument("agents", nargs="+", metavar="AGENT", help="one for each seat")
    add_count(parser, "--games", 1000, "games to play")
    add_seed(parser)
    parser.add_argument("--replays", type=Path, metavar="FOLDER", help="save each game there")
    about = "keep language models' prompts and replies there (a new file in runs/)"
    parser.add_argument("--transcript", type=Path, metavar="FILE", help=about)


def run(
    game: str,
    agents: list[str],
    games: int,
    seed: int,
    replays: Path | None,
    transcript: Path | None,
    options: dict[str, Any],
) -> Report:
    read_options(game, find_game(game).all_options, options)
    new = Path("runs", f"{game}-match-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.jsonl")
    transcript = transcript or new
    result = play_match(
        game, agents, games, seed, progress=True, replays=replays, transcript=transcript, **options
    )
    facts = asdict(result)
    heading, *failures = failures_column(facts["agents"])
    rows = (
        [s.name, f"{s.win_rate:.1%}", f"{s.low:.1%} to {s.high:.1%}", *cell, f"{s.mean_score:.1f}"]
        for s, cell in zip(result.agents, failures, strict=True)
    )
    stopped = f", {result.truncated:,} of them truncated" if result.truncated else ""
    standings = table(["agent", "wins", "95% interval", *heading, "mean score"], rows)
    text = f"{games:,} games of {game}{stopped}\n{standings}"
    if heading:
        text += f"\nThe prompts and replies are in {transcript}"
        facts["transcript"] = str(transcript)
    return Report(text, facts)
