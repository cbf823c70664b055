"""Draw the picture on each game's page: `python docs/pictures/redraw.py`."""

from pathlib import Path

from PIL import Image

import tabletop_envs as te
from tabletop_agents import make_agent

#: Each game's options, and how far through a game between heuristics its picture is taken.
SCENES = {
    "tectonica_v0": ({}, 0.4),
    "unearth_v0": ({"num_players": 4}, 0.6),
    "terra_v0": ({"num_players": 4}, 0.47),
    "terakh_v0": ({"num_players": 4}, 0.25),
    "terraforming_mars_v0": ({"num_players": 3, "prelude": True, "venus": True}, 0.7),
}
SEED = 2

if __name__ == "__main__":
    for name, (options, share) in SCENES.items():
        states = [te.new_game(name, SEED, **options)]
        agent = make_agent("heuristic", states[0].setup)
        while not states[-1].is_over:
            states.append(states[-1].copy())
            states[-1].apply(agent.choose(states[-1], SEED))
        state = states[int(share * len(states))]
        image = Image.fromarray(state.picture(state.player).rgb())
        small = image.quantize(256, Image.Quantize.FASTOCTREE)
        small.save(Path(__file__).with_name(f"{name.rpartition('_')[0]}.png"), optimize=True)
