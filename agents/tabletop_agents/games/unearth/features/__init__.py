"""Unearth: a choice about a die is seen by what it would do to the contest for its Ruin."""

from typing import Annotated

from tabletop_agents.encoder import Encoder, LegalAction
from tabletop_agents.games.common import add, marked
from tabletop_agents.games.unearth.features.choices import ChoiceView, describe
from tabletop_agents.games.unearth.features.contests import (
    Stakes,
    Table,
    describe_throw,
    gain_of,
    lay_table,
)
from tabletop_envs.core import Array, Float32, Record, compiled, count_up
from tabletop_envs.games.unearth.actions import ACTIONS, FIRST_ACTION
from tabletop_envs.games.unearth.components import DICE, PER_COLOUR, RUINS
from tabletop_envs.games.unearth.grid import SIDES
from tabletop_envs.games.unearth.observation import POINTS_UNIT, Observation
from tabletop_envs.games.unearth.state import SITES, Phase, Tables

#: What 1 stands for in a lead.
LEAD_UNIT = 15


class Side(Record):
    """The observer, or the mean of the others."""

    free_dice: Annotated[Array[Float32], DICE]
    ring: Annotated[Array[Float32], SIDES]
    of_colour: Annotated[Array[Float32], SIDES]
    #: How many colours of Ruin it has at least 1, 2, ... of.
    colours: Annotated[Array[Float32], PER_COLOUR]
    hand_size: Float32
    wonders_built: Float32
    lesser_tokens: Float32
    greater_tokens: Float32


class Summary(Record):
    lead: Float32
    lead_on_best: Float32
    ruins_left: Annotated[Array[Float32], 8]
    stakes: Stakes
    #: What the pending throw does if it stands.
    throw: Stakes
    sides: Annotated[Array[Side], 2]


@compiled
def encode(
    t: Tables,
    candidates: Array[LegalAction],
    summary: Summary,
    views: Array[ChoiceView],
    o: Observation,
) -> int:
    table, phase = Table(), max(marked(o.phase), 0)
    lay_table(o, phase, table)
    summarise(o, table, summary)
    for index, candidate in enumerate(candidates):
        choice = candidate.action - FIRST_ACTION[phase]
        describe(o, table, phase, choice, views[index])
        views[index].gain = gain_of(views[index].change)
        if phase == Phase.EXCAVATE:
            candidate.kind -= choice % SITES
        elif phase in (Phase.PLACE_STONE, Phase.EXPEDITION_SITE, Phase.TAKE_RUIN):
            candidate.kind -= choice
    return len(candidates)


@compiled
def summarise(o: Observation, table: Table, summary: Summary) -> None:
    summary.lead_on_best, open_sites = 9.0, 0
    for owner, player in enumerate(o.players):
        side, part = summary.sides[owner > 0], 1 / (len(o.players) - 1) if owner else 1.0
        if owner:
            lead = (o.players[0].points - player.points) * (POINTS_UNIT / LEAD_UNIT)
            summary.lead += part * lead
            summary.lead_on_best = min(summary.lead_on_best, lead)
        for die in range(DICE):
            side.free_dice[die] += part * (table.values[owner * DICE + die] == 0)
        ring, of_colour = sum(player.fullest_ring), max(player.fullest_of_colour)
        for stones in range(SIDES):
            side.ring[stones] += part * (round(ring * SIDES) > stones)
            side.of_colour[stones] += part * (round(of_colour * SIDES) > stones)
        for held_of_colour in player.colours:
            for count in range(round(held_of_colour * PER_COLOUR)):
                side.colours[count] += part / 3
        side.hand_size += part * 2 * player.hand_size
        side.wonders_built += part * player.wonders_built
        side.lesser_tokens += part * player.lesser_tokens
        side.greater_tokens += part * player.greater_tokens
    for site in table.sites:
        add(summary.stakes, site.stakes, 0.5)
        open_sites += site.is_open
    count_up(summary.ruins_left, open_sites + round(o.ruins_deck * RUINS))
    if o.phase[Phase.THROW_AGAIN] or o.phase[Phase.EXPEDITION_SITE] or o.phase[Phase.MODIFY]:
        describe_throw(o, table, marked(o.roll.site), marked(o.roll.throw) + 1, summary.throw)


ENCODER = Encoder(
    "unearth_v0",
    encode,
    summary=Summary,
    view=ChoiceView,
    reads=r"phase|in_force|hand|bag|display|ruins_deck|end_of_age|roll\.(?!site).*"
    r"|players\[0\]\.(is_active|stones|fullest_.*|wonders)",
    kinds=ACTIONS.names,
)
