"""The effects of what is dealt in words, a table and a plot."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabletop_envs.runtime import find_game
from tabletop_experiments.reports import plots
from tabletop_experiments.reports.blocks import Block, Heading, Paragraph, Table, with_interval
from tabletop_experiments.reports.tournament import forfeits, players, stopped

Facts = Mapping[str, Any]


def of_effects(options: Facts, facts: Facts) -> list[Block]:
    seats, dealt = options["num_players"], find_game(facts["game"]).dealt[facts["of"]]
    sections = _section("Effects", facts["effects"], dealt.meaning, seats)
    if dealt.later and "overall" in facts:
        overall = _section("Over the whole game", facts["overall"], dealt.later.meaning, seats)
        sections = [*overall, Heading("At the start"), *sections[1:]]
    return [
        Heading(f"The effects of {facts['of']} in {facts['game']}, {players(seats)}", 1),
        Paragraph(_finding(facts)),
        Paragraph(
            f"These figures describe the play of {facts['agent']}, in every seat of"
            f" {facts['games']:,} games. Other players may get more or less out of each."
            f"{stopped(facts)} Brackets hold a 95% interval for each row alone, and n.s. marks an"
            " effect that is not significant once the number of rows is allowed for."
        ),
        *forfeits(facts),
        *sections,
        Paragraph(_method(facts), is_method=True),
    ]


def _section(title: str, effects: Sequence[Facts], meaning: str, seats: int) -> list[Block]:
    baseline = "the even share" if seats > 1 else "its share without it"
    has_played = "played" in effects[0]
    rows = [
        [
            effect["name"],
            with_interval(effect, "+z.1%", "effect") + " n.s." * (not effect["is_significant"]),
            with_interval(effect["lead"], "+z.2f"),
            *([f"{effect['played']:.0%}"] if has_played else []),
            f"{effect['games']:,}",
        ]
        for effect in effects
    ]
    heads = ["name", "change in wins", f"change in {'lead' if seats > 1 else 'score'}"]
    names = [effect["name"] for effect in effects]
    estimates = [[effect[key] for key in ("effect", "low", "high")] for effect in effects]
    return [
        Heading(title),
        Paragraph(
            f"An effect is the share of wins of a seat that {meaning}, less {baseline}. Everything"
            " else is dealt at random."
        ),
        Table([*heads, *["played"] * has_played, "games"], rows),
        plots.intervals(names, estimates, "change in the share of wins", even=0, is_rate=True),
    ]


def _finding(facts: Facts) -> str:
    effects, start = facts.get("overall", facts["effects"]), f"When {facts['agent']} plays,"
    clear = [effect for effect in effects if effect["is_significant"]]
    if len(effects) == 1:
        doubt = "" if clear else ", which these games cannot tell from chance"
        return f"{start} being dealt {_change(effects[0])}{doubt}."
    if not clear:
        return (
            f"{start} none of {len(effects)} {facts['of']} has an effect that shows above chance."
        )
    ends = [clear[0]] if len(clear) == 1 else [clear[0], clear[-1]]
    return (
        f"{start} being dealt {', and '.join(map(_change, ends))}. Of {len(effects)} {facts['of']},"
        f" {len(clear)} {'has' if len(clear) == 1 else 'have'} a significant effect."
    )


def _change(effect: Facts) -> str:
    return (
        f"{effect['name']} {'lowers' if effect['effect'] < 0 else 'raises'} a seat's share of wins"
        f" by {100 * abs(effect['effect']):.1f} percentage points"
    )


def _method(facts: Facts) -> str:
    method = (
        f"Each of {facts['deals']:,} deals is played once for each of its hands, which move round"
        " the table. Significance is by Holm's method."
    )
    if removed := facts["variance_removed"]:
        method += (
            " The luck of later dice and draws, as the agent's value function judged it, is taken"
            f" out. That has a mean of zero, and removed {removed:z.0%} of the variance."
        )
    if removed := facts.get("overall_variance_removed"):
        method += (
            " Over the whole game, so is the chance that a seat already had before each deal,"
            f" and both together removed {removed:z.0%}."
        )
    return method
