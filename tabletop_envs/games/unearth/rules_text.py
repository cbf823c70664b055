"""Unearth's rules, for someone who is about to play."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.games.unearth.changes import CHANGES, numbers_under
from tabletop_envs.games.unearth.components import GREATER, LESSER
from tabletop_envs.games.unearth.text import token_span


def write_rules(options: Mapping[str, Any]) -> str:
    numbers = numbers_under(options["changes"], options["num_players"])
    return f"""\
Unearth is a dice placement game. The most points win, once the last Ruin is claimed; in a tie, \
the Ruins with the highest numbers. Under the last Ruin lies an End of Age card, which may be one \
more Ruin, change every later roll by 1, or give everyone cards.
In your turn, play any of your Delver cards. Then roll one free die (you own a d4, three d6 and a \
d8) onto a Ruin. With no free die, lift one from a Ruin first.
A roll of 1, 2 or 3 brings a stone from that Ruin, or else from the bag. Place it next to one of \
your stones. Six stones around an empty hex build a Wonder there: a Named Wonder whose formula \
they meet, or a secret token, worth {token_span(numbers, GREATER)} if all six share a colour and \
otherwise {token_span(numbers, LESSER)}.
A Ruin is claimed once its dice total its number or more. The highest die takes it; ties go to \
the die with more faces, and then to the next dice. If all are equal, nobody takes it. The others \
draw a card for each die that they had there.
For 1, 2, 3, 4 or 5 Ruins of one colour you score 2, 6, 12, 20 or 30, and for each set of all five \
colours {numbers.set_points} more. Your secret Ruins count. Wonders score their points, and three \
or more give {numbers.builder_points}.
In the names of moves, "player +1" is the next seat after yours, and d6a, d6b and d6c are a \
player's three d6.{CHANGES.paragraph(options["changes"])}"""
