"""Runs that start from weights, get more steps, or train a user's own network."""

import shutil

import numpy as np
import pytest
import torch

import tabletop_envs as te
from tabletop_agents import Policy, bundle_of, make_agent
from tabletop_agents.networks import own
from tabletop_experiments import cli
from tabletop_experiments.league import run_league
from tabletop_experiments.reports.training import _held_out
from tabletop_experiments.run_folder import read_run
from tabletop_experiments.training import TrainingPlan, train
from tabletop_experiments.training.checkpoint import Checkpoint
from tabletop_experiments.training.running import conditions

GAME, PLAIN = "tectonica_v0", "tests.agents.networks:Plain"
SMALL = {"num_envs": 4, "n_steps": 8, "batch_size": 32, "n_epochs": 1, "snapshot_every": 1}


def run(out, steps, start_from=None, **settings):
    given = {"settings": SMALL | settings, "against": "random", "start_from": start_from}
    train(GAME, steps, out, eval_games=4, **given)
    return Policy.load(out)


def interrupt_after_a_checkpoint(monkeypatch):
    def save_and_stop(checkpoint, save=Checkpoint.save):
        save(checkpoint)
        monkeypatch.setattr(Checkpoint, "save", save)
        raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_and_stop)


@pytest.mark.slow
def test_a_run_from_the_shipped_weights_takes_their_shape_and_gains_a_critic(tmp_path):
    shipped = make_agent("ppo", te.Setup(GAME, {}))
    still = run(tmp_path / "still", 32, "ppo", learning_rate=0)
    np.testing.assert_equal(still.network.arrays(), shipped.network.arrays())
    assert still.about["settings"] | shipped.shape == still.about["settings"]
    assert "--from=ppo" in still.about["command"]
    turns = te.Turns.of(te.new_game(GAME, 0))
    again = run(tmp_path / "again", 32, tmp_path / "still", learning_rate=0)
    assert again.values(turns) == still.values(turns) != 0


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--from heuristic", "takes weights or a run"),
        ("--from ppo --set width=7", "cannot have 7"),
        ("--from tectonica_v0-2p.npz -o middle=10", "cannot play here"),
        ("--set network=tests.agents.networks:Valueless", "must give logits"),
        ("--device cuda", "finds no GPU"),
    ],
)
def test_a_mistake_is_refused_before_a_folder_is_made(
    words, complaint, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.chdir(bundle_of(GAME).weights)
    assert cli.main(["train", GAME, "--out", str(tmp_path / "run"), *words.split()])
    assert complaint in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


def test_the_report_counts_what_the_earlier_weights_trained_on():
    facts = conditions(TrainingPlan.checked("terra_v0", start_from="ppo"))
    assert {"heuristic", "ppo"} <= {*facts["trained_against"]}
    assert (facts["trained_with"], facts["measured_with"]) == ({"split": "all"}, {"split": "test"})
    assert "partly from memory" in str(_held_out(facts | {"game": "terra_v0"}))


@pytest.mark.slow
@pytest.mark.parametrize("network", ["scorer", PLAIN])
def test_more_steps_extend_a_finished_run_and_that_resumes_exactly(network, tmp_path, monkeypatch):
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    first, ended = run(whole, 64, network=network), (whole / "weights.npz").read_bytes()
    shutil.copytree(whole, cut)
    with pytest.raises(ValueError, match="holds another run"):
        run(whole, 160, network=network, gamma=0.5)
    assert read_run(whole)["is_complete"]
    longer = run(whole, 160, network=network)
    assert (whole / "snapshots/64.npz").read_bytes() == ended
    assert (longer.about["steps"], longer.about["command"]) == (160, None)
    assert [point["steps"] for point in read_run(whole)["curves"]["random"]] == [*range(0, 161, 32)]
    [(before, after), *_] = zip(
        *(p.network.arrays().values() for p in (first, longer)), strict=True
    )
    assert 0 < np.abs(after - before).max() < 0.02
    interrupt_after_a_checkpoint(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        run(cut, 160, network=network)
    np.testing.assert_equal(
        run(cut, 160, network=network).network.arrays(), longer.network.arrays()
    )
    with pytest.raises(ValueError, match="holds another run"):
        run(whole, 64, network=network)


def test_a_run_is_another_once_its_networks_module_is_edited(tmp_path, monkeypatch):
    module = shutil.copy("tests/agents/networks.py", tmp_path / "edited_later.py")
    monkeypatch.syspath_prepend(tmp_path)
    run(tmp_path / "run", 32, network="edited_later:Plain")
    monkeypatch.setattr(own, "_allowed", set())
    assert not cli.main(["match", GAME, str(tmp_path / "run"), "random", "--games", "2"])
    module.write_text(module.read_text() + "\nEDITED = True\n")
    with pytest.raises(ValueError, match="edited_later as it was then"):
        run(tmp_path / "run", 32, network="edited_later:Plain")


@pytest.mark.slow
def test_a_league_rates_the_snapshots_of_a_users_network(tmp_path):
    given = {"schemes": ["uniform"], "seeds": 1, "snapshots": 2, "games": 2, "workers": 1}
    run_league(GAME, 64, tmp_path, settings=SMALL | {"network": PLAIN}, device="cpu", **given)
    ratings = read_run(tmp_path / "ratings")["findings"]
    assert (len(ratings["agents"]), ratings["forfeits"]) == (3, [])
