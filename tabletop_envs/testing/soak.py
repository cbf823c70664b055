"""Many random games with bounds checks: `python -m tabletop_envs.testing.soak GAME --games N`."""

import argparse
from collections import Counter
from random import Random

import numpy as np

from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.runtime.batch import Batch, make_batch
from tabletop_envs.runtime.progress import progress_bar
from tabletop_envs.testing.sampling import random_options

#: Steps of a batch between looks at one unfinished game and a world sampled from it.
_SPOT_CHECK = 10


def soak(name: str, games: int, seed: int = 0, *, per_setup: int = 50) -> Counter[str]:
    """Over random options. Every ending, and a sample of other positions, gets the game's check."""
    rng, tally = Random(seed), Counter[str]()
    with progress_bar(total=games, unit="game") as progress, running(Mode.CHECKED):
        while tally["games"] < games:
            options, count = random_options(name, rng), min(per_setup, games - tally["games"])
            batch_seed = rng.getrandbits(32)
            try:
                tally += _play(make_batch(name, count, **options), batch_seed, rng)
            except Exception as error:
                error.add_note(
                    f"in a batch of {count} with seed {batch_seed} and options {options}"
                )
                raise
            progress.update(count)
    return tally


def _play(batch: Batch, seed: int, rng: Random) -> Counter[str]:
    check, config = batch.setup.game.check, batch.setup.config
    live, tally = np.ones(batch.num_envs, bool), Counter[str]()
    batch.reset(seed)
    while live.any():
        if rng.randrange(_SPOT_CHECK) == 0:
            state = batch.get_state(rng.choice(live.nonzero()[0].tolist()))
            check(state.record, config)
            world = state.sample_world(rng.randrange(batch.num_players), rng.getrandbits(32))
            check(world.record, config)
        tally["decisions"] += int(live.sum())
        step = batch.step(batch.random_actions(), where=live)
        for index in step.finished:
            check(batch.final_state(index).record, config)
        live[step.finished] = False
        tally.update(games=len(step.finished), truncated=int(step.truncated.sum()))
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=soak.__doc__)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    tally = soak(arguments.game, arguments.games, arguments.seed)
    print(
        f"{tally['games']:,} games and {tally['decisions']:,} decisions with no fault;"
        f" {tally['truncated']:,} truncated"
    )


if __name__ == "__main__":
    main()
