"""The earlier revisions of the deck, under which the files that they made still open."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from tabletop_envs.games.terra.areas import read_data
from tabletop_envs.games.terra.cards import Card, card_from
from tabletop_envs.games.terra.config import TerraConfig, configure


def revision_1(options: Mapping[str, Any]) -> TerraConfig:
    """Some cards had a wrong area or figure, a figure rounded onto a line, or a vague question."""
    return configure(options, first_deck)


@cache
def first_deck() -> tuple[Card, ...]:
    """Its file holds, by topic, the areas and the parts of each question that have changed."""
    changes = read_data("deck-revision-1.json")["cards"]
    rows = read_data("deck.json")["cards"]
    for row in rows:
        old = changes.get(row["topic"], {})
        row["areas"] = old.get("areas", row["areas"])
        for number, question in enumerate(row["questions"], 1):
            question |= old.get(f"question {number}", {})
    return tuple(map(card_from, rows))
