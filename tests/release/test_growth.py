"""The games can grow, and no stored file notices."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import tabletop_envs as te
from tests.every_game import SAMPLES

OPEN_ALL = """
import gzip, json, sys
from pathlib import Path
import tabletop_envs as te
from tabletop_envs.core.compiler import Mode, running
from tabletop_experiments.replays import Replay

def stored(pattern):
    for path in sorted(Path("..").glob(pattern)):
        for note, sample in json.loads(gzip.decompress(path.read_bytes())).items():
            yield f"{path} {note}", sample["file"], sample["sequel"]

written = {}
with running(Mode.PLAIN):
    for name, file, sequel in stored("*/states/*.gz"):
        file["history"] = []  # or the first version's would be played through, in plain Python
        state = te.load_state(file)
        assert [*map(state.action_name, state.legal_actions())] == sequel["legal"], name
        assert state.scores() == sequel["scores"], name
        written[name] = file, state.to_dict()
    for name, file, sequel in stored("*/replays/*.gz"):
        if len(file["moves"]) < 30:
            assert Replay.from_dict(file).final.scores() == sequel["scores"], name
json.dump([te.__file__, written], sys.stdout)
"""
#: It comes first, so that every other card and every script gets another number.
NEW_CARD = """
import dataclasses as _dataclasses
_model = next(card for card in PROJECTS if card.name == "Imported Hydrogen")
PROJECTS = [_dataclasses.replace(_model, name="A New Card"), *PROJECTS]
"""
OF_A_NEW_EXPANSION = """
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NUMBERS as _NUMBERS
_NEW, _is_in_old_game = _NUMBERS["A New Card"], is_of_modules

@compiled
def is_of_modules(variant: Variant, card: int) -> bool:
    return card != _NEW and _is_in_old_game(variant, card)
"""


def edit(file, pattern, replacement):
    text, count = re.subn(pattern, replacement, file.read_text(encoding="utf-8"))
    assert count, (file, pattern)
    file.write_text(text, encoding="utf-8")


def test_every_sample_opens_with_more_fields_columns_and_cards(tmp_path, monkeypatch):
    ignore = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(Path(te.__file__).parent, tmp_path / "tabletop_envs", ignore=ignore)
    for file in copy.glob("games/*/state.py"):
        edit(file, r"class (Player|Tables|Board|\w+State)\(\w+\):\n", r"\g<0>    novelty: int\n")
    edit(copy / "games/terakh/tables.py", r"class Cost\(Record\):\n", r"\g<0>    novelty: int\n")
    edit(copy / "games/terakh/state.py", r"MOST_CARDS = \d+", r"\g<0> + 9")
    mars = copy / "games/terraforming_mars"
    edit(mars / "state.py", r"MOST_TASKS = \d+", r"\g<0> + 9")
    edit(mars / "content/base.py", r"\Z", NEW_CARD)
    edit(mars / "rules/opening.py", r"\Z", OF_A_NEW_EXPANSION)
    monkeypatch.chdir(SAMPLES / "0.1.0")
    program = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{OPEN_ALL}"
    grown = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert grown.returncode == 0, grown.stderr.decode()
    package, written = json.loads(grown.stdout)
    assert Path(package).parent == copy
    assert len(written) > 200
    for name, (file, rewritten) in written.items():
        assert rewritten == te.load_state(file).to_dict(), name
