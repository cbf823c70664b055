"""A league from its choices to its run folder: the training runs, and then their trial."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from tabletop_agents.settings import Settings
from tabletop_envs.core.options import Integer, read_option, unknown
from tabletop_envs.runtime.progress import progress_bar
from tabletop_experiments import reports, run_folder
from tabletop_experiments.league import analysis
from tabletop_experiments.league.analysis import Facts
from tabletop_experiments.match import play_match
from tabletop_experiments.parallel import Call, check_pool, open_pool
from tabletop_experiments.tournament.plan import GAMES, MOST_AGENTS, Plan
from tabletop_experiments.tournament.running import Tournament
from tabletop_experiments.training import run_training
from tabletop_experiments.training.plan import SCHEMES, SEED, STEPS, TrainingPlan, snapshot_file

KIND = "league"
SEEDS = Integer(3, 1, 100, "runs of each scheme")
SNAPSHOTS = Integer(5, 1, 100, "rated snapshots of each run")
RATING_GAMES = 100
RESPONSE_GAMES = 10_000

_RESPONSE, _ANCHOR, _RATINGS = "response", "random", "ratings"


def run_league(
    name: str,
    steps: int,
    out: Path | str | None = None,
    *,
    schemes: Sequence[str] | None = None,
    against: str | None = None,
    seeds: int = SEEDS.default,
    seed: int = SEED.default,
    snapshots: int | None = None,
    games: int | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Facts:
    """Gives what `--json` prints. The same call resumes."""
    league = League.checked(
        name, steps, schemes, against, seeds, seed, snapshots, games, settings, options
    )
    return league.run(out, workers, cluster, progress).data


@dataclass(frozen=True)
class League:
    #: What all its runs have in common.
    training: TrainingPlan
    schemes: list[str]
    seeds: list[int]
    #: For each pair of snapshots, or for the best response.
    games: int

    @classmethod
    def checked(
        cls,
        game: str,
        steps: int = STEPS.default,
        schemes: Sequence[str] | None = None,
        against: str | None = None,
        seeds: int = SEEDS.default,
        seed: int = SEED.default,
        snapshots: int | None = None,
        games: int | None = None,
        settings: Mapping[str, Any] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> Self:
        given, seeds = dict(settings or {}), read_option("seeds", SEEDS, seeds)
        if against is None:
            names, usual_games, fixed = _checked_schemes(schemes), RATING_GAMES, {}
            kept = SNAPSHOTS.default if snapshots is None else snapshots
            kept = read_option("snapshots", SNAPSHOTS, kept)
        elif schemes is None and snapshots is None:
            names, usual_games, kept = [_RESPONSE], RESPONSE_GAMES, 0
            fixed = {"bots": [against], "bot_share": 1.0}
        else:
            raise ValueError("a best response plays one agent, so it has no schemes or snapshots")
        for key in {"latest_share", *fixed} & {*given}:
            raise ValueError(f"this league chooses the opponents, so {key} cannot be set")
        if (rated := len(names) * seeds * kept) >= MOST_AGENTS:
            raise ValueError(
                f"that makes {rated} snapshots to rate, and the limit is {MOST_AGENTS - 1}"
            )
        training = TrainingPlan.checked(
            game,
            steps,
            seed,
            Settings.read(given | fixed),
            options=options,
            against=_ANCHOR if against is None else against,
            snapshots=kept,
        )
        if training.options["num_players"] == 1:
            raise ValueError("a solo game has no opponents, so it has no league: use train")
        read_option("the last seed", SEED, seed + seeds - 1)
        games = read_option("games", GAMES, usual_games if games is None else games)
        return cls(training, names, [*range(seed, seed + seeds)], games)

    def run(
        self, out: Path | str | None, workers: int | None, cluster: str | None, progress: bool
    ) -> reports.Findings:
        check_pool(workers, cluster)
        training = self.training
        with run_folder.open_run(out, KIND, {"game": training.game, **asdict(self)}) as run:
            folder = run.folder.resolve()
            self._train(folder, workers, cluster, progress)
            schemes = [self._scheme(folder, scheme) for scheme in self.schemes]
            facts = {"game": training.game, "seats": training.options["num_players"]}
            facts |= {"steps": training.steps, "seeds": self.seeds, "against": training.against}
            facts |= {"schemes": schemes}
            if self.schemes == [_RESPONSE]:
                facts |= self._best_response(folder, schemes[0]["runs"], progress)
                return reports.conclude(run, facts, reports.of_response(facts))
            ratings = self._rate(folder, workers, cluster, progress)
            analysis.add_ratings(schemes, ratings, _ANCHOR, training.marks(training.snapshots))
            facts |= {"pairs": analysis.compare(schemes), "circles": ratings["circles"]}
            return reports.conclude(run, facts, reports.of_league(facts, ratings))

    def _train(
        self, folder: Path, workers: int | None, cluster: str | None, progress: bool
    ) -> None:
        plans = {
            folder / _run_name(scheme, seed): replace(
                self.training, seed=seed, scheme=scheme if scheme in SCHEMES else None
            )
            for seed in self.seeds
            for scheme in self.schemes
        }
        tasks = [(plan, out) for out, plan in plans.items() if not _record(out).get("is_complete")]
        if not tasks:
            return
        total = len(plans) * self.training.steps
        with (
            open_pool(folder, workers, cluster, isolate=False) as pool,
            progress_bar(total=total, unit="step", unit_scale=True, show=progress) as bar,
        ):

            def tick() -> None:
                curves = (_record(out).get("curve") for out in plans)
                bar.update(sum(curve[-1]["steps"] for curve in curves if curve) - bar.n)

            for _ in pool.map(_train_in_child, tasks, tick):
                tick()

    def _scheme(self, folder: Path, scheme: str) -> Facts:
        runs = []
        for seed in self.seeds:
            curve = [
                {"steps": p["steps"], "value": p["win_rate"], "low": p["low"], "high": p["high"]}
                for p in run_folder.read_run(folder / _run_name(scheme, seed))["curve"]
            ]
            runs.append({"name": _run_name(scheme, seed), "seed": seed, "curve": curve})
        return {"name": scheme, "curve": analysis.mean_curve(runs, "curve"), "runs": runs}

    def _rate(
        self, folder: Path, workers: int | None, cluster: str | None, progress: bool
    ) -> Facts:
        """One tournament of all the snapshots, two to a table, so that they share a scale."""
        if (record := _record(folder / _RATINGS)).get("is_complete"):
            return dict(record["findings"])
        training = self.training
        agents = {_ANCHOR: _ANCHOR} | {
            analysis.snapshot_name(name, steps): str(snapshot_file(folder / name, steps))
            for name in (_run_name(scheme, seed) for scheme in self.schemes for seed in self.seeds)
            for steps in training.marks(training.snapshots)
        }
        plan = Plan.checked(
            training.game, agents, self.games, training.seed, options=training.options, per_table=2
        )
        return Tournament(plan).run(folder / _RATINGS, workers, cluster, progress).data

    def _best_response(self, folder: Path, runs: list[Facts], progress: bool) -> Facts:
        """The best run is measured again on new games, as its lead may have been luck."""
        training, seats = self.training, self.training.options["num_players"]
        name = max(runs, key=lambda run: run["curve"][-1]["value"])["name"]
        agents = [str(folder / name), *[training.against] * (seats - 1)]
        seed = SEED.high + 1 + training.seed  # no run is measured with this one
        match = play_match(
            training.game, agents, self.games, seed, progress=progress, **training.options
        )
        return {
            "best_response": asdict(match.agents[0]) | {"name": name, "games": self.games},
            "exploitability_at_least": max(match.agents[0].low - 1 / seats, 0.0),
        }


def _checked_schemes(schemes: Sequence[str] | None) -> list[str]:
    names = [*SCHEMES] if schemes is None else [schemes] if isinstance(schemes, str) else [*schemes]
    for name in names:
        if name not in SCHEMES:
            raise ValueError(unknown("scheme", name, SCHEMES))
    if not names or len(set(names)) < len(names):
        raise ValueError("give at least one scheme, and each only once")
    return names


def _run_name(scheme: str, seed: int) -> str:
    return f"{scheme}-seed{seed}"


def _record(folder: Path) -> Facts:
    with contextlib.suppress(ValueError):
        return run_folder.read_run(folder)
    return {}


def _train_in_child(call: Call, task: tuple[TrainingPlan, Path]) -> None:
    call(_train_one, *task)


def _train_one(plan: TrainingPlan, out: Path) -> None:
    if not (out.parent / run_folder.RUN_FILE).exists():
        raise ValueError(
            f"a worker cannot see {out.parent}: a league needs a folder that all share"
        )
    run_training(plan, out, progress=False)
