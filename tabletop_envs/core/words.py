"""Phrases that the games' texts and pictures share."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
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
    """Such as "a, b, c"."""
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
    """Either "you" or such as "seat 1"."""
    return "you" if seat == observer else f"seat {seat}"


def whose(seat: int, observer: int) -> str:
    """Either "your" or such as "seat 1's"."""
    return "your" if seat == observer else f"seat {seat}'s"


def their(seat: int, observer: int) -> str:
    """As `whose`, in a sentence whose subject is that seat."""
    return "your" if seat == observer else "their"


def those_that_apply(notes: Mapping[str, object]) -> str:
    """A list of the notes whose values are true."""
    return listed(note for note, applies in notes.items() if applies)


def seat_name(seat: int, observer: int) -> str:
    """Such as "Seat 0", or "Seat 1 (you)" for the observer."""
    return f"Seat {seat}{' (you)' * (seat == observer)}"


def plain(name: object) -> str:
    """A name without its letter case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", str(name))).casefold()


def spelled(what: str, typed: object, known: Collection[str]) -> str:
    """The known name that a person meant. Otherwise a `ValueError` gives the nearest ones."""
    if isinstance(typed, str) and typed in known:
        return typed
    spellings, wanted = {plain(name): name for name in known}, plain(typed)[:100]
    if wanted in spellings:
        return spellings[wanted]
    nearest = difflib.get_close_matches(wanted, spellings)
    nearest += [name for name in spellings if wanted and wanted in name and name not in nearest]
    hint = " or ".join(repr(spellings[name]) for name in nearest[:3])
    listing = listed([*known][:16], "none") + ", ..." * (len(known) > 16)
    advice = f"Did you mean {hint}?" if hint else f"Valid: {listing}"
    raise ValueError(f"{typed!r:.80} is not a known {what}. {advice}")
