"""Train MaskablePPO by self-play, and then play it against random."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tabletop_envs as te
from tabletop_agents.settings import Settings
from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_game,
    add_pairs,
    add_seed,
)


def declare(parser: Parser) -> None:
    add_game(parser)
    add_seed(parser)
    add_count(parser, "--steps", 1_000_000, "decisions of the learner")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="a new folder (one in runs/)")
    add_pairs(parser, "--set", dest="settings", about="a setting of PPO or of self-play")
    add_count(parser, "--eval-games", 2000, "games against random at the end")
    add_count(parser, "--threads", 1, "threads for torch")


def run(
    game: str, options: dict[str, Any], settings: dict[str, Any], out: Path | None, **rest: Any
) -> Report:
    checked, seats = Settings.read(settings), te.Setup(game, options).num_players
    from tabletop_experiments.training import train

    out = out or Path("runs", f"{game}-{time.strftime('%Y%m%d-%H%M%S')}")
    standing = train(game, out=out, settings=checked, progress=True, **rest, **options)
    against = "against random, with seats rotated" if seats > 1 else "solo"
    text = (
        f"In {rest['eval_games']:,} games {against}, the agent wins {standing}.\n"
        f"The weights and the learning curve are in {out}"
    )
    return Report(text, asdict(standing) | {"name": str(out), "games": rest["eval_games"]})
