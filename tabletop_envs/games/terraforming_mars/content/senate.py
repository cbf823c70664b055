# ruff: noqa: F403, F405
"""Turmoil's parties and global events."""

from dataclasses import dataclass

from tabletop_envs.games.terraforming_mars.content.language import *
from tabletop_envs.games.terraforming_mars.content.turmoil import delegates

MARS_FIRST, KELVINISTS, REDS, GREENS, UNITY, SCIENTISTS = Party

RULING_BONUSES = {
    MARS_FIRST: gain(printed_tags(BUILDING), MC),
    KELVINISTS: gain(production(HEAT), MC),
    REDS: when(LOWEST_TR, rating(1)),
    GREENS: gain(printed_tags(*LIFE), MC),
    UNITY: gain(printed_tags(VENUS, EARTH, JOVIAN), MC),
    SCIENTISTS: gain(printed_tags(SCIENCE), MC),
}
PARTY_ACTIONS = {
    KELVINISTS: pay(10) + produce(1, ENERGY) + produce(1, HEAT),
    SCIENTISTS: pay(10) + draw(3),
}
#: In words. `modules.turmoil.policies` has the rules.
POLICIES = {
    MARS_FIRST: "each tile you place on Mars brings 1 steel",
    KELVINISTS: f"party action: {PARTY_ACTIONS[KELVINISTS].text}",
    REDS: "each TR you gain costs 3 mc",
    GREENS: "each greenery you place brings 4 mc",
    UNITY: "titanium is worth 1 mc more",
    SCIENTISTS: f"party action, once a generation: {PARTY_ACTIONS[SCIENTISTS].text}",
}
PAID_DELEGATE = pay(5) + delegates(1)


@dataclass(frozen=True)
class GlobalEvent:
    name: str
    #: The parties that get a neutral delegate when it is turned up, and when it becomes current.
    on_reveal: Party
    on_current: Party
    each: Effect = NOTHING
    #: This comes first, and is done for the neutral side.
    once: Effect = NOTHING

    @property
    def description(self) -> str:
        parts = (("Once", self.once), ("Each player", self.each))
        return " ".join(f"{label}: {effect.text}." for label, effect in parts if effect)


def windfall(count: Amount, resource: Resource = MC) -> Effect:
    """2 mc, or 1 of anything else, for each of up to five things and for each influence."""
    units = count.up_to(5) + INFLUENCE
    return gain(2 * units if resource is MC else units, resource)


def fine(mc: int, count: Amount) -> Effect:
    return lose(mc * (count.up_to(5) - INFLUENCE), MC)


_ANY_RESOURCE = choose_resource("", [gain(1, resource) for resource in Resource])
_RESOURCES = step(
    Op.TIMES, "gain any 1 resource per influence", INFLUENCE, branches=(_ANY_RESOURCE,)
)
_DRY_UP = step(Op.REMOVE_OCEAN, "the first player takes an ocean off the map, unless all 9 are out")
_COOL = step(Op.COOL, "lower temperature 2 steps, unless it is at its goal", 2)
_ADD_TO_ALL = step(Op.ADD_TO_ALL, "add 1 to each of your cards that holds a resource")
_ELECTION = step(
    Op.ELECTION,
    "count influence + building tags + cities: +2 TR for the most, +1 TR for the second most"
    " (solo: for 10 and for 5)",
)
_REVOLUTION = step(
    Op.REVOLUTION,
    "count influence + Earth tags: -2 TR for the most, -1 TR for the second most, but nothing"
    " for none (solo: -2 TR for 4)",
)

GLOBAL_EVENTS = [
    GlobalEvent(
        "Aquifer Released by Public Council",
        MARS_FIRST,
        GREENS,
        gain(INFLUENCE, PLANTS) + gain(INFLUENCE, STEEL),
        once=ocean(),
    ),
    GlobalEvent("Asteroid Mining", REDS, UNITY, windfall(printed_tags(JOVIAN), TITANIUM)),
    GlobalEvent("Celebrity Leaders", UNITY, GREENS, windfall(cards(Kind.EVENT))),
    GlobalEvent(
        "Diversity",
        SCIENTISTS,
        SCIENTISTS,
        when(DIFFERENT_PRINTED_TAGS + INFLUENCE >= 9, gain(10, MC)),
    ),
    GlobalEvent("Dry Deserts", REDS, UNITY, _RESOURCES, once=_DRY_UP),
    GlobalEvent("Eco Sabotage", GREENS, REDS, lose(stock(PLANTS) - 3 - INFLUENCE, PLANTS)),
    GlobalEvent("Election", GREENS, MARS_FIRST, once=_ELECTION),
    GlobalEvent(
        "Generous Funding",
        KELVINISTS,
        UNITY,
        gain(2 * ((TR.up_to(40) - 15) // 5), MC) + gain(2 * INFLUENCE, MC),
    ),
    GlobalEvent(
        "Global Dust Storm",
        KELVINISTS,
        GREENS,
        lose(stock(HEAT), HEAT) + fine(2, printed_tags(BUILDING)),
    ),
    GlobalEvent("Homeworld Support", REDS, UNITY, windfall(printed_tags(EARTH))),
    GlobalEvent(
        "Improved Energy Templates",
        SCIENTISTS,
        KELVINISTS,
        produce((printed_tags(POWER) + INFLUENCE) // 2, ENERGY),
    ),
    GlobalEvent("Interplanetary Trade", UNITY, UNITY, windfall(printed_tags(SPACE))),
    GlobalEvent(
        "Miners On Strike",
        MARS_FIRST,
        GREENS,
        lose(printed_tags(JOVIAN).up_to(5) - INFLUENCE, TITANIUM),
    ),
    GlobalEvent("Mud Slides", KELVINISTS, GREENS, fine(4, OWN_TILES_BY_OCEANS)),
    GlobalEvent("Pandemic", GREENS, MARS_FIRST, fine(3, printed_tags(BUILDING))),
    GlobalEvent("Paradigm Breakdown", KELVINISTS, REDS, discard(2) + gain(2 * INFLUENCE, MC)),
    GlobalEvent("Productivity", SCIENTISTS, MARS_FIRST, windfall(production(STEEL), STEEL)),
    GlobalEvent(
        "Red Influence",
        KELVINISTS,
        REDS,
        lose(3 * ((TR.up_to(35) - 10) // 5), MC) + produce(INFLUENCE, MC),
    ),
    GlobalEvent("Revolution", UNITY, MARS_FIRST, once=_REVOLUTION),
    GlobalEvent("Riots", MARS_FIRST, REDS, fine(4, OWN_CITIES)),
    GlobalEvent(
        "Sabotage",
        UNITY,
        REDS,
        lose_production(STEEL) + lose_production(ENERGY) + gain(INFLUENCE, STEEL),
    ),
    GlobalEvent("Scientific Community", REDS, SCIENTISTS, gain(HAND + INFLUENCE, MC)),
    GlobalEvent("Snow Cover", KELVINISTS, KELVINISTS, draw(INFLUENCE), once=_COOL),
    GlobalEvent("Solar Flare", UNITY, KELVINISTS, fine(3, printed_tags(SPACE))),
    GlobalEvent("Solarnet Shutdown", SCIENTISTS, MARS_FIRST, fine(3, cards(Kind.ACTIVE))),
    GlobalEvent("Spin-Off Products", GREENS, SCIENTISTS, windfall(printed_tags(SCIENCE))),
    GlobalEvent("Sponsored Projects", SCIENTISTS, GREENS, _ADD_TO_ALL + draw(INFLUENCE)),
    GlobalEvent("Strong Society", REDS, MARS_FIRST, windfall(OWN_CITIES)),
    GlobalEvent(
        "Successful Organisms", MARS_FIRST, SCIENTISTS, windfall(production(PLANTS), PLANTS)
    ),
    GlobalEvent(
        "Volcanic Eruptions",
        SCIENTISTS,
        KELVINISTS,
        produce(INFLUENCE, HEAT),
        once=raise_temperature(2),
    ),
    GlobalEvent("War on Earth", MARS_FIRST, KELVINISTS, rating(-(4 - INFLUENCE))),
]
