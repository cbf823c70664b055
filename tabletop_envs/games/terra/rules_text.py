"""Terra's rules under some options, for someone who is about to play."""

from collections.abc import Mapping
from typing import Any

_BELIEF = "private belief about each answer"


def _beliefs(knowledge: Any) -> str:
    levels = knowledge if isinstance(knowledge, list) else [knowledge]
    seats = [str(seat) for seat, level in enumerate(levels) if level is not None]
    if not seats:
        return "You are given no hints, so play from what you know."
    who = "Each seat" if len(seats) == len(levels) else f"Only seat {' and seat '.join(seats)}"
    return f"{who} gets a {_BELIEF}. The lower its noise, the nearer it tends to lie to the truth."


def write_rules(options: Mapping[str, Any]) -> str:
    return f"""\
Terra is a guessing game over six cards. The most points win, and a tie is a shared win.
A card has a topic and three questions: where it is on the world map, and two that are answered on \
the bars for years, lengths or numbers. The units are {options["units"]}.
In turn, put one of your markers on a free area of the map or a free space of one of the card's \
two bars, or pass. Your first marker on a card is compulsory, and a pass is final for the card.
When all have passed, a marker on a correct area or space gives 7 points, and one next to it 3. \
An answer on a dividing line makes both spaces correct. Markers that score come back to you. Any \
other goes to the pool, from which you take one back after each card, or enough to hold 3. You \
own 5.
{_beliefs(options["knowledge"])}"""
