"""Play agents against each other, and keep the games as a Minari data set."""

from functools import partial
from itertools import chain, starmap
from typing import Any

from tabletop_envs.runtime import unpaired
from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_force,
    add_game,
    add_seed,
)
from tabletop_experiments.extras import require_extra
from tabletop_experiments.match import Lineup


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument("agents", nargs="+", metavar="AGENT", help="one for each seat")
    parser.add_argument("--dataset", required=True, metavar="ID", help="such as unearth/mine-v0")
    add_count(parser, "--games", 1000, "games to play")
    add_seed(parser)
    add_force(parser)


def run(
    game: str,
    agents: list[str],
    dataset: str,
    games: int,
    seed: int,
    options: dict[str, Any],
    force: bool,
) -> Report:
    require_extra("minari")
    from tabletop_experiments.datasets import export_minari, free_folder

    folder = free_folder(dataset, force=force)
    lineup = Lineup(game, agents, options)
    schedule_of = partial(unpaired, seed, range(len(agents)))  # pairing would repeat games
    played = lineup.play(schedule_of, games, keep_history=True, progress=True)
    replays = chain.from_iterable(starmap(lineup.replays, played))
    exported = export_minari(replays, dataset, force=force)
    episodes, steps = int(exported.total_episodes), int(exported.total_steps)
    text = (
        f"{games:,} games of {game}, as {episodes:,} episodes and {steps:,} steps, in {folder}\n"
        f"Load them with minari.load_dataset({dataset!r})"
    )
    counts = {"games": games, "episodes": episodes, "steps": steps}
    return Report(text, {"dataset": dataset, "folder": str(folder), **counts})
