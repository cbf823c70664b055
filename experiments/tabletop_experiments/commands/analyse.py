"""Rank the moves of a position, or find the mistakes in a saved game."""

from itertools import islice
from pathlib import Path
from typing import Any

from tabletop_envs import State
from tabletop_experiments.commands.common import Parser, Report, add_count, add_options, add_seed


def declare(parser: Parser) -> None:
    about = "a position in TOML, a saved state or a replay"
    parser.add_argument("file", type=Path, metavar="FILE", help=about)
    add_count(parser, "--seat", None, "whose knowledge to use (the mover's)")
    add_count(parser, "--move", None, "of a replay: rank the choices at this move, from 1")
    parser.add_argument("--agent", metavar="AGENT", help="who plays on (the strongest there is)")
    add_count(parser, "--playouts", None, "games to play out (as many as take a few seconds)")
    parser.add_argument("--show", action="store_true", help="describe the position too")
    add_seed(parser)
    add_options(parser)


def run(
    file: Path,
    seat: int | None,
    move: int | None,
    show: bool,
    options: dict[str, Any],
    **settings: Any,
) -> Report:
    from tabletop_experiments.analysis import analyse, files, review, text

    def ranked(state: State) -> Report:
        found = analyse(state, seat, progress=True, **settings)
        view = {"position": state.describe(found.seat)} if show else {}
        words = "\n\n".join([*view.values(), text.analysis_text(found)])
        return Report(words, found.to_dict() | view)

    game = files.load(file, settings["seed"], options)
    if isinstance(game, State):
        if move is not None:
            raise ValueError(f"--move is for a replay, and {file} is one position")
        if seat not in (None, game.player) and files.is_typed(file):
            raise ValueError(f"{file} has only what seat {game.player} knows")
        return ranked(game)
    if move is not None:
        if not 1 <= move <= (last := len(game) + (not game.final.is_over)):
            raise ValueError(f"--move must be from 1 to {last}, not {move}")
        return ranked(next(islice(game.states(), move - 1, None)))
    found = review(game, seat, progress=True, **settings)
    if game.final.is_over:
        ending = {"win_chance": found.seats[0].result, "moves": []}
        return Report(text.review_text(found), ending | found.to_dict())
    now = ranked(game.final)
    return Report(f"{text.review_text(found)}\n\n{now.text}", found.to_dict() | now.data)
