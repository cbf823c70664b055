# ruff: noqa: F403, F405
"""The cards of Colonies. One that builds a colony does so first, before it brings in any money."""

from tabletop_envs.games.terraforming_mars.content.language import *

OWN_COLONIES = Amount("your colonies", Count.OWN_COLONIES)
COLONIES = Amount("all colonies", Count.COLONIES)
UNTAGGED_CARDS = Amount("your cards without a tag, events apart", Count.UNTAGGED_CARDS)

BUILD_COLONY = step(Op.BUILD_COLONY, "build a colony")
BUILD_ANOTHER_COLONY = step(
    Op.BUILD_COLONY, "build a colony (even on a tile where you have one)", how=True
)
ADD_FLEET = step(Op.ADD_FLEET, "+1 trade fleet")
TRADE = step(Op.TRADE, "trade without a fee")
SHIFT_MARKERS = step(Op.RAISE_TRACK, "move one colony tile's marker up 1 step, and another's down")
COLONY_BONUSES = step(Op.COLONY_BONUSES, "gain the bonus of each of your colonies")
ADD_COLONY_TILE = step(Op.ADD_COLONY_TILE, "bring one more colony tile into play")

PROJECTS = [
    automated(
        "Airliners", 11, needs=[OWN_FLOATERS >= 3], play=produce(2, MC) + add(2, FLOATERS), vp=1
    ),
    event("Air Raid", 0, play=spend_from_any(FLOATERS) + steal(5, MC)),
    active(
        "Atmo Collectors",
        15,
        holds=FLOATERS,
        play=add(2, FLOATERS),
        action=choose(
            add_here(), spend_here(1) + choose(gain(2, TITANIUM), gain(3, ENERGY), gain(4, HEAT))
        ),
    ),
    automated("Community Services", 13, play=produce(UNTAGGED_CARDS, MC), vp=1),
    event(
        "Conscription", 5, EARTH, needs=[tags(EARTH) >= 2], play=next_card(Perk.DISCOUNT, 16), vp=-1
    ),
    automated(
        "Corona Extractor", 10, SPACE, POWER, needs=[tags(SCIENCE) >= 4], play=produce(4, ENERGY)
    ),
    active("Cryo-Sleep", 10, SCIENCE, lasting=[perk(Perk.CHEAP_TRADE)], vp=1),
    automated("Earth Elevator", 43, SPACE, EARTH, play=produce(3, TITANIUM), vp=4),
    automated(
        "Ecology Research",
        21,
        SCIENCE,
        PLANT,
        ANIMAL,
        MICROBE,
        play=produce(OWN_COLONIES, PLANTS) + add(1, ANIMALS) + add(2, MICROBES),
        vp=1,
    ),
    automated("Floater Leasing", 3, play=produce(OWN_FLOATERS // 3, MC)),
    event("Floater Prototypes", 2, SCIENCE, play=add(2, FLOATERS)),
    active("Floater Technology", 7, SCIENCE, action=add(1, FLOATERS)),
    automated("Galilean Waystation", 15, SPACE, play=produce(everyones_tags(JOVIAN), MC), vp=1),
    automated(
        "Heavy Taxation",
        3,
        EARTH,
        needs=[tags(EARTH) >= 2],
        play=produce(2, MC) + gain(4, MC),
        vp=-1,
    ),
    automated("Ice Moon Colony", 23, SPACE, play=BUILD_COLONY + ocean()),
    event(
        "Impactor Swarm",
        11,
        SPACE,
        needs=[tags(JOVIAN) >= 2],
        play=gain(12, HEAT) + remove(2, PLANTS),
    ),
    event("Interplanetary Colony Ship", 12, SPACE, EARTH, play=BUILD_COLONY),
    active(
        "Jovian Lanterns",
        20,
        JOVIAN,
        needs=[tags(JOVIAN) >= 1],
        holds=FLOATERS,
        play=rating(1) + add(2, FLOATERS),
        action=spend(1, TITANIUM) + add_here(2),
        vp=HERE // 2,
    ),
    active(
        "Jupiter Floating Station",
        9,
        JOVIAN,
        needs=[tags(SCIENCE) >= 3],
        holds=FLOATERS,
        action=choose(add(1, FLOATERS, Target.JOVIAN_TAG), gain(HERE.up_to(4), MC)),
        vp=1,
    ),
    automated("Luna Governor", 4, EARTH, EARTH, needs=[tags(EARTH) >= 3], play=produce(2, MC)),
    automated("Lunar Exports", 19, EARTH, SPACE, play=choose(produce(2, PLANTS), produce(5, MC))),
    automated("Lunar Mining", 11, EARTH, play=produce(tags(EARTH) // 2, TITANIUM)),
    event("Market Manipulation", 1, EARTH, play=SHIFT_MARKERS),
    active(
        "Martian Zoo",
        12,
        ANIMAL,
        BUILDING,
        needs=[CITIES >= 2],
        holds=ANIMALS,
        action=gain(HERE, MC),
        lasting=[on_tags([EARTH], add_here())],
        vp=1,
    ),
    automated("Mining Colony", 20, SPACE, play=BUILD_COLONY + produce(1, TITANIUM)),
    automated("Minority Refuge", 5, SPACE, play=BUILD_COLONY + produce(-2, MC)),
    automated("Molecular Printing", 11, SCIENCE, play=gain(CITIES, MC) + gain(COLONIES, MC), vp=1),
    automated(
        "Nitrogen from Titan",
        25,
        JOVIAN,
        SPACE,
        play=rating(2) + add(2, FLOATERS, Target.JOVIAN_TAG),
        vp=1,
    ),
    automated(
        "Pioneer Settlement",
        13,
        SPACE,
        needs=[OWN_COLONIES <= 1],
        play=BUILD_COLONY + produce(-2, MC),
        vp=2,
    ),
    automated("Productive Outpost", 0, play=COLONY_BONUSES),
    automated(
        "Quantum Communications", 8, needs=[tags(SCIENCE) >= 4], play=produce(COLONIES, MC), vp=1
    ),
    active(
        "Red Spot Observatory",
        17,
        JOVIAN,
        SCIENCE,
        needs=[tags(SCIENCE) >= 3],
        holds=FLOATERS,
        play=draw(2),
        action=choose(add_here(), spend_here(1) + draw(1)),
        vp=2,
    ),
    active(
        "Refugee Camps", 10, EARTH, holds=Token.CAMPS, action=produce(-1, MC) + add_here(), vp=HERE
    ),
    automated("Research Colony", 20, SPACE, SCIENCE, play=BUILD_ANOTHER_COLONY + draw(2)),
    active("Rim Freighters", 4, SPACE, lasting=[perk(Perk.CHEAP_TRADE)]),
    active(
        "Sky Docks",
        18,
        SPACE,
        EARTH,
        needs=[tags(EARTH) >= 2],
        play=ADD_FLEET,
        lasting=[discount(1)],
        vp=2,
    ),
    event("Solar Probe", 9, SPACE, SCIENCE, play=draw(tags(SCIENCE) // 3), vp=1),
    automated("Solar Reflectors", 23, SPACE, play=produce(5, HEAT)),
    automated(
        "Space Port",
        22,
        CITY,
        BUILDING,
        needs=[OWN_COLONIES >= 1],
        play=produce(-1, ENERGY) + produce(4, MC) + city() + ADD_FLEET,
    ),
    automated(
        "Space Port Colony",
        27,
        SPACE,
        needs=[OWN_COLONIES >= 1],
        play=BUILD_ANOTHER_COLONY + ADD_FLEET,
        vp=COLONIES // 2,
    ),
    active(
        "Spin-off Department",
        10,
        BUILDING,
        play=produce(2, MC),
        lasting=[on_own(Happening.COSTLY_CARD, draw(1))],
    ),
    active(
        "Sub-zero Salt Fish",
        5,
        ANIMAL,
        needs=[TEMPERATURE >= -6],
        holds=ANIMALS,
        play=cut(1, PLANTS),
        action=add_here(),
        vp=HERE // 2,
    ),
    active(
        "Titan Air-scrapping",
        21,
        JOVIAN,
        holds=FLOATERS,
        action=choose(spend(1, TITANIUM) + add_here(2), spend_here(2) + rating(1)),
        vp=2,
    ),
    active(
        "Titan Floating Launch-pad",
        18,
        JOVIAN,
        holds=FLOATERS,
        play=add(2, FLOATERS, Target.JOVIAN_TAG),
        action=choose(add(1, FLOATERS, Target.JOVIAN_TAG), spend_here(1) + TRADE),
        vp=1,
    ),
    active(
        "Titan Shuttles",
        23,
        JOVIAN,
        SPACE,
        holds=FLOATERS,
        action=choose(
            add(2, FLOATERS, Target.JOVIAN_TAG), pick_x(HERE, spend_here(X) + gain(X, TITANIUM))
        ),
        vp=1,
    ),
    active("Trade Envoys", 6, lasting=[perk(Perk.TRADE_BOOST)]),
    active("Trading Colony", 18, SPACE, play=BUILD_COLONY, lasting=[perk(Perk.TRADE_BOOST)]),
    automated(
        "Urban Decomposers",
        6,
        MICROBE,
        needs=[OWN_CITIES >= 1, OWN_COLONIES >= 1],
        play=produce(1, PLANTS) + add(2, MICROBES),
    ),
    active(
        "Warp Drive", 14, SCIENCE, needs=[tags(SCIENCE) >= 5], lasting=[discount(4, SPACE)], vp=2
    ),
]

CORPORATIONS = [
    corporation(
        "Aridor",
        40,
        first_action=ADD_COLONY_TILE,
        lasting=[on_own(Happening.NEW_TAG, produce(1, MC))],
    ),
    corporation(
        "Arklight",
        45,
        ANIMAL,
        holds=ANIMALS,
        play=produce(2, MC),
        lasting=[on_tags([PLANT, ANIMAL], add_here())],
        vp=HERE // 2,
    ),
    corporation(
        "Polyphemos",
        50,
        play=produce(5, MC) + gain(5, TITANIUM),
        lasting=[perk(Perk.DEAR_RESEARCH, 2)],
    ),
    corporation(
        "Poseidon",
        45,
        first_action=BUILD_COLONY,
        lasting=[on_any(Happening.COLONY, produce(1, MC))],
    ),
    corporation(
        "Stormcraft Incorporated",
        48,
        JOVIAN,
        holds=FLOATERS,
        action=add(1, FLOATERS),
        lasting=[perk(Perk.FLOATERS_HEAT, 2)],
    ),
]
