"""Solve Tectonica exactly, or find the best response to an agent."""

from dataclasses import asdict
from typing import Any

from tabletop_envs import Setup
from tabletop_experiments.commands.common import Parser, Report, add_game
from tabletop_experiments.tables import table


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument(
        "--exploit", metavar="AGENT", help="also measure this agent's exploitability"
    )


def run(game: str, options: dict[str, Any], exploit: str | None) -> Report:
    from tabletop_agents.solver import best_response, solve

    setup = Setup(game, options)
    response = None if exploit is None else best_response(exploit, setup, progress=True)
    solution = solve(setup)
    rows = ([start, f"{chance:.6f}"] for start, chance in enumerate(solution.by_start))
    lines = [
        f"With best play, seat 0 wins with probability {solution.first_player_wins:.6f}.",
        table(["start", "seat 0 wins"], rows),
        f"The fairest start on this board is {solution.fairest_start}.",
    ]
    data = asdict(solution)
    if response is not None:
        rates = {"win_rate": response.win_rate, "exploitability": response.exploitability}
        data["best_response"] = {"agent": exploit, **asdict(response), **rates}
        lines.append(
            f"The best response to {exploit} wins {response.as_first:.6f} from seat 0 and"
            f" {response.as_second:.6f} from seat 1: exploitability {response.exploitability:z.6f}."
        )
    return Report("\n".join(lines), data)
