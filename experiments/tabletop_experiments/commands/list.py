"""Show the games and the agents, or the options of the games that you name."""

from typing import Any

import tabletop_envs as te
from tabletop_agents import naming
from tabletop_experiments.commands.common import Parser, Report, add_games
from tabletop_experiments.tables import table


def declare(parser: Parser) -> None:
    add_games(parser)


def run(games: list[str]) -> Report:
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
            lines += ["", table([f"option of {name}", "default", "values", "meaning"], rows)]
    overview = (
        [
            game["name"],
            " ".join(map(str, game["players"])),
            game["actions"],
            game["observation_size"],
        ]
        for game in found
    )
    lines.insert(0, table(["game", "players", "actions", "observed values"], overview))
    lines += ["", f"agents: {', '.join(naming.NAMED)}, a run folder, a weights file, module:Class"]
    return Report("\n".join(lines), {"games": found, "agents": [*naming.NAMED]})
