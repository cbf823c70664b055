"""Language models in matches and tournaments: calls at once, transcripts and failed replies."""

import csv
import json

import gymnasium
import pytest

from tabletop_agents.language import LanguageAgent
from tabletop_experiments import cli, transcripts
from tabletop_experiments.match import play_match
from tabletop_experiments.replays import Replay
from tabletop_experiments.tournament import run_tournament
from tests.experiments.models import Model, Remembering, Service, reply_to

GAME, MODELS = "tectonica_v0", "tests.experiments.models"


def rows_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


@pytest.mark.parametrize("kind", [Model, Remembering])
def test_calls_run_at_once_up_to_the_limit_and_change_no_result(kind, tmp_path):
    outcomes = []
    for limit in (1, 5):
        service, file = Service(first_together=limit), tmp_path / f"{limit}.jsonl"
        agent = kind(limit, service)
        result = play_match(GAME, [agent, "random"], 8, transcript=file, max_steps=20)
        assert service.most == limit
        assert service.calls == len(agent.exchanges) == result.agents[0].replies
        rows = sorted(rows_of(file), key=lambda row: (row["game"], row["decision"]))
        outcomes.append((result, agent.failures, rows))
    assert outcomes[0] == outcomes[1]


def test_a_vector_environments_opponent_is_asked_at_once():
    service = Service(first_together=4)
    envs = gymnasium.make_vec("tabletop/Tectonica-v0", 6, opponents=Model(4, service), seat=1)
    envs.reset(seed=0)
    assert service.most == 4


@pytest.mark.slow
def test_a_transcript_has_each_reply_and_the_move_that_was_played(tmp_path):
    file, folder = tmp_path / "new" / "replies.jsonl", tmp_path / "replays"
    other, model = play_match(GAME, ["random", Model()], 4, transcript=file, replays=folder).agents
    rows = rows_of(file)
    assert all(row["reply"] == reply_to(row["prompt"]) for row in rows)
    failed = [row["reply"].startswith("Hm") for row in rows]
    assert failed == [row["move"] is None for row in rows]
    assert (model.replies, model.failed_replies) == (len(rows), sum(failed) / len(rows))
    assert 0.1 < model.failed_replies < 0.3
    assert "replies failed" in str(model) not in str(other)
    games = [Replay.load(path) for path in sorted(folder.iterdir())]
    for row in (row for row in rows if row["move"]):
        move = games[row["game"]].final.history(0)[row["decision"]]
        assert (move.seat, move.name) == (row["seat"], row["move"])
        assert games[row["game"]].agents[move.seat] == row["agent"]
    with pytest.raises(ValueError, match="never replaces"):
        play_match(GAME, ["random", Model()], 4, transcript=file)


def test_an_error_stops_the_calls_and_keeps_the_replies_so_far(tmp_path):
    asked = []

    def ask(prompt):
        asked.append(prompt)
        if len(asked) > 10:
            raise ConnectionError("no answer")
        return "1"

    with pytest.raises(ConnectionError):
        play_match(GAME, [LanguageAgent(ask, concurrency=2)] * 2, 100, transcript=tmp_path / "t")
    assert len(asked) <= 12
    assert len(rows_of(tmp_path / "t")) >= 9


@pytest.mark.slow
def test_the_command_shows_failed_replies_and_keeps_a_transcript(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert not cli.main(["match", GAME, "random", "random", "--games", "2"])
    assert "replies" not in capsys.readouterr().out
    assert not any(tmp_path.iterdir())
    assert not cli.main(["match", GAME, f"{MODELS}:Model", "random", "--games", "2"])
    [file], shown = (tmp_path / "runs").iterdir(), capsys.readouterr().out
    moves = [row["move"] for row in rows_of(file)]
    assert f"{moves.count(None) / len(moves):.1%} of {len(moves)}" in shown
    assert file.name in shown


@pytest.mark.slow
def test_in_a_tournament_a_call_that_fails_or_hangs_forfeits_only_its_game(tmp_path):
    agents = [f"{MODELS}:Unreliable:concurrency=4", "random"]
    facts = run_tournament(GAME, agents, 4, tmp_path, workers=1, move_limit=3, max_steps=20)
    with (tmp_path / "results.csv").open() as file:
        causes = {row["game"]: row["forfeit"] for row in csv.DictReader(file) if row["forfeit"]}
    assert causes == {"1": "error", "2": "timeout"}
    rows = rows_of(tmp_path / "transcript.jsonl")
    assert {row["game"] for row in rows} == {0, 3}
    assert len({row["prompt"] for row in rows}) == len(rows)
    [model] = [agent for agent in facts["agents"] if "replies" in agent]
    failed = sum(row["move"] is None for row in rows)
    assert (model["replies"], model["failed_replies"]) == (len(rows), failed / len(rows))
    assert "failed replies" in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_by_default_a_tournament_asks_a_model_from_one_process(tmp_path, monkeypatch):
    monkeypatch.setattr("tabletop_experiments.parallel.pool.cores", lambda: 2)
    run_tournament(GAME, [f"{MODELS}:Signing", "random"], 12, tmp_path, max_steps=8)
    rows = rows_of(tmp_path / "transcript.jsonl")
    assert len({row["game"] for row in rows}) == 12
    assert len({row["prompt"].partition("\n")[0] for row in rows}) == 1


def test_a_resumed_transcript_drops_the_games_that_are_played_again(tmp_path):
    file = tmp_path / transcripts.FILE
    rows = [{"game": game, "format_version": 1} for game in (0, 0, 1, 2)]
    transcripts.append(file, rows)
    file.write_bytes(file.read_bytes() + b'{"game": 2, "form')
    transcripts.keep_first(file, 2)
    assert rows_of(file) == rows[:3]
    with pytest.raises(ValueError, match=transcripts.FILE):
        transcripts.count_replies(file)
