"""Run a study, or take its finished folder, and write its report as a page of the docs.

python scripts/publish_study.py experiments/studies/mars-cards.toml  # docs/results/mars-cards.md
"""

import argparse
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tabletop_experiments.commands.common import add_out, add_workers
from tabletop_experiments.reports.blocks import Block, Heading, Paragraph, Plot, Table
from tabletop_experiments.reports.plots import render
from tabletop_experiments.study import Study

FOLDER = Path(__file__).parents[1] / "docs" / "results"


def publish(file: Path, blocks: list[Block]) -> Path:
    title, *rest = blocks
    assert isinstance(title, Heading)
    if isinstance(rest[0], Heading):  # the study is one run, whose own title says no more
        rest = [replace(b, level=1) if isinstance(b, Heading) else b for b in rest[1:]]
    FOLDER.mkdir(exist_ok=True)
    parts = [f"# {_text(title.text)}"]
    for number, block in enumerate(rest):
        match block:
            case Heading(text, level):
                parts.append(f"{'#' * (level + 1)} {_text(text)}")
            case Paragraph(text):
                parts.append(_text(text))
            case Table(heads, rows):
                parts.append("\n".join([_row(heads), "|---" * len(heads) + "|", *map(_row, rows)]))
            case Plot(description):
                picture = FOLDER / f"{file.stem}-{number}.svg"
                picture.write_bytes(render(block))
                parts.append(f"![{description}]({picture.name})")
    parts.append(f"`tabletop study {file.as_posix()}` repeats this [study](../studies.md).")
    page = FOLDER / f"{file.stem}.md"
    page.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return page


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    return re.sub(r"([\\`*|\[\]])", r"\\\1", text).replace("<", "&lt;")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a study's report as a page of the docs.")
    parser.add_argument("file", type=Path)
    add_out(parser)
    add_workers(parser)
    given = parser.parse_args()
    findings = Study.load(given.file).run(given.out, given.workers, given.cluster, progress=True)
    print(f"Wrote {publish(given.file, findings.blocks)}")
