"""The best tile for each effect, and what it gains."""

from tabletop_agents.games.terakh.heuristic.valuation import (
    Elders,
    Settings,
    attack_value,
    chance_of,
    inka_value,
    place_value,
    position_value,
    shelter_value,
)
from tabletop_envs.core import Record, compiled, uniform
from tabletop_envs.games.terakh.board import (
    exchange,
    in_reach,
    is_enemy,
    is_own,
    neighbours,
    panel_of,
    rotate,
)
from tabletop_envs.games.terakh.combat import attack_modifier, defence_modifier
from tabletop_envs.games.terakh.deeds import is_target
from tabletop_envs.games.terakh.state import Effect, Reach, TerakhState, Unit
from tabletop_envs.games.terakh.tables import Tables

NO_USE = -1000.0
#: Chance that is added to a choice's value, to break ties.
NOISE = 0.01
#: The part of a fresh Inka's place that counts, since it has still to act from there.
ARRIVAL = 0.5


class Trial(Record):
    s: TerakhState


@compiled
def best_aim(
    s: TerakhState,
    t: Tables,
    w: Settings,
    elders: Elders,
    effect: Effect,
    reach: Reach,
    origin: int,
    targets: int = 1,
) -> tuple[float, int]:
    """The best tile, and the gain from it and from as many others as are to be named."""
    board, choice = t.boards[s.board], -1
    best = second = third = NO_USE
    for tile in in_reach(s, board, origin, reach):
        if is_target(s, board, effect, reach, origin, tile):
            if tile in s.deed.targets[: s.deed.waiting]:
                continue
            gain = gain_of(s, t, w, elders, effect, origin, tile) + NOISE * uniform(s)
            third = max(third, min(second, gain))
            second = max(second, min(best, gain))
            if gain > best or choice < 0:
                best, choice = max(best, gain), tile
    return best + second * (targets > 1) + third * (targets > 2), choice


@compiled
def gain_of(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, effect: Effect, origin: int, tile: int
) -> float:
    match effect:
        case Effect.PLACE_INKA | Effect.PLACE_ORB:
            return opening_value(s, t, effect, tile)
        case Effect.PLACE_ELDER:
            return shelter_value(s, t, w, tile, tile)
        case Effect.ATTACK | Effect.ATTACK_TWICE:
            bonus = attack_modifier(s, t, origin)
            value = attack_value(s, t, w, elders, origin, bonus, tile)
            misses = 1 - chance_of(bonus - defence_modifier(s, t, origin, tile))
            return value * (1 + misses * (effect == Effect.ATTACK_TWICE))
        case Effect.REVIVE:
            spot = inka_value(s, t, w, elders, elders.own, t.attack[Unit.READY], tile)
            return w.revive * (1 + ARRIVAL * spot)
        case Effect.ROTATE:
            return max(rotation_gain(s, t, w, tile, True), rotation_gain(s, t, w, tile, False))
        case Effect.SWAP | Effect.SWAP_WITH_INKA:
            return exchange_gain(s, t, w, origin, tile)
        case Effect.SHOVE:
            return best_step(s, t, w, elders, Reach.ADJACENT, tile)
        case Effect.STRIDE:
            return best_step(s, t, w, elders, Reach.UP_TO_2, tile)
    return step_gain(s, t, w, elders, origin, tile)


@compiled
def opening_value(s: TerakhState, t: Tables, effect: Effect, tile: int) -> float:
    """Inkas keep together, away from dead ends. The Idol stands among its own."""
    around = neighbours(t.boards[s.board], tile)
    value = min(len(around), 3) + uniform(s) * (effect == Effect.PLACE_INKA)
    for other in around:
        value += 0.5 * is_own(s.tiles[other], s.active)
        value -= is_enemy(s.tiles[other], s.active) * (effect == Effect.PLACE_ORB)
    return value


@compiled
def best_step(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, reach: Reach, origin: int
) -> float:
    board, best = t.boards[s.board], NO_USE
    for tile in in_reach(s, board, origin, reach):
        if is_target(s, board, Effect.MOVE, reach, origin, tile):
            best = max(best, step_gain(s, t, w, elders, origin, tile))
    return best


@compiled
def step_gain(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, origin: int, tile: int
) -> float:
    """Another clan's Inka is moved for what that does to the own units' places."""
    if is_enemy(s.tiles[origin], s.active):
        return exchange_gain(s, t, w, origin, tile)
    return place_value(s, t, w, elders, origin, tile) - place_value(s, t, w, elders, origin, origin)


@compiled
def exchange_gain(s: TerakhState, t: Tables, w: Settings, one: int, other: int) -> float:
    trial = Trial()
    trial.s = s
    exchange(trial.s, one, other)
    return position_value(trial.s, t, w) - position_value(s, t, w)


@compiled
def rotation_gain(s: TerakhState, t: Tables, w: Settings, tile: int, is_clockwise: bool) -> float:
    trial = Trial()
    trial.s = s
    rotate(trial.s, panel_of(tile), is_clockwise)
    return position_value(trial.s, t, w) - position_value(s, t, w)
