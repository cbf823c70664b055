"""A study: one or more runs, described by a small TOML file. See docs/studies.md."""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from tabletop_envs import Setup
from tabletop_envs.core import is_integer, unknown
from tabletop_envs.formats import read_toml, reading
from tabletop_envs.runtime import find_game
from tabletop_experiments import reports, run_folder
from tabletop_experiments.effect.plan import effect_plan
from tabletop_experiments.effect.running import run_effect
from tabletop_experiments.league import League
from tabletop_experiments.mistakes import is_mistake
from tabletop_experiments.parallel import check_pool
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.running import Tournament
from tabletop_experiments.training import TrainingPlan, run_training
from tabletop_experiments.tuning.plan import TuningPlan
from tabletop_experiments.tuning.running import run_tuning

KIND = "study"
FORMAT_VERSION = 1
MOST_BYTES = 1_000_000


class Runner(NamedTuple):
    plan: Any
    #: Takes the plan, the folder, the workers, the cluster and whether to show progress.
    run: Callable[[Any, Path, int | None, str | None, bool], reports.Findings]


def _tournament(by: str | None = None, **keys: Any) -> Runner:
    checked = Tournament(Plan.checked(**keys), by)
    return Runner(checked.plan, lambda plan, *rest: replace(checked, plan=plan).run(*rest))


def _league(**keys: Any) -> Runner:
    return Runner(League.checked(**keys), League.run)


def _effect(**keys: Any) -> Runner:
    return Runner(effect_plan(**keys), run_effect)


def _tune(**keys: Any) -> Runner:
    return Runner(TuningPlan.checked(**keys), run_tuning)


def _train(**keys: Any) -> Runner:
    start_from = keys.pop("from", None)
    return Runner(TrainingPlan.checked(**keys, start_from=start_from), run_training)


_EVERY_RUN = "command", "game", "options", "seed"
#: For each command: what checks a run, and its other keys.
_COMMANDS: dict[str, tuple[Callable[..., Runner], tuple[str, ...]]] = {
    "tournament": (_tournament, ("agents", "games", "move_limit", "by")),
    "effect": (_effect, ("of", "only", "agent", "games", "move_limit")),
    "tune": (_tune, ("agent", "against", "vary", "games", "move_limit")),
    "league": (
        _league,
        ("steps", "schemes", "against", "seeds", "snapshots", "games", "settings", "device"),
    ),
    "train": (
        _train,
        ("algorithm", "steps", "settings", "against", "eval_games", "threads", "from", "device"),
    ),
}
_RUN_KEYS = [*dict.fromkeys([*_EVERY_RUN, *(k for _, keys in _COMMANDS.values() for k in keys)])]
_NEEDED = {"tournament": ("agents",), "effect": ("of",), "tune": ("agent",)}
_STUDY_KEYS = "format_version", "title", "runs"
_WHOLE_NUMBERS = "seed", "games", "steps", "seeds", "snapshots", "eval_games", "threads"
_SHAPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(
        ("command", "game", "title", "algorithm", "by", "from", "device", "of", "agent"),
        (str, "text in quotes"),
    ),
    **dict.fromkeys(("options", "settings", "runs"), (dict, "a table")),
    "agents": (list | dict, "a list of agents, or a table of labels and agents"),
    "against": (str | list, "an agent in quotes, or for train and tune a list of them"),
    **dict.fromkeys(("only", "vary"), (str | list, "a name in quotes, or a list of them")),
    "schemes": (list, "a list"),
}


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    #: By the name of its folder, which is "" for a file that has no `runs` table.
    runs: dict[str, Runner]

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Check every run, so that a mistake in the last shows before the first is played."""
        path = Path(path)
        try:
            top = _checked_keys(
                read_toml(path, MOST_BYTES, "a study"), [*_STUDY_KEYS, *_RUN_KEYS], "a study"
            )
            version = top.pop("format_version", None)
            if not is_integer(version) or version != FORMAT_VERSION:
                raise ValueError(
                    f"it needs the line format_version = {FORMAT_VERSION}"
                    if version is None
                    else f"this release reads format_version = {FORMAT_VERSION}, not {version!r}"
                )
            title, runs = top.pop("title", path.stem), top.pop("runs", None)
            return cls(
                path.stem, title, {"": _runner({}, top)} if runs is None else _runners(top, runs)
            )
        except ValueError as error:
            if not is_mistake(error):
                raise
            raise ValueError(f"{path}: {error}") from None

    def run(
        self,
        out: Path | str | None = None,
        workers: int | None = None,
        cluster: str | None = None,
        progress: bool = False,
    ) -> reports.Findings:
        """Runs that are finished are kept, so a run can be added to the file later."""
        check_pool(workers, cluster)
        folder = Path("runs", self.name) if out is None else Path(out)
        title = reports.Heading(self.title, 1)
        if "" in self.runs:
            plan, carry_out = self.runs[""]
            _, alone = carry_out(plan, folder, workers, cluster, progress)
            run = run_folder.Run(folder, run_folder.read_run(folder), plan)
            return reports.conclude(run, run.record["findings"], [title, *alone])
        with run_folder.open_run(folder, KIND, _Named(self.name)) as run:
            newest = {plan.game: find_game(plan.game).revision for plan, _ in self.runs.values()}
            with reading(folder / run_folder.RUN_FILE):  # so that its runs can be compared
                revisions = newest | run.record.get("revisions", {})
                for game in newest:
                    Setup(game, {}, revisions[game])
            run.update(is_complete=False, revisions=revisions)
            facts: dict[str, Any] = {}
            summary: list[reports.Block] = []
            blocks: list[reports.Block] = []
            for number, (name, (plan, carry_out)) in enumerate(self.runs.items(), 1):
                if progress:
                    print(f"Run {number} of {len(self.runs)}: {name}", file=sys.stderr)
                facts[name], (heading, finding, *rest) = carry_out(
                    plan.under(revisions[plan.game]), folder / name, workers, cluster, progress
                )
                assert isinstance(heading, reports.Heading)
                assert isinstance(finding, reports.Paragraph)
                summary.append(reports.Paragraph(f"{name}: {finding.text}"))
                blocks += [reports.Heading(f"{name}: {heading.text}", 1), finding, *rest]
            return reports.conclude(
                run, {"title": self.title, "runs": facts}, [title, *summary, *blocks]
            )


@dataclass(frozen=True)
class _Named:
    """The plan of a study's folder. Its runs have their own."""

    study: str
    sources: ClassVar[dict[str, str]] = {}

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self:
        return cls(**settings)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def like(self, stored: Self) -> Self:
        return self


def _checked_keys(given: Mapping[str, Any], valid: list[str], owner: str) -> dict[str, Any]:
    checked = dict(given)
    for key, value in given.items():
        if key not in valid:
            raise ValueError(unknown(f"key of {owner}", key, valid))
        if key in _SHAPES and not isinstance(value, _SHAPES[key][0]):
            raise ValueError(f"{key} must be {_SHAPES[key][1]}, not {value!r:.60}")
        if key in _WHOLE_NUMBERS and isinstance(value, float) and value.is_integer():
            checked[key] = int(value)  # 1e6
        if key in ("command", "game", "algorithm"):
            checked[key] = value.strip().lower()
    return checked


def _runners(shared: dict[str, Any], runs: dict[str, Any]) -> dict[str, Runner]:
    runners: dict[str, Runner] = {}
    unused = set(shared)
    for name, own in runs.items():
        try:
            if not re.fullmatch(r"\w[\w-]{0,79}", name) or not isinstance(own, dict):
                raise ValueError("a run is a table, with a name of letters, digits, - and _")
            if name.casefold() in map(str.casefold, runners):
                raise ValueError(
                    "another run's name differs only in case, so they would share a folder"
                )
            runners[name] = _runner(shared, own)
            unused -= {*_keys_of(shared | own)}
        except ValueError as error:
            if not is_mistake(error):
                raise
            raise ValueError(f"in [runs.{name}], {error}") from None
    if not runners:
        raise ValueError("runs is empty")
    if unused:
        raise ValueError(f"no command of this study takes the key {min(unused)}")
    return runners


def _keys_of(run: Mapping[str, Any]) -> list[str]:
    run = _checked_keys(run, _RUN_KEYS, "a run")
    if "command" not in run:
        raise ValueError(f"command is missing: give one of {', '.join(_COMMANDS)}")
    if run["command"] not in _COMMANDS:
        raise ValueError(unknown("command", run["command"], _COMMANDS))
    return [*_EVERY_RUN, *_COMMANDS[run["command"]][1]]


def _runner(shared: dict[str, Any], own: dict[str, Any]) -> Runner:
    """A run takes the shared keys that its command has. Its options and settings add to theirs."""
    valid = _keys_of(shared | own)
    command = _checked_keys(shared | own, _RUN_KEYS, "a run")["command"]
    keys = {key: value for key, value in shared.items() if key in valid}
    for key, value in _checked_keys(own, valid, command).items():
        keys[key] = keys.get(key, {}) | value if key in ("options", "settings") else value
    for needed in ("game", *_NEEDED.get(command, ())):
        if needed not in keys:
            raise ValueError(f"{needed} is missing")
    return _COMMANDS[keys.pop("command")][0](**keys)
