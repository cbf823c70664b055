"""A seat's own cards: those on offer, those in its hand, and those in play that still act."""

from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.games.terraforming_mars import actions, text
from tabletop_envs.games.terraforming_mars.card_sets import contains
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
_GRIDS = (7, 2), (8, 2), (7, 3), (8, 3), (9, 3), (9, 4), (10, 5), (12, 8), (16, 14), (26, 16)
_USES = dict(zip(ACTION_CARDS, actions.USE, strict=True))


def draw_cards(picture: Picture, box: Box, s: MarsState, seat: int) -> None:
    cards = [
        (card, zone)
        for zone in _ZONES
        for card in reversed(text.cards_in(s, zone + seat))
        if zone != Zone.TABLE or CATALOG[card].kind in (Kind.ACTIVE, Kind.CORPORATION)
    ]
    columns, rows = next(grid for grid in _GRIDS if grid[0] * grid[1] >= len(cards))
    cells = box.grid(columns, rows, gap=6 if rows < 8 else 2)
    for (card, zone), cell in zip(cards, cells, strict=False):
        _card(picture, cell, s, seat, card, zone)


def _card(picture: Picture, box: Box, s: MarsState, seat: int, card: int, zone: Zone) -> None:
    """A card that is too low for all of it loses its rules first, and then its notes."""
    declared, fill = CATALOG[card], _FILLS[CATALOG[card].kind]
    is_for_sale = s.player == seat and s.task.step.op == Op.BUY and card == card_for_sale(s, seat)
    uses = [actions.CHOOSE[card]] + [actions.PLAY[card]] * (declared.kind is not Kind.CORPORATION)
    uses += [_USES[card]] if card in _USES else []
    ground = colours.tint(fill, 0.12) if zone == Zone.TABLE else colours.WHITE
    edge = (colours.INK, 4) if is_for_sale else (colours.RULE, 1)
    picture.draw(box, ground, *edge, actions=[actions.BUY] if is_for_sale else uses)
    band = Box(box.x + 3, box.y + 2, box.width - 6, min(20, box.height - 4), 4)
    picture.label(declared.name, band, fill, 13)
    left, width = box.x + 7, box.width - 14
    if box.height >= 38:
        notes = " · ".join(_notes(s, seat, card, zone))
        picture.write(notes, (left, box.y + 31), 12, bold=True, width=width)
    if box.height >= 60:
        picture.paragraph(_rules(declared, zone), Box(left, box.y + 39, width, box.height - 41), 13)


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


def _notes(s: MarsState, seat: int, card: int, zone: Zone) -> list[str]:
    declared, notes = CATALOG[card], ["to buy" if contains(s.cards.wanted, card) else _ZONES[zone]]
    if zone == Zone.TABLE:
        count = s.cards.tokens[card]
        notes += [f"{count} {word(declared.holds, count)}"] * bool(declared.holds)
        return notes + ["used"] * contains(s.cards.used, card)
    if card in PROJECTS:
        return [*notes, f"{card_price(s, seat, card)} mc", word(declared.kind)]
    return [
        *notes,
        "prelude" if declared.kind is Kind.PRELUDE else f"starts with {declared.cost} mc",
    ]
