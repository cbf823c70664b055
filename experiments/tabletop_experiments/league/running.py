"""A league from its choices to its run folder: the training runs, and then their trial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from tabletop_agents.settings import Settings
from tabletop_envs import Setup
from tabletop_envs.core import Integer, read_option, unknown
from tabletop_envs.formats import reading
from tabletop_experiments import entrants, reports, run_folder
from tabletop_experiments.league import analysis
from tabletop_experiments.league.analysis import Facts
from tabletop_experiments.league.trainers import train_all
from tabletop_experiments.parallel import check_pool
from tabletop_experiments.tournament.plan import GAMES, MOST_AGENTS, Plan
from tabletop_experiments.tournament.running import Tournament
from tabletop_experiments.training.evaluation import evaluate
from tabletop_experiments.training.plan import SCHEMES, SEED, STEPS, TrainingPlan, snapshot_file
from tabletop_experiments.training.running import conditions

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
    device: str = "auto",
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Facts:
    """Compare schemes of self-play, or train a best response, as `tabletop league` does.

    It gives what `--json` prints, and the same call resumes.
    """
    league = League.checked(
        name, steps, schemes, against, seeds, seed, snapshots, games, settings, options, device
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
        device: str = "auto",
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
        if Setup(game, options or {}).num_players == 1:
            raise ValueError("a solo game has no opponents, so it has no league: use train")
        training = TrainingPlan.checked(
            game,
            steps,
            seed,
            Settings.read(given | fixed),
            options=options,
            against=[_ANCHOR if against is None else against],
            snapshots=kept,
            device=device,
        )
        read_option("the last seed", SEED, seed + seeds - 1)
        games = read_option("games", GAMES, usual_games if games is None else games)
        return cls(training, names, [*range(seed, seed + seeds)], games)

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self:
        own = {key: settings[key] for key in ("schemes", "seeds", "games")}
        return cls(TrainingPlan.read(settings["training"]), **own)

    def as_json(self) -> dict[str, Any]:
        return {"game": self.game, **vars(self), "training": self.training.as_json()}

    def like(self, stored: Self) -> Self:
        return replace(self, training=self.training.like(stored.training))

    def under(self, revision: int) -> Self:
        return replace(self, training=self.training.under(revision))

    game = property(lambda self: self.training.game)
    sources = property(lambda self: self.training.sources)

    def run(
        self, out: Path | str | None, workers: int | None, cluster: str | None, progress: bool
    ) -> reports.Findings:
        check_pool(workers, cluster)
        with run_folder.open_run(out, KIND, self) as run:
            league, training, folder = run.plan, run.plan.training, run.folder.resolve()
            plans = {
                folder / _run_name(scheme, seed): replace(
                    training, seed=seed, scheme=scheme if scheme in SCHEMES else None
                )
                for seed in league.seeds
                for scheme in league.schemes
            }
            curves = train_all(folder, plans, workers, cluster, progress)
            schemes = [league._scheme(scheme, curves) for scheme in league.schemes]
            facts = {"game": training.game, "seats": training.options["num_players"]}
            facts |= {"steps": training.steps, "seeds": league.seeds, **conditions(training)}
            facts |= {"against": training.against[0], "schemes": schemes}
            if league.schemes == [_RESPONSE]:
                facts |= league._best_response(folder, schemes[0]["runs"])
                return reports.conclude(run, facts, reports.of_response(facts))
            ratings = league._rate(folder, workers, cluster, progress)
            analysis.add_ratings(schemes, ratings, _ANCHOR, training.marks(training.snapshots))
            facts |= {"pairs": analysis.compare(schemes), "circles": ratings["circles"]}
            return reports.conclude(run, facts, reports.of_league(facts, ratings))

    def _scheme(self, scheme: str, curves: Mapping[str, list[Facts]]) -> Facts:
        runs = []
        for seed in self.seeds:
            curve = [
                {"steps": p["steps"], "value": p["win_rate"], "low": p["low"], "high": p["high"]}
                for p in curves[_run_name(scheme, seed)]
            ]
            runs.append({"name": _run_name(scheme, seed), "seed": seed, "curve": curve})
        return {"name": scheme, "curve": analysis.mean_curve(runs, "curve"), "runs": runs}

    def _rate(
        self, folder: Path, workers: int | None, cluster: str | None, progress: bool
    ) -> Facts:
        """One tournament of all the snapshots, two to a table, so that they share a scale."""
        training, options = self.training, self.training.evaluation_setup().options
        network = getattr(training.settings, "network", "")
        named = f":network={network}" * (":" in network)  # for workers on other computers
        agents = {_ANCHOR: _ANCHOR} | {
            analysis.snapshot_name(name, steps): f"{snapshot_file(folder / name, steps)}{named}"
            for name in (_run_name(scheme, seed) for scheme in self.schemes for seed in self.seeds)
            for steps in training.marks(training.snapshots)
        }
        plan = Plan.checked(
            self.game, agents, self.games, training.seed, options=options, per_table=2
        )
        _follow_move(folder / _RATINGS, plan)
        ratings = Tournament(plan.under(training.revision))
        return ratings.run(folder / _RATINGS, workers, cluster, progress).data

    def _best_response(self, folder: Path, runs: list[Facts]) -> Facts:
        """The best run is measured again on new games, as its lead may have been luck."""
        training, setup = self.training, self.training.evaluation_setup()
        name = max(runs, key=lambda run: run["curve"][-1]["value"])["name"]
        agent, opponent = training.load([str(folder / name), *training.against], setup)
        seed = SEED.high + 1 + training.seed  # no run is measured with this one
        best = evaluate(setup, agent, opponent, self.games, seed)
        return {
            "best_response": {"name": name, **best},
            "exploitability_at_least": max(best["low"] - 1 / setup.num_players, 0.0),
        }


def _follow_move(ratings: Path, plan: Plan) -> None:
    """The ratings name the snapshots by their whole paths, and the league's folder may move."""
    if (ratings / run_folder.RUN_FILE).exists():
        record = run_folder.read_run(ratings)
        with reading(ratings / run_folder.RUN_FILE):
            settings = record["settings"]
            pairs = zip(settings["agents"], plan.agents, strict=True)
            moved = {entrants.FILE + old: entrants.FILE + new for old, new in pairs}
            sources = {moved.get(name, name): sha for name, sha in settings["sources"].items()}
        settings |= {"agents": plan.agents, "sources": sources}
        run_folder.write_run(ratings, record)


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
