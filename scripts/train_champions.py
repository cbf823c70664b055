"""Train the shipped weights of `champion` again. See docs/champion.md."""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import tabletop_agents.games
from tabletop_agents.value import ValueAgent
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_MODULES, CATALOG, PROJECTS
from tabletop_envs.games.terraforming_mars.terms import Module
from tabletop_experiments.training import train


class Stage(NamedTuple):
    """A run of `tabletop train --algorithm value`."""

    game: str
    games: int
    settings: dict[str, Any]
    #: The stage whose weights it starts from.
    start: str | None = None
    #: The file that it makes, if it is the last of its line.
    ships: str | None = None
    num_players: int = 2


def _counts(*counts: int, **options: Any) -> list[dict[str, Any]]:
    return [{"num_players": count, **options} for count in counts]


def _slower(learning_rate: float, **settings: Any) -> dict[str, Any]:
    return {"learning_rate": learning_rate, "averaging": 8, **settings}


_MAPS = [{}] * 9 + [{"draft": True}, {"board": "hellas"}, {"board": "elysium"}]
_ALL = dict.fromkeys(("prelude", "venus", "turmoil", "colonies"), True)
_TABLES = [
    *_counts(4, 4, 4, 2, **_ALL),
    *_counts(2, 3, board="hellas", **_ALL),
    *_counts(5, board="elysium", **_ALL),
    *_counts(2, prelude=True, colonies=True),
    *_counts(2, prelude=True, venus=True, board="elysium"),
    *_counts(3, corporate_era=False, beginner=True),
    *_counts(4, prelude=True),
]
_SOLOS = [{}] * 5 + [
    _ALL,
    {"prelude": True, "board": "hellas"},
    {"solo_goal": "tr63", "venus": True, "board": "elysium"},
]
_WITH_ACTIONS = [
    CATALOG[number].name
    for number in PROJECTS
    if CATALOG[number].action and CARD_MODULES[number] in (Module.BASE, Module.CORPORATE_ERA)
]
#: A network learns what an action is worth only by owning the card. So some games give them away.
_SALES = [{"changes": {name: {"cost": 0} for name in _WITH_ACTIONS[n::4]}} for n in range(4)]
#: It passes over these even when they are free, so in other games they bring points too.
_SHUNNED = (
    "Business Network",
    "Caretaker Contract",
    "Equatorial Magnetizer",
    "Extreme-Cold Fungus",
    "Ironworks",
    "Ore Processor",
    "Power Infrastructure",
    "Protected Habitats",
    "Space Mirrors",
    "Steelworks",
    "Symbiotic Fungus",
    "Underground Detonations",
    "Water Splitting Plant",
)
_SLOW = "Ants", "Security Fleet", "Tardigrades"
_BRIBES = {
    "changes": {name: {"cost": 0, "points": 2} for name in _SHUNNED}
    | {name: {"cost": 0, "points": 1, "points_per": 1} for name in _SLOW}
}
_BOARDS = [{}] * 5 + [{"middle": 9}, {"middle": 16, "start": 7}, {"middle": 24}]
_MINDS = [{}] * 8 + _counts(3, 4, 6) + [{"knowledge": [0.8, 0.3]}, {"knowledge": [0.1, 0.6]}]
#: Among themselves at a large table, networks learn only to defend. Duels keep them attacking.
_SKIRMISHES = {
    "variants": _counts(2, 4, 2, 3, 2, 4, 2, 3, 2, 4, 2, 5, 2, 4, 2, 6, max_rounds=14),
    "games": 128,
    "learning_rate": 3e-4,
    "margin": 1,
}
_PATIENT = _slower(4e-4, games=256, td_lambda=0.3, batch_size=1024, variants=_MINDS)
_PATIENT_WIDE = _PATIENT | _slower(6e-4, averaging=5, width=256)
_FOR_POINTS = _slower(5e-4, td_lambda=0.6, margin=1.5)
_CROWDED_DIGS = _slower(6e-4, averaging=4, td_lambda=0.7, margin=1.5, variants=_counts(3, 4))
_CALM = {"td_lambda": 0.65, "learning_rate": 6e-4, "averaging": 6}
_SOLO = {"variants": _SOLOS, "td_lambda": 0.7, "margin": 1, "temperature": 0.012}
_CALM_SOLO = _SOLO | _slower(7e-4, averaging=6, td_lambda=0.6)
_AT_TABLES = {"variants": _TABLES, "longest_game": 3000}
_WIDE = _slower(8e-4, width=256, games=128, averaging=5, td_lambda=0.65)
_WIDER = _WIDE | {"width": 512, "games": 192, "batch_size": 1024, "averaging": 4}
_MARS = "terraforming_mars"

STAGES = {
    "tectonica": Stage("tectonica", 400_000, {"variants": _BOARDS}, ships="champion"),
    "terra-start": Stage("terra", 30_000, {"variants": _MINDS}),
    "terra-narrow": Stage("terra", 64_000, _PATIENT, "terra-start"),
    "terra-wide": Stage("terra", 80_000, _PATIENT_WIDE, "terra-narrow"),
    "terra": Stage("terra", 128_000, _PATIENT_WIDE, "terra-wide", "champion"),
    "unearth-start": Stage("unearth", 40_000, {}),
    "unearth-more": Stage("unearth", 30_000, _slower(7e-4), "unearth-start"),
    "unearth-narrow": Stage("unearth", 24_000, _FOR_POINTS, "unearth-more"),
    "unearth-duel": Stage(
        "unearth", 80_000, _WIDE | {"margin": 1.5}, "unearth-narrow", "champion-duel"
    ),
    "unearth": Stage("unearth", 8_000, _CROWDED_DIGS, "unearth-narrow", "champion", 4),
    "terakh-start": Stage("terakh", 72_000, {}),
    "terakh-wide": Stage("terakh", 72_000, _WIDE, "terakh-start"),
    "terakh-duel": Stage("terakh", 128_000, _WIDER, "terakh-wide", "champion-duel"),
    "terakh": Stage("terakh", 4_000, _SKIRMISHES, "terakh-start", "champion", 4),
    "mars-start": Stage(_MARS, 120_000, {"variants": _MAPS, "averaging": 6}),
    "mars-narrow": Stage(_MARS, 36_000, _CALM | {"variants": _MAPS + _SALES}, "mars-start"),
    "mars-duel": Stage(
        _MARS, 128_000, _WIDE | {"variants": [*_MAPS, _BRIBES]}, "mars-narrow", "champion-duel"
    ),
    "mars-tables": Stage(_MARS, 11_000, _AT_TABLES, "mars-start"),
    "mars": Stage(_MARS, 20_000, _WIDE | _AT_TABLES, "mars-duel", "champion"),
    "mars-solo-start": Stage(_MARS, 80_000, _SOLO, "mars-tables", None, 1),
    "mars-solo-narrow": Stage(_MARS, 56_000, _CALM_SOLO, "mars-solo-start", None, 1),
    "mars-solo": Stage(_MARS, 96_000, _SOLO | _WIDE, "mars-solo-narrow", "champion-solo", 1),
}


def run(name: str, folder: Path, workers: int | None) -> Path:
    """A stage that is finished is kept, and one that was stopped goes on."""
    stage = STAGES[name]
    train(
        f"{stage.game}_v0",
        stage.games,
        folder / name,
        seed=1,
        algorithm="value",
        settings=stage.settings,
        against="heuristic" if stage.num_players > 1 else None,
        eval_games=200,
        start_from=stage.start and run(stage.start, folder, workers),
        workers=workers,
        progress=True,
        num_players=stage.num_players,
    )
    return folder / name


def main() -> None:
    shipped = [name for name, stage in STAGES.items() if stage.ships]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=shipped)
    parser.add_argument("--out", type=Path, default=Path("runs/champions"))
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    stage, games = STAGES[given.name], Path(tabletop_agents.games.__file__).parent
    agent = ValueAgent.load(run(given.name, given.out, given.workers))
    agent.save(games / stage.game / "weights" / f"{stage.ships}.npz", np.float16)


if __name__ == "__main__":
    main()
