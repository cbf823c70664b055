"""Run folders of every release: finished ones repeat their findings, and the others go on.

Each sample has a command, its half-finished folder, that folder as its release finished it, and
what the release printed.
"""

import json
import os
import re
import shutil
import tarfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tabletop_agents import Policy
from tabletop_envs.runtime.registry import find_game
from tabletop_experiments.dependencies import digest
from tabletop_experiments.replays import Replay
from tabletop_experiments.run_folder import read_run
from tests.experiments.runs import SAMPLES, contents, tabletop, timeless

EVERY = sorted(f"{f.parts[-3]}/{f.name.partition('.')[0]}" for f in SAMPLES.glob("*/runs/*.tar.xz"))


def unpack(sample, stage):
    """Gives the command, what it printed, and its folder."""
    release, name = sample.split("/")
    with tarfile.open(SAMPLES / release / "runs" / f"{name}.tar.xz") as archive:
        archive.extractall(filter="data")
    shutil.copytree(stage, "runs")
    (folder,) = Path("runs").iterdir()
    return Path("command.txt").read_text(), json.loads(Path("printed.json").read_text()), folder


def assert_within(old, new):
    """Findings may gain keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_within(value, new[key])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_within(*pair)
    else:
        assert new == (pytest.approx(old, abs=1e-4) if isinstance(old, float) else old)


@pytest.mark.slow
@pytest.mark.parametrize("sample", EVERY)
def test_a_finished_run_repeats_its_findings(project, sample):
    command, printed, folder = unpack(sample, "finished")
    results = {f: held for f, held in contents(folder).items() if f.suffix in (".csv", ".npz")}
    assert_within(printed, tabletop(command))
    assert_within(printed, tabletop(command))  # now that its run.json is of the newest version
    assert results.items() <= contents(folder).items()


@pytest.mark.slow
@pytest.mark.parametrize("sample", EVERY)
def test_a_half_finished_run_ends_as_it_would_have(project, sample):
    """Another CPU rounds in another way, so the weights need only be close."""
    command, printed, folder = unpack(sample, "half")
    assert_within(timeless(printed), tabletop(command))
    for theirs in Path("finished").rglob("*"):
        ours = Path("runs", *theirs.parts[1:])
        if theirs.name == "results.csv":
            assert ours.read_bytes() == theirs.read_bytes()
        if theirs.name == "weights.npz":
            old, new = (Policy.load(file).network.arrays() for file in (theirs, ours))
            floats = [name for name in old if old[name].dtype.kind == "f"]
            assert all(np.allclose(old[name], new[name], atol=1e-4) for name in floats)
    assert [*Path("runs").iterdir()] == [folder]


@pytest.mark.slow
@pytest.mark.parametrize("sample", [n for n in EVERY if re.search("tournament|effect|tune", n)])
def test_a_game_is_extracted(project, sample):
    *_, folder = unpack(sample, "finished")
    replay = Replay.load(tabletop(f"extract {folder} 1 --allow sample_bot:Last")["file"])
    rows = pd.read_csv(folder / "results.csv").query("game == 1")
    assert (replay.final.scores(), len(replay)) == ([*rows.score], rows.length.iloc[0])
    assert replay.final.setup.revision == read_run(folder)["settings"]["revision"]


def test_a_search_of_the_first_release_that_goes_otherwise_is_told_its_cause(project):
    *_, folder = unpack("0.1.0/tournament-tectonica", "finished")
    rows = pd.read_csv(folder / "results.csv")
    rows.assign(length=rows.length + 1).to_csv(folder / "results.csv", index=False)
    assert "Either run.json" in tabletop(f"extract {folder} 0")
    refusal = tabletop(f"extract {folder} {rows.game.max()}")
    assert "Release 0.1.0 played it, where greedy and ismcts" in refusal


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tournament-terra", "train-terra"])
def test_an_old_run_keeps_its_rules_and_a_new_one_has_the_newest(project, name):
    command, _, folder = unpack(f"0.1.0/{name}", "half")
    old, new = tabletop(command), tabletop(f"{command} --out new")
    assert (old["revision"], new["revision"]) == (1, find_game("terra_v0").revision)
    if name == "train-terra":
        assert (old["trained_with"], new["trained_with"]) == ({"split": "all"}, {"split": "train"})
        assert "partly from memory" in (folder / "report.html").read_text()
        assert "with split = 'all', not 'train'" in tabletop(
            f"{command} -o split=train --out {folder}"
        )


def test_an_old_run_is_extended(project):
    command, printed, folder = unpack("0.1.0/train-tectonica", "finished")
    ended = (folder / "weights.npz").read_bytes()
    found = tabletop(f"{command} --out {folder} --steps {printed['steps'] + 1}")
    assert_within(printed["curve"], found["curve"][:-1])
    assert (found["revision"], found["steps"] > printed["steps"]) == (1, True)
    assert (folder / f"snapshots/{printed['steps']}.npz").read_bytes() == ended


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tournament-tectonica", "train-tectonica", "league-response"])
def test_a_revision_that_is_asked_for_is_not_replaced_by_the_folders(project, name):
    command, printed, folder = unpack(f"0.1.0/{name}", "finished")
    assert "with revision = 1, not 2" in tabletop(f"{command} -o revision=2 --out {folder}")
    assert_within(printed, tabletop(f"{command} -o revision=1"))


def test_an_old_run_meets_other_opponents(project):
    command, printed, _ = unpack("0.1.0/train-tectonica", "finished")
    found = tabletop(f"{command} --against greedy")
    assert (found["out"], found["against"], len(found["curve"])) == (printed["out"], "greedy", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file", "old", "new"),
    [
        ("tournament-tectonica", "results.csv", b",1.0,", b",0.0,"),
        ("tournament-tectonica", "results.csv", b",random,", b",greedy,"),
        ("tournament-tectonica", "results.csv", b"\n", b"\r\n"),
        ("tournament-tectonica", "results.csv", None, None),
        ("tournament-tectonica", "tally.npz", None, None),
        ("study", "long/results.csv", b",1.0,", b",0.0,"),
        ("study", "learner/weights.npz", None, None),
        ("league", "uniform-seed0/weights.npz", None, "uniform-seed0/snapshots/64.npz"),
        ("league", "uniform-seed0/snapshots/64.npz", None, None),
        ("league", "ratings/results.csv", None, None),
        ("train-tectonica", "weights.npz", None, SAMPLES / "weights-scorer-v1.npz"),
    ],
)
def test_an_old_run_whose_results_were_touched_is_refused(project, name, file, old, new):
    command, _, folder = unpack(f"0.1.0/{name}", "finished")
    content = (folder / file).read_bytes()
    (folder / file).unlink()
    if new:
        (folder / file).write_bytes(
            content.replace(old, new, 1) if old else (folder / new).read_bytes()
        )
    assert str(folder / file) in tabletop(command)
    assert str(folder / file) in tabletop(command)


@pytest.mark.parametrize("sample", [s for s in EVERY if s.endswith(("t-tectonica", "n-tectonica"))])
def test_a_damaged_file_of_a_half_finished_run_is_named(project, sample):
    command, _, folder = unpack(sample, "half")
    for file in sorted({*folder.rglob("*.npz"), *folder.glob("*.part")} - {folder / "weights.npz"}):
        whole = file.read_bytes()
        flipped = whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]
        has_checksum = file.suffix == ".npz" or not sample.startswith("0.1.0")
        for content in (whole[:150], flipped)[: 1 + has_checksum]:
            file.write_bytes(content)
            assert file.name in tabletop(command)
        file.write_bytes(whole)


def test_an_old_run_is_another_once_its_agent_is_edited(project):
    command, *_, folder = unpack("0.1.0/tournament-own-agents", "finished")
    with Path("sample_bot.py").open("a") as module:
        module.write("Last.needs_history = True\n")
    assert "the file of sample_bot:Last as it was" in tabletop(f"{command} --out {folder}")


def test_an_old_run_is_another_once_a_helper_of_its_agent_is_newer(project):
    command, printed, folder = unpack("0.1.0/tournament-own-agents", "finished")
    Path("sample_bot.py").write_text(f"import helper\n{Path('sample_bot.py').read_text()}")
    Path("helper.py").touch()
    record = json.loads((folder / "run.json").read_text())
    record["settings"]["sources"]["the file of sample_bot:Last"] = digest(Path("sample_bot.py"))
    (folder / "run.json").write_text(json.dumps(record))
    os.utime("helper.py", (time.time() + 60,) * 2)
    assert "helper.py as it was then" in tabletop(f"{command} --out {folder}")
    os.utime("sample_bot.py", (time.time() + 60,) * 2)  # as when all of it has been copied
    assert_within(printed, tabletop(command))
