"""Terraforming Mars as a picture. Turmoil and Colonies each add a row."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tabletop_envs.core import is_over
from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.games.terraforming_mars.config import MarsConfig
from tabletop_envs.games.terraforming_mars.picture.cards import draw_cards
from tabletop_envs.games.terraforming_mars.picture.colonies import draw_colonies
from tabletop_envs.games.terraforming_mars.picture.goals import draw_goals
from tabletop_envs.games.terraforming_mars.picture.planet import draw_map, draw_tracks
from tabletop_envs.games.terraforming_mars.picture.players import draw_players
from tabletop_envs.games.terraforming_mars.picture.senate import draw_senate
from tabletop_envs.games.terraforming_mars.state import MarsState, Tables, uses
from tabletop_envs.games.terraforming_mars.terms import Module
from tabletop_envs.games.terraforming_mars.text_decision import decision

#: The map's height, unless the players need more.
_TABLE_HEIGHT, _PLAYER_HEIGHT = 474, 124
_SENATE_HEIGHT = 136
_COLONIES_HEIGHT = 170


@dataclass(kw_only=True)
class _Numbered(Picture):
    """It is given actions as the rules list them, and shows the numbers that users know."""

    tables: Tables = field(repr=False)

    def _piece(self, actions: Iterable[int] | None, about: str) -> str:
        numbers = None if actions is None else [self.tables.numbers[action] for action in actions]
        return super()._piece(numbers, about)


def draw(s: MarsState, config: MarsConfig, seat: int) -> Picture:
    senate = _SENATE_HEIGHT * uses(s, Module.TURMOIL)
    colonies = _COLONIES_HEIGHT * uses(s, Module.COLONIES)
    table = max(_TABLE_HEIGHT, _PLAYER_HEIGHT * s.num_players)
    modules = 70 + table
    hand = modules + senate + colonies
    picture = _Numbered(1400, hand + 320, tables=config.tables)
    draw_tracks(picture, Box(12, 8, 1376, 46), s)
    draw_map(picture, Box(12, 62, 520, table), s)
    draw_goals(picture, Box(542, 62, 300, table), s, seat)
    draw_players(picture, Box(852, 62, 536, table), s, config, seat)
    if senate:
        draw_senate(picture, Box(12, modules, 1376, senate - 8), s)
    if colonies:
        draw_colonies(picture, Box(12, modules + senate, 1376, colonies - 8), s, seat)
    if not is_over(s):
        question, *details = (line.strip() for line in decision(s, config, seat))
        line = f"{question} {' | '.join(details)}"
        picture.write(line, (12, hand + 12), 17, bold=True, width=1376)
    draw_cards(picture, Box(12, hand + 30, 1376, 282), s, config, seat)
    return picture
