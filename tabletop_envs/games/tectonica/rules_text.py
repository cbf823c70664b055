"""Tectonica's rules under some options, for someone who is about to play."""

from collections.abc import Mapping
from typing import Any


def write_rules(options: Mapping[str, Any]) -> str:
    return f"""\
Tectonica is a dice race for two. Both plates start at {options["start"]}. You win when your plate \
reaches the middle, at {options["middle"]}, or when the other plate falls below 0. A turn has four \
steps.
1. Roll six dice. Up to twice, keep some and roll the rest again ("keep 2 6 6"), or "stop \
rolling". The volcano chip gives a third re-roll.
2. Use dice, if you like. A ridge is a run of three or more faces, and pushes the other plate back \
by its length. A volcano spends a 4 or a 5 for one chance in six to take the chip.
3. Advance with the dice that are left: one space for each 6, and for each 1, 2 or 3 whose face is \
left at least twice. You stay put if you are frozen, or if both plates are within 4 of the middle. \
If you are reversed you go backwards.
4. Without the chip, you may call an earthquake on a number from 1 to 12 other than 7, and two \
dice are rolled. That number freezes the opponent for two turns, and one off for one. A sum of 2 \
instead sets you back 2 and reverses the opponent's next turn.
No roll of either player's first turn can end the game."""
