"""A language model as an agent. See docs/language-models.md."""

import re
from collections.abc import Callable, Sequence

from tabletop_envs import Agent, Turn
from tabletop_envs.core.options import Choice, Integer, read_option

_TRIES = Integer(3, 1, 100, "replies before the agent gives up on a decision")
_RECENT = Integer(20, 0, 10**6, "past moves in a prompt")
_ON_FAILURE = Choice(("raise", "random"), "what happens once it gives up")
_INSTRUCTION = 'Think if you like, and end your reply with the line "Move: " and one legal move.'


class LanguageAgent(Agent):
    """Plays by `ask`, any function from a prompt to a reply. A forced move asks nothing."""

    def __init__(
        self,
        ask: Callable[[str], str],
        *,
        tries: int = _TRIES.default,
        recent: int = _RECENT.default,
        on_failure: str = _ON_FAILURE.default,
    ) -> None:
        if not callable(ask):
            raise ValueError(f"ask must be a function from a prompt to a reply, not {ask!r:.60}")
        self._ask = ask
        self._tries: int = read_option("tries", _TRIES, tries)
        self._recent: int = read_option("recent", _RECENT, recent)
        self._on_failure: str = read_option("on_failure", _ON_FAILURE, on_failure)
        #: Decisions in which no reply named a legal move.
        self.failures = 0

    def prompt(self, turn: Turn) -> str:
        """The rules, the latest moves, the position and the legal moves, as the seat knows them."""
        game, history = turn.setup.game, turn.history()
        latest = history[max(0, len(history) - self._recent) :]
        moves = "".join(f"\nSeat {move.seat}: {move.name}" for move in latest)
        parts = [
            f"You are playing {game.title} as seat {turn.seat}.",
            game.rules_text,
            moves and f'The latest moves ("?" is a secret one):{moves}',
            turn.describe(),
            _INSTRUCTION,
        ]
        return "\n\n".join(filter(None, parts))

    def act(self, turn: Turn) -> str:
        legal = [turn.setup.action_names[action] for action in turn.legal_actions]
        if len(legal) == 1:
            return legal[0]
        prompt, complaint = self.prompt(turn), ""
        for _ in range(self._tries):
            reply = self._ask(prompt + complaint)
            if not isinstance(reply, str):
                raise ValueError(f"ask must return text, not {reply!r:.60}")
            if move := move_named_in(reply, legal):
                return move
            complaint = f"\n\nYour last reply ended {reply[-200:]!r}, which is not a legal move."
        self.failures += 1
        if self._on_failure == "random":
            return legal[turn.rng.integers(len(legal))]
        raise ValueError(
            f"none of {self._tries} replies named a legal move. The last ended {reply[-200:]!r}"
        )


def move_named_in(reply: str, legal: Sequence[str]) -> str | None:
    """What follows the last "Move:", or else the last line. Case and decoration do not count.

    The whole name must fit: "keep 6 6 6" is not taken for "keep 6 6".
    """
    lines = [line for line in reply.splitlines() if _plain(line)]
    _, *marked = re.split(r"(?i)\bmove\W{0,3}:", "\n".join(lines))
    answers = lines[-1:]
    if marked:
        answers += [line for line in marked[-1].splitlines() if _plain(line)][:1]
    names = {_plain(name): name for name in legal}
    return next((names[_plain(line)] for line in answers[::-1] if _plain(line) in names), None)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip(" .!*_`'\"“”")
