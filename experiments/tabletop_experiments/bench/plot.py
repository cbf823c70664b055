"""The speeds as a picture."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from tabletop_experiments.bench.layers import LAYERS, LIMIT, PETTINGZOO, Speed


def draw_speeds(speeds: Sequence[Speed], path: Path) -> None:
    """A panel for each layer, with a bar for each game and one for the peer."""
    unlike = {("batch", PETTINGZOO), ("batch", LIMIT)}
    panels = {
        layer.name: rows
        for layer in LAYERS
        if (
            rows := [s for s in speeds if s.layer == layer.name and (s.layer, s.peer) not in unlike]
        )
    }
    figure = Figure(figsize=(8, 0.3 + 1.9 * len(panels)), layout="constrained")
    for (name, rows), (axes,) in zip(
        panels.items(), figure.subplots(max(len(panels), 1), squeeze=False), strict=False
    ):
        labels = [*(s.game for s in rows), rows[0].peer]
        rates = [*(s.per_second for s in rows), median(s.peer_per_second for s in rows)]
        bars = axes.barh(labels, rates, color=["#0072b2"] * len(rows) + ["#999999"])
        axes.bar_label(
            bars,
            [*(f"{s.ratio:,.{(s.ratio < 2) + (s.ratio < 20)}f}x" for s in rows), ""],
            padding=3,
        )
        axes.set_title(
            f"{name}: {'simulations' if name == 'search' else 'decisions'} per CPU-second",
            loc="left",
        )
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
        axes.margins(x=0.1)
        axes.invert_yaxis()
    figure.savefig(path, dpi=100)
