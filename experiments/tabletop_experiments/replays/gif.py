"""A replay as a GIF."""

import io

import numpy as np
from PIL import Image

from tabletop_envs.core import Integer, read_option
from tabletop_envs.core.drawing import Picture
from tabletop_envs.runtime import progress_bar
from tabletop_experiments.replays.replay import REPLAY, Replay

FRAMES = Integer(200, 2, 2000, "the most frames in a GIF")

_MILLISECONDS, _LAST_MILLISECONDS = 700, 4000
_PALETTE_FRAMES = 4


def gif_of(
    replay: Replay, seat: int = 0, frames: int = FRAMES.default, *, progress: bool = False
) -> bytes:
    """A replay as the bytes of a GIF, in one seat's view.

    A game with more whole moves than `frames` shows evenly spaced ones.
    """
    events, frames = replay.events(seat), read_option("frames", FRAMES, frames)
    told = [number for number, some in enumerate(events) if some or number == len(replay)]
    shown, pictures = {told[index] for index in _spread(len(told), frames)}, []
    for number, state in enumerate(replay.states()):
        if number in shown:
            pictures.append(state.picture(seat))
            pictures[-1].add_footer(" ".join(events[number]), f"{number} of {len(replay)}")
    palette = _palette_for(pictures)
    first, *rest = (
        Image.fromarray(picture.rgb()).quantize(palette=palette, dither=Image.Dither.NONE)
        for picture in progress_bar(pictures, unit="frame", leave=False, show=progress)
    )
    file = io.BytesIO()
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=[_MILLISECONDS] * len(rest) + [_LAST_MILLISECONDS] if rest else _LAST_MILLISECONDS,
        loop=0,
        comment=f"{REPLAY.name} {REPLAY.version}",
    )
    return file.getvalue()


def _palette_for(pictures: list[Picture]) -> Image.Image:
    """With one palette for all frames, a GIF stores only what changes."""
    samples = [
        pictures[index].rgb(0.5) for index in sorted(_spread(len(pictures), _PALETTE_FRAMES))
    ]
    return Image.fromarray(np.vstack(samples)).quantize(255, Image.Quantize.FASTOCTREE)


def _spread(count: int, most: int) -> set[int]:
    return set(np.linspace(0, count - 1, most).round().astype(int).tolist())
