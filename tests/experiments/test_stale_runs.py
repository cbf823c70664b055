"""A run never repeats findings that its agents, or the files in its folder, no longer bear out."""

import json
import os
import shutil
from pathlib import Path
from random import Random

import h5py
import numpy as np
import pandas as pd
import pytest

from tests.experiments.runs import TINY, contents, tabletop
from tests.games.terra.positions import EXAMPLE_DECK

TOURNAMENT = "tournament tectonica_v0 random heuristic --games 20 --workers 1 --out run"
TRAIN = f"train tectonica_v0 {TINY} --eval-games 4 --out run"
LEAGUE = f"league tectonica_v0 {TINY} --seeds 1 --scheme latest --snapshots 1 --games 2 --workers 1"

MODULES = {
    "mine.py": """
import importlib, json, pathlib
from concurrent.futures import ThreadPoolExecutor
import h5py, numpy as np
import helper
from family import Base

STYLE = json.loads(pathlib.Path(__file__).with_name("style.json").read_text())

class Bot(Base):
    def __init__(self, table):
        h5py.File(table).close(), h5py.File("fixed.h5").close()

    def act(self, turn):
        import lazy
        importlib.import_module("by" + "_name")
        for file in pathlib.Path("models").iterdir():
            ThreadPoolExecutor(1).submit(lambda: np.load(file)).result()
        with open("moves.log", "a") as log:
            print(turn.seat, file=log)
        return turn.legal_actions[-1]
""",
    "helper.py": "try:\n    import optional\nexcept ImportError:\n    pass\n",
    "family/__init__.py": "from .base import Base\n",
    "family/base.py": "from tabletop_agents import Agent\nclass Base(Agent): pass\n",
    "lazy.py": "import deeper\n",
    "deeper.py": "",
    "by_name.py": "",
    "style.json": "1\n",
    "unrelated.py": "",
}
BOT = "mine:Bot:table=given.table"
DEPENDED_ON = [*[*MODULES][:-1], "given.table", "fixed.h5", "models/a.npy"]
NEW = ["optional.py", "models/b.npy"]


@pytest.fixture
def agent(project):
    for folder in ("family", "models"):
        Path(folder).mkdir()
    for name, text in MODULES.items():
        Path(name).write_text(text)
    for name in ("given.table", "fixed.h5"):
        h5py.File(name, "w").close()
    np.save("models/a.npy", [1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        f"tournament tectonica_v0 {BOT} random --games 2 --workers 1",
        f"train tectonica_v0 {TINY} --eval-games 2 --against random --set bots={BOT}",
        f"{LEAGUE} --set bots={BOT} --set bot_share=1",
    ],
    ids=["tournament", "train", "league"],
)
def test_an_edit_of_anything_that_an_agent_depends_on_is_noticed(agent, command):
    findings = tabletop(command := f"{command} --out run")
    assert not findings.get("forfeits")
    for file in map(Path, [*DEPENDED_ON, *NEW]):
        before = file.read_bytes() if file.exists() else None
        file.write_bytes((before or b"") + b"\n")
        refusal = tabletop(command)
        assert "holds another run" in refusal, file
        assert {"__init__": "family", "b": "models"}.get(file.stem, file.stem) in refusal
        file.unlink() if before is None else file.write_bytes(before)
    for harmless in ("unrelated.py", "moves.log", "notes.txt"):
        Path(harmless).write_text("# more\n")
    assert tabletop(command) == findings


@pytest.mark.slow
def test_without_a_folder_an_edited_agent_plays_again_and_the_old_run_stays(agent):
    command = f"tournament tectonica_v0 {BOT} random --games 2 --workers 1"
    first = tabletop(command)
    kept = contents(first["out"])
    Path("style.json").write_text("2\n")
    assert tabletop(command)["out"] == f"{first['out']}-2"
    assert contents(first["out"]) == kept
    Path("style.json").write_text(MODULES["style.json"])
    assert tabletop(command) == first


def test_a_deck_travels_in_the_folder_and_an_edited_one_is_another_run(project):
    deck = Path(shutil.copy(EXAMPLE_DECK, "deck.csv"))
    command = "tournament terra_v0 random --games 2 --workers 1 --out run -o deck=deck.csv"
    tabletop(command)
    deck.write_bytes(deck.read_bytes() + b"\n")
    assert "the deck file as it was then" in tabletop(command)
    deck.unlink()
    assert Path(tabletop("extract run 1 --force")["file"]).exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "names"),
    [
        (TOURNAMENT, ["results.csv", "tally.npz"]),
        (TRAIN, ["weights.npz"]),
        (
            f"{LEAGUE} --out run",
            ["latest-seed0/weights.npz", "latest-seed0/snapshots/64.npz", "ratings/results.csv"],
        ),
    ],
    ids=["tournament", "train", "league"],
)
def test_a_result_that_is_gone_cut_or_edited_is_refused_and_left_alone(project, command, names):
    findings = tabletop(command)
    for file in (Path("run", name) for name in names):
        whole = file.read_bytes()
        for content in (whole[:-9], whole[:-9] + b"x" + whole[-8:], None):
            file.unlink() if content is None else file.write_bytes(content)
            assert str(file) in tabletop(command)
            assert contents("run").get(file) == content
        file.write_bytes(whole)
    assert tabletop(command) == findings


def test_edited_findings_are_not_repeated(project):
    tabletop(TRAIN)
    record = json.loads(Path("run/run.json").read_text())
    record["curves"]["heuristic"][-1] |= {"win_rate": 1, "high": 1}
    Path("run/run.json").write_text(json.dumps(record))
    assert "run.json: its learning curves are not as" in tabletop(TRAIN)


@pytest.mark.slow
def test_a_league_can_be_moved(project):
    findings = tabletop(f"{LEAGUE} --out run")
    os.rename("run", "moved")  # noqa: PTH104
    assert tabletop(f"{LEAGUE} --out moved") == findings | {"out": "moved"}
    assert "file" in tabletop("extract moved/ratings 0")


@pytest.mark.parametrize("command", [f"{TOURNAMENT} --seed {2**63 - 1}", TRAIN])
def test_a_run_survives_a_tool_that_holds_all_numbers_as_doubles(project, command):
    findings = tabletop(command)
    text = Path("run/run.json").read_text()
    doubles = {"parse_int": lambda n: int(float(n)), "parse_float": lambda x: float(x)}
    assert json.loads(text, **doubles) == json.loads(text)
    Path("run/run.json").write_text(text.replace(".0,", ",").replace(".0\n", "\n"))
    assert tabletop(command) == findings
    if "tournament" in command:
        assert pd.read_csv("run/results.csv").seed.max() < 10**15
        assert "file" in tabletop("extract run 3")


@pytest.mark.slow
@pytest.mark.parametrize("command", [TOURNAMENT, TRAIN])
def test_a_damaged_record_is_named_or_harmless(project, command):
    findings, file, rng = tabletop(command), Path("run/run.json"), Random(0)
    whole = file.read_bytes()
    for _ in range(int(os.environ.get("TABLETOP_TEST_EXAMPLES", "3")) * 4):
        damaged = bytearray(whole)
        damaged[rng.randrange(whole.index(b'"findings"'))] ^= 1 << rng.randrange(5)
        for line in (command, "extract run 1 --force")[: 1 + (command == TOURNAMENT)]:
            file.write_bytes(damaged)
            found = tabletop(line)
            assert found == findings or "file" in found or "run.json" in found, found
