"""A played game: how the chances went, which decisions cost most, and what was luck."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from tabletop_envs import State
from tabletop_envs.core import checked_seed
from tabletop_envs.runtime import progress_bar
from tabletop_experiments.analysis.analyst import Analyst
from tabletop_experiments.analysis.moves import (
    CHECKED,
    CHECKS,
    WORLDS,
    MoveChance,
    Trial,
    checked_playouts,
)
from tabletop_experiments.replays import Replay
from tabletop_experiments.resampling import Floats

#: A smaller loss than this is within the noise of an estimate, and does not count as a mistake.
SMALLEST_MISTAKE = 0.02
_LEAST_CHANCE = 0.002
#: In positions' budgets: the playouts for a whole game's costliest decisions, and without a network
#: those for all its decisions and for its curve.
_SECOND_LOOKS, _FIRST_LOOKS, _CURVE = 6, 6, 4


@dataclass(frozen=True)
class Mistake:
    """A decision that lost some chance of winning, beside a better one."""

    #: Moves count from 1, so it was made at index `move - 1` of `Replay.states` and the curve.
    move: int
    #: The share of the win that it gave away.
    cost: float
    played: MoveChance
    better: MoveChance


@dataclass(frozen=True)
class SeatReview:
    """In shares of the win: `start - mistakes + gifts + luck` is `result`."""

    seat: int
    #: Who sat there.
    agent: str
    start: float
    #: What its own decisions cost.
    mistakes: float
    #: What the others' mistakes gave it. In one seat's review that is unknown, and part of `luck`.
    gifts: float | None
    luck: float
    result: float
    #: The costliest first.
    costliest: tuple[Mistake, ...]


@dataclass(frozen=True)
class Review:
    """What `review` gives: the curve of the chances, and each seat's mistakes and luck."""

    #: The one seat whose knowledge it uses, or None.
    seat: int | None
    agent: str
    is_exact: bool
    #: Each seat's chance in each of `Replay.states`.
    curve: tuple[tuple[float, ...], ...]
    seats: tuple[SeatReview, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class _Loss(NamedTuple):
    """Each seat's chance after the best move, and after the one that was made."""

    mover: int
    best: Floats
    played: Floats

    @property
    def cost(self) -> float:
        return float(self.best[self.mover] - self.played[self.mover])


def review(
    replay: Replay,
    seat: int | None = None,
    *,
    most: int = 3,
    agent: str | None = None,
    playouts: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Review:
    """Judge each decision by what its mover knew. With `seat`, only that seat's knowledge is used.

    Each seat's `most` costliest decisions get a second look, with `playouts` games each.
    """
    setup, analyst = replay.setup, Analyst(replay.setup, agent)
    seats = list(range(setup.num_players)) if seat is None else [setup.checked_seat(seat)]
    playouts, key = checked_playouts(analyst, playouts), checked_seed(seed) % 2**64
    if analyst.exact_chances and playouts is None:
        playouts = 0  # they would only give the leads
    states = list(replay.states())
    looks = {
        number: (states[number - 1], move.action)
        for mover in seats
        for number, move in enumerate(replay.final.history(mover), 1)
        if move.seat == mover and len(states[number - 1].legal_actions()) > 1
    }

    def trial_at(number: int, worlds: int) -> tuple[Trial, int]:
        (state, action), rng = looks[number], np.random.default_rng([key, number, worlds])
        trial = Trial(analyst, state, state.player, rng, worlds)
        return trial, trial.actions.index(action)

    losses: dict[int, _Loss | None] = {}
    budget = analyst.budget * _FIRST_LOOKS // max(len(looks), _FIRST_LOOKS)
    for number in progress_bar(sorted(looks), show=progress, leave=False, unit="move"):
        losses[number] = _first_look(*trial_at(number, WORLDS // 4), budget)

    costliest: dict[int, list[Mistake]] = {mover: [] for mover in seats}
    suspects = [number for mover in seats for number in _worst(losses, mover)[:most]]
    budget = analyst.budget * _SECOND_LOOKS // max(len(suspects), _SECOND_LOOKS)
    for number in progress_bar(suspects, show=progress, leave=False, unit="mistake"):
        trial, played = trial_at(number, WORLDS)
        trial.look_further(CHECKED // 2, CHECKS, played)
        trial.play(playouts, budget, rival=played)
        losses[number] = _loss(trial, played)
        if losses[number]:
            costliest[trial.seat].append(_mistake(number, trial, played))

    curve = _curve(analyst, states, seats, np.random.default_rng(key))
    is_exact = bool(analyst.exact_chances)
    effects = _effects(np.array(curve[0]), filter(None, losses.values()), is_exact)
    reviews = []
    for own in seats:
        start, result, by_mover = curve[0][own], curve[-1][own], effects[:, own].tolist()
        mistakes, luck = 0.0 - by_mover[own], result - start - sum(by_mover)
        gifts = sum(by_mover) + mistakes if seat is None else None
        worst = tuple(sorted(costliest[own], key=lambda mistake: -mistake.cost))
        account = start, mistakes, gifts, luck, result
        reviews.append(SeatReview(own, replay.agents[own], *account, worst))
    return Review(seat, analyst.name, is_exact, curve, tuple(reviews))


def _first_look(trial: Trial, played: int, budget: int) -> _Loss | None:
    """A network's best move is partly its largest error, so the loss is measured again later on."""
    if not (trial.analyst.exact_chances or trial.analyst.move_values):
        trial.play(None, budget, rival=played)
    loss = _loss(trial, played)
    if not (loss and trial.analyst.move_values):
        return loss
    rows = np.array([played, trial.estimates[:, trial.seat].argmax()])
    later = np.subtract(*trial.later_values(rows, CHECKS)[:, :, 0])
    trust = loss.cost**2 / (loss.cost**2 + later[:, trial.seat].var(ddof=1) / CHECKS)
    chances = trust * (loss.best + later.mean(axis=0)) + (1 - trust) * loss.played
    loss = loss._replace(played=chances)
    return loss if loss.cost >= SMALLEST_MISTAKE else None


def _loss(trial: Trial, played: int) -> _Loss | None:
    chances = trial.chances()
    loss = _Loss(trial.seat, chances[best := int(chances[:, trial.seat].argmax())], chances[played])
    smallest = 1e-9 if trial.analyst.exact_chances else SMALLEST_MISTAKE
    if not (trial.analyst.exact_chances or trial.analyst.move_values):
        found = trial.posterior(trial.seat)  # with playouts alone, the best is often just lucky
        smallest = max(smallest, np.hypot(*(found.high - found.low)[[best, played]]) / 2)
    return loss if loss.cost >= smallest else None


def _worst(losses: dict[int, _Loss | None], seat: int) -> list[int]:
    costs = {number: loss.cost for number, loss in losses.items() if loss and loss.mover == seat}
    return sorted(costs, key=lambda number: -costs[number])


def _effects(start: Floats, losses: Iterable[_Loss], is_exact: bool) -> Floats:
    """[movers, seats]: what the mistakes of each did to each seat's chance.

    The errors of dozens of estimates would add up to more than a whole game. So each of those
    changes the odds of a game in which luck plays no part, where they stay chances.
    """
    effects, chances = np.zeros((len(start), len(start))), _outcomes(start)
    for loss in losses:
        change = loss.played - loss.best
        if not is_exact:
            odds = chances * _outcomes(loss.played) / _outcomes(loss.best)
            change, chances = (odds / odds.sum() - chances)[: len(start)], odds / odds.sum()
        effects[loss.mover] += change
    return effects


def _outcomes(chances: Floats) -> Floats:
    """None is quite impossible, and a solo game has the chance of a loss too."""
    every = np.append(chances, [1 - chances[0]] * (len(chances) == 1)).clip(_LEAST_CHANCE)
    return np.asarray(every / every.sum())


def _mistake(number: int, trial: Trial, row: int) -> Mistake:
    better, *_ = moves = trial.moves()
    played = next(move for move in moves if move.action == trial.actions[row])
    cost = round(better.win_chance - played.win_chance, 9)
    return Mistake(number, cost, played, trial.with_line(better))


def _curve(
    analyst: Analyst, states: list[State], seats: list[int], rng: np.random.Generator
) -> tuple[tuple[float, ...], ...]:
    """The mean of those seats' views."""
    budget = analyst.budget * _CURVE // max(len(states) * len(seats), _CURVE)

    def view(state: State, seat: int) -> Floats:
        if state.is_over:
            return np.array(state.win_shares())
        if analyst.exact_chances:
            chances = analyst.exact_chances(state)
            return np.asarray(chances[chances[:, state.player].argmax()])
        if analyst.position_values:
            return np.asarray(analyst.position_values(state, seat)[0])
        share = analyst.budget // len(seats) if state is states[0] else budget
        return analyst.mean_share(state, seat, share, rng)

    means = (np.mean([view(state, seat) for seat in seats], axis=0) for state in states)
    return tuple(tuple(mean.round(6).tolist()) for mean in means)
