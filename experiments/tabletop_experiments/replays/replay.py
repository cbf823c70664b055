"""A played game as a small JSON file: its deal, and each move by name. See docs/replays.md."""

import json
import os
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from tabletop_envs import Event, Setup, State
from tabletop_envs.core import Hands, Integer, Status, is_integer, read_option, unknown
from tabletop_envs.formats import (
    IDENTITY,
    Format,
    first_revision,
    read_json,
    reading,
    refusing_damage,
    replacing,
)

MOST_BYTES = 20_000_000

_COUNT = Integer(0, 0, 2**63 - 1, "")
_DEAL = {"seed": int, "slot": int, "episode": int, "dealt": dict}
_GAME = {"agents": list, "is_over": bool, "scores": list, "win_shares": list, "moves": list}
_UPGRADES = first_revision, lambda parts: parts | {"dealt": {}}
REPLAY = Format("tabletop-envs replay", IDENTITY | _DEAL | _GAME, _UPGRADES)


class _Entry(NamedTuple):
    seat: int
    #: None for a forfeit.
    name: str | None
    checksum: str


@dataclass(frozen=True)
class Replay:
    """A game that has been played through and found to fit the rules."""

    setup: Setup
    #: With `slot` and `episode` it fixes the deal, as in a batch.
    seed: int
    slot: int
    episode: int
    #: The hands that an experiment put in place of that deal's, by their kind, such as "cards".
    dealt: Mapping[str, Hands]
    #: Who sat in each seat.
    agents: tuple[str, ...]
    _entries: tuple[_Entry, ...]
    #: The state after the last move.
    final: State

    @classmethod
    def of(
        cls,
        state: State,
        seed: int,
        *,
        slot: int = 0,
        episode: int = 0,
        agents: Sequence[str] | None = None,
        dealt: Mapping[str, Hands] | None = None,
    ) -> Self:
        """The game that led to `state`. For a game from `new_game`, give the same seed.

        For `batch.final_state(i)`, the batch needs `keep_history`, and the slot is
        `first_slot + i`. The episode counts the earlier games of that slot or environment.
        """
        setup = state.setup
        agents = _checked_agents(
            setup, ["player"] * setup.num_players if agents is None else agents
        )
        dealt = dict(dealt or {})
        again, entries = _deal(setup, seed, slot, episode, dealt), []
        moves: list[tuple[int, str | None]] = [
            (seat, setup.action_names[action]) for seat, action, _ in state._log
        ]
        if state.record.status == Status.FORFEITED:
            moves.append((state.record.player, None))
        try:
            for seat, name in moves:
                _play(again, seat, name)
                entries.append(_Entry(seat, name, _checksum(again, name)))
        except ValueError:
            pass
        if again.record != state.record:
            raise ValueError(
                f"the state's history does not lead to it from seed {seed}, slot {slot} and"
                f" episode {episode}. A state from a batch has a history only with keep_history."
            )
        return cls(setup, int(seed), int(slot), int(episode), dealt, agents, tuple(entries), again)

    @classmethod
    def load(cls, path: str | os.PathLike[str], /, **options: Any) -> Self:
        """Read a file and check it. `options` replace the file's, such as a deck that has moved."""
        with reading(path):
            return cls.from_dict(read_json(path, MOST_BYTES), **options)

    @classmethod
    def from_dict(cls, data: Any, /, **options: Any) -> Self:
        """Play the game through. A `ValueError` names the first place where it goes wrong."""
        data = REPLAY.open(data)
        setup = Setup.from_identity(data, **options)
        agents = _checked_agents(setup, data["agents"])
        deal = data["seed"], data["slot"], data["episode"], data["dealt"]
        state, entries = _deal(setup, *deal), []
        for number, move in enumerate(data["moves"], 1):
            try:
                entries.append(_follow(state, move))
            except ValueError as error:
                raise ValueError(f"move {number} of {len(data['moves'])}: {error}") from None
        for part, found in _result(state).items():
            if data[part] != found:
                raise ValueError(
                    f"after its last move, number {len(entries)}, the file has {part}"
                    f" {data[part]!r:.80}, but the rules give {found}"
                )
        return cls(setup, *deal, agents, tuple(entries), state)

    def to_dict(self) -> dict[str, Any]:
        """The replay as JSON values, for `from_dict`."""
        parts = {
            **self.setup.identity,
            "seed": self.seed,
            "slot": self.slot,
            "episode": self.episode,
            "dealt": {kind: [*map(list, hands)] for kind, hands in self.dealt.items()},
            "agents": list(self.agents),
            **_result(self.final),
            "moves": [list(entry) for entry in self._entries],
        }
        return REPLAY.wrap(parts)

    def to_json(self) -> str:
        """One part or one move on each line."""
        data = self.to_dict()
        moves = ",\n".join(map(json.dumps, data.pop("moves")))
        parts = "".join(f'"{key}": {json.dumps(value)},\n' for key, value in data.items())
        return f'{{\n{parts}"moves": [\n{moves}\n]\n}}\n'

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the replay as a JSON file, for `load`."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with replacing(Path(path)) as file:
            file.write(self.to_json().encode())

    def __len__(self) -> int:
        """The number of moves."""
        return len(self._entries)

    def after(self, action: int | str) -> Self:
        """This game with one more move."""
        state = self.final.copy()
        seat, name = state.player, state.action_name(self.setup.action_number(action))
        _play(state, seat, name)
        entry = _Entry(seat, name, _checksum(state, name))
        return replace(self, _entries=(*self._entries, entry), final=state)

    def states(self) -> Iterator[State]:
        """The start, and then the position after each move."""
        state = _deal(self.setup, self.seed, self.slot, self.episode, self.dealt)
        yield state.copy()
        for seat, name, _ in self._entries:
            _play(state, seat, name)
            yield state.copy()

    def captions(self, seat: int) -> list[str]:
        """For each of `states`, the move that led to it, as far as this seat saw it."""
        lines = ["The start"]
        for move in self.final.history(seat):
            name = "a secret move" if move.action is None else move.name
            lines.append(f"Seat {move.seat}: {name}")
        return lines + [f"Seat {entry.seat} forfeits" for entry in self._entries[len(lines) - 1 :]]

    def events(self, seat: int) -> list[list[Event]]:
        """For each of `states`, what led to it. In the middle of a move that is nothing yet."""
        told: list[list[Event]] = [[Event("The game begins.")], *([] for _ in self._entries)]
        for event in self.final.events(seat):
            told[min(event.decision + 1, len(self))].append(event)
        return told


def _deal(setup: Setup, seed: int, slot: int, episode: int, dealt: Mapping[str, Hands]) -> State:
    if seed is None:
        raise ValueError("a replay needs the seed that its game was dealt from")
    slot, episode = read_option("slot", _COUNT, slot), read_option("episode", _COUNT, episode)
    state = State.deal(setup, seed, slot, episode)
    for kind, hands in dealt.items():
        if not (things := setup.game.dealt.get(kind)):
            raise ValueError(
                unknown(f"kind of thing that {setup.name} deals", kind, setup.game.dealt)
            )
        with refusing_damage():
            sizes, names = [*map(len, hands)], Counter(chain(*hands))
        pool = Counter(things.pool(state.record, setup.config))
        if sizes != [things.each] * setup.num_players or not names <= pool:
            raise ValueError(f"each seat must be dealt {things.each} of this game's {kind}")
        things.give(state.record, setup.config, hands)
        state.check()
    return state


def _checked_agents(setup: Setup, agents: Sequence[Any]) -> tuple[str, ...]:
    if len(agents) != setup.num_players or not all(isinstance(name, str) for name in agents):
        raise ValueError(f"agents must be {setup.num_players} names, not {agents!r:.80}")
    return tuple(agents)


def _follow(state: State, move: Any) -> _Entry:
    match move:
        case [seat, str() | None as name, str(checksum)] if is_integer(seat):
            _play(state, seat, name)
        case _:
            raise ValueError(f"expected a seat, a move's name and a checksum, not {move!r:.80}")
    if checksum != _checksum(state, name):
        raise ValueError(
            f"{name!r} no longer leads to the position that was recorded."
            " The file has been changed, or the rules have."
        )
    return _Entry(seat, name, checksum)


def _play(state: State, seat: int, name: str | None) -> None:
    if state.is_over:
        raise ValueError("the game is already over")
    if seat != state.player:
        raise ValueError(f"seat {seat} moves, but the decision is seat {state.player}'s")
    if name is None and state.setup.forfeits:
        with warnings.catch_warnings(action="ignore"):
            state.apply(-1)
        return
    legal = [state.action_name(action) for action in state.legal_actions()]
    if name is None or name not in legal:
        examples = ", ".join(legal[:8]) + ", ..." * (len(legal) > 8)
        raise ValueError(f"{name!r:.80} is not legal for seat {seat}. Legal: {examples}")
    state.apply(name)


def _checksum(state: State, name: str | None) -> str:
    """Of a move and what players can do after it. The layout of the record is free to change."""
    legal = sorted(state.setup.action_names[action] for action in state.legal_actions())
    return f"{zlib.crc32(json.dumps([name, state.player, legal, state.scores()]).encode()):08x}"


def _result(state: State) -> Mapping[str, Any]:
    return {"is_over": state.is_over, "scores": state.scores(), "win_shares": state.win_shares()}
