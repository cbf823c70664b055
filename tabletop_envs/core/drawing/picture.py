"""A drawing, kept as SVG elements."""

import io
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.drawing import lettering, palette
from tabletop_envs.core.drawing.shapes import Box, Disc, Point, Shape

Align = Literal["start", "middle", "end"]

_FOOTER = 32
#: From the middle of a capital letter down to its foot, as a multiple of the size.
_TO_BASELINE = 0.355


class Piece(NamedTuple):
    """A part of a picture that can be clicked, or read."""

    actions: tuple[int, ...]
    about: str


@dataclass
class Picture:
    """A drawing of a position. What is drawn later lies on top, and a notebook shows it."""

    #: In pixels.
    width: int
    #: In pixels.
    height: int
    elements: list[str] = field(default_factory=list, repr=False)
    #: One for each of the elements that have the attribute `data-actions` or `data-about`.
    pieces: list[Piece] = field(default_factory=list, repr=False)

    def draw(
        self,
        shape: Shape,
        fill: str = "none",
        outline: str | None = None,
        thickness: float = 1,
        *,
        dashed: bool = False,
        actions: Iterable[int] | None = None,
        about: str = "",
        picks: bool = False,
    ) -> None:
        """`actions` are the moves that a click on the shape can mean, whether legal or not.

        `about` is its full text, with a title on the first line. If it `picks`, a click only shows
        those moves and their targets, and never makes one.
        """
        element = f'<{shape.element()} fill="{fill}"'
        if outline:
            element += f' stroke="{outline}" stroke-width="{thickness:g}"'
        if dashed:
            element += f' stroke-dasharray="{thickness * 2:g} {thickness * 2.5:g}"'
        element += ' data-picks=""' * picks
        self.elements.append(f"{element}{self._piece(actions, about)}/>")

    def write(
        self,
        text: object,
        at: Point,
        size: float = 14,
        colour: str = palette.INK,
        *,
        bold: bool = False,
        align: Align = "start",
        width: float | None = None,
        actions: Iterable[int] | None = None,
        about: str = "",
    ) -> float:
        """One line whose middle is level with `at`, fitted into `width`. Gives its own width."""
        line = lettering.printable(str(text))
        if width is not None:
            line, size = lettering.fitted(line, size, bold, width)
        if line:
            style = ' font-weight="bold"' * bold + f' text-anchor="{align}"' * (align != "start")
            style += self._piece(actions, about)
            self.elements.append(
                f'<text x="{at[0]:.1f}" y="{at[1] + size * _TO_BASELINE:.1f}"'
                f' font-size="{size:.3g}" fill="{colour}"{style}>{escape(line)}</text>'
            )
        return lettering.width_of(line, size, bold)

    def paragraph(
        self,
        text: str,
        box: Box,
        size: float = 14,
        colour: str = palette.INK,
        *,
        bold: bool = False,
        align: Align = "start",
    ) -> float:
        """Lines from the top of the box, fitted into it. Gives the level at which they end."""
        lines, size = lettering.wrapped(text, size, bold, box.width, box.height)
        x = {"start": box.x, "middle": box.centre[0], "end": box.right}[align]
        step = size * lettering.LEADING
        for row, line in enumerate(lines):
            self.write(line, (x, box.y + (row + 0.5) * step), size, colour, bold=bold, align=align)
        return box.y + len(lines) * step

    def label(
        self,
        text: object,
        shape: Box | Disc,
        fill: str,
        size: float = 14,
        outline: str | None = None,
        *,
        actions: Iterable[int] | None = None,
        about: str = "",
    ) -> None:
        """A filled shape with a word or a number in its middle."""
        self.draw(shape, fill, outline, actions=actions, about=about)
        width = shape.width - 4 if isinstance(shape, Box) else shape.radius * 1.7
        ink = palette.ink_on(fill)
        self.write(text, shape.centre, size, ink, bold=True, align="middle", width=width)

    def token(self, seat: int, at: Point, radius: float = 11) -> None:
        """A seat's marker: its number on its colour."""
        self.label(seat, Disc(at, radius), palette.SEATS[seat], radius * 1.25, palette.WHITE)

    def panel(self, box: Box, *, is_active: bool = False, about: str = "") -> None:
        """A ground for a group of facts. The active one has a heavy edge."""
        edge = (palette.INK, 2) if is_active else (palette.RULE, 1)
        self.draw(box, palette.WHITE, *edge, about=about)

    def add_footer(self, left: str, right: str) -> None:
        """Make the picture higher by one line of text."""
        self.draw(Box(0, self.height, self.width, _FOOTER, 0), palette.INK)
        level, ink = self.height + _FOOTER / 2, palette.WHITE
        used = self.write(right, (self.width - 14, level), 14, ink, bold=True, align="end")
        self.write(left, (14, level), 14, ink, width=self.width - used - 48)
        self.height += _FOOTER

    def changed_since(self, before: "Picture", marks: Collection[int] = ()) -> list[int]:
        """The numbers of the pieces whose text is new, or that have an action among the marks."""
        known = {"", *(piece.about for piece in before.pieces)}
        return [
            number
            for number, (actions, about) in enumerate(self.pieces)
            if about not in known or any(action in marks for action in actions)
        ]

    def svg(self) -> str:
        """The drawing as the text of an SVG file."""
        return f"{self.svg_opening()}{''.join(self.elements)}</svg>"

    def svg_opening(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {self.height}"'
            f' font-family="{lettering.FAMILY}, sans-serif" fill-rule="evenodd"'
            ' stroke-linejoin="round" stroke-linecap="round" text-rendering="geometricPrecision">'
            f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>'
        )

    def png(self, zoom: float = 1) -> bytes:
        """The drawing as the bytes of a PNG file."""
        import resvg_py

        fonts = [lettering.font_file(bold) for bold in (False, True)]
        width = round(self.width * zoom)
        return resvg_py.svg_to_bytes(
            self.svg(), skip_system_fonts=True, font_files=fonts, width=width
        )

    def rgb(self, zoom: float = 1) -> NDArray[np.uint8]:
        """The drawing as an array of [height, width, 3]."""
        from PIL import Image

        return np.array(Image.open(io.BytesIO(self.png(zoom))).convert("RGB"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a PNG or an SVG file, by the name's ending."""
        ending = Path(path).suffix.lower()
        if ending not in (".png", ".svg"):
            raise ValueError(f"a picture's name must end in .png or .svg, unlike {path}")
        Path(path).write_bytes(self.png() if ending == ".png" else self.svg().encode())

    def _piece(self, actions: Iterable[int] | None, about: str) -> str:
        """Note a piece, if the element is one, and give its attributes."""
        if actions is None and not about:
            return ""
        numbers = tuple(map(int, () if actions is None else actions))
        self.pieces.append(Piece(numbers, about))
        clicks = f' data-actions="{" ".join(map(str, numbers))}"' * (actions is not None)
        return clicks + f' data-about="{_attribute(about)}"' * bool(about)

    def _repr_png_(self) -> bytes:
        return self.png()


@lru_cache(maxsize=2**12)
def _attribute(text: str) -> str:
    return "&#10;".join(escape(lettering.printable(line)) for line in text.split("\n"))


def picture_of_text(text: str) -> Picture:
    """For a game that draws none of its own."""
    picture = Picture(960, 640)
    picture.paragraph(text, Box(0, 0, picture.width, picture.height).inset(20), 16)
    return picture
