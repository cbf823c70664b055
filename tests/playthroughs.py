"""Golden playthroughs beyond the default options: `python -m tests.playthroughs LABEL...`.

That writes the named ones. Each stays in the folder of the version that first had its options,
and is never rewritten.
"""

import gzip
import sys
from pathlib import Path

from tabletop_envs.testing.playthrough import playthrough

MARS = "terraforming_mars_v0"
#: For each label: the version that recorded it, the game, and the options.
VARIANTS = {
    "mars-base-game": ("0.1.0", MARS, {"corporate_era": False, "beginner": True}),
    "mars-hellas": ("0.1.0", MARS, {"board": "hellas"}),
    "mars-elysium": ("0.1.0", MARS, {"board": "elysium"}),
    "mars-draft": ("0.1.0", MARS, {"draft": True, "num_players": 3}),
    "mars-solo": ("0.1.0", MARS, {"num_players": 1}),
    "mars-solo-tr63": ("0.1.0", MARS, {"num_players": 1, "solo_goal": "tr63", "prelude": True}),
    "mars-prelude": ("0.1.0", MARS, {"prelude": True}),
    "mars-venus": ("0.1.0", MARS, {"venus": True}),
    "mars-turmoil": ("0.1.0", MARS, {"turmoil": True}),
    "mars-5-players": ("0.1.0", MARS, {"num_players": 5}),
    "mars-everything": (
        "0.1.0",
        MARS,
        {"num_players": 4, "draft": True, "prelude": True, "venus": True, "turmoil": True},
    ),
    "mars-colonies": ("0.2.0", MARS, {"colonies": True}),
    "mars-four-expansions": (
        "0.2.0",
        MARS,
        {"num_players": 3, "prelude": True, "venus": True, "turmoil": True, "colonies": True},
    ),
    "terakh-6-players": ("0.1.0", "terakh_v0", {"num_players": 6}),
    "terra-6-players": ("0.1.0", "terra_v0", {"num_players": 6}),
    "terra-imperial": ("0.1.0", "terra_v0", {"units": "imperial", "hardest": True}),
    "unearth-4-players": ("0.1.0", "unearth_v0", {"num_players": 4}),
}


def sample(label):
    return Path(__file__).parent / f"samples/{VARIANTS[label][0]}/playthroughs/{label}.txt.gz"


def play(label):
    version, name, options = VARIANTS[label]
    revision = {"revision": 1} if (version, name) == ("0.1.0", "terra_v0") else {}  # its first deck
    return playthrough(name, **options, **revision)[0]


if __name__ == "__main__":
    for label in sys.argv[1:]:
        sample(label).parent.mkdir(parents=True, exist_ok=True)
        with sample(label).open("xb") as file:
            file.write(gzip.compress(play(label).encode(), mtime=0))
