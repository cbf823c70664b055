"""Terakh as a picture: the board, the players, the hand and the pending decision."""

import math
from collections.abc import Iterator

from tabletop_envs.core import MAX_SEATS, is_deciding, is_over
from tabletop_envs.core.drawing import Box, Disc, Picture, Point, Polygon
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import counted, title
from tabletop_envs.games.terakh import actions, text
from tabletop_envs.games.terakh.about import about_tile
from tabletop_envs.games.terakh.actions import Verb, on_tile, tile_name
from tabletop_envs.games.terakh.board import holds, lies_on, orb_held_on, panel_of
from tabletop_envs.games.terakh.deeds import has_origin
from tabletop_envs.games.terakh.layouts import Cell, Cells, points_up, tile_cells
from tabletop_envs.games.terakh.powers import FIRST_POWER, POWERS_END
from tabletop_envs.games.terakh.state import (
    HAND_CARDS,
    HIT_POINTS,
    PANEL_TILES,
    Card,
    Clan,
    Phase,
    Rune,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import PORTAL, Tables, TerakhConfig
from tabletop_envs.games.terakh.text_board import IDOL_SIGNS

BOARD = Box(16, 16, 800, 600)
PLAYERS = Box(832, 16, 352, 600)
KEY = Box(16, 622, 1168, 24)
DECISION = Box(16, 652, 800, 72)
DECK = Box(832, 652, 352, 72)
HAND = Box(16, 736, 1168, 84)
RUNE_COLOURS = colours.SKY, colours.GREEN, colours.RED, colours.MUTED
_TRIANGLE_HEIGHT = math.sqrt(3) / 2
_TILES_ON_A_SIDE = 4
_ENDS_SHOWN = 4
_MARGIN = 0.1
_SIGNS = (
    "A unit shows its seat, and G (Inka on Guard), R (Ready Inka), E (Elder) or its Idol's name.",
    "( ) is a portal, and aq, vi and in are runes.",
    "A small disc is a loose Orb.",
    "Dots are hit points.",
)


def draw(s: TerakhState, config: TerakhConfig, seat: int) -> Picture:
    picture = Picture(1200, 832)
    _board(picture, s, config.tables, config.shapes[s.board])
    for owner, box in zip(range(s.num_players), PLAYERS.grid(1, MAX_SEATS, gap=8), strict=False):
        _player(picture, s, box, owner, seat)
    picture.paragraph(" ".join(_SIGNS), KEY, 13, colours.MUTED)
    picture.panel(DECISION)
    latest = [] if s.phase == Phase.ANSWER else text.past_combats(s)[-1:]
    lines = [text.heading(s, config.tables), *latest, *([] if is_over(s) else text.decision(s))]
    picture.paragraph(" ".join(lines), DECISION.inset(8), 17)
    picture.panel(DECK)
    picture.paragraph(_deck(s), DECK.inset(8), 14, colours.MUTED)
    _hand(picture, s, config.tables, seat)
    return picture


def _corners(cell: Cell, side: float = 1) -> list[Point]:
    """The tip first. A panel is a cell whose side is four tiles."""
    row, column = cell
    top, bottom = (level * side * _TRIANGLE_HEIGHT for level in (row, row + 1))
    tip, base = (top, bottom) if points_up(cell) else (bottom, top)
    return [(column * side / 2, tip), *(((column + way) * side / 2, base) for way in (-1, 1))]


def _board(picture: Picture, s: TerakhState, t: Tables, panels: Cells) -> None:
    outlines = [_corners(panel, _TILES_ON_A_SIDE) for panel in panels]
    xs, ys = zip(*(corner for outline in outlines for corner in outline), strict=True)
    side = min(BOARD.width / (max(xs) - min(xs)), BOARD.height / (max(ys) - min(ys)))
    left = BOARD.centre[0] - side * (min(xs) + max(xs)) / 2
    top = BOARD.centre[1] - side * (min(ys) + max(ys)) / 2

    def placed(corners: list[Point]) -> list[Point]:
        return [(left + x * side, top + y * side) for x, y in corners]

    cells = [cell for panel in panels for cell in tile_cells(panel)]
    for tile, cell in enumerate(cells):
        _tile(picture, s, tile, placed(_corners(cell)), side)
    for outline in outlines:
        picture.draw(Polygon(placed(outline)), outline=colours.INK, thickness=2)
    for tile in _involved(s):
        picture.draw(Polygon(placed(_corners(cells[tile]))), outline=colours.RED, thickness=4)
    for tile, cell in enumerate(cells):
        face, about = Polygon(_inner(placed(_corners(cell)))), about_tile(s, t, tile)
        picture.draw(face, actions=_clicks(s, tile), about=about, picks=s.phase == Phase.TURN)


def _inner(corners: list[Point]) -> list[Point]:
    """Drawn in a little, so that the outlines of neighbours stay apart."""
    middle_x, middle_y = (sum(values) / len(corners) for values in zip(*corners, strict=True))
    return [(x + (middle_x - x) * _MARGIN, y + (middle_y - y) * _MARGIN) for x, y in corners]


def _involved(s: TerakhState) -> Iterator[int]:
    if has_origin(s):
        yield s.deed.origin
    if s.phase == Phase.ANSWER:
        yield s.combat.defender
    yield from s.deed.targets[: s.deed.waiting]


def _tile(picture: Picture, s: TerakhState, tile: int, corners: list[Point], side: float) -> None:
    (x, tip), (_, base), _ = corners
    runes, fill, mark = list(s.runes[panel_of(tile)]), colours.WHITE, ""
    if tile in runes:
        rune = Rune(runes.index(tile))
        fill, mark = colours.tint(RUNE_COLOURS[rune], 0.3), rune.name[:2].lower()
    elif tile % PANEL_TILES == PORTAL:
        fill, mark = colours.tint(colours.MUTED, 0.3), "( )"
    picture.draw(Polygon(corners), fill, colours.RULE)
    size, middle = side / 10, (tip + 2 * base) / 3
    level = base + (tip - base) * 0.09
    picture.write(tile_name(tile), (x - side * 0.29, level), size, colours.MUTED, align="middle")
    picture.write(mark, (x, tip + (base - tip) * 0.3), size, colours.MUTED, align="middle")
    if any(lies_on(orb, tile) for orb in s.orbs):
        loose = "".join(title(clan)[:2] for clan in Clan if lies_on(s.orbs[clan], tile))
        spot = Disc((x + side * 0.29, base + (tip - base) * 0.12), side * 0.09)
        picture.label(loose, spot, colours.PAPER, size, colours.INK)
    if s.tiles[tile].unit != Unit.NONE:
        _unit(picture, s, tile, (x, middle), side * 0.22)


def _clicks(s: TerakhState, tile: int) -> list[int]:
    clicks = [on_tile(verb, tile) for verb in Verb]
    if s.tiles[tile].unit == Unit.IDOL:
        clan = orb_held_on(s, tile)
        acts_as = s.orbs[clan].acts_as
        powers = actions.POWER if acts_as == clan else actions.BORROWED
        clicks += powers[FIRST_POWER[acts_as] : POWERS_END[acts_as]]
        clicks += actions.A_MOD[clan], actions.D_MOD[clan]
    elif s.tiles[tile].unit == Unit.ELDER and s.tiles[tile].owner == s.active:
        clicks.append(actions.ROTATE)
    elif s.tiles[tile].unit == Unit.NONE and tile % PANEL_TILES == PORTAL:
        clicks.append(actions.REVIVE)
    return clicks


def _unit(picture: Picture, s: TerakhState, tile: int, at: Point, radius: float) -> None:
    """An Inka is a square on Guard and a disc when Ready, an Idol a hexagon, an Elder a diamond."""
    unit, owner = s.tiles[tile].unit, s.tiles[tile].owner
    shapes: dict[Unit, Box | Disc | Polygon] = {
        Unit.GUARD: Box.around(at, radius * 1.5, radius * 1.5, 3),
        Unit.READY: Disc(at, radius * 0.85),
        Unit.IDOL: Polygon.regular(at, radius * 1.1, 6, 30),
        Unit.ELDER: Polygon.regular(at, radius * 1.2, 4),
    }
    fill = colours.SEATS[owner]
    picture.draw(shapes[unit], fill, colours.INK, 1.5)
    name = IDOL_SIGNS[orb_held_on(s, tile)] if unit == Unit.IDOL else unit.name[0]
    ink, width = colours.ink_on(fill), radius * 1.8
    picture.write(f"{owner}{name}", at, radius * 0.75, ink, bold=True, align="middle", width=width)


def _player(picture: Picture, s: TerakhState, box: Box, owner: int, seat: int) -> None:
    player, level = s.players[owner], box.y + 18
    facts = [text.belongings(player) if player.hit_points else "out"]
    facts += [text.idol(s, clan) for clan in Clan if holds(s, owner, s.orbs[clan])]
    name = f"Seat {owner}, {title(player.clan)}: {counted(player.hit_points, 'hit point')}"
    picture.panel(box, is_active=is_deciding(s, owner), about="\n".join([name, *facts]))
    picture.token(owner, (box.x + 20, level))
    picture.write(title(player.clan) + " (you)" * (owner == seat), (box.x + 38, level), 16)
    for point in range(HIT_POINTS):
        pip = Disc((box.right - 16 * (HIT_POINTS - point), level), 6)
        picture.draw(pip, colours.RED if point < player.hit_points else "none", colours.RED)
    picture.paragraph("\n".join(facts), Box(box.x + 10, box.y + 34, box.width - 20, 56), 14)


def _deck(s: TerakhState) -> str:
    public = [title(card) for card in s.deck.cards[s.deck.hidden : s.deck.size]]
    if len(public) > 2 * _ENDS_SHOWN:
        public[_ENDS_SHOWN:-_ENDS_SHOWN] = [f"{len(public) - 2 * _ENDS_SHOWN} more"]
    return f"Deck, from the top: {', '.join([f'{s.deck.hidden} hidden', *public])}"


def _hand(picture: Picture, s: TerakhState, t: Tables, seat: int) -> None:
    hand = s.players[seat].hand
    cards = [Card(card) for card in HAND_CARDS if hand[card]]
    for card, box in zip(cards, HAND.grid(max(len(cards), 8), gap=6), strict=False):
        rune = t.runes[card]
        fill = colours.WHITE if rune == Rune.NONE else colours.tint(RUNE_COLOURS[rune], 0.3)
        name = title(card) + f" x{hand[card]}" * (hand[card] > 1)
        words = text.reminder(s, t, seat, card)
        picture.draw(
            box, fill, colours.MUTED, actions=[actions.CAST[card]], about=f"{name}\n{words}"
        )
        picture.write(name, (box.x + 6, box.y + 14), 14, bold=True, width=box.width - 12)
        picture.paragraph(words, Box(box.x + 6, box.y + 26, box.width - 12, box.height - 30), 14)
