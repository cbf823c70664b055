"""A game with and without a designer's changes, over the same deals."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tabletop_envs import Setup, State
from tabletop_envs.core import Changes, Integer, checked_seed, read_option
from tabletop_envs.runtime import AgentLike, find_game, paired
from tabletop_experiments.match import Lineup, name_of
from tabletop_experiments.resampling import Floats, Resampler

GAMES = Integer(1000, 2, 10**12, "deals, each played with and without the changes")
#: Deals are resampled in this many groups at most.
_BLOCKS = 250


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


def compare(
    name: str,
    agent: AgentLike = "heuristic",
    games: int = GAMES.default,
    seed: int = 0,
    *,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Play the same deals with and without the `changes` among the options.

    The agent plays every seat.
    """
    games, setup = read_option("games", GAMES, games), Setup(name, options)
    option, changes = changes_option(name), setup.options["changes"]
    if not changes:
        raise ValueError("nothing differs from the printed game: give changes, as -o changes=FILE")
    options |= {"num_players": setup.num_players}
    lineups = [
        Lineup(name, [agent] * setup.num_players, options | {"changes": some})
        for some in (None, changes)
    ]
    subjects = dict.fromkeys(name.partition(":")[0] for name in changes)
    printed, changed = (_tally(lineup, games, seed, subjects, progress) for lineup in lineups)
    keys = [key for key in printed | changed if _occurs(key, printed[key] + changed[key])]
    resampler = Resampler(min(games, _BLOCKS))
    measures = [_measure(key, printed[key], changed[key], resampler, len(keys)) for key in keys]
    return Comparison(name, option.sentences(changes), name_of(agent), games, measures)


def changes_option(name: str) -> Changes:
    option = find_game(name).options.get("changes")
    if not isinstance(option, Changes):
        raise ValueError(f"{name} has no numbers that can be changed")
    return option


def _tally(
    lineup: Lineup, games: int, seed: int, subjects: Collection[str], progress: bool
) -> dict[_Key, Floats]:
    """For each measure and block of deals, a sum and the number of its terms."""
    blocks = min(games, _BLOCKS)
    sums: dict[_Key, Floats] = defaultdict(partial(np.zeros, (2, blocks)))
    schedule_of = partial(paired, checked_seed(seed) % 2**64, [range(len(lineup.agents))], 1)
    for schedule, arena in lineup.play(schedule_of, games, progress=progress):
        for row, deal in enumerate(schedule.deal.tolist()):
            for key, values in _observed(arena.get_state(row), subjects):
                sums[key][:, deal % blocks] += sum(values), len(values)
    return sums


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
    return bool(sums[1 if key.name.startswith("wins") else 0].any())


def _measure(
    key: _Key, printed: Floats, changed: Floats, resampler: Resampler, tests: int
) -> Measure:
    before, after = (float(a.sum() / n.sum()) if n.any() else None for a, n in (printed, changed))
    if before is None or after is None:
        return Measure(*key, before, after)
    average = resampler.rate if key.is_share else resampler.mean
    difference = average(*changed) - average(*printed)
    is_significant = any(resampler.exceeds(sign * difference, 1e-9, tests) for sign in (1, -1))
    return Measure(*key, before, after, *resampler.estimate(difference), is_significant)
