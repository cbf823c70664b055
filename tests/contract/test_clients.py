"""PettingZoo's and Gymnasium's own tests, on every game."""

from functools import partial
from importlib import import_module

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

import tabletop_envs as te
from tabletop_envs.adapters.registration import environment_id
from tests.every_game import every_game, every_table


@every_table
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # advice against dict observations
@pytest.mark.parametrize("reward", ["win", pytest.param("score", marks=pytest.mark.slow)])
def test_pettingzoo(name, seats, reward):
    make = partial(te.make, name, num_players=seats, reward=reward)
    api_test(make(), num_cycles=150)
    seed_test(make, num_cycles=50)
    render_test(make)


@every_table
@pytest.mark.filterwarnings("ignore:The game is forfeited")
def test_gymnasium(name, seats):
    check_env(gymnasium.make(f"tabletop_envs:{environment_id(name)}", num_players=seats).unwrapped)


@every_game
def test_every_route_gives_the_same_game(name):
    envs = [
        te.make(name),
        pettingzoo.make("aec", environment_id(name)),
        import_module(f"tabletop_envs.{name}").env(),
    ]
    for env in envs:
        env.reset(seed=3)
        assert env.unwrapped.game_state.record == te.new_game(name, seed=3).record
        assert env.state_space.contains(env.state())


@every_table
def test_the_learner_gets_every_reward_in_every_seat(name, seats):
    for reward in ("win", "score"):
        env = gymnasium.make(environment_id(name), num_players=seats, reward=reward)
        rng, played = np.random.default_rng(0), []
        for game in range(seats):
            _, info = env.reset(seed=0 if game == 0 else None)
            total, ended = 0.0, False
            while not ended:
                action = rng.choice(env.action_masks().nonzero()[0])
                observation, paid, ended, _, _ = env.step(action)
                total += paid
            assert total == pytest.approx(env.game_state.returns()[info["seat"]], abs=1e-4)
            assert np.array_equal(observation, env.game_state.observe(info["seat"]))
            played.append(info["seat"])
        assert len(set(played)) > 1 or seats == 1
