"""Phrases that the games' texts and pictures share."""

from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache

_SMALL_WORDS = "of", "the", "in"


@lru_cache(maxsize=None, typed=True)  # members of two enums can be equal
def title(member: Enum) -> str:
    """A name as a card prints it: `LOST_IN_THE_RUINS` is "Lost in the Ruins"."""
    first, *rest = member.name.lower().split("_")
    return " ".join([first.title(), *(w if w in _SMALL_WORDS else w.title() for w in rest)])


def counted(count: int, noun: str) -> str:
    """Such as "1 step" or "2 steps"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object], if_empty: str = "") -> str:
    return ", ".join(map(str, items)) or if_empty


def joined(items: Iterable[object], if_empty: str = "") -> str:
    """Such as "a, b and c"."""
    *others, last = [*map(str, items)] or [if_empty]
    return f"{', '.join(others)} and {last}" if others else last


def sentence(text: str, effects: Iterable[str] = ()) -> str:
    """With a capital and a full stop, and with any effects listed after a colon."""
    parts = [*effects]
    comma = "; " if any(", " in part for part in parts) else ", "
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    text = ": ".join(filter(None, (text, comma.join(parts))))
    return f"{text[:1].upper()}{text[1:]}{'.' * (not text.endswith(('.', '?')))}"


def who(seat: int, observer: int) -> str:
    return "you" if seat == observer else f"seat {seat}"


def whose(seat: int, observer: int) -> str:
    return "your" if seat == observer else f"seat {seat}'s"


def their(seat: int, observer: int) -> str:
    """As `whose`, in a sentence whose subject is that seat."""
    return "your" if seat == observer else "their"


def those_that_apply(notes: Mapping[str, object]) -> str:
    """A list of the notes whose values are true."""
    return listed(note for note, applies in notes.items() if applies)


def seat_name(seat: int, observer: int) -> str:
    return f"Seat {seat}{' (you)' * (seat == observer)}"
