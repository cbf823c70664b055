"""When an Idol can use a power from its table, and what follows."""

from tabletop_envs.core import Array, compiled
from tabletop_envs.games.terakh.actions import BORROWED, POWER
from tabletop_envs.games.terakh.board import holds, is_own, mods_of, neighbours
from tabletop_envs.games.terakh.deeds import aim, ask, can_aim
from tabletop_envs.games.terakh.elders import is_wounded
from tabletop_envs.games.terakh.powers import CLAN_OF_POWER, FIRST_POWER, POWERS, POWERS_END, Power
from tabletop_envs.games.terakh.rounds import draw
from tabletop_envs.games.terakh.state import Clan, Effect, Orb, Phase, TerakhState, Unit
from tabletop_envs.games.terakh.tables import Board, Tables


@compiled
def mark_powers(s: TerakhState, t: Tables, mask: Array[bool]) -> None:
    for player in s.players[: s.num_players]:
        orb = s.orbs[player.clan]
        if holds(s, s.active, orb):
            actions = POWER if orb.acts_as == player.clan else BORROWED
            for number in range(FIRST_POWER[orb.acts_as], POWERS_END[orb.acts_as]):
                if (t.costs[number].mods <= mods_of(orb)) & (t.costs[number].mana <= s.mana):
                    mask[actions[number]] = can_use(s, t.boards[s.board], orb, POWERS[number])


@compiled
def can_use(s: TerakhState, board: Board, orb: Orb, power: Power) -> bool:
    match power.effect:
        case Effect.DRAW:
            return s.deck.size > 0 and not orb.is_spent
        case Effect.HEAL:
            return is_wounded(s, s.active) and is_beside_elder(s, board, orb.tile)
        case Effect.BORROW:
            return True
    return can_aim(s, board, power.effect, power.reach, orb.tile, power.targets)


@compiled
def is_beside_elder(s: TerakhState, board: Board, tile: int) -> bool:
    for other in neighbours(board, tile):
        if s.tiles[other].unit == Unit.ELDER and is_own(s.tiles[other], s.active):
            return True
    return False


@compiled
def power_of(action: int) -> tuple[Clan, int]:
    """The Orb whose Idol acts, and the number of the power."""
    if action in BORROWED:
        return Clan.SHADE, action - BORROWED.start
    return CLAN_OF_POWER[action - POWER.start], action - POWER.start


@compiled
def use_power(s: TerakhState, t: Tables, action: int) -> None:
    clan, number = power_of(action)
    orb, power = s.orbs[clan], POWERS[number]
    s.mana -= t.costs[number].mana
    match power.effect:
        case Effect.DRAW:
            orb.is_spent = True
            draw(s, s.active)
        case Effect.HEAL:
            s.players[s.active].hit_points += 1
        case Effect.BORROW:
            ask(s, Phase.ORB, Effect.BORROW, orb.tile)
        case _:
            aim(s, power.effect, power.reach, orb.tile, power.targets)
