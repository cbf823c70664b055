"""The form of what `features` says of a card and of an effect."""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core import Array, Flag, Fraction, Record, Signed
from tabletop_envs.games.terraforming_mars.terms import Parameter, Resource, Tag


class Feature(IntEnum):
    """A part of an effect. The first three have a place for each resource or parameter."""

    PRODUCTION = 0
    STOCK = PRODUCTION + len(Resource)
    STEPS = STOCK + len(Resource)
    RATING = STEPS + len(Parameter)
    GREENERY = RATING + 1
    CITY = RATING + 2
    SPECIAL_TILE = RATING + 3
    CARDS = RATING + 4
    TOKENS = RATING + 5
    ATTACK = RATING + 6
    DELEGATES = RATING + 7
    OTHER = RATING + 8


NUM_FEATURES = Feature.OTHER + 1
Effects = Annotated[Array[Signed], NUM_FEATURES]


class CardFeatures(Record):
    cost: Fraction
    is_active: Flag
    is_event: Flag
    is_corporation: Flag
    is_prelude: Flag
    tags: Annotated[Array[Fraction], len(Tag)]
    #: How far along its track a parameter must be. A maximum is negative.
    needs_parameter: Annotated[Array[Signed], len(Parameter)]
    needs_tags: Fraction
    needs_other: Flag
    points: Signed
    #: For each thing that it counts.
    points_each: Fraction
    holds_tokens: Flag
    discount: Fraction
    has_perk: Flag
    now: Effects
    #: Its action, and what it triggers.
    recurring: Effects
