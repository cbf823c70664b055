"""Check a saved game, and export it as a GIF or as one HTML file."""

from pathlib import Path
from typing import Any

from tabletop_envs.formats import replacing, require_new
from tabletop_experiments.commands.common import Parser, Report, add_count, add_force, add_options
from tabletop_experiments.replays import Replay
from tabletop_experiments.tables import table


def declare(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a page to step through")
    about = "add the chances of winning and the costliest moves to the page"
    parser.add_argument("--review", action="store_true", help=about)
    parser.add_argument("--gif", type=Path, metavar="FILE", help="write an animation")
    add_count(parser, "--seat", 0, "whose view to show")
    add_count(parser, "--frames", 200, "the most frames in the GIF")
    add_options(parser)
    add_force(parser)


def run(
    file: Path,
    html: Path | None,
    review: bool,
    gif: Path | None,
    seat: int,
    frames: int,
    options: dict[str, Any],
    force: bool,
) -> Report:
    from tabletop_experiments.replays.gif import gif_of
    from tabletop_experiments.replays.page import html_of, result_of

    if review and not html:
        raise ValueError("--review is a part of the page: add --html FILE, or use tabletop analyse")
    for path, endings in ((html, (".html", ".htm")), (gif, (".gif",))):
        if path and (path.suffix.lower() not in endings or path.resolve() == file.resolve()):
            raise ValueError(f"cannot export to {path}: give a new name that ends in {endings[0]}")
        if path:
            require_new(path, force=force)
    replay = Replay.load(file, **options)
    replay.setup.checked_seat(seat)
    if gif:
        _write(gif, gif_of(replay, seat, frames, progress=True))
    if html:
        _write(html, html_of(replay, seat, review=review, progress=True).encode())
    written = [str(path) for path in (gif, html) if path]
    heads, *rows = result_of(replay.final, replay.agents)
    unfinished = "" if replay.final.is_over else ", unfinished"
    lines = [f"{file} fits the rules: {replay.setup.name} to move {len(replay):,}{unfinished}"]
    lines += [table(heads, rows), *(f"Wrote {path}" for path in written)]
    return Report("\n".join(lines), replay.to_dict() | {"moves": len(replay), "written": written})


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)
