"""What a player can pay with, and what cards cost."""

from tabletop_envs.core import Array, array_of, compiled
from tabletop_envs.games.terraforming_mars.content.catalog import DIRIGIBLES, PSYCHROPHILES
from tabletop_envs.games.terraforming_mars.modules.turmoil import policies
from tabletop_envs.games.terraforming_mars.rules.card_numbers import cost_of
from tabletop_envs.games.terraforming_mars.state import MarsState, Quantity, perk
from tabletop_envs.games.terraforming_mars.tables import CARDS, has_icon
from tabletop_envs.games.terraforming_mars.terms import Currency, Perk, Resource, Tag

STEEL_WORTH = 2
TITANIUM_WORTH = 3
#: By `Currency`, up to heat, which pays for anything: the tag of the cards that it pays for.
_PAYS_FOR: Array[int] = array_of(int, [Tag.PLANT, Tag.VENUS, Tag.SPACE, Tag.BUILDING])


@compiled
def cash(s: MarsState, seat: int) -> int:
    """Mc, and Helion's heat."""
    stock = s.players[seat].stock
    return stock[Resource.MC] + stock[Resource.HEAT] * perk(s, seat, Perk.HEAT_PAYS)


@compiled
def worth(s: MarsState, seat: int, currency: int) -> int:
    """In mc. It is 0 if the player cannot pay with it."""
    if currency == Currency.STEEL:
        return STEEL_WORTH + perk(s, seat, Perk.STEEL_VALUE)
    if currency == Currency.TITANIUM:
        return TITANIUM_WORTH + perk(s, seat, Perk.TITANIUM_VALUE) + policies.titanium_bonus(s)
    if currency == Currency.MICROBES:
        return perk(s, seat, Perk.MICROBES_PAY)
    return perk(s, seat, Perk.HEAT_PAYS if currency == Currency.HEAT else Perk.FLOATERS_PAY)


@compiled
def purse(s: MarsState, seat: int, currency: int) -> Array[Quantity]:
    """The one number that holds this currency."""
    if currency == Currency.MICROBES or currency == Currency.FLOATERS:
        card = PSYCHROPHILES if currency == Currency.MICROBES else DIRIGIBLES
        return s.cards.tokens[card : card + 1]
    resource = Resource.STEEL if currency == Currency.STEEL else Resource.TITANIUM
    resource = Resource.HEAT if currency == Currency.HEAT else resource
    return s.players[seat].stock[resource : resource + 1]


@compiled
def units_held(s: MarsState, seat: int, currency: int) -> int:
    return purse(s, seat, currency)[0] if worth(s, seat, currency) else 0


@compiled
def currencies_for(card: int) -> int:
    """The set of currencies that a card's tags allow."""
    currencies = 0
    for currency in range(len(_PAYS_FOR)):
        currencies |= has_icon(card, _PAYS_FOR[currency]) << currency
    return currencies


@compiled
def card_price(s: MarsState, seat: int, card: int, discount: int = 0) -> int:
    player, facts = s.players[seat], CARDS[card]
    discount += player.next_discount + perk(s, seat, Perk.DISCOUNT)
    for tag in Tag:
        discount += facts.tags[tag] * player.tableau.discounts[tag]
    return max(0, cost_of(s, card) - discount)
