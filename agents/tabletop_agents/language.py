"""A language model as an agent. See docs/language-models.md."""

from collections.abc import Callable
from threading import Lock
from typing import Any, Self

from tabletop_agents.replies import has_numbers, move_named_in
from tabletop_envs import Agent, Turn
from tabletop_envs.core import Choice, Integer, read_option
from tabletop_envs.runtime import Exchange

_TRIES = Integer(3, 1, 100, "replies before the agent gives up on a decision")
_RECENT = Integer(20, 0, 10**6, "past decisions whose events are in a prompt")
_CONCURRENCY = Integer(8, 1, 1000, "calls of `ask` at once, each for another game")
_ON_FAILURE = Choice(("raise", "random"), "what happens once it gives up")
_COUNTING = Lock()
_INSTRUCTION = 'Think if you like, and end your reply with the line "Move: " and one legal move.'


class _Log:
    """An agent's clones share it."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.failures = 0

    def __deepcopy__(self, _: Any) -> Self:
        return self


class LanguageAgent(Agent):
    """Plays by `ask`, any function from a prompt to a reply. A forced move asks nothing."""

    def __init__(
        self,
        ask: Callable[[str], str],
        *,
        tries: int = _TRIES.default,
        recent: int = _RECENT.default,
        on_failure: str = _ON_FAILURE.default,
        concurrency: int = _CONCURRENCY.default,
    ) -> None:
        if not callable(ask):
            raise ValueError(f"ask must be a function from a prompt to a reply, not {ask!r:.60}")
        self._ask = ask
        self._tries: int = read_option("tries", _TRIES, tries)
        self._recent: int = read_option("recent", _RECENT, recent)
        self._on_failure: str = read_option("on_failure", _ON_FAILURE, on_failure)
        self.concurrency = read_option("concurrency", _CONCURRENCY, concurrency)
        self._log = _Log()

    @property
    def exchanges(self) -> list[Exchange]:
        """Every prompt and reply, as they came. Clear the list to free its memory."""
        return self._log.exchanges

    @property
    def failures(self) -> int:
        """Decisions in which no reply named a legal move."""
        return self._log.failures

    @failures.setter
    def failures(self, count: int) -> None:
        self._log.failures = count

    def prompt(self, turn: Turn) -> str:
        """The rules, the latest events, the position and the choices, as the seat knows them."""
        game, legal = turn.setup.game, _legal_names(turn)
        events = turn.events(since=max(0, len(turn.history()) - self._recent))
        labels = zip(legal, turn.labels().values(), strict=True)
        meanings = [f"{name}: {label}" for name, label in labels if label != name]
        numbered = " | ".join(f"{number}. {name}" for number, name in enumerate(legal, 1))
        parts = [
            f"You are playing {game.title} as seat {turn.seat}.",
            game.rules_text,
            "\n".join(["The latest moves:", *events]) if events else "",
            turn.describe(),
            f"The same moves by number: {numbered}" * has_numbers(legal),
            "\n".join([turn.question(), *meanings]),
            _INSTRUCTION,
        ]
        return "\n\n".join(filter(None, parts))

    def act(self, turn: Turn) -> str:
        legal = _legal_names(turn)
        if len(legal) == 1:
            return legal[0]
        prompt, complaint = self.prompt(turn), ""
        for _ in range(self._tries):
            reply = self._ask(prompt + complaint)
            if not isinstance(reply, str):
                raise ValueError(f"ask must return text, not {reply!r:.60}")
            exchange = turn.record(prompt + complaint, reply, move_named_in(reply, legal))
            self._log.exchanges.append(exchange)
            if exchange.move is not None:
                return exchange.move
            complaint = f"\n\nYour last reply ended {reply[-200:]!r}, which is not a legal move."
        with _COUNTING:
            self.failures += 1
        if self._on_failure == "random":
            return legal[turn.rng.integers(len(legal))]
        raise ValueError(
            f"none of {self._tries} replies named a legal move. The last ended {reply[-200:]!r}"
        )


def _legal_names(turn: Turn) -> list[str]:
    return [turn.setup.action_names[action] for action in turn.legal_actions]
