"""Which players and cards an effect can aim at."""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS
from tabletop_envs.games.terraforming_mars.rules.economy import production_floor
from tabletop_envs.games.terraforming_mars.state import MarsState, owner_of, perk
from tabletop_envs.games.terraforming_mars.tables import CARDS, has_icon
from tabletop_envs.games.terraforming_mars.terms import NO_HEX, Perk, Resource, Tag, Target, Token


@compiled
def can_lose_production(s: MarsState, seat: int, resource: int, steps: int) -> bool:
    return s.players[seat].production[resource] - steps >= production_floor(resource)


@compiled
def can_receive(s: MarsState, card: int, token: int, target: int) -> bool:
    """Whether a card that holds resources fits an effect's aim."""
    if token != Token.ANY and CARDS[card].holds != token:
        return False
    if target & Target.VENUS_TAG and not has_icon(card, Tag.VENUS):
        return False
    if target & Target.JOVIAN_TAG and not has_icon(card, Tag.JOVIAN):
        return False
    return not target & Target.NOT_EMPTY or s.cards.tokens[card] > 0


@compiled
def is_prey(s: MarsState, attacker: int, card: int, token: int) -> bool:
    """Whether a microbe or an animal can be taken from this card."""
    if CARDS[card].holds != token or s.cards.tokens[card] == 0 or CARDS[card].perks[Perk.SAFE_HERE]:
        return False
    return not is_protected(s, attacker, owner_of(s, card))


@compiled
def is_protected(s: MarsState, attacker: int, victim: int) -> bool:
    return victim != attacker and perk(s, victim, Perk.PROTECTED_HABITATS) > 0


@compiled
def can_be_raided(s: MarsState, attacker: int, victim: int, resource: int, target: int) -> bool:
    if s.players[victim].stock[resource] == 0:
        return False
    if target & Target.VENUS_TAG:
        return s.players[victim].tableau.tags[Tag.VENUS] > 0
    if target & Target.BY_LAST_TILE:
        return s.last_hex != NO_HEX and NEIGHBOURS[s.last_hex] & s.board.owned[victim] != 0
    return resource != Resource.PLANTS or not is_protected(s, attacker, victim)
