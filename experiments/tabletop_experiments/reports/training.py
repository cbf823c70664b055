"""The findings of training runs and leagues in words, tables and plots."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabletop_envs.runtime import find_game
from tabletop_experiments.reports import plots, tournament
from tabletop_experiments.reports.blocks import (
    Block,
    Heading,
    Paragraph,
    Plot,
    Table,
    difference,
    with_interval,
)

Facts = Mapping[str, Any]

_BANDS = "Thin lines are single seeds. A band is the 95% interval of their mean, by Student's t."


def of_training(facts: Facts) -> list[Block]:
    sentences = []
    for result in facts["opponents"]:
        name = result["against"]
        met = "trained" if name in facts["trained_against"] else "did not train"
        games = f"games against {name}, which it {met} against," if facts["seats"] > 1 else "solos"
        sentences.append(
            f"In {result['games']:,} {games} the agent wins {result['win_rate']:.1%}"
            f" (95% interval {result['low']:.1%} to {result['high']:.1%})."
        )
    return [
        Heading(f"Training in {facts['game']}", 1),
        *map(Paragraph, sentences),
        Paragraph(
            "These figures describe the play of the agent that this run trained, after"
            f" {facts['steps']:,} {facts['unit']}."
        ),
        *_held_out(facts),
        Paragraph("The seats rotate, and no training game had these seeds.", is_method=True),
        learning_curve(facts),
    ]


def learning_curve(facts: Facts) -> Plot:
    curves = {
        f"against {result['against']}" if facts["seats"] > 1 else "solo": [
            point | {"value": point["win_rate"]} for point in result["curve"]
        ]
        for result in facts["opponents"]
    }
    return _win_rates(facts, curves, label="wins, with their 95% interval")


def _held_out(facts: Facts) -> list[Block]:
    trained, measured = (
        " and ".join(f"{key}={value}" for key, value in facts[part].items())
        for part in ("trained_with", "measured_with")
    )
    if trained != measured:
        held_out = find_game(facts["game"]).held_out
        overlaps = any(value != held_out[key][0] for key, value in facts["trained_with"].items())
        doubt = ", so the wins may be partly from memory" * overlaps
        return [Paragraph(f"Training had {trained}, and these results are with {measured}{doubt}.")]
    text = f"Training and these results both had {trained}, so the wins may be partly from memory."
    return [Paragraph(text)] if trained else []


def of_league(facts: Facts, ratings: Facts) -> list[Block]:
    """`ratings` has the findings of the tournament between the snapshots."""
    schemes, seeds = facts["schemes"], len(facts["seeds"])
    rows = [
        [
            scheme["name"],
            _over_seeds(scheme["ratings"][-1], "+z.0f", seeds),
            ", ".join(f"{run['ratings'][-1]['value']:+z.0f}" for run in scheme["runs"]),
            _over_seeds(scheme["curve"][-1], ".1%", seeds),
        ]
        for scheme in schemes
    ]
    best = max(schemes, key=lambda scheme: scheme["ratings"][-1]["value"])
    is_close = facts["pairs"] and not facts["pairs"][0]["rating_difference"]["is_significant"]
    blocks: list[Block] = [
        Heading(f"League in {facts['game']}", 1),
        Paragraph(
            f"The scheme {best['name']} reached the {'highest ' * (len(schemes) > 1)}rating"
            f" {_over_seeds(best['ratings'][-1], '+z.0f', seeds)}"
            f"{', but it is not clearly ahead of the next' if is_close else ''}."
        ),
        Paragraph(
            "These figures describe the play of the policies that this run trained, with"
            f" {facts['steps']:,} decisions of self-play for each scheme and seed. Their snapshots"
            f" then played {ratings['games']:,} games, and random has the rating 0. "
            + (
                "Brackets hold 95% intervals across seeds."
                if seeds > 1
                else "One seed gives no interval."
            )
        ),
        *_held_out(facts),
        Heading("Final policies"),
        Table(["scheme", "rating", "by seed", "wins against random"], rows),
    ]
    if facts["pairs"]:
        rows = [
            [pair["first"], pair["second"], difference(pair["rating_difference"], "+z.0f")]
            for pair in facts["pairs"]
        ]
        blocks += [
            Heading("Differences, paired by seed (n.s.: not significant)"),
            Table(["scheme", "against", "rating difference"], rows),
        ]
    means, runs = _curves(schemes, "ratings")
    return [
        *blocks,
        *tournament.circles(ratings),
        plots.curves(means, "rating of the snapshot", runs=runs),
        _win_rates(facts, *_curves(schemes, "curve")),
        Paragraph(_BANDS, is_method=True),
        tournament.head_to_head(ratings),
    ]


def of_response(facts: Facts) -> list[Block]:
    best, (scheme,) = facts["best_response"], facts["schemes"]
    rows = [[str(run["seed"]), with_interval(run["curve"][-1], ".1%")] for run in scheme["runs"]]
    return [
        Heading(f"A best response to {facts['against']} in {facts['game']}", 1),
        Paragraph(
            f"The best response, {best['name']}, wins {with_interval(best, '.1%', 'win_rate')} of"
            f" {best['games']:,} new games. So {facts['against']} can be exploited for at least"
            f" {facts['exploitability_at_least']:.1%} of the games beyond an even share."
        ),
        Paragraph(
            "These figures describe the play of policies that this run trained against"
            f" {facts['against']}."
        ),
        Table(["seed", f"wins after {facts['steps']:,} decisions (95% interval)"], rows),
        *_held_out(facts),
        _win_rates(facts, *_curves([scheme], "curve")),
        Paragraph(_BANDS, is_method=True),
    ]


def _win_rates(facts: Facts, means: Any, runs: Any = None, label: str = "") -> Plot:
    label = label or f"wins against {facts['against']}"
    even = 1 / facts["seats"] if facts["seats"] > 1 else None
    return plots.curves(means, label, runs=runs, even=even, is_rate=True)


def _curves(schemes: Sequence[Facts], key: str) -> tuple[Any, Any]:
    means = {scheme["name"]: scheme[key] for scheme in schemes}
    return means, {scheme["name"]: [run[key] for run in scheme["runs"]] for scheme in schemes}


def _over_seeds(point: Facts, style: str, seeds: int) -> str:
    return with_interval(point, style) if seeds > 1 else f"{point['value']:{style}}"
