"""The guide's game, against OpenSpiel's Kuhn poker. tests/release follows the guide itself."""

import math

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.policy import TabularPolicy

import tabletop_envs as te


def uneven(card, moves):
    """The chance of a bet. It differs with the card and with each earlier move."""
    return (1 + card) / (
        6 + len(moves) + sum(2**place for place, move in enumerate(moves) if move == "b")
    )


def equilibrium(card, moves):
    """One of Kuhn's solutions for two players."""
    return {"": (0, 0, 0), "p": (1 / 3, 0, 1), "b": (0, 1 / 3, 1), "pb": (0, 1 / 3, 1)}[moves][card]


def our_value(name, seats, policy):
    def value(state):
        if state.is_over:
            return np.array(state.returns())
        card = state.observe(state.player)[state.setup.observation_slices["card"]].argmax()
        chance = policy(card, "".join(move.name[0] for move in state.history(state.player)))
        passed, bet = state.copy(), state.copy()
        passed.apply("pass")
        bet.apply("bet")
        return (1 - chance) * value(passed) + chance * value(bet)

    setup = te.Setup(name, {"num_players": seats, "reward": "score"})
    starts = (te.State.deal(setup, seed) for seed in range(300))
    deals = {tuple(start.record.cards): start for start in starts}
    assert len(deals) == math.factorial(seats + 1)
    return np.mean([value(start) for start in deals.values()], axis=0)


@pytest.mark.parametrize("seats", [2, 3])
def test_a_fixed_policy_is_worth_what_it_is_in_openspiel(kuhn, seats):
    game = pyspiel.load_game("kuhn_poker", {"players": seats})
    table = TabularPolicy(game)
    for key in table.state_lookup:  # such as "1pb": the card, and then the moves
        chance = uneven(int(key[0]), key[1:])
        table.policy_for_key(key)[:] = 1 - chance, chance
    theirs = policy_value(game.new_initial_state(), [table] * seats)
    assert np.abs(theirs).min() > 0.001
    assert our_value(kuhn, seats, uneven) == pytest.approx(theirs, abs=1e-12)


def test_the_first_seat_loses_an_eighteenth_of_a_chip_in_equilibrium(kuhn):
    assert our_value(kuhn, 2, equilibrium) == pytest.approx([-1 / 18, 1 / 18], abs=1e-12)
