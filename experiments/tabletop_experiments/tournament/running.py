"""A tournament from its plan to its run folder."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabletop_envs.core import unknown
from tabletop_envs.runtime import progress_bar
from tabletop_experiments import entrants, reports, run_folder, transcripts
from tabletop_experiments.dependencies import Inputs, inputs_of
from tabletop_experiments.parallel import check_pool, open_pool
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.chunks import Chunk, Played, play_chunk, use_roster
from tabletop_experiments.tournament.journal import FILE as TALLY_FILE
from tabletop_experiments.tournament.journal import Journal
from tabletop_experiments.tournament.plan import GAMES, MOVE_LIMIT, Entrants, Plan
from tabletop_experiments.tournament.roster import Roster, Round
from tabletop_experiments.tournament.tally import Tally

KIND = "tournament"


def run_tournament(
    name: str,
    agents: Entrants,
    games: int = GAMES.default,
    out: Path | str | None = None,
    *,
    seed: int = 0,
    move_limit: float = MOVE_LIMIT.default,
    by: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Rate agents as `tabletop tournament` does. Every line-up plays `games` games.

    It gives what `--json` prints, and the same call resumes.
    """
    tournament = Tournament(Plan.checked(name, agents, games, seed, move_limit, options), by)
    return tournament.run(out, workers, cluster, progress).data


@dataclass(frozen=True)
class Tournament:
    plan: Plan
    #: A column of the results to give win rates by.
    by: str | None = None

    def __post_init__(self) -> None:
        if self.by is not None:
            columns = results.Layout.of(self.plan.setup()).columns
            if self.by not in columns:
                raise ValueError(unknown("column of the results", self.by, columns, most=60))

    def run(
        self, out: Path | str | None, workers: int | None, cluster: str | None, progress: bool
    ) -> reports.Findings:
        from tabletop_experiments.tournament.analysis import Analysis  # workers need no SciPy

        check_pool(workers, cluster)
        with run_folder.open_run(out, KIND, self.plan) as run:
            plan, rows = run.plan, run.folder / results.FILE
            analysis = Analysis(plan, play_in(run, plan, workers, cluster, progress))
            facts: dict[str, Any] = analysis.facts() | {"revision": plan.revision}
            replies = transcripts.count_replies(run.folder / transcripts.FILE)
            facts["agents"] = [agent | replies.get(agent["name"], {}) for agent in facts["agents"]]
            if self.by is not None:
                facts |= {"by": self.by, "groups": analysis.groups(rows, self.by)}
            return reports.conclude(run, facts, reports.of_tournament(plan.options, facts))


def play_in(
    run: run_folder.Run[Any],
    plan: Plan,
    workers: int | None,
    cluster: str | None,
    progress: bool,
    kind: type[Round] = Round,
) -> Tally:
    """Fill a run's folder with these games, and seal their files."""
    tally_file = run.folder / TALLY_FILE
    run.note_inputs(inputs_of((), entrants.files_named(plan.sources)))
    if run.record["is_complete"] and not tally_file.exists():
        raise run_folder.lost(tally_file, "is gone")
    tally = play(plan, run.folder, workers, cluster, progress, run.note_inputs, kind)
    run.seal(run.folder / results.FILE, tally_file, *run.folder.glob(transcripts.FILE))
    return tally


def play(
    plan: Plan,
    folder: Path,
    workers: int | None,
    cluster: str | None,
    progress: bool,
    note_inputs: Callable[[Inputs], None] = lambda _: None,
    kind: type[Round] = Round,
) -> Tally:
    """Play the games that the folder does not have yet."""

    def noted(chunks: Iterable[tuple[list[Played], Inputs]]) -> Iterator[list[Played]]:
        for chunk, inputs in chunks:
            note_inputs(inputs)
            transcripts.append(transcript, [row for played in chunk for row in played.transcript])
            yield chunk
            bar.update(sum(len(played.deal) for played in chunk))

    journal = Journal(folder, plan)
    if not journal.is_full:
        roster, done = Roster(plan), journal.tally.games
        use_roster(roster)
        if not done:  # this also compiles the game once, before any worker starts
            journal.tally.arrays["timing"] += roster.time_compiled_agents()
        layout = journal.fitted(results.Layout.of(roster.setup, kind.EXTRAS))
        every, size, transcript = range(plan.total), roster.chunk, folder / transcripts.FILE
        tasks = (Chunk(plan, every[at : at + size], layout, kind) for at in every[done::size])
        transcripts.keep_first(transcript, done)
        is_concurrent = any(agent.concurrency > 1 for agent in roster.agents)
        if is_concurrent and workers is None and cluster is None:
            workers = 1  # each would make that many calls, and a provider would refuse them
        with (
            open_pool(plan.game, folder, workers, cluster, isolate=bool(roster.guarded)) as pool,
            progress_bar(total=plan.total, initial=done, unit="game", show=progress) as bar,
        ):
            journal.record(layout.header, noted(pool.map(play_chunk, tasks)))
    journal.publish()
    return journal.tally
