"""The speeds as a picture."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from tabletop_experiments.bench.layers import LAYERS, LIMIT, PETTINGZOO, Speed


def draw_speeds(speeds: Sequence[Speed], path: Path) -> None:
    """A panel for each layer, with a bar for each game and peer. Ratios are to the fastest peer."""
    like = [s for s in speeds if s.peer != LIMIT and (s.layer, s.peer) != ("batch", PETTINGZOO)]
    panels = {
        layer.name: rows for layer in LAYERS if (rows := [s for s in like if s.layer == layer.name])
    }
    figure = Figure(figsize=(8, 0.3 + 2 * len(panels)), layout="constrained")
    for (name, every), (axes,) in zip(
        panels.items(), figure.subplots(max(len(panels), 1), squeeze=False), strict=False
    ):
        found = {
            p.peer: median(s.peer_per_second for s in every if s.peer == p.peer) for p in every
        }
        peers = sorted(found, key=found.__getitem__, reverse=True)
        rows = [s for s in every if s.peer == peers[0]]
        labels = [*(s.game for s in rows), *peers]
        rates = [*(s.per_second for s in rows), *(found[peer] for peer in peers)]
        bars = axes.barh(labels, rates, color=["#0072b2"] * len(rows) + ["#999999"] * len(peers))
        axes.bar_label(
            bars,
            [
                *(f"{s.ratio:,.{(s.ratio < 2) + (s.ratio < 20)}f}x" for s in rows),
                *[""] * len(peers),
            ],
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
