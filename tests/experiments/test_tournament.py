import json
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import tabletop_envs as te
from tabletop_envs.core.compiler import current_mode
from tabletop_experiments.cli import main
from tabletop_experiments.extraction import replay_game
from tabletop_experiments.replays import Replay
from tabletop_experiments.run_folder import read_run
from tabletop_experiments.tournament import results, run_tournament
from tabletop_experiments.tournament.lines import Column, lines
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.roster import Roster, Round
from tabletop_experiments.tournament.running import play
from tests.experiments.runs import USERS

GAME = "tectonica_v0"


def rows_of(folder, agents, games, workers=1, **rest):
    play(Plan.checked(GAME, agents, games, **rest), folder, workers, None, progress=False)
    return pd.read_csv(folder / "results.csv")


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    out = tmp_path_factory.mktemp("ladder")
    agents = ["random", "heuristic", "random"]
    facts = run_tournament(GAME, agents, 300, out, seed=3, by="has_chip", workers=1, middle=10)
    return out, facts, pd.read_csv(out / "results.csv")


@pytest.mark.parametrize(("agents", "seats"), [(1, 3), (2, 2), (2, 3), (2, 4), (3, 4), (5, 3)])
def test_every_agent_has_every_seat_equally_on_each_seed(agents, seats):
    plan = Plan.checked("terra_v0", ["random"] * agents, 10, options={"num_players": seats})
    schedule = plan.schedule(range(plan.total))
    assert len(set(schedule.seed)) == plan.deals
    assert min(Counter(schedule.lineup).values()) >= 10
    for seed in set(schedule.seed):
        seated = schedule.seated[schedule.seed == seed]
        counts = {(seated[:, s] == a).sum() for s in range(seats) for a in range(agents)}
        assert counts == {len(seated) / agents}
    for table in schedule.seated:
        assert len(set(table)) == min(agents, seats)
        assert max(Counter(table).values()) == -(-seats // min(agents, seats))


def test_agents_do_not_keep_the_same_neighbours():
    plan = Plan.checked("terra_v0", ["random"] * 3, 12, options={"num_players": 3})
    openings = Counter(map(tuple, plan.schedule(range(plan.total)).seated.tolist()))
    assert [*openings.values()] == [2] * 6


def test_the_findings_are_what_pandas_makes_of_the_table(ladder):
    _, facts, rows = ladder
    assert len(rows) == 2 * facts["games"] == 2 * 3 * 300
    assert {*te.new_game(GAME).summary(0)} < {*rows.columns}
    by_agent = rows.groupby("agent")[["win", "score"]].mean()
    for agent in facts["agents"]:
        assert [agent["win_rate"], agent["mean_score"]] == pytest.approx(
            [*by_agent.loc[agent["name"]]]
        )
        assert agent["seconds_per_move"] > 0
    met = rows.merge(rows, on="game")
    for pair in facts["pairs"]:
        own = met[(met.agent_x == pair["first"]) & (met.agent_y == pair["second"])]
        assert pair["head_to_head"]["value"] == pytest.approx(own.win_x.mean())
        assert pair["score_difference"]["value"] == pytest.approx(
            (own.score_x - own.score_y).mean()
        )
    assert [s["win_rate"] for s in facts["seats"]] == pytest.approx(
        [*rows.groupby("seat").win.mean()]
    )
    lengths = rows.length.mean(), rows.length.min(), rows.length.max()
    assert [*facts["length"].values()] == pytest.approx(lengths)
    assert (rows.groupby("game").moves.sum() == rows.groupby("game").length.first()).all()
    groups = {group["value"]: group["win_rate"] for group in facts["groups"]}
    assert groups == pytest.approx(rows.groupby(rows.has_chip.astype(str)).win.mean().to_dict())


def test_it_says_which_differences_are_significant(ladder):
    out, facts, _ = ladder
    assert facts["agents"][0]["name"] == "heuristic"
    assert [p["rating_difference"]["is_significant"] for p in facts["pairs"]] == [True, True, False]
    assert facts["seats"][0]["advantage"]["is_significant"]
    assert "The ranking is not significant between random" in (out / "report.html").read_text()


def test_the_folder_records_settings_versions_and_seeds(ladder):
    record = read_run(ladder[0])
    assert (record["settings"]["seed"], record["settings"]["options"]["middle"]) == (3, 10)
    assert record["versions"]["numpy"] == np.__version__
    assert record["is_complete"]


def test_a_game_is_saved_as_a_replay_from_its_row(ladder, capsys):
    out, _, rows = ladder
    assert main(["extract", str(out), "123", "--json"]) == 0
    replay = Replay.load(json.loads(capsys.readouterr().out)["file"])
    own = rows[rows.game == 123]
    assert ([*replay.agents], replay.final.scores()) == ([*own.agent], [*own.score])
    assert (replay.seed, len(replay)) == (own.seed.iloc[0], own.length.iloc[0])
    assert [replay.final.summary(seat)["fell_off"] for seat in (0, 1)] == [*own.fell_off]


@pytest.mark.parametrize("game", te.games())
def test_compiled_seats_play_as_the_agents_do_and_rows_hold_the_summary(game, tmp_path):
    roster = Roster(Plan.checked(game, ["random", "heuristic"]))
    games = Round(roster, range(4), {})
    compiled, asked = games.play(), games.play(keep_history=True)
    assert compiled.records.tobytes() == asked.records.tobytes()
    file = tmp_path / "rows.csv"
    layout = results.Layout.of(roster.setup)
    file.write_bytes(layout.header + results.rows(games, compiled, layout))
    keys = layout.columns[10:-3]
    summaries = [asked.get_state(row).summary(seat) for row in range(4) for seat in (0, 1)]
    assert [*results.read(file, keys)] == [tuple(map(str, s.values())) for s in summaries]


def test_lines_hold_any_whole_number_and_any_text():
    numbers = [0, 9, 10, -1, -10, 10**13, 2**63 - 1, 1 - 2**63]
    cells = ["", "é\0", "\ud800" * 40]
    columns = [Column(numbers), Column(np.arange(8) % 3, cells), Column(7)]
    wanted = "".join(f"{number},{cells[row % 3]},7\n" for row, number in enumerate(numbers))
    assert lines(columns, (8,), current_mode()) == wanted.encode(errors="backslashreplace")


def test_solo_agents_are_compared_on_the_same_seeds(tmp_path):
    agents = ["random", "heuristic"]
    facts = run_tournament("terraforming_mars_v0", agents, 10, tmp_path, workers=1, num_players=1)
    scores = pd.read_csv(tmp_path / "results.csv").pivot(index="seed", columns="agent").score
    (pair,) = facts["pairs"]
    lead = (scores[pair["first"]] - scores[pair["second"]]).mean()
    assert pair["score_difference"]["value"] == pytest.approx(lead)
    assert facts["agents"][0]["rating"] is None


def test_a_seat_counts_for_each_card_that_it_played(project):
    facts = run_tournament(
        "terraforming_mars_v0", ["heuristic"], 20, "run", by="cards_played", workers=1
    )
    rows = pd.read_csv("run/results.csv")
    cards = rows.assign(card=rows.cards_played.str.split(", ")).explode("card")
    groups = {group["value"]: group["win_rate"] for group in facts["groups"]}
    assert groups == pytest.approx(cards.groupby("card").win.mean().to_dict())
    for points, names in ("milestones_points", "milestones"), ("awards_points", "awards"):
        assert [*rows[points]] == [*5 * rows[names].str.split(", ").str.len().fillna(0)]
    first, second = re.findall("<p>(.*)</p>", (project / "run/report.html").read_text())[:2]
    assert first.startswith("By cards_played, the clearest success is ")
    assert second.startswith("These figures describe the play of heuristic")


def test_games_that_nobody_wins_rate_nobody(tmp_path):
    facts = run_tournament(GAME, ["random", "heuristic"], 20, tmp_path, workers=1, max_steps=2)
    assert facts["truncated"] == 20
    assert [agent["rating"]["value"] for agent in facts["agents"]] == pytest.approx([0, 0])
    assert not facts["pairs"][0]["rating_difference"]["is_significant"]


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", " @SUM(A1)", 'a "b",\nc', "-2"]
    rows = rows_of(tmp_path, dict.fromkeys(names, "random"), 2)
    assert {*rows.agent} == {"'=1+1", "' @SUM(A1)", 'a "b",\nc', "'-2"}
    assert rows.score.dtype.kind == "i"


@pytest.mark.slow
def test_an_agent_with_a_memory_has_its_own_for_each_game(tmp_path):
    rows = rows_of(tmp_path, [f"{USERS}:Diarist", "heuristic"], 400)
    assert {*rows.ending} == {"finished"}


@pytest.mark.slow
def test_a_failing_agent_forfeits_that_game_alone(tmp_path):
    causes = {"raises": "error", "exits": "error", "cheats": "illegal"}
    agents = {fault: f"{USERS}:Faulty:fault={fault}" for fault in causes}
    agents |= {"batches": f"{USERS}:FaultyInBatches", "steady": f"{USERS}:Steady"}
    facts = run_tournament(GAME, agents, 40, tmp_path, workers=1)
    rows = pd.read_csv(tmp_path / "results.csv")
    had_turn = (rows.moves > 0) | (rows.ending == "forfeited")
    should = (rows.seat == 1) & (rows.agent != "steady") & had_turn
    assert (rows.forfeit.notna() == should).all()
    assert (rows.win[should] == 0).all()
    assert (rows.groupby("game").win.sum() == 1).all()
    reported = {(e["agent"], e["cause"]): e["count"] for e in facts["forfeits"]}
    assert reported == rows.groupby(["agent", "forfeit"]).size().to_dict()
    assert {*reported} == {*causes.items(), ("batches", "error")}
    assert "KeyError: &#x27;=lost&#x27; (entrants.py" in (tmp_path / "report.html").read_text()

    game = int(rows.game[rows.forfeit == "illegal"].iloc[0])
    with pytest.raises(ValueError, match="runs the code of"):
        replay_game(tmp_path, game)
    assert replay_game(tmp_path, game, [*agents.values()]).final.win_shares() == [1, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause", "limit"),
    [("sleeps", "timeout", 1.5), ("stonewalls", "timeout", 1.5), ("crashes", "error", 60)],
)
def test_an_agent_that_hangs_or_dies_forfeits_and_the_run_goes_on(tmp_path, fault, cause, limit):
    rows = rows_of(tmp_path, ["random", f"{USERS}:Faulty:fault={fault}"], 2, move_limit=limit)
    assert rows.forfeit.fillna("").tolist()[:3] == ["", cause, ""]
    assert rows.win.tolist()[:2] == [1, 0]
    assert rows.game.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("random heuristc", "Did you mean 'heuristic'"),
        ("random --games 0", "games must be"),
        ("random --workers 0", "workers must be"),
        ("random --move-limit nan", "move_limit must be"),
        ("random --by plates", "Did you mean 'plate'"),
        ("random --workers 2 --cluster 127.0.0.1:1", "not both"),
        (f"random {USERS}:Gated:gate=1,after=1", "cannot make the agent"),
        ("random " * 129, "1 to 128 agents"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(tmp_path, capsys, arguments, complaint):
    assert main(["tournament", GAME, *arguments.split(), "--out", str(tmp_path / "run")]) == 2
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_too_many_lineups_are_refused():
    with pytest.raises(ValueError, match="91,390 line-ups"):
        Plan.checked("terra_v0", ["random"] * 40, options={"num_players": 4})
