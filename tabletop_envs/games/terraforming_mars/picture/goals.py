"""Standard projects, milestones and awards, a line each."""

from collections.abc import Iterator
from typing import NamedTuple

from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import listed
from tabletop_envs.games.terraforming_mars.actions import CLAIM, FUND, PROJECT
from tabletop_envs.games.terraforming_mars.content import goals as declared
from tabletop_envs.games.terraforming_mars.content.standard import STANDARD_PROJECTS
from tabletop_envs.games.terraforming_mars.rules import goals
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.scoring import (
    AWARD_POINTS,
    MILESTONE_POINTS,
    RUNNER_UP_POINTS,
)
from tabletop_envs.games.terraforming_mars.rules.turn import has_project, project_price
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.tables import AWARD_NAMES, AWARDS, MILESTONE_NAMES
from tabletop_envs.games.terraforming_mars.terms import NOBODY
from tabletop_envs.games.terraforming_mars.text import award_price, milestone_price

_LINES = 21
_TAKEN = colours.tint(colours.YELLOW, 0.55)


class _Line(NamedTuple):
    name: str
    note: str
    #: None for a heading.
    action: int | None = None
    is_taken: bool = False
    rules: str = ""


def draw_goals(picture: Picture, box: Box, s: MarsState, seat: int) -> None:
    lines = [*_projects(s, seat), *_milestones(s), *_awards(s)]
    for line, row in zip(lines, box.grid(1, max(_LINES, len(lines)), gap=2), strict=False):
        if line.action is not None:
            fill = _TAKEN if line.is_taken else colours.WHITE
            shape, about = row._replace(radius=4), f"{line.name} {line.rules}"
            picture.draw(shape, fill, colours.RULE, actions=[line.action], about=about)
        level = row.centre[1]
        used = picture.write(line.name, (row.x + 6, level), 15, bold=line.action is None)
        room = row.width - used - 22
        picture.write(line.note, (row.right - 6, level), 14, colours.MUTED, align="end", width=room)


def _projects(s: MarsState, seat: int) -> Iterator[_Line]:
    yield _Line("Standard projects", "")
    for project, (name, standard) in enumerate(STANDARD_PROJECTS.items()):
        if has_project(s, project):
            price = f"{project_price(s, seat, project)} mc"
            rules = f"(standard project, {price})\nNow: {standard.effect.text}."
            yield _Line(name, price, PROJECT[project], rules=rules)


def _milestones(s: MarsState) -> Iterator[_Line]:
    if goals.goals_in_play(s):
        yield _Line("Milestones", milestone_price(s))
    for goal in goals.goals_in_play(s):
        name, owner = MILESTONE_NAMES[goal], s.milestones[goal]
        measure = declared.MILESTONES[name].amount.text.removeprefix("your ")
        needs = f"{measure} ≥ {goals.milestone_threshold(s, goal)}"
        note = needs if owner == NOBODY else f"claimed by seat {owner}"
        rules = (
            f"(milestone, {goals.MILESTONE_COST} mc)\nNeeds: {needs}.\nIt gives {MILESTONE_POINTS}"
            f" points. Only {goals.MOST_GOALS} milestones can be claimed."
        )
        rules += f"\nClaimed by seat {owner}." * (owner != NOBODY)
        yield _Line(name, note, CLAIM[goal], owner != NOBODY, rules)


def _awards(s: MarsState) -> Iterator[_Line]:
    if goals.goals_in_play(s):
        yield _Line("Awards, by seat", award_price(s))
    for goal in goals.goals_in_play(s):
        name, is_funded = AWARD_NAMES[goal], s.funded[goal]
        counts = " / ".join(str(evaluate(s, AWARDS[goal], seat)) for seat in range(s.num_players))
        second = f", and the second {RUNNER_UP_POINTS}" * (s.num_players > 2)
        rules = (
            f"({'funded ' * is_funded}award)\nCounts: {declared.AWARDS[name].text}.\nOnce it is"
            f" funded, the first at the end gets {AWARD_POINTS} points{second}. Only"
            f" {goals.MOST_GOALS} awards can be funded, for {listed(goals.AWARD_COSTS)} mc."
        )
        yield _Line(name, "funded: " * is_funded + counts, FUND[goal], is_funded, rules)
