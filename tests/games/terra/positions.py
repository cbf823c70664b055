"""Setting up Terra positions by name."""

from decimal import Decimal
from pathlib import Path

import tabletop_envs as te
from tabletop_envs.games.terra.areas import AREA_NUMBERS, AREAS
from tabletop_envs.games.terra.bars import Figure
from tabletop_envs.games.terra.cards import Card, Difficulty, Question
from tabletop_envs.games.terra.config import table_card

EXAMPLE_DECK = Path(__file__).parents[3] / "examples" / "terra-deck.csv"


def figure(text):
    value, _, unit = text.partition(" ")
    return Figure(Decimal(value), unit)


def lay_card(state, areas="Eastern Sahara", answers=("1710 year", "139 m"), difficulty="medium"):
    """Replace the card on the table."""
    numbers = tuple(AREA_NUMBERS[name] for name in areas.split(", "))
    questions = tuple(Question("?", figure(answer)) for answer in answers)
    level, quarter = Difficulty[difficulty.upper()], AREAS[numbers[0]].quarters[0]
    card = Card("A test", "", level, numbers, quarter, questions)
    state.record.card = table_card(card, state.setup.config.side)
    return state


def game(areas="Eastern Sahara", answers=("1710 year", "139 m"), seed=0, **options):
    return lay_card(te.new_game("terra_v0", seed, **options), areas, answers)


def play(state, *moves):
    for move in moves:
        state.apply(move)
    return state


def legal_names(state):
    return {state.action_name(action) for action in state.legal_actions()}
