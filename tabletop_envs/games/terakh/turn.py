"""The actions of a turn."""

from tabletop_envs.core import Array, compiled, has, lowest_bit, popcount
from tabletop_envs.games.terakh.actions import (
    CAST,
    END_TURN,
    ON_TILE,
    ORB,
    REVIVE,
    ROTATE,
    Verb,
    on_tile,
    tile_of,
    verb_of,
)
from tabletop_envs.games.terakh.board import (
    elder_tile,
    holds,
    is_enemy,
    is_inka,
    is_own,
    is_vacant,
    lies_on,
    neighbours,
    take_orb,
)
from tabletop_envs.games.terakh.cards import cast, mark_turn_cards
from tabletop_envs.games.terakh.deeds import aim, ask, can_aim
from tabletop_envs.games.terakh.idols import mark_powers, use_power
from tabletop_envs.games.terakh.rounds import resume_turn
from tabletop_envs.games.terakh.state import (
    PANEL_TILES,
    Card,
    Clan,
    Effect,
    Phase,
    Reach,
    TerakhState,
    Tile,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import Board, Tables

MOVE_MANA = FLIP_MANA = ACQUIRE_MANA = 1
COMBAT_MANA = ROTATE_MANA = REVIVE_MANA = 2


@compiled
def commanded_by(s: TerakhState, seat: int) -> int:
    """The set of seats whose Inkas obey: its own, and any whose Orb one of its Idols holds."""
    seats = 1 << seat
    for other in range(s.num_players):
        seats |= holds(s, seat, s.orbs[s.players[other].clan]) << other
    return seats


@compiled
def obeys(tile: Tile, seat: int, commanded: int) -> bool:
    """Whether the unit is the seat's Elder, or an Inka that it commands."""
    is_elder = (tile.unit == Unit.ELDER) & is_own(tile, seat)
    return is_elder | is_inka(tile) & has(commanded, tile.owner)


@compiled
def mark_actions(s: TerakhState, t: Tables, mask: Array[bool]) -> None:
    board = t.boards[s.board]
    mask[END_TURN] = True
    mark_turn_cards(s, t, mask)
    if s.mana == 0:
        return
    mask[ROTATE] = s.mana >= ROTATE_MANA
    mask[REVIVE] = s.mana >= REVIVE_MANA and can_aim(s, board, Effect.REVIVE, Reach.PORTALS)
    mark_powers(s, t, mask)
    commanded = commanded_by(s, s.active)
    for panel in range(s.num_players):
        tip, obedient = panel * PANEL_TILES, 0
        for number in range(PANEL_TILES):
            obedient |= obeys(s.tiles[tip + number], s.active, commanded) << number
        while obedient:
            mark_unit_actions(s, board, tip + lowest_bit(obedient), mask)
            obedient &= obedient - 1
    for orb in s.orbs:
        if orb.whereabouts == Whereabouts.LOOSE:
            tile = s.tiles[orb.tile]
            mask[on_tile(Verb.ACQUIRE, orb.tile)] = is_inka(tile) & obeys(tile, s.active, commanded)


@compiled
def mark_unit_actions(s: TerakhState, board: Board, tile: int, mask: Array[bool]) -> None:
    can_move = can_attack = False
    for other in neighbours(board, tile):
        can_move |= is_vacant(s.tiles[other])
        can_attack |= is_enemy(s.tiles[other], s.active)
    mask[on_tile(Verb.MOVE, tile)] = can_move
    mask[on_tile(Verb.ATTACK, tile)] = can_attack & (s.mana >= COMBAT_MANA)
    mask[on_tile(Verb.FLIP, tile)] = is_inka(s.tiles[tile])


@compiled
def act(s: TerakhState, t: Tables, action: int) -> None:
    if action in ON_TILE:
        command(s, verb_of(action), tile_of(action))
    elif action in CAST:
        cast(s, Card(action - CAST.start))
    elif action == ROTATE:
        s.mana -= ROTATE_MANA
        ask(s, Phase.DIRECTION, Effect.ROTATE, elder_tile(s, s.active))
    elif action == REVIVE:
        s.mana -= REVIVE_MANA
        aim(s, Effect.REVIVE, Reach.PORTALS)
    else:
        use_power(s, t, action)


@compiled
def command(s: TerakhState, verb: Verb, tile: int) -> None:
    match verb:
        case Verb.MOVE:
            s.mana -= MOVE_MANA
            aim(s, Effect.MOVE, Reach.ADJACENT, tile)
        case Verb.ATTACK:
            s.mana -= COMBAT_MANA
            aim(s, Effect.ATTACK, Reach.ADJACENT, tile)
        case Verb.FLIP:
            s.mana -= FLIP_MANA
            s.tiles[tile].unit = Unit.READY if s.tiles[tile].unit == Unit.GUARD else Unit.GUARD
        case Verb.ACQUIRE:
            s.mana -= ACQUIRE_MANA
            acquire(s, tile)


@compiled
def acquire(s: TerakhState, tile: int) -> None:
    """The player is asked which Orb only if there are several."""
    loose = 0
    for clan, orb in enumerate(s.orbs):
        loose |= lies_on(orb, tile) << clan
    if popcount(loose) == 1:
        take_orb(s, tile, lowest_bit(loose))
    else:
        ask(s, Phase.ORB, Effect.ACQUIRE, tile)


@compiled
def mark_orbs(s: TerakhState, mask: Array[bool]) -> None:
    """Those on the Inka's tile or, for the Shade, any other in the game."""
    for player in s.players[: s.num_players]:
        if s.deed.effect == Effect.BORROW:
            mask[ORB[player.clan]] = player.clan != Clan.SHADE
        else:
            mask[ORB[player.clan]] = lies_on(s.orbs[player.clan], s.deed.origin)


@compiled
def choose_orb(s: TerakhState, clan: Clan) -> None:
    if s.deed.effect == Effect.BORROW:
        s.orbs[Clan.SHADE].acts_as = clan
    else:
        take_orb(s, s.deed.origin, clan)
    resume_turn(s)
