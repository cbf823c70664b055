"""Terakh's actions. Those on tiles come last, tile by tile, so a smaller board has fewer."""

from enum import IntEnum

from tabletop_envs.core import Actions, compiled
from tabletop_envs.core.words import title
from tabletop_envs.games.terakh.powers import FIRST_POWER, POWER_NAMES
from tabletop_envs.games.terakh.state import HAND_CARDS, MOST_TILES, PANEL_TILES, Card, Clan


class Verb(IntEnum):
    """What an action does with its tile."""

    CHOOSE = 0
    MOVE = 1
    ATTACK = 2
    FLIP = 3
    ACQUIRE = 4


VERBS = len(Verb)
_PHRASES = "{}", "move {}", "attack with {}", "flip {}", "acquire with {}"


def tile_name(tile: int) -> str:
    """The panel's letter and the tile's number, such as B12."""
    panel, number = divmod(tile, PANEL_TILES)
    return f"{'ABCDEF'[panel]}{number}"


ACTIONS = Actions()
END_TURN = ACTIONS.one("end turn")
PASS = ACTIONS.one("pass")
SHIELD = ACTIONS.one("Shield")
ROTATE = ACTIONS.one("rotate")
CLOCKWISE = ACTIONS.one("clockwise")
ANTICLOCKWISE = ACTIONS.one("anticlockwise")
REVIVE = ACTIONS.one("revive")
GUARD_SIDE = ACTIONS.one("Guard side up")
READY_SIDE = ACTIONS.one("Ready side up")
CAST = ACTIONS.add("cast", (f"cast {title(Card(card))}" for card in HAND_CARDS))
ORB = ACTIONS.add("orb", (f"{title(clan)} Orb" for clan in Clan))
A_MOD = ACTIONS.add("A-mod", (f"A-mod for {title(clan)}" for clan in Clan))
D_MOD = ACTIONS.add("D-mod", (f"D-mod for {title(clan)}" for clan in Clan))
POWER = ACTIONS.add("idol", POWER_NAMES)
BORROWED = ACTIONS.add(
    "borrowed", (f"Shade as {name}" for name in POWER_NAMES[: FIRST_POWER[Clan.SHADE]])
)
ON_TILE = ACTIONS.add(
    "tiles", (phrase.format(tile_name(tile)) for tile in range(MOST_TILES) for phrase in _PHRASES)
)


@compiled
def on_tile(verb: Verb, tile: int) -> int:
    return ON_TILE[tile * VERBS + verb]


@compiled
def tile_of(action: int) -> int:
    return (action - ON_TILE.start) // VERBS


@compiled
def verb_of(action: int) -> Verb:
    return Verb((action - ON_TILE.start) % VERBS)
