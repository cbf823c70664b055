"""Answers in combat: the cheapest one that turns the result, if the stake is worth a card."""

from tabletop_agents.games.terakh.heuristic.valuation import Settings, loss_of
from tabletop_envs.core import Array, compiled
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.actions import CAST, PASS, SHIELD
from tabletop_envs.games.terakh.board import mods_of
from tabletop_envs.games.terakh.cards import sides_of
from tabletop_envs.games.terakh.combat import is_defending, lead
from tabletop_envs.games.terakh.state import COMBAT_CARDS, DIE, Card, Clan, Standing, TerakhState

#: The cards that only add to a side's total, so that several can make up a gap.
_BOOSTS = Card.BERSERK, Card.WEAKNESS, Card.PENETRATE, Card.SWITCH_ROLLS


@compiled
def choose_answer(s: TerakhState, w: Settings, mask: Array[bool]) -> int:
    now, hand = s.combat.now, s.players[s.player].hand
    # A full hand is spent more freely.
    price = w.card * 4 / (3 + sum(hand))
    best, choice = result_value(s, w, now, 0), PASS
    in_hand = shield_points(s) * mask[SHIELD]
    for boost in _BOOSTS:
        copies = hand[boost] if boost in (Card.BERSERK, Card.WEAKNESS) else 1
        in_hand += max(points_of(s, boost), 0) * copies * mask[CAST[boost]]
    with_all = result_value(s, w, now, in_hand)
    if mask[SHIELD] and with_all > best:
        return SHIELD
    for card in COMBAT_CARDS:
        if mask[CAST[card]]:
            value = card_value(s, w, Card(card)) - price
            if points_of(s, Card(card)) > 0:
                value = max(value, with_all - 2 * price)
            if value > best:
                best, choice = value, CAST[card]
    return choice


@compiled
def shield_points(s: TerakhState) -> int:
    return house.SHIELD_BONUS[mods_of(s.orbs[Clan.GUARDIAN])]


@compiled
def points_of(s: TerakhState, card: Card) -> int:
    """How far a card is sure to shift the totals in the answering side's favour."""
    own, other = sides_of(s)
    match card:
        case Card.BERSERK:
            return house.BERSERK_BONUS
        case Card.WEAKNESS:
            return house.WEAKNESS_PENALTY
        case Card.PENETRATE:
            return max(other.modifier, 0)
        case Card.SWITCH_ROLLS:
            return 2 * (other.die - own.die)
    return 0


@compiled
def card_value(s: TerakhState, w: Settings, card: Card) -> float:
    now = s.combat.now
    match card:
        case Card.FATE:
            own, value = sides_of(s)[0], 0.0
            for die in range(1, DIE + 1):
                value += result_value(s, w, now, die - own.die) / DIE
            return value
        case Card.REFLECT if lead(now) <= 0 and not now.is_peaceful:
            return loss_of(s, w, s.deed.origin, s.player)
        case Card.PEACE:
            return 0.0
        case Card.NEGLECT_SPELL:
            return result_value(s, w, s.combat.before, 0)
    return result_value(s, w, now, points_of(s, card))


@compiled
def result_value(s: TerakhState, w: Settings, standing: Standing, points: int) -> float:
    """To the answering side, if the combat ended so with some more points for it."""
    side = -1 if is_defending(s) else 1
    if standing.is_peaceful:
        return 0.0
    if lead(standing) + side * points > 0:
        return side * (loss_of(s, w, s.combat.defender, s.player) + w.mod)
    return -side * loss_of(s, w, s.deed.origin, s.player) * standing.is_reflected
