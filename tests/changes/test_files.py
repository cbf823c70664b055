"""Reading a file of changes, and what carries them on."""

import json
import pickle
import re
from pathlib import Path

import pyspiel
import pytest

import tabletop_envs as te
from tabletop_envs.adapters.openspiel import register_games
from tabletop_experiments.cli import main
from tabletop_experiments.match import play_match
from tabletop_experiments.replays import Replay

MARS = "terraforming_mars_v0"
ROOT = Path(__file__).parents[2]
CLEAN = '["AI Central"]\ncost = 18\nenergy_production = -2\n\n["Comet"]\nbanned = true\n'
MEANT = {"Comet": {"banned": True}, "AI Central": {"cost": 18, "energy_production": -2}}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "changes.toml"


def read(file, text, game=MARS, encoding="utf-8"):
    file.write_bytes(text.encode(encoding))
    return te.Setup(game, {"changes": file}).options["changes"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-16"),
        (f"# Café\n{CLEAN.upper()}", "cp1252"),
        (
            CLEAN.replace('"', "").replace("_", " ").replace(" = ", "=").replace("true", "Yes"),
            "utf-8",
        ),
        (CLEAN.replace('"Comet"', " \u201ccomet\u201d ").replace("-2", "\u22122  # less"), "utf-8"),
        (f"[Comet]\ncost = 21\n[Birds]\n{CLEAN}", "utf-8"),
    ],
)
def test_a_file_as_people_type_it(file, text, encoding):
    assert read(file, text, encoding=encoding) == MEANT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n[Comit]", "line 2: 'Comit' is not a known card. Did you mean 'Comet'"),
        ("[Comet]\ncots = 3", "line 2: 'cots' is not a known number of Comet. Did you mean 'cost'"),
        (
            "[Comet]\n\ncost = 61",
            "line 3: Comet's cost must be a whole number from 0 to 60, not 61",
        ),
        ("[Comet]\ncost = 1.5", "line 2: Comet's cost must be"),
        ("[Comet]\ncost = true", "line 2: Comet's cost must be"),
        ("[Comet]\ncost =", "line 2: Comet's cost must be"),
        ("[Comet]\nmin temperature = 3", "line 2: Comet's min_temperature must be an even number"),
        ("[Hackers]\nenergy production = 1", "line 2: Hackers's energy_production must be a whole"),
        ("[Standard Technology]\neffect mc = 11", "line 2: Standard Technology's effect_mc must"),
        ("[Beginner Corporation]\nbanned = true", "line 2: 'banned' is not a known number"),
        ("[Comet]\ncost = 3\n[comet]\nCost = 4", "line 4: Comet's cost is given twice"),
        ("# [Comet]\n", "it is empty"),
        ("cost = 3", "line 1: 'cost = 3' needs a [name] above it"),
        ("My changes\n[Comet]", "line 1: 'My changes' is neither"),
        ("#" * (2**20 + 1), "at most 1,048,576 bytes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_refused_with_its_line(file, text, message):
    with pytest.raises(ValueError, match=f"^{re.escape(str(file))}.*{re.escape(message)}"):
        read(file, text)


@pytest.mark.parametrize(
    "value", [3, "", [1], {"Comet": 3}, {3: {}}, {"Comet": {"cost": [1]}}, "."]
)
def test_other_values_are_refused(value):
    with pytest.raises(ValueError, match=r"^changes"):
        te.Setup(MARS, {"changes": value})


def test_the_docs_show_the_example_file(file):
    shown = re.search("```toml\n(.*?)```", (ROOT / "docs/changes.md").read_text("utf-8"), re.S)
    example = te.Setup(MARS, {"changes": ROOT / "examples/mars-changes.toml"})
    assert read(file, shown[1]) == example.options["changes"] is not None


@pytest.mark.parametrize("game", [MARS, "unearth_v0", "terakh_v0"])
def test_the_listed_numbers_are_a_file_that_changes_nothing(file, game, capsys):
    main(["numbers", game])
    names = capsys.readouterr().out.splitlines()
    main(["numbers", game, *names[:: 1 + len(names) // 70]])
    text = capsys.readouterr().out
    assert text.count(" = ") > 80
    assert read(file, text, game) is None
    assert "changes" not in te.Setup(game, {"changes": file}).identity["options"]


def test_states_and_replays_open_when_the_file_is_gone(file, tmp_path):
    file.write_text("[Set of five colours]\npoints = 15\n[green 9]\nclaim value = 2")
    play_match("unearth_v0", ["heuristic"] * 2, 1, replays=tmp_path / "games", changes=file)
    file.unlink()
    end = Replay.load(tmp_path / "games/game-0000.json").final
    for state in (
        te.load_state(json.loads(json.dumps(end.to_dict()))),
        pickle.loads(pickle.dumps(end)),
    ):
        assert state.record == end.record
        assert (state.record.numbers.set_points, state.record.numbers.claim_values[0]) == (15, 2)
    batch = te.make_batch("unearth_v0", 1)
    batch.reset(0)
    with pytest.raises(ValueError, match="it has changes="):
        batch.set_state(0, te.State.deal(end.setup, 0))


def test_a_stored_state_cannot_name_a_file_of_changes(file):
    file.write_text("[Set of five colours]\npoints = 15")
    stored = te.new_game("unearth_v0", 0).to_dict()
    stored["options"]["changes"] = str(file)
    with pytest.raises(ValueError, match="must hold the changes themselves"):
        te.load_state(stored)


@pytest.mark.slow
def test_a_run_folder_holds_the_changes_and_is_resumed_only_under_them(file, tmp_path, capsys):
    run = ["tournament", "unearth_v0", "heuristic", "random", "--games", "4", "--workers", "1"]
    run += ["-o", f"changes={file}", "--out", str(tmp_path / "run")]
    file.write_text("[Forlorn]\ncopies = 1")
    assert main(run) == 0
    file.write_text("# The same.\n[forlorn]\ncopies = 1")
    assert main(run) == 0
    file.write_text("[Forlorn]\ncopies = 2")
    assert main(run) == 2
    assert "copies = 1, not 2" in capsys.readouterr().err
    assert main([part for part in run if part != "-o" and "changes=" not in part]) == 2
    assert "Forlorn" in capsys.readouterr().err
    file.unlink()
    assert main(["extract", str(tmp_path / "run"), "0"]) == 0
    saved = tmp_path / "run/replays/0.json"
    assert Replay.load(saved).setup.options["changes"] == {"Forlorn": {"copies": 1}}


def test_openspiel_serialises_the_changes_and_not_their_path(file):
    register_games()
    file.write_text("[Forlorn]\ncopies = 1\n[green 9]\nstones = 0")
    game = pyspiel.load_game("tabletop_unearth_v0", {"changes": str(file)})
    file.unlink()
    changes = pyspiel.load_game(str(game)).setup.options["changes"]
    assert changes == {"Forlorn": {"copies": 1}, "green 9": {"stones": 0}}
