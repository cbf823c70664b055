"""Cards as people read them, and the deck that comes with the game."""

from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from functools import cache
from typing import Any

from tabletop_envs.games.terra.areas import AREA_NUMBERS, Quarter, read_data
from tabletop_envs.games.terra.bars import Figure

MAX_CARDS = 2000
MAX_CORRECT_AREAS = 12
TEST_EVERY = 5


class Difficulty(IntEnum):
    EASY = 0
    MEDIUM = 1
    HARD = 2
    HARDEST = 3


@dataclass(frozen=True)
class Question:
    text: str
    answer: Figure
    source: str = ""
    date: str = ""  # of an answer that changes


@dataclass(frozen=True)
class Card:
    topic: str
    kind: str
    difficulty: Difficulty
    areas: tuple[int, ...]  # the main one first
    quarter: Quarter
    questions: tuple[Question, ...]


def split_of(deck: tuple[Card, ...], split: str) -> tuple[Card, ...]:
    """The `train` or `test` part of a deck, or `all` of it.

    Like cards are put side by side before every fifth is taken, so that the parts are alike.
    """
    if split == "all":
        return deck
    in_order = sorted(deck, key=lambda c: (c.difficulty, c.kind, len(c.areas), c.areas, c.topic))
    test = set(in_order[TEST_EVERY // 2 :: TEST_EVERY])
    return tuple(card for card in deck if (card in test) == (split == "test"))


@cache
def standard_deck() -> tuple[Card, ...]:
    return tuple(map(card_from, read_data("deck.json")["cards"]))


def card_from(row: dict[str, Any]) -> Card:
    return Card(
        topic=row["topic"],
        kind=row["kind"],
        difficulty=Difficulty[row["difficulty"].upper()],
        areas=tuple(AREA_NUMBERS[name] for name in row["areas"]),
        quarter=Quarter[row["quarter"].upper()],
        questions=tuple(
            Question(
                q["text"], Figure(Decimal(q["answer"]), q["unit"]), q["source"], q.get("date", "")
            )
            for q in row["questions"]
        ),
    )
