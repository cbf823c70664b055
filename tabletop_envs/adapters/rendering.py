"""What `render()` does, in every adapter."""

import os
import sys
import time
import warnings
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.drawing import Picture
from tabletop_envs.core.options import Choice, read_option
from tabletop_envs.runtime.state import State

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_FPS = 2

Frame = str | NDArray[np.uint8] | None
#: SDL's video drivers that show nothing.
_UNSEEN = "dummy", "offscreen", "evdev"


def checked_render_mode(mode: str | None) -> str | None:
    return mode if mode is None else str(read_option("render_mode", Choice(RENDER_MODES, ""), mode))


def render(mode: str | None, state: State, seat: int) -> Frame:
    """The seat's view. "human" shows it in the notebook, or else in a window, or else as text."""
    if mode == "ansi":
        return state.describe(seat)
    if mode == "rgb_array":
        return state.picture(seat).rgb()
    if mode is None:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    elif _is_in_notebook():
        display = import_module("IPython.display")
        display.clear_output(wait=True)
        display.display(state.picture(seat))
        time.sleep(1 / RENDER_FPS)
    elif pygame := _pygame_with_screen():
        _show_in_window(pygame, state.picture(seat), state.setup.game.title)
    else:
        print(state.describe(seat), end="\n\n")
    return None


def close_window(mode: str | None) -> None:
    if mode == "human" and "pygame" in sys.modules:
        sys.modules["pygame"].display.quit()


def _is_in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _pygame_with_screen() -> Any:
    has_desktop = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    if not has_desktop or os.environ.get("SDL_VIDEODRIVER") in _UNSEEN or not find_spec("pygame"):
        return None
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    pygame = import_module("pygame")
    try:
        pygame.display.init()
    except pygame.error:
        return None
    return None if pygame.display.get_driver() in _UNSEEN else pygame


def _show_in_window(pygame: Any, picture: Picture, title: str) -> None:
    """Closing the window interrupts the program, as Ctrl-C does."""
    width, height = pygame.display.get_desktop_sizes()[0]
    pixels = picture.rgb(min(1, 0.9 * width / picture.width, 0.9 * height / picture.height))
    frame, window = (
        pygame.surfarray.make_surface(pixels.swapaxes(0, 1)),
        pygame.display.get_surface(),
    )
    if window is None or window.get_size() != frame.get_size():
        window = pygame.display.set_mode(frame.get_size())
    pygame.display.set_caption(title)
    window.blit(frame, (0, 0))
    is_closed = any(event.type == pygame.QUIT for event in pygame.event.get())
    pygame.display.flip()
    if is_closed:
        pygame.display.quit()
        raise KeyboardInterrupt
    time.sleep(1 / RENDER_FPS)
