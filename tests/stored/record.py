"""Write sample states and replays with the release that is installed, and what follows from each.

Run `python tests/stored/record.py tests/samples/VERSION [LABEL ...]` once for a release. A user's
deck is named by a path relative to that folder.
"""

import gzip
import json
import os
import sys
import warnings
from pathlib import Path
from random import Random

from sequel import sequel

import tabletop_envs as te
from tabletop_experiments.replays import Replay

MARS = "terraforming_mars_v0"
EXPANSIONS = {"prelude": True, "venus": True, "turmoil": True}
TABLES = {
    "tectonica": ("tectonica_v0", {}),
    "tectonica-short": ("tectonica_v0", {"middle": 9, "start": 0, "reward": "score"}),
    "unearth": ("unearth_v0", {}),
    "unearth-4p": ("unearth_v0", {"num_players": 4, "tableaus": "all"}),
    "terra": ("terra_v0", {}),
    "terra-6p": ("terra_v0", {"num_players": 6, "units": "imperial", "hardest": True}),
    "terra-test": ("terra_v0", {"split": "test", "knowledge": [None, 0.9]}),
    "terra-train": ("terra_v0", {"split": "train", "num_players": 3, "knowledge": 1}),
    "terra-deck": ("terra_v0", {"deck": "decks/landmarks.csv"}),
    "terra-deck-utf16": ("terra_v0", {"deck": "decks/landmarks-utf16.csv", "units": "imperial"}),
    "terakh": ("terakh_v0", {"max_rounds": 12}),
    "terakh-6p": ("terakh_v0", {"num_players": 6, "layout": "random", "max_rounds": 5}),
    "terakh-house": (
        "terakh_v0",
        {
            "num_players": 3,
            "layout": [[1, 1], [0, 0], [1, 0]],
            "clans": ["hydra", "guardian", "shade"],
            "house": {"Elder": [0, -2], "Shade: borrow": [0, 1], "Terakh Crisis": [4, None]},
            "max_rounds": 8,
        },
    ),
    "mars": (MARS, {}),
    "mars-basic": (MARS, {"corporate_era": False, "beginner": True, "num_players": 3}),
    "mars-draft": (MARS, {"draft": True, "num_players": 4, "board": "hellas"}),
    "mars-prelude": (MARS, {"prelude": True, "board": "elysium", "corporations": ["Vitor", None]}),
    "mars-venus": (MARS, {"venus": True, "corporations": ["Viron", "Helion"]}),
    "mars-turmoil": (MARS, {"turmoil": True, "solo_goal": "tr63", "world_government": True}),
    "mars-solo": (MARS, {"num_players": 1}),
    "mars-solo-tr63": (MARS, {"num_players": 1, "solo_goal": "tr63", **EXPANSIONS}),
    "mars-colonies": (MARS, {"num_players": 3, "draft": True, "colonies": True, **EXPANSIONS}),
    "mars-5p": (MARS, {"num_players": 5, "draft": True, **EXPANSIONS}),
    "mars-changes": (
        MARS,
        {
            "corporations": ["PhoboLog", None],
            "changes": {
                "Birds": {"points": 2, "points_per": 3, "min_oxygen": None, "min_oceans": 2},
                "Comet": {"banned": True},
                "Hired Raiders": {"cost": 0, "steal_mc": 9},
                "PhoboLog": {"starting_mc": 70, "titanium": 4, "effect_titanium_value": 3},
            },
        },
    ),
    "unearth-changes": (
        "unearth_v0",
        {"changes": {"Forlorn": {"banned": True}, "green 9": {"claim_value": 20, "stones": 5}}},
    ),
    "terakh-changes": (
        "terakh_v0",
        {"max_rounds": 5, "changes": {"Elder": {"defence": 0}, "Berserk": {"rune": None}}},
    ),
}
TOPICS = "Novosibirsk", "Lukla", "Morocco", "Sulawesi", "Lake Kivu", "Red Sea"


def kinds_of_decision(state):
    s = state.record
    if state.setup.name == MARS:
        waiting = {("waiting", task.step.op) for task in s.stack[: s.depth] if task.step.script}
        return {("asked", s.task.step.op), ("phase", s.phase), *waiting}
    return {s.cards_scored if state.setup.name == "terra_v0" else s.phase}


def play(state, rng):
    while not state.is_over:
        yield state
        state.apply(rng.choice(state.legal_actions()))


def positions(name, options, met):
    """Each kind of decision that no earlier table had, and each way to end."""
    for seed in range(12 if name == MARS else 6):
        state = te.new_game(name, seed, **options)
        for _ in play(state, Random(seed)):
            if new := kinds_of_decision(state) - met:
                met |= new
                yield f"seed {seed} after {state.record.steps} moves", state.copy(), None
    state = te.new_game(name, 2**63 + 12345, **options)
    every = [position.copy() for position in play(state, Random(0))]
    middle = every[len(every) * 2 // 3]
    yield "start", every[0], None
    yield "middle", middle, None
    yield "sampled world", middle.sample_world(state.num_players - 1, 5), None
    yield "finished", state, 2**63 + 12345


def endings(name, options):
    state = te.new_game(name, 1, **options, max_steps=9)
    list(play(state, Random(1)))
    yield "truncated", state, 1
    state = te.new_game(name, 2, **options, on_illegal="forfeit")
    state.apply(state.legal_actions()[0])
    yield "unfinished", state.copy(), 2
    with warnings.catch_warnings(action="ignore"):
        state.apply(-1)
    yield "forfeited", state, 2


def early_ends(name, options):
    """Games of Tectonica that end within two turns, where the rules allow that."""
    found = 0
    for seed in range(2000):
        state = te.new_game(name, seed, **options)
        every = [position.copy() for position in play(state, Random(seed))]
        if found < 3 and not state.record.players[1].has_had_a_turn:
            found += 1
            yield f"seed {seed} before an early end", every[-1], None
            yield f"early end {found}", state, seed


def games_with(topic, name, options):
    """Games of Terra with a certain card to come, on the table, and just scored."""
    setup = te.Setup(name, options)
    numbers = [n for n, card in enumerate(setup.config.cards) if topic in card.topic]
    for seed in range(5000 * bool(numbers)):
        state = te.State.deal(setup, seed)
        if state.record.dealt[1] == numbers[0]:
            stages = {s.record.cards_scored: s.copy() for s in play(state, Random(seed))}
            for scored in range(3):
                yield f"{topic} after {scored} cards", stages[scored], None
            yield topic, state, seed
            return


def portable(data, options):
    return data | {"options": data["options"] | options}


def record(label, name, options, met):
    found = [*positions(name, options, met)]
    if "-" not in label:
        found += endings(name, options)
    if name == "tectonica_v0":
        found += early_ends(name, options)
    if label == "terra-6p":
        found += [case for topic in TOPICS for case in games_with(topic, name, options)]
    if label == "terra":
        found += games_with(TOPICS[0], name, options)
    states, replays = {}, {}
    for note, state, seed in found:
        states[note] = {"file": portable(state.to_dict(), options), "sequel": sequel(state)}
        if seed is not None:
            replay = Replay.of(state, seed).to_dict()
            replays[note] = {"file": portable(replay, options), "sequel": sequel(state)}
    for folder, samples in ("states", states), ("replays", replays):
        Path(folder).mkdir(exist_ok=True)
        text = json.dumps(samples, separators=(",", ":"))
        with Path(folder, f"{label}.json.gz").open("xb") as file:
            file.write(gzip.compress(text.encode(), mtime=0))
    print(label, len(states), "states and", len(replays), "replays")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    met = {}
    for label in sys.argv[2:] or TABLES:
        name, options = TABLES[label]
        record(label, name, options, met.setdefault(name, set()))
