"""Numbers as people write them, with a decimal point or comma and any usual thousands mark."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

MARKS = {".": "point", ",": "comma"}
LARGEST = Decimal("1e15")


def _pattern(mark: str) -> re.Pattern[str]:
    thousands = "[ '\u2019" + ("," if mark == "." else ".") + "]"
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>{thousands})\d{{3}}(?:(?P=gap)\d{{3}})*"
    if mark == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    fraction = rf"(?:{re.escape(mark)}\d+)"
    return re.compile(
        rf"[-+]?(?:(?:{grouped}){fraction}?|(?:\d+{fraction}?|{fraction})(?:[eE][-+]?\d\d?)?)"
    )


_PATTERNS = {mark: _pattern(mark) for mark in MARKS}


def readings(text: str) -> dict[str, Decimal]:
    """What the text means under each decimal mark that it fits. `1,234` fits both, and differs."""
    text = re.sub("^[\u2212\u2013]", "-", re.sub(r"\s", " ", text))
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}eE+-]", "", text).replace(mark, "."))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }


def shown_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that some numbers prove, if they prove just one."""
    marks = {next(iter(found)) for found in map(readings, texts) if len(found) == 1}
    return marks.pop() if len(marks) == 1 else None


class Style(NamedTuple):
    """What is known of a column's decimal mark.

    Answers with three decimals are rare, so reading `8.849` as a fraction takes a sure mark.
    """

    mark: str | None
    is_sure: bool


def read_number(text: str, style: Style) -> Decimal:
    found = readings(text)
    if not found:
        raise ValueError("is not a number; write digits only, and put the unit in its own column")
    value = max(found.values(), key=abs)
    if len(set(found.values())) > 1:
        if style.mark is None or (style.mark in text and not style.is_sure):
            fraction = min(found.values(), key=abs)
            raise ValueError(
                f"could mean {value} or {fraction}; write {value} or {text}0, "
                "or put 'decimal point' or 'decimal comma' in a row above the header"
            )
        value = found[style.mark]
    if abs(value) >= LARGEST:
        raise ValueError(f"is too large; the limit is {LARGEST:,f}")
    return value


def read_year(text: str) -> Decimal:
    """A whole year such as `1889`, `1.889`, `AD 80`, `2560 BC` or `-2560`."""
    era = r"(?:\b|(?<=\d))(b\.? ?c|a\.? ?d|c\.? ?e|b\.? ?c\.? ?e)\.?(?![a-z])"
    parts = re.fullmatch(rf"(?:{era})?\s*(.*?)\s*(?:{era})?", text.lower(), re.DOTALL)
    before, digits, after = parts.groups("") if parts else ("", text, "")
    whole = {value for value in readings(digits).values() if value == value.to_integral_value()}
    if (
        not whole
        or (before and after)
        or ((before or after) and max(whole) <= 0)
        or max(map(abs, whole)) >= LARGEST
    ):
        raise ValueError("is not a year; write it as 1889 or 2560 BC")
    year = max(whole, key=abs)  # 2.000 is the year 2000, not the year 2
    return -year if (before or after).startswith("b") else year
