"""The game in words, for a person to play from."""

import textwrap
from collections.abc import Iterable

from tabletop_envs.core import has, is_over, seat_after
from tabletop_envs.core.words import seat_name, those_that_apply
from tabletop_envs.games.terraforming_mars.card_sets import as_integer, contains
from tabletop_envs.games.terraforming_mars.config import MarsConfig
from tabletop_envs.games.terraforming_mars.content import goals, standard
from tabletop_envs.games.terraforming_mars.content.catalog import (
    CARD_NAMES,
    CATALOG,
    CORPORATIONS,
    PROJECTS,
)
from tabletop_envs.games.terraforming_mars.content.maps import (
    HEX_POINTS,
    HEX_SIGNS,
    ROW_LENGTHS,
    hex_name,
)
from tabletop_envs.games.terraforming_mars.modules.colonies.text import (
    describe_colonies,
)
from tabletop_envs.games.terraforming_mars.modules.turmoil.text import describe_senate
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate, parameter_value
from tabletop_envs.games.terraforming_mars.rules.generation import solo_generations
from tabletop_envs.games.terraforming_mars.rules.goals import (
    AWARD_COSTS,
    MILESTONE_COST,
    MOST_GOALS,
    awards_funded,
    goals_in_play,
    milestone_threshold,
    milestones_claimed,
)
from tabletop_envs.games.terraforming_mars.rules.money import card_price
from tabletop_envs.games.terraforming_mars.rules.scoring import (
    SOLO_RATING_GOAL,
    total_points,
)
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_GOALS
from tabletop_envs.games.terraforming_mars.rules.turn import BUFFER_GAS, has_project, project_price
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Zone,
    hand_size,
    is_solo,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import AWARD_NAMES, AWARDS, MILESTONE_NAMES
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    NO_HEX,
    NOBODY,
    Kind,
    Module,
    Parameter,
    Resource,
    Tag,
    Tile,
    word,
)
from tabletop_envs.games.terraforming_mars.text_decision import decision

WIDTH = 120
_CELL = 10
_TILE_SIGNS = {Tile.OCEAN: "OCEAN", Tile.GREENERY: "GREEN", Tile.CITY: "CITY", Tile.SPECIAL: "SPEC"}
_KEY = (
    "Free hexes: . land, ^ volcanic, ~ for oceans, # for Noctis City; s steel, t titanium, p plant,"
    " h heat, c card, o an ocean for 6 mc; ! claimed by. A tile shows its owner (n: neutral)."
)


def describe(s: MarsState, config: MarsConfig, seat: int) -> str:
    lines = [_headline(s), *_map(s), _KEY, *_goals(s), _projects(s, seat)]
    if uses(s, Module.TURMOIL):
        lines += describe_senate(s)
    if uses(s, Module.COLONIES):
        lines += describe_colonies(s, seat)
    for places in range(1, s.num_players + 1):
        lines += _player(s, config, seat_after(s, seat, places), seat)
    lines += _cards_of_others(s, seat) + _private_cards(s, config, seat)
    if not is_over(s):
        lines += decision(s, config, seat)
    return "\n".join(_wrapped(line) for line in lines)


def _wrapped(line: str) -> str:
    return textwrap.fill(line, WIDTH, subsequent_indent="      ", break_on_hyphens=False)


def tracks_in_play(s: MarsState) -> list[Parameter]:
    return [track for track in Parameter if track != Parameter.VENUS or uses(s, Module.VENUS)]


def _headline(s: MarsState) -> str:
    values = [f"{word(t)} {parameter_value(s, t)} of {TRACK_GOALS[t]}" for t in tracks_in_play(s)]
    last = f" of {solo_generations(s)}" if is_solo(s) else ""
    goal = f" Goal: TR {SOLO_RATING_GOAL}." * has_project(s, BUFFER_GAS)
    return (
        f"Terraforming Mars on {word(s.variant.map).title()}. Generation {s.generation}{last},"
        f" {word(s.phase)} phase: {', '.join(values)}.{goal}"
    )


def _map(s: MarsState) -> list[str]:
    rows = ["" for _ in ROW_LENGTHS]
    for hex_, (row, x) in enumerate(HEX_POINTS):
        column = (x + len(ROW_LENGTHS) - 1) * _CELL // 2
        rows[row] = rows[row].ljust(column) + f"{hex_name(hex_)} {_hex(s, hex_)}"
    return rows


def holder(sets: Iterable[int], hex_: int) -> int:
    """Which of some sets of hexes has this one."""
    return next((index for index, hexes in enumerate(sets) if has(hexes, hex_)), NOBODY)


def _hex(s: MarsState, hex_: int) -> str:
    tile = Tile(holder(s.board.tiles, hex_))
    owner, claim = holder(s.board.owned, hex_), holder(s.board.claimed, hex_)
    if tile is Tile.NONE:
        return HEX_SIGNS[s.variant.map][hex_] + f"!{claim}" * (claim != NOBODY)
    return _TILE_SIGNS[tile] + {NOBODY: "", NEUTRAL: "n"}.get(owner, str(owner))


def milestone_price(s: MarsState) -> str:
    return "closed" if milestones_claimed(s) == MOST_GOALS else f"{MILESTONE_COST} mc"


def award_price(s: MarsState) -> str:
    funded = awards_funded(s)
    return "closed" if funded == MOST_GOALS else f"{AWARD_COSTS[funded]} mc"


def _goals(s: MarsState) -> list[str]:
    milestones, awards = [], []
    for goal in goals_in_play(s):
        name, owner = MILESTONE_NAMES[goal], s.milestones[goal]
        needs = f"{goals.MILESTONES[name].amount.text} >= {milestone_threshold(s, goal)}"
        milestones.append(f"{name} ({needs if owner == NOBODY else f'claimed by seat {owner}'})")
        name, funded = AWARD_NAMES[goal], "FUNDED, " * s.funded[goal]
        values = "/".join(str(evaluate(s, AWARDS[goal], seat)) for seat in range(s.num_players))
        awards.append(f"{name} ({funded}{goals.AWARDS[name].text.removeprefix('your ')} {values})")
    if not milestones:
        return []
    return [
        f"Milestones ({milestone_price(s)}): {', '.join(milestones)}",
        f"Awards ({award_price(s)}): {', '.join(awards)}",
    ]


def _projects(s: MarsState, seat: int) -> str:
    projects = [
        f"{name} {project_price(s, seat, project)} ({declared.effect.text})"
        for project, (name, declared) in enumerate(standard.STANDARD_PROJECTS.items())
        if has_project(s, project)
    ]
    return f"Standard projects: {', '.join(projects)}"


def cards_in(s: MarsState, place: int) -> list[int]:
    return [card for card, where in enumerate(s.cards.place) if where == place]


def tags_of(s: MarsState, seat: int) -> str:
    tags = s.players[seat].tableau.tags
    return ", ".join(f"{word(tag)} {tags[tag]}" for tag in Tag if tags[tag])


def _player(s: MarsState, config: MarsConfig, seat: int, viewer: int) -> list[str]:
    player = s.players[seat]
    corporation = "" if player.corporation == NO_CARD else CARD_NAMES[player.corporation]
    notes = {
        corporation: bool(corporation),
        f"TR {player.rating}": True,
        "TR has risen this generation": player.rating_raised,
        f"score {total_points(s, seat)}": True,
        f"{hand_size(s, seat)} in hand": True,
        "first player": seat == s.first_player,
        "passed": player.has_passed,
        f"next card costs {player.next_discount} less": player.next_discount,
        f"next card has {player.next_leeway} leeway": player.next_leeway,
    }
    title = f"{seat_name(seat, viewer)}: "
    lines = [title + those_that_apply(notes)]
    stocks = (f"{word(r)} {player.stock[r]} ({player.production[r]:+})" for r in Resource)
    lines.append("  " + ", ".join(stocks))
    if tags := tags_of(s, seat):
        lines.append(f"  Tags: {tags}")
    played = cards_in(s, Zone.TABLE + seat)
    explained = [
        card
        for card in played
        if card in CORPORATIONS or (seat == viewer and CATALOG[card].kind is Kind.ACTIVE)
    ]
    if others := [label(s, card) for card in played if card not in explained]:
        lines.append("  Played: " + ", ".join(others))
    return lines + [f"  {label(s, card)} {config.cards[card].description}" for card in explained]


def label(s: MarsState, card: int) -> str:
    hex_, count = s.cards.hex[card], s.cards.tokens[card]
    notes = {
        f"{count} {word(CATALOG[card].holds, count)}": CATALOG[card].holds,
        f"hex {hex_name(hex_)}": hex_ != NO_HEX,
        "used": contains(s.cards.used, card),
    }
    text = those_that_apply(notes)
    return CARD_NAMES[card] + f" [{text}]" * bool(text)


def _cards_of_others(s: MarsState, seat: int) -> list[str]:
    """The projects that the seat has passed on or has seen dug up, as in its observation."""
    suspected, held = s.cards.suspected[seat], 0
    for places in range(1, s.num_players):
        for zone in (Zone.HAND, Zone.OFFER, Zone.ASIDE):
            held |= as_integer(suspected[zone + seat_after(s, seat, places)])
    held &= ~as_integer(suspected[Zone.DECK])
    names = ", ".join(CARD_NAMES[card] for card in PROJECTS if has(held, card))
    return [f"Gone to other players, who may still hold them: {names}"] * bool(names)


def _private_cards(s: MarsState, config: MarsConfig, seat: int) -> list[str]:
    lines = []
    for title, zone in (("Your hand", Zone.HAND), ("Picked", Zone.ASIDE), ("On offer", Zone.OFFER)):
        cards = cards_in(s, zone + seat)
        lines += [f"{title}:"] * bool(cards)
        for card in reversed(cards):
            price = card_price(s, seat, card)
            note = f" [now {price} mc]" * (card in PROJECTS and price != config.cards[card].cost)
            note += " [to buy]" * contains(s.cards.wanted, card)
            lines.append(f"  {CARD_NAMES[card]}{note} {config.cards[card].description}")
    return lines
