"""`report.html`: one file that needs no network and runs no script."""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from tabletop_envs.formats import replacing, to_json
from tabletop_envs.runtime import find_game
from tabletop_experiments.reports.blocks import Block, Findings, Heading, Paragraph, Plot, Table
from tabletop_experiments.reports.plots import render
from tabletop_experiments.run_folder import REPORT_FILE, Run

FORMAT = "tabletop-envs report"
FORMAT_VERSION = 1

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: white;
  max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.7rem; margin: 3rem 0 .5rem; border-bottom: 1px solid #d0d7de }
h2 { font-size: 1.2rem; margin: 2rem 0 .5rem }
.method { color: #57606a; font-size: .875rem }
.wide { overflow-x: auto }
table { border-collapse: collapse; margin: .5rem 0; font-size: .9rem;
  font-variant-numeric: tabular-nums }
th, td { padding: .25rem 1.25rem .25rem 0; text-align: left; border-bottom: 1px solid #d0d7de;
  overflow-wrap: normal }
img { display: block; max-width: 100%; margin: 1rem 0 }
details { margin-top: 2rem }
pre { white-space: pre-wrap; font-size: .8rem }
"""


def conclude(run: Run[Any], facts: dict[str, Any], blocks: list[Block]) -> Findings:
    """Write the report, and mark the run as complete."""
    if "revision" in facts and facts["revision"] < find_game(facts["game"]).revision:
        note = Paragraph(
            f"This run has revision {facts['revision']} of the rules. There is a newer one, which"
            " a run in a new folder has by default."
        )
        blocks = [*(block for block in blocks if block != note), note]
    about = _without_files({part: run.record[part] for part in ("settings", "versions")})
    with replacing(run.folder / REPORT_FILE) as file:
        file.write(page(blocks, about).encode(errors="backslashreplace"))
    run.update(findings=facts, is_complete=True)
    return Findings({"out": str(run.folder), **facts}, blocks)


def _without_files(about: dict[str, Any]) -> dict[str, Any]:
    """A report is for sharing, and a user's deck may not be."""
    kept = {key: value for key, value in about.items() if key != "files"}
    return {key: _without_files(v) if isinstance(v, dict) else v for key, v in kept.items()}


def page(blocks: Sequence[Block], about: dict[str, Any]) -> str:
    """The first heading is the title."""
    title = next(block.text for block in blocks if isinstance(block, Heading))
    body = "\n".join(map(_html, blocks))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="format" content="{FORMAT}">
<meta name="format_version" content="{FORMAT_VERSION}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
{body}
<details><summary>Settings and versions</summary>
<pre>{escape(to_json(about, indent=2, ensure_ascii=False))}</pre>
</details>
</body>
</html>
"""


def _html(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(text, is_method):
            return ('<p class="method">' if is_method else "<p>") + f"{escape(text)}</p>"
        case Table(heads, rows):
            lines = "\n".join([_row("th", heads), *(_row("td", row) for row in rows)])
            return f'<div class="wide"><table>\n{lines}\n</table></div>'
        case Plot(description):
            picture = base64.b64encode(render(block)).decode()
            return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{picture}">'


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
