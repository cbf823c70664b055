"""What a card does for as long as it is in play: perks, discounts and triggers."""

from dataclasses import dataclass

from tabletop_envs.core import set_of
from tabletop_envs.games.terraforming_mars.content.effects import Effect
from tabletop_envs.games.terraforming_mars.terms import Happening, Perk, Tag, word


@dataclass(frozen=True)
class Bonus:
    perk: Perk
    amount: int
    text: str


@dataclass(frozen=True)
class Discount:
    tag: Tag
    amount: int
    text: str


@dataclass(frozen=True)
class Trigger:
    happening: Happening
    effect: Effect
    text: str
    by_anyone: bool = False
    tags: int = 0


Lasting = Bonus | Discount | Trigger

_PERKS = {
    Perk.DISCOUNT: "cards cost {} mc less",
    Perk.LEEWAY: "global requirements have {} steps of leeway",
    Perk.VENUS_LEEWAY: "Venus requirements have {} steps of leeway",
    Perk.STEEL_VALUE: "steel is worth {} mc more",
    Perk.TITANIUM_VALUE: "titanium is worth {} mc more",
    Perk.CHEAP_GREENERY: "converting plants takes {} fewer",
    Perk.CHEAP_POWER_PLANT: "the Power Plant standard project costs {} mc less",
    Perk.CHEAP_RESEARCH: "buying a card costs {} mc less",
    Perk.OCEAN_BONUS: "each ocean next to a tile you place pays {} mc more",
    Perk.INFLUENCE: "+{} influence",
    Perk.HEAT_PAYS: "heat can be paid as {} mc",
    Perk.MICROBES_PAY: "microbes here pay {} mc each towards plant cards",
    Perk.FLOATERS_PAY: "floaters here pay {} mc each towards Venus cards",
    Perk.PRODUCTION_PAYS: "each step of production you gain brings {} of that resource",
    Perk.PROTECTED_HABITATS: "your plants, microbes and animals are safe from opponents",
    Perk.SAFE_HERE: "resources here are safe from everybody",
    Perk.DEAR_RESEARCH: "buying a card costs {} mc more",
    Perk.CHEAP_TRADE: "each fee for a trade is {} lower",
    Perk.TRADE_BOOST: "when you trade, you may first move that tile's marker up {} step",
    Perk.FLOATERS_HEAT: "floaters here can be spent as {} heat each",
}

#: The braces are where it is said whose it must be.
_HAPPENINGS = {
    Happening.EVENT: "event{}",
    Happening.SPACE_EVENT: "space event{}",
    Happening.COSTLY_PROJECT: "card or standard project{} with a printed cost of 20 or more",
    Happening.SCORING_CARD: "card{} that can score above 0",
    Happening.STANDARD_PROJECT: "paid standard project{}",
    Happening.CITY: "new city{}",
    Happening.CITY_ON_MARS: "new city{} on Mars",
    Happening.OCEAN: "new ocean{}",
    Happening.GREENERY: "new greenery{}",
    Happening.TILE_ON_METAL: "tile{} put on a steel or titanium bonus",
    Happening.VENUS_STEP: "step{} that Venus rises",
    Happening.PRODUCTION_PHASE: "production phase",
    Happening.COSTLY_CARD: "card{} with a printed cost of 20 or more",
    Happening.NEW_TAG: "new kind of tag{} (not wild, and not on an event)",
    Happening.COLONY: "new colony{}",
}


def perk(which: Perk, amount: int = 1) -> Bonus:
    return Bonus(which, amount, _PERKS[which].format(amount))


def discount(amount: int, tag: Tag | None = None) -> Lasting:
    if tag is None:
        return perk(Perk.DISCOUNT, amount)
    return Discount(tag, amount, f"cards cost {amount} mc less per {word(tag)} tag")


def on_own(happening: Happening, effect: Effect) -> Trigger:
    text = f"for each {_HAPPENINGS[happening].format(' of yours')}, {effect.text}"
    return Trigger(happening, effect, text)


def on_any(happening: Happening, effect: Effect) -> Trigger:
    text = f"for each {_HAPPENINGS[happening].format('')}, whoever causes it, {effect.text}"
    return Trigger(happening, effect, text, by_anyone=True)


def on_tags(tags: list[Tag], effect: Effect, *, by_anyone: bool = False) -> Trigger:
    """A card's own tags set it off too."""
    who = "anyone plays" if by_anyone else "you play"
    text = f"for each {' or '.join(map(word, tags))} tag that {who}, {effect.text}"
    return Trigger(Happening.TAG, effect, text, by_anyone, set_of(tags))
