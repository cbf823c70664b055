"""The text, the observation, saved states, and the checker of recorded moves."""

import gzip
import json
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, PROJECTS
from tabletop_envs.games.terraforming_mars.feature_records import Feature
from tabletop_envs.games.terraforming_mars.rules.interpreter import is_question
from tabletop_envs.games.terraforming_mars.terms import Op, Resource
from tabletop_envs.games.terraforming_mars.text_decision import decision
from tests.editing import edit
from tests.games.terraforming_mars.tables import THARSIS_SEA, game, play, player, seas, senate, tile
from tests.mars_vectors.checking import faults_of
from tests.mars_vectors.positions import GAME, read_position

EVERY_MODULE = {"prelude": True, "venus": True, "turmoil": True}


def part(state, name, viewer=0):
    return state.observe(viewer)[state.setup.observation_slices[name]]


def test_the_text_shows_what_is_needed_to_play_and_no_other_hand():
    me = player(mc=20, hand=["Imported Hydrogen"], played=["Earth Office"])
    state = game(me, player(hand=["Birds"]), tiles={"17": tile("city", 1)})
    text = state.describe(0)
    assert "Imported Hydrogen [now 13 mc] (event, 16 mc, Earth, space)" in text
    assert "17 CITY1" in text
    assert "Birds" not in text
    assert "option 1: gain 3 plants" in play(state, "play Imported Hydrogen", "hex 07").describe(0)


def test_the_text_counts_one_resource_in_the_singular():
    held = {"Pets": 1, "Security Fleet": 1, "Rotator Impacts": 1, "Ants": 2}
    text = game(player(played=list(held), resources=held), player()).describe(0)
    for label in ("[1 animal]", "[1 fighter]", "[1 asteroid]", "[2 microbes]"):
        assert label in text


def test_the_text_says_whose_rating_has_risen():
    state = game(player(heat=8), player())
    assert "TR has risen" not in state.describe(1)
    assert play(state, "convert heat").describe(1).count("TR has risen") == 1


def test_the_text_names_the_cards_seen_going_to_another_player():
    me = player("Morning Star Inc.", first_action_owed=True, hand=["Fish"])
    state = game(me, player(), deck=["Algae", "Dirigibles", "Ishtar Mining", "Thermophiles"])
    assert "Gone to" not in state.describe(1)
    play(state, "first action")
    assert "may still hold them: Dirigibles, Ishtar Mining, Thermophiles\n" in state.describe(1)
    assert "Gone to" not in state.describe(0)


def test_every_question_can_be_put_in_words():
    state = game(player(), player(), turmoil=senate())
    questions = set()
    every = [op for op in Op if is_question(op)]
    for op in every:
        state.record.task.step.op = op
        questions.add(decision(state.record, state.setup.config, 1)[0])
    assert len(questions) == len(every)


def test_observations_are_compact():
    assert te.Setup(GAME, EVERY_MODULE).observation_size <= 3000
    assert te.Setup(GAME, {}).observation_size < te.Setup(GAME, EVERY_MODULE).observation_size


def test_cards_that_do_the_same_look_the_same():
    solar, wind, other = (
        game(player(hand=[card]), player()) for card in ("Solar Power", "Windmills", "Mine")
    )
    name = "in_view[0].features.now"
    assert np.array_equal(part(solar, name), part(wind, name))
    assert part(solar, name).nonzero()[0].tolist() == [Feature.PRODUCTION + Resource.ENERGY]
    assert part(other, name).nonzero()[0].tolist() == [Feature.PRODUCTION + Resource.STEEL]
    assert part(solar, "in_view[0].price") > part(wind, "in_view[0].price")
    assert (
        part(solar, "in_view[0].meets_requirements"),
        part(wind, "in_view[0].meets_requirements"),
    ) == (1, 0)


def test_a_large_hand_is_all_there_with_its_playable_cards_in_view():
    cards = [CARD_NAMES[card] for card in PROJECTS[:60]]
    state = game(player(hand=cards), player())
    assert part(state, "my_cards").sum() == 60
    assert all(part(state, f"in_view[{slot}].meets_requirements") for slot in range(16))


def test_an_observation_is_from_its_seat():
    state = game(player(mc=5, played=["Birds"]), player(), tiles={"17": tile("city", 0)})
    assert np.array_equal(part(state, "players[0]", 0), part(state, "players[1]", 1))
    assert [part(state, "hexes[14].owner", viewer) for viewer in (0, 1)] == [1, -1]
    assert [part(state, "played_by", viewer).sum() for viewer in (0, 1)] == [1, -1]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["task", "step", "op"], Op.GAIN),
        (["task", "step", "what"], 99),
        (["task", "seat"], 4),
        (["depth"], 0),
        (["stack", 1, "step", "script"], 9999),
        (["cards", "place", 0], 0),
        (["cards", "order", 0], -1),
        (["cards", "tokens", 0], 3),
        (["cards", "suspected", 0, 1, 0], 0),
        (["board", "tiles", 1], 1),
        (["players", 0, "tableau", "tags", 0], 5),
        (["players", 0, "considered"], 11),
        (["senate", "reserve", 0], 9),
        (["variant", "draft"], True),
    ],
)
def test_damage_is_refused(path, value):
    state = edit(te.new_game(GAME, 0, **EVERY_MODULE), path, value)
    with pytest.raises(ValueError, match="not a possible position"):
        state.check()


@pytest.fixture
def vector():
    before = read_position(
        game(player(mc=18), player(), options={"prelude": False, "venus": False})
    )
    lists = {name: [] for name in ("cards", "card_actions", "conversions", "milestones")}
    awards = ["Landlord", "Banker", "Scientist", "Thermalist", "Miner"]
    return {
        "id": "ocean",
        "kind": "action",
        "options": {"players": 2, "turmoil": False},
        "before": before,
        "legal": lists
        | {"standard_projects": ["Aquifer", "Asteroid", "Power Plant"], "awards": awards},
        "move": {"type": "standard_project", "name": "Aquifer"},
        "choices": [{"type": "hex", "seat": 0, "hex": "07", "offered": list(THARSIS_SEA)}],
        "after": {
            "oceans": 1,
            "actions_taken": 1,
            "tiles": seas(["07"]),
            "players": {"0": {"tr": 21, "tr_raised": True, "stock": {"mc": 0}}},
        },
    }


def test_the_checker_finds_each_kind_of_mismatch(vector):
    assert faults_of(vector) == []
    wrong = [deepcopy(vector) for _ in range(4)]
    wrong[0]["after"]["players"]["0"]["tr"] = 22
    wrong[1]["legal"]["awards"].pop()
    wrong[2]["choices"][0]["offered"].pop()
    wrong[3]["move"]["name"] = "City"
    messages = ["tr is 21, not 22", "has ['Miner']", "is offered the hexes", "not a legal move"]
    for case, message in zip(wrong, messages, strict=True):
        assert message in faults_of(case)[0]


@pytest.mark.slow
def test_the_command_counts_and_fails(vector, tmp_path):
    with gzip.open(tmp_path / "set.jsonl.gz", "wt") as file:
        file.write(f"{json.dumps(vector)}\n{json.dumps(vector | {'after': {}})}\n")
    command = [sys.executable, "-m", "tests.mars_vectors", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert (result.returncode, result.stdout.splitlines()[-1]) == (
        1,
        "1 passed, 1 failed, 0 skipped",
    )
