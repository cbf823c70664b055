"""What everyone sees of each player."""

from tabletop_envs.core import is_deciding, seats_from
from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import listed
from tabletop_envs.games.terraforming_mars import actions, text
from tabletop_envs.games.terraforming_mars.config import MarsConfig
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, CORPORATIONS
from tabletop_envs.games.terraforming_mars.picture.cards import about_played, draw_played
from tabletop_envs.games.terraforming_mars.picture.signs import RESOURCE_FILLS
from tabletop_envs.games.terraforming_mars.rules.scoring import Points, count_points, total_points
from tabletop_envs.games.terraforming_mars.state import MarsState, Zone, hand_size
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Resource, word

_CONVERSIONS = {Resource.PLANTS: actions.CONVERT_PLANTS, Resource.HEAT: actions.CONVERT_HEAT}


def draw_players(picture: Picture, box: Box, s: MarsState, config: MarsConfig, seat: int) -> None:
    for owner, panel in enumerate(box.grid(1, s.num_players, gap=6)):
        picture.panel(panel, is_active=is_deciding(s, owner))
        _heading(
            picture, Box(panel.x + 4, panel.y + 4, panel.width - 8, 24), s, config, owner, seat
        )
        row = Box(panel.x + 8, panel.y + 30, panel.width - 16, 36, 4)
        for resource, cell in zip(Resource, row.grid(len(Resource), gap=4), strict=True):
            _resource(picture, cell, s, owner, resource, is_own=owner == seat)
        _tableau(
            picture, Box(row.x, row.bottom + 4, row.width, panel.height - 72), s, config, owner
        )


def _heading(
    picture: Picture, box: Box, s: MarsState, config: MarsConfig, owner: int, seat: int
) -> None:
    player, level, places = s.players[owner], box.centre[1], seats_from(s, seat, owner)
    corporation = (
        "" if player.corporation == NO_CARD else about_played(s, config, owner, player.corporation)
    )
    picture.draw(box, colours.WHITE, actions=[actions.TARGET[places]], about=corporation)
    picture.token(owner, (box.x + 14, level), 10)
    figures = f"TR {player.rating} · score {total_points(s, owner)} · hand {hand_size(s, owner)}"
    used = picture.write(figures, (box.right - 4, level), 15, bold=True, align="end")
    corner = Box(box.right - used - 8, box.y, used + 8, box.height)
    picture.draw(corner, about=_about_score(s, owner))
    name = f"Seat {owner}" if player.corporation == NO_CARD else CARD_NAMES[player.corporation]
    notes = [f"+{places}" if places else "you"]
    notes += ["first"] * (owner == s.first_player) + ["passed"] * player.has_passed
    picture.write(
        f"{name} ({', '.join(notes)})", (box.x + 30, level), 15, width=box.width - used - 44
    )


def _about_score(s: MarsState, owner: int) -> str:
    points = Points()
    total = count_points(s, owner, points)
    parts = {part.replace("rating", "TR"): getattr(points, part) for part in Points._kind.fields}
    sources = listed(f"{part} {value}" for part, value in parts.items() if value)
    return f"Seat {owner}'s score: {total}\n{sources}.\nCards in hand: {hand_size(s, owner)}."


def _resource(
    picture: Picture, box: Box, s: MarsState, owner: int, resource: Resource, *, is_own: bool
) -> None:
    player, fill = s.players[owner], RESOURCE_FILLS[resource]
    uses = [actions.RESOURCE[resource]]
    uses += [_CONVERSIONS[resource]] if resource in _CONVERSIONS else []
    stock, production = player.stock[resource], player.production[resource]
    about = f"Seat {owner}'s {word(resource)}: {stock}\nProduction: {production:+} a generation."
    picture.draw(box, colours.tint(fill, 0.2), actions=uses if is_own else None, about=about)
    picture.draw(Box(box.x, box.y, 5, box.height, 2), fill)
    picture.write(word(resource), (box.x + 10, box.y + 9), 13, colours.MUTED)
    level = box.y + 26
    picture.write(stock, (box.x + 10, level), 18, bold=True, width=40)
    picture.write(f"{production:+}", (box.right - 5, level), 16, align="end", width=28)


def _tableau(picture: Picture, box: Box, s: MarsState, config: MarsConfig, owner: int) -> None:
    tags = text.tags_of(s, owner) or "none"
    played = [card for card in text.cards_in(s, Zone.TABLE + owner) if card not in CORPORATIONS]
    pile, line = Box(box.right - 84, box.y, 84, 18, 4), Box(box.x, box.y, box.width - 88, 18, 4)
    picture.draw(line, about=f"Seat {owner}'s tags\n{tags}")
    picture.write(f"Tags: {tags}", (box.x, line.centre[1]), 14, width=line.width)
    if played:
        about = "\n\n".join(about_played(s, config, owner, card) for card in played)
        picture.label(f"{len(played)} played", pile, colours.PAPER, 13, colours.RULE, about=about)
        draw_played(
            picture, Box(box.x, box.y + 21, box.width, box.height - 21), s, config, owner, played
        )
