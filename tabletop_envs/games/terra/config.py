"""Terra's options, and the tables that they make."""

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_envs.core import Choice, Config, Custom, FilePath, Switch
from tabletop_envs.core.options import Number, Option
from tabletop_envs.games.terra.bars import SPACES, Side
from tabletop_envs.games.terra.cards import Card, Difficulty, split_of, standard_deck
from tabletop_envs.games.terra.csv_deck import read_deck
from tabletop_envs.games.terra.spots import FARTHEST, MAP, actions_on
from tabletop_envs.games.terra.state import CARDS_PER_GAME, Mind, Noise, TableCard, Tables

Knowledge = float | None
#: r = (1 - knowledge) ** exponent, by difficulty.
EXPONENTS = (3, 2.5, 2, 1.5)


@dataclass(frozen=True, kw_only=True)
class TerraConfig(Config[Tables]):
    side: Side
    #: The cards in play, in the order of `tables.cards`.
    cards: tuple[Card, ...]


def _read_knowledge(value: Any) -> Knowledge | list[Knowledge]:
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1):
        return [_read_one_knowledge(item) for item in value]
    return _read_one_knowledge(value)


def _read_one_knowledge(value: Any) -> Knowledge:
    return None if value is None else Number(0, 0, 1, "").read(value)


OPTIONS: dict[str, Option] = {
    "knowledge": Custom(
        0.5,
        "a number from 0 to 1 or None, or a list of those with one for each seat",
        _read_knowledge,
        "how near the private beliefs lie to the truth; None turns them off",
        examples=(0, 1, None, 0.9, [1, 0], [0.2, None, 0.8], [0, 0.2, 0.4, 0.6, 0.8, 1]),
    ),
    "units": Choice(("metric", "imperial"), "the side of the board"),
    "split": Choice(("all", "train", "test"), "the part of the deck to play with"),
    "hardest": Switch(False, "include the hardest (red) cards"),
    "deck": FilePath("your own cards, as CSV"),
}


def configure(
    options: Mapping[str, Any], shipped: Callable[[], tuple[Card, ...]] = standard_deck
) -> TerraConfig:
    knowledge, seats = options["knowledge"], options["num_players"]
    if not isinstance(knowledge, list):
        knowledge = [knowledge] * seats
    if len(knowledge) != seats:
        raise ValueError(f"knowledge has {len(knowledge)} values, but there are {seats} seats")
    deck = read_deck(Path(options["deck"])) if options["deck"] else shipped()
    return _configure(_cards_in_play(deck, options), options["units"], tuple(knowledge))


def _cards_in_play(deck: tuple[Card, ...], options: Mapping[str, Any]) -> tuple[Card, ...]:
    cards = split_of(deck, options["split"])
    if not options["hardest"]:
        cards = tuple(card for card in cards if card.difficulty != Difficulty.HARDEST)
    if len(cards) < CARDS_PER_GAME:
        filters = f"split={options['split']!r} and hardest={options['hardest']}"
        left = f", of which {filters} leave {len(cards)}" if len(cards) < len(deck) else ""
        raise ValueError(
            f"{options['deck']}: a game needs {CARDS_PER_GAME} cards; it has {len(deck)}{left}"
        )
    return cards


@lru_cache(maxsize=32)
def _configure(
    cards: tuple[Card, ...], side: Side, knowledge: tuple[Knowledge, ...]
) -> TerraConfig:
    tables = Tables()
    tables.minds[: len(knowledge)] = [_mind(level) for level in knowledge]
    tables.num_cards = len(cards)
    tables.cards[: len(cards)] = [table_card(card, side) for card in cards]
    words = [
        [card.topic, *(f"{q.text} {q.answer.on(side)} {q.date}" for q in card.questions)]
        for card in cards
    ]
    tables.wording = int.from_bytes(hashlib.sha256(ascii(words).encode()).digest()[:8], signed=True)
    return TerraConfig(
        tables=tables,
        sections={"players": len(knowledge)},
        action_names=actions_on(side).names,
        side=side,
        cards=cards,
    )


def table_card(card: Card, side: Side) -> TableCard:
    entry = TableCard()
    entry.face.difficulty, entry.face.quarter = card.difficulty, card.quarter
    entry.face.num_areas = len(card.areas)
    entry.face.bars[:] = [question.answer.bar for question in card.questions]
    entry.answers.areas[: len(card.areas)] = card.areas
    for question, answer in zip(card.questions, entry.answers.questions, strict=True):
        spaces = question.answer.spaces(side)
        answer.low, answer.high = spaces[0], spaces[-1]
        answer.figure = float(question.answer.on(side).value)
    return entry


@lru_cache(maxsize=64)
def _mind(knowledge: Knowledge) -> Mind:
    """A seat without beliefs weighs all answers alike, as one with no knowledge does."""
    mind = Mind(has_beliefs=knowledge is not None, knowledge=knowledge or 0.0)
    mind.noise[:] = [_noise(_power(1 - mind.knowledge, exponent)) for exponent in EXPONENTS]
    return mind


def _noise(r: float) -> Noise:
    by_borders = [_power(r, borders) for borders in range(FARTHEST + 1)]
    by_spaces = [_power(r, spaces / 2) for spaces in range(SPACES)]
    noise = Noise(r=r, area_weights=by_borders, space_weights=by_spaces)
    noise.area_totals[:] = [math.fsum(by_borders[d] for d in area.distance) for area in MAP]
    noise.space_totals[:] = [
        math.fsum(by_spaces[abs(space - correct)] for space in range(SPACES))
        for correct in range(SPACES)
    ]
    return noise


def _power(base: float, exponent: float) -> float:
    """For whole and half exponents. Unlike `**`, it gives the same bits on every platform."""
    whole = math.prod([base] * int(exponent), start=1.0)
    return whole * math.sqrt(base) if exponent % 1 else whole
