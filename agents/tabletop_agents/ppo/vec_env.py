"""The batch as a Stable-Baselines3 `VecEnv`."""

import time
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from tabletop_agents.settings import SHAPING
from tabletop_envs import Setup, State
from tabletop_envs.adapters import rendering
from tabletop_envs.core import read_option
from tabletop_envs.runtime import Integers, OneSeatBatch, Opponents, given_position, usual_length


class SelfPlayVecEnv(VecEnv):
    """A Stable-Baselines3 `VecEnv` over one batch of games.

    The learner plays one seat of each game, and that seat moves on from game to game.

    Every other seat draws an opponent from the mix when a game starts. The `SelfPlay` callback
    keeps frozen snapshots of the learner in that mix. `shaping` is an added reward for each point
    that the learner gains on the mean of the other seats.
    """

    def __init__(
        self,
        name: str | Setup,
        num_envs: int = 64,
        *,
        opponents: Opponents = "random",
        weights: ArrayLike | None = None,
        seat: int | None = None,
        threads: int = 1,
        shaping: float = 0.0,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if isinstance(name, Setup) and options:
            raise ValueError("a Setup has its options already, so give no others")
        self.setup = name if isinstance(name, Setup) else Setup(name, options)
        self.render_mode = rendering.checked_render_mode(render_mode)
        self._games = OneSeatBatch(self.setup, num_envs, opponents, seat=seat, threads=threads)
        if weights is not None:
            self.set_opponents(opponents, weights)
        self._actions: NDArray[Any] = np.zeros(num_envs, np.int64)
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._shaping = np.full(num_envs, read_option("shaping", SHAPING, shaping), float)
        self._envs = [_SubEnv(self, index) for index in range(num_envs)]
        self._staggers_next_reset = False
        self._dones: NDArray[np.bool_] | None = None
        self._started = time.time()
        super().__init__(num_envs, self.setup.observation_space(), self.setup.action_space())
        self.metadata["render_fps"] = rendering.RENDER_FPS  # type: ignore[assignment]

    @property
    def shaping(self) -> float | NDArray[np.float64]:
        """One number, or an array if `set_attr` has given the games different ones."""
        return self._shaping.copy() if np.ptp(self._shaping) else float(self._shaping[0])

    @shaping.setter
    def shaping(self, shaping: float) -> None:
        self._shaping[:] = read_option("shaping", SHAPING, shaping)

    @property
    def games(self) -> OneSeatBatch:
        """The games in progress, to save and restore."""
        return self._games

    @property
    def seats(self) -> NDArray[np.int64]:
        """The learner's seat in each game."""
        return self._games.seats.copy()

    def set_opponents(self, opponents: Opponents, weights: ArrayLike | None = None) -> None:
        """The mix for games that start from now on."""
        self._games.set_opponents(opponents, weights)

    def action_masks(self) -> NDArray[np.bool_]:
        """[envs, actions]: the learner's legal actions."""
        return self._games.action_mask

    def reset(self) -> NDArray[np.float32]:
        """Game i is dealt in slot i of the seed, or is the "state" in its options."""
        positions = [given_position(options) for options in self._options]
        self._games.reset(self._seeds[0], positions)
        self._reset_seeds()
        self._reset_options()
        self._begin_episodes(np.ones(self.num_envs, bool))
        if self._staggers_next_reset:
            self._stagger(np.array([position is None for position in positions]))
        self._staggers_next_reset, self._dones = False, None
        return self._games.observation

    def stagger(self) -> NDArray[np.float32]:
        """Move each game on at random by another part of a game's length. Gives the observations.

        Games that start together stay in step, and a short rollout would see only one stage.
        """
        self._stagger(np.ones(self.num_envs, bool))
        self._dones = np.empty(0, bool)
        return self._games.observation

    def stagger_next_reset(self) -> None:
        """Make the next `reset` stagger the games that it deals, which wrappers then see."""
        self._staggers_next_reset = True

    def is_latest(self, episode_starts: NDArray[np.bool_] | None) -> bool:
        """Whether a model that holds these flags has seen the games' latest step or reset."""
        if self._dones is None and episode_starts is not None:
            return bool(self.reset_infos[0] and episode_starts.all())
        return episode_starts is not None and episode_starts is self._dones

    def getattr_recursive(self, name: str) -> Any:
        """A wrapper looks up here what it lacks."""
        return _refuse_stagger if name == "stagger" else getattr(self, name)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        is_shaped = self._shaping.any()
        before = self._leads() if is_shaped else 0
        result = self._games.step(self._actions)
        self._dones = ended = result.terminated | result.truncated
        if is_shaped:
            final = self._lead(result.final_score, result.final_total)
            result.reward[:] += self._shaping * (np.where(ended, final, self._leads()) - before)
        self._returns += result.reward
        self._lengths += 1
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in ended]
        elapsed = round(time.time() - self._started, 6)
        for game in ended.nonzero()[0].tolist():
            episode = {"r": float(self._returns[game]), "l": int(self._lengths[game]), "t": elapsed}
            infos[game] = {
                "TimeLimit.truncated": bool(result.truncated[game]),
                "terminal_observation": result.final_observation[game].copy(),
                "episode": episode,
                "seat": int(result.final_seat[game]),
                "score": int(result.final_score[game]),
                "win_share": float(result.final_win_share[game]),
                "forfeit": bool(result.forfeited[game]),
            }
        self._begin_episodes(ended)
        return self._games.observation, result.reward, ended, infos

    def close(self) -> None:
        self._games.batch.close()
        rendering.close_window(self.render_mode)

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        if self.render_mode != "rgb_array":
            warnings.warn('get_images() needs render_mode="rgb_array"', stacklevel=2)
            return [None] * self.num_envs
        return self.env_method("render")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [env.get_wrapper_attr(attr_name) for env in self._targets(indices)]

    def has_attr(self, attr_name: str) -> bool:
        return hasattr(_SubEnv, attr_name) or super().has_attr(attr_name)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        targets: Sequence[Any] = self._targets(indices)
        if targets and targets[0].is_shared(attr_name):
            self._require_all(attr_name, targets)
            targets = [self]
        for target in targets:
            setattr(target, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """A method that the games share, such as `set_opponents`, is called once for them all."""
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        targets = self._targets(indices)
        if targets and targets[0].is_shared(method_name):
            self._require_all(method_name, targets)
            return [getattr(self, method_name)(*args, **kwargs)] * len(targets)
        return [getattr(env, method_name)(*args, **kwargs) for env in targets]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """It reports episodes as a `Monitor` would."""
        return [issubclass(Monitor, wrapper_class) for _ in self._targets(indices)]

    def _leads(self) -> NDArray[Any]:
        scores = self._games.batch.scores()
        return self._lead(scores[np.arange(self.num_envs), self._games.seats], scores.sum(axis=1))

    def _lead(self, own: Integers, total: Integers) -> NDArray[Any]:
        return own - (total - own) / max(self.setup.num_players - 1, 1)

    def _begin_episodes(self, where: NDArray[np.bool_]) -> None:
        if where.any():
            self._returns[where], self._lengths[where] = 0, 0
            masks, seats = self.action_masks()[where].view(np.int8), self._games.seats
            for game, mask in zip(where.nonzero()[0].tolist(), masks, strict=True):
                self.reset_infos[game] = {"seat": int(seats[game]), "action_mask": mask}

    def _stagger(self, where: NDArray[np.bool_]) -> None:
        games = self._games
        length = usual_length(self.setup) // self.setup.num_players
        moves = where * np.arange(self.num_envs) * length // self.num_envs
        for move in range(moves.max()):
            games.step(games.batch.random_actions(), moves > move)
        self._begin_episodes(moves > 0)

    def _targets(self, indices: VecEnvIndices) -> list["_SubEnv"]:
        return [self._envs[index] for index in self._get_indices(indices)]

    def _require_all(self, name: str, targets: Sequence["_SubEnv"]) -> None:
        if len(set(targets)) < self.num_envs:
            raise ValueError(f"the games share their {name}, so it cannot be for only some of them")


class _SubEnv:
    """One game, as `get_attr`, `set_attr` and `env_method` reach it in a `DummyVecEnv`."""

    def __init__(self, env: SelfPlayVecEnv, index: int) -> None:
        self._env, self._index = env, index

    @property
    def shaping(self) -> float:
        return float(self._env._shaping[self._index])

    @shaping.setter
    def shaping(self, shaping: float) -> None:
        self._env._shaping[self._index] = read_option("shaping", SHAPING, shaping)

    @property
    def seat(self) -> int:
        return int(self._env.games.seats[self._index])

    @property
    def game_state(self) -> State:
        return self._env.games.batch.get_state(self._index)

    def action_masks(self) -> NDArray[np.bool_]:
        return np.asarray(self._env.action_masks()[self._index])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        env = self._env
        where = np.arange(env.num_envs) == self._index
        env.games.reset([seed] * env.num_envs, given_position(options), where)
        env._begin_episodes(where)
        return env.games.observation[self._index].copy(), env.reset_infos[self._index]

    def render(self) -> rendering.Frame:
        return rendering.render(self._env.render_mode, self.game_state, self.seat)

    def get_wrapper_attr(self, name: str) -> Any:
        return getattr(self._env if self.is_shared(name) else self, name)

    def set_wrapper_attr(self, name: str, value: Any) -> None:
        self._env.set_attr(name, value, self._index)

    def is_shared(self, name: str) -> bool:
        return name not in vars(self) and not hasattr(_SubEnv, name) and hasattr(self._env, name)


def _refuse_stagger() -> None:
    raise ValueError("stagger() would skip the wrappers: call stagger_next_reset(), then reset()")
