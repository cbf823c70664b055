"""Print the `WEIGHTS` of a game's evaluator: `python scripts/fit_evaluator.py unearth_v0`.

The heuristic plays itself with two seats. At each new stage both seats are read, and the weights
are the least-squares fit of the difference in features to the final lead in points.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.bundle import bundle_of
from tabletop_agents.evaluator import LinearEvaluator, SeatFeatures
from tabletop_agents.heuristic import HeuristicAgent
from tabletop_envs import Setup
from tabletop_envs.core import Array, Byte, Chance, Header, Record, compiled, is_over, uniform
from tabletop_envs.core.compiler import Program
from tabletop_envs.core.compiler.primitives import address_of, call, view_as
from tabletop_envs.core.records import numpy_dtype
from tabletop_envs.runtime import kernels
from tabletop_envs.runtime.kernels import Rules
from tabletop_envs.runtime.masks import words_for
from tabletop_envs.runtime.playout import random_move

SEED = 500
#: Random moves bring the positions that search will try, and the heuristic alone never reaches.
RANDOM_SHARE = 0.04
#: Of a feature's weight between neighbouring moments, where the data say little.
SMOOTHING = 30.0


class Players(Chance):
    """Addresses."""

    choose: int
    settings: int
    extract: int
    stage: int


class Sample(Record):
    first: SeatFeatures
    second: SeatFeatures
    lead: float


@compiled
def play(
    rules: Rules,
    players: Players,
    memory: Array[Byte],
    mask: Array[bool],
    words: Array[int],
    samples: Array[Sample],
    slot: int,
) -> int:
    """One game. Gives the number of samples that it took."""
    kernels.deal(rules, memory, SEED, slot, 0)
    s, count = view_as(Header, memory), 0
    stage = call(players.stage, s)
    while not is_over(s):
        if call(players.stage, s) != stage and count < len(samples):
            stage = call(players.stage, s)
            call(players.extract, s, rules.tables, players.settings, 0, samples[count].first)
            call(players.extract, s, rules.tables, players.settings, 1, samples[count].second)
            count += 1
        if uniform(players) < RANDOM_SHARE:
            random_move(rules, s, players, mask, words)
        else:
            kernels.fill_mask(rules, s, mask)
            kernels.advance(rules, s, call(players.choose, s, rules.tables, players.settings, mask))
    for sample in samples[:count]:
        sample.lead = kernels.score(rules, s, 0) - kernels.score(rules, s, 1)
    return count


def self_play(evaluator: LinearEvaluator, count: int) -> NDArray[np.void]:
    setup, agent, players = Setup(evaluator.game, {}), HeuristicAgent(evaluator.game), Players()
    functions = evaluator.program.load(setup.mode)
    players.extract, players.stage = (
        functions[f].address for f in (evaluator.extract, evaluator.stage)
    )
    players.choose = agent.heuristic.program.load(setup.mode)[agent.heuristic.choose].address
    players.settings = address_of(agent.settings)
    run = Program("self-play for a fit", play).load(setup.mode)[play]
    room = (
        np.empty(setup.state_size, np.uint8),
        np.empty(setup.num_actions, bool),
        np.empty(words_for(setup.num_actions), np.int64),
    )
    samples, taken, slot = np.zeros(count, numpy_dtype(Sample)), 0, 0
    while taken < count:
        taken += run(setup.rules, players, *room, samples[taken:], slot)
        slot += 1
    return samples


def fit(samples: NDArray[np.void], features: int) -> NDArray[np.float64]:
    """A row of three weights for each feature."""
    first, second = samples["first"], samples["second"]
    shares = np.stack([np.interp(first["progress"], [0, 0.5, 1], one) for one in np.eye(3)], 1)
    leads = (first["features"] - second["features"])[:, :features]
    inputs = (leads[:, :, None] * shares[:, None, :]).reshape(len(samples), -1)
    changes = np.kron(np.diag(leads.std(0)), np.diff(np.eye(3), axis=0))
    normal = inputs.T @ inputs + SMOOTHING * changes.T @ changes
    return np.linalg.lstsq(normal, inputs.T @ samples["lead"])[0].reshape(features, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--samples", type=int, default=500_000)
    arguments = parser.parse_args()
    evaluator = bundle_of(arguments.game).evaluator
    if evaluator is None:
        parser.error(f"{arguments.game} has no evaluator")
    weights = fit(self_play(evaluator, arguments.samples), len(evaluator.weights))
    print("WEIGHTS = {")
    for feature in evaluator.weights:
        print(f"    Feature.{feature.name}: {tuple(weights[feature].round(3).tolist())},")
    print("}")


if __name__ == "__main__":
    main()
