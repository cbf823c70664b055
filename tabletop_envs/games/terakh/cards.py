"""What the Cast Cards do. Terakh Crisis is with the draw, in `rounds`."""

from tabletop_envs.core import Array, Record, compiled, roll
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.actions import CAST
from tabletop_envs.games.terakh.board import stands_on_rune
from tabletop_envs.games.terakh.combat import add_extra, hand_to_other_side, is_defending
from tabletop_envs.games.terakh.deck import add_to_hand, discard, take_bottom
from tabletop_envs.games.terakh.deeds import aim, can_aim
from tabletop_envs.games.terakh.elders import is_wounded
from tabletop_envs.games.terakh.state import (
    COMBAT_CARDS,
    DIE,
    MOST_MANA,
    TURN_CARDS,
    Card,
    Deck,
    Effect,
    Reach,
    Rune,
    Standing,
    Strength,
    TerakhState,
)
from tabletop_envs.games.terakh.tables import Board, Tables


@compiled
def has_rune_for(s: TerakhState, t: Tables, seat: int, card: int) -> bool:
    rune = t.runes[card]
    return rune == Rune.NONE or s.players[seat].has_wild_rune or stands_on_rune(s, seat, rune)


@compiled
def mark_turn_cards(s: TerakhState, t: Tables, mask: Array[bool]) -> None:
    for card in TURN_CARDS:
        if s.players[s.player].hand[card] and has_rune_for(s, t, s.player, card):
            mask[CAST[card]] = can_cast(s, t.boards[s.board], Card(card))


@compiled
def can_cast(s: TerakhState, board: Board, card: Card) -> bool:
    match card:
        case Card.STRIDE:
            return can_aim(s, board, Effect.STRIDE, Reach.ANYWHERE)
        case Card.SHOVE:
            return can_aim(s, board, Effect.SHOVE, Reach.ANYWHERE)
        case Card.RALLY:
            return can_aim(s, board, Effect.REVIVE, Reach.PORTALS)
        case Card.MEND:
            return is_wounded(s, s.player)
        case Card.RECYCLE:
            return can_recycle(s.deck)
    return True


@compiled
def can_recycle(deck: Deck) -> bool:
    if deck.size == deck.hidden:
        return False
    bottom = deck.cards[deck.size - 1]
    return bottom != Card.RECYCLE and bottom != Card.TERAKH_CRISIS


@compiled
def cast(s: TerakhState, card: Card) -> None:
    """An "own turn" card takes effect, and goes under the deck."""
    player = s.players[s.player]
    match card:
        case Card.SURGE:
            s.mana = min(s.mana + house.SURGE_MANA, MOST_MANA)
        case Card.STRIDE:
            aim(s, Effect.STRIDE, Reach.ANYWHERE)
        case Card.SHOVE:
            aim(s, Effect.SHOVE, Reach.ANYWHERE)
        case Card.QUAKE:
            aim(s, Effect.ROTATE, Reach.PORTALS)
        case Card.RALLY:
            aim(s, Effect.REVIVE, Reach.PORTALS)
        case Card.MEND:
            player.hit_points += 1
        case Card.RECYCLE:
            add_to_hand(player, take_bottom(s.deck), True)
        case Card.WILD_RUNE:
            player.has_wild_rune = True
    discard(s, s.player, card)


@compiled
def mark_combat_cards(s: TerakhState, t: Tables, mask: Array[bool]) -> None:
    for card in COMBAT_CARDS:
        if s.players[s.player].hand[card] and can_answer_with(s, Card(card)):
            mask[CAST[card]] = has_rune_for(s, t, s.player, card)


@compiled
def can_answer_with(s: TerakhState, card: Card) -> bool:
    match card:
        case Card.BERSERK:
            return not is_defending(s)
        case Card.REFLECT | Card.PEACE:
            return is_defending(s)
        case Card.NEGLECT_SPELL:
            return s.combat.follows_a_card
    return True


@compiled
def sides_of(s: TerakhState) -> tuple[Strength, Strength]:
    """The answering player's side, and the other one."""
    now = s.combat.now
    return (now.defence, now.attack) if is_defending(s) else (now.attack, now.defence)


class _Kept(Record):
    standing: Standing


@compiled
def answer(s: TerakhState, card: Card) -> None:
    """A card in combat. Penetrate takes away a bonus, and leaves a penalty."""
    now, earlier = s.combat.now, _Kept()
    earlier.standing = s.combat.before
    s.combat.before = now
    own, other = sides_of(s)
    match card:
        case Card.BERSERK:
            add_extra(own, house.BERSERK_BONUS)
        case Card.WEAKNESS:
            add_extra(other, -house.WEAKNESS_PENALTY)
        case Card.PENETRATE:
            other.modifier = min(other.modifier, 0)
        case Card.FATE:
            own.die = roll(s, DIE)
        case Card.SWITCH_ROLLS:
            own.die, other.die = other.die, own.die
        case Card.REFLECT:
            now.is_reflected = True
        case Card.PEACE:
            now.is_peaceful = True
        case Card.NEGLECT_SPELL:
            s.combat.now = earlier.standing
    discard(s, s.player, card)
    hand_to_other_side(s, 0, True)
