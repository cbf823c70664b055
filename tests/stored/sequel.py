"""What follows from a position, in few words. It uses only names that every release has."""

import hashlib

import numpy as np


def _look(state):
    """Floats are rounded, since processors differ in their last digits."""
    views = np.array([state.observe(seat) for seat in range(state.num_players)])
    return np.rint(views * 1000.0).astype("<i4").tobytes() + state.action_mask().tobytes()


def sequel(state):
    """The position as each seat sees it, and a continuation to the end by a fixed generator."""
    state, lot, moves, seen = state.copy(), 1, 0, hashlib.sha256()
    found = {
        "player": state.player,
        "legal": [state.action_name(action) for action in state.legal_actions()],
        "observations": hashlib.sha256(_look(state)).hexdigest()[:16],
        "scores": state.scores(),
    }
    while not state.is_over:
        lot = lot * 48271 % 2147483647
        legal = state.legal_actions()
        state.apply(legal[lot % len(legal)])
        moves += 1
        seen.update(_look(state) if moves % 8 == 1 or state.is_over else repr(legal).encode())
    for seat in range(state.num_players):
        seen.update(repr([tuple(move) for move in state.history(seat)]).encode())
    return found | {
        "moves_to_end": moves,
        "continuation": seen.hexdigest()[:16],
        "final_scores": state.scores(),
        "returns": [round(value, 4) for value in state.returns()],
    }
