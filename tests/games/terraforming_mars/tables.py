"""Setting up Terraforming Mars by name, and reading the result."""

from collections import Counter
from types import SimpleNamespace

from tabletop_envs.games.terraforming_mars.state import NEUTRAL_DELEGATES, PLAYER_DELEGATES
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, Op
from tests.mars_vectors.comparing import merged
from tests.mars_vectors.positions import (
    PARTY_NAMES,
    RESOURCES,
    load_position,
    read_position,
    resume,
)

_PLAYER = {
    "tr": 20,
    "tr_raised": False,
    "corporation": "Beginner Corporation",
    "stock": dict.fromkeys(RESOURCES, 0),
    "production": dict.fromkeys(RESOURCES, 0),
    "hand": [],
    "played": [],
    "resources": {},
    "used": [],
    "lobby": 1,
    "reserve": 6,
    "party_action_used": False,
    "fleets": 1,
}
_POSITION = {
    "phase": "action",
    "generation": 1,
    "temperature": -30,
    "oxygen": 0,
    "first_player": 0,
    "actions_taken": 0,
    "passed": [],
    "tiles": {},
    "land_claims": {},
    "milestones": {},
    "awards": [],
}
THARSIS_SEA = ["04", "06", "07", "13", "28", "32", "33", "34", "43", "44", "45", "63"]
HELLAS_SEA = ["03", "08", "14", "21", "26", "27", "34", "35", "36", "43", "44", "46"]


def player(corporation="Beginner Corporation", *, makes=None, **facts):
    """Resources are given by name, as in `mc=10, makes={"heat": 2}`."""
    stock = {name: facts.pop(name) for name in RESOURCES if name in facts}
    return merged(
        _PLAYER, {"corporation": corporation, "stock": stock, "production": makes or {}, **facts}
    )


def seas(names):
    return {name: {"type": "ocean"} for name in names}


def tile(kind, owner):
    return {"type": kind, "owner": owner}


TERRAFORMED = {"temperature": 8, "oxygen": 14, "tiles": seas(THARSIS_SEA[:9])}


def senate(ruling="Greens", chairman="neutral", parties=None, **events):
    """`parties` lists the owners of delegates. The first leads, and the first party dominates."""
    parties = parties or {"Unity": ["neutral"]}
    seated = {name: {"delegates": Counter(map(str, parties.get(name, ())))} for name in PARTY_NAMES}
    for name, owners in parties.items():
        seated[name]["leader"] = owners[0]
    return {
        "ruling": ruling,
        "dominant": next(iter(parties)),
        "chairman": chairman,
        "parties": seated,
        **events,
    }


def moon(*owners, track=None, **facts):
    """An active colony tile with these seats' colonies. Its marker starts as low as it can be."""
    return {"owners": [*owners], "track": max(1, len(owners)) if track is None else track, **facts}


INACTIVE = {"owners": []}


def game(*players, options=None, start=(Op.ACT,), **facts):
    """A position in which seat 0 is to act, unless `start` names other tasks."""
    position = {**_POSITION, "players": list(players), **facts}
    options = {
        "players": len(players),
        "prelude": True,
        "venus": True,
        "world_government": False,
        **(options or {}),
    }
    if "turmoil" in facts:
        options["turmoil"] = True
        _fill_reserves(position)
    if "colonies" in facts:
        options["colonies"] = True
    state = resume(load_position(options, position), *start, seat=0 if Op.ACT in start else NEUTRAL)
    state.check()
    return state


def _fill_reserves(position):
    given = position["turmoil"]

    def seated(owner):
        in_parties = sum(party["delegates"][str(owner)] for party in given["parties"].values())
        return in_parties + (given["chairman"] == owner)

    given["neutral_reserve"] = NEUTRAL_DELEGATES - seated("neutral")
    for seat, one in enumerate(position["players"]):
        one["reserve"] = PLAYER_DELEGATES - one["lobby"] - seated(seat)


def play(state, *moves):
    for move in moves:
        state.apply(move)
    state.check()
    return state


def moves(state, verb=""):
    """The legal actions by name. With a verb, what follows it in those that start with it."""
    names = map(state.action_name, state.legal_actions())
    return {name.removeprefix(verb).strip() for name in names if name.startswith(verb)}


def seat(state, number=0):
    """A player as `read_position` gives it, with its stock at the top level too."""
    found = read_position(state)["players"][number]
    return SimpleNamespace(**found, **found["stock"], makes=found["production"])
