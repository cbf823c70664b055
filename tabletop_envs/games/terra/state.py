"""What is on the table, and the tables that the options fix."""

from typing import Annotated

from tabletop_envs.core import MAX_SEATS, Array, Header, Range, Record
from tabletop_envs.games.terra.areas import Quarter
from tabletop_envs.games.terra.bars import SPACES, Bar
from tabletop_envs.games.terra.cards import MAX_CARDS, MAX_CORRECT_AREAS, Difficulty
from tabletop_envs.games.terra.spots import FARTHEST, NUM_AREAS, AreaNumber, Space, Spot

CARDS_PER_GAME = 6
#: The numeric questions on a card.
QUESTIONS = 2
MARKERS = 5
#: A refill brings a player's hand up to this.
FEWEST_MARKERS = 3
CORRECT_POINTS = 7
NEAR_POINTS = 3
MOST_POINTS = CARDS_PER_GAME * MARKERS * CORRECT_POINTS

CardNumber = Annotated[int, Range(0, MAX_CARDS - 1)]
Markers = Annotated[int, Range(0, MARKERS)]
Tally = Annotated[int, Range(0, CARDS_PER_GAME * MARKERS)]


class Face(Record):
    """What everyone sees of a card, apart from its words."""

    difficulty: Difficulty
    quarter: Quarter
    num_areas: Annotated[int, Range(0, MAX_CORRECT_AREAS)]
    bars: Annotated[Array[Bar], QUESTIONS]


class BarAnswer(Record):
    #: The correct spaces. They differ when the answer lies on a line.
    low: Space
    high: Space
    #: The figure itself, which is only ever shown.
    figure: float


class Answers(Record):
    #: The main one first.
    areas: Annotated[Array[AreaNumber], MAX_CORRECT_AREAS]
    questions: Annotated[Array[BarAnswer], QUESTIONS]
    #: Made up by `sample_world`, so there are no figures.
    are_imagined: bool


class TableCard(Record):
    face: Face
    answers: Answers


class Belief(Record):
    area: AreaNumber
    spaces: Annotated[Array[Space], QUESTIONS]


class Placed(Record):
    """One player's markers on the board, in the order that they were put there."""

    count: Markers
    spots: Annotated[Array[Spot], MARKERS]


class Player(Record):
    score: Annotated[int, Range(0, MOST_POINTS)]
    in_hand: Markers
    in_pool: Markers
    placed: Placed
    has_passed: bool
    belief: Belief
    #: The markers as they stood on the card that was scored last.
    last_placed: Placed
    correct: Tally
    near: Tally
    missed: Tally


class TerraState(Header):
    cards_scored: Annotated[int, Range(0, CARDS_PER_GAME)]
    #: The game's cards in their order, the coming ones included.
    dealt: Annotated[Array[CardNumber], CARDS_PER_GAME]
    card: TableCard
    last_card: TableCard
    players: Annotated[Array[Player], MAX_SEATS]


class Noise(Record):
    """How one seat's beliefs scatter on cards of one difficulty."""

    #: From 0 for exact to 1 for no clue.
    r: float
    #: By distance from the truth.
    area_weights: Annotated[Array[float], FARTHEST + 1]
    space_weights: Annotated[Array[float], SPACES]
    #: By the truth: the sum of the weights of all beliefs.
    area_totals: Annotated[Array[float], NUM_AREAS]
    space_totals: Annotated[Array[float], SPACES]


class Mind(Record):
    has_beliefs: bool
    knowledge: float
    noise: Annotated[Array[Noise], len(Difficulty)]


class Tables(Record):
    minds: Annotated[Array[Mind], MAX_SEATS]
    num_cards: Annotated[int, Range(0, MAX_CARDS)]
    cards: Annotated[Array[TableCard], MAX_CARDS]
    #: A hash of the cards' words, so that a saved game notices any change to its deck.
    wording: int
