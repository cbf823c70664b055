import dataclasses
import io
import json
import queue
import re
from pathlib import Path
from random import Random

import pytest
from werkzeug.serving import BaseWSGIServer

from tabletop_envs import Agent
from tabletop_envs.runtime import registry
from tabletop_envs.testing.sampling import positions
from tabletop_experiments.cli import main
from tabletop_experiments.play.lobby import Lobby
from tabletop_experiments.play.routes import view_of
from tabletop_experiments.play.server import play_in_browser, server_for
from tabletop_experiments.play.session import Session
from tabletop_experiments.replays import Replay
from tests.every_game import every_game
from tests.experiments.clients import TOKEN, client_for

GAME = "tectonica_v0"


def client_of(session):
    lobby = Lobby(Path("unused"))
    lobby.add(session)
    return client_for(lobby)


def play_out(client):
    view = client.get("view").json
    while not view["result"]:
        order = {"step": view["step"], "action": view["choices"] and view["choices"][-1][0]}
        view = client.post("move" if view["choices"] else "advance", json=order).json
    return view


def type_in(monkeypatch, lines):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))


def test_a_game_ends_with_its_breakdown_and_its_replay(tmp_path):
    session = Session.new(GAME, {}, ["random"], seat=1, seed=0, save=tmp_path / "game.json")
    client = client_of(session)
    assert [client.get(f"replay.{kind}").status_code for kind in ("json", "html")] == [409, 409]
    result = play_out(client)["result"]
    assert ["plate", *map(str, session.state.scores())] in result
    replay = Replay.from_dict(client.get("replay.json").json)
    assert (replay.agents, replay.final.record) == (("random", "human"), session.state.record)
    assert Replay.load(tmp_path / "game.json").to_dict() == replay.to_dict()


@pytest.mark.slow
@every_game
def test_the_browser_is_told_no_secret(name):
    session = Session.new(name, {}, ["random"], hints="random", seed=987654321987)
    for state in positions(session.state, Random(0), 10)[:-1]:
        views = []
        for world in (state, state.sample_world(0, 1)):
            session.replay = dataclasses.replace(session.replay, final=world)
            views.append(view_of(session))
        assert views[0] == views[1]
        assert "987654321987" not in json.dumps(views[0])


def test_an_agents_failure_stays_in_the_terminal(capsys):
    class Confused(Agent):
        def act(self, turn):
            return "advance"

    client = client_of(Session.new(GAME, {"on_illegal": "forfeit"}, [Confused()], seat=1))
    answer = client.post("advance", json={"step": 0})
    assert (answer.status_code, "keep" in answer.text) == (500, False)
    assert "Legal: 0 (keep none)" in capsys.readouterr().err
    assert client.get("view").json["step"] == 0


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example:8000"},
        {"Host": "127.0.0.1.other.example:8000"},
        {"Host": "127.0.0.1:8001"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:8001"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_other_origins_and_hosts_are_refused(headers):
    client, move = client_of(Session.new(GAME, {}, ["random"])), {"step": 0, "action": "keep none"}
    for route in ("/", "view", "/pages/play.js"):
        assert client.get(route, headers=headers).status_code == 403
    assert client.post("move", json=move, headers=headers).status_code == 403
    own = {"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}
    assert client.post("move", json=move, headers=own).json["step"] == 1


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({"json": {"step": 0, "action": "advance"}}, 400, "is not legal"),
        ({"json": {"step": 0, "action": 10**30}}, 400, "is not legal"),
        ({"json": {"step": 0, "action": [1]}}, 400, "a whole number or a name"),
        ({"json": {"step": 0}}, 400, "not a known action"),
        ({"json": {"step": 5, "action": 0}}, 409, "moved on"),
        ({"json": []}, 400, "a JSON object"),
        ({"json": {"step": 0, "action": "x" * 5000}}, 413, "limit"),
        ({"data": '{"step": 0, "action": 0}'}, 415, "application/json"),
    ],
)
def test_a_bad_request_changes_nothing(body, status, message):
    session = Session.new(GAME, {}, ["random"])
    answer = client_of(session).post("move", **body)
    assert (answer.status_code, session.state.record.steps) == (status, 0)
    assert message in answer.json["error"]


@pytest.mark.parametrize("route", ["move", "hint", "targets"])
def test_nobody_moves_or_gets_a_hint_for_another_seat(route):
    client = client_of(Session.new(GAME, {}, ["random"], seat=1))
    answer = client.post(route, json={"step": 0, "action": "keep none", "actions": [0]})
    assert answer.json == {"error": "it is not your move"}


def test_the_server_listens_on_this_machine_only():
    lobby = Lobby(Path("unused"))
    server, address = server_for(lobby)
    other, other_address = server_for(lobby)
    with server, other:
        assert re.fullmatch(rf"http://127.0.0.1:{server.port}/\?token=\w{{48}}", address)
        assert address[-48:] != other_address[-48:]
        assert server.socket.getsockname() == ("127.0.0.1", server.port)
        with pytest.raises(ValueError, match="cannot use port"):
            server_for(lobby, server.port)


@pytest.mark.parametrize("query", ["?", "?token=", f"?token={TOKEN[:-1]}", "?token=é"])
def test_every_route_needs_the_token(query):
    session = Session.new(GAME, {}, ["random"])
    client = client_of(session)
    assert client.get("/", follow_redirects=True).status_code == 200
    for rule in client.application.url_map.iter_rules():
        route = re.sub("<any.*>", "bold", rule.rule).replace("<path:filename>", "play.js")
        route = route.replace("<int:number>", "0").replace("<name>", GAME)
        move = {"step": 0, "action": "keep none"}
        for method in rule.methods:
            answer = client.open(route + query, method=method, json=move)
            assert (answer.status_code, TOKEN in answer.text) == (403, False)
    assert session.state.record.steps == 0


def test_the_browser_is_opened_with_a_link_that_works_once(tmp_path, monkeypatch, capsys):
    links, servers = queue.Queue(), []
    monkeypatch.setattr("webbrowser.open", links.put)
    monkeypatch.setattr(BaseWSGIServer, "serve_forever", lambda server: servers.append(server))
    play_in_browser(Lobby(tmp_path), 0, opens=True)
    servers[0].server_close()
    link, token = links.get(timeout=60), re.search(r"token=(\w+)", capsys.readouterr().out)[1]
    assert token not in link
    client = servers[0].app.test_client()
    assert client.get(f"{link}0").status_code == 403
    assert client.get(link).location == f"/?token={token}"
    assert client.get(link).status_code == 403


@pytest.mark.slow
def test_each_move_is_saved_at_once(tmp_path):
    session = Session.new(GAME, {}, ["random"], seed=2**64 - 1, save=tmp_path / "game.json")
    while not session.state.is_over:
        if session.is_waiting:
            session.let_agent_move()
        else:
            session.move(max(session.legal_moves()))
        assert Replay.load(tmp_path / "game.json").final.record == session.state.record


@pytest.mark.slow
def test_agents_go_on_in_a_saved_game_as_they_would_have():
    def play(session, moves):
        while len(session.replay) < moves:
            if session.is_waiting:
                session.let_agent_move()
            else:
                session.move(max(session.legal_moves()))
        return session.replay

    def new():
        return Session.new("terakh_v0", {}, ["random"], seed=3, seat=1)

    whole = play(new(), 40)
    for moves in 0, 9, 10, 11, 25:
        saved = Replay.from_dict(play(new(), moves).to_dict())
        assert play(Session(saved, ["random"], seat=1), 40).to_dict() == whole.to_dict()


def test_a_game_does_not_take_the_file_of_one_that_began_beside_it(tmp_path):
    first, second = (
        Session.new(GAME, {}, ["random"], seed=n, save=tmp_path / "a.json") for n in (1, 2)
    )
    first.move("keep none")
    with pytest.raises(ValueError, match="exists"):
        second.move("keep none")
    assert Replay.load(tmp_path / "a.json").seed == 1


def test_opponents_and_advisers_are_started_once():
    starts = []

    class Counting(Agent):
        def start(self, setup, seat):
            starts.append(seat)

        def act(self, turn):
            return turn.legal_actions[-1]

    session = Session.new(GAME, {"max_steps": 20}, [Counting()], hints=Counting(), seed=0)
    assert session.hints() == session.hints()
    play_out(client_of(session))
    assert sorted(starts) == [0, 1]


@pytest.mark.slow
def test_an_agent_with_a_memory_is_told_its_seat():
    class Seated(Agent):
        def start(self, setup, seat):
            self.seat = seat

        def act(self, turn):
            assert turn.seat == self.seat
            return turn.legal_actions[-1]

    session = Session.new("terra_v0", {"num_players": 4}, [Seated()], seat=2, seed=0)
    assert play_out(client_of(session))["agents"] == ["Seated", "Seated", "human", "Seated"]


def test_a_game_without_a_picture_rules_or_a_heuristic(monkeypatch):
    bare = dataclasses.replace(registry.find_game(GAME), name="bare_v0", draw=None, rules_text="")
    monkeypatch.setitem(registry._added, bare.name, bare)
    client = client_of(Session.new(bare.name, {}, ["random"], seed=0))
    view = client.get("view").json
    assert "A plate wins at 12" in view["picture"]
    assert len(client.post("hint", json={"step": 0}).json["hints"]) == 3
    play_out(client)
    assert client.get("replay.html").status_code == 200


@pytest.mark.slow
@every_game
def test_a_game_in_the_terminal(name, monkeypatch, capsys):
    type_in(monkeypatch, ["rules", "labels", "hint", "no such move", "0", *["1"] * 60])
    command = f"play {name} --against random --hints random --terminal --seed 1 -o max_steps=60"
    assert main([*command.split(), "--json"]) == 0
    report, shown = capsys.readouterr()
    assert json.loads(report)["is_over"]
    assert registry.find_game(name).rules_text in shown
    for expected in ("Hint: ", "'no such move' is not a known", "'0' is not", "Seat 1 is random."):
        assert expected in shown
    assert "\n- Seat 1 " in shown
    assert "\n- The game " in shown


@pytest.mark.parametrize("farewell", [["quit", "1"], []])
def test_leaving_early_keeps_the_moves(farewell, tmp_path, monkeypatch, capsys):
    type_in(monkeypatch, ["  KEEP  none", *farewell])
    command = ["play", GAME, "--terminal", "--save", str(tmp_path / "game.json")]
    assert main(command) == 0
    assert Replay.load(tmp_path / "game.json").captions(0)[1:] == ["Seat 0: keep none"]
    assert main(command) == 2
    assert "--force" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tectonica_v0 --seat 2", "seat must be from 0 to 1"),
        ("tectonica_v0 --against random random", "you and the agents together"),
        ("terra_v0 --against random random -o num_players=4", "each of 3 other seats"),
        ("tectonica_v0 --hints nobody", "not a known agent"),
        ("tectonica_v0 --port 70000", "port"),
        ("--terminal", "name a game"),
        ("tectonica_v0 --continue other.json", "its own game and seed"),
    ],
)
def test_mistakes(arguments, message, tmp_path, capsys):
    assert main(["play", *arguments.split(), "--save", str(tmp_path / "game.json")]) == 2
    assert not any(tmp_path.iterdir())
    assert message in capsys.readouterr().err
