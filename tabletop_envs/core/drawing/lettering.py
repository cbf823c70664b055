"""The one typeface, which comes from a Python package, and how text is fitted into a space."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

FAMILY = "Roboto"
#: The distance between lines, as a multiple of the size.
LEADING = 1.25

_UNITS = 2048
_SMALLEST_SHARE = 0.7
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def font_file(bold: bool) -> str:
    """The path of the typeface."""
    return str(files("font_roboto") / "files" / f"Roboto-{'Bold' if bold else 'Regular'}.ttf")


def printable(text: str) -> str:
    """On one line, and without the characters that XML forbids."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


@lru_cache(maxsize=2**14)
def width_of(text: str, size: float, bold: bool = False) -> float:
    """The width of a line of text, in pixels."""
    return size * sum(_advance(character, bold) for character in text)


def fitted(text: str, size: float, bold: bool, width: float) -> tuple[str, float]:
    """A line and its size. What is too long is made a little smaller, and then cut short."""
    if (needed := width_of(text, size, bold)) <= max(width, 0):
        return text, size
    if width / needed >= _SMALLEST_SHARE:
        return text, size * width / needed
    size *= _SMALLEST_SHARE
    return text[: _count_within(text, size, bold, width - width_of("…", size, bold))] + "…", size


@lru_cache(maxsize=2**10)
def wrapped(
    text: str, size: float, bold: bool, width: float, height: float
) -> tuple[tuple[str, ...], float]:
    """Lines and their size. What is too long is made a little smaller, and then cut short."""
    for share in (1, 0.92, 0.85, 0.78, _SMALLEST_SHARE):
        used = size * share
        lines = [
            line for part in text.split("\n") for line in _lines(printable(part), used, bold, width)
        ]
        room = max(1, int(height / (used * LEADING)))
        if len(lines) <= room:
            return tuple(lines), used
    last = lines[room - 1]
    last = last[: _count_within(last, used, bold, width - width_of("…", used, bold))]
    return (*lines[: room - 1], f"{last}…"), used


def _lines(text: str, size: float, bold: bool, width: float) -> list[str]:
    lines = []
    while (count := max(1, _count_within(text, size, bold, width))) < len(text):
        space = text.rfind(" ", 0, count + 1)
        cut = space if space > 0 else count
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return [*lines, text]


def _count_within(text: str, size: float, bold: bool, width: float) -> int:
    for count, character in enumerate(text):
        width -= size * _advance(character, bold)
        if width < 0:
            return count
    return len(text)


@cache
def _advance(character: str, bold: bool) -> float:
    """A browser may draw what the typeface lacks from another, as wide as it is high."""
    font = _font(bold)
    if font.getbbox(character) == font.getbbox("\uffff"):
        return 1
    return float(font.getlength(character)) / _UNITS


@cache
def _font(bold: bool) -> Any:
    from PIL import ImageFont

    return ImageFont.truetype(font_file(bold), _UNITS, layout_engine=ImageFont.Layout.BASIC)
