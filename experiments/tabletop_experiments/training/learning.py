"""The learning itself: self-play that measures and saves itself as it goes."""

import contextlib
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from threadpoolctl import threadpool_limits
from torch.utils.tensorboard import SummaryWriter

from tabletop_agents.policy import WEIGHTS_FILE
from tabletop_agents.ppo import SelfPlay, SelfPlayVecEnv, make_model, to_policy
from tabletop_envs import Agent, Setup
from tabletop_envs.core.chance import Stream, combine
from tabletop_envs.runtime.opponents import AgentLike, as_agent
from tabletop_envs.runtime.progress import progress_bar
from tabletop_experiments.match import play_match
from tabletop_experiments.run_folder import Run
from tabletop_experiments.training.checkpoint import Checkpoint
from tabletop_experiments.training.plan import TrainingPlan, snapshot_file
from tabletop_experiments.training.schemes import Scheme

LOG_FOLDER = "tensorboard"
CHECKPOINT_SECONDS = 60.0

_CURVE_POINTS = 10
_CURVE_GAMES = 400


def learn(plan: TrainingPlan, run: Run, progress: bool) -> None:
    """It goes on from the run's checkpoint, if there is one."""
    torch.set_num_threads(plan.threads)
    settings = plan.settings
    setup = Setup(plan.game, plan.options)
    bots = [as_agent(bot, setup) for bot in settings.bots]
    openers = bots or [as_agent("random", setup)]  # the first games start before any snapshot
    env = SelfPlayVecEnv(plan.game, settings.num_envs, opponents=openers, **plan.options)
    self_play = _self_play(plan, setup, bots)
    model = make_model(env, settings, plan.seed)
    env.seed(combine(plan.seed, Stream.TRAINING) % 2**63)  # games that no small seed deals
    checkpoint = Checkpoint(run.folder, model, env, self_play, openers)
    curve, done = checkpoint.restore(), model.num_timesteps
    with (
        threadpool_limits(1, user_api="blas"),  # or two libraries' idle threads spin at each other
        contextlib.closing(Logger(None, [_Board(run.folder / LOG_FOLDER, done)])) as logger,
        progress_bar(
            total=plan.steps, initial=done, unit="step", unit_scale=True, show=progress
        ) as bar,
    ):
        model.set_logger(logger)
        recorder = _Recorder(plan, setup, run, checkpoint, curve, bar)
        model.learn(plan.steps - done, [recorder, self_play], reset_num_timesteps=not done)
        recorder.record()


def _self_play(plan: TrainingPlan, setup: Setup, bots: list[Agent]) -> SelfPlay:
    every, share = plan.settings.snapshot_every, plan.settings.bot_share
    if plan.scheme:
        return Scheme(plan.scheme, setup, every, bots=bots, bot_share=share)
    return SelfPlay(every, bots=bots, bot_share=share, latest_share=plan.settings.latest_share)


class _Board(TensorBoardOutputFormat):
    """TensorBoard drops what an interrupted run logged after its checkpoint."""

    def __init__(self, folder: Path, steps: int) -> None:
        if steps:  # it reads files in the order of their names, which start with the second
            time.sleep(1.01 - time.time() % 1)
        self.writer = SummaryWriter(str(folder), purge_step=steps + 1 if steps else None)
        self._is_closed = False


class _Recorder(BaseCallback):
    """Between rollouts it measures the learner now and then, and saves a checkpoint."""

    def __init__(
        self,
        plan: TrainingPlan,
        setup: Setup,
        run: Run,
        checkpoint: Checkpoint,
        curve: list[dict[str, Any]],
        bar: Any,
    ) -> None:
        super().__init__()
        self._plan, self._setup, self._run = plan, setup, run
        self._checkpoint, self._curve, self._bar = checkpoint, curve, bar
        self._snapshots = plan.marks(plan.snapshots)
        marks = {0, *plan.marks(_CURVE_POINTS), *self._snapshots}
        self._due = marks - {point["steps"] for point in curve}
        self._saved = time.monotonic()
        self._started = self._saved - (curve[-1]["seconds"] if curve else 0)

    def record(self) -> None:
        """A point of the learning curve, and the weights so far."""
        plan, setup, steps = self._plan, self._setup, self.model.num_timesteps
        notes = {"steps": steps, "seed": plan.seed, "settings": asdict(plan.settings)}
        notes["command"] = plan.command() if steps == plan.steps else None
        policy = to_policy(self.model, setup, **notes)  # type: ignore[arg-type]
        policy.save(self._run.folder / WEIGHTS_FILE)
        if steps in self._snapshots:
            file = snapshot_file(self._run.folder, steps)
            file.parent.mkdir(exist_ok=True)
            policy.save(file)
        agents: list[AgentLike] = [policy, *[plan.against] * (setup.num_players - 1)]
        games = plan.eval_games if steps == plan.steps else min(plan.eval_games, _CURVE_GAMES)
        point = asdict(play_match(setup.name, agents, games, plan.seed, **setup.options).agents[0])
        del point["name"]
        seconds = round(time.monotonic() - self._started, 1)
        self._curve.append({"steps": steps, "seconds": seconds, "games": games, **point})
        self._run.update(curve=self._curve)
        self.logger.record("eval/win_rate", point["win_rate"])
        self.logger.record("eval/mean_score", point["mean_score"])
        self.logger.dump(steps)
        self._bar.set_postfix_str(f"wins {point['win_rate']:.0%}")

    def _on_rollout_start(self) -> None:
        steps = self.model.num_timesteps
        if steps in self._due:
            self.record()
        if steps and (steps in self._due or time.monotonic() - self._saved >= CHECKPOINT_SECONDS):
            self._checkpoint.save(self._curve)
            self._saved = time.monotonic()

    def _on_step(self) -> bool:
        self._bar.update(self.training_env.num_envs)
        return True
