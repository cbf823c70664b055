"""The global parameters, and the map."""

import math

from tabletop_envs.core.drawing import Box, Disc, Line, Picture, Point, Polygon
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import listed
from tabletop_envs.games.terraforming_mars.actions import ADVANCE, HEX
from tabletop_envs.games.terraforming_mars.content import maps
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.modules.turmoil.text import owner_name
from tabletop_envs.games.terraforming_mars.picture.signs import RESOURCE_FILLS, draw_owner
from tabletop_envs.games.terraforming_mars.rules.counts import parameter_value
from tabletop_envs.games.terraforming_mars.rules.generation import solo_generations
from tabletop_envs.games.terraforming_mars.rules.sites import SOUTH_POLE_COST
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    FIRST_HEAT_BONUS_AT,
    OCEAN_BONUS_AT,
    OXYGEN_WARMS_AT,
    SECOND_HEAT_BONUS_AT,
    TRACK_GOALS,
    TRACK_STARTS,
    TRACK_STEPS,
    VENUS_DRAWS_AT,
    VENUS_RATING_AT,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo
from tabletop_envs.games.terraforming_mars.terms import NOBODY, Tile, word
from tabletop_envs.games.terraforming_mars.text import holder, tracks_in_play

_TRACK_FILLS = colours.RED, colours.GREEN, colours.BLUE, colours.ORANGE
_TRACK_BONUSES = (
    f"{FIRST_HEAT_BONUS_AT} and {SECOND_HEAT_BONUS_AT} also give 1 heat production, and"
    f" {OCEAN_BONUS_AT} an ocean.",
    f"{OXYGEN_WARMS_AT} also raises the temperature a step.",
    "A tile that is placed next to an ocean gains 2 mc.",
    f"{VENUS_DRAWS_AT} also draws a card, and {VENUS_RATING_AT} gives another TR.",
)
_GROUND_TEXTS = {
    maps.LAND: "land",
    maps.VOLCANO: "volcanic land",
    maps.NOCTIS: "kept for Noctis City",
    maps.SEA: "kept for an ocean",
}
_BONUS_NAMES = {letter: word(resource, 1) for letter, resource in maps.BONUS_RESOURCES.items()}
_BONUS_NAMES |= {maps.BONUS_CARD: "card", maps.BONUS_OCEAN: f"an ocean, for {SOUTH_POLE_COST} mc"}
_GROUNDS = {
    maps.LAND: "#efd3b6",
    maps.VOLCANO: "#efd3b6",
    maps.NOCTIS: "#d9d5cf",
    maps.SEA: "#d5e8f3",
}
_GROUND_NAMES = {maps.VOLCANO: "volcano", maps.NOCTIS: "Noctis"}
_TILE_FILLS = {
    Tile.OCEAN: colours.BLUE,
    Tile.GREENERY: colours.GREEN,
    Tile.CITY: "#7d848d",
    Tile.SPECIAL: "#8a6240",
}
_BONUS_FILLS = {
    letter: RESOURCE_FILLS[resource] for letter, resource in maps.BONUS_RESOURCES.items()
}
_BONUS_FILLS |= {maps.BONUS_CARD: colours.WHITE, maps.BONUS_OCEAN: colours.BLUE}
_RADIUS = 33


def draw_tracks(picture: Picture, box: Box, s: MarsState) -> None:
    last = f" of {solo_generations(s)}" if is_solo(s) else ""
    picture.write(f"Generation {s.generation}{last}", (box.x, box.y + 13), 19, bold=True)
    stage = f"{word(s.variant.map).title()}, {word(s.phase)} phase"
    picture.write(stage, (box.x, box.y + 35), 13, colours.MUTED, width=200)
    tracks = tracks_in_play(s)
    row = Box(box.x + 210, box.y, box.width - 210, box.height)
    for track, cell in zip(tracks, row.grid(len(tracks), gap=10), strict=True):
        value, goal, step = parameter_value(s, track), TRACK_GOALS[track], TRACK_STEPS[track]
        about = f"{word(track).capitalize()}: {value} of {goal}\nEach step gives 1 TR. "
        about += _TRACK_BONUSES[track]
        picture.draw(cell, colours.WHITE, colours.RULE, actions=[ADVANCE[track]], about=about)
        picture.write(word(track), (cell.x + 8, cell.y + 14), 14)
        picture.write(
            f"{value} of {goal}", (cell.right - 8, cell.y + 14), 15, bold=True, align="end"
        )
        marks = range(TRACK_STARTS[track] + step, goal + 1, step)
        bar = Box(cell.x + 8, cell.y + 27, cell.width - 16, 12, 2)
        for mark, notch in zip(marks, bar.grid(len(marks), gap=2), strict=True):
            picture.draw(notch, colours.tint(_TRACK_FILLS[track], 1 if mark <= value else 0.15))


def draw_map(picture: Picture, box: Box, s: MarsState) -> None:
    centre_x, centre_y = box.centre
    for hex_, (row, column) in enumerate(maps.HEX_POINTS):
        x = centre_x + column * _RADIUS * math.sqrt(3) / 2
        y = centre_y + (row - len(maps.ROW_LENGTHS) // 2) * _RADIUS * 1.5
        _hex(picture, (x, y), s, hex_)
    key = "S steel", "T titanium", "P plant", "H heat", "C card", "O ocean"
    for row, line in enumerate(key):
        picture.write(line, (box.x, box.y + 10 + 15 * row), 12, colours.MUTED)


def _hex(picture: Picture, at: Point, s: MarsState, hex_: int) -> None:
    (x, y), (ground, *bonuses) = at, list(maps.HEX_SIGNS[s.variant.map][hex_])
    tile = Tile(holder(s.board.tiles, hex_))
    fill = _TILE_FILLS.get(tile, _GROUNDS[ground])
    owner = holder(s.board.claimed if tile is Tile.NONE else s.board.owned, hex_)
    about = _about_hex(s, hex_, tile, owner)
    picture.draw(Polygon.regular(at, _RADIUS - 1.5, 6), fill, actions=[HEX[hex_]], about=about)
    ink = colours.MUTED if tile is Tile.NONE else colours.WHITE
    picture.write(maps.hex_name(hex_), (x, y - 18), 12, ink, align="middle")
    if tile is Tile.NONE:
        for index, letter in enumerate(bonuses):
            sign = Box.around((x + 16 * index - 8 * (len(bonuses) - 1), y - 2), 14, 14, 3)
            picture.label(letter.upper(), sign, _BONUS_FILLS[letter], 11)
        if ground in _GROUND_NAMES and owner == NOBODY:
            picture.write(_GROUND_NAMES[ground], (x, y + 14), 10, ink, align="middle")
    else:
        _tile_sign(picture, tile, (x, y - 2 if owner != NOBODY else y + 3))
    if owner != NOBODY:
        draw_owner(picture, owner, (x, y + 18), 9)


def _about_hex(s: MarsState, hex_: int, tile: Tile, owner: int) -> str:
    name, (ground, *bonuses) = maps.hex_name(hex_), list(maps.HEX_SIGNS[s.variant.map][hex_])
    whose = "" if owner == NOBODY else owner_name(owner)
    if tile is Tile.NONE:
        bonus = listed((_BONUS_NAMES[letter] for letter in bonuses), "none")
        claim = f"\nClaimed by {whose}." * bool(whose)
        return f"Hex {name}: {_GROUND_TEXTS[ground]}\nBonus for a tile here: {bonus}.{claim}"
    lines = [f"Hex {name}: {word(tile)} tile" + f" ({whose})" * bool(whose)]
    if hex_ in (places := list(s.cards.hex)):
        lines.append(f"It belongs to {CARD_NAMES[places.index(hex_)]}.")
    return "\n".join(lines)


def _tile_sign(picture: Picture, tile: Tile, at: Point) -> None:
    """Waves, a tree, a skyline or a star."""
    x, y = at
    if tile is Tile.OCEAN:
        for level in (y - 4, y + 5):
            wave = [(x + step, level + 2.5 * math.sin(step / 2.4)) for step in range(-15, 16, 2)]
            picture.draw(Line(*wave), outline=colours.WHITE, thickness=2)
    elif tile is Tile.GREENERY:
        picture.draw(Box(x - 1.5, y, 3, 9, 0), colours.WHITE)
        for across, down in ((0, -4.5), (-6, 0), (6, 0)):
            picture.draw(Disc((x + across, y + down), 5.5), colours.WHITE)
    elif tile is Tile.CITY:
        for across, height in ((-13, 11), (-4, 18), (5, 14)):
            picture.draw(Box(x + across, y + 8 - height, 8, height, 0), colours.WHITE)
    else:
        picture.draw(Polygon.star(at, 10, 5), colours.WHITE)
