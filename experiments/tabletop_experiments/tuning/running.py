"""A search for settings from its plan to its run folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from cmaes import CMA

from tabletop_agents.naming import imports_code
from tabletop_envs.formats import Format
from tabletop_envs.runtime import progress_bar
from tabletop_experiments import entrants, reports, run_folder
from tabletop_experiments.dependencies import inputs_of
from tabletop_experiments.parallel import Pool, check_pool, open_pool
from tabletop_experiments.resampling import Floats, Resampler
from tabletop_experiments.run_folder import Run
from tabletop_experiments.tournament.chunks import Chunk, play_chunk
from tabletop_experiments.tournament.plan import MOVE_LIMIT
from tabletop_experiments.tournament.running import play_in
from tabletop_experiments.tournament.tally import Tally
from tabletop_experiments.tuning.plan import GAMES, Panel, TuningPlan

KIND = "tuning"
#: For each generation so far: its contenders' "points", and their "results" as wins and leads.
FILE = "search.npz"
FORMAT = Format("tabletop-envs search", {}, [])
#: What a point of lead counts beside a win. It only decides between equal wins.
_TIE_BREAK = 1e-9


def tune(
    name: str,
    agent: str,
    against: Sequence[str] = (),
    games: int = GAMES.default,
    out: Path | str | None = None,
    *,
    vary: Sequence[str] = (),
    seed: int = 0,
    move_limit: float = MOVE_LIMIT.default,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Fit an agent's settings in about `games` games, as `tabletop tune` does.

    It gives what `--json` prints, and the same call resumes.
    """
    plan = TuningPlan.checked(name, agent, against, vary, games, seed, move_limit, options)
    return run_tuning(plan, out, workers, cluster, progress).data


def run_tuning(
    plan: TuningPlan,
    out: Path | str | None,
    workers: int | None,
    cluster: str | None,
    progress: bool,
) -> reports.Findings:
    check_pool(workers, cluster)
    with run_folder.open_run(out, KIND, plan) as run:
        plan = run.plan
        run.note_inputs(inputs_of((), entrants.files_named(plan.sources)))
        isolate = any(map(imports_code, (plan.agent, *plan.against)))
        with open_pool(plan.game, run.folder, workers, cluster, isolate=isolate) as pool:
            best, results = _search(run, pool, progress)
        best = run.record.setdefault("best", best)  # another version of the optimiser may differ
        run.seal(run.folder / FILE)
        panel = plan.confirmation(best)
        tally = play_in(run, panel, workers, cluster, progress)
        facts = {
            "game": plan.game,
            "revision": plan.revision,
            "agent": plan.agent,
            "tuned": plan.agent_at(best),
            "settings": plan.settings_at(best),
            "start": {name: axis.start for name, axis in plan.axes.items()},
            **_confirmed(panel, tally),
            "games": plan.generations * plan.generation(0, [best] * plan.population).total,
            "confirmation_games": panel.total // panel.contenders,
            "generations": results[..., 0].mean(axis=1).tolist(),
            "forfeits": tally.forfeits_of(panel),
        }
        return reports.conclude(run, facts, reports.of_tuning(plan.options, facts))


def _search(run: Run[TuningPlan], pool: Pool, progress: bool) -> tuple[list[float], Floats]:
    """Gives the optimiser's final mean, and all results. It is told those on disk again."""
    plan, file = run.plan, run.folder / FILE
    bounds = np.array([axis.bounds() for axis in plan.axes.values()])
    optimiser = CMA(np.zeros(len(bounds)), 1.0, bounds, population_size=plan.population)
    points, results = (np.empty((0, plan.population, size)) for size in (len(bounds), 2))
    if file.exists():
        _, arrays = run_folder.load_arrays(file, FORMAT)
        shapes = {name: array.shape[1:] for name, array in arrays.items()}
        if shapes != {"points": points.shape[1:], "results": results.shape[1:]}:
            raise run_folder.lost(file, "is from another search")
        points, results = arrays["points"], arrays["results"]
    show = progress and len(points) < plan.generations
    for number in progress_bar(range(plan.generations), unit="generation", show=show):
        if number == len(points):
            optimiser.reseed_rng(np.random.SeedSequence([plan.seed, number]).generate_state(1)[0])
            asked = [optimiser.ask() for _ in range(plan.population)]
            found = _play(run, pool, plan.generation(number, asked))
            points, results = np.append(points, [asked], 0), np.append(results, [found], 0)
            run_folder.save_arrays(file, FORMAT, {}, {"points": points, "results": results})
        optimiser.tell([*zip(points[number], -results[number] @ (1, _TIE_BREAK), strict=True)])
    return optimiser.mean.tolist(), results


def _play(run: Run[TuningPlan], pool: Pool, panel: Panel) -> Floats:
    """[contenders, 2]: the share of wins, and the lead over the others' mean score."""
    totals, every = np.zeros((panel.contenders, 2)), range(panel.total)
    chunks = (Chunk(panel, every[at : at + panel.chunk]) for at in every[:: panel.chunk])
    for parts, inputs in pool.map(play_chunk, chunks):
        run.note_inputs(inputs)
        for played in parts:
            own = played.seated < panel.contenders
            others = (played.scores * ~own).sum(axis=1) / max(panel.seats - 1, 1)
            outcomes = np.transpose([played.wins[own], played.scores[own] - others])
            np.add.at(totals, played.seated[own], outcomes)
    return totals * panel.contenders / panel.total


def _confirmed(panel: Panel, tally: Tally) -> dict[str, Any]:
    totals = tally.arrays
    draws = Resampler(len(totals["games"]))

    def compared(wins: Floats, games: Floats) -> dict[str, Any]:
        tuned, given = draws.rate(wins[:, :2], games[:, :2]).T
        gain = draws.estimate(tuned - given)
        return draws.estimate(tuned).fields("win_rate") | {
            "before": draws.estimate(given)._asdict(),
            "gain": gain._asdict() | {"is_significant": draws.differs(gain)},
        }

    against = [
        {"name": name, **compared(totals["beat"][..., number], totals["met"][..., number])}
        for number, name in enumerate(panel.names)
        if number >= panel.contenders
    ]
    return compared(totals["won"], totals["played"]) | {"against": against}
