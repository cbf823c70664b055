"""All that a game tells the rest of the library."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from tabletop_envs.core.actions import Actions
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.dealt import Dealt
from tabletop_envs.core.drawing import Picture
from tabletop_envs.core.events import Decision
from tabletop_envs.core.header import EVERYONE, MAX_STEPS, Header
from tabletop_envs.core.options import Choice, Integer, Option
from tabletop_envs.core.positions import Position
from tabletop_envs.core.records import Array, Record
from tabletop_envs.core.saving import Saving

S = TypeVar("S", bound=Header)
T = TypeVar("T", bound=Record)


@dataclass(frozen=True, kw_only=True)
class Config(Generic[T]):
    """What a game makes of its options. A subclass can add what only its text needs."""

    #: The second argument of every rule. It is made read-only.
    tables: T
    #: The length of each section of the observation.
    sections: Mapping[str, int] = field(default_factory=dict)
    #: For options that change how many actions there are, or their names.
    action_names: Sequence[str] | None = None
    #: For options that change more of the game's ranges of actions than where the last one ends.
    action_ranges: Mapping[str, range] | None = None
    #: How many bytes at the start of a state most decisions read. A batch fetches them ahead.
    hot_size: int = 4608


class RulesText(str):
    """A `rules_text` that depends on the options. `write` gets them all, checked."""

    write: Callable[[Mapping[str, Any]], str]

    def __new__(
        cls, write: Callable[[Mapping[str, Any]], str], options: Mapping[str, Any] | None = None
    ) -> Self:
        text = super().__new__(cls, "" if options is None else write(options))
        text.write = write
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def require(holds: object, rule: str) -> None:
    """For a game's `check`: raise a `ValueError` unless what `rule` says holds."""
    if not holds:
        raise ValueError(f'it breaks "{rule}"')


@compiled
def _public(s: Header, t: Record, action: int) -> int:
    return EVERYONE


@compiled
def _nothing_hidden(s: Header, t: Record, seat: int) -> None:
    pass


@compiled
def _no_piles(s: Header, t: Record) -> int:
    return 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[S, T]):
    """A game. `start` to `audience` are `@compiled`; the functions after them are plain Python."""

    #: Such as "tectonica_v0".
    name: str
    title: str
    players: range
    #: Far more decisions than a real game has.
    max_steps: int
    state: type[S]
    observation: type[Record]
    actions: Actions
    options: Mapping[str, Option]
    #: The rules revision of new games. Raise it by hand when a rule or a shipped card is corrected.
    revision: int = 1
    #: A `configure` for each earlier revision, under which the files that it made still open.
    earlier_revisions: Mapping[int, Callable[[Mapping[str, Any]], Config[T]]] = field(
        default_factory=dict
    )
    #: Options that a trained agent may be tried under other values of, such as a test deck.
    transferable: tuple[str, ...] = ()
    #: For some of those: the value that training takes by default, and the one to measure it with.
    held_out: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)
    #: Given all the options, those that change nothing in such a game, whatever their value.
    inert_options: Callable[[Mapping[str, Any]], Collection[str]] = lambda _: ()
    #: How its positions are written in stored files.
    saving: Saving = field(default_factory=Saving)
    #: What `tabletop effect` can deal, by the plural that follows `--of`.
    dealt: Mapping[str, Dealt] = field(default_factory=dict)
    #: `(s, config, position)` turns a new game into one that a person typed. See docs/positions.md.
    arrange: Callable[[S, Any, Position], None] | None = None
    #: The keys of `summary` whose text is a list of names, with ", " between them.
    summary_lists: tuple[str, ...] = ()

    #: Set up a game, in a state that is zero but for its header.
    start: Callable[[S, T], None]
    #: Mark the legal actions of `s.player` in a cleared mask. There is always at least one.
    legal: Callable[[S, T, Array[bool]], None]
    #: Carry out a legal action, and all that follows it up to the next decision.
    apply: Callable[[S, T, int], None]
    #: Write a seat's view into a cleared observation.
    observe: Callable[[S, T, int, Any], None]
    #: A seat's points if the game ended now.
    score: Callable[[S, T, int], int]
    #: Those points as far as the seat knows them, where that can differ before the end.
    known_score: Callable[[S, T, int], int] | None = None
    #: Draw afresh all that a seat cannot know. The result must not depend on what was there.
    resample: Callable[[S, T, int], None] = _nothing_hidden
    #: Shuffle the piles whose order nobody has seen, and count their cards. It measures luck.
    reshuffle: Callable[[S, T], int] = _no_piles
    #: The set of seats that see which action is about to be taken.
    audience: Callable[[S, T, int], int] = _public

    #: From checked options, `num_players` among them. It refuses a bad mix with a `ValueError`.
    configure: Callable[[Mapping[str, Any]], Config[T]]
    #: A seat's view as text. This and the next two get what `configure` returned.
    describe: Callable[[S, Any, int], str]
    #: Facts about a seat for analysis: the same keys in every state, with scalar values.
    summary: Callable[[S, Any, int], Mapping[str, Any]]
    #: Raise a `ValueError` if pieces are not conserved, or the rules could not play on safely.
    check: Callable[[S, Any], None]
    #: A seat's view as a picture, of one size all through a game. Without it, the text is drawn.
    draw: Callable[[S, Any, int], Picture] | None = None
    #: Sentences that tell a seat of one move, from its decisions. Without it, they are named.
    narrate: Callable[[Sequence[Decision[S]], Any, int], Iterable[str]] | None = None
    #: Whether the pending decision belongs to the same move as the mover's last, as all can see.
    is_mid_move: Callable[[S], bool] = lambda _: False
    #: What the mover is asked.
    question: Callable[[S, Any], str] = lambda *_: "What is your move?"
    #: What a legal action does and costs, as far as the mover knows. Without it, its name.
    label: Callable[[S, Any, int], str] | None = None
    #: Enough of the rules to play by, for people and language models.
    #: A `RulesText` is for the default options here, and for its own in a `Setup`'s game.
    rules_text: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.rules_text, RulesText):
            defaults = {name: option.default for name, option in self.all_options.items()}
            vars(self)["rules_text"] = RulesText(self.rules_text.write, defaults)

    def under(self, options: Mapping[str, Any]) -> Self:
        """This game, with the rules text for those options."""
        if not isinstance(self.rules_text, RulesText):
            return self
        game = copy(self)
        vars(game).update(
            program=self.program, rules_text=RulesText(self.rules_text.write, options)
        )
        return game

    @property
    def has_secrets(self) -> bool:
        return self.resample is not _nothing_hidden

    @cached_property
    def all_options(self) -> dict[str, Option]:
        fewest, most = self.players[0], self.players[-1]
        return {
            "num_players": Integer(2 if 2 in self.players else fewest, fewest, most, "seats"),
            **self.options,
            "max_steps": Integer(self.max_steps, 1, MAX_STEPS, "decisions before truncation"),
            "reward": Choice(("win", "score"), "the result at the end, or changes of score"),
            "on_illegal": Choice(("raise", "forfeit", "random"), "what an illegal action does"),
        }

    @cached_property
    def program(self) -> Program:
        rules = self.start, self.legal, self.apply, self.observe, self.score, self.resample
        return Program(self.name, *rules, self.known_score or self.score, self.audience)

    @cached_property
    def reshuffling(self) -> Program:
        """It is apart from the rules, since few runs need it."""
        return Program(f"the piles of {self.name}", self.reshuffle)
