"""OpenSpiel's Python ISMCTS against random play: `python openspiel_ismcts.py GAME`."""

import sys

import numpy as np
import pyspiel
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from tabletop_envs.adapters.openspiel import register_games


def play(name: str, simulations: int = 30, horizon: int = 200, seed: int = 0) -> pyspiel.State:
    register_games()
    game = pyspiel.load_game(f"tabletop_{name}", {"players": 2})
    rng = np.random.RandomState(seed)
    rollouts = RandomRolloutEvaluator(random_state=rng, max_length=horizon)
    bot = ISMCTSBot(game, rollouts, uct_c=1.0, max_simulations=simulations, random_state=rng)
    # Only to make the game repeat from its seed: the bot's own sampler is not seeded.
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.random))
    state = game.new_initial_state()
    while not state.is_terminal():  # the other seat and chance both pick evenly
        is_bots = state.current_player() == 0
        state.apply_action(bot.step(state) if is_bots else rng.choice(state.legal_actions()))
    return state


if __name__ == "__main__":
    print(play(sys.argv[1]))
