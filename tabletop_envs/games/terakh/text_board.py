"""The board, drawn with letters."""

from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.board import lies_on, orb_held_on, panel_of
from tabletop_envs.games.terakh.layouts import Cells, points_up, tile_cells
from tabletop_envs.games.terakh.state import PANEL_TILES, Rune, TerakhState, Unit
from tabletop_envs.games.terakh.tables import PORTAL

#: By clan.
IDOL_SIGNS = "Gdn", "Hyd", "Kpr", "Rgr", "Shd", "Sor"
KEY = (
    "A unit is its seat and Grd (Guard), Rdy (Ready), ELD (Elder) or an Idol's short name.\n"
    "* is a loose Orb, () a portal, and aq, vi and in are the runes aqua, vitale and infernal."
)
_LINES = 4
_UNITS = {Unit.GUARD: "Grd", Unit.READY: "Rdy", Unit.ELDER: "ELD"}


def draw_board(s: TerakhState, panels: Cells) -> list[str]:
    canvas: dict[tuple[int, int], str] = {}

    def write(line: int, middle: int, text: str) -> None:
        for offset, letter in enumerate(text, middle - len(text) // 2):
            canvas[line, offset] = letter

    cells = [cell for panel in panels for cell in tile_cells(panel)]
    for tile, cell in enumerate(cells):
        top, middle = cell[0] * _LINES, cell[1] * _LINES
        mark, name, pieces = f"{_mark(s, tile):2}", f"{tile_name(tile):^4}", _pieces(s, tile)
        if points_up(cell):
            for line, text in enumerate(["", mark, name, f"{pieces:_^6}"]):
                write(top + line, middle, f"/{text}\\")
        else:
            for line, text in enumerate([f"{pieces:^6}", name, mark, ""]):
                write(top + line, middle, f"\\{text}/")
            if (cell[0] - 1, cell[1]) not in cells:
                write(top - 1, middle, "_" * (2 * _LINES - 2))
    lines, columns = (range(min(axis), max(axis) + 1) for axis in zip(*canvas, strict=True))
    return ["".join(canvas.get((y, x), " ") for x in columns).rstrip() for y in lines]


def _mark(s: TerakhState, tile: int) -> str:
    runes = list(s.runes[panel_of(tile)])
    if tile in runes:
        return Rune(runes.index(tile)).name[:2].lower()
    return "()" if tile % PANEL_TILES == PORTAL else ""


def _pieces(s: TerakhState, number: int) -> str:
    tile, loose = s.tiles[number], "*" * any(lies_on(orb, number) for orb in s.orbs)
    if tile.unit == Unit.NONE:
        return loose
    unit = IDOL_SIGNS[orb_held_on(s, number)] if tile.unit == Unit.IDOL else _UNITS[tile.unit]
    return f"{tile.owner}{unit}{loose}"
