"""Terra as a picture: the cards, the world map, the three bars and the players."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from tabletop_envs.core import is_deciding
from tabletop_envs.core.drawing import Box, Disc, Picture, Point, Polygon, Shape
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import counted, listed, seat_name
from tabletop_envs.games.terra.areas import AREAS
from tabletop_envs.games.terra.bars import LINES, SPACES, Bar, space_label
from tabletop_envs.games.terra.config import TerraConfig
from tabletop_envs.games.terra.rules import points_for
from tabletop_envs.games.terra.spots import NUM_AREAS, PASS, bar_of, space_of, spot_on
from tabletop_envs.games.terra.state import CARDS_PER_GAME, MARKERS, TableCard, TerraState
from tabletop_envs.games.terra.text import areas_correct, asked, figure_of

CARDS = Box(12, 10, 1296, 108)
WORLD = Box(12, 126, 1296, 560, 0)
BARS = Box(76, 708, 1232, 122, 0)
PLAYERS = Box(12, 840, 1296, 54)

#: Degrees, and how far across or down the map they lie. Crowded latitudes get more room.
_LONGITUDES = (-180, -130, -35, -15, 60, 150, 180), (0, 0.085, 0.345, 0.38, 0.68, 0.93, 1)
_LATITUDES = (-90, -62, -45, 25, 60, 74, 90), (1, 0.94, 0.885, 0.51, 0.165, 0.06, 0)
#: Names that are moved, in pixels, off a neighbour or the edge.
_NUDGES = {
    "Bering Sea": (5, 4),
    "Caribbean": (8, 3),
    "Central America": (-10, 6),
    "Northern Andes": (-14, 3),
    "Venezuela and Guianas": (18, -2),
    "Northeastern Brazil": (10, 0),
    "Northern Chile": (-18, 4),
    "Caucasus": (-5, -9),
    "Caspian Sea": (4, 0),
    "South China Sea": (0, 6),
    "Philippines": (16, -4),
    "Western and Central Australia": (-11, 3),
    "Southern Ocean": (400, -2),
}
_SEA, _LAND, _COAST = "#d5e8f3", "#fbf7e9", "#9c957f"
_CORRECT = colours.tint(colours.GREEN, 0.6)


def draw(s: TerraState, config: TerraConfig, seat: int) -> Picture:
    """Once the last card is scored, its markers and its answers stay on the board."""
    picture, is_scored = Picture(1320, 904), s.cards_scored == CARDS_PER_GAME
    owners = {
        spot: owner
        for owner, player in enumerate(s.players[: s.num_players])
        for placed in [player.last_placed if is_scored else player.placed]
        for spot in placed.spots[: placed.count]
    }
    fills = {spot: colours.tint(colours.SEATS[owner], 0.35) for spot, owner in owners.items()}
    if is_scored:
        fills = dict.fromkeys(_correct_spots(s.last_card), _CORRECT)
    belief, has_beliefs = s.players[seat].belief, config.tables.minds[seat].has_beliefs
    believed = belief.area if has_beliefs and not is_scored else None
    _world(picture, fills, believed, named=set(range(NUM_AREAS)) - set(owners))
    _bars(picture, config, fills, list((s.last_card if is_scored else s.card).face.bars))
    if believed is not None:
        for spot in map(spot_on, s.card.face.bars, belief.spaces):
            _mark_belief(picture, _space(spot).inset(2))
    for spot, owner in owners.items():
        at = _name_place(spot) if spot < NUM_AREAS else _space(spot).centre
        picture.token(owner, at, 10)
        about = f"Seat {owner}'s marker: {_about(config, spot)}"
        picture.draw(Disc(at, 12), actions=[spot], about=about)
    current, last = CARDS.grid(2, gap=10)
    _card(picture, current, s, config, seat)
    _last_card(picture, last, s, config)
    for owner, box in zip(range(s.num_players), PLAYERS.grid(6, gap=8), strict=False):
        _player(picture, box, s, owner, seat)
    return picture


def _project(places: Iterable[Point]) -> list[Point]:
    longitudes, latitudes = zip(*places, strict=True)
    across = WORLD.x + WORLD.width * np.interp(longitudes, *_LONGITUDES)
    down = WORLD.y + WORLD.height * np.interp(latitudes, *_LATITUDES)
    return list(zip(across.tolist(), down.tolist(), strict=True))


@cache
def _outline(area: int) -> Polygon:
    return Polygon(*map(_project, AREAS[area].outline))


@cache
def _islands(area: int) -> Polygon:
    return Polygon(*map(_project, AREAS[area].islands))


@cache
def _name_place(area: int) -> Point:
    [(x, y)], (across, down) = _project([AREAS[area].label]), _NUDGES.get(AREAS[area].name, (0, 0))
    return x + across, y + down


def _about(config: TerraConfig, spot: int) -> str:
    if spot < NUM_AREAS:
        return _about_area(spot)
    assert config.action_names is not None
    return config.action_names[spot]


@cache
def _about_area(number: int) -> str:
    area = AREAS[number]
    held = listed([*area.countries, *(f"part of {country}" for country in area.parts_of)])
    borders = listed(AREAS[neighbour].name for neighbour in area.neighbours)
    return area.name + f"\nHolds: {held}." * bool(held) + f"\nNext to: {borders}."


def _mark_belief(picture: Picture, shape: Shape) -> None:
    picture.draw(shape, outline=colours.RED, thickness=2.5, dashed=True)


def _world(picture: Picture, fills: dict[int, str], believed: int | None, named: set[int]) -> None:
    """A sea's outline runs on under the land, and under the smaller seas that precede it.

    A name may reach into other areas, so it takes the clicks for its own.
    """

    def piece(number: int) -> dict[str, Any]:
        return {"actions": [number], "about": _about_area(number)}

    for number, area in reversed(list(enumerate(AREAS))):
        if area.is_sea:
            fill = fills.get(number, _SEA)
            picture.draw(_outline(number), fill, colours.WHITE, 1.5, **piece(number))
    if believed is not None and AREAS[believed].is_sea:
        _mark_belief(picture, _outline(believed))
    for number, area in enumerate(AREAS):
        if area.islands:
            picture.draw(_islands(number), _LAND, _COAST, 0.5)
        if not area.is_sea:
            picture.draw(_outline(number), fills.get(number, _LAND), _COAST, 0.7, **piece(number))
    if believed is not None and not AREAS[believed].is_sea:
        _mark_belief(picture, _outline(believed))
    for number in sorted(named):
        (x, y), ink = _name_place(number), colours.BLUE if AREAS[number].is_sea else colours.INK
        lines = _two_lines(AREAS[number].name)
        for row, line in enumerate(lines):
            at = x, y + 11 * row - 5.5 * (len(lines) - 1)
            picture.write(line, at, 10, ink, align="middle", **piece(number))


def _two_lines(name: str) -> list[str]:
    """Split at the space that is nearest to the middle."""
    spaces = [index for index, character in enumerate(name) if character == " "]
    cut = min(spaces, key=lambda index: abs(2 * index - len(name)), default=None)
    return [name] if cut is None else [name[:cut], name[cut + 1 :]]


@cache
def _space(spot: int) -> Box:
    row = BARS.grid(1, len(Bar), gap=22)[bar_of(spot)]
    return row.grid(SPACES)[space_of(spot)]


def _bars(picture: Picture, config: TerraConfig, fills: dict[int, str], in_use: list[Bar]) -> None:
    for bar in Bar:
        ground, ink = (_LAND, colours.INK) if bar in in_use else (colours.PAPER, "#a5a294")
        level = _space(spot_on(bar, 0)).centre[1]
        picture.write(bar.name.title(), (12, level), 15, ink, bold=True)
        for spot in range(spot_on(bar, 0), spot_on(bar, SPACES)):
            edge = colours.MUTED if bar in in_use else colours.RULE
            fill, about = fills.get(spot, ground), _about(config, spot)
            picture.draw(_space(spot), fill, edge, actions=[spot], about=about)
        for space, line in enumerate(LINES[config.side][bar]):
            box = _space(spot_on(bar, space))
            picture.write(
                line, (box.right, box.y - 8), 11, ink, align="middle", width=box.width - 5
            )


def _correct_spots(card: TableCard) -> list[int]:
    spots = list(card.answers.areas[: card.face.num_areas])
    for bar, answer in zip(card.face.bars, card.answers.questions, strict=True):
        spots += range(spot_on(bar, answer.low), spot_on(bar, answer.high) + 1)
    return spots


def _card(picture: Picture, box: Box, s: TerraState, config: TerraConfig, seat: int) -> None:
    picture.panel(box)
    if s.cards_scored == CARDS_PER_GAME:
        _lines(picture, box, "All six cards are scored", ["The last answers are marked in green."])
        return
    card, face = config.cards[s.dealt[s.cards_scored]], s.card.face
    lines = [
        f"Map: Where is it? {areas_correct(face)}, in the {face.quarter.name.lower()} quarter."
    ]
    lines += [asked(question, config) for question in card.questions]
    title = f"Card {s.cards_scored + 1} of {CARDS_PER_GAME}: {card.topic}"
    _lines(picture, box._replace(width=box.width - 62), title, lines)
    side, mind = box.right - 38, config.tables.minds[seat]
    picture.write(face.difficulty.name.lower(), (side, box.y + 18), 13, align="middle")
    button = Box.around((side, box.y + 52), 56, 30, 15)
    picture.label("pass", button, colours.PAPER, 14, colours.MUTED, actions=[PASS])
    if mind.has_beliefs:
        note = f"Dashes mark your beliefs. Their noise is {mind.noise[face.difficulty].r:.2g}."
        picture.write(note, (box.x + 12, box.bottom - 12), 12, colours.RED)


def _last_card(picture: Picture, box: Box, s: TerraState, config: TerraConfig) -> None:
    """The answers come from the state, so that a sampled world cannot give the true ones away."""
    picture.panel(box)
    if not s.cards_scored:
        _lines(picture, box, "", ["The answers appear here once the card is scored."])
        return
    card, scored = config.cards[s.dealt[s.cards_scored - 1]], s.last_card
    areas = scored.answers.areas[: scored.face.num_areas]
    lines = [f"Map: {', '.join(AREAS[area].name for area in areas)}"]
    for question, answer in zip(card.questions, scored.answers.questions, strict=True):
        shown: object = space_label(config.side, question.answer.bar, answer.low)
        if not scored.answers.are_imagined:
            shown = figure_of(question, answer, config)
        lines.append(f"{shown}: {question.text}")
    _lines(picture, box, f"Card {s.cards_scored} was: {card.topic}", lines)


def _lines(picture: Picture, box: Box, title: str, lines: list[str]) -> None:
    picture.draw(box.inset(3), about="\n".join([title, *lines]) if title else "")
    picture.write(title, (box.x + 12, box.y + 18), 17, bold=True, width=box.width - 24)
    for row, line in enumerate(lines):
        picture.write(line, (box.x + 12, box.y + 40 + 18 * row), 14, width=box.width - 24)


def _player(picture: Picture, box: Box, s: TerraState, owner: int, seat: int) -> None:
    player, top, bottom = s.players[owner], box.y + 17, box.y + 40
    markers = f"Markers: {player.in_hand} in hand, and {player.in_pool} in the pool."
    about = f"{seat_name(owner, seat)}: {counted(player.score, 'point')}\n{markers}"
    picture.panel(
        box, is_active=is_deciding(s, owner), about=about + "\nPassed." * player.has_passed
    )
    picture.token(owner, (box.x + 19, top))
    picture.write(seat_name(owner, seat), (box.x + 36, top), 14)
    picture.write(player.score, (box.right - 10, top), 20, bold=True, align="end")
    for marker in range(MARKERS):
        fill = colours.SEATS[owner] if marker < player.in_hand else "none"
        picture.draw(Disc((box.x + 15 + 14 * marker, bottom), 5), fill, colours.MUTED)
    last = player.last_placed
    gain = sum(points_for(s.last_card, spot) for spot in last.spots[: last.count])
    notes = ["passed"] * player.has_passed + [f"last card +{gain}"] * bool(s.cards_scored)
    picture.write(", ".join(notes), (box.right - 10, bottom), 12, colours.MUTED, align="end")
