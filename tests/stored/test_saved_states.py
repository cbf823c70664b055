import json
import shutil
from typing import Annotated

import pytest

import tabletop_envs as te
from tabletop_envs.core import Array, Byte, Record
from tabletop_envs.formats.record_json import RecordJson
from tabletop_envs.games.terraforming_mars.saving import FORMS
from tabletop_envs.games.terraforming_mars.tables import INSTRUCTIONS
from tabletop_experiments.replays import Replay
from tests.every_game import SAMPLES, every_game
from tests.stored.samples import sample
from tests.stored.sequel import sequel
from tests.stored.test_identity import MARS, through_doubles


def test_cards_and_decisions_are_written_by_name():
    position = te.new_game(MARS, 0, corporations=["Helion", None]).to_dict()["state"]
    assert position["cards"]["at"]["hand 0"] == ["Helion"]
    assert position["task"]["step"] == {"op": "BUY"}
    assert "03" in position["board"]["tiles"]["none"]
    assert not {"variant", "oxygen", "senate"} & position.keys()


def test_every_fork_of_a_script_in_mars_has_a_name():
    forks = [line.step.script for line in INSTRUCTIONS if line.step.branches]
    assert [fork for fork in forks if FORMS["Step.script"].write(fork) == fork] == []


def test_each_seat_has_a_row_to_edit():
    data = te.new_game("tectonica_v0", 0, start=0).to_dict()
    assert data["state"]["players"] == [{}, {}]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda cards: cards["at"]["deck"].append("Cometh"), "Did you mean 'Comet'"),
        (lambda cards: cards["at"].update({"hand 1": cards["at"]["deck"][:1]}), "listed twice"),
        (lambda cards: cards["at"]["deck"].pop(), "cards are conserved"),
        (lambda cards: cards.update(at=[]), r"state\.cards\.at: "),
        (lambda cards: cards.update(tokens={"Birds": -1}), r"tokens\['Birds'\]: -1 is outside"),
    ],
)
def test_a_wrong_name_is_refused_with_its_place(damage, complaint):
    data = te.new_game(MARS, 0).to_dict()
    damage(data["state"]["cards"])
    with pytest.raises(ValueError, match=complaint):
        te.load_state(data)


@every_game
def test_states_and_replays_survive_a_reader_that_has_only_doubles(name):
    state = te.new_game(name, 2**63 + 1)
    assert te.load_state(through_doubles(json.dumps(state.to_dict()))).record == state.record
    text = Replay.of(state, 2**63 + 1).to_json()
    assert Replay.from_dict(through_doubles(text)).final.record == state.record


def test_a_deck_travels_inside_states_and_replays(tmp_path):
    deck = shutil.copy(SAMPLES / "0.1.0/decks/landmarks-utf16.csv", tmp_path / "mine.csv")
    state = te.new_game("terra_v0", 3, deck=deck)
    saved, replay = json.dumps(state.to_dict()), Replay.of(state, 3).to_json()
    deck.unlink()
    for opened in te.load_state(json.loads(saved)), Replay.from_dict(json.loads(replay)).final:
        assert (opened.describe(0), sequel(opened)) == (state.describe(0), sequel(state))
        assert json.dumps(opened.to_dict()) == saved


def test_a_deck_of_the_first_version_travels_once_the_state_is_saved_again(monkeypatch):
    monkeypatch.chdir(SAMPLES / "0.1.0")
    state = te.load_state(sample("states", "terra-deck", "middle"))
    data = state.to_dict()
    data["options"]["deck"] = "gone.csv"
    assert sequel(te.load_state(data)) == sequel(state)


def test_a_state_fits_an_environment_that_differs_in_an_inert_option():
    state, batch = te.new_game(MARS, 0, solo_goal="tr63"), te.make_batch(MARS, 1)
    batch.reset(seed=1)
    batch.set_state(0, state)
    batch.get_state(0).check()
    assert batch.get_state(0).record == te.new_game(MARS, 0).record


class Before(Record):
    warmth: Byte
    hand: Annotated[Array[Byte], 3]


class After(Record):
    hand: Annotated[Array[Byte], 5]
    heat: int


def test_a_renamed_or_resized_field_is_written_as_before():
    file = RecordJson({}).dump(Before(warmth=7, hand=[1, 2, 0]))
    assert file == {"warmth": 7, "hand": [1, 2]}
    renamed, after = RecordJson({}, {"After.heat": "warmth"}), After()
    renamed.load(after, file, "state")
    assert after == After(heat=7, hand=[1, 2, 0, 0, 0])
    assert renamed.dump(after) == file
