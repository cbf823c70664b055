"""The actions in the Idols' tables, here called powers. `house` has what they cost."""

from typing import Annotated

from tabletop_envs.core import Array, Range, Record, array_of
from tabletop_envs.core.words import title
from tabletop_envs.games.terakh.state import MOST_TARGETS, Clan, Effect, Reach


class Power(Record):
    effect: Effect
    reach: Reach
    targets: Annotated[int, Range(0, MOST_TARGETS)]


def _power(effect: Effect, reach: Reach = Reach.ADJACENT, targets: int = 1) -> Power:
    return Power(effect=effect, reach=reach, targets=targets)


#: The Shade comes last, so that the powers it can borrow are the first ones.
_TABLES = {
    Clan.GUARDIAN: {
        "move": _power(Effect.MOVE),
        "attack": _power(Effect.ATTACK),
    },
    Clan.HYDRA: {
        "move": _power(Effect.MOVE),
        "attack": _power(Effect.ATTACK),
        "attack two": _power(Effect.ATTACK, targets=2),
        "attack three": _power(Effect.ATTACK, targets=3),
        "change places": _power(Effect.SWAP_WITH_INKA, Reach.ANYWHERE),
    },
    Clan.KEEPER: {
        "move": _power(Effect.MOVE),
        "attack": _power(Effect.ATTACK),
        "draw": _power(Effect.DRAW),
        "shove": _power(Effect.SHOVE),
        "heal": _power(Effect.HEAL),
    },
    Clan.RANGER: {
        "move": _power(Effect.MOVE),
        "attack": _power(Effect.ATTACK, Reach.AT_2),
        "run": _power(Effect.MOVE, Reach.UP_TO_3),
        "attack twice": _power(Effect.ATTACK_TWICE, Reach.AT_2),
        "attack far": _power(Effect.ATTACK, Reach.AT_3),
    },
    Clan.SORCERESS: {
        "move": _power(Effect.MOVE),
        "attack": _power(Effect.ATTACK, Reach.PANEL),
        "revive": _power(Effect.REVIVE),
        "attack for less": _power(Effect.ATTACK, Reach.PANEL),
        "attack anywhere": _power(Effect.ATTACK, Reach.ANYWHERE),
    },
    Clan.SHADE: {
        "move": _power(Effect.MOVE_PAST_UNITS, Reach.UP_TO_2),
        "attack": _power(Effect.ATTACK),
        "change places": _power(Effect.SWAP),
        "borrow": _power(Effect.BORROW),
    },
}

POWER_NAMES = tuple(f"{title(clan)}: {name}" for clan, table in _TABLES.items() for name in table)
POWERS: Array[Power] = array_of(Power, [p for table in _TABLES.values() for p in table.values()])
_CLANS = [clan for clan, table in _TABLES.items() for _ in table]
CLAN_OF_POWER: Array[Clan] = array_of(Clan, _CLANS)
#: By clan: the number of its first power, and of the one after its last.
FIRST_POWER: Array[int] = array_of(int, [_CLANS.index(clan) for clan in Clan])
POWERS_END: Array[int] = array_of(int, [FIRST_POWER[clan] + len(_TABLES[clan]) for clan in Clan])
