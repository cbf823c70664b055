"""What a league's runs show across their seeds, as JSON values."""

from itertools import combinations
from typing import Any

from tabletop_experiments.resampling import Estimate, across_seeds

Facts = dict[str, Any]


def snapshot_name(run: str, steps: int) -> str:
    return f"{run} at {steps}"


def add_ratings(schemes: list[Facts], ratings: Facts, anchor: str, marks: list[int]) -> None:
    """From the findings of the snapshots' tournament, on a scale where `anchor` has 0."""
    rated = {agent["name"]: agent["rating"] for agent in ratings["agents"]}
    zero = rated[anchor]["value"]
    for scheme in schemes:
        for run in scheme["runs"]:
            run["ratings"] = [
                {"steps": steps}
                | {key: x - zero for key, x in rated[snapshot_name(run["name"], steps)].items()}
                for steps in marks
            ]
        scheme["ratings"] = mean_curve(scheme["runs"], "ratings")


def mean_curve(runs: list[Facts], key: str) -> list[Facts]:
    return [
        {"steps": points[0]["steps"], **across_seeds([*map(_estimate, points)])._asdict()}
        for points in zip(*(run[key] for run in runs), strict=True)
    ]


def compare(schemes: list[Facts]) -> list[Facts]:
    """Runs with the same seed start from the same network, so they are compared in pairs."""
    pairs = []
    for first, second in combinations(sorted(schemes, key=lambda s: -s["ratings"][-1]["value"]), 2):
        runs = zip(first["runs"], second["runs"], strict=True)
        gap = across_seeds(
            [_estimate(a["ratings"][-1]).minus(_estimate(b["ratings"][-1])) for a, b in runs]
        )
        found = gap._asdict() | {"is_significant": len(first["runs"]) > 1 and gap.low > 0}
        pairs.append({"first": first["name"], "second": second["name"], "rating_difference": found})
    return pairs


def _estimate(point: Facts) -> Estimate:
    return Estimate(point["value"], point["low"], point["high"])
