"""A training run on disk: `run.json`, the weights, and the learning curve as a picture."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tabletop_envs.core.saved_state import check_format

FORMAT = "tabletop-envs run"
FORMAT_VERSION = 1
RUN_FILE = "run.json"
CURVE_FILE = "learning-curve.png"

_PACKAGES = "tabletop-envs", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib"
_PARTS = {"game": str, "options": dict, "settings": dict, "seed": int, "curve": list}


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} is in use, and a run never overwrites: choose another folder")


def claim(folder: Path, run: dict[str, Any]) -> None:
    """Of two runs that start in the same folder at once, one is refused."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RUN_FILE).touch(exist_ok=False)
    write_run(folder, run)


def write_run(folder: Path, run: dict[str, Any]) -> None:
    versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    data = {"format": FORMAT, "format_version": FORMAT_VERSION, **run, "versions": versions}
    draft = folder / f"{RUN_FILE}.part"
    draft.write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")
    draft.replace(folder / RUN_FILE)


def read_run(folder: Path | str) -> dict[str, Any]:
    file = Path(folder, RUN_FILE)
    try:
        run: dict[str, Any] = json.loads(file.read_text(encoding="utf-8-sig"))
        check_format(run, FORMAT, FORMAT_VERSION, _PARTS)
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot read {file}: {error}") from None
    return run


def draw_curve(folder: Path, run: dict[str, Any]) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, PercentFormatter

    steps, rate, low, high = (
        [point[key] for point in run["curve"]] for key in ("steps", "win_rate", "low", "high")
    )
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(steps, low, high, alpha=0.25, linewidth=0, label="95% interval")
    axes.plot(steps, rate, marker="o", markersize=3, label="win rate")
    if (seats := run["options"]["num_players"]) > 1:
        axes.axhline(1 / seats, color="grey", linestyle=":", label="an even share")
    axes.set(xlabel="decisions of the learner", ylim=(0, 1), xlim=(0, None))
    axes.set_title(f"{run['game']}: wins " + ("against random" if seats > 1 else "in solo games"))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(folder / CURVE_FILE, dpi=120, metadata={"Format": f"{FORMAT} {FORMAT_VERSION}"})
