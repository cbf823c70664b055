import json
import tarfile
from dataclasses import replace
from pathlib import Path

import gymnasium
import minari
import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.adapters.registration import environment_id
from tabletop_experiments.cli import main
from tabletop_experiments.datasets import export_minari
from tabletop_experiments.replays import Replay
from tests.every_game import SAMPLES, every_game


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    return tmp_path / "minari"


@pytest.fixture
def kuhn(kuhn, monkeypatch):
    """Known to Gymnasium too, as an installed game is."""
    ours, name = gymnasium.spec(environment_id("tectonica_v0")), environment_id(kuhn)
    monkeypatch.setitem(gymnasium.registry, name, replace(ours, id=name, kwargs={"name": kuhn}))
    return kuhn


def export(game, *arguments):
    assert main(["export", game, *arguments, "--dataset", "tests/games-v0"]) == 0
    return minari.load_dataset("tests/games-v0")


def facts_of(dataset):
    return list(dataset.storage.get_episode_metadata(range(len(dataset))))


def check_by_playing(dataset, seed, **options):
    """The actions alone must lead through the stored observations, masks and rewards."""
    setup = dataset.recover_environment(**options).unwrapped.setup
    games = {}
    for episode, facts in zip(dataset, facts_of(dataset), strict=True):
        games.setdefault(int(facts["game"]), {})[facts["seat"]] = episode, facts
    for game, seats in games.items():
        state, rows = te.State.deal(setup, seed, slot=game), dict.fromkeys(seats, 0)

        def check_row(seat, state=state, seats=seats, rows=rows):
            episode, row = seats[seat][0], rows[seat]
            assert np.array_equal(episode.observations[row], state.observe(seat))
            assert np.array_equal(episode.infos["action_mask"][row], state.action_mask())
            assert not row or episode.rewards[:row].sum() == pytest.approx(state.returns()[seat])

        while not state.is_over:
            check_row(seat := state.player)
            state.apply(seats[seat][0].actions[rows[seat]])
            rows[seat] += 1
        for seat, (episode, facts) in seats.items():
            check_row(seat)
            endings = [[False, False]] * (rows[seat] - 1)
            endings.append([not state.is_truncated, state.is_truncated])
            assert np.transpose([episode.terminations, episode.truncations]).tolist() == endings
            assert facts["score"] == state.scores()[seat]
            assert facts["win_share"] == state.win_shares()[seat]
    return len(games)


@every_game
def test_minari_loads_the_games_that_were_played(name):
    dataset = export(name, "random", "random", "--games=1", "--seed=5", "-o", "reward=score")
    assert check_by_playing(dataset, seed=5) == 1
    assert dataset.observation_space == te.Setup(name, {}).observation_space()


def test_each_game_has_a_deal_of_its_own_and_the_seats_rotate(kuhn, capsys):
    agents = ["greedy", "random", "ismcts:8"]
    dataset = export(kuhn, *agents, "--games=36", "--seed=1", "--json")
    assert check_by_playing(dataset, seed=1) == 36
    report = json.loads(capsys.readouterr().out)
    assert (report["episodes"], report["steps"]) == (108, sum(map(len, dataset)))
    seatings = {
        (facts["agent"], int(facts["game"] - facts["seat"]) % 3) for facts in facts_of(dataset)
    }
    assert seatings == {("greedy", 0), ("random", 2), ("ismcts:8", 1)}


def test_a_truncated_game_has_no_episode_for_a_seat_that_never_moved(kuhn):
    dataset = export(kuhn, "random", "random", "--games=1", "-o", "max_steps=1")
    assert check_by_playing(dataset, seed=0) == len(dataset) == 1
    assert dataset[0].truncations.tolist() == [True]


@pytest.mark.parametrize("name", ["mine", "../mine-v0", "/mine-v0", "a b-v0", ""])
def test_a_bad_name_is_refused(name, kuhn, capsys):
    assert main(["export", kuhn, "random", "random", "--dataset", name]) == 2
    assert "name must look like" in capsys.readouterr().err


def test_only_force_replaces_a_data_set_and_only_if_the_export_succeeds(kuhn, store, capsys):
    export(kuhn, "random", "random", "--games=2")
    assert main(["export", kuhn, "random", "random", "--dataset", "tests/games-v0"]) == 2
    assert "--force" in capsys.readouterr().err
    with pytest.raises(ValueError, match="unfinished"):
        export_minari([Replay.of(te.new_game(kuhn, 0), 0)], "tests/games-v0", force=True)
    assert len(minari.load_dataset("tests/games-v0")) == 4
    assert len(export(kuhn, "random", "random", "--games=3", "--force")) == 6
    assert [folder.name for folder in store.glob("tests/*/")] == ["games-v0"]


def test_games_that_do_not_fit_are_refused_and_leave_nothing(kuhn, store):
    def replay(moves, **options):
        state = te.new_game(kuhn, 0, **options)
        for _ in range(moves):
            state.apply("pass")
        return Replay.of(state, 0)

    for replays, fault in (
        ([], "no games"),
        ([replay(2), replay(1)], "game 1 is unfinished"),
        ([replay(2), replay(3, num_players=3)], "one game and options"),
    ):
        with pytest.raises(ValueError, match=fault):
            export_minari(replays, "mine-v0")
        assert not Path(store, "mine-v0").exists()


def test_a_stored_data_set_still_opens():
    dataset = minari.MinariDataset(SAMPLES / "dataset-v1")
    assert dataset.storage.metadata["tabletop"]["format_version"] == 1
    assert check_by_playing(dataset, seed=0, revision=1) == 1


def sample(release, name, folder):
    with tarfile.open(SAMPLES / release / "datasets" / f"{name}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return minari.MinariDataset(folder)


@every_game
def test_a_data_set_of_the_first_release_opens_and_its_games_fit_their_rules(name, tmp_path):
    dataset = sample("0.1.0", name, tmp_path)
    assert dataset.storage.metadata["tabletop"]["format_version"] == 1
    assert check_by_playing(dataset, seed=3, revision=1) == 2


def test_the_first_releases_command_still_gives_its_data(tmp_path):
    again = export("unearth_v0", "heuristic", "random", "--games=2", "--seed=3")
    for old, new in zip(sample("0.1.0", "unearth_v0", tmp_path), again, strict=True):
        assert np.array_equal(old.observations, new.observations)
        assert np.array_equal(old.actions, new.actions)


def test_a_data_set_of_version_2_names_its_rules(tmp_path):
    dataset = sample("0.2.0", "tectonica_v0", tmp_path)
    about = dataset.storage.metadata["tabletop"]
    assert (about["format_version"], about["revision"]) == (2, 1)
    assert dataset.recover_environment().unwrapped.setup.revision == 1
    assert check_by_playing(dataset, seed=3) == 2
