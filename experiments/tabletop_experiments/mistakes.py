"""Which errors are the user's mistakes, to be told in one line, and which need their traceback."""

import dis
from itertools import pairwise
from types import FrameType, TracebackType
from typing import TypeVar

from tabletop_envs import Agent, Setup

E = TypeVar("E", bound=BaseException)

_OURS = "tabletop_envs", "tabletop_agents", "tabletop_experiments"
#: What the machine can do to any run.
_MISHAPS = OSError, MemoryError, ModuleNotFoundError
_VERDICT = "_is_tabletop_mistake"


def is_mistake(error: BaseException) -> bool:
    """Whether we refused something on purpose, with a message that says all there is to say.

    That is a `raise` statement of ours, or of an outside game's `configure` or an agent's `check`,
    which are there to refuse. An error from NumPy or a built-in function is a bug, and so is any
    other that passed through a user's agent.
    """
    if hasattr(error, _VERDICT):
        return bool(getattr(error, _VERDICT))
    steps: list[TracebackType] = []
    while step := steps[-1].tb_next if steps else error.__traceback__:
        steps.append(step)
    may_refuse = {*_OURS}
    for caller, frame in pairwise(step.tb_frame for step in steps):
        name, is_agent = frame.f_code.co_name, isinstance(frame.f_locals.get("self"), Agent)
        if caller.f_code is Setup.__init__.__code__ or (is_agent and name == "check"):
            may_refuse.add(_package(frame))
        if (is_agent or name == "<module>") and _package(frame) not in may_refuse:
            return False
    if not steps or not isinstance(error, ValueError | FloatingPointError):
        return isinstance(error, _MISHAPS)
    last = steps[-1].tb_frame
    instruction = dis.opname[last.f_code.co_code[steps[-1].tb_lasti]]
    return instruction == "RAISE_VARARGS" and _package(last) in may_refuse


def judged(error: E) -> E:
    """The verdict travels with the error, since its traceback cannot leave a worker."""
    setattr(error, _VERDICT, is_mistake(error))
    return error


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
