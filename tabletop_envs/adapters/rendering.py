"""What `render()` does, in every adapter."""

import warnings

from tabletop_envs.core.options import Choice, read_option
from tabletop_envs.core.state import State

RENDER_MODES = ("ansi", "human")


def checked_render_mode(mode: str | None) -> str | None:
    return mode if mode is None else str(read_option("render_mode", Choice(RENDER_MODES, ""), mode))


def render(mode: str | None, state: State, seat: int) -> str | None:
    """The seat's view: returned for "ansi", printed for "human"."""
    if mode is None:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    elif mode == "ansi":
        return state.describe(seat)
    else:
        print(state.describe(seat), end="\n\n")
    return None
