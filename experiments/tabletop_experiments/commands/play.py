"""Play against agents, in a browser or in the terminal."""

from pathlib import Path
from typing import Any

from tabletop_experiments.commands.common import Parser, Report, add_count, add_force, add_game
from tabletop_experiments.tables import table


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument(
        "--against",
        nargs="+",
        default=["heuristic"],
        metavar="AGENT",
        help="one for all other seats, or one for each (heuristic)",
    )
    add_count(parser, "--seat", 0, "your seat")
    parser.add_argument("--hints", metavar="AGENT", help="who gives hints (heuristic)")
    add_count(parser, "--seed", None, "fixes the deal (a new one)")
    parser.add_argument("--save", type=Path, metavar="FILE", help="keep a replay, after each move")
    parser.add_argument("--terminal", action="store_true", help="play here, without a browser")
    add_count(parser, "--port", 0, "of the page; 0 takes a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_force(parser)


def run(
    game: str,
    against: list[str],
    seat: int,
    hints: str | None,
    seed: int | None,
    save: Path | None,
    terminal: bool,
    port: int,
    no_browser: bool,
    options: dict[str, Any],
    force: bool,
) -> Report:
    from tabletop_experiments.play.session import Session

    session = Session(
        game, options, against, seat=seat, hints=hints, seed=seed, save=save, force=force
    )
    if terminal:
        from tabletop_experiments.play.terminal import play_in_terminal

        play_in_terminal(session)
    else:
        from tabletop_experiments.play.server import play_in_browser

        play_in_browser(session, port, opens=not no_browser)
    replay, result = session.replay(), session.result()
    lines = [table(result[0], result[1:]) if result else f"You left after move {len(replay):,}."]
    if save and len(replay):
        lines.append(f"Wrote {save}")
    return Report("\n".join(lines), replay.to_dict() | {"moves": len(replay), "seat": seat})
