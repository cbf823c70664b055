"""Colonies: a panel for each tile, and the fleets."""

from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import listed
from tabletop_envs.games.terraforming_mars.actions import COLONY, TRADE
from tabletop_envs.games.terraforming_mars.content.colony_tiles import COLONY_TILES
from tabletop_envs.games.terraforming_mars.modules.colonies import text
from tabletop_envs.games.terraforming_mars.modules.colonies.state import TRACK_END
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import fleets_at_home
from tabletop_envs.games.terraforming_mars.modules.colonies.trading import fee_of
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import Colony, Resource, word

_FEWEST_PANELS = 6
_MARKER = colours.tint(colours.YELLOW, 0.55)


def draw_colonies(picture: Picture, box: Box, s: MarsState, seat: int) -> None:
    shown, row = text.shown_tiles(s), Box(box.x, box.y, box.width, box.height - 28)
    for colony, cell in zip(
        shown, row.grid(max(_FEWEST_PANELS, len(shown)), 1, gap=6), strict=False
    ):
        _tile(picture, cell, s, colony)
    buttons = Box(box.x, row.bottom + 5, 480, 23, 4)
    for action, cell in zip(TRADE, buttons.grid(len(TRADE), gap=6), strict=True):
        fee, resource = fee_of(s, seat, action)
        label = f"Trade for {fee} {word(Resource(resource))}"
        picture.label(label, cell, colours.WHITE, 12, colours.RULE, actions=[action])
    fleets = (f"{fleets_at_home(s, n)} of {s.colonies.fleets[n]}" for n in range(s.num_players))
    line = f"Fleets at home, by seat: {' / '.join(fleets)}"
    picture.write(line, (buttons.right + 14, buttons.centre[1]), 13)


def _about(s: MarsState, colony: Colony) -> str:
    tile, declared = s.colonies.tiles[colony], COLONY_TILES[colony]
    unit, incomes = text.income_track(colony)
    now = f"A trade now: {declared.incomes[tile.track].text or 'nothing'}."
    owners = listed((f"seat {owner}" for owner in tile.owners[: tile.colonies]), "none")
    return (
        f"{word(colony)}\n{now if tile.is_active else f'It is {text.status(s, colony)}.'}\n"
        f"Income in {unit}: {listed(incomes)}.\nBuilding: {declared.placement.text}.\n"
        f"Colony bonus: {declared.bonus.text}.\nColonies: {owners}."
        + f"\nSeat {tile.trader}'s fleet is here."
        * tile.has_fleet
    )


def _tile(picture: Picture, box: Box, s: MarsState, colony: Colony) -> None:
    tile, declared = s.colonies.tiles[colony], COLONY_TILES[colony]
    fill = colours.WHITE if tile.is_active else colours.PAPER
    clicks, about = [COLONY[colony]], _about(s, colony)
    picture.draw(box, fill, colours.RULE, dashed=not tile.is_in_play, actions=clicks, about=about)
    left, width, (unit, incomes) = box.x + 6, box.width - 12, text.income_track(colony)
    used = picture.write(word(colony), (left, box.y + 13), 13, bold=True)
    if tile.has_fleet:
        picture.token(tile.trader, (box.right - 14, box.y + 13), 8)
        picture.write(
            "fleet", (box.right - 25, box.y + 13), 11, align="end", width=width - used - 24
        )
    picture.write(f"Income in {unit}", (left, box.y + 29), 11, colours.MUTED, width=width)
    track = Box(left, box.y + 38, width, 20, 3).grid(TRACK_END + 1, gap=1)
    for position, (income, cell) in enumerate(zip(incomes, track, strict=True)):
        is_marked = tile.is_active and position == tile.track
        short = income if income.isdigit() else income[0].upper()
        edge = colours.INK if is_marked else colours.RULE
        picture.label(short, cell, _MARKER if is_marked else fill, 11, edge)
        if position < tile.colonies:
            picture.token(tile.owners[position], (cell.centre[0], cell.bottom + 10), 7.5)
    if not tile.is_active:
        note = "inactive" if tile.is_in_play else "not in play"
        picture.write(note, (left, box.y + 68), 11, bold=True, width=width)
    rules = f"Building: {declared.placement.text}. Bonus: {declared.bonus.text}."
    picture.paragraph(rules, Box(left, box.y + 77, width, box.height - 80), 14)
