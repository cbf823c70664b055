"""One random game as text, to pin a game's rules, action numbers and observations."""

import hashlib
from typing import Any

import numpy as np

from tabletop_envs.core.chance import Chance, below
from tabletop_envs.runtime.state import State, new_game


def playthrough(name: str, seed: int = 0, **options: Any) -> tuple[str, State]:
    """The text, and the position halfway through."""
    state, chance = new_game(name, seed, **options), Chance()
    setup, space = state.setup, state.setup.observation_space()
    parts = {key: span for key, span in setup.observation_slices.items() if key.isidentifier()}
    lines = [f"{name}, seed {seed}, {setup.options}", ""]
    lines += [f"actions {r.start}:{r.stop} {key}" for key, r in setup.action_ranges.items()]
    lines += [f"action names {_digest(np.array(setup.action_names))}"]
    lines += [f"observation {span.start}:{span.stop} {key}" for key, span in parts.items()]
    lines += [f"bounds {_digest(space.low, space.high)}", "", state.describe(state.player), ""]
    lines += ["seat, hash of the mask and of every seat's observation, action"]
    seen = []
    while not state.is_over:
        seen.append(state.copy())
        legal = state.legal_actions()
        action = legal[below(chance, len(legal))]
        views = [state.observe(seat) for seat in range(state.num_players)]
        digest = _digest(state.action_mask(), *views)
        lines.append(f"{state.player} {digest} {action} {state.action_name(action)}")
        state.apply(action)
    lines += ["", state.describe(0), f"scores {state.scores()}, returns {state.returns()}", ""]
    return "\n".join(lines), seen[len(seen) // 2]


def _digest(*arrays: Any) -> str:
    """Floats are rounded, since processors differ in their last digits."""
    rounded = [np.rint(a * 1000.0).astype(int) if a.dtype.kind == "f" else a for a in arrays]
    return hashlib.sha256(repr([array.tolist() for array in rounded]).encode()).hexdigest()[:8]
