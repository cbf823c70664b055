"""Tectonica's actions."""

from collections.abc import Iterable

from tabletop_envs.core import Actions
from tabletop_envs.games.tectonica.dice import FIRST_ROLL, RUNS, SETS, faces_of

VOLCANO_FACES = 4, 5
EARTHQUAKE_NUMBERS = 1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12


def spelled(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces)) or "none"


ACTIONS = Actions()
KEEP = ACTIONS.add("keep", (f"keep {spelled(faces_of(kept))}" for kept in SETS[:FIRST_ROLL]))
STOP_ROLLING = ACTIONS.one("stop rolling")
RIDGE = ACTIONS.add("ridge", (f"ridge {spelled(range(low, low + size))}" for low, size in RUNS))
VOLCANO = ACTIONS.add("volcano", (f"volcano with a {face}" for face in VOLCANO_FACES))
ADVANCE = ACTIONS.one("advance")
EARTHQUAKE = ACTIONS.add("earthquake", (f"earthquake on {number}" for number in EARTHQUAKE_NUMBERS))
NO_EARTHQUAKE = ACTIONS.one("no earthquake")
