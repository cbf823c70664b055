"""All of a training run between two rollouts, as plain arrays, so that it goes on exactly."""

import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from tabletop_agents import Policy
from tabletop_agents.ppo import SelfPlay, SelfPlayVecEnv
from tabletop_envs import Agent
from tabletop_envs.formats.archives import Arrays
from tabletop_experiments.run_folder import load_arrays, save_arrays

FOLDER = "checkpoint"
FORMAT = "tabletop-envs checkpoint"

_FILE = "learner.npz"
_PARTS = {
    **dict.fromkeys(("steps", "updates", "rollouts"), int),
    **dict.fromkeys(("opponents", "snapshots", "numpy_rng", "curve"), list),
    "games": dict,
}


class Checkpoint:
    """Each frozen opponent is a weights file that is written once. `learner.npz` has the rest."""

    def __init__(
        self,
        run_folder: Path,
        model: MaskablePPO,
        env: SelfPlayVecEnv,
        self_play: SelfPlay,
        bots: Sequence[Agent],
    ) -> None:
        self._folder, self._model, self._env = run_folder / FOLDER, model, env
        self._self_play, self._bots = self_play, [*bots]
        self._files: dict[Agent, str] = {}

    def save(self, curve: list[dict[str, Any]]) -> None:
        self._folder.mkdir(exist_ok=True)
        model, snapshots = self._model, self._self_play.snapshots
        games, states, opponents = self._env.games.save()
        kind, key, *rest = np.random.get_state()  # Stable-Baselines3 shuffles with it
        about = {
            "steps": model.num_timesteps,
            "updates": model._n_updates,
            "rollouts": self._self_play.rollouts,
            "opponents": [*map(self._store, opponents)],
            "snapshots": [*map(self._store, snapshots)],
            "numpy_rng": [kind, np.asarray(key).tolist(), *rest],
            "curve": curve,
            "games": games,
        }
        tensors = {f"policy/{name}": value for name, value in model.policy.state_dict().items()}
        for index, moments in model.policy.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
        arrays: Arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        arrays["torch_rng"], arrays["states"] = torch.get_rng_state().numpy(), states
        arrays["episode_starts"] = np.asarray(model._last_episode_starts)
        save_arrays(self._folder / _FILE, FORMAT, about, arrays)
        self._files = {a: self._files[a] for a in (*opponents, *snapshots) if a in self._files}
        for file in self._folder.iterdir():
            if file.name != _FILE and file.name not in self._files.values():
                file.unlink()

    def restore(self) -> list[dict[str, Any]]:
        """Gives the learning curve so far, which is empty if there is no checkpoint."""
        file = self._folder / _FILE
        if not file.exists():
            return []
        about, arrays = load_arrays(file, FORMAT, _PARTS)
        try:
            self._restore(about, arrays)
        except (ValueError, LookupError, TypeError, RuntimeError) as error:
            raise ValueError(f"{file} does not fit this run: {error}") from None
        return list(about["curve"])

    def _restore(self, about: dict[str, Any], arrays: Arrays) -> None:
        model, weights, optimizer = self._model, {}, self._model.policy.optimizer.state_dict()
        for name, array in arrays.items():
            match name.split("/"):
                case ["policy", key]:
                    weights[key] = torch.from_numpy(array)
                case ["optimizer", index, key]:
                    optimizer["state"].setdefault(int(index), {})[key] = torch.from_numpy(array)
        model.policy.load_state_dict(weights)
        model.policy.optimizer.load_state_dict(optimizer)
        model.num_timesteps, model._n_updates = about["steps"], about["updates"]
        agents = {key: self._fetch(key) for key in {*about["opponents"], *about["snapshots"]}}
        self._self_play.snapshots = [agents[key] for key in about["snapshots"]]
        self._self_play.rollouts = about["rollouts"]
        games = self._env.games
        games.restore(about["games"], arrays["states"], [agents[k] for k in about["opponents"]])
        model._last_obs, model._last_episode_starts = games.observation, arrays["episode_starts"]
        torch.set_rng_state(torch.from_numpy(arrays["torch_rng"]))
        np.random.set_state(tuple(about["numpy_rng"]))

    def _store(self, agent: Agent) -> int | str:
        """A bot's number, or the file of a frozen policy."""
        if agent in self._bots:
            return self._bots.index(agent)
        if agent not in self._files:
            assert isinstance(agent, Policy)
            agent.save(self._folder / (name := f"{uuid.uuid4().hex}.npz"))
            self._files[agent] = name
        return self._files[agent]

    def _fetch(self, key: int | str) -> Agent:
        if isinstance(key, int):
            return self._bots[key]
        policy = Policy.load(self._folder / Path(key).name)
        self._files[policy] = key
        return policy


def discard_checkpoint(run_folder: Path) -> None:
    shutil.rmtree(run_folder / FOLDER, ignore_errors=True)
