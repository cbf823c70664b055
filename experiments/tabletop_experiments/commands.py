"""What each `tabletop` command does. Its docstring is its help."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import tabletop_envs as te
from tabletop_agents import heuristic, naming, random
from tabletop_agents.settings import Settings
from tabletop_envs.adapters import batch_kernels
from tabletop_envs.core import kernels
from tabletop_envs.core.compiler import current_mode
from tabletop_envs.core.compiler.cache import cache_folder
from tabletop_envs.core.options import Integer, Number, read_option, read_options
from tabletop_envs.core.registry import find_game
from tabletop_experiments import bench as benchmark
from tabletop_experiments.match import play_match


class Report(NamedTuple):
    text: str
    data: dict[str, Any]


def list_games(games: list[str]) -> Report:
    """Show the games and the agents, or the options of the games that you name."""
    found: list[dict[str, Any]] = []
    lines = []
    for name in games or te.games():
        setup = te.Setup(name, {})
        options = {
            key: {"default": option.default, "valid": option.valid, "about": option.about}
            for key, option in setup.game.all_options.items()
        }
        sizes = {"actions": setup.num_actions, "observation_size": setup.observation_size}
        found.append({"name": name, "players": [*setup.game.players], **sizes, "options": options})
        if games:
            rows = ([key, *option.values()] for key, option in options.items())
            lines += ["", _table([f"option of {name}", "default", "values", "meaning"], rows)]
    overview = (
        [
            game["name"],
            " ".join(map(str, game["players"])),
            game["actions"],
            game["observation_size"],
        ]
        for game in found
    )
    lines.insert(0, _table(["game", "players", "actions", "observed values"], overview))
    lines += ["", f"agents: {', '.join(naming.NAMED)}, a run folder, a weights file, module:Class"]
    return Report("\n".join(lines), {"games": found, "agents": [*naming.NAMED]})


def compile_games(games: list[str]) -> Report:
    """Compile games and their agents now, rather than at first use."""
    names, seconds = games or te.games(), {}
    programs = [kernels.PROGRAM, batch_kernels.PROGRAM, random.PROGRAM, heuristic.PROGRAM]
    programs += [find_game(name).program for name in names]
    programs += [found.program for found in map(heuristic.heuristic_of, names) if found]
    for program in programs:
        started = time.perf_counter()
        program.load(current_mode())
        seconds[program.name] = round(time.perf_counter() - started, 2)
    text = f"Ready: {', '.join(names)}. Compiled code is kept in {cache_folder()}"
    return Report(text, {"games": names, "seconds": seconds, "cache": str(cache_folder())})


def train(
    game: str, options: dict[str, Any], settings: dict[str, Any], out: Path | None, **rest: Any
) -> Report:
    """Train MaskablePPO by self-play, and then play it against random."""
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


def match(game: str, agents: list[str], games: int, seed: int, options: dict[str, Any]) -> Report:
    """Play agents against each other, with seats rotated."""
    read_options(game, find_game(game).all_options, options)
    result = play_match(game, agents, games, seed, progress=True, **options)
    rows = (
        [s.name, f"{s.win_rate:.1%}", f"{s.low:.1%} to {s.high:.1%}", f"{s.mean_score:.1f}"]
        for s in result.agents
    )
    stopped = f", {result.truncated:,} of them truncated" if result.truncated else ""
    table = _table(["agent", "wins", "95% interval", "mean score"], rows)
    return Report(f"{games:,} games of {game}{stopped}\n{table}", asdict(result))


def bench(games: list[str], options: dict[str, Any], seconds: float, rounds: int) -> Report:
    """Measure the speed of games beside PettingZoo's connect_four."""
    setups = [te.Setup(name, options) for name in games or te.games()]
    speeds = benchmark.bench(
        setups,
        seconds=read_option("seconds", Number(0.5, 0.01, 60, ""), seconds),
        rounds=read_option("rounds", Integer(5, 1, 1000, ""), rounds),
    )
    rows = (
        [
            *(s.game, s.observation_size, s.layer, f"{s.per_second:,.0f}"),
            *(f"{s.peer_per_second:,.0f}", f"{s.ratio:.1f} ({s.low:.1f} to {s.high:.1f})"),
        ]
        for s in speeds
    )
    heads = ["game", "observed", "layer", "decisions/s", benchmark.PEER, "ratio (range)"]
    return Report(_table(heads, rows), {"speeds": [asdict(speed) for speed in speeds]})


def _table(heads: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[str(cell) for cell in row] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
