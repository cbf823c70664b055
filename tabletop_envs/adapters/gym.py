"""The Gymnasium environments: one seat, against opponents."""

from copy import deepcopy
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tabletop_envs.adapters.rendering import (
    RENDER_FPS,
    RENDER_MODES,
    checked_render_mode,
    close_window,
    render,
)
from tabletop_envs.core.options import Choice, read_option
from tabletop_envs.runtime.one_seat import OneSeatBatch, Opponents, Transition
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, given_position

Floats = NDArray[np.float32]
_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}
_AUTORESET = Choice((AutoresetMode.NEXT_STEP.value, AutoresetMode.SAME_STEP.value), "")


def _setup(name: str, options: dict[str, Any]) -> Setup:
    """Gymnasium's checker and many of its users ignore masks, so illegal actions forfeit."""
    return Setup(name, {"on_illegal": "forfeit", **options})


class OneSeatEnv(gymnasium.Env[Floats, Any]):
    """`seat` fixes the learner's seat, which otherwise moves on with each game."""

    metadata = _METADATA

    def __init__(
        self,
        name: str,
        *,
        opponents: Opponents = "random",
        seat: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.setup = _setup(name, options)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = self.setup.observation_space()
        self.action_space = self.setup.action_space()
        self._games = OneSeatBatch(self.setup, 1, opponents, seat=seat)
        self._games.keeps_final_states = self._games.batch.keep_history = True
        # When a game ends the next is dealt at once. Until `reset`, the old one is on show.
        self._ending: tuple[State, int] | None = None

    @property
    def seat(self) -> int:
        return self._ending[1] if self._ending else int(self._games.seats[0])

    @property
    def game_state(self) -> State:
        """A copy of the game, as the referee sees it."""
        return self._ending[0].copy() if self._ending else self._games.batch.get_state(0)

    def action_masks(self) -> NDArray[np.bool_]:
        return np.asarray(self._games.action_mask[0] & (self._ending is None))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """With `options={"state": state}`, the learner takes the seat of that state's mover."""
        position = given_position(options)
        if seed is not None or position is not None or self._ending is None:
            self._games.reset(seed, position)
        super().reset(seed=None if seed is None else int(seed))
        self._ending = None
        return self._games.observation[0], self._show()

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if self._ending:
            raise RuntimeError("the game is over: call reset()")
        number = min(max(self.setup.action_number(action), -(2**62)), 2**62)
        result = self._games.step([number])
        terminated, truncated = bool(result.terminated[0]), bool(result.truncated[0])
        observation, outcome = self._games.observation[0], {}
        if terminated or truncated:
            self._ending = self._games.final_states[0], int(result.final_seat[0])
            observation = result.final_observation[0]
            outcome = {
                "score": int(result.final_score[0]),
                "win_share": float(result.final_win_share[0]),
            }
        return observation, float(result.reward[0]), terminated, truncated, self._show() | outcome

    def render(self) -> Any:
        return render(self.render_mode, self.game_state, self.seat)

    def close(self) -> None:
        close_window(self.render_mode)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def _show(self) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return {"seat": self.seat, "action_mask": self.action_masks().astype(np.int8)}


class OneSeatVectorEnv(VectorEnv[Floats, Any, NDArray[Any]]):
    """What `gymnasium.make_vec` gives: all games in one compiled batch."""

    def __init__(
        self,
        name: str,
        num_envs: int = 1,
        *,
        opponents: Opponents = "random",
        seat: int | None = None,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        mode = read_option(
            "autoreset_mode", _AUTORESET, getattr(autoreset_mode, "value", autoreset_mode)
        )
        self.setup = _setup(name, options)
        self.metadata = {**_METADATA, "autoreset_mode": AutoresetMode(mode)}
        self.render_mode = checked_render_mode(render_mode)
        self._games = OneSeatBatch(self.setup, num_envs, opponents, seat=seat, threads=threads)
        self._games.keeps_final_states = render_mode is not None
        self.num_envs = num_envs
        self.single_observation_space = self.setup.observation_space()
        self.single_action_space = self.setup.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        # With NEXT_STEP: the games whose ending is on show, and whose next action is ignored.
        self._is_resting = np.zeros(num_envs, bool)
        self._seats = np.zeros(num_envs, np.int64)

    def action_masks(self) -> NDArray[np.bool_]:
        """Where the next action is ignored, this is already the mask of the next game."""
        return self._games.action_mask

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        position = given_position(options)
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: games that end are reset by step()")
        self._games.reset(seed, position)
        super().reset(seed=None if seed is None else int(seed))
        self._is_resting[:] = False
        self._seats = self._games.seats.copy()
        return self._games.observation, self._infos()

    def step(
        self, actions: Any
    ) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        result = self._games.step(actions, ~self._is_resting)
        ended, observation = result.terminated | result.truncated, self._games.observation
        self._seats = self._games.seats.copy()
        if self.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP:
            self._is_resting = ended
            observation[ended] = result.final_observation[ended]
            self._seats[ended] = result.final_seat[ended]
        infos = self._infos() | (self._endings(result, ended) if ended.any() else {})
        return observation, result.reward, result.terminated, result.truncated, infos

    def render(self) -> Any:
        games = self._games
        states = (
            games.final_states[index]
            if is_resting and self.render_mode
            else games.batch.get_state(index)
            for index, is_resting in enumerate(self._is_resting)
        )
        return tuple(
            render(self.render_mode, *view)
            for view in zip(states, self._seats.tolist(), strict=True)
        )

    def close_extras(self, **kwargs: Any) -> None:
        self._games.batch.close()
        close_window(self.render_mode)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def _infos(self) -> dict[str, Any]:
        infos = {"seat": self._seats.copy(), "action_mask": self.action_masks().astype(np.int8)}
        return _present(infos, np.ones(self.num_envs, bool))

    def _endings(self, result: Transition, ended: NDArray[np.bool_]) -> dict[str, Any]:
        outcome = _present(
            {"score": result.final_score, "win_share": result.final_win_share}, ended
        )
        if self.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP:
            return outcome
        observations = np.full(self.num_envs, None, object)
        for index in ended.nonzero()[0]:
            observations[index] = result.final_observation[index]
        outcome |= _present({"seat": result.final_seat}, ended)
        return _present({"final_obs": observations, "final_info": outcome}, ended)


def _present(infos: dict[str, Any], where: NDArray[np.bool_]) -> dict[str, Any]:
    """Gymnasium's form: beside each key, "_key" tells which games have it."""
    return infos | {f"_{key}": where.copy() for key in infos}
