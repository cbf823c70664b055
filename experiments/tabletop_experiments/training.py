"""One run of self-play training, from the settings to the run folder."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

# isort: off
from tabletop_agents.ppo import SelfPlay, SelfPlayVecEnv, make_model, to_policy  # names the extra

# isort: on
import torch
from stable_baselines3.common.callbacks import BaseCallback
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tabletop_agents import Policy
from tabletop_agents.policy import WEIGHTS_FILE
from tabletop_agents.settings import Settings
from tabletop_envs import Setup
from tabletop_envs.adapters.seating import AgentLike, as_agent
from tabletop_envs.core.chance import Stream, combine
from tabletop_envs.core.options import Integer, read_option
from tabletop_experiments import run_folder
from tabletop_experiments.match import GAMES, Standing, play_match

_STEPS = Integer(1, 1, 10**12, "")
_SEED = Integer(0, 0, 2**32 - 1, "")
_THREADS = Integer(1, 1, 1024, "")
_CURVE_POINTS = 10
_CURVE_GAMES = 400


def train(
    name: str,
    steps: int,
    out: Path | str,
    *,
    seed: int = 0,
    settings: Settings | None = None,
    eval_games: int = 2000,
    threads: int = 1,
    progress: bool = False,
    **options: Any,
) -> Standing:
    """Train for at least `steps` of the learner's decisions. Gives its standing against random."""
    out, settings = Path(out), settings or Settings()
    steps, seed = read_option("steps", _STEPS, steps), read_option("seed", _SEED, seed)
    eval_games = read_option("eval_games", GAMES, eval_games)
    torch.set_num_threads(read_option("threads", _THREADS, threads))
    run_folder.require_unused(out)
    env = SelfPlayVecEnv(name, settings.num_envs, **options)
    self_play = SelfPlay(
        settings.snapshot_every,
        bots=[as_agent(bot, env.setup) for bot in settings.bots],
        bot_share=settings.bot_share,
        latest_share=settings.latest_share,
    )
    model = make_model(env, settings, seed)
    env.seed(combine(seed, Stream.TRAINING) % 2**63)  # games that no small seed of a match deals
    rollout = settings.num_envs * settings.n_steps
    run = {"game": name, "options": env.setup.options, "seed": seed, "settings": asdict(settings)}
    run |= {"steps": -(-steps // rollout) * rollout, "curve": []}
    run_folder.claim(out, run)
    # Two libraries' idle threads would otherwise spin against each other.
    with (
        threadpool_limits(1, user_api="blas"),
        tqdm(total=run["steps"], unit="step", unit_scale=True, disable=not progress) as bar,
    ):
        recorder = _Recorder(env.setup, run, out, bar)
        model.learn(steps, callback=[self_play, recorder])
        standing = recorder.record(eval_games)
    run_folder.write_run(out, run | {"is_complete": True})
    return standing


class _Recorder(BaseCallback):
    """Now and then measures the learner and saves it, so that an interrupted run has weights."""

    def __init__(self, setup: Setup, run: dict[str, Any], out: Path, bar: Any) -> None:
        super().__init__()
        self._setup, self._run, self._out, self._bar = setup, run, out, bar
        self._started = time.perf_counter()

    def record(self, games: int) -> Standing:
        steps, run = self.model.num_timesteps, self._run
        notes = {"steps": steps, "seed": run["seed"], "settings": run["settings"]}
        policy = to_policy(self.model, self._setup, **notes)  # type: ignore[arg-type]
        policy.save(self._out / WEIGHTS_FILE)
        standing = self._against_random(policy, games)
        point = {"steps": steps, "seconds": round(time.perf_counter() - self._started, 1)}
        run["curve"].append(point | {"games": games} | asdict(standing) | {"name": "learner"})
        run_folder.write_run(self._out, run)
        run_folder.draw_curve(self._out, run)
        self._bar.set_postfix_str(f"wins {standing.win_rate:.0%}")
        return standing

    def _against_random(self, policy: Policy, games: int) -> Standing:
        setup = self._setup
        agents: list[AgentLike] = [policy, *["random"] * (setup.num_players - 1)]
        return play_match(setup.name, agents, games, self._run["seed"], **setup.options).agents[0]

    def _on_rollout_start(self) -> None:
        due = len(self._run["curve"]) * self._run["steps"] / _CURVE_POINTS
        if self.model.num_timesteps >= due:
            self.record(_CURVE_GAMES)

    def _on_step(self) -> bool:
        self._bar.update(self.training_env.num_envs)
        return True
