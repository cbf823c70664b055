"""Each layer of each game beside its peers, on one core."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import NamedTuple

import tabletop_envs as te
from tabletop_envs.runtime import progress_bar
from tabletop_experiments.bench import loops, peers
from tabletop_experiments.bench.loops import BATCH, Work, rate
from tabletop_experiments.bench.peers import Peer


class Layer(NamedTuple):
    name: str
    ours: Callable[[te.Setup], Work]
    peers: tuple[str, ...]
    #: Whether it writes an observation and a mask for each decision.
    observes: bool = False


PETTINGZOO, PGX = "PettingZoo connect_four", "Pgx connect_four"
PLAYOUTS, MCTS = "OpenSpiel backgammon", "OpenSpiel MCTS on backgammon"
ENVPOOL, ENVPOOL_DICE = "EnvPool ConnectFour", "EnvPool Backgammon"
LIMIT = "only writing its arrays"
PEERS: dict[str, Callable[[], Peer]] = {
    PETTINGZOO: peers.pettingzoo,
    PGX: peers.pgx,
    ENVPOOL: partial(peers.envpool, "ConnectFour-v1"),
    ENVPOOL_DICE: partial(peers.envpool, "Backgammon-v1"),
    PLAYOUTS: peers.open_spiel_playouts,
    MCTS: peers.open_spiel_search,
}
LAYERS = (
    Layer("AEC loop", lambda setup: loops.aec_loop(te.TabletopEnv(setup)), (PETTINGZOO,), True),
    Layer(
        "batch",
        lambda setup: loops.batch_loop(te.Batch(setup, BATCH)),
        (PETTINGZOO, ENVPOOL, ENVPOOL_DICE, PGX, LIMIT),
        True,
    ),
    Layer(
        "batch, reusing arrays",
        lambda setup: loops.batch_loop(te.Batch(setup, BATCH, reuse_arrays=True)),
        (LIMIT,),
        True,
    ),
    Layer("playouts", loops.playout_loop, (PLAYOUTS,)),
    Layer("search", loops.search_loop, (MCTS,)),
)


@dataclass(frozen=True)
class Speed:
    """Medians over the rounds. `low` and `high` are the lowest and highest ratio in a round."""

    game: str
    layer: str
    observation_size: int
    per_second: float
    peer: str
    peer_per_second: float
    ratio: float
    low: float
    high: float
    #: Of observations and masks. They are 0 in a layer that writes none.
    values_per_second: float = 0
    peer_values_per_second: float = 0


def measure_layers(setups: Sequence[te.Setup], seconds: float, rounds: int) -> list[Speed]:
    """In each round the peers are timed just before us. A peer that is missing is left out."""
    speeds = []
    with _one_core():
        installed = _installed_peers()
        cases = [(setup, layer) for setup in setups for layer in LAYERS]
        for setup, layer in progress_bar(cases, leave=False):
            values = (setup.observation_size + setup.num_actions) * layer.observes
            known = installed | {LIMIT: Peer(loops.write_loop(setup), values)}
            others = {name: known[name] for name in layer.peers if name in known}
            if not others:
                continue
            works = [*(peer.work for peer in others.values()), layer.ours(setup)]
            for work in works:
                work()
            rate(works[-1], seconds)  # a batch must get past its openings
            timings = [[rate(work, seconds) for work in works] for _ in range(rounds)]
            *theirs, ours = zip(*timings, strict=True)
            row = setup.name, layer.name, setup.observation_size, median(ours)
            for name, rates in zip(others, theirs, strict=True):
                ratios = [own / other for own, other in zip(ours, rates, strict=True)]
                spread = median(ratios), min(ratios), max(ratios)
                written = values * median(ours), others[name].values * median(rates)
                speeds.append(Speed(*row, name, median(rates), *spread, *written))
    return speeds


def _installed_peers() -> dict[str, Peer]:
    found = {}
    for name, make in PEERS.items():
        try:
            found[name] = make()
        except ModuleNotFoundError as error:
            print(f"Left out: {name} needs {error.name}, from the `bench` extra.", file=sys.stderr)
    return found


@contextlib.contextmanager
def _one_core() -> Iterator[None]:
    """Where the system allows it, so that no peer pays for threads."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
