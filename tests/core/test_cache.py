"""Compiled code on disk is never stale, never shared by mistake, and never trusted when damaged."""

import importlib
import subprocess
import sys

import pytest

from tabletop_envs.core.compiler import Mode

HELPER = '''
from enum import IntEnum
from typing import Annotated
from tabletop_envs.core import Header, Range, array_of, compiled

class State(Header):
    first: Annotated[int, Range(0, 100)]
    second: Annotated[int, Range(0, 100)]

class Prize(IntEnum):
    GOLD = 20

BONUS = 300
TABLE = array_of(int, [4000, 5])

@compiled
def worth(s: State, factor: int = 1) -> int:
    """A remark."""
    s.first = 7
    return s.first * factor + Prize.GOLD + BONUS + TABLE[0]
'''
RULES = """
import cached_helper
from tabletop_envs.core import compiled
from tabletop_envs.core.compiler import Program

@compiled
def entry(s: cached_helper.State) -> int:
    return cached_helper.worth(s)

PROGRAM = Program("cached", entry)
"""


@pytest.fixture
def build(tmp_path, monkeypatch, capsys):
    """Imports the rules afresh, as a new process would. Gives the result, and if it compiled."""
    monkeypatch.setenv("TABLETOP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "cached_rules.py").write_text(RULES)

    def build(helper=HELPER, mode=Mode.NATIVE):
        (tmp_path / "cached_helper.py").write_text(helper)
        importlib.invalidate_caches()
        for module in ("cached_rules", "cached_helper"):
            sys.modules.pop(module, None)
        rules = importlib.import_module("cached_rules")
        state = rules.cached_helper.State()
        result = rules.PROGRAM.load(mode)[rules.entry](state)
        assert state.first == 7
        return result, "Compiling cached" in capsys.readouterr().err

    return build


def test_a_second_use_and_a_changed_remark_compile_nothing(build):
    assert build() == (4327, True)
    assert build() == (4327, False)
    assert build(HELPER.replace('"""A remark."""', '"""Another."""  # and more')) == (4327, False)


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("+ BONUS", "- BONUS", 3727),
        ("BONUS = 300", "BONUS = 400", 4427),
        ("GOLD = 20", "GOLD = 30", 4337),
        ("[4000, 5]", "[5000, 5]", 5327),
        ("TABLE[0]", "TABLE[1]", 332),
        ("factor: int = 1", "factor: int = 2", 4334),
        ("    first:", "    before: int\n    first:", 4327),
    ],
)
def test_no_edit_to_a_called_module_leaves_stale_code(build, old, new, result):
    build()
    assert build(HELPER.replace(old, new)) == (result, True)


@pytest.mark.parametrize("bounds", ["[1:]", "[:1]"])
def test_the_bounds_of_a_slice_count(build, bounds):
    """From Python 3.14, a whole slice is one constant."""
    assert build(HELPER.replace("TABLE[0]", "TABLE[0:2][0]")) == (4327, True)
    result = 332 if bounds == "[1:]" else 4327
    assert build(HELPER.replace("TABLE[0]", f"TABLE{bounds}[0]")) == (result, True)


@pytest.mark.parametrize(
    ("setting", "value", "changes_code"),
    [
        ("OPT", "0", True),
        ("LOOP_VECTORIZE", "0", True),
        ("DEBUGINFO", "1", True),
        ("EXTEND_VARIABLE_LIFETIMES", "1", True),
        ("THREADING_LAYER", "workqueue", False),
        ("CACHE_DIR", "elsewhere", False),
    ],
)
def test_code_is_kept_apart_for_each_setting_of_numba(build, setting, value, changes_code):
    build()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(f"NUMBA_{setting}", value)
        assert [build(), build()] == [(4327, changes_code), (4327, False)]
    assert build() == (4327, False)


def test_two_games_with_the_same_record_and_names_never_share_code(build):
    other = HELPER.replace("s.first * factor", "s.first * 10 * factor")
    results = [build(source) for source in (HELPER, other, HELPER, other)]
    assert results == [(4327, True), (4390, True), (4327, False), (4390, False)]


def test_a_warm_cache_does_not_switch_the_checks_off(build):
    overflowing = HELPER.replace("s.first = 7", "s.first, s.second = 7, 101")
    build(overflowing)
    with pytest.raises(OverflowError, match=r"State\.second"):
        build(overflowing, Mode.CHECKED)


@pytest.mark.parametrize(
    "damage",
    [
        lambda code: b"",
        lambda code: code[: len(code) // 2],
        lambda code: code[:200] + bytes([code[200] ^ 1]) + code[201:],
    ],
)
def test_a_damaged_file_is_rebuilt(build, tmp_path, damage):
    build()
    (file,) = (tmp_path / "cache").rglob("*.code")
    file.write_bytes(damage(file.read_bytes()))
    assert [build(), build()] == [(4327, True), (4327, False)]


def test_a_cache_that_cannot_be_written_only_costs_time(build, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert [build(), build()] == [(4327, True), (4327, True)]


@pytest.mark.slow
def test_several_processes_can_compile_at_once(build, tmp_path):
    (tmp_path / "cached_helper.py").write_text(HELPER)
    program = (
        "from cached_rules import *; from tabletop_envs.core.compiler import Mode;"
        "print(PROGRAM.load(Mode.NATIVE)[entry](cached_helper.State()))"
    )
    command = [sys.executable, "-B", "-c", program]
    running = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) for _ in range(3)]
    assert [process.communicate()[0].strip() for process in running] == [b"4327"] * 3
    assert build() == (4327, False)


def test_importing_compiles_nothing_and_needs_no_torch(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLETOP_CACHE_DIR", str(tmp_path))
    program = (
        "import sys, tabletop_envs as te, tabletop_agents, tabletop_experiments.cli;"
        "[te.Setup(name, {}) for name in te.games()];"
        "print(sorted({'torch', 'numba', 'pygame'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
    assert not list(tmp_path.iterdir())


def test_moving_a_field_across_a_base_class_leaves_no_stale_code(build):
    """The fields keep their order, but a base ends in padding."""
    base = "class Base(Header):\n    spare: bool\n\nclass State(Base):"
    build(HELPER.replace("class State(Header):", "class State(Header):\n    spare: bool"))
    assert build(HELPER.replace("class State(Header):", base)) == (4327, True)
