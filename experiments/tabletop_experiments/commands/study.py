"""Carry out the tournaments, experiments and training runs that a TOML file describes."""

from pathlib import Path

from tabletop_experiments.commands.common import Parser, Report, add_out, add_workers


def declare(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_out(parser)
    add_workers(parser)


def run(file: Path, out: Path | None, workers: int | None, cluster: str | None) -> Report:
    from tabletop_experiments.reports import as_text
    from tabletop_experiments.study import Study

    findings = Study.load(file).run(out, workers, cluster, progress=True)
    return Report(as_text(findings), findings.data)
