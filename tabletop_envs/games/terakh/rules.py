"""Terakh from one decision to the next."""

from typing import Annotated

from tabletop_envs.core import Array, Record, compiled, is_over, shuffle, uniform
from tabletop_envs.games.terakh import cards, combat, deeds, house, rounds, turn
from tabletop_envs.games.terakh.actions import (
    ANTICLOCKWISE,
    CAST,
    CLOCKWISE,
    END_TURN,
    GUARD_SIDE,
    ORB,
    PASS,
    READY_SIDE,
    SHIELD,
    tile_of,
)
from tabletop_envs.games.terakh.board import panel_of, place, rotate
from tabletop_envs.games.terakh.deck import shuffle_deck
from tabletop_envs.games.terakh.state import (
    HIT_POINTS,
    INKAS,
    PANEL_TILES,
    RUNES,
    Card,
    Clan,
    Effect,
    Phase,
    Reach,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import Tables


class _Clans(Record):
    shuffled: Annotated[Array[Clan], len(Clan)]


@compiled
def start(s: TerakhState, t: Tables) -> None:
    chance = uniform(s)
    while chance >= t.board_chances[s.board]:
        s.board += 1
    clans = _Clans()
    for clan in Clan:
        clans.shuffled[clan] = s.orbs[clan].acts_as = clan
    shuffle(s, clans.shuffled)
    for seat, player in enumerate(s.players[: s.num_players]):
        player.clan = clans.shuffled[seat] if t.draws_clans else t.clans[seat]
        player.hit_points, player.reserve = HIT_POINTS, INKAS
    for panel in range(s.num_players):
        for rune in RUNES:
            s.runes[panel][rune] = panel * PANEL_TILES + house.RUNE_TILES[rune]
    shuffle_deck(s, t)
    rounds.roll_for_order(s)
    deeds.aim(s, Effect.PLACE_INKA, Reach.ANYWHERE)


@compiled
def legal(s: TerakhState, t: Tables, mask: Array[bool]) -> None:
    match s.phase:
        case Phase.TURN:
            turn.mark_actions(s, t, mask)
        case Phase.TILE:
            deeds.mark_targets(s, t.boards[s.board], mask)
        case Phase.SIDE:
            mask[GUARD_SIDE] = mask[READY_SIDE] = True
        case Phase.DIRECTION:
            mask[CLOCKWISE] = mask[ANTICLOCKWISE] = True
        case Phase.ORB:
            turn.mark_orbs(s, mask)
        case Phase.ANSWER:
            mask[PASS] = True
            mask[SHIELD] = combat.can_shield(s, t)
            cards.mark_combat_cards(s, t, mask)
        case Phase.MOD:
            combat.mark_mods(s, mask)


@compiled
def apply(s: TerakhState, t: Tables, action: int) -> None:
    if action in (END_TURN, PASS):
        decline(s, t)
    else:
        decide(s, t, action)
    while not is_over(s) and not is_asked(s, t):
        decline(s, t)
    if is_over(s):
        rounds.resume_turn(s)


@compiled
def decide(s: TerakhState, t: Tables, action: int) -> None:
    match s.phase:
        case Phase.TURN:
            turn.act(s, t, action)
        case Phase.TILE:
            deeds.choose_tile(s, t, tile_of(action))
        case Phase.SIDE:
            place(s, s.deed.origin, Unit.GUARD if action == GUARD_SIDE else Unit.READY, s.active)
            rounds.resume_turn(s)
        case Phase.DIRECTION:
            rotate(s, panel_of(s.deed.origin), action == CLOCKWISE)
            rounds.resume_turn(s)
        case Phase.ORB:
            turn.choose_orb(s, Clan(action - ORB.start))
        case Phase.ANSWER if action == SHIELD:
            combat.shield(s)
        case Phase.ANSWER:
            cards.answer(s, Card(action - CAST.start))
        case Phase.MOD:
            combat.give_mod(s, t, action)


@compiled
def is_asked(s: TerakhState, t: Tables) -> bool:
    """A player who, as all can see, could only decline is not asked."""
    match s.phase:
        case Phase.TURN:
            return rounds.can_go_on(s)
        case Phase.ANSWER:
            return combat.might_answer(s, t)
        case Phase.MOD:
            return combat.can_give_mod(s)
    return True


@compiled
def decline(s: TerakhState, t: Tables) -> None:
    match s.phase:
        case Phase.TURN:
            rounds.end_turn(s, t)
        case Phase.ANSWER:
            combat.give_no_answer(s, t)
        case Phase.MOD:
            combat.next_attack(s, t)


@compiled
def score(s: TerakhState, t: Tables, seat: int) -> int:
    return s.players[seat].hit_points
