"""Cards: a seat's own in full, and the played ones of all seats as chips."""

import math
import re

from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.games.terraforming_mars import actions, text
from tabletop_envs.games.terraforming_mars.card_sets import contains
from tabletop_envs.games.terraforming_mars.config import MarsConfig
from tabletop_envs.games.terraforming_mars.content.card import Card
from tabletop_envs.games.terraforming_mars.content.catalog import CATALOG, PROJECTS
from tabletop_envs.games.terraforming_mars.rules.money import card_price
from tabletop_envs.games.terraforming_mars.rules.research import card_for_sale
from tabletop_envs.games.terraforming_mars.state import MarsState, Zone
from tabletop_envs.games.terraforming_mars.tables import ACTION_CARDS
from tabletop_envs.games.terraforming_mars.terms import Kind, Op, word

_FILLS = {
    Kind.AUTOMATED: colours.GREEN,
    Kind.ACTIVE: colours.BLUE,
    Kind.EVENT: colours.RED,
    Kind.CORPORATION: colours.INK,
    Kind.PRELUDE: colours.PINK,
}
_ZONES = {Zone.OFFER: "on offer", Zone.ASIDE: "picked", Zone.HAND: "in hand", Zone.TABLE: "in play"}
#: Columns and rows. The first that holds all the cards is used, and the last holds any hand.
_GRIDS = (
    (5, 2),
    (6, 2),
    (7, 2),
    (8, 2),
    (7, 3),
    (8, 3),
    (9, 3),
    (9, 4),
    (10, 5),
    (12, 8),
    (16, 14),
    (26, 16),
)
_USES = dict(zip(ACTION_CARDS, actions.USE, strict=True))
_PART = re.compile(r"(?<=[.)]) (?=[A-Z][\w ]+: )")
_CHIP_HEIGHT = 19
_NAMED_CHIP_WIDTHS = 128, 102, 84, 63


def about_card(card: Card, notes: list[str]) -> str:
    """Its name, where it is, and each part of its text."""
    facts, *parts = _PART.split(card.description)
    return "\n".join([f"{card.name} {facts}", *parts, ", ".join(notes).capitalize() + "."])


def about_played(s: MarsState, config: MarsConfig, owner: int, card: int) -> str:
    _, *notes = _notes(s, config, owner, card, Zone.TABLE)
    return about_card(config.cards[card], [f"played by seat {owner}", *notes])


def draw_played(
    picture: Picture, box: Box, s: MarsState, config: MarsConfig, owner: int, cards: list[int]
) -> None:
    """A chip for each, with its name if there is room, after the number of tokens on it."""
    rows = max(1, int(box.height // _CHIP_HEIGHT))
    needed = math.ceil(len(cards) / rows)
    named = [count for width in _NAMED_CHIP_WIDTHS if (count := int(box.width // width)) >= needed]
    columns = named[0] if named else max(needed, int(box.width // 32))
    cells = box._replace(height=rows * _CHIP_HEIGHT, radius=3).grid(columns, rows, gap=2)
    for card, cell in zip(cards, cells, strict=False):
        fill, about = (
            colours.tint(_FILLS[CATALOG[card].kind], 0.3),
            about_played(s, config, owner, card),
        )
        picture.draw(cell, fill, actions=_clicks(card), about=about)
        name = CATALOG[card].name
        if not named:
            name = "".join(part[0] for part in name.split()[:2])
        if CATALOG[card].holds:
            name = f"{s.cards.tokens[card]}·{name}"
        picture.write(name, cell.centre, 13, align="middle", width=cell.width - 4)


def _clicks(card: int) -> list[int]:
    uses = [actions.PLAY[card]] * (CATALOG[card].kind is not Kind.CORPORATION)
    return [actions.CHOOSE[card], *uses, *([_USES[card]] if card in _USES else [])]


def draw_cards(picture: Picture, box: Box, s: MarsState, config: MarsConfig, seat: int) -> None:
    """Those on offer, those in the hand, and those in play that still act."""
    cards = [
        (card, zone)
        for zone in _ZONES
        for card in reversed(text.cards_in(s, zone + seat))
        if zone != Zone.TABLE or CATALOG[card].kind in (Kind.ACTIVE, Kind.CORPORATION)
    ]
    columns, rows = next(grid for grid in _GRIDS if grid[0] * grid[1] >= len(cards))
    cells = box.grid(columns, rows, gap=6 if rows < 8 else 2)
    for (card, zone), cell in zip(cards, cells, strict=False):
        _card(picture, cell, s, config, seat, card, zone)


def _card(
    picture: Picture, box: Box, s: MarsState, config: MarsConfig, seat: int, card: int, zone: Zone
) -> None:
    """A card that is too low for all of it loses its rules first, and then its notes."""
    declared, fill = config.cards[card], _FILLS[CATALOG[card].kind]
    is_for_sale = s.player == seat and s.task.step.op == Op.BUY and card == card_for_sale(s, seat)
    notes = _notes(s, config, seat, card, zone)
    about = (
        about_played(s, config, seat, card)
        if zone == Zone.TABLE
        else about_card(config.cards[card], notes)
    )
    ground = colours.tint(fill, 0.12) if zone == Zone.TABLE else colours.WHITE
    edge = (colours.INK, 4) if is_for_sale else (colours.RULE, 1)
    picture.draw(
        box, ground, *edge, actions=[actions.BUY] if is_for_sale else _clicks(card), about=about
    )
    size = 17 if box.height > 100 else 13
    band = Box(box.x + 3, box.y + 2, box.width - 6, min(size + 7, box.height - 4), 4)
    picture.label(declared.name, band, fill, size)
    left, width = box.x + 7, box.width - 14
    if box.height >= 38:
        level = band.bottom + size * 0.7
        picture.write(" · ".join(notes), (left, level), size - 1, bold=True, width=width)
    if box.height >= 60:
        top = band.bottom + size * 1.3
        picture.paragraph(_rules(declared, zone), Box(left, top, width, box.bottom - top - 2), size)


def _rules(card: Card, zone: Zone) -> str:
    """Once a card is in play, only its action and its lasting effects matter."""
    if zone == Zone.TABLE:
        parts = {
            "Action": card.action.text,
            "Effect": "; ".join(part.text for part in card.lasting),
        }
        return " ".join(f"{label}: {words}." for label, words in parts.items() if words)
    tags = ", ".join(map(word, card.tags))
    return f"[{tags}]" * bool(tags) + card.description.partition(")")[2]


def _notes(s: MarsState, config: MarsConfig, seat: int, card: int, zone: Zone) -> list[str]:
    declared = config.cards[card]
    notes = ["to buy" if contains(s.cards.wanted, card) else _ZONES[zone]]
    if zone == Zone.TABLE:
        count = s.cards.tokens[card]
        notes += [f"{count} {word(declared.holds, count)}"] * bool(declared.holds)
        return notes + ["used"] * contains(s.cards.used, card)
    if card in PROJECTS:
        return [*notes, f"costs {card_price(s, seat, card)} mc"]
    return [
        *notes,
        "prelude" if declared.kind is Kind.PRELUDE else f"starts with {declared.cost} mc",
    ]
