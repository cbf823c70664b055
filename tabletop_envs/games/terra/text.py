"""Terra in words."""

from decimal import Decimal

from tabletop_envs.core import is_deciding
from tabletop_envs.core.words import seat_name
from tabletop_envs.games.terra.areas import AREAS, Area
from tabletop_envs.games.terra.bars import Figure
from tabletop_envs.games.terra.cards import Question
from tabletop_envs.games.terra.config import TerraConfig
from tabletop_envs.games.terra.rules import points_for
from tabletop_envs.games.terra.spots import spot_on
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    CORRECT_POINTS,
    FEWEST_MARKERS,
    NEAR_POINTS,
    BarAnswer,
    Face,
    Placed,
    TerraState,
)

REMINDER = (
    f"A marker on a correct area or space gives {CORRECT_POINTS} points, and one next to it "
    f"{NEAR_POINTS}. Any other goes to the pool; after each card you take one back, or enough to "
    f"hold {FEWEST_MARKERS}. Your first marker is compulsory, and a pass is final for the card."
)
COUNTRIES_NAMED = 3


def glossed(area: Area) -> str:
    held = [*area.countries, *(f"part of {country}" for country in area.parts_of)]
    named = ", ".join(held[:COUNTRIES_NAMED]) + ", ..." * (len(held) > COUNTRIES_NAMED)
    return area.name if named in ("", area.name) else f"{area.name} ({named})"


GAZETTEER = "\n".join(
    f"{title}: " + "; ".join(glossed(area) for area in AREAS if area.is_sea == is_sea) + "."
    for title, is_sea in (("Land areas", False), ("Seas, with their islands", True))
)


def describe(s: TerraState, config: TerraConfig, seat: int) -> str:
    lines = [f"Terra, {config.side} side. {REMINDER}"]
    if is_deciding(s, seat):
        lines.append(GAZETTEER)
    if s.cards_scored:
        lines += ["", *_last_card(s, config)]
    if s.cards_scored < CARDS_PER_GAME:
        lines += ["", *_card(s, config), *_belief(s, config, seat)]
    lines.append("")
    lines += [_player(s, config, other, seat) for other in range(s.num_players)]
    return "\n".join(lines)


def _card(s: TerraState, config: TerraConfig) -> list[str]:
    card, face = config.cards[s.dealt[s.cards_scored]], s.card.face
    return [
        f"Card {s.cards_scored + 1} of {CARDS_PER_GAME} ({face.difficulty.name.lower()}): "
        + card.topic,
        f"  Map: Where is it? {areas_correct(face)}. The compass shows the "
        f"{face.quarter.name.lower()} quarter of the world.",
        *(f"  {asked(question, config)}" for question in card.questions),
    ]


def areas_correct(face: Face) -> str:
    return "1 area is correct" if face.num_areas == 1 else f"{face.num_areas} areas are correct"


def figure_of(question: Question, answer: BarAnswer, config: TerraConfig) -> Figure:
    """The state's answer, in the question's unit."""
    return Figure(Decimal(repr(answer.figure)), question.answer.on(config.side).unit)


def asked(question: Question, config: TerraConfig) -> str:
    unit = question.answer.on(config.side).unit
    notes = [f"in {unit}"] * (unit not in ("year", "number"))
    notes += [f"as of {question.date}"] * bool(question.date)
    asked = f"{question.answer.bar.name.title()} bar: {question.text}"
    return f"{asked} ({', '.join(notes)})" if notes else asked


def _belief(s: TerraState, config: TerraConfig, seat: int) -> list[str]:
    mind, belief, face = config.tables.minds[seat], s.players[seat].belief, s.card.face
    if not mind.has_beliefs:
        return []
    spots = [belief.area, *map(spot_on, face.bars, belief.spaces)]
    return [
        f"  You believe: {'; '.join(spot_name(config, spot) for spot in spots)}. "
        f"Your noise is {mind.noise[face.difficulty].r:.3g} (0 is exact, 1 is no clue)."
    ]


def _last_card(s: TerraState, config: TerraConfig) -> list[str]:
    """The answers come from the state, so that a sampled world cannot give the true ones away."""
    card, scored = config.cards[s.dealt[s.cards_scored - 1]], s.last_card
    areas = scored.answers.areas[: scored.face.num_areas]
    lines = [
        f"Card {s.cards_scored} was: {card.topic}",
        f"  Map: {'; '.join(AREAS[area].name for area in areas)}",
    ]
    for question, answer in zip(card.questions, scored.answers.questions, strict=True):
        bar = question.answer.bar
        spaces = range(answer.low, answer.high + 1)
        result = " and ".join(spot_name(config, spot_on(bar, space)) for space in spaces)
        if not scored.answers.are_imagined:
            figure = figure_of(question, answer, config)
            result = f"{figure}, so {result}" + f" [{question.source}]" * bool(question.source)
        lines.append(f"  {question.text} {result}")
    for seat in range(s.num_players):
        spots = _spots(s.players[seat].last_placed)
        results = (f"{spot_name(config, spot)} +{points_for(scored, spot)}" for spot in spots)
        lines.append(f"  Seat {seat}: {'; '.join(results)}")
    return lines


def _player(s: TerraState, config: TerraConfig, seat: int, observer: int) -> str:
    player, mind = s.players[seat], config.tables.minds[seat]
    facts = [f"{player.score} points", f"{player.in_hand} in hand", f"{player.in_pool} in the pool"]
    facts += [f"knowledge {mind.knowledge:g}"] * mind.has_beliefs + ["passed"] * player.has_passed
    markers = "; ".join(spot_name(config, spot) for spot in _spots(player.placed))
    line = f"{seat_name(seat, observer)}: {', '.join(facts)}."
    return f"{line} On the board: {markers}." if markers else line


def _spots(placed: Placed) -> list[int]:
    return list(placed.spots[: placed.count])


def spot_name(config: TerraConfig, spot: int) -> str:
    assert config.action_names is not None
    return config.action_names[spot]
