"""One game in progress."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.chance import Chance, below, checked_seed
from tabletop_envs.core.drawing.picture import Picture, picture_of_text
from tabletop_envs.core.events import Event
from tabletop_envs.core.header import MAX_STEPS, Status
from tabletop_envs.core.options import Integer, read_option
from tabletop_envs.core.records import bytes_of
from tabletop_envs.formats import saved_state
from tabletop_envs.formats.saved_state import SECRET, STATE, LoggedMove
from tabletop_envs.runtime import kernels
from tabletop_envs.runtime.illegal import Referee, complaint, substitute_key
from tabletop_envs.runtime.log import Log
from tabletop_envs.runtime.narration import events_of
from tabletop_envs.runtime.rewinding import recover
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.validity import check_record

#: A record starts with its random generator, where any value is sound.
_DICE = Chance._kind.size
_SINCE = Integer(0, 0, MAX_STEPS, "decisions to leave out")


class Move(NamedTuple):
    """A move as one seat saw it. A secret one has no action, and the name "?"."""

    #: The seat that moved.
    seat: int
    #: The action's number, or None if this seat did not see it.
    action: int | None
    #: The action's name, or "?".
    name: str


class State:
    """A position with its future dice. Make one with `new_game` or `load_state`.

    Whatever takes a seat is that seat's view, except `summary`. That, `scores`, `returns`,
    `to_dict`, `copy` and `record` are the referee's view.
    """

    def __init__(
        self, setup: Setup, content: Any = None, log: list[LoggedMove] | None = None
    ) -> None:
        #: The game and its options.
        self.setup = setup
        #: The game's own record. Changes to it are checked by `check`, and by environments.
        self.record: Any = setup.game.state()
        if content is not None:
            bytes_of(self.record)[:] = content
        self._log = Log(() if log is None else log)
        self._referee = Referee(setup)
        #: The record as the rules or `check` last left it. Any other content is an edit.
        self._sound: bytes | None = None

    @classmethod
    def deal(cls, setup: Setup, seed: int | None, slot: int = 0, episode: int = 0) -> Self:
        """The game that a batch with this seed deals in that slot and episode."""
        state = cls(setup)
        memory = np.frombuffer(bytes_of(state.record), np.uint8)
        setup.kernel(kernels.deal)(setup.rules, memory, checked_seed(seed), slot, episode)
        return state.vouched()

    @property
    def num_players(self) -> int:
        """The number of seats."""
        return self.setup.num_players

    @property
    def player(self) -> int:
        """The seat that decides next, or -1 once the game is over."""
        return kernels.NOBODY if self.is_over else int(self.record.player)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, by its rules, by a forfeit or by truncation."""
        return bool(self.record.status != Status.RUNNING)

    @property
    def is_truncated(self) -> bool:
        """Whether the game was stopped at `max_steps`."""
        return bool(self.record.status == Status.TRUNCATED)

    def action_mask(self, seat: int | None = None) -> NDArray[np.bool_]:
        """The legal actions. A seat that is waiting has none."""
        mask = np.zeros(self.setup.num_actions, bool)
        if seat is None or self.setup.checked_seat(seat) == self.player:
            self._run(kernels.fill_mask, mask)
        return mask

    def legal_actions(self) -> list[int]:
        """The numbers of the actions that the mover may take."""
        return self.action_mask().nonzero()[0].tolist()

    def action_name(self, action: int) -> str:
        """The name of an action, which `apply` takes as well as its number."""
        number = self.setup.action_number(action)
        if not 0 <= number < self.setup.num_actions:
            raise ValueError(f"actions run from 0 to {self.setup.num_actions - 1}, not {number}")
        return self.setup.action_names[number]

    def apply(self, action: int | str) -> None:
        """Make a move, given by its number or its name."""
        self._move(self.setup.action_number(action))

    def observe(self, seat: int) -> NDArray[np.float32]:
        """What this seat knows, as a vector."""
        observation = np.empty(self.setup.observation_size, np.float32)
        self._run(kernels.observe, observation, self.setup.checked_seat(seat))
        return observation

    def describe(self, seat: int) -> str:
        """The position as text, with the legal moves if it is this seat's decision."""
        seat = self.setup.checked_seat(seat)
        text = self.setup.game.describe(self.record, self.setup.config, seat)
        return f"{text}\n{self._last_line(seat)}"

    def picture(self, seat: int) -> Picture:
        """The position as this seat sees it."""
        game = self.setup.game
        view = self.record, self.setup.config, self.setup.checked_seat(seat)
        picture = game.draw(*view) if game.draw else picture_of_text(game.describe(*view))
        status = "Your move." if seat == self.player else self._last_line(seat)
        picture.add_footer(f"{game.title}, as seat {seat} sees it", status)
        return picture

    def history(self, seat: int) -> list[Move]:
        """The moves so far, as this seat saw them."""
        bit, names = 1 << self.setup.checked_seat(seat), self.setup.action_names
        return [
            Move(mover, action, names[action]) if audience & bit else Move(mover, None, "?")
            for mover, action, audience in self._log
        ]

    def events(self, seat: int, since: int = 0) -> list[Event]:
        """What happened, in sentences, as this seat saw it: from `history(seat)[since]` on."""
        seat, since = self.setup.checked_seat(seat), read_option("since", _SINCE, since)
        return events_of(self.setup, self.record, self._log, seat, since)

    def changed(self, seat: int) -> list[int]:
        """The marks of the events since this seat's last move: the places to point out to it."""
        own = [place for place, move in enumerate(self.history(seat)) if move.seat == seat]
        events = self.events(seat, max(own, default=-1) + 1)
        return sorted({mark for event in events for mark in event.marks})

    def question(self, seat: int | None = None) -> str:
        """What the mover is asked. A seat that is waiting is asked nothing."""
        is_asked = self.action_mask(seat).any()
        return self.setup.game.question(self.record, self.setup.config) if is_asked else ""

    def labels(self, seat: int | None = None) -> dict[int, str]:
        """What each legal action does and costs. A seat that is waiting has none."""
        setup, label = self.setup, self.setup.game.label
        return {
            action: label(self.record, setup.config, action) if label else self.action_name(action)
            for action in self.action_mask(seat).nonzero()[0].tolist()
        }

    def returns(self) -> list[float]:
        """Each seat's rewards so far."""
        return list(self._outcome().returns[: self.num_players])

    def scores(self) -> list[int]:
        """Each seat's points if the game ended now."""
        return list(self._outcome().scores[: self.num_players])

    def win_shares(self) -> list[float]:
        """1 for a sole winner, a share for a shared win, and 0 otherwise."""
        return list(self._outcome().win_shares[: self.num_players])

    def summary(self, seat: int) -> dict[str, Any]:
        """Facts for analysis, such as the parts of the score."""
        seat = self.setup.checked_seat(seat)
        return dict(self.setup.game.summary(self.record, self.setup.config, seat))

    def copy(self) -> "State":
        """An independent copy, with the same secrets and the same future dice."""
        twin = State(self.setup, bytes_of(self.record), self._log)
        twin._sound = self._sound
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: Any) -> "State":
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sound": None}

    def sample_world(self, seat: int, seed: int | None = None) -> "State":
        """A copy with all that `seat` cannot know drawn afresh, future dice too."""
        seat = self.setup.checked_seat(seat)
        content = self._bytes()
        world = State(self.setup, content)
        world._sound = self._sound
        world._log = self._log.of_world(seat, as_seen_by(seat, self._log), content)
        world._change(kernels.resample, seat, checked_seed(seed))
        return world

    def check(self) -> None:
        """Raise a `ValueError` if the position breaks the game's invariants."""
        check_record(self.setup, self.record)
        self.vouched()

    def vouched(self) -> Self:
        """For our own code, to say that the rules made this record, so it needs no check."""
        self._sound = bytes_of(self.record)[_DICE:].tobytes()
        return self

    def to_dict(self) -> dict[str, Any]:
        """The whole state as JSON values, for `load_state`."""
        position = saved_state.write_position(self.setup, self.record)
        history = saved_state.write_history(self.setup, self._log)
        return STATE.wrap({**self.setup.identity, "state": position, "history": history})

    def __repr__(self) -> str:
        turn = "over" if self.is_over else f"seat {self.player} to move"
        return f"<State of {self.setup.name} after {self.record.steps} decisions, {turn}>"

    def _run(self, kernel: Any, *arguments: Any) -> int:
        return self.setup.kernel(kernel)(self.setup.rules, self.record, *arguments)

    def _change(self, kernel: Any, *arguments: Any) -> int:
        was_sound = self._is_sound()
        answer = self._run(kernel, *arguments)
        if was_sound:
            self.vouched()
        return answer

    def _bytes(self) -> bytes:
        return bytes_of(self.record).tobytes()

    def _is_sound(self) -> bool:
        return bytes_of(self.record)[_DICE:].tobytes() == self._sound

    def _move(self, action: int) -> NDArray[np.float32]:
        """Gives the rewards that the move pays."""
        if self.is_over:
            raise ValueError(f"action {action} is not legal: the game is over")
        seat, paid = self.player, np.empty(self.num_players, np.float32)
        mask, number = np.empty(self.setup.num_actions, bool), min(max(action, -1), 2**31)
        self._log.go_on_from(self._bytes())
        audience = self._change(kernels.move_if_legal, mask, paid, number)
        if audience != kernels.REFUSED:
            self._log.append((seat, action, audience))
            self._log.led_to(self._bytes())
        elif self.setup.substitutes:
            chance, legal = Chance(), self.legal_actions()
            chance.rng = substitute_key(self.record)
            return self._move(legal[below(chance, len(legal))])
        else:
            self._referee.object(complaint(self.setup, action, seat, mask))
            self._change(kernels.move, kernels.REFUSED, paid)
        return paid

    def _outcome(self) -> kernels.Outcome:
        outcome = kernels.Outcome()
        self._run(kernels.assess, outcome)
        return outcome

    def _last_line(self, seat: int) -> str:
        if seat == self.player:
            return "Your move: " + " | ".join(map(self.action_name, self.legal_actions()))
        if not self.is_over:
            return f"Seat {self.player} decides next."
        if self.is_truncated:
            return "The game was stopped at its limit of decisions."
        winners = [f"seat {other}" for other, share in enumerate(self.win_shares()) if share]
        how = f"forfeited by seat {self.record.player}"
        how = how if self.record.status == Status.FORFEITED else "over"
        return f"The game is {how}. Won by {' and '.join(winners) or 'nobody'}."


def as_seen_by(seat: int, log: list[LoggedMove]) -> list[LoggedMove]:
    return [move if move[2] >> seat & 1 else (move[0], SECRET, 0) for move in log]


def check_position(setup: Setup, state: object) -> State:
    """A copy of the state for an environment with this setup. It never changes its course."""
    if not isinstance(state, State):
        raise ValueError(f"expected a State, as from new_game or load_state, not {state!r:.60}")
    if state.setup is not setup and (fault := setup.differences(state.setup.identity)):
        raise ValueError(f"the state does not fit this environment: {fault}")
    if not state.record.player < state.record.num_players == setup.num_players:
        raise ValueError("the state's record was never dealt, or its seats do not fit the game")
    if state.is_over:
        raise ValueError("the state's game is already over")
    if not state._is_sound():
        state.check()
    own = state.setup
    if own is setup or own.config.tables == setup.config.tables:
        return _resumed(setup, state.record, state._log)
    if own.revision != setup.revision:
        revised = setup.under(own.revision)
        state = check_position(revised, state)
        if not setup.game.saving.plays_alike(state.record, revised.config, setup.config):
            raise ValueError(
                f"the state is of rules revision {own.revision}, and would go on differently under"
                f" this environment's {setup.revision}. Make one with revision={own.revision}."
            )
    position = saved_state.write_position(own, state.record)
    record = saved_state.read_position(setup, {"state": position})
    check_record(setup, record)
    return _resumed(setup, record, state._log)


def _resumed(setup: Setup, record: Any, log: Log) -> State:
    state = State(setup, bytes_of(record), log).vouched()
    state._log.go_on_from(state._bytes())
    return state


def given_position(options: object) -> Any:
    """The state in the options of a `reset`, or None. Other keys are ignored."""
    if options is not None and not isinstance(options, Mapping):
        raise ValueError(f'options must be a dict, such as {{"state": state}}, not {options!r:.60}')
    return options.get("state") if options else None


def new_game(name: str, seed: int | None = None, **options: Any) -> State:
    """The start of a game. The seed, the options and the actions fix all that happens."""
    return State.deal(Setup(name, options), seed)


def load_state(data: Any) -> State:
    """The state that `to_dict` described. A `ValueError` names any damage."""
    if isinstance(data, str | os.PathLike):
        raise ValueError("load_state takes what to_dict gave: read a file with json.load first")
    parts = STATE.open(data)
    setup = Setup.from_identity(parts)
    record = saved_state.read_position(setup, parts)
    check_record(setup, record)
    log = saved_state.read_history(setup, parts["history"])
    if parts.get("is_numbered") and (recall := setup.game.saving.recall_v1):
        record = recover(setup, record, [action for _, action, _ in log], recall)
    return State(setup, bytes_of(record), log).vouched()
