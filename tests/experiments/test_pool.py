import os
import subprocess
import sys

import pytest

from tabletop_envs import Setup
from tabletop_envs.runtime.progress import progress_bar
from tabletop_experiments.mistakes import is_mistake
from tabletop_experiments.parallel import ChildLostError, open_pool


class AwkwardError(Exception):
    def __init__(self, two, parts):
        super().__init__(f"{two} {parts}")


def be_awkward():
    raise AwkwardError("cannot be", "unpickled")


def outcome(call, work):
    try:
        return call(*work)
    except Exception as error:
        return error


@pytest.mark.slow
def test_errors_come_back_from_a_worker_as_what_they_were(tmp_path):
    work = [(os.getpid,), (Setup, "chess", {}), (int, "x"), (be_awkward,), (os.getpid,)]
    with open_pool("tectonica_v0", tmp_path, 1, None, isolate=True) as pool:
        first, refusal, bug, awkward, last, death = pool.map(outcome, [*work, (os._exit, 3)])
    assert first == last != os.getpid()
    assert (type(refusal), is_mistake(refusal)) == (ValueError, True)
    assert (type(bug), is_mistake(bug)) == (ValueError, False)
    assert "in be_awkward" in awkward.__notes__[0]
    assert (type(death), str(death)) == (ChildLostError, "a worker process ended with status 3")


@pytest.mark.slow
def test_a_script_needs_no_guard_and_may_lie_beside_a_namesake_of_a_standard_module(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('this is not the standard one')")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "script.py").write_text(
        "import pathlib\n"
        "from tabletop_experiments.parallel import open_pool\n"
        "print('started')\n"
        "with open_pool('tectonica_v0', pathlib.Path(), 1, None, isolate=True) as pool:\n"
        "    print(*pool.map(lambda call, n: call(abs, n), [-1, -2]))\n"
    )
    done = subprocess.run([sys.executable, "bin/script.py"], cwd=tmp_path, capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"started", b"1", b"2"], b"")


@pytest.mark.parametrize(("leave", "lines"), [(True, 11), (False, 0)])
def test_a_log_file_gets_a_few_lines_and_no_bar(capsys, leave, lines):
    with progress_bar(total=1000, leave=leave, mininterval=0, miniters=1) as bar:
        for step in range(1000):
            bar.update()
            bar.set_postfix_str(f"at {step}")
    log = capsys.readouterr().err
    assert (log.count("\n"), log.count("\r"), "1000/1000" in log) == (lines, 0, leave)
