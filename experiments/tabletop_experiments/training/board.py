"""A run's log for TensorBoard, if that is installed."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

FOLDER = "tensorboard"

#: Takes the steps so far, and numbers by their names.
Board = Callable[[int, Mapping[str, float]], None]


@contextlib.contextmanager
def open_board(run_folder: Path, start: int) -> Iterator[Board]:
    """TensorBoard drops what an interrupted run logged after `start`, its checkpoint."""
    if not find_spec("tensorboard"):
        yield lambda *_: None
        return
    from tensorboard.compat.proto.event_pb2 import Event, SessionLog
    from tensorboard.compat.proto.summary_pb2 import Summary
    from tensorboard.summary.writer.event_file_writer import EventFileWriter

    def log(steps: int, scalars: Mapping[str, float]) -> None:
        values = [Summary.Value(tag=tag, simple_value=value) for tag, value in scalars.items()]
        writer.add_event(Event(wall_time=time.time(), step=steps, summary=Summary(value=values)))

    if start:  # it reads files in the order of their names, which start with the second
        time.sleep(1.01 - time.time() % 1)
    with contextlib.closing(EventFileWriter(str(run_folder / FOLDER), flush_secs=10)) as writer:
        if start:
            writer.add_event(Event(step=start + 1, session_log=SessionLog(status=SessionLog.START)))
        yield log
