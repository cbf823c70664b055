"""What a release had never moves, whatever is added later."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

import tabletop_envs as te
from tabletop_envs.games.terraforming_mars.actions import ACTIONS, PAY_NONE
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_MODULES, CARD_NAMES, PROJECTS
from tabletop_envs.games.terraforming_mars.rules.money import currencies_for
from tabletop_envs.games.terraforming_mars.tables import CARDS
from tabletop_envs.games.terraforming_mars.terms import Currency, Module
from tests.mars_vectors.positions import GAME

SAMPLES = Path(__file__).parents[2] / "samples"
RELEASE = json.loads(gzip.decompress((SAMPLES / "0.1.0/numbers" / f"{GAME}.json.gz").read_bytes()))


def test_cards_keep_the_numbers_of_the_first_release():
    assert CARD_NAMES[:343] == RELEASE["cards"]


@pytest.mark.parametrize("switches", list(product([False, True], repeat=4)))
def test_actions_keep_the_numbers_of_the_first_release(switches):
    modules = ("corporate_era", "prelude", "venus", "turmoil")
    setup = te.Setup(GAME, dict(zip(modules, switches, strict=True)))
    assert list(setup.action_names) == RELEASE["actions"]


def test_every_project_can_be_paid_for_in_any_one_currency():
    for card in PROJECTS:
        names = ACTIONS.numbered([CARD_MODULES[card]]).names
        for currency, each in zip(Currency, (2, 3, 3, 2, 1), strict=True):
            if currency == Currency.HEAT or currencies_for(card) >> currency & 1:
                units = -(-CARDS[card].cost // each)
                name = ACTIONS.names[PAY_NONE[currency] + units]
                assert name.startswith(f"pay {units} "), CARD_NAMES[card]
                assert name in names


NEW_CARDS = """
from tabletop_envs.games.terraforming_mars.content.language import *

_SETS += [(Module.NEXT, [
    prelude("New Prelude", play=gain(9, MC)),
    corporation("New Corporation", 40, holds=MICROBES, action=add_here()),
    active("New Project", 5, PLANT, holds=ANIMALS, action=choose(add_here(), draw(1))),
])]
"""
PROBE = """
import hashlib, json, random, sys
import tabletop_envs as te

def probe(options):
    state, rng = te.new_game("terraforming_mars_v0", 5, **options), random.Random(0)
    seen = hashlib.sha256()
    for _ in range(45):
        seen.update(state.action_mask().tobytes() + state.observe(0).tobytes())
        state.apply(rng.choice(state.legal_actions()))
    seen.update(json.dumps(state.to_dict()["state"]).encode())
    seen.update(state.sample_world(0, 1).observe(1).tobytes())
    return [list(state.setup.action_names), state.setup.observation_size, seen.hexdigest()]

print(json.dumps([probe(options) for options in json.loads(sys.argv[1])]))
"""


def probe(root, *options):
    command = [sys.executable, "-c", PROBE, json.dumps(options)]
    env = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(root)}
    return json.loads(subprocess.run(command, env=env, cwd=root, stdout=-1, check=True).stdout)


def insert(path, before, text):
    source = path.read_text()
    assert source.count(before) == 1
    path.write_text(source.replace(before, text + before))


@pytest.mark.slow
def test_a_new_module_with_a_card_of_each_kind_moves_nothing(tmp_path):
    package = Path(te.__file__).parent
    shutil.copytree(package, tmp_path / package.name, ignore=shutil.ignore_patterns("__pycache__"))
    mars = tmp_path / package.name / "games" / "terraforming_mars"
    insert(mars / "terms.py", "\n#: These have their actions", f"    NEXT = {len(Module)}\n")
    insert(mars / "content" / "catalog.py", "CATALOG = [", NEW_CARDS)
    insert(mars / "options.py", '"turmoil": Switch', '"next": Switch(False, ""), ')
    every = {module.name.lower(): True for module in Module if module is not Module.BASE}

    *after, alone, with_all = probe(tmp_path, {}, every, {"next": True}, every | {"next": True})
    assert after == probe(package.parent, {}, every)
    block = ["play New Prelude", "play New Project", "use New Corporation", "use New Project"]
    block += ["choose New Prelude", "choose New Corporation", "choose New Project"]
    assert alone[0] == RELEASE["actions"] + block
    assert with_all[0] == after[1][0] + block
    assert alone[1] == after[0][1] + 3 + 3 + 2 + 2  # in hand, played, resources, and used
