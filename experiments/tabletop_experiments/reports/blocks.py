"""The parts of a report. All that they hold is plain text."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tabletop_experiments.tables import table

_WIDTH = 100


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    #: How a figure was made. The terminal leaves these out.
    is_method: bool = False


@dataclass(frozen=True)
class Table:
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Plot:
    description: str
    #: Draws on Matplotlib's axes.
    draw: Callable[[Any], None]
    #: Inches.
    size: tuple[float, float] = (7.5, 4.0)


Block = Heading | Paragraph | Table | Plot


class Findings(NamedTuple):
    #: JSON values, with the run's folder as "out".
    data: dict[str, Any]
    blocks: list[Block]


def as_text(findings: Findings) -> str:
    parts = []
    for block in findings.blocks:
        match block:
            case Heading(text):
                parts.append(f"\n{text}")
            case Paragraph(text, is_method=False):
                parts.append(textwrap.fill(text, _WIDTH, break_on_hyphens=False))
            case Table(heads, rows):
                parts.append(textwrap.indent(table(heads, rows), "  "))
    parts.append(f"\nThe results and report.html are in {findings.data['out']}")
    return "\n".join(parts).lstrip()


def with_interval(facts: Mapping[str, Any], style: str, key: str = "value") -> str:
    value, low, high = (f"{facts[part]:{style}}" for part in (key, "low", "high"))
    return f"{value} ({low} to {high})"


def difference(facts: Mapping[str, Any], style: str) -> str:
    return with_interval(facts, style) + ("" if facts["is_significant"] else " n.s.")
