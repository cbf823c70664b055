"""Train the shipped weights of `champion` again. See docs/champion.md."""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import tabletop_agents.games
from tabletop_agents.value import ValueAgent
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
#: A solo game is one long chain of the same seat's moves, which a result must travel back along.
_QUICK = {"variants": _SOLOS, "games": 32, "averaging": 2, "margin": 0.1, "temperature": 0.003}
_BOARDS = [{}] * 5 + [{"middle": 9}, {"middle": 16, "start": 7}, {"middle": 24}]
_MINDS = [{}] * 8 + _counts(3, 4, 6) + [{"knowledge": [0.8, 0.3]}, {"knowledge": [0.1, 0.6]}]
_ROUNDS = [{"max_rounds": rounds} for rounds in (6, 9, 12, 16)]

STAGES = {
    "tectonica": Stage("tectonica", 200_000, {"variants": _BOARDS}, ships="champion"),
    "terra": Stage("terra", 50_000, {"variants": _MINDS}, ships="champion"),
    "unearth-duel": Stage("unearth", 40_000, {}, ships="champion-duel"),
    "unearth": Stage("unearth", 4_000, {"variants": _counts(3, 4)}, "unearth-duel", "champion"),
    "terakh-duel": Stage("terakh", 24_000, {"variants": _ROUNDS}, ships="champion-duel"),
    "terakh": Stage(
        "terakh",
        2_000,
        {"variants": _counts(3, 3, 3, 4, 4, 5, 6, max_rounds=10)},
        "terakh-duel",
        "champion",
    ),
    "mars-duel": Stage(
        "terraforming_mars", 120_000, {"variants": _MAPS, "averaging": 6}, ships="champion-duel"
    ),
    "mars": Stage(
        "terraforming_mars",
        11_000,
        {"variants": _TABLES, "longest_game": 3000},
        "mars-duel",
        "champion",
    ),
    "mars-solo-start": Stage(
        "terraforming_mars", 14_000, {"variants": _SOLOS, "margin": 0.05}, "mars", num_players=1
    ),
    "mars-solo-middle": Stage(
        "terraforming_mars", 12_000, _QUICK | {"td_lambda": 0.93}, "mars-solo-start", num_players=1
    ),
    "mars-solo": Stage(
        "terraforming_mars",
        14_000,
        _QUICK | {"td_lambda": 0.88, "consolation": 0},
        "mars-solo-middle",
        "champion-solo",
        1,
    ),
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
