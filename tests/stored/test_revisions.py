"""States of an older revision of the rules, in environments of the newest."""

import pytest

import tabletop_envs as te
from tests.stored.samples import sample
from tests.stored.sequel import sequel

GAME = "tectonica_v0"


@pytest.fixture
def doomed():
    """A first turn, and the move that lost the game in the first release."""
    replay = sample("replays", "tectonica", "early end 1")
    state = te.new_game(GAME, replay["seed"], revision=1)
    *moves, last = (name for _, name, _ in replay["moves"])
    for move in moves:
        state.apply(move)
    return te.load_state(state.to_dict()), last


def test_an_environment_plays_a_state_under_its_revision_and_new_games_under_the_newest(doomed):
    (state, move), env = doomed, te.make(GAME)
    env.reset(options={"state": state})
    env.step(move)
    assert all(env.terminations.values())
    assert env.game_state.to_dict()["revision"] == 1
    env.reset(seed=0)
    assert env.game_state.to_dict()["revision"] == 2


def test_a_batch_refuses_a_state_that_would_go_on_differently(doomed):
    (state, move), batch = doomed, te.make_batch(GAME, 1)
    batch.reset(seed=0)
    with pytest.raises(ValueError, match="Make one with revision=1"):
        batch.set_state(0, state)
    batch = te.make_batch(GAME, 1, revision=1)
    batch.reset(seed=0)
    batch.set_state(0, state)
    assert batch.step([state.setup.action_number(move)]).terminated[0]


@pytest.mark.parametrize("label", ["tectonica", "terra"])
def test_a_batch_takes_a_state_that_goes_on_alike(label):
    state = te.load_state(sample("states", label, "middle"))
    batch = te.make_batch(state.setup.name, 1, keep_history=True)
    batch.reset(seed=0)
    batch.set_state(0, state)
    assert sequel(batch.get_state(0)) == sequel(state)


def test_a_card_that_was_corrected_is_played_as_it_was_or_not_at_all():
    state = te.load_state(sample("states", "terra", "Novosibirsk after 0 cards"))
    env, batch = te.make("terra_v0"), te.make_batch("terra_v0", 1)
    env.reset(options={"state": state})
    assert sequel(env.game_state) == sequel(state)
    batch.reset(seed=0)
    with pytest.raises(ValueError, match="revision=1"):
        batch.set_state(0, state)
