"""Play against agents, in a browser or in the terminal."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from tabletop_experiments.commands.common import Parser, Report, add_count, add_force, add_options
from tabletop_experiments.tables import table


def declare(parser: Parser) -> None:
    parser.add_argument("game", nargs="?", metavar="GAME", help="without one, a start page opens")
    add_options(parser)
    about = "one for all other seats, or one for each (heuristic)"
    parser.add_argument("--against", nargs="+", default=[], metavar="AGENT", help=about)
    add_count(parser, "--seat", None, "your seat (0)")
    parser.add_argument("--hints", metavar="AGENT", help="whose move is the hint (the best three)")
    add_count(parser, "--seed", None, "fixes the deal (a new one)")
    parser.add_argument("--save", type=Path, metavar="FILE", help="keep a replay, after each move")
    about = "go on with a saved game, and keep saving it"
    parser.add_argument("--continue", dest="saved", type=Path, metavar="FILE", help=about)
    about = "where the page saves its games (in your data folder)"
    parser.add_argument("--folder", type=Path, metavar="FOLDER", help=about)
    parser.add_argument("--terminal", action="store_true", help="play here, without a browser")
    add_count(parser, "--port", 0, "of the page; 0 takes a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_force(parser)


def run(
    game: str | None,
    against: list[str],
    seat: int | None,
    hints: str | None,
    seed: int | None,
    save: Path | None,
    saved: Path | None,
    folder: Path | None,
    terminal: bool,
    port: int,
    no_browser: bool,
    options: dict[str, Any],
    force: bool,
) -> Report:
    from tabletop_experiments.play.lobby import Lobby, require_shipped, seats_of
    from tabletop_experiments.play.session import Session
    from tabletop_experiments.replays import Replay

    lobby = Lobby(folder or user_data_path("tabletop-envs") / "games", against, hints)
    if saved:
        if game or seed is not None:
            raise ValueError("a saved game has its own game and seed: give only --continue FILE")
        replay = Replay.load(saved, **options)
        seat, names = seats_of(replay, seat)
        require_shipped([] if against else names)
        save, force = save or saved, force or not save or save.resolve() == saved.resolve()
        lobby.add(Session(replay, against or names, seat=seat, hints=hints, save=save, force=force))
    elif game:
        save = save or (None if terminal else lobby.new_file(game))
        settings: dict[str, Any] = {"seat": seat or 0, "hints": hints, "save": save, "force": force}
        lobby.add(Session.new(game, options, against or ["heuristic"], seed=seed, **settings))
    elif terminal or options or save or seat is not None or seed is not None:
        raise ValueError(
            "name a game: the start page takes no --terminal, -o, --seat, --seed or --save"
        )
    if terminal:
        from tabletop_experiments.play.terminal import play_in_terminal

        play_in_terminal(lobby.sessions[0])
    else:
        from tabletop_experiments.play.server import play_in_browser

        play_in_browser(lobby, port, opens=not no_browser)
    if not lobby.sessions:
        return Report("No game was started.", {})
    last = lobby.sessions[-1]
    replay, result = last.replay, last.result()
    lines = [table(result[0], result[1:]) if result else f"You left after move {len(replay):,}."]
    lines += [f"Wrote {s.file}" for s in lobby.sessions if s.file and s.file.exists()]
    return Report("\n".join(lines), replay.to_dict() | {"moves": len(replay), "seat": last.seat})
