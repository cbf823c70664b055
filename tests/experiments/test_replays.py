import io
import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image

import tabletop_envs as te
from tabletop_envs.testing.sampling import random_options, random_play
from tabletop_experiments import match
from tabletop_experiments.cli import main
from tabletop_experiments.replay_export import gif_of
from tabletop_experiments.replays import Replay
from tabletop_experiments.replays import replay as replays
from tests.every_game import SAMPLES, every_game

SAMPLE = SAMPLES / "tectonica_v0.replay-v1.json"
DECK = Path(__file__).parents[2] / "examples" / "terra-deck.csv"


def played(name, seed=0, **options):
    *_, state = random_play(te.new_game(name, seed, **options), Random(seed))
    return state


def sample():
    return json.loads(SAMPLE.read_text(encoding="utf-8"))


@every_game
def test_a_game_comes_back_whole(name, tmp_path):
    state = played(name, 3, **random_options(name, Random(3)), max_steps=400)
    Replay.of(state, 3).save(tmp_path / "new" / "game.json")
    replay = Replay.load(tmp_path / "new" / "game.json")
    start, *_, last = replay.states()
    assert start.record == te.new_game(name, 3, **state.setup.options).record
    assert last.to_dict() == replay.final.to_dict() == state.to_dict()
    assert len(replay.captions(0)) == len(replay) + 1 == state.record.steps + 1


def test_the_stored_sample_still_opens():
    replay = Replay.load(SAMPLE)
    assert (replay.agents, replay.final.scores()) == (("random", "heuristic"), [-1, 0])
    assert replay.to_dict()["moves"] == sample()["moves"]


def test_a_match_saves_each_game_with_its_seating(tmp_path, monkeypatch):
    monkeypatch.setattr(match, "_BATCH", 3)
    arguments = "terra_v0", ["heuristic", "random", "random"], 5, 7
    result = match.play_match(*arguments, replays=tmp_path)
    assert result == match.play_match(*arguments)
    games = [Replay.load(file) for file in sorted(tmp_path.iterdir())]
    seats = [game.agents.index("heuristic") for game in games]
    assert seats == [0, 1, 2, 0, 1]
    scores = [game.final.scores()[seat] for game, seat in zip(games, seats, strict=True)]
    assert np.mean(scores) == result.agents[0].mean_score
    with pytest.raises(ValueError, match="never overwrites"):
        match.play_match(*arguments, replays=tmp_path)


@pytest.mark.filterwarnings("ignore:The game is forfeited")
def test_a_later_episode_that_is_forfeited():
    env = te.make("tectonica_v0", on_illegal="forfeit")
    env.reset(seed=2**64 - 1)
    env.reset()
    env.step("keep none")
    env.step(-1)
    replay = Replay.from_dict(Replay.of(env.game_state, 2**64 - 1, episode=1).to_dict())
    assert replay.captions(1) == ["The start", "Seat 0: keep none", "Seat 0 forfeits"]
    assert replay.final.win_shares() == [0, 1]


def test_a_state_that_its_seed_does_not_lead_to_is_refused():
    with pytest.raises(ValueError, match="does not lead to it from seed 1"):
        Replay.of(played("tectonica_v0", 0), 1)
    with pytest.raises(ValueError, match="needs the seed"):
        Replay.of(played("tectonica_v0", 0), None)


def test_captions_keep_secrets():
    replay = Replay.of(played("terraforming_mars_v0", max_steps=1), 0)
    mover = replay.final.history(0)[0].seat
    assert replay.captions(mover)[1].startswith(f"Seat {mover}: choose ")
    assert replay.captions(1 - mover)[1] == f"Seat {mover}: a secret move"


@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("format", "other", "not a tabletop-envs replay"),
        ("format_version", 4, "newer release"),
        ("game", "os.system", "not a known game"),
        ("options", {"middle": 99}, "middle"),
        ("options", {"middle": 13}, "other cards or boards"),
        ("seed", -1, "seed must be"),
        ("seed", 1, "move 1 of 15"),
        ("slot", 2**70, "slot"),
        ("agents", ["one"], "agents must be 2 names"),
        ("scores", [5, 0], r"number 15, the file has scores \[5, 0\], but the rules give"),
        ("moves", None, "moves is missing"),
        ("moves", [[0, "keep none"]], "move 1 of 1: expected a seat"),
        ("moves", [[1, "keep none", ""]], "move 1 of 1: seat 1 moves, but"),
        ("moves", [[0, "advance", ""]], "move 1 of 1: 'advance' is not legal for seat 0. Legal: "),
        ("moves", [[0, None, ""]], "move 1 of 1: None is not legal"),
        ("moves", [], "number 0, the file has is_over True"),
    ],
)
def test_damage_is_named(part, value, message):
    with pytest.raises(ValueError, match=message):
        Replay.from_dict(sample() | {part: value})


def test_any_changed_move_is_found_at_its_place():
    for index, state in enumerate([*Replay.load(SAMPLE).states()][:-1]):
        data = sample()
        names = map(state.action_name, state.legal_actions())
        data["moves"][index][1] = next(name for name in names if name != data["moves"][index][1])
        with pytest.raises(ValueError, match=f"move {index + 1} of 15: .* no longer leads"):
            Replay.from_dict(data)
    with pytest.raises(ValueError, match="move 16 of 30: the game is already over"):
        Replay.from_dict(sample() | {"moves": sample()["moves"] * 2})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAMPLE.read_bytes()[:400], r"not JSON: .* line \d+"),
        (b"\xff\xfe", "not JSON"),
        (b"[" * 9000, "not JSON"),
        (b" " * 10_001, "at most 10,000 bytes"),
    ],
    ids=["cut off", "binary", "deep", "large"],
)
def test_a_file_that_is_no_replay(content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(replays, "MOST_BYTES", 10_000)
    (tmp_path / "game.json").write_bytes(content)
    with pytest.raises(ValueError, match=f"game.json.*{message}"):
        Replay.load(tmp_path / "game.json")


def test_a_deck_that_has_moved_can_be_named(tmp_path):
    deck, file = shutil.copy(DECK, tmp_path), tmp_path / "game.json"
    Replay.of(played("terra_v0", deck=deck), 0).save(file)
    Path(deck).unlink()
    assert main(["replay", str(file)]) == 0, "the deck is inside the file"
    assert main(["replay", str(file), "-o", f"deck={DECK}"]) == 0


def test_a_gif_runs_from_the_first_position_to_the_last():
    replay = Replay.load(SAMPLE)
    gif = Image.open(io.BytesIO(gif_of(replay, seat=1, frames=3)))
    assert (gif.n_frames, gif.info["comment"]) == (3, b"tabletop-envs replay 3")
    states = [*replay.states()]
    for frame, number in enumerate((0, 8, 15)):
        gif.seek(frame)
        expected = states[number].picture(1).rgb().astype(int)
        errors = np.abs(np.array(gif.convert("RGB"))[: len(expected)] - expected)
        assert (errors > 60).mean() < 1e-4


def test_the_command(tmp_path, capsys):
    assert main(f"match tectonica_v0 random random --games 1 --replays {tmp_path}".split()) == 0
    file, gif, html = (tmp_path / name for name in ("game-0000.json", "a.gif", "a.html"))
    capsys.readouterr()
    assert main(f"replay {file} --gif {gif} --frames 2 --html {html} --json".split()) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["moves"], report["written"]) == (len(Replay.load(file)), [str(gif), str(html)])
    assert Image.open(gif).n_frames == 2
    assert 'content="tabletop-envs replay 3"' in html.read_text(encoding="utf-8")
    before = file.read_bytes()
    mistakes = {f"--html {file}": "ends in .html", "--seat 2": "seat must be", "--review": "--html"}
    for wrong, message in mistakes.items():
        assert main(f"replay {file} {wrong}".split()) == 2
        assert message in capsys.readouterr().err
    assert file.read_bytes() == before
