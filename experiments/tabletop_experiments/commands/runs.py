"""What the commands that write a run folder share."""

from pathlib import Path

from tabletop_experiments.commands.common import Parser


def add_out(parser: Parser) -> None:
    about = "a new folder, or that of the same run to resume it (one in runs/)"
    parser.add_argument("--out", type=Path, metavar="FOLDER", help=about)


def add_workers(parser: Parser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="processes here (one per core)")
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to use instead")
