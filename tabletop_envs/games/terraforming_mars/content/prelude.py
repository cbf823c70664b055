# ruff: noqa: F403, F405
"""The cards of Prelude."""

from tabletop_envs.games.terraforming_mars.content.language import *

RAISE_LOWEST_PRODUCTION = choose_resource(
    "+1 to one of your lowest productions",
    [only_if(is_lowest(r)) + produce(1, r) for r in Resource],
)
PLAY_ONE_OF_THREE_PRELUDES = step(Op.LOOK, "look at 3 preludes", 3, Deck.PRELUDES) + step(
    Op.PLAY_PRELUDE, "play 1 of them"
)
FUND_FREE = step(Op.FUND_FREE, "fund an award for free")
PLAY_IGNORING_PARAMETERS = step(
    Op.PLAY_FROM_HAND, "play a card from your hand, ignoring global requirements", 0, True
)


@changeable
def play_sponsored(mc: int) -> Effect:
    return step(Op.PLAY_FROM_HAND, f"play a card from your hand for {mc} mc less", mc)


PROJECTS = [
    automated("House Printing", 10, BUILDING, play=produce(1, STEEL), vp=1),
    automated(
        "Lava Tube Settlement",
        15,
        BUILDING,
        CITY,
        play=produce(-1, ENERGY) + produce(2, MC) + city(Site.VOLCANIC),
    ),
    event("Martian Survey", 9, SCIENCE, needs=[OXYGEN <= 4], play=draw(2), vp=1),
    active(
        "Psychrophiles",
        2,
        MICROBE,
        needs=[TEMPERATURE <= -20],
        holds=MICROBES,
        action=add_here(),
        lasting=[perk(Perk.MICROBES_PAY, 2)],
    ),
    automated("Research Coordination", 4, WILD),
    automated("SF Memorial", 7, BUILDING, play=draw(1), vp=1),
    automated("Space Hotels", 12, SPACE, EARTH, needs=[tags(EARTH) >= 2], play=produce(4, MC)),
]

CORPORATIONS = [
    corporation(
        "Cheung Shing MARS", 44, BUILDING, play=produce(3, MC), lasting=[discount(2, BUILDING)]
    ),
    corporation(
        "Point Luna",
        38,
        SPACE,
        EARTH,
        play=produce(1, TITANIUM),
        lasting=[on_tags([EARTH], draw(1))],
    ),
    corporation("Robinson Industries", 47, action=pay(4) + RAISE_LOWEST_PRODUCTION),
    corporation(
        "Valley Trust",
        37,
        EARTH,
        first_action=PLAY_ONE_OF_THREE_PRELUDES,
        lasting=[discount(2, SCIENCE)],
    ),
    corporation(
        "Vitor",
        45,
        EARTH,
        play=gain(3, MC),
        first_action=FUND_FREE,
        lasting=[on_own(Happening.SCORING_CARD, gain(3, MC))],
    ),
]

PRELUDES = [
    prelude("Acquired Space Agency", play=gain(6, TITANIUM) + dig(2, SPACE)),
    prelude("Allied Bank", EARTH, play=produce(4, MC) + gain(3, MC)),
    prelude("Aquifer Turbines", POWER, play=pay(3) + produce(2, ENERGY) + ocean()),
    prelude("Biofuels", MICROBE, play=produce(1, PLANTS) + produce(1, ENERGY) + gain(2, PLANTS)),
    prelude("Biolab", SCIENCE, play=produce(1, PLANTS) + draw(3)),
    prelude("Biosphere Support", PLANT, play=produce(-1, MC) + produce(2, PLANTS)),
    prelude("Business Empire", EARTH, play=produce(6, MC) + pay(6)),
    prelude("Dome Farming", PLANT, BUILDING, play=produce(2, MC) + produce(1, PLANTS)),
    prelude("Donation", play=gain(21, MC)),
    prelude("Early Settlement", BUILDING, CITY, play=produce(1, PLANTS) + city()),
    prelude("Eccentric Sponsor", play=play_sponsored(25)),
    prelude("Ecology Experts", PLANT, MICROBE, play=produce(1, PLANTS) + PLAY_IGNORING_PARAMETERS),
    prelude("Experimental Forest", PLANT, play=greenery() + dig(2, PLANT)),
    prelude("Galilean Mining", JOVIAN, play=produce(2, TITANIUM) + pay(5)),
    prelude("Great Aquifer", play=ocean() + ocean()),
    prelude("Huge Asteroid", play=pay(5) + raise_temperature(3)),
    prelude("Io Research Outpost", JOVIAN, SCIENCE, play=produce(1, TITANIUM) + draw(1)),
    prelude("Loan", play=produce(-2, MC) + gain(30, MC)),
    prelude(
        "Martian Industries", BUILDING, play=produce(1, STEEL) + produce(1, ENERGY) + gain(6, MC)
    ),
    prelude("Metal-Rich Asteroid", play=gain(4, TITANIUM) + gain(4, STEEL) + raise_temperature()),
    prelude("Metals Company", play=produce(1, MC) + produce(1, STEEL) + produce(1, TITANIUM)),
    prelude("Mining Operations", BUILDING, play=produce(2, STEEL) + gain(4, STEEL)),
    prelude("Mohole", BUILDING, play=produce(3, HEAT) + gain(3, HEAT)),
    prelude(
        "Mohole Excavation", BUILDING, play=produce(1, STEEL) + produce(2, HEAT) + gain(2, HEAT)
    ),
    prelude("Nitrogen Shipment", play=produce(1, PLANTS) + gain(5, MC) + rating(1)),
    prelude("Orbital Construction Yard", SPACE, play=produce(1, TITANIUM) + gain(4, TITANIUM)),
    prelude("Polar Industries", BUILDING, play=produce(2, HEAT) + ocean()),
    prelude("Power Generation", POWER, play=produce(3, ENERGY)),
    prelude("Research Network", WILD, play=produce(1, MC) + draw(3)),
    prelude("Self-Sufficient Settlement", BUILDING, CITY, play=produce(2, MC) + city()),
    prelude("Smelting Plant", BUILDING, play=gain(5, STEEL) + raise_oxygen(2)),
    prelude(
        "Society Support",
        play=produce(-1, MC) + produce(1, PLANTS) + produce(1, ENERGY) + produce(1, HEAT),
    ),
    prelude("Supplier", POWER, play=produce(2, ENERGY) + gain(4, STEEL)),
    prelude("Supply Drop", play=gain(3, TITANIUM) + gain(8, STEEL) + gain(3, PLANTS)),
    prelude("UNMI Contractor", EARTH, play=rating(3) + draw(1)),
]
