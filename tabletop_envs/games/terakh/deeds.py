"""An action after it is paid for: the tiles it can be aimed at, and what it then does."""

from tabletop_envs.core import Array, compiled
from tabletop_envs.games.terakh.actions import Verb, on_tile
from tabletop_envs.games.terakh.board import (
    exchange,
    has_path,
    has_room,
    in_reach,
    is_enemy,
    is_inka,
    is_own,
    is_vacant,
    place,
    take_orb,
)
from tabletop_envs.games.terakh.combat import next_attack
from tabletop_envs.games.terakh.rounds import next_placement, resume_turn
from tabletop_envs.games.terakh.state import Effect, Phase, Reach, TerakhState, Unit
from tabletop_envs.games.terakh.tables import Board, Tables


@compiled
def ask(s: TerakhState, phase: Phase, effect: Effect, origin: int) -> None:
    s.phase, s.deed.effect, s.deed.origin = phase, effect, origin
    s.deed.reach, s.deed.unnamed = Reach.ANYWHERE, 0


@compiled
def aim(s: TerakhState, effect: Effect, reach: Reach, origin: int = 0, targets: int = 1) -> None:
    ask(s, Phase.TILE, effect, origin)
    s.deed.reach, s.deed.unnamed = reach, targets


@compiled
def has_origin(s: TerakhState) -> bool:
    """Whether the deed starts from a tile. Placings, cards and the revive action do not."""
    effect, reach = s.deed.effect, s.deed.reach
    if s.phase != Phase.TILE:
        return s.phase != Phase.TURN
    if reach == Reach.ANYWHERE:
        return effect in (Effect.ATTACK, Effect.SWAP_WITH_INKA)
    return reach != Reach.PORTALS


@compiled
def is_target(
    s: TerakhState, board: Board, effect: Effect, reach: Reach, origin: int, number: int
) -> bool:
    """Whether the active player can aim an effect at a tile that is in its reach."""
    tile, seat = s.tiles[number], s.active
    match effect:
        case Effect.MOVE if reach != Reach.ADJACENT:
            return is_vacant(tile) and has_path(s, board, origin, number, reach)
        case Effect.ATTACK | Effect.ATTACK_TWICE:
            return is_enemy(tile, seat)
        case Effect.PLACE_ORB | Effect.SWAP_WITH_INKA:
            return is_inka(tile) & is_own(tile, seat)
        case Effect.SWAP:
            return not is_vacant(tile)
        case Effect.SHOVE:
            return is_inka(tile) & is_enemy(tile, seat) and has_room(s, board, number)
        case Effect.STRIDE:
            return is_own(tile, seat) & (tile.unit != Unit.IDOL) and has_room(s, board, number)
        case Effect.ROTATE:
            return True
    return is_vacant(tile)


@compiled
def can_aim(
    s: TerakhState, board: Board, effect: Effect, reach: Reach, origin: int = 0, targets: int = 1
) -> bool:
    if effect == Effect.REVIVE and not s.players[s.active].reserve:
        return False
    for tile in in_reach(s, board, origin, reach):
        targets -= is_target(s, board, effect, reach, origin, tile)
        if targets == 0:
            return True
    return False


@compiled
def mark_targets(s: TerakhState, board: Board, mask: Array[bool]) -> None:
    effect, reach, origin = s.deed.effect, s.deed.reach, s.deed.origin
    for tile in in_reach(s, board, origin, reach):
        mask[on_tile(Verb.CHOOSE, tile)] = is_target(s, board, effect, reach, origin, tile)
    for tile in s.deed.targets[: s.deed.waiting]:
        mask[on_tile(Verb.CHOOSE, tile)] = False


@compiled
def choose_tile(s: TerakhState, t: Tables, tile: int) -> None:
    match s.deed.effect:
        case Effect.PLACE_INKA | Effect.PLACE_ORB | Effect.PLACE_ELDER:
            set_up(s, t, tile)
        case Effect.ATTACK | Effect.ATTACK_TWICE:
            name_target(s, t, tile)
        case Effect.REVIVE:
            ask(s, Phase.SIDE, Effect.REVIVE, tile)
        case Effect.ROTATE:
            ask(s, Phase.DIRECTION, Effect.ROTATE, tile)
        case Effect.SHOVE:
            aim(s, Effect.MOVE, Reach.ADJACENT, tile)
        case Effect.STRIDE:
            aim(s, Effect.MOVE, Reach.UP_TO_2, tile)
        case _:
            exchange(s, s.deed.origin, tile)
            resume_turn(s)


@compiled
def set_up(s: TerakhState, t: Tables, tile: int) -> None:
    if s.deed.effect == Effect.PLACE_ORB:
        take_orb(s, tile, s.players[s.active].clan)
    else:
        place(s, tile, Unit.GUARD if s.deed.effect == Effect.PLACE_INKA else Unit.ELDER, s.active)
    next_placement(s, t)


@compiled
def name_target(s: TerakhState, t: Tables, tile: int) -> None:
    """All targets are named before the first combat."""
    deed = s.deed
    for _ in range(2 if deed.effect == Effect.ATTACK_TWICE else 1):
        deed.targets[deed.waiting] = tile
        deed.waiting += 1
    deed.unnamed -= 1
    if deed.unnamed == 0:
        next_attack(s, t)
