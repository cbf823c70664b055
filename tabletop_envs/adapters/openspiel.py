"""The games as OpenSpiel's Python games. Call `register_games`, then `pyspiel.load_game`."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from tabletop_envs.core.changes import Changes
from tabletop_envs.core.game import Game
from tabletop_envs.core.options import Choice, Custom, FilePath, Option, parse_value, read_option
from tabletop_envs.runtime.registry import find_game, game_names
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State

#: A game opens with this many chance nodes, each of which draws a byte of its secret seed.
_SEED_BYTES = 4
_OUTCOMES = [(byte, 1 / 256) for byte in range(256)]
_Type = pyspiel.GameType
#: Text that OpenSpiel would split, or take for a number or a switch, in a game's string form.
_MISREAD = re.compile(r"[-+.\d]+|[tT]rue|[fF]alse|'.*|.*[,()=\n].*", re.DOTALL)


def register_games() -> None:
    """Make each game known to `pyspiel.load_game`, by a name like "tabletop_unearth_v0"."""
    known = set(pyspiel.registered_names())
    for game in map(find_game, game_names()):
        if f"tabletop_{game.name}" not in known:
            # OpenSpiel frees what it is given after Python has shut down. A class survives that.
            loader = type(game.name, (_Game,), {"rules": game})
            seats = game.all_options["num_players"].default
            pyspiel.register_game(_game_type(game, seats), loader)


def _load_game(text: str) -> Any:
    """For unpickling, which may be the first that a process hears of our games."""
    register_games()
    return pyspiel.load_game(text)


def _load_state(game: "_Game", text: str) -> Any:
    return game.deserialize_state(text)


def _parameters(game: Game[Any, Any]) -> dict[str, Option]:
    options = game.all_options
    return {"players": options["num_players"], **game.options, "max_steps": options["max_steps"]}


def _is_typed(option: Option) -> bool:
    """OpenSpiel has no lists and no None. Other options are text, and "" means their default."""
    return isinstance(option.default, int | float) and not isinstance(option, Custom)


def _options(game: Game[Any, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    declared, options = _parameters(game), {}
    for key, value in given.items():
        if value != "":
            is_ready = _is_typed(declared[key]) or isinstance(declared[key], Choice | FilePath)
            name = "num_players" if key == "players" else key
            options[name] = _unquoted(value) if is_ready else parse_value(_unquoted(value))
    return options


def _quoted(option: Option, value: Any) -> Any:
    """A parameter in a form that `str(game)`, and so OpenSpiel's serialisation, brings back."""
    if not isinstance(value, str) or not value:
        return value
    text = _unquoted(value)
    if isinstance(option, FilePath):
        text = str(option.read(text))
    elif isinstance(option, Changes):
        text = json.dumps(read_option("changes", option, parse_value(text)))
    return f"""'{quote(text, safe='/:[]{}" ')}'""" if _MISREAD.fullmatch(text) else text


def _unquoted(value: Any) -> Any:
    is_quoted = isinstance(value, str) and re.fullmatch("'.*'", value)
    return unquote(value[1:-1]) if is_quoted else value


def _game_type(game: Game[Any, Any], seats: int) -> Any:
    return _Type(
        short_name=f"tabletop_{game.name}",
        long_name=game.title,
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC,
        # Even with no hidden cards, since the seed holds the future dice.
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=_Type.Utility.ZERO_SUM if seats > 1 else _Type.Utility.GENERAL_SUM,
        reward_model=_Type.RewardModel.TERMINAL,
        min_num_players=game.players[0],
        max_num_players=game.players[-1],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={
            key: option.default if _is_typed(option) or isinstance(option, Choice) else ""
            for key, option in _parameters(game).items()
        },
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    rules: Game[Any, Any]

    def __init__(self, params: Mapping[str, Any]) -> None:
        self.setup = setup = Setup(self.rules.name, _options(self.rules, params))
        info = pyspiel.GameInfo(
            num_distinct_actions=setup.num_actions,
            max_chance_outcomes=len(_OUTCOMES),
            num_players=setup.num_players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if setup.num_players > 1 else None,
            max_game_length=setup.options["max_steps"],
        )
        declared = _parameters(self.rules)
        params = {key: _quoted(declared[key], value) for key, value in params.items()}
        super().__init__(_game_type(self.rules, setup.num_players), info, params)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return _SEED_BYTES

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer | None":
        """None for any kind but one seat's whole view."""
        if isinstance(kind, Mapping):  # without a kind, C++ passes the parameters first
            kind, params = None, kind
        if params:
            raise ValueError(f"the observer has no parameters, but was given {params}")
        if kind is None:
            return _Observer(self.setup, has_recall=False)
        is_own_view = (
            kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        return _Observer(self.setup, kind.perfect_recall) if is_own_view else None

    def make_observer(self, *args: Any, **kwargs: Any) -> Any:
        """OpenSpiel's own would wrap a None."""
        kinds = [a for a in (*args, *kwargs.values()) if isinstance(a, pyspiel.IIGObservationType)]
        return self.make_py_observer(*kinds) and super().make_observer(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_game, (str(self),)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self._seed = b""
        #: Our own `State`, once the seed is drawn.
        self.game_state: State | None = None
        #: For each seat, a digest of all that it has seen.
        self.memories = [b""] * game.setup.num_players

    def current_player(self) -> int:
        if self.game_state is None:
            return int(pyspiel.PlayerId.CHANCE)
        return int(pyspiel.PlayerId.TERMINAL) if self.is_terminal() else self.game_state.player

    def is_terminal(self) -> bool:
        return self.game_state is not None and self.game_state.is_over

    def returns(self) -> list[float]:
        return self.game_state.returns() if self.game_state else [0.0] * self.num_players()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [] if self.game_state else list(_OUTCOMES)

    def resample_from_infostate(self, seat: int, sampler: Callable[[], float]) -> "_State":
        """`sample_world`. OpenSpiel's `history` starts empty there, since it holds the seed."""
        world = _State(self.get_game())
        if self.game_state:
            world.game_state = self.game_state.sample_world(seat, int(sampler() * 2**53))
            world._remember(None)
            world.memories[seat] = self.memories[seat]
        return world

    def _legal_actions(self, seat: int) -> list[int]:
        return self.game_state.legal_actions() if self.game_state else []

    def _apply_action(self, action: int) -> None:
        if self.game_state:
            self.game_state.apply(action)
            self._remember(self.game_state._log[-1])
            return
        self._seed += bytes([action])
        if len(self._seed) == _SEED_BYTES:
            self.game_state = State.deal(self.get_game().setup, int.from_bytes(self._seed))
            self._remember(None)

    def _action_to_string(self, seat: int, action: int) -> str:
        if seat == pyspiel.PlayerId.CHANCE:
            return f"seed byte {action}"
        return str(self.get_game().setup.action_names[action])

    def _remember(self, move: tuple[int, int, int] | None) -> None:
        assert self.game_state
        for seat, memory in enumerate(self.memories):
            seen = move and (move[0], move[1] if move[2] >> seat & 1 else None)
            news = repr(seen).encode() + self.game_state.observe(seat).tobytes()
            self.memories[seat] = hashlib.sha256(memory + news).digest()

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_state, (self.get_game(), self.serialize())

    def __deepcopy__(self, _: Any) -> Any:
        return self.clone()

    def __str__(self) -> str:
        if self.game_state is None:
            return f"Drawing the seed: {list(self._seed)}"
        return self.game_state.describe(max(self.game_state.player, 0))


class _Observer:
    """With perfect recall it has no tensor, since the observation forgets."""

    def __init__(self, setup: Setup, has_recall: bool) -> None:
        self._has_recall = has_recall
        self.tensor = None if has_recall else np.zeros(setup.observation_size, np.float32)
        self.dict = {} if has_recall else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.game_state.observe(player) if state.game_state else 0

    def string_from(self, state: _State, player: int) -> str:
        text = state.game_state.describe(player) if state.game_state else "Not yet dealt."
        return f"{text}\nSeen: {state.memories[player].hex()}" if self._has_recall else text
