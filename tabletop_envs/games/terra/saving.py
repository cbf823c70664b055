"""Terra in stored files."""

from dataclasses import dataclass
from typing import Any

from tabletop_envs.core import Array
from tabletop_envs.core.saving import Form, Forms, Names, Saving, in_layout
from tabletop_envs.games.terra.config import TerraConfig
from tabletop_envs.games.terra.spots import NUM_AREAS, NUM_SPOTS, AreaNumber, Spot, actions_on
from tabletop_envs.games.terra.state import TerraState


@dataclass(frozen=True)
class _Topics(Form):
    names: Names

    def write(self, value: Array[int], owner: Any) -> list[Any]:
        return [self.names.write(card) for card in value]

    def read(self, data: Any, owner: Any) -> list[int]:
        return [self.names.read(topic) for topic in data]


def forms(config: TerraConfig) -> Forms:
    spots = actions_on(config.side).names[:NUM_SPOTS]
    return {
        AreaNumber: Names("area", spots[:NUM_AREAS]),
        Spot: Names("spot", spots),
        "TerraState.dealt": _Topics(Names("card", (card.topic for card in config.cards))),
    }


def plays_alike(s: TerraState, own: TerraConfig, other: TerraConfig) -> bool:
    """If no card has been corrected, from the one that was scored last on."""
    cards = {card.topic: other.tables.cards[number] for number, card in enumerate(other.cards)}
    shown = s.dealt[max(s.cards_scored - 1, 0) :]
    return all(cards.get(own.cards[card].topic) == own.tables.cards[card] for card in shown)


_NOISE_V1 = [
    ("r", "f8"),
    ("area_weights", "f8", 7),
    ("space_weights", "f8", 24),
    ("area_totals", "f8", 89),
    ("space_totals", "f8", 24),
]
_FACE_V1 = [("difficulty", "i1"), ("quarter", "i1"), ("num_areas", "i1"), ("bars", "i1", 2)]
_ANSWERS_V1 = [
    ("areas", "i1", 12),
    ("questions", [("low", "i1"), ("high", "i1"), ("figure", "f8")], 2),
    ("are_imagined", "?"),
]
_TABLES_V1 = [
    ("minds", [("has_beliefs", "?"), ("knowledge", "f8"), ("noise", _NOISE_V1, 4)], 6),
    ("num_cards", "i2"),
    ("cards", [("face", _FACE_V1), ("answers", _ANSWERS_V1)], 2000),
    ("wording", "i8"),
]

SAVING = Saving(
    forms=forms,
    plays_alike=plays_alike,
    tables_v1=lambda _, config: in_layout(config.tables, _TABLES_V1),
)
