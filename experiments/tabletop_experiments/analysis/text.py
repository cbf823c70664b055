"""An analysis and a review, for the terminal."""

from collections.abc import Iterator
from textwrap import fill

from tabletop_experiments.analysis.moves import LINES, Analysis, MoveChance
from tabletop_experiments.analysis.reviews import Review, SeatReview
from tabletop_experiments.tables import table

_MOST_ROWS, _CURVE_POINTS, _WIDTH = 15, 12, 100


def analysis_text(found: Analysis) -> str:
    play = "both sides play perfectly" if found.is_exact else f"{found.agent} plays every seat"
    best = f' after "{found.moves[0].name}"' if found.moves else ""
    chance = _chance(found, found.is_exact)
    parts = [fill(f"Seat {found.seat} wins {chance}{best}, if {play} from there on.", _WIDTH)]
    if not found.moves:
        return f"{parts[0]}\nIt is another seat's decision."
    shown = found.moves[:_MOST_ROWS]
    columns = [0, 1, 4] if found.is_exact else range(6)
    heads, *rows = (
        [row[column] for column in columns]
        for row in (["move", "win chance", "low", "high", "lead", "playouts"], *map(_row, shown))
    )
    rest = len(found.moves) - len(shown)
    parts.append(table(heads, rows) + f"\n... and {rest} more, which --json lists" * bool(rest))
    lines = (_hanging(f"{n}. {move.text}") for n, move in enumerate(found.moves[:LINES], 1))
    return "\n\n".join([*parts, "\n".join(["How the best moves go on:", *lines])])


def review_text(found: Review) -> str:
    judge = "perfect play" if found.is_exact else found.agent
    view = "what its mover knew" if found.seat is None else f"what seat {found.seat} knew"
    heads = ["seat", "player", "start", "mistakes", "gifts", "luck", "result"]
    last = len(found.curve) - 1
    moves = sorted({last * point // _CURVE_POINTS for point in range(_CURVE_POINTS + 1)})
    curve = ([move, *(f"{chance:.0%}" for chance in found.curve[move])] for move in moves)
    return "\n\n".join(
        [
            f"Each decision is judged by {judge}, from {view}. Changes are in percentage points.",
            table(heads, map(_account, found.seats)),
            table(["after move", *(f"seat {n}" for n in range(len(found.curve[0])))], curve),
            *("\n".join(_mistakes(seat, found.is_exact)) for seat in found.seats),
        ]
    )


def _chance(found: Analysis | MoveChance, is_exact: bool) -> str:
    interval = "" if is_exact else f" (95% interval {found.low:.1%} to {found.high:.1%})"
    return f"{found.win_chance:.1%}{interval}"


def _row(move: MoveChance) -> list[str]:
    chances = (f"{chance:.1%}" for chance in (move.win_chance, move.low, move.high))
    lead = "" if move.lead is None else f"{move.lead:+.1f}"
    return [move.name, *chances, lead, f"{move.playouts:,}"]


def _account(seat: SeatReview) -> list[object]:
    changes = -seat.mistakes, seat.gifts, seat.luck
    points = ("unknown" if change is None else f"{100 * change:+z.0f}" for change in changes)
    name = "".join(letter if letter.isprintable() else " " for letter in seat.agent[:40])
    return [seat.seat, name, f"{seat.start:.0%}", *points, f"{seat.result:.0%}"]


def _mistakes(seat: SeatReview, is_exact: bool) -> Iterator[str]:
    if not seat.costliest:
        yield f"No decision of seat {seat.seat} was found to be costly."
        return
    yield f"The costliest decisions of seat {seat.seat}:"
    for each in seat.costliest:
        yield f"Move {each.move} cost {100 * each.cost:.1f} percentage points."
        for title, move in ("Played", each.played), ("Better", each.better):
            yield _hanging(f"   {title}, {_chance(move, is_exact)}: {move.text}", 6)


def _hanging(text: str, indent: int = 3) -> str:
    return fill(text, _WIDTH, subsequent_indent=" " * indent)
