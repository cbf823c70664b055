"""Unearth's actions. Each phase has a range of its own, and a *choice* is a place in it."""

from enum import IntEnum

from tabletop_envs.core import Actions, Array, array_of
from tabletop_envs.core.words import title
from tabletop_envs.games.unearth.components import (
    D8,
    MOST_PLAYERS,
    RUIN_NAMES,
    RUINS,
    Card,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import DIRECTIONS, HEX_NAMES
from tabletop_envs.games.unearth.state import SITES, Phase

NO_MORE_CARDS = len(Card)
TOKEN = len(Wonder)
END_TURN, ONCE_MORE = range(2)


class Throw(IntEnum):
    KEEP = 0
    ANCIENT_MAP = 1
    SHATTERED_EDIFICE = 2


DIE_NAMES = "d4", "d6a", "d6b", "d6c", "d8"
#: Players by their places clockwise from the one who decides.
OWNERS = "my", *(f"player +{places}'s" for places in range(1, MOST_PLAYERS))
_SIZES = "d4", "d6", "d8"
_SITES = [f"site {site + 1}" for site in range(SITES)]
_VALUES = range(1, D8 + 1)

_NAMES = {
    Phase.PLAY_CARD: [*(f"play {title(card)}" for card in Card), "play no more cards"],
    Phase.TARGET_DIE: [f"target {owner} {die}" for owner in OWNERS for die in DIE_NAMES],
    Phase.NAME_VALUE: [f"re-roll every {value}" for value in _VALUES],
    Phase.LIFT_DIE: [f"lift {die}" for die in DIE_NAMES],
    Phase.EXCAVATE: [f"roll {size} on {site}" for size in _SIZES for site in _SITES],
    Phase.EXPEDITION_DIE: [f"throw {size}" for size in _SIZES],
    Phase.EXCAVATE_AGAIN: ["end the turn", "excavate again"],
    Phase.THROW_AGAIN: ["keep the throw", "use Ancient Map", "use Shattered Edifice"],
    Phase.EXPEDITION_SITE: [f"put it on {site}" for site in _SITES],
    Phase.MODIFY: [f"make it {value}" for value in _VALUES],
    Phase.TAKE_STONE: [f"take {colour.name.lower()}" for colour in Stone],
    Phase.PLACE_STONE: [f"place on {name}" for name in HEX_NAMES],
    Phase.CHOOSE_RING: [f"fill the {direction} ring" for direction in DIRECTIONS],
    Phase.BUILD_WONDER: [*(f"build {title(wonder)}" for wonder in Wonder), "take a token"],
    Phase.TAKE_RUIN: [f"take Ruin {name}" for name in RUIN_NAMES[:RUINS]],
}

ACTIONS = Actions()
FIRST_ACTION: Array[int] = array_of(
    int, [ACTIONS.add(p.name.lower(), _NAMES[p]).start for p in Phase]
)
PLACE = ACTIONS.ranges["place_stone"]
