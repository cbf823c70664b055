import pandas as pd
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_experiments.tuning import running, tune
from tabletop_experiments.tuning.plan import TuningPlan
from tests.experiments.runs import tabletop, timeless

GAME = "tectonica_v0"
BOT = """
from tabletop_agents import Agent

class Bot(Agent):
    def __init__(self, care=0.5, depth=2, mood="calm", bias=-4.0, loud=False): ...
    def act(self, turn):
        return turn.legal_actions[0]
"""


def test_a_spoilt_setting_is_mended_and_confirmed_on_other_seeds(project):
    agent = "heuristic:reroll=4,volcano=0"
    facts = tune(GAME, agent, ["heuristic", "random"], 8000, "run", vary=["reroll=0:5"], workers=1)
    assert facts["settings"]["reroll"] < 2
    assert facts["tuned"] == f"heuristic:reroll={facts['settings']['reroll']},volcano=0"
    assert facts["gain"]["is_significant"]
    assert facts["gain"]["value"] > 0
    assert "The tuned settings are better" in (project / "run/report.html").read_text()
    rows = pd.read_csv("run/results.csv")
    rates = rows.groupby("agent").win.mean()
    assert [facts["win_rate"], facts["before"]["value"]] == pytest.approx(
        [rates["tuned"], rates["as given"]]
    )
    beaten = rows[rows.game.isin(rows.game[rows.agent == "random"])]
    assert facts["against"][1]["win_rate"] == pytest.approx(
        beaten[beaten.agent == "tuned"].win.mean()
    )
    plan = TuningPlan.checked(GAME, agent, ["heuristic", "random"], ["reroll=0:5"], 8000)
    panels = [plan.generation(n, [[0.0]] * plan.population) for n in range(plan.generations)]
    seeds = [{*panel.schedule(range(panel.total)).seed} for panel in panels] + [{*rows.seed}]
    assert len(set().union(*seeds)) == sum(map(len, seeds))
    assert facts["games"] == sum(panel.total for panel in panels) == pytest.approx(8000, rel=0.03)


@pytest.mark.slow
def test_a_search_resumes_and_does_not_depend_on_the_workers(project, monkeypatch):
    line, play = "tune terra_v0 heuristic --games 900 -o num_players=3", running._play
    whole, calls = tabletop(f"{line} --workers 2 --out whole"), []

    def counted(*arguments):
        calls.append(1)
        return 1 / 0 if len(calls) == 3 else play(*arguments)

    monkeypatch.setattr(running, "_play", counted)
    with pytest.raises(ZeroDivisionError):
        tabletop(f"{line} --workers 1 --out cut")
    for _ in range(2):
        assert timeless(tabletop(f"{line} --workers 1 --out cut")) == timeless(whole)
    assert len(calls) == len(whole["generations"]) + 1
    (project / "cut" / running.FILE).unlink()
    assert "search.npz is gone" in tabletop(f"{line} --out cut")


def test_a_solo_agent_is_tuned_without_a_panel(project):
    facts = tune(
        "terraforming_mars_v0", "heuristic", games=8, vary=["card"], workers=1, num_players=1
    )
    assert (facts["against"], facts["confirmation_games"]) == ([], 20)


@pytest.mark.parametrize(
    ("agent", "vary", "start"),
    [
        (
            "ismcts:7,prior=1",
            [],
            {"scale": 5, "margin": 0.3, "exploration": 1, "prior": 1, "trust": 1},
        ),
        ("ismcts:7", ["simulations", "margin = 0.5:1"], {"simulations": 7, "margin": 0.5}),
        ("bot:Bot:care=2,mood=wild", [], {"care": 2, "bias": -4}),
        ("bot:Bot", ["depth=1:5"], {"depth": 2}),
    ],
)
def test_every_point_of_the_search_is_an_agent(project, agent, vary, start):
    (project / "bot.py").write_text(BOT)
    plan = TuningPlan.checked(GAME, agent, vary=vary)
    assert plan.settings_at([0] * len(start)) == start
    for point in zip(*(axis.bounds() for axis in plan.axes.values()), strict=True):
        assert plan.settings_at(point) != start
        make_agent(plan.agent_at(point), te.Setup(GAME, {}))
    assert ("mood=wild" in plan.agent_at(point)) == ("wild" in agent)


@pytest.mark.parametrize("game", te.games())
def test_the_search_stays_within_the_limits_of_shipped_agents(game):
    for agent in ("heuristic", "champion"):
        plan = TuningPlan.checked(game, agent)
        for point in zip(*(axis.bounds() for axis in plan.axes.values()), strict=True):
            assert make_agent(plan.agent_at(point), te.Setup(game, {}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (f"{GAME} random", "none to tune"),
        (f"{GAME} heuristic --vary psuh", "Did you mean 'push'"),
        (f"{GAME} heuristic --vary push push=1:2", "given twice"),
        (f"{GAME} heuristic --vary push=3:1", "LOW below HIGH"),
        (f"{GAME} ismcts --vary prior=0:2", "a number from 0 to 1"),
        (f"{GAME} heuristic --against gredy", "Did you mean 'greedy'"),
        ("terraforming_mars_v0 heuristic --against random -o num_players=1", "no opponents"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(project, line, complaint):
    assert complaint in tabletop(f"tune {line}")
    assert not [*project.iterdir()]
