"""What the options make, for the text and the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_envs.core import Config
from tabletop_envs.games.terraforming_mars.content.card import Card
from tabletop_envs.games.terraforming_mars.content.effects import Effect
from tabletop_envs.games.terraforming_mars.state import Tables


@dataclass(frozen=True, kw_only=True)
class MarsConfig(Config[Tables]):
    #: The catalog, and the effect behind each script, with a designer's changes.
    cards: Sequence[Card]
    effects: Sequence[Effect]
