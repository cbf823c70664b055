"""The speed of the champion's self-play, with the settings that `tabletop train` has for it."""

from dataclasses import dataclass
from itertools import count
from statistics import mean, median

from tabletop_agents import make_agent
from tabletop_agents.value import ValueAgent, ValueSettings
from tabletop_agents.value.self_play import self_play
from tabletop_agents.value.settings import defaults_for
from tabletop_envs import Setup
from tabletop_experiments.bench.loops import rate

#: As many as a worker is given at once in training.
_GAMES = 8


@dataclass(frozen=True)
class SelfPlaySpeed:
    """Games a CPU-second: the median of the rounds, and the lowest and highest round."""

    game: str
    per_second: float
    low: float
    high: float
    decisions_per_game: float


def measure_self_play(setup: Setup, seconds: float, rounds: int) -> SelfPlaySpeed:
    """It counts playing the games and recording their positions, and not learning from them."""
    champion = make_agent("champion", setup)
    assert isinstance(champion, ValueAgent)
    network, settings = champion.network_for(setup), ValueSettings.read(defaults_for(setup.name)[1])
    firsts, lengths = count(0, _GAMES), list[int]()

    def play() -> int:
        first = next(firsts)
        experience = self_play(network, setup, settings, 0, range(first, first + _GAMES))
        lengths.extend(experience.decisions.tolist())
        return len(experience.decisions)

    play()  # compiles
    rates = [rate(play, seconds) for _ in range(rounds)]
    return SelfPlaySpeed(setup.name, median(rates), min(rates), max(rates), mean(lengths))
