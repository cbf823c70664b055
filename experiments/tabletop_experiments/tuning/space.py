"""The settings that are searched. The optimiser sees each as steps away from where it starts."""

import inspect
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tabletop_agents.heuristic import LARGEST_SETTING, HeuristicAgent
from tabletop_agents.naming import split_settings
from tabletop_agents.search import SearchAgent, ismcts
from tabletop_agents.value import ValueAgent
from tabletop_agents.value import agent as value_agent
from tabletop_envs import Agent, Setup
from tabletop_envs.core import Integer, Number, unknown

#: A step multiplies a positive setting by e to this power, which is about a half more.
_LOG_STEP = 0.4
#: The search goes no further than this from the start.
_MOST_STEPS = 12.0
_ANY = Integer(0, -int(LARGEST_SETTING), int(LARGEST_SETTING), "the widest limits")


class Axis(NamedTuple):
    start: float
    low: float
    high: float
    #: What a step adds, or 0 if steps multiply.
    step: float
    is_whole: bool

    def value(self, steps: float) -> float:
        """With three digits, so that it is short enough to type."""
        scaled = self.start * math.exp(_LOG_STEP * steps * (not self.step))
        value = scaled + steps * self.step
        digits = 2 - math.floor(math.log10(self.step or value))
        value = min(max(round(value, 0 if self.is_whole else digits), self.low), self.high) + 0.0
        return int(value) if self.is_whole else value

    def bounds(self) -> tuple[float, float]:
        """In steps."""
        if self.step:
            low, high = ((end - self.start) / self.step for end in (self.low, self.high))
        else:
            ends = max(self.low / self.start, 1e-300), self.high / self.start
            low, high = (math.log(end) / _LOG_STEP for end in ends)
        return max(low, -_MOST_STEPS), min(high, _MOST_STEPS)


def axes_of(spec: str, agent: Agent, setup: Setup, vary: Sequence[str]) -> dict[str, Axis]:
    """Those in `vary`, each as NAME or NAME=LOW:HIGH, or else all that are real numbers."""
    known, axes = _numbers_of(spec, agent, setup), {}
    for typed in vary or [name for name, option in known.items() if isinstance(option, Number)]:
        name, has_range, span = (part.strip() for part in str(typed).partition("="))
        if name not in known:
            raise ValueError(unknown(f"setting of {spec} that is a number", name, known))
        if name in axes:
            raise ValueError(f"the setting {name} is given twice")
        axes[name] = _axis(name, known[name], span if has_range else None)
    if not axes:
        whole = f" Name one of its whole numbers with --vary: {', '.join(known)}" * bool(known)
        raise ValueError(f"{spec} has no setting that is a real number, so none to tune.{whole}")
    return axes


def _axis(name: str, option: Number | Integer, span: str | None) -> Axis:
    start, is_whole = option.default, isinstance(option, Integer)
    if span is None:
        multiplies = start > 0 and not (is_whole and start < 3)
        step = 0 if multiplies else max(abs(start) / 2, 1 if is_whole else 0.5)
        return Axis(start, option.low, option.high, step, is_whole)
    try:
        low, high = map(int if is_whole else float, span.split(":"))
        if not option.low <= low < high <= option.high:
            raise ValueError
    except ValueError:
        raise ValueError(
            f"the range of {name} must be LOW:HIGH with LOW below HIGH, each {option.valid},"
            f" not {span!r:.60}"
        ) from None
    return Axis(min(max(start, low), high), low, high, (high - low) / 4, is_whole)


def _numbers_of(spec: str, agent: Agent, setup: Setup) -> dict[str, Number | Integer]:
    """Each with its limits, and with the agent's own value as its default."""
    declared: Mapping[str, Any] = {}
    if type(agent) is HeuristicAgent:
        declared = {name: field.kind for name, field in agent.settings._kind.fields.items()}
        values = {name: getattr(agent.settings, name) for name in agent.heuristic.defaults}
    elif type(agent) is SearchAgent:
        declared, values = ismcts.SETTINGS, agent.settings_for(setup)
    elif type(agent) is ValueAgent:
        declared, values = value_agent.SETTINGS, agent.settings
    else:
        parameters, given = inspect.signature(type(agent)).parameters, split_settings(spec)[1]
        values = {name: parameter.default for name, parameter in parameters.items()}
        for name, value in given.items():
            is_real = isinstance(values.get(name), float) and type(value) is int
            values[name] = float(value) if is_real else value
    numbers: dict[str, Number | Integer] = {}
    for name, value in values.items():
        if type(value) in (float, int):
            kind = Number if isinstance(value, float) else Integer
            limits = declared.get(name, _ANY)
            low, high = max(limits.low, _ANY.low), min(limits.high, _ANY.high)
            numbers[name] = kind(value, low, high, "")
    return numbers
