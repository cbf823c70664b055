"""The batch as a Stable-Baselines3 `VecEnv`."""

import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from tabletop_agents.settings import SHAPING
from tabletop_envs import Batch, Setup
from tabletop_envs.core.options import read_option
from tabletop_envs.runtime.agent import Integers
from tabletop_envs.runtime.one_seat import OneSeatBatch, Opponents

_TRIAL_GAMES = 16
_LONGEST_STAGGER = 400


class SelfPlayVecEnv(VecEnv):
    """The learner plays one seat of each game, and that seat moves on from game to game.

    Every other seat draws an opponent from the mix when a game starts. The `SelfPlay` callback
    keeps frozen snapshots of the learner in that mix. `shaping` is an added reward for each point
    that the learner gains on the mean of the other seats.
    """

    render_mode = None

    def __init__(
        self,
        name: str,
        num_envs: int = 64,
        *,
        opponents: Opponents = "random",
        weights: ArrayLike | None = None,
        seat: int | None = None,
        threads: int = 1,
        shaping: float = 0.0,
        **options: Any,
    ) -> None:
        self.setup = Setup(name, options)
        self.shaping: float = read_option("shaping", SHAPING, shaping)
        self._games = OneSeatBatch(self.setup, num_envs, opponents, seat=seat, threads=threads)
        if weights is not None:
            self.set_opponents(opponents, weights)
        self._actions: NDArray[Any] = np.zeros(num_envs, np.int64)
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._started = time.time()
        super().__init__(num_envs, self.setup.observation_space(), self.setup.action_space())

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
        return self._games.action_mask

    def reset(self) -> NDArray[np.float32]:
        self._games.reset(self._seeds[0], self._options[0].get("state"))
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        return self._games.observation

    def stagger(self) -> NDArray[np.float32]:
        """Move each game on at random by another part of a game's length. Gives the observations.

        Games that start together stay in step, and a short rollout would see only one stage.
        """
        games = self._games
        moves = np.arange(self.num_envs) * _usual_length(self.setup) // self.num_envs
        for move in range(moves[-1]):
            games.step(games.batch.random_actions(), moves > move)
        return games.observation

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        before = self._leads() if self.shaping else 0
        result = self._games.step(self._actions)
        ended = result.terminated | result.truncated
        if self.shaping:
            final = self._lead(result.final_score, result.final_total)
            result.reward[:] += self.shaping * (np.where(ended, final, self._leads()) - before)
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
            }
        self._returns[ended], self._lengths[ended] = 0, 0
        return self._games.observation, result.reward, ended, infos

    def close(self) -> None:
        self._games.batch.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._require_all(indices)
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Any method but `action_masks` is called once, for all the games together."""
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        self._require_all(indices)
        return [getattr(self, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """It reports episodes as a `Monitor` would."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def _leads(self) -> NDArray[Any]:
        scores = self._games.batch.scores()
        return self._lead(scores[np.arange(self.num_envs), self._games.seats], scores.sum(axis=1))

    def _lead(self, own: Integers, total: Integers) -> NDArray[Any]:
        return own - (total - own) / max(self.setup.num_players - 1, 1)

    def _require_all(self, indices: VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("the games share one batch, so this cannot apply to only some of them")


def _usual_length(setup: Setup) -> int:
    """About how many decisions a seat makes in a random game, up to a limit."""
    batch, ended = Batch(setup, _TRIAL_GAMES, reuse_arrays=True), set()
    batch.reset(0)
    for decisions in range(_LONGEST_STAGGER * setup.num_players):
        ended.update(batch.step(batch.random_actions()).finished.tolist())
        if 2 * len(ended) >= _TRIAL_GAMES:
            return decisions // setup.num_players
    return _LONGEST_STAGGER
