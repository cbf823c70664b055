"""A tournament's findings in words, tables and plots."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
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
from tabletop_experiments.transcripts import failures_column

Facts = Mapping[str, Any]

#: With more agents than this, the tables compare only neighbours in the ranking.
_MOST_FOR_ALL_PAIRS = 8


def of_tournament(options: Facts, facts: Facts) -> list[Block]:
    parts = _standings(facts), forfeits(facts), _pairs(facts), _groups(facts), _seats(facts)
    return [
        Heading(f"Tournament in {facts['game']}, {players(options['num_players'])}", 1),
        Paragraph(_finding(facts)),
        *_overview(facts),
        *(block for part in parts for block in part),
    ]


def players(seats: int) -> str:
    return f"{seats} player{'s' * (seats > 1)}"


def stopped(facts: Facts) -> str:
    count = facts["truncated"]
    return f" {count:,} were stopped at max_steps, and nobody won those." if count else ""


def _finding(facts: Facts) -> str:
    best, *others = facts["agents"]
    if facts.get("groups"):
        group = max(facts["groups"], key=lambda group: group["low"])
        doubt = "" if group["is_significant"] else ", which is not significantly more than all did"
        return (
            f"By {facts['by']}, the clearest success is {group['value'] or 'none'}:"
            f" those seats won {_wins(group)} of their games{doubt}."
        )
    if others:
        pair = facts["pairs"][0]
        gap = pair.get("rating_difference") or pair["win_rate_difference"]
        doubt = (
            "" if gap["is_significant"] else f", but it is not clearly ahead of {pair['second']}"
        )
        return (
            f"Of {len(others) + 1} agents, {best['name']} did best: it won {_wins(best)} of its"
            f" games{doubt}."
        )
    if facts["seats"]:
        seat = max(facts["seats"], key=lambda seat: seat["win_rate"])
        doubt = "" if seat["advantage"]["is_significant"] else ", which is no clear advantage"
        return f"When {best['name']} played itself, seat {seat['seat']} won {_wins(seat)}{doubt}."
    return f"Alone, {best['name']} won {_wins(best)} of its games."


def _wins(facts: Facts) -> str:
    return with_interval(facts, ".1%", "win_rate")


def _overview(facts: Facts) -> Iterator[Block]:
    length, lineups = facts["length"], facts["lineups"]
    names = [agent["name"] for agent in facts["agents"]]
    who = ", ".join(names) if len(names) <= _MOST_FOR_ALL_PAIRS else "the agents below"
    yield Paragraph(
        f"These figures describe the play of {who}, in"
        f" {facts['games']:,} games: {lineups:,} line-up{'s' * (lineups > 1)} on"
        f" {facts['seeds']:,} seeds. A game took {length['mean']:.1f} decisions on average"
        f" ({length['shortest']} to {length['longest']}).{stopped(facts)}"
    )
    yield Paragraph(
        "Brackets hold 95% intervals, and n.s. marks a difference that is not significant."
        if facts["has_enough_seeds"]
        else "These are too few seeds to trust the intervals, so nothing is called significant."
    )
    yield Paragraph(
        "Every line-up plays the same seeds in rotated seats, and intervals resample whole seeds."
        " A shared win counts as its share.",
        is_method=True,
    )


def _standings(facts: Facts) -> Iterator[Block]:
    agents = facts["agents"]
    names, is_rated = [agent["name"] for agent in agents], agents[0]["rating"] is not None
    heading, *failures = failures_column(agents)
    rows = [
        [
            agent["name"],
            *([with_interval(agent["rating"], "+z.0f")] if is_rated else []),
            _wins(agent),
            *cell,
            f"{agent['mean_score']:.1f}",
            _duration(agent["seconds_per_move"]),
        ]
        for agent, cell in zip(agents, failures, strict=True)
    ]
    yield Heading("Standings")
    yield Table(
        ["agent", *["rating"] * is_rated, "wins", *heading, "mean score", "time per move"], rows
    )
    if is_rated:
        estimates = [[agent["rating"][key] for key in ("value", "low", "high")] for agent in agents]
        yield plots.intervals(names, estimates, "rating")
        yield Paragraph(
            "Bradley-Terry ratings with a mean of 0. A lead of 400 means odds of ten to one.",
            is_method=True,
        )
    elif len(agents) > 1 or not facts["seats"]:
        yield plots.intervals(names, [*map(_rate, agents)], "win rate", is_rate=True)


def forfeits(facts: Facts) -> Iterator[Block]:
    if facts["forfeits"]:
        rows = [
            [
                e["agent"],
                e["cause"],
                f"{e['count']:,}",
                f"game {e['first_game']}: {e['first_detail']}",
            ]
            for e in facts["forfeits"]
        ]
        yield Heading("Forfeits")
        yield Table(["agent", "cause", "games lost", "the first"], rows)


def _pairs(facts: Facts) -> Iterator[Block]:
    names, pairs = [agent["name"] for agent in facts["agents"]], facts["pairs"]
    if not pairs:
        return
    is_rated, neighbours = "head_to_head" in pairs[0], set(pairwise(names))
    gap = "rating_difference" if is_rated else "win_rate_difference"
    styles = {"head_to_head": ".1%", gap: "+z.0f"} if is_rated else {gap: "+z.1%"}
    styles["score_difference"] = "+z.2f"
    rows = [
        [pair["first"], pair["second"], *(difference(pair[key], styles[key]) for key in styles)]
        for pair in pairs
        if len(names) <= _MOST_FOR_ALL_PAIRS or (pair["first"], pair["second"]) in neighbours
    ]
    yield Heading("Head to head" if is_rated else "Differences on the same seeds")
    yield Table(["agent", "against", *(key.replace("_", " ") for key in styles)], rows)
    close = [
        f"{pair['first']} and {pair['second']}"
        for pair in pairs
        if (pair["first"], pair["second"]) in neighbours and not pair[gap]["is_significant"]
    ]
    if close:
        yield Paragraph(f"The ranking is not significant between {'; '.join(close)}.")
    yield from circles(facts)
    if is_rated:
        yield head_to_head(facts)


def circles(facts: Facts) -> Iterator[Block]:
    for circle in facts["circles"]:
        wins = ", ".join(f"{a} beats {b}" for a, b in pairwise([*circle, circle[0]]))
        yield Paragraph(f"The results run in a circle, which ratings cannot show: {wins}.")


def head_to_head(facts: Facts) -> Block:
    places = {agent["name"]: place for place, agent in enumerate(facts["agents"])}
    shares = [[math.nan] * len(places) for _ in places]
    for pair in facts["pairs"]:
        first, second = places[pair["first"]], places[pair["second"]]
        shares[first][second] = pair["head_to_head"]["value"]
        shares[second][first] = 1 - shares[first][second]
    return plots.heat_map([*places], shares)


def _groups(facts: Facts) -> Iterator[Block]:
    if groups := facts.get("groups"):
        names = [group["value"] or "(none)" for group in groups]
        rows = [
            [
                name,
                f"{group['games']:,}",
                difference(group | {"value": group["win_rate"]}, ".1%"),
                f"{group['mean_score']:.1f}",
            ]
            for name, group in zip(names, groups, strict=True)
        ]
        even = facts["win_rate"]
        yield Heading(f"By {facts['by']}")
        yield Table([facts["by"], "played", "wins", "mean score"], rows)
        yield plots.intervals(names, [*map(_rate, groups)], "win rate", even=even, is_rate=True)
        yield Paragraph(
            f"Each is compared with the win rate of all, {even:.1%}. This shows what goes with"
            " winning, which need not cause it: tabletop effect measures causes."
        )


def _seats(facts: Facts) -> Iterator[Block]:
    if facts["seats"]:
        rows = [
            [
                str(s["seat"]),
                _wins(s),
                difference(s["advantage"], "+z.1%"),
            ]
            for s in facts["seats"]
        ]
        yield Heading("Seats")
        yield Table(["seat", "wins", "advantage"], rows)
        if len(facts["agents"]) == 1:
            names, rates = [f"seat {row[0]}" for row in rows], [*map(_rate, facts["seats"])]
            yield plots.intervals(names, rates, "win rate", even=facts["win_rate"], is_rate=True)


def _rate(facts: Facts) -> list[float]:
    return [facts["win_rate"], facts["low"], facts["high"]]


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "no moves"
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("us", 1e6)
    return f"{seconds * scale:.1f} {unit}"
