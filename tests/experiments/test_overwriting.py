"""No command replaces a file without --force, and each finds that out before it starts to work."""

import io
import shutil
from pathlib import Path

import pytest

from tabletop_experiments.cli import main
from tabletop_experiments.tournament import run_tournament
from tests.every_game import SAMPLES

COMMANDS = {
    "notes.html": "replay game.json --html notes.html",
    "notes.gif": "replay game.json --gif notes.gif --frames 2",
    "notes.json": "play tectonica_v0 --terminal --save notes.json",
    "run/replays/1.json": "extract run 1",
    "notes.png": "bench tectonica_v0 --plot notes.png",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("keep none\n"))
    shutil.copy(SAMPLES / "tectonica_v0.replay-v1.json", "game.json")


def take(name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(b"my notes")


@pytest.mark.parametrize("ending", ["", ".part"])
@pytest.mark.parametrize("name", COMMANDS)
def test_a_name_that_is_taken_is_refused(name, ending, capsys):
    take(name + ending)
    assert main(COMMANDS[name].split()) == 2
    assert "--force" in capsys.readouterr().err
    assert Path(name + ending).read_bytes() == b"my notes"


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "notes.png"])
def test_force_replaces_it(name):
    if name.startswith("run"):
        run_tournament("tectonica_v0", ["random", "random"], 2, "run", workers=1)
    take(name)
    assert main([*COMMANDS[name].split(), "--force"]) == 0
    assert Path(name).stat().st_size > 100


def test_one_taken_name_stops_both_exports():
    take("notes.html")
    assert main(["replay", "game.json", "--gif", "new.gif", "--html", "notes.html"]) == 2
    assert not Path("new.gif").exists()


@pytest.mark.parametrize(
    ("name", "fault"), [("run", "is a folder"), ("game.json/a", "cannot write")]
)
def test_a_path_that_cannot_be_a_file_is_refused_even_with_force(name, fault, capsys):
    Path("run").mkdir()
    assert main(["play", "tectonica_v0", "--terminal", "--save", name, "--force"]) == 2
    assert fault in capsys.readouterr().err
