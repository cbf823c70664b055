import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported

from tabletop_agents import RandomAgent
from tabletop_agents.ppo import SelfPlayVecEnv, to_policy
from tabletop_experiments.match import play_match
from tests.every_game import every_game, every_table

#: Random games of Terakh take thousands of decisions.
SHORT = {"terakh_v0": {"max_rounds": 2}}


def started(name, seats=2, num_envs=4, **arguments):
    env = SelfPlayVecEnv(name, num_envs, num_players=seats, **SHORT.get(name, {}), **arguments)
    env.games.keeps_final_states = True
    env.seed(0)
    env.reset()
    return env


def endings(env, count):
    """For each game that ends: its index, all that the learner was paid, its info and state."""
    paid = np.zeros(env.num_envs)
    while count > 0:
        _, rewards, ended, infos = env.step(env.games.batch.random_actions())
        paid += rewards
        for game in ended.nonzero()[0]:
            yield game, paid[game], infos[game], env.games.final_states[game]
            paid[game], count = 0, count - 1


class Signed(RandomAgent):
    """Notes the seats that it has played."""

    def __init__(self, sittings):
        self.sittings = sittings

    def act_batch(self, turns):
        for place in zip(turns.games.tolist(), turns.seat.tolist(), strict=True):
            self.sittings.setdefault(place, []).append(self)
        return super().act_batch(turns)


@every_table
def test_the_learner_is_told_how_each_game_ended_and_then_changes_seat(name, seats):
    env, losses = started(name, seats), 0
    seat = env.seats
    assert set(seat) == set(range(seats)) or len(set(seat)) == env.num_envs
    for count, (game, paid, info, state) in enumerate(endings(env, 500), 1):
        assert info["seat"] == seat[game]
        assert paid == pytest.approx(state.returns()[seat[game]]) == info["episode"]["r"]
        assert np.array_equal(info["terminal_observation"], state.observe(info["seat"]))
        assert info["TimeLimit.truncated"] is False
        assert info["score"] == state.scores()[seat[game]]
        seat[game] = (seat[game] + 1) % seats
        assert env.seats[game] == seat[game]
        losses += paid < 0
        if losses and count >= 12:
            break
    assert losses


@every_table
def test_a_stalled_game_is_truncated_and_pays_nothing(name, seats):
    env = started(name, seats, max_steps=6, seat=0)
    for _, paid, info, state in endings(env, 4):
        assert (paid, info["TimeLimit.truncated"]) == (0, True)
        assert np.array_equal(info["terminal_observation"], state.observe(0))


@every_table
def test_an_opponent_stays_for_a_whole_game(name, seats):
    if seats == 1:
        pytest.skip("a solo game has no opponent")
    sittings = {}
    first, second = Signed(sittings), Signed(sittings)
    env = started(name, seats, num_envs=1, opponents=first)
    env.set_opponents(second)
    while True:
        so_far = [agent for agents in sittings.values() for agent in agents]
        if env.step(env.games.batch.random_actions())[2][0]:
            break
    assert set(so_far) == {first}
    sittings.clear()
    while not sittings:
        env.step(env.games.batch.random_actions())
    assert {agent for agents in sittings.values() for agent in agents} == {second}


@every_table
def test_returned_arrays_are_never_overwritten(name, seats):
    env, kept = started(name, seats, max_steps=8, seat=0), []
    for _ in range(20):
        *arrays, infos = env.step(env.games.batch.random_actions())
        arrays += [env.action_masks(), *(i["terminal_observation"] for i in infos if "seat" in i)]
        kept += [(array, array.copy()) for array in arrays]
    assert len(kept) > 4 * 20
    assert all(np.array_equal(array, copy) for array, copy in kept)


@every_game
def test_shaping_adds_up_to_the_change_of_lead(name):
    env = started(name, shaping=0.5)
    opening = env.games.batch.scores()
    seats, seen = env.seats, set()
    for game, paid, _, state in endings(env, 4):
        if game not in seen:
            change, seat = np.array(state.scores()) - opening[game], seats[game]
            lead = change[seat] - change[1 - seat]
            assert paid == pytest.approx(state.returns()[seat] + 0.5 * lead, abs=1e-4)
        seen.add(game)


def test_staggered_games_are_at_different_stages():
    env = started("terra_v0", num_envs=48)
    cards = env.stagger()[:, env.setup.observation_slices["card_number"]]
    assert cards.sum(axis=0).min() >= 3


def test_it_answers_what_stable_baselines_asks():
    env = started("tectonica_v0")
    assert is_masking_supported(env)
    assert env.get_attr("render_mode") == [None] * 4
    assert np.array_equal(get_action_masks(env), env.action_masks())
    with pytest.raises(ValueError, match="only some of them"):
        env.env_method("set_opponents", "heuristic", indices=[0])
    with pytest.raises(ValueError, match="shaping must be a number from 0"):
        SelfPlayVecEnv("tectonica_v0", shaping=-1)


@pytest.mark.slow
def test_stock_maskable_ppo_learns_on_it():
    env = SelfPlayVecEnv("tectonica_v0", 128)
    settings = {"n_steps": 16, "batch_size": 512, "n_epochs": 2, "learning_rate": 5e-3}
    model = MaskablePPO("MlpPolicy", env, seed=0, **settings).learn(24_000)
    agents = [to_policy(model, env.setup), "random"]
    assert play_match("tectonica_v0", agents, 1000, seed=1).agents[0].low > 0.55
