"""The findings of a search for settings in words, tables and a plot."""

from collections.abc import Mapping
from typing import Any

from tabletop_experiments.reports import plots
from tabletop_experiments.reports.blocks import (
    Block,
    Heading,
    Paragraph,
    Table,
    difference,
    with_interval,
)
from tabletop_experiments.reports.tournament import forfeits, players

Facts = Mapping[str, Any]


def of_tuning(options: Facts, facts: Facts) -> list[Block]:
    panel, gain = ", ".join(result["name"] for result in facts["against"]), facts["gain"]
    results = facts["against"] if facts["against"][1:] else [{**facts, "name": panel or "(solo)"}]
    where = f"against {panel}" if panel else "solo"
    verdict = "better" if gain["value"] > 0 else "worse"
    rows = [
        [
            result["name"],
            with_interval(result, ".1%", "win_rate"),
            with_interval(result["before"], ".1%"),
            difference(result["gain"], "+z.1%"),
        ]
        for result in results
    ]
    gains = [[result["gain"][key] for key in ("value", "low", "high")] for result in results]
    settings = [[key, f"{facts['start'][key]:g}", f"{x:g}"] for key, x in facts["settings"].items()]
    return [
        Heading(
            f"Tuning {facts['agent']} in {facts['game']}, {players(options['num_players'])}", 1
        ),
        Paragraph(
            f"The tuned settings are {verdict if gain['is_significant'] else 'not clearly better'}:"
            f" on fresh seeds they win {with_interval(facts, '.1%', 'win_rate')} of games {where},"
            f" where {facts['agent']} wins {facts['before']['value']:.1%}."
        ),
        Paragraph(
            f"These figures describe the play of {facts['agent']} with and without them, in"
            f" {facts['confirmation_games']:,} games each. They were fitted in {facts['games']:,}"
            f" other games {where}, and may do less well elsewhere. Brackets hold 95% intervals."
        ),
        *forfeits(facts),
        Heading("On fresh seeds"),
        Table(["against", "wins, tuned", "wins, as given", "gain"], rows),
        plots.intervals(
            [result["name"] for result in results], gains, "gain in wins", even=0, is_rate=True
        ),
        Heading("Settings"),
        Table(["setting", "as given", "tuned"], settings),
        Table(["the tuned agent"], [[facts["tuned"]]]),
        Paragraph(
            f"The search is CMA-ES, over {len(facts['generations'])} generations. A setting that"
            " makes no difference in this game drifts at random.",
            is_method=True,
        ),
    ]
