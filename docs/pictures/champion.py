"""Draw the README's chart from docs/champion.md: `python docs/pictures/champion.py`."""

import re
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

PICTURE = Path(__file__).with_suffix(".png")
PAGE = PICTURE.parents[1] / "champion.md"
#: A win rate in percent, and the two ends of its interval.
CELL = re.compile(r"([\d.]+) \(([\d.]+) to ([\d.]+)\)")
MEANINGS = {"heuristic": "hand-written", "ppo": "trained by PPO", "ismcts": "tree search"}
COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7"


def results() -> tuple[list[str], dict[str, list[tuple[float, ...]]]]:
    """The games of the first table under "Strength", and each named agent that played them all."""
    section = PAGE.read_text(encoding="utf-8").partition("\n## Strength\n")[2]
    table = re.search(r"(^\|.*\n)+", section, re.M)[0]
    (_, *games), _, *rows = (re.split(r"\s*\|\s*", line)[1:-1] for line in table.splitlines())
    return games, {
        name.strip("`"): [tuple(map(float, CELL.fullmatch(cell).groups())) for cell in cells]
        for name, *cells in rows
        if re.fullmatch("`[^`]+`", name) and all(cells)
    }


def draw() -> None:
    games, opponents = results()
    figure = Figure(figsize=(8, 2.7), layout="constrained")
    axes, width = figure.subplots(), 0.76 / len(opponents)
    for number, (name, cells) in enumerate(opponents.items()):
        places = [game + (number + 0.5) * width - 0.38 for game in range(len(games))]
        rates = [rate for rate, _, _ in cells]
        errors = [rate - low for rate, low, _ in cells], [high - rate for rate, _, high in cells]
        meaning = MEANINGS.get(name.partition(":")[0])
        label = f"against {name} ({meaning})" if meaning else f"against {name}"
        style = {"color": COLOURS[number], "error_kw": {"linewidth": 1}}
        bars = axes.bar(places, rates, width * 0.92, yerr=errors, label=label, **style)
        axes.bar_label(bars, [f"{rate:.0f}%" for rate in rates], padding=2)
    axes.axhline(50, color="0.45", linestyle="--", linewidth=1, zorder=0)
    axes.set_xticks(range(len(games)), games, fontsize=11)
    axes.set(ylim=(0, 110), yticks=[0, 50, 100])
    axes.yaxis.set_major_formatter(PercentFormatter())
    axes.tick_params(length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.set_title("The champion's wins in two-player games, with 95% intervals", loc="left")
    figure.legend(loc="outside lower center", ncols=min(len(opponents), 3), frameon=False)
    # A test compares this with the page, so that the chart cannot go stale.
    figure.savefig(PICTURE, dpi=130, metadata={"Description": repr((games, opponents))})


if __name__ == "__main__":
    draw()
