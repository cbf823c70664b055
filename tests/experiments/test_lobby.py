"""The start page's requests: new games, rematches and saved games."""

import base64
import json
import sys
from pathlib import Path

import pytest

from tabletop_experiments.cli import main
from tabletop_experiments.play.lobby import Lobby
from tabletop_experiments.play.session import Session
from tabletop_experiments.replays import Replay
from tests.every_game import every_game
from tests.experiments.clients import client_for

GAME = "tectonica_v0"
DECK = Path(__file__).parents[2] / "examples" / "terra-deck.csv"
AGENT = """
from tabletop_envs import Agent

class Own(Agent):
    def act(self, turn):
        return turn.legal_actions[0]
"""


@pytest.fixture
def lobby(tmp_path):
    return Lobby(tmp_path / "games")


@pytest.fixture
def own_agent(tmp_path, monkeypatch):
    (tmp_path / "own_opponent.py").write_text(AGENT)
    monkeypatch.syspath_prepend(tmp_path)
    yield "own_opponent:Own"
    sys.modules.pop("own_opponent", None)


def start(lobby, game=GAME, against=("random",), seat=0, **options):
    body = {"game": game, "against": against, "seat": seat, "options": options}
    return client_for(lobby).post("/start/new", json=body)


def upload(content, name="game.json"):
    return {"name": name, "content": base64.b64encode(content).decode()}


def go_on(lobby, data):
    body = {"upload": upload(json.dumps(data).encode())}
    return client_for(lobby).post("/start/continue", json=body)


def begun(name=GAME, **options):
    session = Session.new(name, options, ["random"], seat=1, seed=1)
    while session.is_waiting:
        session.let_agent_move()
    return session.replay


@every_game
def test_the_forms_defaults_are_the_games(name, lobby):
    form = client_for(lobby).get(f"/start/games/{name}").json
    assert {"heuristic", "random"} < dict(form["agents"]).keys()
    values = {
        field["key"]: field["default"] for field in form["options"] if field["kind"] != "file"
    }
    assert start(lobby, name, **values).json == {"number": 0}
    assert lobby.sessions[0].setup.options == Session.new(name, {}, ["random"]).setup.options


def test_a_rematch_keeps_the_table_and_the_first_game_stays_apart(lobby):
    deck, client = upload(DECK.read_bytes(), "../my deck.csv"), client_for(lobby)
    start(lobby, "terra_v0", ["random", "heuristic"], knowledge="1, 0, none", deck=deck)
    assert client.post("rematch", json={"step": 0}).json == {"number": 1}
    first, second = lobby.sessions
    assert (second.names, second.setup.identity) == (first.names, first.setup.identity)
    assert second.setup.options["knowledge"] == [1, 0, None]
    assert base64.b64decode(second.setup.identity["files"]["deck"]) == DECK.read_bytes()
    assert second.replay.seed != first.replay.seed
    client.post("move", json={"step": 0, "action": 0})
    assert (len(first.replay), len(second.replay)) == (1, 0)
    assert client.get("/games/2/view").status_code == 404


def test_a_designers_changes_are_sent_as_a_file(lobby):
    changes = upload(b'["Birds"]\ncost = 3\n', "mine.toml")
    assert start(lobby, "terraforming_mars_v0", changes=changes).json == {"number": 0}
    assert lobby.sessions[0].setup.options["changes"] == {"Birds": {"cost": 3}}


def test_a_saved_game_is_continued_in_a_later_run(lobby):
    start(lobby)
    lobby.sessions[0].move("keep none")
    (lobby.folder / "damaged.json").write_text("{}")
    later = Lobby(lobby.folder)
    client = client_for(later)
    [saved] = client.get("/start/games").json["unfinished"]
    assert (saved["title"], saved["agents"], saved["moves"]) == (
        "Tectonica",
        ["human", "random"],
        1,
    )
    for _ in range(2):
        assert client.post("/start/continue", json={"file": saved["file"]}).json == {"number": 0}
    [session] = later.sessions
    assert session.state.record == lobby.sessions[0].state.record
    while not session.state.is_over:
        session.let_agent_move() if session.is_waiting else session.move(max(session.legal_moves()))
    assert Replay.load(lobby.folder / saved["file"]).final.record == session.state.record
    assert Lobby(lobby.folder).unfinished() == []
    with pytest.raises(ValueError, match="holds another game"):
        lobby.sessions[0].move("keep none")


def test_an_upload_is_continued_with_its_own_deck(lobby, tmp_path):
    data = begun("terra_v0", deck=DECK).to_dict()
    data["options"]["deck"] = str(tmp_path / "elsewhere.csv")
    assert go_on(lobby, data).json == {"number": 0}
    assert (lobby.sessions[0].seat, len(lobby.sessions[0].replay)) == (1, 1)


def test_the_page_imports_no_code_unless_the_command_named_it(lobby, own_agent):
    data = begun().to_dict() | {"agents": [own_agent, "human"]}
    answers = [go_on(lobby, data), start(lobby, against=[own_agent])]
    answers += [start(lobby, against=[spec]) for spec in (f"ppo:network={own_agent}", str(DECK))]
    assert all("not a shipped agent" in answer.json["error"] for answer in answers)
    assert ("own_opponent" in sys.modules, lobby.sessions) == (False, [])
    trusting = Lobby(lobby.folder, [own_agent])
    assert go_on(trusting, data).json == {"number": 0}
    assert trusting.form(GAME)["agents"][0][0] == own_agent


@every_game
def test_the_page_names_no_file(name, lobby):
    for field in lobby.form(name)["options"]:
        answer = start(lobby, name, **{field["key"]: str(DECK)})
        assert ("no path" if field["kind"] == "file" else "must be") in answer.json["error"]
        if field["kind"] == "file":
            data = begun(name).to_dict()
            data["options"][field["key"]] = str(DECK)
            assert "does not hold" in go_on(lobby, data).json["error"]
    assert not lobby.sessions


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("continue", {"file": "../game.json"}, "no saved game"),
        ("continue", {"upload": upload(b"<html>", "a.html")}, "a.html: it is damaged"),
        ("continue", {"upload": upload(b"[]")}, "not a tabletop-envs replay"),
        ("continue", [], "missing or damaged"),
        ("new", {"game": GAME}, "missing or damaged"),
        ("new", {"game": "os", "options": {}, "against": [], "seat": 0}, "not a known game"),
        ("new", {"game": GAME, "options": {}, "against": [], "seat": 0}, "num_players must be 2"),
        (
            "new",
            {"game": GAME, "options": {"revision": 1}, "against": [], "seat": 0},
            "not a known",
        ),
    ],
)
def test_a_bad_request_starts_nothing(route, body, message, lobby, tmp_path):
    begun().save(tmp_path / "game.json")
    answer = client_for(lobby).post(f"/start/{route}", json=body)
    assert (answer.status_code, lobby.sessions) == (400, [])
    assert message in answer.json["error"]


def test_the_command_continues_a_file(tmp_path, monkeypatch, capsys, own_agent):
    file, replay = tmp_path / "game.json", begun()
    file.write_text(json.dumps(replay.to_dict() | {"agents": [own_agent, "human"]}))
    command = ["play", "--continue", str(file), "--terminal"]
    assert main(command) == 2
    assert "--against" in capsys.readouterr().err
    assert "own_opponent" not in sys.modules
    monkeypatch.setattr("builtins.input", lambda _: "1")
    assert main([*command, "--against", "heuristic"]) == 0
    finished = Replay.load(file)
    assert (finished.final.is_over, finished.agents) == (True, ("heuristic", "human"))
    assert finished.captions(1)[: len(replay) + 1] == replay.captions(1)
    assert main(command) == 2
    assert "game is over" in capsys.readouterr().err
