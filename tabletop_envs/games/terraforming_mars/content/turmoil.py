# ruff: noqa: F403, F405
"""The cards of Turmoil."""

from tabletop_envs.games.terraforming_mars.content.language import *

BAN = step(Op.BAN, "send any one delegate who leads no party back to its reserve")
RECRUIT = step(Op.RECRUIT, "replace a neutral delegate who leads no party with one of your reserve")
OUST_CHAIRMAN = step(Op.OUST_CHAIRMAN, "replace the neutral chairman with one of your reserve")
CASH_IN_PRODUCTION = choose_resource(
    "-1 production of any resource, gain 4 of it", [produce(-1, r) + gain(4, r) for r in Resource]
)


def delegates(count: int) -> Effect:
    return step(Op.DELEGATE, f"send {count} of your reserve delegates to one party", count)


PROJECTS = [
    automated(
        "Aerial Lenses",
        2,
        needs=[party(Party.KELVINISTS)],
        play=produce(2, HEAT) + remove(2, PLANTS),
        vp=-1,
    ),
    event("Banned Delegate", 0, needs=[CHAIRMAN], play=BAN),
    automated(
        "Cultural Metropolis",
        20,
        CITY,
        BUILDING,
        needs=[party(Party.UNITY)],
        play=produce(-1, ENERGY) + produce(3, MC) + city() + delegates(2),
    ),
    automated(
        "Diaspora Movement",
        7,
        JOVIAN,
        needs=[party(Party.REDS)],
        play=gain(everyones_tags(JOVIAN), MC),
        vp=1,
    ),
    active(
        "Event Analysts",
        5,
        SCIENCE,
        needs=[party(Party.SCIENTISTS)],
        lasting=[perk(Perk.INFLUENCE, 1)],
    ),
    active(
        "GMO Contract",
        3,
        MICROBE,
        SCIENCE,
        needs=[party(Party.GREENS)],
        lasting=[on_tags(LIFE, gain(2, MC))],
    ),
    active(
        "Martian Media Center",
        7,
        BUILDING,
        needs=[party(Party.MARS_FIRST)],
        play=produce(2, MC),
        action=pay(3) + delegates(1),
    ),
    automated(
        "Parliament Hall",
        8,
        BUILDING,
        needs=[party(Party.MARS_FIRST)],
        play=produce(tags(BUILDING) // 3, MC),
        vp=1,
    ),
    automated(
        "PR Office", 7, EARTH, needs=[party(Party.UNITY)], play=gain(tags(EARTH), MC) + rating(1)
    ),
    event("Public Celebrations", 8, needs=[CHAIRMAN], vp=2),
    event("Recruitment", 2, play=RECRUIT),
    event(
        "Red Tourism Wave",
        3,
        EARTH,
        needs=[party(Party.REDS)],
        play=gain(FREE_HEXES_BY_OWN_TILES, MC),
    ),
    automated(
        "Sponsored Mohole", 5, BUILDING, needs=[party(Party.KELVINISTS)], play=produce(2, HEAT)
    ),
    automated("Supported Research", 3, SCIENCE, needs=[party(Party.SCIENTISTS)], play=draw(2)),
    event("Vote Of No Confidence", 5, needs=[PARTIES_LED >= 1], play=OUST_CHAIRMAN + rating(1)),
    automated(
        "Wildlife Dome", 15, ANIMAL, PLANT, BUILDING, needs=[party(Party.GREENS)], play=greenery()
    ),
]

CORPORATIONS = [
    corporation(
        "Lakefront Resorts",
        54,
        BUILDING,
        lasting=[on_any(Happening.OCEAN, produce(1, MC)), perk(Perk.OCEAN_BONUS, 1)],
    ),
    corporation(
        "Pristar",
        53,
        holds=Token.PRESERVATION,
        play=rating(-2),
        lasting=[on_own(Happening.PRODUCTION_PHASE, when(TR_NOT_RAISED, gain(6, MC) + add_here()))],
        vp=HERE,
    ),
    corporation("Septem Tribus", 36, WILD, action=gain(2 * PARTIES_JOINED, MC)),
    corporation(
        "TerraLabs Research",
        14,
        SCIENCE,
        EARTH,
        play=rating(-1),
        lasting=[perk(Perk.CHEAP_RESEARCH, 2)],
    ),
    corporation(
        "Utopia Invest",
        40,
        BUILDING,
        play=produce(1, STEEL) + produce(1, TITANIUM),
        action=CASH_IN_PRODUCTION,
    ),
]
