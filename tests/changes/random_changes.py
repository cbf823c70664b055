"""Random changes that a game accepts, with many values at their limits."""

from functools import cache

from tabletop_envs import Setup
from tabletop_envs.core import Choice, Integer, Switch
from tabletop_envs.runtime import find_game
from tabletop_envs.testing.sampling import random_options


def values_of(number):
    """Every value that it accepts, in rising order."""
    if isinstance(number, Integer):
        return range(number.low, number.high + 1)
    if isinstance(number, Choice):
        return number.choices
    if isinstance(number, Switch):
        return [False, True]
    return _tried(number.valid, number.read)


@cache
def _tried(valid, read):
    def is_accepted(value):
        try:
            return read(value) == value
        except ValueError:
            return False

    return [*filter(is_accepted, [*range(-128, 128), None])]


def random_changes(option, names, rng, *, rare=lambda key: key == "banned"):
    """Each file has a mood: all numbers at their lowest or highest, or each as it comes."""
    moods = rng.choice([["low"], ["high"], ["low", "high"], ["low", "high", "any", "any"]])
    rarity, changes = rng.choice([0, 0.01, 0.03]), {}
    for name in names:
        for key, number in option.numbers(name).items():
            if rng.random() < (rarity if rare(key) else 0.8):
                values = [True] if key == "banned" else values_of(number)
                picks = {"low": values[0], "high": values[-1], "any": rng.choice(values)}
                changes.setdefault(name, {})[key] = picks[rng.choice(moods)]
    return changes


def accepted_setup(game, rng, changes_for, **fixed):
    """Random options with random changes. Some are refused as a whole, as for too many bans."""
    for _ in range(200):
        options = random_options(game, rng) | fixed | {"changes": None}
        try:
            changes = changes_for(find_game(game).options["changes"], Setup(game, options))
            return Setup(game, options | {"changes": changes})
        except ValueError as error:
            refusal = error
    raise refusal
