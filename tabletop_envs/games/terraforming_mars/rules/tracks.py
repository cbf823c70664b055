"""The ends, steps and bonus values of the global parameters."""

from tabletop_envs.core import Array, array_of, compiled
from tabletop_envs.games.terraforming_mars.rules.counts import parameter_value
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import Parameter

#: Each by `Parameter`.
TRACK_STARTS: Array[int] = array_of(int, [-30, 0, 0, 0])
TRACK_GOALS: Array[int] = array_of(int, [8, 14, 9, 30])
TRACK_STEPS: Array[int] = array_of(int, [2, 1, 1, 2])

FIRST_HEAT_BONUS_AT = -24
SECOND_HEAT_BONUS_AT = -20
OCEAN_BONUS_AT = 0
OXYGEN_WARMS_AT = 8
VENUS_DRAWS_AT = 8
VENUS_RATING_AT = 16


@compiled
def steps_left(s: MarsState, parameter: int) -> int:
    return (TRACK_GOALS[parameter] - parameter_value(s, parameter)) // TRACK_STEPS[parameter]


@compiled
def mars_steps_left(s: MarsState) -> int:
    total = steps_left(s, Parameter.TEMPERATURE) + steps_left(s, Parameter.OXYGEN)
    return total + steps_left(s, Parameter.OCEANS)


@compiled
def reaches(s: MarsState, parameter: int, steps: int, value: int) -> bool:
    """Whether raising a parameter by some steps would move it onto or past a value."""
    now = parameter_value(s, parameter)
    return now < value <= now + steps * TRACK_STEPS[parameter]
