"""The actions. They are the same whatever the options, so that their numbers never shift."""

from typing import Annotated

from tabletop_envs.core import (
    Actions,
    Array,
    Header,
    Record,
    array_of,
    compiled,
    lowest_bit,
    seat_after,
    seats_from,
)
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, PRELUDES
from tabletop_envs.games.terraforming_mars.content.maps import NUM_HEXES, hex_name
from tabletop_envs.games.terraforming_mars.scripts import Number
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    AWARD_NAMES,
    MILESTONE_NAMES,
    PROJECT_NAMES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    MAX_SEATS,
    NEUTRAL,
    Currency,
    Parameter,
    Party,
    Resource,
    word,
)

_MOST_UNITS = {
    Currency.MICROBES: 12,
    Currency.FLOATERS: 9,
    Currency.TITANIUM: 14,
    Currency.STEEL: 14,
    Currency.HEAT: 41,
}
_LARGEST_AMOUNT = 20

ACTIONS = Actions()

# A turn
PASS = ACTIONS.one("pass")
END_TURN = ACTIONS.one("end turn")
FIRST_ACTION = ACTIONS.one("first action")
CONVERT_PLANTS = ACTIONS.one("convert plants")
CONVERT_HEAT = ACTIONS.one("convert heat")
SELL_PATENTS = ACTIONS.one("sell patents")
PROJECT = ACTIONS.add("project", (f"project {name}" for name in PROJECT_NAMES))
CLAIM = ACTIONS.add("claim", (f"claim {name}" for name in MILESTONE_NAMES))
FUND = ACTIONS.add("fund", (f"fund {name}" for name in AWARD_NAMES))
PLAY = ACTIONS.add("play", (f"play {name}" for name in CARD_NAMES[: PRELUDES.stop]))
USE = ACTIONS.add("use", (f"use {CARD_NAMES[card]}" for card in ACTION_CARDS))

# The questions that follow
CHOOSE = ACTIONS.add("choose", (f"choose {name}" for name in CARD_NAMES))
BUY = ACTIONS.one("buy")
ACCEPT = ACTIONS.one("accept")
DECLINE = ACTIONS.one("decline")
DONE = ACTIONS.one("done")
HEX = ACTIONS.add("hex", (f"hex {hex_name(hex_)}" for hex_ in range(NUM_HEXES)))
OPTION = ACTIONS.add("option", ("option 1", "option 2", "option 3"))
RESOURCE = ACTIONS.add("resource", (f"resource {word(resource)}" for resource in Resource))
AMOUNT = ACTIONS.add("amount", (f"amount {n + 1}" for n in range(_LARGEST_AMOUNT)))
#: Takes the largest amount, and asks how many more.
MORE = ACTIONS.one(f"amount {_LARGEST_AMOUNT} and more")
#: By seats clockwise from the mover.
TARGET = ACTIONS.add("target", ["target self", *(f"target +{n}" for n in range(1, MAX_SEATS))])
TARGET_NEUTRAL = ACTIONS.one("target neutral")
_PAYMENTS = [
    ACTIONS.add(f"pay {word(currency)}", (f"pay {n} {word(currency, n)}" for n in range(most + 1)))
    for currency, most in _MOST_UNITS.items()
]
#: For each currency, the action that pays none of it.
PAY_NONE: Array[int] = array_of(int, [payments.start for payments in _PAYMENTS])
MOST_UNITS: Array[int] = array_of(int, [_MOST_UNITS[currency] for currency in Currency])

# Venus Next
ADVANCE = ACTIONS.add("advance", (f"advance {word(parameter)}" for parameter in Parameter))

# Turmoil
LOBBY_DELEGATE = ACTIONS.one("lobby delegate")
RESERVE_DELEGATE = ACTIONS.one("reserve delegate")
PARTY_ACTION = ACTIONS.one("party action")
PARTY = ACTIONS.add("party", (f"party {word(party)}" for party in Party))


class Answers(Record):
    """The actions that answer a question."""

    count: int
    actions: Annotated[Array[Number], len(PLAY) + len(USE) + PLAY.start]


@compiled
def allow(answers: Answers, action: int) -> None:
    answers.actions[answers.count] = action
    answers.count += 1


@compiled
def allow_hexes(answers: Answers, hexes: int) -> None:
    while hexes:
        allow(answers, HEX[lowest_bit(hexes)])
        hexes &= hexes - 1


@compiled
def allow_amounts(answers: Answers, most: int) -> None:
    for index in range(min(most, len(AMOUNT))):
        allow(answers, AMOUNT[index])
    if most > len(AMOUNT):
        allow(answers, MORE)


@compiled
def amount_of(action: int) -> int:
    return action - AMOUNT.start + 1


@compiled
def target_action(s: Header, owner: int) -> int:
    return TARGET_NEUTRAL if owner == NEUTRAL else TARGET[seats_from(s, s.player, owner)]


@compiled
def target_of(s: Header, action: int) -> int:
    return NEUTRAL if action == TARGET_NEUTRAL else seat_after(s, s.player, action - TARGET.start)
