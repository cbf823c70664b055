"""An experiment from its plan to its run folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tabletop_experiments import reports, run_folder
from tabletop_experiments.effect.dealing import DealtRound, RedealtRound
from tabletop_experiments.effect.plan import EffectPlan, effect_plan
from tabletop_experiments.parallel import check_pool
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.plan import GAMES, MOVE_LIMIT
from tabletop_experiments.tournament.running import play_in

KIND = "effect"


def measure_effects(
    name: str,
    of: str,
    agent: str = "champion",
    games: int = GAMES.default,
    out: Path | str | None = None,
    *,
    only: Sequence[str] = (),
    seed: int = 0,
    move_limit: float = MOVE_LIMIT.default,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Measure what each card or faction is worth, as `tabletop effect` does.

    Each is dealt in about `games` games. It gives what `--json` prints, and the same call resumes.
    """
    plan = effect_plan(name, of, agent, only, games, seed, move_limit, options)
    return run_effect(plan, out, workers, cluster, progress).data


def run_effect(
    plan: EffectPlan,
    out: Path | str | None,
    workers: int | None,
    cluster: str | None,
    progress: bool,
) -> reports.Findings:
    from tabletop_experiments.effect.analysis import facts_of  # workers need no SciPy

    check_pool(workers, cluster)
    with run_folder.open_run(out, KIND, plan) as run:
        plan = run.plan
        kind = RedealtRound if plan.counts_later_deals else DealtRound
        tally = play_in(run, plan, workers, cluster, progress, kind)
        facts = {
            "game": plan.game,
            "revision": plan.revision,
            "of": plan.of,
            "agent": plan.names[0],
            "games": plan.total,
            "deals": plan.deals,
            "truncated": tally.truncated,
            "forfeits": tally.forfeits_of(plan),
            **facts_of(plan, run.folder / results.FILE),
        }
        return reports.conclude(run, facts, reports.of_effects(plan.options, facts))
