"""Write a game's golden playthrough and saved state: `python -m tests.record_samples GAME`.

A released game's samples are never rewritten, except to correct a wrong result.
"""

import json
import sys

from tabletop_envs.formats.saved_state import STATE
from tabletop_envs.testing.playthrough import playthrough
from tests.every_game import SAMPLES

if __name__ == "__main__":
    for name in sys.argv[1:]:
        text, state = playthrough(name)
        (SAMPLES / f"{name}.playthrough.txt").write_text(text, encoding="utf-8")
        saved = json.dumps(state.to_dict(), separators=(",", ":"))
        (SAMPLES / f"{name}.state-v{STATE.version}.json").write_text(saved + "\n", encoding="utf-8")
