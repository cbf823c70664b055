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
from tabletop_envs.core.options import Choice, is_integer, read_option
from tabletop_envs.runtime.one_seat import OneSeatBatch, Opponents, Transition
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, given_position

Floats = NDArray[np.float32]
_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}
_AUTORESET = Choice(tuple(mode.value for mode in AutoresetMode), "")
#: `np_random_seed` of an environment that was given a generator.
_UNKNOWN_SEED = -1
#: Games in a row that may be forfeited by default: this many, or three for each game of a vector.
_MOST_FORFEITS = 100


def _setup(name: str, options: dict[str, Any]) -> Setup:
    """Gymnasium's checker ignores masks, so an illegal action cannot be an error by default."""
    return Setup(name, {"on_illegal": "forfeit", **options})


class _ForfeitWatch:
    """Stops a learner that ignores the masks, unless the user chose `on_illegal`."""

    def __init__(self, options: dict[str, Any], num_envs: int) -> None:
        self._limit = np.inf if "on_illegal" in options else max(_MOST_FORFEITS, 3 * num_envs)
        self._in_a_row = 0

    def check(self, result: Transition, ended: NDArray[np.bool_]) -> None:
        forfeited = result.forfeited[ended]
        self._in_a_row = self._in_a_row + len(forfeited) if forfeited.all() else 0
        if len(forfeited) and self._in_a_row >= self._limit:
            raise ValueError(
                f"{self._in_a_row} games in a row were forfeited by an illegal action, so the"
                ' learner seems to ignore the action masks. Choose among info["action_mask"] or'
                " env.action_masks(), as MaskablePPO does. For a learner without masks pass"
                ' on_illegal="random", or on_illegal="forfeit" to allow any number of forfeits.'
            )


def _dealing_seed(env: Any, seed: Any, has_dealt: bool) -> Any:
    """The seed that a reset deals from, or None to go on to the next games of the last one."""
    if isinstance(seed, list | tuple):
        return [own if own is None else _dealing_seed(env, own, has_dealt) for own in seed]
    if seed is None and env.np_random_seed == _UNKNOWN_SEED:
        return int(env.np_random.integers(2**63))
    if seed is None and not has_dealt:
        seed = env.np_random_seed
    if is_integer(seed) and seed >= 2**64:  # Gymnasium's own seeds have 128 bits
        return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    return seed


class OneSeatEnv(gymnasium.Env[Floats, Any]):
    """What `gymnasium.make` gives: one seat of a game, against `opponents`.

    `seat` fixes the learner's seat, which otherwise moves on with each game.
    """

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
        self._has_dealt = False
        self._forfeits = _ForfeitWatch(options, 1)

    @property
    def seat(self) -> int:
        """The learner's seat in this game."""
        return self._ending[1] if self._ending else int(self._games.seats[0])

    @property
    def game_state(self) -> State:
        """A copy of the game, as the referee sees it."""
        return self._ending[0].copy() if self._ending else self._games.batch.get_state(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """The learner's legal actions, as booleans."""
        return np.asarray(self._games.action_mask[0] & (self._ending is None))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """With `options={"state": state}`, the learner takes the seat of that state's mover."""
        position = given_position(options)
        dealing = _dealing_seed(self, seed, self._has_dealt)
        if dealing is not None or position is not None or self._ending is None:
            self._games.reset([dealing], [position])
        super().reset(seed=None if seed is None else int(seed))
        self._ending, self._has_dealt = None, True
        return self._games.observation[0], self._show()

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if self._ending:
            raise RuntimeError("the game is over: call reset()")
        number = min(max(self.setup.action_number(action), -(2**62)), 2**62)
        result = self._games.step([number])
        terminated, truncated = bool(result.terminated[0]), bool(result.truncated[0])
        observation = self._games.observation[0]
        if terminated or truncated:
            self._ending = self._games.final_states[0], int(result.final_seat[0])
            observation = result.final_observation[0]
            self._forfeits.check(result, np.ones(1, bool))
        info = self._show(
            int(result.final_score[0]), float(result.final_win_share[0]), bool(result.forfeited[0])
        )
        return observation, float(result.reward[0]), terminated, truncated, info

    def render(self) -> Any:
        return render(self.render_mode, self.game_state, self.seat)

    def close(self) -> None:
        close_window(self.render_mode)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def _show(
        self, score: int = 0, win_share: float = 0.0, forfeit: bool = False
    ) -> dict[str, Any]:
        """The score is 0 until the end, since it may count what the seat cannot see."""
        if self.render_mode == "human":
            self.render()
        return {
            "seat": self.seat,
            "action_mask": self.action_masks().astype(np.int8),
            "score": score,
            "win_share": win_share,
            "forfeit": forfeit,
        }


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
        self.autoreset_mode = AutoresetMode(mode)
        self.metadata = {**_METADATA, "autoreset_mode": self.autoreset_mode}
        self.render_mode = checked_render_mode(render_mode)
        self._games = OneSeatBatch(self.setup, num_envs, opponents, seat=seat, threads=threads)
        self._games.keeps_final_states = render_mode is not None
        self.num_envs = num_envs
        self.single_observation_space = self.setup.observation_space()
        self.single_action_space = self.setup.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        # The games whose ending in `_result` is on show, though the next is already dealt.
        self._is_resting = np.zeros(num_envs, bool)
        self._result: Transition
        self._has_dealt = False
        self._forfeits = _ForfeitWatch(options, num_envs)

    def action_masks(self) -> NDArray[np.bool_]:
        """Where the next action is ignored, this is already the mask of the next game."""
        return self._games.action_mask

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """`options` may have a "state", or a list with one for each game, and a "reset_mask"."""
        position, where = given_position(options), self._reset_mask(options)
        dealing = _dealing_seed(self, seed, self._has_dealt)
        is_dealt = self._is_resting & (where is not None and dealing is None and position is None)
        self._games.reset(dealing, position, None if where is None else where & ~is_dealt)
        super().reset(seed=int(seed) if is_integer(seed) else None)  # type: ignore[arg-type]
        self._is_resting &= False if where is None else ~where
        if not self._has_dealt:  # a step of no game, whose result is all zeros
            self._result = self._games.step(np.zeros(self.num_envs, int), self._is_resting)
        self._has_dealt = True
        return self._observation(), self._infos(self._is_resting)

    def step(
        self, actions: Any
    ) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if self.autoreset_mode is AutoresetMode.DISABLED and self._is_resting.any():
            raise RuntimeError('a game is over: call reset(options={"reset_mask": ...})')
        self._result = result = self._games.step(actions, ~self._is_resting)
        ended = result.terminated | result.truncated
        self._is_resting = ended & (self.autoreset_mode is not AutoresetMode.SAME_STEP)
        self._forfeits.check(result, ended)
        infos = self._infos(ended)
        return self._observation(), result.reward, result.terminated, result.truncated, infos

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
            for view in zip(states, self._seats().tolist(), strict=True)
        )

    def close_extras(self, **kwargs: Any) -> None:
        self._games.batch.close()
        close_window(self.render_mode)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def _reset_mask(self, options: dict[str, Any] | None) -> NDArray[np.bool_] | None:
        if not options or options.get("reset_mask") is None:
            return None
        where = np.asarray(options["reset_mask"])
        if where.shape != (self.num_envs,) or where.dtype != bool:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {where!r:.60}")
        return where

    def _observation(self) -> Floats:
        observation = self._games.observation
        observation[self._is_resting] = self._result.final_observation[self._is_resting]
        return observation

    def _seats(self) -> NDArray[np.int64]:
        return np.where(self._is_resting, self._result.final_seat, self._games.seats)

    def _infos(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        result, masks = self._result, self.action_masks().view(np.int8)
        forfeit = {"forfeit": result.forfeited & ended}
        outcome = {"score": result.final_score * ended, "win_share": result.final_win_share * ended}
        shown = {"seat": self._seats(), "action_mask": masks} | forfeit
        infos = _present(shown, np.ones(self.num_envs, bool)) | _present(outcome, ended)
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            return infos
        observations = np.full(self.num_envs, None, object)
        for index in ended.nonzero()[0]:
            observations[index] = result.final_observation[index]
        last = {"seat": result.final_seat * ended, "action_mask": np.zeros(masks.shape, np.int8)}
        final_info = _present(last | forfeit | outcome, ended)
        return infos | _present({"final_obs": observations, "final_info": final_info}, ended)


def _present(infos: dict[str, Any], where: NDArray[np.bool_]) -> dict[str, Any]:
    """Gymnasium's form: beside each key, "_key" tells which games have it."""
    return infos | {f"_{key}": where.copy() for key in infos}
