"""Terakh: take the action that gains most for its mana, hunting Elders and sheltering its own."""

from tabletop_agents.games.terakh.heuristic.aims import NO_USE, best_aim, gain_of, rotation_gain
from tabletop_agents.games.terakh.heuristic.answers import choose_answer
from tabletop_agents.games.terakh.heuristic.valuation import (
    Elders,
    Settings,
    best_attack,
    find_elders,
    loss_of,
)
from tabletop_agents.heuristic import Heuristic
from tabletop_envs.core import Array, compiled
from tabletop_envs.games.terakh.actions import (
    A_MOD,
    ANTICLOCKWISE,
    CAST,
    CLOCKWISE,
    D_MOD,
    END_TURN,
    ON_TILE,
    ORB,
    PASS,
    READY_SIDE,
    REVIVE,
    ROTATE,
    Verb,
    on_tile,
    tile_of,
    verb_of,
)
from tabletop_envs.games.terakh.board import is_own, mods_of
from tabletop_envs.games.terakh.cards import has_rune_for
from tabletop_envs.games.terakh.idols import power_of
from tabletop_envs.games.terakh.powers import FIRST_POWER, POWERS, POWERS_END
from tabletop_envs.games.terakh.state import (
    HAND_CARDS,
    Card,
    Clan,
    Effect,
    Phase,
    Reach,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import Tables
from tabletop_envs.games.terakh.turn import (
    ACQUIRE_MANA,
    COMBAT_MANA,
    FLIP_MANA,
    MOVE_MANA,
    REVIVE_MANA,
    ROTATE_MANA,
)

#: An action must gain more than this, which is more than chance can add to it.
LEAST_GAIN = 0.04
#: What a free card is reckoned to cost, so that it can be ranked by gain for its mana.
CARD_MANA = 0.5


@compiled
def choose(s: TerakhState, t: Tables, w: Settings, mask: Array[bool]) -> int:
    elders, deed = Elders(), s.deed
    find_elders(s, elders)
    match s.phase:
        case Phase.TILE:
            _, tile = best_aim(s, t, w, elders, deed.effect, deed.reach, deed.origin)
            return on_tile(Verb.CHOOSE, tile)
        case Phase.SIDE:
            return READY_SIDE
        case Phase.DIRECTION:
            gain = rotation_gain(s, t, w, deed.origin, True)
            return CLOCKWISE if gain > rotation_gain(s, t, w, deed.origin, False) else ANTICLOCKWISE
        case Phase.ORB:
            return choose_orb(s, t, w, elders, mask)
        case Phase.ANSWER:
            return choose_answer(s, w, mask)
        case Phase.MOD:
            return choose_mod(s, mask)
    return choose_action(s, t, w, elders, mask)


@compiled
def choose_action(s: TerakhState, t: Tables, w: Settings, elders: Elders, mask: Array[bool]) -> int:
    best, choice = 0.0, END_TURN
    for action in range(END_TURN + 1, len(mask)):
        if mask[action]:
            gain, mana = action_gain(s, t, w, elders, action)
            if gain > LEAST_GAIN and gain / mana > best:
                best, choice = gain / mana, action
    return choice


@compiled
def action_gain(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, action: int
) -> tuple[float, float]:
    """What an action gains, and the mana that it takes."""
    if action in ON_TILE:
        return command_gain(s, t, w, elders, verb_of(action), tile_of(action))
    if action in CAST:
        return cast_gain(s, t, w, elders, Card(action - CAST.start)), CARD_MANA
    if action == REVIVE:
        return best_aim(s, t, w, elders, Effect.REVIVE, Reach.PORTALS, 0)[0], float(REVIVE_MANA)
    if action == ROTATE:
        return gain_of(s, t, w, elders, Effect.ROTATE, 0, elders.own), float(ROTATE_MANA)
    clan, number = power_of(action)
    if POWERS[number].effect == Effect.BORROW:
        return borrowing_gain(s, t, w, elders, number), float(t.costs[number].mana)
    return power_gain(s, t, w, elders, s.orbs[clan].tile, number), float(t.costs[number].mana)


@compiled
def command_gain(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, verb: Verb, tile: int
) -> tuple[float, float]:
    is_mine = is_own(s.tiles[tile], s.active)
    match verb:
        case Verb.MOVE:
            gain, _ = best_aim(s, t, w, elders, Effect.MOVE, Reach.ADJACENT, tile)
            return gain, float(MOVE_MANA)
        case Verb.ATTACK:
            gain, _ = best_aim(s, t, w, elders, Effect.ATTACK, Reach.ADJACENT, tile)
            return gain, float(COMBAT_MANA)
        case Verb.FLIP:
            return flip_gain(s, t, w, elders, tile) * is_mine, float(FLIP_MANA)
    return w.idol * is_mine, float(ACQUIRE_MANA)


@compiled
def flip_gain(s: TerakhState, t: Tables, w: Settings, elders: Elders, tile: int) -> float:
    """Get Ready for attacks, of which two are hoped for. It goes first if the mana is spare."""
    if s.tiles[tile].unit == Unit.READY:
        return NO_USE
    ready = best_attack(s, t, w, elders, tile, t.attack[Unit.READY], tile, Reach.ADJACENT)
    guard = best_attack(s, t, w, elders, tile, t.attack[Unit.GUARD], tile, Reach.ADJACENT)
    is_spare = s.mana > COMBAT_MANA and s.mana % COMBAT_MANA == FLIP_MANA
    return ready / COMBAT_MANA if is_spare and ready > guard else ready - guard


@compiled
def cast_gain(s: TerakhState, t: Tables, w: Settings, elders: Elders, card: Card) -> float:
    hand = s.players[s.active].hand
    match card:
        case Card.SURGE:
            return w.card if s.mana < COMBAT_MANA else NO_USE
        case Card.STRIDE:
            return best_aim(s, t, w, elders, Effect.STRIDE, Reach.ANYWHERE, 0)[0] - w.card / 2
        case Card.SHOVE:
            return best_aim(s, t, w, elders, Effect.SHOVE, Reach.ANYWHERE, 0)[0] - w.card / 2
        case Card.QUAKE:
            return best_aim(s, t, w, elders, Effect.ROTATE, Reach.PORTALS, 0)[0] - w.card / 2
        case Card.RALLY:
            return best_aim(s, t, w, elders, Effect.REVIVE, Reach.PORTALS, 0)[0]
        case Card.MEND:
            return w.guard
        case Card.WILD_RUNE:
            freed = 0
            for other in HAND_CARDS:
                freed += hand[other] * (not has_rune_for(s, t, s.active, other))
            return w.card * (freed - 1)
    return w.card * (s.deck.cards[s.deck.size - 1] != Card.WILD_RUNE)


@compiled
def power_gain(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, tile: int, number: int
) -> float:
    power = POWERS[number]
    if power.effect == Effect.DRAW:
        return w.card
    if power.effect == Effect.HEAL:
        return loss_of(s, w, elders.own, s.active)
    return best_aim(s, t, w, elders, power.effect, power.reach, tile, power.targets)[0]


@compiled
def best_strike(
    s: TerakhState, t: Tables, w: Settings, elders: Elders, clan: int, mana: int
) -> float:
    """The most that the Shade's Idol could gain by one attack from a clan's table."""
    shade, best = s.orbs[Clan.SHADE], 0.0
    for number in range(FIRST_POWER[clan], POWERS_END[clan]):
        cost = t.costs[number]
        is_attack = POWERS[number].effect in (Effect.ATTACK, Effect.ATTACK_TWICE)
        if is_attack and cost.mods <= mods_of(shade) and cost.mana <= mana:
            best = max(best, power_gain(s, t, w, elders, shade.tile, number))
    return best


@compiled
def borrowing_gain(s: TerakhState, t: Tables, w: Settings, elders: Elders, number: int) -> float:
    """Borrow for an attack that is better than two of the Shade's own."""
    best = 0.0
    for player in s.players[: s.num_players]:
        best = max(best, best_strike(s, t, w, elders, player.clan, s.mana - t.costs[number].mana))
    return (best - 2 * best_strike(s, t, w, elders, Clan.SHADE, s.mana)) / s.mana


@compiled
def choose_orb(s: TerakhState, t: Tables, w: Settings, elders: Elders, mask: Array[bool]) -> int:
    """Borrow the best attack. Pick up another clan's Orb before the own one."""
    best, choice = NO_USE, ORB.start
    for clan in Clan:
        if mask[ORB[clan]]:
            value = 0.0 if clan == s.players[s.active].clan else 1.0
            if s.deed.effect == Effect.BORROW:
                value = best_strike(s, t, w, elders, clan, s.mana)
            if value > best:
                best, choice = value, ORB[clan]
    return choice


@compiled
def choose_mod(s: TerakhState, mask: Array[bool]) -> int:
    """Build up the strongest Idol, with A-mods but for the second."""
    most, choice = -1, PASS
    for clan, orb in enumerate(s.orbs):
        if mask[A_MOD[clan]] and mods_of(orb) > most:
            most, choice = mods_of(orb), D_MOD[clan] if mods_of(orb) == 1 else A_MOD[clan]
    return choice


HEURISTIC = Heuristic(
    "terakh_v0",
    choose,
    Settings,
    search={"stages": 2, "scale": 0.7},
    wound=4.0,
    guard=3.0,
    idol=1.0,
    mod=0.3,
    hunt=2.0,
    revive=1.0,
    card=0.8,
)
