"""A tournament that is cut short ends as if it had not been, and no run overwrites another."""

import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile

import numpy as np
import psutil
import pytest

from tabletop_experiments import run_folder
from tabletop_experiments.extraction import replay_game
from tabletop_experiments.run_folder import load_arrays, open_run, read_run
from tabletop_experiments.tournament import journal, results, run_tournament
from tabletop_experiments.tournament.plan import Plan
from tests.experiments.runs import ROOT, SAMPLES, USERS, timeless, wait_for

GAME, GAMES = "tectonica_v0", 600
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs signals and rlimits"),
]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The gate, the agents, and the folder and the findings of a run in one go."""
    folder = tmp_path_factory.mktemp("whole")
    agents = ["heuristic", f"{USERS}:Gated:gate={folder / 'gate'},after=300"]
    facts = run_tournament(GAME, agents, GAMES, folder / "run", workers=1)
    return folder / "gate", agents, folder / "run", facts


def start(agents, out, **popen):
    command = [sys.executable, "-m", "tabletop_experiments", "tournament", GAME, *agents]
    command += [f"--games={GAMES}", f"--out={out}", "--workers=2", "--move-limit=60"]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, **popen)


def assert_resumes(whole, out):
    _, agents, folder, facts = whole
    done = load_arrays(out / journal.FILE, journal.FORMAT)[0]["games"]
    assert 0 < done < GAMES
    assert not (out / "results.csv").exists()
    assert timeless(run_tournament(GAME, agents, GAMES, out, workers=1)) == timeless(facts)
    assert (out / "results.csv").read_bytes() == (folder / "results.csv").read_bytes()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("blow", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_after_a_signal(whole, tmp_path, blow, status):
    gate, agents, *_ = whole
    gate.touch()
    try:
        heed_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
        with start(agents, tmp_path, process_group=0, **heed_ctrl_c) as process:
            wait_for((tmp_path / journal.FILE).exists)
            children = psutil.Process(process.pid).children()
            workers = [child for child in children if "--pipe" in child.cmdline()]
            os.killpg(process.pid, getattr(signal, blow))  # as a terminal does
            assert "Traceback" not in process.communicate()[1]
        assert (process.returncode, len(workers)) == (status, 2)
        wait_for(lambda: all(map(is_gone, children)))
    finally:
        gate.unlink()
    with (tmp_path / "results.csv.part").open("ab") as draft:
        draft.write(b"half a ro")
    assert_resumes(whole, tmp_path)


def test_after_a_full_disk(whole, tmp_path):
    import resource

    _, agents, folder, _ = whole
    room = (folder / "results.csv").stat().st_size - 1000
    assert room > (folder / journal.FILE).stat().st_size
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    with start(agents, tmp_path, **limit) as process:
        assert "File too large. The same command resumes" in process.communicate()[1]
    assert process.returncode == 2
    assert_resumes(whole, tmp_path)


def test_an_edited_draft_is_not_built_upon(tmp_path, monkeypatch):
    monkeypatch.setattr(journal.Journal, "publish", lambda _: sys.exit())
    with pytest.raises(SystemExit):
        run_tournament(GAME, ["random"], 4, tmp_path, workers=1)
    draft = tmp_path / "results.csv.part"
    draft.write_bytes(draft.read_bytes().replace(b"False", b"false", 1))
    with pytest.raises(ValueError, match=r"results.csv.part does not have the games"):
        run_tournament(GAME, ["random"], 4, tmp_path, workers=1)


def test_another_run_is_refused_and_changes_nothing(whole):
    _, agents, folder, _ = whole
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(ValueError, match="holds another run, with seed = 0, not 1"):
        run_tournament(GAME, agents, GAMES, folder, seed=1)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_an_agent_whose_code_has_changed_is_another_run(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (module := tmp_path / "edited_agent.py").write_text(
        f"from {USERS} import Steady\nclass Mine(Steady): pass\n"
    )
    run_tournament(GAME, ["edited_agent:Mine"], 1, tmp_path / "run", workers=1)
    module.write_text(f"{module.read_text()}Mine.needs_history = True\n")
    with pytest.raises(ValueError, match="another run, with the file of edited_agent:Mine"):
        run_tournament(GAME, ["edited_agent:Mine"], 1, tmp_path / "run", workers=1)


@pytest.mark.parametrize("name", ["", "/weights.npz", ":deterministic=true"])
def test_an_agent_whose_weights_have_changed_is_another_run(tmp_path, name):
    (mine := tmp_path / "mine").mkdir()
    shutil.copy(SAMPLES / "weights-mlp-v1.npz", mine / "weights.npz")
    with open_run(tmp_path / "run", "tournament", Plan.checked(GAME, [f"{mine}{name}"])):
        shutil.copy(SAMPLES / "weights-scorer-v1.npz", mine / "weights.npz")
    with pytest.raises(ValueError, match="another run, with the file of"):
        run_tournament(GAME, [f"{mine}{name}"], out=tmp_path / "run")


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / ".notes").write_text("mine")
    with (
        pytest.raises(ValueError, match="is in use"),
        open_run(tmp_path, "tournament", Plan.checked(GAME, ["random"])),
    ):
        pass
    assert [file.name for file in tmp_path.iterdir()] == [".notes"]


def test_only_one_process_runs_in_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(run_folder, "_LOCK_SECONDS", 0)
    with (
        open_run(tmp_path, "tournament", Plan.checked(GAME, ["random"])),
        pytest.raises(ValueError, match="another process"),
        open_run(tmp_path, "tournament", Plan.checked(GAME, ["random"])),
    ):
        pass


def test_without_a_folder_the_same_call_finds_its_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, again, other = (
        run_tournament(GAME, ["random"], 2, seed=s, workers=1) for s in (0, 0, 1)
    )
    assert first == again
    assert other["out"] != first["out"]


def test_a_tally_cannot_bring_a_pickle(tmp_path):
    np.savez(file := tmp_path / journal.FILE, about=np.array([print], object))
    with pytest.raises(ValueError, match=r"tally.npz: .*allow_pickle"):
        load_arrays(file, journal.FORMAT)


def test_a_tally_holds_only_arrays(tmp_path):
    file = shutil.copy(SAMPLES / "tournament-v1" / journal.FILE, tmp_path)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("notes.txt", "mine")
    with pytest.raises(ValueError, match=r"tally.npz: notes.txt is not an array"):
        load_arrays(file, journal.FORMAT)


def test_json_that_is_nested_too_deeply_is_only_damage(tmp_path):
    (tmp_path / "run.json").write_text(deep := "[" * 100_000)
    with pytest.raises(ValueError, match=r"run.json: "):
        read_run(tmp_path)
    np.savez(tmp_path / journal.FILE, about=deep)
    with pytest.raises(ValueError, match=r"tally.npz: "):
        load_arrays(tmp_path / journal.FILE, journal.FORMAT)


def test_a_stored_run_of_format_1_is_read_and_replayed(tmp_path):
    folder = shutil.copytree(SAMPLES / "tournament-v1", tmp_path / "run")
    record = read_run(folder)
    about, arrays = load_arrays(folder / journal.FILE, journal.FORMAT)
    assert about["games"] == arrays["games"].sum() == record["findings"]["games"] == 4
    assert '<meta name="format_version" content="1">' in (folder / "report.html").read_text()
    rows = [*results.read(folder / "results.csv", ("game", "score"))]
    assert replay_game(folder, 3).final.scores() == [int(s) for game, s in rows if game == "3"]
    (folder / "run.json").write_text(json.dumps(record | {"format_version": 3}))
    with pytest.raises(ValueError, match="A newer release"):
        read_run(folder)
