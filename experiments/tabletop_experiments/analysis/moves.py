"""The moves of one position, ranked by the chance of winning."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from tabletop_envs import State
from tabletop_envs.core import Integer, checked_seed, read_option
from tabletop_envs.runtime import Integers, progress_bar
from tabletop_experiments.analysis.analyst import FIRST_ROUND, Analyst, draw_seed
from tabletop_experiments.analysis.horizon import corrected, later_values
from tabletop_experiments.analysis.lines import line_of, short_label
from tabletop_experiments.analysis.posterior import NETWORK, NO_ESTIMATE, Posterior, posterior
from tabletop_experiments.resampling import Floats

PLAYOUTS = Integer(0, 0, 1_000_000, "games that are played to the end")
#: The best moves get a line.
LINES = 5
#: The sampled worlds in which a network judges a move that involves luck.
WORLDS = 96
#: The best-looking moves are played on a little, in that many worlds.
CHECKED, CHECKS = 10, 24
_ROUNDS = 4


@dataclass(frozen=True)
class MoveChance:
    """The mover's share of the win after a move, with a 95% interval."""

    name: str
    action: int
    win_chance: float
    low: float
    high: float
    #: The expected final lead over the best other seat, in points. Without a network it takes
    #: playouts, and is None if there were none.
    lead: float | None
    playouts: int
    #: The names of the mover's next decisions, as far as they wait for no luck and nobody else.
    line: tuple[str, ...] = ()
    #: The move and its line in words.
    text: str = ""


@dataclass(frozen=True)
class Analysis:
    """`win_chance` is the best move's. A seat that is waiting has a chance, but no moves."""

    seat: int
    #: Who plays every seat from here on.
    agent: str
    is_exact: bool
    win_chance: float
    low: float
    high: float
    playouts: int
    #: Best first.
    moves: tuple[MoveChance, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def analyse(
    state: State,
    seat: int | None = None,
    *,
    agent: str | None = None,
    playouts: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Analysis:
    """Rank the moves from what `seat` knows, which by default is the mover.

    Without `playouts`, there are as many as fit in a few seconds.
    """
    trial = _trial(state, seat, agent, seed, WORLDS)
    playouts = checked_playouts(trial.analyst, playouts)
    trial.look_further()
    trial.play(playouts, trial.analyst.budget, progress=progress)
    return trial.result()


def hint(state: State, *, most: int = 3, agent: str | None = None, seed: int = 0) -> Analysis:
    """The mover's best few moves, in about a second. A value network answers with no playouts."""
    trial = _trial(state, None, agent, seed, WORLDS // 4)
    trial.look_further(CHECKED // 2, CHECKS // 2)
    trial.play(0 if trial.analyst.move_values else None, trial.analyst.budget // 8)
    found = trial.result(lines=most)
    return replace(found, moves=found.moves[:most])


def _trial(state: State, seat: int | None, agent: str | None, seed: int, worlds: int) -> "Trial":
    if state.is_over:
        raise ValueError("the game is over, so there is no move to analyse")
    seat = state.player if seat is None else state.setup.checked_seat(seat)
    rng = np.random.default_rng(checked_seed(seed) % 2**64)
    return Trial(Analyst(state.setup, agent), state, seat, rng, worlds)


def checked_playouts(analyst: Analyst, playouts: int | None) -> int | None:
    if playouts == 0 and not (analyst.move_values or analyst.exact_chances):
        raise ValueError(f"{analyst.name} has no value network, so it needs some playouts")
    return None if playouts is None else int(read_option("playouts", PLAYOUTS, playouts))


class Trial:
    """All that has been learned of a position's moves so far. Arrays have a row for each move."""

    def __init__(
        self, analyst: Analyst, state: State, seat: int, rng: np.random.Generator, worlds: int
    ) -> None:
        self.analyst, self.seat, self.rng = analyst, seat, rng
        #: No true secret gets past this line.
        self.state = state = state.sample_world(seat, draw_seed(rng))
        is_mover = seat == state.player
        self.actions: list[int | None] = [*state.legal_actions()] if is_mover else [None]
        shape = len(self.actions), state.num_players
        #: [moves, seats], before any playout.
        self.estimates, self._leads = np.full(shape, 1 / max(shape[1], 2)), np.zeros(shape)
        if analyst.exact_chances:
            exact = analyst.exact_chances(state)
            self.estimates = exact if is_mover else exact[[exact[:, state.player].argmax()]]
        elif analyst.move_values and is_mover:
            values = analyst.move_values(state, draw_seed(rng), worlds)
            self.estimates, self._leads = values[:, 0], values[:, 1]
        elif analyst.position_values:
            self.estimates, self._leads = analyst.position_values(state, seat)[:, None]
        self.playouts, self._wins = np.zeros(shape[0], np.int64), np.zeros(shape)
        self._lead_errors = np.zeros(shape[0])

    def look_further(self, most: int = CHECKED, worlds: int = CHECKS, *rivals: int) -> None:
        """Correct a network's estimates of the best-looking moves, and of those in some rows."""
        if not self.analyst.move_values or len(self.actions) == 1:
            return
        rows = np.unique(
            [*np.argsort(-self.estimates[:, self.seat], kind="stable")[:most], *rivals]
        )
        now = np.stack([self.estimates, self._leads], axis=1)[rows]
        now = corrected(now, self.later_values(rows, worlds))
        self.estimates[rows], self._leads[rows] = now[:, 0].clip(0, 1), now[:, 1]

    def later_values(self, rows: Integers, worlds: int) -> Floats:
        actions = np.take(self.state.legal_actions(), rows).tolist()
        return later_values(self.analyst.agent, self.state, actions, worlds, draw_seed(self.rng))

    def play(
        self, playouts: int | None, budget: int, *, rival: int | None = None, progress: bool = False
    ) -> None:
        """Play that many games, or else about `budget` decisions, most of them for the best moves.

        The move in row `rival` gets as many as the best one.
        """
        spent, bar = 0.0, progress_bar(range(_ROUNDS + 1), show=progress, leave=False)
        for finished in bar:
            done = int(self.playouts.sum())
            if playouts is not None:
                total = playouts * finished // _ROUNDS
            elif done:
                total = int(done * budget * finished / _ROUNDS / spent)
            else:
                total = FIRST_ROUND
            if total > done:
                spent += self._play(self._shared_out(total - done, rival))

    def chances(self) -> Floats:
        """[moves, seats]"""
        if self.analyst.exact_chances or not self.playouts.any():
            return self.estimates
        return np.transpose([self.posterior(seat).mean for seat in range(self.state.num_players)])

    def moves(self) -> list[MoveChance]:
        """Best first. Where the chances are the same to three places, the lead decides."""
        found, names = self.posterior(self.seat), self.state.setup.action_names
        has_leads = self.analyst.move_values or self.playouts.any()
        leads = self._corrected_leads(found.spread) if has_leads else self._leads[:, self.seat]
        wins, labels, moves = self._wins[:, self.seat], self.state.labels(self.seat), []
        for row, action in enumerate(self.actions):
            chance, low, high = (float(values[row]) for values in found[:3])
            if self.analyst.exact_chances:
                chance = low = high = round(chance, 10)
            else:
                chance = round(chance, 3)
                low = 0.0 if low < 0.01 and not wins[row] else math.floor(low * 1000) / 1000
                is_unbeaten = high > 0.99 and wins[row] == self.playouts[row]
                high = 1.0 if is_unbeaten else math.ceil(high * 1000) / 1000
            lead = round(float(leads[row]), 1) + 0.0 if has_leads else None
            figures = chance, min(low, chance), max(high, chance), lead
            name, number = ("", -1) if action is None else (names[action], action)
            text = short_label(labels.get(number, ""))
            moves.append(MoveChance(name, number, *figures, int(self.playouts[row]), text=text))
        return sorted(moves, key=lambda move: (-move.win_chance, -(move.lead or 0)))

    def with_line(self, move: MoveChance) -> MoveChance:
        line, text = line_of(self.analyst.agent, self.state, move.action, draw_seed(self.rng))
        return replace(move, line=line, text=text)

    def result(self, lines: int = LINES) -> Analysis:
        best, *_ = moves = self.moves()
        moves = moves if self.seat == self.state.player else []
        return Analysis(
            self.seat,
            self.analyst.name,
            self.analyst.exact_chances is not None,
            best.win_chance,
            best.low,
            best.high,
            int(self.playouts.sum()),
            (*map(self.with_line, moves[:lines]), *moves[lines:]),
        )

    def posterior(self, seat: int) -> Posterior:
        estimates = self.estimates[:, seat].clip(0, 1)
        if self.analyst.exact_chances:
            return Posterior(estimates, estimates, estimates, NO_ESTIMATE.own)
        trust = NETWORK if self.analyst.move_values else NO_ESTIMATE
        return posterior(estimates, self._wins[:, seat], self.playouts.astype(float), trust)

    def _shared_out(self, count: int, rival: int | None) -> Integers:
        """The next playouts' rows. As in successive rejects, a move's part is 1 / its rank."""
        ranks = np.full(len(self.actions), 2)
        is_ranked = self.analyst.move_values or self.playouts.min() >= FIRST_ROUND
        if is_ranked and not self.analyst.exact_chances:  # whose playouts only give the leads
            ranks = 1 + np.argsort(np.argsort(-self.posterior(self.seat).mean, kind="stable"))
        if rival is not None:
            ranks[rival] = 1
        parts = 1 / np.maximum(ranks, 2)
        owed = np.maximum(parts / parts.sum() * (self.playouts.sum() + count) - self.playouts, 0)
        return np.searchsorted(owed.cumsum() / owed.sum(), (np.arange(count) + 0.5) / count)

    def _play(self, rows: Integers) -> float:
        """Gives what they cost."""
        actions = [self.actions[row] for row in rows]
        played = self.analyst.play_out(self.state, self.seat, actions, self.rng)
        np.add.at(self.playouts, rows, 1)
        np.add.at(self._wins, rows, played.win_shares)
        np.add.at(self._lead_errors, rows, (played.leads - self._leads[rows])[:, self.seat])
        return self.analyst.cost(played)

    def _corrected_leads(self, spread: float) -> Floats:
        """The playouts count as much against the estimates as they do for the chances."""
        own_weight = (np.pi**2 / 3) / spread**2  # the variance of a playout, over the error's
        shared_weight = (np.pi**2 / 3) / NETWORK.shared**2 if self.analyst.move_values else 0.0
        worth = own_weight / (self.playouts + own_weight)
        shared = worth @ self._lead_errors / (worth @ self.playouts + shared_weight)
        own = (self._lead_errors - shared * self.playouts) / (self.playouts + own_weight)
        return np.asarray(self._leads[:, self.seat] + shared + own)
