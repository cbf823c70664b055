"""A game with and without a designer's changes, over the same deals."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from tabletop_envs import Setup, State
from tabletop_envs.core import Changes, Integer, checked_seed, read_option
from tabletop_envs.runtime import AgentLike, Arena, as_agent, find_game, paired, progress_bar
from tabletop_experiments.match import name_of
from tabletop_experiments.parallel import Call, check_pool, open_pool
from tabletop_experiments.resampling import FEWEST_BLOCKS, Floats

GAMES = Integer(1000, 2, 10**12, "deals, each played with and without the changes")
#: Deals are added up in this many independent groups at most.
_BLOCKS = 250
#: The deals of one task.
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 64, 1000


@dataclass(frozen=True)
class Measure:
    """`low` and `high` bound a 95% interval of the difference.

    A value is None if there is nothing to count, such as the wins with a banned card.
    """

    name: str
    is_share: bool
    printed: float | None
    changed: float | None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    #: With at most a 5% chance that any measure of the comparison is called so in error.
    is_significant: bool = False


@dataclass(frozen=True)
class Comparison:
    """What `compare` gives: the changes in words, and what they did to each measure."""

    game: str
    #: In sentences.
    changes: list[str]
    agent: str
    games: int
    measures: list[Measure]


class _Key(NamedTuple):
    name: str
    is_share: bool = False


class _Task(NamedTuple):
    game: str
    agent: AgentLike
    options: Mapping[str, Any]
    seed: int
    blocks: int
    deals: range


#: [printed or changed, 2, blocks]: a measure's sums, and the numbers of their terms.
_Sums = dict[_Key, Floats]


def compare(
    name: str,
    agent: AgentLike = "heuristic",
    games: int = GAMES.default,
    seed: int = 0,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """The agent plays every seat. `changes` is among the options.

    An agent that is given as an object, and not by its name, plays in this process.
    """
    games, setup = read_option("games", GAMES, games), Setup(name, options)
    option, changes = changes_option(name), setup.options["changes"]
    if not changes:
        raise ValueError("nothing differs from the printed game: give changes, as -o changes=FILE")
    check_pool(workers, cluster)
    options |= {"num_players": setup.num_players, "changes": changes}
    as_agent(agent, setup)  # so that a wrong one is refused before any worker starts
    task = partial(_Task, name, agent, options, checked_seed(seed) % 2**64, min(games, _BLOCKS))
    every, size = range(games), min(max(games // 16, _FEWEST_AT_ONCE), _MOST_AT_ONCE)
    tasks = (task(every[at : at + size]) for at in every[::size])
    if not isinstance(agent, str) or (games <= size and cluster is None):
        workers, cluster = 1, None
    sums: _Sums = {}
    with (  # a pool is known by its run's folder, and a comparison has none
        open_pool(name, Path(uuid.uuid4().hex), workers, cluster, isolate=False) as pool,
        progress_bar(total=games, unit="deal", leave=False, show=progress) as bar,
    ):
        for part in pool.map(_call_play, tasks):
            sums |= {key: sums.get(key, 0) + found for key, found in part.items()}
            bar.update(min(size, games - bar.n))
    keys = [key for key in sums if _occurs(key, sums[key])]
    measures = [_measure(key, sums[key], len(keys)) for key in keys]
    return Comparison(name, option.sentences(changes), name_of(agent), games, measures)


def changes_option(name: str) -> Changes:
    option = find_game(name).options.get("changes")
    if not isinstance(option, Changes):
        raise ValueError(f"{name} has no numbers that can be changed")
    return option


def _call_play(call: Call, task: _Task) -> _Sums:
    return call(_play, task)


def _play(task: _Task) -> _Sums:
    sums: _Sums = defaultdict(partial(np.zeros, (2, 2, task.blocks)))
    seats, changes = task.options["num_players"], task.options["changes"]
    subjects = dict.fromkeys(name.partition(":")[0] for name in changes)
    schedule = paired(task.seed, [[0] * seats], 1, task.deals)
    for version, some in enumerate((None, changes)):
        setup = Setup(task.game, {**task.options, "changes": some})
        arena = Arena(setup, len(task.deals), [as_agent(task.agent, setup)]).start(schedule).play()
        for row, deal in enumerate(task.deals):
            for key, values in _observed(arena.get_state(row), subjects):
                sums[key][version, :, deal % task.blocks] += sum(values), len(values)
    return dict(sums)


def _observed(end: State, subjects: Collection[str]) -> Iterator[tuple[_Key, list[Any]]]:
    seats, wins, scores = range(end.num_players), end.win_shares(), sorted(end.scores())
    summaries, lists = [end.summary(seat) for seat in seats], end.setup.game.summary_lists
    names = [
        {name for key, value in summary.items() for name in _names(value, key in lists)}
        for summary in summaries
    ]
    for subject in subjects:
        yield _Key(f"seats with {subject}", True), [subject in own for own in names]
        yield _Key(f"wins with {subject}", True), [wins[n] for n in seats if subject in names[n]]
    yield _Key("wins of seat 0", True), wins[:1]
    yield _Key("truncated games", True), [end.is_truncated]
    yield _Key("decisions"), [end.record.steps]
    yield _Key("score"), scores
    yield _Key("winning margin"), [scores[-1] - second for second in scores[-2:-1]]
    for key, value in summaries[0].items():
        if not isinstance(value, str):
            yield _Key(key.replace("_", " ")), [summary[key] for summary in summaries]


def _names(value: Any, is_list: bool) -> list[Any]:
    return value.split(", ") if is_list else [value]


def _occurs(key: _Key, sums: Floats) -> bool:
    """A measure that is 0 throughout is left out, unless it is a share of wins."""
    return bool(sums[:, 1 if key.name.startswith("wins") else 0].any())


def _measure(key: _Key, sums: Floats, tests: int) -> Measure:
    """Student's interval for the difference of two ratios, with a block of pairs as one term.

    Most pairs of games may agree by chance, so two imagined pairs differ as unrelated games do.
    """
    amounts, counts = sums[:, 0], sums[:, 1]
    totals = counts.sum(axis=1)
    means = amounts.sum(axis=1) / np.maximum(totals, 1)
    before, after = (float(means[version]) if totals[version] else None for version in (0, 1))
    if before is None or after is None:
        return Measure(*key, before, after)
    errors = (amounts - means[:, None] * counts) / totals[:, None]
    used = int(counts.any(axis=0).sum())
    imagined = 2 * np.sum(0.25 / totals**2 if key.is_share else errors**2 / used)
    freedom, gap = max(used - 1, 1), after - before
    error = np.sqrt(np.sum((errors[1] - errors[0]) ** 2) * used / freedom + imagined)
    reach, needed = (-stdtrit(freedom, [0.025, 0.025 / tests]) * error).tolist()
    most = 1.0 if key.is_share else np.inf
    low, high = max(gap - reach, -most), min(gap + reach, most)
    is_significant = abs(gap) > needed + 1e-9 and used >= FEWEST_BLOCKS
    return Measure(*key, before, after, gap, low, high, is_significant)
