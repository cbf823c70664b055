"""Random options and random games, from a seed."""

from collections.abc import Iterator
from random import Random
from typing import Any

from tabletop_envs.core.changes import Changes
from tabletop_envs.core.options import Choice, Custom, Integer, Option, Switch
from tabletop_envs.runtime.registry import find_game
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State

_TRIES = 1000


def random_options(name: str, rng: Random, num_players: int | None = None) -> dict[str, Any]:
    """A valid mix of the game's own options, with `num_players`."""
    game = find_game(name)
    seats = num_players or rng.choice(game.players)
    for _ in range(_TRIES):
        options = {key: _random_value(option, rng) for key, option in game.options.items()}
        try:
            Setup(name, {"num_players": seats, **options})
        except ValueError:
            continue
        return {"num_players": seats, **options}
    raise AssertionError(f"no valid options for {name} with {seats} players in {_TRIES} tries")


def _random_value(option: Option, rng: Random) -> Any:
    match option:
        case Integer():
            anywhere = rng.randint(option.low, option.high)
            return rng.choice([option.default, option.low, option.high, anywhere])
        case Switch():
            return rng.random() < 0.5
        case Choice():
            return rng.choice(option.choices)
        case Custom() | Changes() if option.examples and rng.random() < 0.5:
            return rng.choice(option.examples)
    return option.default


def random_play(state: State, rng: Random) -> Iterator[State]:
    """Plays `state` to its end, and yields it at each decision and once more when it is over."""
    while not state.is_over:
        yield state
        legal = state.legal_actions()
        assert legal, f"a live game has no legal action:\n{state.describe(state.player)}"
        state.apply(rng.choice(legal))
    yield state


def positions(state: State, rng: Random, count: int) -> list[State]:
    """From one random game: the start, an early position, the end, and `count` others."""
    every = [position.copy() for position in random_play(state, rng)]
    early = rng.randrange(min(len(every), 30))
    chosen = {0, early, len(every) - 1, *rng.choices(range(len(every)), k=count)}
    return [every[index] for index in sorted(chosen)]
