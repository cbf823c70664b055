"""The reports' plots."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tabletop_experiments.reports.blocks import Plot

#: Points with the keys "steps", "value", "low" and "high".
Curve = Sequence[Mapping[str, float]]

_STYLE: Any = {
    "text.parse_math": False,  # a name may have dollar signs
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "tabletop-envs",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_LONGEST_LABEL = 36
_MOST_LABELLED_CELLS = 12


def render(plot: Plot, kind: str = "svg", **metadata: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser finds the fonts
        figure, picture = Figure(plot.size, layout="constrained"), io.BytesIO()
        plot.draw(figure.subplots())
        figure.savefig(picture, format=kind, dpi=120, metadata={"Date": None, **metadata})
    return picture.getvalue()


def intervals(
    names: Sequence[str],
    estimates: Sequence[Sequence[float]],
    label: str,
    *,
    even: float | None = None,
    is_rate: bool = False,
) -> Plot:
    """A row for each name: its value, low and high."""

    def draw(axes: Any) -> None:
        (values, lows, highs), rows = np.transpose(estimates), range(len(names))
        axes.hlines(rows, lows, highs, linewidth=2)
        axes.plot(values, rows, "o", markersize=5)
        axes.set_yticks(rows, map(_short, names))
        axes.set(xlabel=f"{label}, with its 95% interval", ylim=(len(names) - 0.5, -0.5))
        axes.grid(axis="x", alpha=0.3)
        if even is not None:
            axes.axvline(even, color="grey", linestyle=":")
        if is_rate:
            _as_percent(axes.xaxis)

    return Plot(f"A plot of each {label}", draw, (7.5, 0.9 + 0.3 * len(names)))


def heat_map(names: Sequence[str], shares: Sequence[Sequence[float]]) -> Plot:
    def draw(axes: Any) -> None:
        image = axes.imshow(shares, cmap="RdBu", vmin=0, vmax=1, interpolation="none")
        places, labels = range(len(names)), [*map(_short, names)]
        size = min(10, 400 / len(names))
        axes.set_xticks(places, labels, rotation=40, ha="right", rotation_mode="anchor", size=size)
        axes.set_yticks(places, labels, size=size)
        axes.set_facecolor("lightgrey")
        axes.spines[:].set_visible(False)
        bar = axes.figure.colorbar(image, shrink=0.7, label="wins of the row against the column")
        _as_percent(bar.ax.yaxis)
        for (row, column), share in np.ndenumerate(shares):
            if row != column and len(names) <= _MOST_LABELLED_CELLS:
                colour = "white" if abs(share - 0.5) > 0.3 else "black"
                axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour)

    side = min(3.2 + 0.4 * len(names), 9)
    return Plot("The head-to-head results as a heat map", draw, (side + 1.5, side))


def curves(
    means: Mapping[str, Curve],
    label: str,
    *,
    runs: Mapping[str, Sequence[Curve]] | None = None,
    even: float | None = None,
    is_rate: bool = False,
) -> Plot:
    """Each curve has its band. `runs` has the single runs behind a mean, as thin lines."""

    def draw(axes: Any) -> None:
        from matplotlib.ticker import EngFormatter

        for name, curve in means.items():
            steps, values, lows, highs = _columns(curve)
            (line,) = axes.plot(steps, values, marker="o", markersize=3, label=name)
            colour = line.get_color()
            axes.fill_between(steps, lows, highs, color=colour, alpha=0.18, linewidth=0)
            for run in (runs or {}).get(name, ()):
                axes.plot(*_columns(run)[:2], color=colour, alpha=0.6, linewidth=0.5)
        if even is not None:
            axes.axhline(even, color="grey", linestyle=":", label="an even share")
        axes.set(xlabel="steps of training", ylabel=label, xlim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        if is_rate:
            axes.set_ylim(0, 1)
            _as_percent(axes.yaxis)
        axes.legend(loc="lower right")

    return Plot(f"Learning curves with 95% bands: {label}", draw)


def _columns(curve: Curve) -> list[list[float]]:
    return [[point[key] for point in curve] for key in ("steps", "value", "low", "high")]


def _as_percent(axis: Any) -> None:
    from matplotlib.ticker import PercentFormatter

    axis.set_major_formatter(PercentFormatter(1))


def _short(name: str) -> str:
    """With no character that SVG forbids. The tables have the whole name."""
    name, half = "".join(c if c.isprintable() else " " for c in name), _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[:half]}…{name[-half:]}"
