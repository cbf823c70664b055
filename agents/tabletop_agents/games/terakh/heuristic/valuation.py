"""What units, attacks and places are worth to the active player, counted in beaten Inkas."""

from typing import Annotated

from tabletop_envs.core import MAX_SEATS, Array, Range, Record, array_of, clamp, compiled
from tabletop_envs.games.terakh.board import (
    distance,
    in_reach,
    is_enemy,
    is_own,
    is_vacant,
    lies_on,
    mods_of,
    neighbours,
    orb_held_on,
    panel_of,
    tile_count,
)
from tabletop_envs.games.terakh.combat import can_give_mod, defence_modifier
from tabletop_envs.games.terakh.state import (
    DIE,
    RUNES,
    Clan,
    Reach,
    TerakhState,
    TileNumber,
    Unit,
)
from tabletop_envs.games.terakh.tables import Tables


class Settings(Record):
    #: A hit point of an enemy Elder, and of the own one.
    wound: float
    guard: float
    #: An Idol, beyond its Inka, and a Mod.
    idol: float
    mod: float
    #: Standing next to an enemy Elder. It fades with distance.
    hunt: float
    #: An Inka that is revived, and a card in hand.
    revive: float
    card: float


class Elders(Record):
    """Where they stand."""

    is_placed: bool
    own: TileNumber
    count: Annotated[int, Range(0, MAX_SEATS)]
    enemies: Annotated[Array[TileNumber], MAX_SEATS]


#: The part of an attack's value that being in a position to make it has.
THREAT = 0.45
#: The part of an own hit point that a way of getting at the Elder puts at risk.
EXPOSURE = 0.08
RUNE = 0.1
_CHANCES: Array[float] = array_of(
    float,
    [
        sum(a + edge > d for a in range(DIE) for d in range(DIE)) / DIE**2
        for edge in range(-DIE, DIE + 1)
    ],
)


@compiled
def chance_of(edge: int) -> float:
    """That an attack wins, when its modifiers are so much higher than the defence's."""
    return _CHANCES[clamp(edge, -DIE, DIE) + DIE]


@compiled
def find_elders(s: TerakhState, elders: Elders) -> None:
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if tile.unit == Unit.ELDER and tile.owner == s.active:
            elders.is_placed, elders.own = True, number
        elif tile.unit == Unit.ELDER:
            elders.enemies[elders.count] = number
            elders.count += 1


@compiled
def steps_to_prey(s: TerakhState, t: Tables, elders: Elders, tile: int) -> int:
    steps = tile_count(s)
    for elder in elders.enemies[: elders.count]:
        steps = min(steps, distance(t.boards[s.board], elder, tile))
    return max(steps, 1)


@compiled
def loss_of(s: TerakhState, w: Settings, number: int, seat: int) -> float:
    """How much it matters to a seat that this unit is beaten. A last hit point counts most."""
    tile = s.tiles[number]
    if tile.unit == Unit.ELDER:
        point = w.guard if tile.owner == seat else w.wound
        return point * (1 + 1 / s.players[tile.owner].hit_points ** 2)
    if tile.unit == Unit.IDOL:
        return 1 + w.idol + w.mod * mods_of(s.orbs[orb_held_on(s, number)])
    return 1.0


@compiled
def attack_value(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, attacker: int, bonus: int, target: int
) -> float:
    """Units beside an Elder matter more: they threaten it, or they shelter it."""
    prize = loss_of(s, w, target, s.active)
    if s.tiles[target].unit != Unit.ELDER:
        prize += w.hunt / (1 + steps_to_prey(s, t, elders, target))
        if elders.is_placed and distance(t.boards[s.board], elders.own, target) == 1:
            prize += w.guard / 2
    if is_own(s.tiles[attacker], s.active) and can_give_mod(s):
        prize += w.mod
    return prize * chance_of(bonus - defence_modifier(s, t, attacker, target))


@compiled
def usual_reach(clan: Clan) -> Reach:
    if clan == Clan.RANGER:
        return Reach.AT_2
    return Reach.PANEL if clan == Clan.SORCERESS else Reach.ADJACENT


@compiled
def place_value(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, unit: int, tile: int
) -> float:
    """What it would be worth for the unit that is on tile `unit` to stand on `tile`."""
    kind = s.tiles[unit].unit
    if kind == Unit.ELDER:
        return shelter_value(s, t, w, unit, tile)
    if kind != Unit.IDOL:
        return inka_value(s, t, w, elders, unit, t.attack[kind], tile)
    orb = s.orbs[orb_held_on(s, unit)]
    reach, steps = usual_reach(orb.acts_as), steps_to_prey(s, t, elders, tile)
    if reach == Reach.AT_2:
        steps = abs(steps - 2) + 1
    elif reach == Reach.PANEL:
        for elder in elders.enemies[: elders.count]:
            steps = 1 if panel_of(elder) == panel_of(tile) else steps
    bonus = t.attack[kind] * orb.a_mods
    return w.hunt / steps + THREAT * best_attack(s, t, w, elders, unit, bonus, tile, reach)


@compiled
def inka_value(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, unit: int, bonus: int, tile: int
) -> float:
    board = t.boards[s.board]
    value = w.hunt / steps_to_prey(s, t, elders, tile)
    value += THREAT * best_attack(s, t, w, elders, unit, bonus, tile, Reach.ADJACENT)
    if is_enemy(s.tiles[unit], s.active):
        return value
    if elders.is_placed and distance(board, elders.own, tile) == 1:
        value += w.guard * EXPOSURE * 3
    for orb in s.orbs:
        value += THREAT * w.idol * lies_on(orb, tile)
    for rune in RUNES:
        value += RUNE * (s.runes[panel_of(tile)][rune] == tile)
    return value


@compiled
def best_attack(
    s: TerakhState,
    t: Tables,
    w: Settings,
    elders: Elders,
    unit: int,
    bonus: int,
    tile: int,
    reach: Reach,
) -> float:
    best = 0.0
    for target in in_reach(s, t.boards[s.board], tile, reach):
        if target != unit and is_enemy(s.tiles[target], s.active):
            best = max(best, attack_value(s, t, w, elders, unit, bonus, target))
    return best


@compiled
def shelter_value(s: TerakhState, t: Tables, w: Settings, elder: int, tile: int) -> float:
    """Less for each open side, and for each enemy that is near or has the tile in range."""
    board, exposure = t.boards[s.board], 0.0
    for other in neighbours(board, tile):
        exposure += other == elder or is_vacant(s.tiles[other])
    for number, enemy in enumerate(s.tiles[: tile_count(s)]):
        if is_enemy(enemy, s.active) and enemy.unit != Unit.ELDER:
            steps = max(distance(board, tile, number), 1)
            if enemy.unit == Unit.IDOL and steps > 1:
                reach = usual_reach(orb_held_on(s, number))
                steps = 1 if tile in in_reach(s, board, number, reach) else steps
            exposure += 4 / steps**2
    return -w.guard * EXPOSURE * exposure


@compiled
def position_value(s: TerakhState, t: Tables, w: Settings) -> float:
    """Of where all the active player's units stand."""
    elders, value = Elders(), 0.0
    find_elders(s, elders)
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if is_own(tile, s.active):
            value += place_value(s, t, w, elders, number, number)
    return value
