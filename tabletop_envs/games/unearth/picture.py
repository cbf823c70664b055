"""Unearth as a picture: the Ruins with their dice, the Wonders, the tableaus and the hand."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from tabletop_envs.core import Config, Status, has, is_deciding, is_over, seats_from
from tabletop_envs.core.drawing import Box, Picture, Point, Polygon, Shape
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import counted, listed, title
from tabletop_envs.games.unearth import scoring, text
from tabletop_envs.games.unearth.actions import DIE_NAMES, FIRST_ACTION
from tabletop_envs.games.unearth.claims import NOBODY, leader
from tabletop_envs.games.unearth.components import (
    CITY_OF_ASH,
    CITY_OF_GOLD,
    DICE,
    GREATER,
    LESSER,
    PER_COLOUR,
    RUIN_COLOURS,
    RUIN_NAMES,
    SIZE_OF,
    SIZES,
    Card,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import CENTRE, HEX_NAMES, PLACES
from tabletop_envs.games.unearth.rings import FORMULAS
from tabletop_envs.games.unearth.rules import EXTRA_WONDERS, SITES_FOR_TWO
from tabletop_envs.games.unearth.state import (
    HOME,
    NO_RUIN,
    SITES,
    Content,
    Phase,
    Player,
    Tables,
    UnearthState,
)
from tabletop_envs.games.unearth.tableau import hexes_on_offer, tokens_of

RUINS = Box(12, 40, 1256, 182)
DISPLAY = Box(12, 230, 1256, 72)
PLAYERS = Box(12, 310, 1256, 410)
HAND = Box(12, 760, 1256, 78)

_RUIN_FILLS = colours.GREEN, "#7b4f9d", "#f7c59f", "#8d939b", "#9fdbe6"
_CITY_FILLS = {CITY_OF_GOLD: colours.YELLOW, CITY_OF_ASH: colours.INK}
_STONE_FILLS = colours.RED, colours.YELLOW, colours.BLUE, colours.INK
_STONE_LETTERS = "RYBK"
_WONDER_FILL = colours.tint(colours.PINK, 0.25)


class _Chip(NamedTuple):
    name: str
    fill: str
    about: str


def draw(s: UnearthState, config: Config[Tables], seat: int) -> Picture:
    picture = Picture(1280, 848)
    _supply(picture, s)
    for site, box in enumerate(RUINS.grid(SITES_FOR_TWO if s.num_players == 2 else SITES, gap=8)):
        _site(picture, box, s, site)
    _display(picture, s)
    for owner, box in enumerate(PLAYERS.grid(s.num_players, gap=8)):
        _player(picture, box, s, owner, seat)
    if not is_over(s):
        in_force = ", ".join(title(card) for card in Card if s.in_force[card])
        line = f"Seat {s.player} {text.decision(s)}." + f" In force: {in_force}." * bool(in_force)
        picture.write(line, (HAND.x, HAND.y - 19), 17, bold=True, width=HAND.width)
    _hand(picture, s, s.players[seat])
    return picture


def _offer(s: UnearthState, choices: dict[Phase, Iterable[int]]) -> list[int] | None:
    """What a click on a piece means now, from the choices that it stands for in each phase."""
    if s.phase not in choices:
        return None
    return [FIRST_ACTION[s.phase] + choice for choice in choices[s.phase]]


def _supply(picture: Picture, s: UnearthState) -> None:
    age = f"Ruins to come: {s.ruins_deck.bit_count()}"
    if s.age_has_ended:
        age = f"End of Age: {title(s.end_of_age)} ({text.age_effect(s, s.end_of_age)})"
    picture.write(age, (12, 21), 16, bold=True, width=690)
    lesser, greater = (sum(tokens_of(s.tokens, kinds)) for kinds in (LESSER, GREATER))
    piles = f"Delver deck {sum(s.deck)} · {lesser} Lesser and {greater} Greater tokens · Bag"
    picture.write(piles, (1058, 21), 14, colours.MUTED, align="end")
    for stone in Stone:
        _stone(picture, stone, (1080 + 52 * stone, 21), 12)
        picture.write(s.bag[stone], (1095 + 52 * stone, 21), 14)


def _ruin_fill(ruin: int) -> str:
    return _CITY_FILLS.get(ruin) or _RUIN_FILLS[ruin // PER_COLOUR]


def _about_ruin(s: UnearthState, ruin: int) -> str:
    if ruin in _CITY_FILLS:
        return f"It is worth {scoring.city_points(s.numbers, 1 << ruin)} points, and has no colour."
    worths = listed(scoring.colour_points((1 << count) - 1) for count in range(1, PER_COLOUR + 1))
    return (
        f"1 to {PER_COLOUR} {_kind(ruin)} Ruins are worth {worths} points, and each set of all the"
        f" colours {s.numbers.set_points} more."
    )


def _about_site(s: UnearthState, number: int) -> str:
    site = s.sites[number]
    first, total = leader(site.contest), site.contest.total
    needed = s.numbers.claim_values[site.ruin]
    stones = (f"{n} {stone.name.lower()}" for stone, n in zip(Stone, site.stones, strict=True) if n)
    return (
        f"Ruin {RUIN_NAMES[site.ruin]}, on site {number + 1}\n"
        f"Its dice total {total}, and at {needed} the highest die takes it."
        + f" Seat {first} leads." * (first != NOBODY)
        + f"\nStones: {listed(stones, 'none')}.\n{_about_ruin(s, site.ruin)}"
    )


def _site(picture: Picture, box: Box, s: UnearthState, site: int) -> None:
    ruin = s.sites[site].ruin
    if ruin == NO_RUIN:
        picture.draw(box, outline=colours.RULE, thickness=2, dashed=True)
        return
    rolls = range(site, SIZES * SITES, SITES)
    actions = _offer(s, {Phase.EXCAVATE: rolls, Phase.EXPEDITION_SITE: [site]})
    picture.draw(box, colours.WHITE, colours.RULE, actions=actions, about=_about_site(s, site))
    fill, level = _ruin_fill(ruin), box.y + 19
    picture.draw(Box(box.x + 4, box.y + 4, box.width - 8, 30, 4), fill)
    picture.write(RUIN_NAMES[ruin], (box.x + 14, level), 18, colours.ink_on(fill), bold=True)
    picture.write(
        f"site {site + 1}", (box.right - 14, level), 14, colours.ink_on(fill), align="end"
    )
    stones = [stone for stone in Stone for _ in range(s.sites[site].stones[stone])]
    is_source = s.players[s.player].dice[s.roll.die].site == site and not any(s.roll.drawn)
    for index, stone in enumerate(stones):
        actions = _offer(s, {Phase.TAKE_STONE: [stone]}) if is_source else None
        _stone(picture, stone, (box.x + 24 + 28 * index, box.y + 54), 15, actions)
    total, level = 0, box.y + 85
    for owner, player in enumerate(s.players[: s.num_players]):
        dice = [number for number, die in enumerate(player.dice) if die.site == site]
        total += sum(player.dice[number].value for number in dice)
        if dice:
            picture.token(owner, (box.x + 20, level), 8)
            for index, number in enumerate(dice):
                _die(picture, (box.x + 54 + 38 * index, level), s, owner, number)
            level += 27
    picture.write(
        f"{total} of {s.numbers.claim_values[ruin]}", (box.right - 12, box.y + 54), 18, align="end"
    )


def _die(picture: Picture, at: Point, s: UnearthState, owner: int, number: int) -> None:
    """The d4 is a triangle, a d6 is a square, and the d8 is a diamond."""
    die, size, fill = s.players[owner].dice[number], SIZE_OF[number], colours.SEATS[owner]
    x, y = at
    shapes: list[Shape] = [
        Polygon([(x, y - 14), (x + 16, y + 11), (x - 16, y + 11)]),
        Box.around(at, 23, 23, 4),
        Polygon([(x, y - 13), (x + 17, y), (x, y + 13), (x - 17, y)]),
    ]
    places = seats_from(s, s.player, owner)
    choices: dict[Phase, Iterable[int]] = {}
    if die.site != HOME:
        choices[Phase.TARGET_DIE] = [places * DICE + number]
        choices[Phase.NAME_VALUE] = [die.value - 1]
        choices[Phase.LIFT_DIE] = [] if places else [number]
    elif not places:
        choices[Phase.EXCAVATE] = range(size * SITES, (size + 1) * SITES)
        choices[Phase.EXPEDITION_DIE] = [size]
    place = "Free to roll." if die.site == HOME else f"On site {die.site + 1}: {die.value or '?'}."
    about = f"Seat {owner}'s {DIE_NAMES[number]}\n{place}"
    picture.draw(shapes[size], fill, colours.WHITE, actions=_offer(s, choices), about=about)
    face, height = (DIE_NAMES[number][:2], 11) if die.site == HOME else (die.value or "?", 15)
    picture.write(
        face, (x, y + 3 * (size == 0)), height, colours.ink_on(fill), bold=True, align="middle"
    )


def _stone(
    picture: Picture,
    stone: int,
    at: Point,
    radius: float,
    actions: list[int] | None = None,
    about: str = "",
) -> None:
    fill = _STONE_FILLS[stone]
    picture.draw(Polygon.regular(at, radius, 6), fill, colours.WHITE, actions=actions, about=about)
    picture.write(_STONE_LETTERS[stone], at, radius * 0.9, colours.ink_on(fill), align="middle")


def _card(
    picture: Picture, box: Box, name: str, effect: str, fill: str, actions: list[int] | None
) -> None:
    picture.draw(box, fill, colours.RULE, actions=actions, about=f"{name}\n{effect}")
    picture.write(name, (box.x + 8, box.y + 15), 15, bold=True, width=box.width - 16)
    picture.paragraph(effect, Box(box.x + 8, box.y + 26, box.width - 16, box.height - 27), 15)


def _display(picture: Picture, s: UnearthState) -> None:
    wonders = [wonder for wonder in Wonder if has(s.display, wonder)]
    for wonder, box in zip(
        wonders, DISPLAY.grid(s.num_players + EXTRA_WONDERS, gap=8), strict=False
    ):
        effect = f"Needs {FORMULAS[wonder][0]}.\n{text.wonder_effect(s, wonder)}"
        actions = _offer(s, {Phase.BUILD_WONDER: [wonder]})
        _card(picture, box, title(wonder), effect, _WONDER_FILL, actions)


def _hand(picture: Picture, s: UnearthState, player: Player) -> None:
    cards = [card for card in Card if player.hand[card]]
    if not cards:
        picture.write("You hold no Delver cards.", (HAND.x, HAND.y + 14), 14, colours.MUTED)
    for card, box in zip(cards, HAND.grid(max(7, len(cards)), gap=8), strict=False):
        name = title(card) + f" ({player.hand[card]})" * (player.hand[card] > 1)
        actions = _offer(s, {Phase.PLAY_CARD: [card]})
        _card(picture, box, name, text.CARD_EFFECTS[card], colours.WHITE, actions)


def _player(picture: Picture, box: Box, s: UnearthState, owner: int, seat: int) -> None:
    player, left = s.players[owner], box.x + 10
    is_open = owner == seat or s.status == Status.FINISHED
    picture.panel(box, is_active=is_deciding(s, owner))
    picture.token(owner, (box.x + 21, box.y + 20))
    places = seats_from(s, seat, owner)
    who = f"Seat {owner} ({f'player +{places}' if places else 'you'})"
    picture.write(who, (box.x + 39, box.y + 20), 15)
    points = (
        scoring.points(s.numbers, player) if is_open else scoring.public_points(s.numbers, player)
    )
    score = counted(points, "point") if is_open else f"{points} in the open"
    picture.write(score, (box.right - 10, box.y + 20), 15, bold=True, align="end")
    free = [number for number, die in enumerate(player.dice) if die.site == HOME]
    for index, number in enumerate(free):
        _die(picture, (left + 16 + 35 * index, box.y + 52), s, owner, number)
    cards = f"cards: {sum(player.hand)}"
    picture.write(cards, (box.right - 10, box.y + 52), 14, colours.MUTED, align="end")
    row = Box(left, box.y + 72, box.width - 20, 20, 4)
    top = _chips(picture, row, 58, owner, _ruins(s, player, is_open))
    top = _chips(picture, row._replace(y=top), 90, owner, _wonders(s, player, is_open))
    _tableau(picture, Box(left, top + 2, box.width - 20, box.bottom - top - 10), s, owner)


def _chips(picture: Picture, row: Box, width: float, owner: int, chips: list[_Chip]) -> float:
    """In as many rows as they need. Gives the level at which they end."""
    if not chips:
        return row.y
    columns = int(row.width // width)
    rows = math.ceil(len(chips) / columns)
    block = row._replace(height=rows * (row.height + 2) - 2)
    for (name, fill, about), cell in zip(chips, block.grid(columns, rows, gap=2), strict=False):
        picture.label(name, cell, fill, 12, about=f"Seat {owner}'s {about}")
    return block.bottom + 2


def _ruins(s: UnearthState, player: Player, is_open: bool) -> list[_Chip]:
    """A secret one has a star."""
    secret = scoring.ruins_of(player) & ~player.claimed
    shown = player.claimed | secret * is_open
    chips = [
        _Chip(
            f"{_kind(ruin)} {s.numbers.claim_values[ruin]}{'*' * has(secret, ruin)}",
            _ruin_fill(ruin),
            f"{'secret ' * has(secret, ruin)}Ruin {name}\n{_about_ruin(s, ruin)}",
        )
        for ruin, name in enumerate(RUIN_NAMES)
        if has(shown, ruin)
    ]
    hidden = _Chip("secret", colours.PAPER, "secret Ruin\nIt is shown and scored at the end.")
    return chips + [hidden] * (0 if is_open else secret.bit_count())


def _kind(ruin: int) -> str:
    return RUIN_NAMES[ruin].split()[-1] if ruin in _CITY_FILLS else RUIN_COLOURS[ruin // PER_COLOUR]


def _wonders(s: UnearthState, player: Player, is_open: bool) -> list[_Chip]:
    chips = [
        _Chip(title(wonder), _WONDER_FILL, f"{title(wonder)}\n{text.wonder_effect(s, wonder)}")
        for wonder in Wonder
        if has(player.wonders, wonder)
    ]
    for name, kinds in (("Lesser", LESSER), ("Greater", GREATER)):
        span = text.token_span(s.numbers, kinds)
        for kind in kinds:
            points = s.numbers.token_points[kind]
            about = f"{name} Wonder\nIt is worth {points if is_open else span} points."
            label = name + f" ({points})" * is_open
            chips += [_Chip(label, _WONDER_FILL, about)] * player.tokens[kind]
    return chips


def _tableau(picture: Picture, box: Box, s: UnearthState, owner: int) -> None:
    """The stones and the empty hexes next to them, as large as the box allows."""
    tableau = s.players[owner].tableau
    filled = {spot: content for spot, content in enumerate(tableau.hexes) if content}
    places = {
        spot: (math.sqrt(3) * (PLACES[spot][0] + PLACES[spot][1] / 2), 1.5 * PLACES[spot][1])
        for spot in sorted({CENTRE, *filled, *hexes_on_offer(tableau)})
    }
    xs, ys = zip(*places.values(), strict=True)
    radius = min(24, box.width / (max(xs) - min(xs) + 2), box.height / (max(ys) - min(ys) + 2))
    origin_x = box.centre[0] - radius * (min(xs) + max(xs)) / 2
    origin_y = box.centre[1] - radius * (min(ys) + max(ys)) / 2
    is_asked = owner == s.player and s.phase == Phase.PLACE_STONE
    for spot, (x, y) in places.items():
        at, content = (origin_x + radius * x, origin_y + radius * y), filled.get(spot)
        if content is None:
            actions = _offer(s, {Phase.PLACE_STONE: [spot]}) if is_asked else None
            picture.draw(Polygon.regular(at, radius - 1.5, 6), colours.PAPER, actions=actions)
            if is_asked:
                picture.write(HEX_NAMES[spot], at, radius * 0.7, colours.MUTED, align="middle")
        elif content == Content.WONDER:
            about = f"A Wonder of seat {owner}, on {HEX_NAMES[spot]}"
            picture.draw(Polygon.regular(at, radius, 6), _WONDER_FILL, colours.WHITE, about=about)
            picture.draw(Polygon.star(at, radius * 0.7, 5), colours.INK)
        else:
            about = f"A {Content(content).name.lower()} stone of seat {owner}, on {HEX_NAMES[spot]}"
            _stone(picture, content - Content.RED, at, radius, about=about)
