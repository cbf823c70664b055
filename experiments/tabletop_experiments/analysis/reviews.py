"""A played game: how the chances went, which decisions cost most, and what was luck."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tabletop_envs import State
from tabletop_envs.core import checked_seed
from tabletop_envs.runtime import progress_bar
from tabletop_experiments.analysis.analyst import Analyst
from tabletop_experiments.analysis.moves import WORLDS, MoveChance, Trial, checked_playouts
from tabletop_experiments.replays import Replay
from tabletop_experiments.resampling import Floats

#: A smaller loss than this is within the noise of an estimate, and does not count as a mistake.
SMALLEST_MISTAKE = 0.02
#: In positions' budgets: the playouts for a whole game's costliest decisions, and without a network
#: those for all its decisions and for its curve.
_SECOND_LOOKS, _FIRST_LOOKS, _CURVE = 6, 6, 4


@dataclass(frozen=True)
class Mistake:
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
    #: The one seat whose knowledge it uses, or None.
    seat: int | None
    agent: str
    is_exact: bool
    #: Each seat's chance in each of `Replay.states`.
    curve: tuple[tuple[float, ...], ...]
    seats: tuple[SeatReview, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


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
    states = list(replay.states())
    looks = {
        number: (states[number - 1], move.action)
        for mover in seats
        for number, move in enumerate(replay.final.history(mover), 1)
        if move.seat == mover and len(states[number - 1].legal_actions()) > 1
    }

    def look(number: int, playouts: int | None, budget: int, worlds: int) -> tuple[Trial, int]:
        (state, action), rng = looks[number], np.random.default_rng([key, number, worlds])
        trial = Trial(analyst, state, state.player, rng, worlds)
        trial.play(playouts, budget, rival=(played := trial.actions.index(action)))
        return trial, played

    #: By move: how it changed each seat's chance, beside the best move.
    changes: dict[int, Floats] = {}
    is_estimated = analyst.exact_chances or analyst.move_values
    budget = analyst.budget * _FIRST_LOOKS // max(len(looks), _FIRST_LOOKS)
    for number in progress_bar(sorted(looks), show=progress, leave=False, unit="move"):
        changes[number] = _change(*look(number, 0 if is_estimated else None, budget, WORLDS // 4))

    costliest: dict[int, list[Mistake]] = {mover: [] for mover in seats}
    suspects = [number for mover in seats for number in _worst(changes, states, mover)[:most]]
    budget = analyst.budget * _SECOND_LOOKS // max(len(suspects), _SECOND_LOOKS)
    for number in progress_bar(suspects, show=progress, leave=False, unit="mistake"):
        trial, played = look(number, playouts, budget, WORLDS)
        changes[number] = _change(trial, played)
        if changes[number].any():
            costliest[trial.seat].append(_mistake(number, trial, played))

    curve = _curve(analyst, states, seats, np.random.default_rng(key))
    reviews = []
    for own in seats:
        effects = [(states[n - 1].player == own, float(c[own])) for n, c in changes.items()]
        mistakes = -sum(effect for is_own, effect in effects if is_own) + 0.0
        gifts = sum((effect for is_own, effect in effects if not is_own), 0.0)
        start, result = curve[0][own], curve[-1][own]
        luck = result - start + mistakes - gifts
        account = start, mistakes, gifts if seat is None else None, luck, result
        worst = tuple(sorted(costliest[own], key=lambda mistake: -mistake.cost))
        reviews.append(SeatReview(own, replay.agents[own], *account, worst))
    return Review(seat, analyst.name, analyst.exact_chances is not None, curve, tuple(reviews))


def _change(trial: Trial, played: int) -> Floats:
    chances = trial.chances()
    change = chances[played] - chances[best := int(chances[:, trial.seat].argmax())]
    smallest = 1e-9 if trial.analyst.exact_chances else SMALLEST_MISTAKE
    if not (trial.analyst.exact_chances or trial.analyst.move_values):
        found = trial.posterior(
            trial.seat
        )  # with playouts alone, the best move is often just lucky
        smallest = max(smallest, np.hypot(*(found.high - found.low)[[best, played]]) / 2)
    return np.asarray(change * (-change[trial.seat] >= smallest))


def _worst(changes: dict[int, Floats], states: list[State], seat: int) -> list[int]:
    own = [n for n, change in changes.items() if states[n - 1].player == seat and change.any()]
    return sorted(own, key=lambda number: changes[number][seat])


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
