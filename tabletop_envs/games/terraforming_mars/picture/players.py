"""What everyone sees of each player."""

from tabletop_envs.core import is_deciding, seats_from
from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.games.terraforming_mars import actions, text
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, CORPORATIONS
from tabletop_envs.games.terraforming_mars.picture.signs import RESOURCE_FILLS
from tabletop_envs.games.terraforming_mars.rules.scoring import total_points
from tabletop_envs.games.terraforming_mars.state import MarsState, Zone, hand_size
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Resource, word

_CONVERSIONS = {Resource.PLANTS: actions.CONVERT_PLANTS, Resource.HEAT: actions.CONVERT_HEAT}


def draw_players(picture: Picture, box: Box, s: MarsState, seat: int) -> None:
    for owner, panel in enumerate(box.grid(1, s.num_players, gap=6)):
        picture.panel(panel, is_active=is_deciding(s, owner))
        _heading(picture, Box(panel.x + 4, panel.y + 4, panel.width - 8, 24), s, owner, seat)
        row = Box(panel.x + 8, panel.y + 30, panel.width - 16, 36, 4)
        for resource, cell in zip(Resource, row.grid(len(Resource), gap=4), strict=True):
            _resource(picture, cell, s, owner, resource, is_own=owner == seat)
        _tableau(picture, Box(row.x, row.bottom + 4, row.width, panel.height - 72), s, owner)


def _heading(picture: Picture, box: Box, s: MarsState, owner: int, seat: int) -> None:
    player, level, places = s.players[owner], box.centre[1], seats_from(s, seat, owner)
    picture.draw(box, colours.WHITE, actions=[actions.TARGET[places]])
    picture.token(owner, (box.x + 14, level), 10)
    figures = f"TR {player.rating} · score {total_points(s, owner)} · hand {hand_size(s, owner)}"
    used = picture.write(figures, (box.right - 4, level), 14, bold=True, align="end")
    name = f"Seat {owner}" if player.corporation == NO_CARD else CARD_NAMES[player.corporation]
    notes = [f"+{places}" if places else "you"]
    notes += ["first"] * (owner == s.first_player) + ["passed"] * player.has_passed
    picture.write(
        f"{name} ({', '.join(notes)})", (box.x + 30, level), 14, width=box.width - used - 44
    )


def _resource(
    picture: Picture, box: Box, s: MarsState, owner: int, resource: Resource, *, is_own: bool
) -> None:
    player, fill = s.players[owner], RESOURCE_FILLS[resource]
    uses = [actions.RESOURCE[resource]]
    uses += [_CONVERSIONS[resource]] if resource in _CONVERSIONS else []
    picture.draw(box, colours.tint(fill, 0.2), actions=uses if is_own else None)
    picture.draw(Box(box.x, box.y, 5, box.height, 2), fill)
    picture.write(word(resource), (box.x + 10, box.y + 9), 11, colours.MUTED)
    level = box.y + 25
    picture.write(player.stock[resource], (box.x + 10, level), 17, bold=True, width=40)
    picture.write(
        f"{player.production[resource]:+}", (box.right - 5, level), 14, align="end", width=28
    )


def _tableau(picture: Picture, box: Box, s: MarsState, owner: int) -> None:
    tags = text.tags_of(s, owner) or "none"
    picture.write(f"Tags: {tags}", (box.x, box.y + 8), 12, width=box.width)
    played = [card for card in text.cards_in(s, Zone.TABLE + owner) if card not in CORPORATIONS]
    if played and box.height > 36:
        names = ", ".join(text.label(s, card) for card in played)
        space = Box(box.x, box.y + 18, box.width, box.height - 18)
        picture.paragraph(f"Played ({len(played)}): {names}", space, 13, colours.MUTED)
