"""The actions, as the rules list them. Users know them by other numbers: see `numbering`."""

from collections.abc import Container, Iterable
from typing import Annotated

from tabletop_envs.core import (
    Array,
    Header,
    Record,
    array_of,
    compiled,
    lowest_bit,
    seat_after,
    seats_from,
)
from tabletop_envs.games.terraforming_mars.content.catalog import (
    CARD_MODULES,
    CARD_NAMES,
    CORPORATIONS,
    NUM_CARDS,
)
from tabletop_envs.games.terraforming_mars.content.colony_tiles import TRADE_FEES
from tabletop_envs.games.terraforming_mars.content.maps import NUM_HEXES, hex_name
from tabletop_envs.games.terraforming_mars.content.standard import STANDARD_PROJECTS
from tabletop_envs.games.terraforming_mars.numbering import ModularActions
from tabletop_envs.games.terraforming_mars.scripts import Number
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    AWARD_NAMES,
    MILESTONE_NAMES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    MAX_SEATS,
    NEUTRAL,
    Colony,
    Currency,
    Module,
    Parameter,
    Party,
    Resource,
    word,
)

#: What the dearest card takes of each currency. A later module is named if it has a dearer one.
_MOST_UNITS = {
    Currency.MICROBES: {Module.BASE: 12},
    Currency.FLOATERS: {Module.BASE: 9},
    Currency.TITANIUM: {Module.BASE: 14, Module.COLONIES: 15},
    Currency.STEEL: {Module.BASE: 14},
    Currency.HEAT: {Module.BASE: 41, Module.COLONIES: 43},
}
_LARGEST_AMOUNT = 20

ACTIONS = ModularActions()


def _for_cards(verb: str, cards: Iterable[int], but: Container[int] = ()) -> range:
    """The cards in `but` keep a place in the range, which no game gives a number."""
    needs = ((None if c in but else CARD_MODULES[c], f"{verb} {CARD_NAMES[c]}") for c in cards)
    return ACTIONS.add_for(verb, needs)


def _for_payments(currency: Currency) -> range:
    needs = (
        (module, f"pay {units} {word(currency, units)}")
        for module, most in _MOST_UNITS[currency].items()
        for units in range(most + 1)
    )
    return ACTIONS.add_for(f"pay {word(currency)}", needs)


# A turn
PASS = ACTIONS.one("pass")
END_TURN = ACTIONS.one("end turn")
FIRST_ACTION = ACTIONS.one("first action")
CONVERT_PLANTS = ACTIONS.one("convert plants")
CONVERT_HEAT = ACTIONS.one("convert heat")
SELL_PATENTS = ACTIONS.one("sell patents")
PROJECT = ACTIONS.add_for(
    "project", ((project.module, f"project {name}") for name, project in STANDARD_PROJECTS.items())
)
CLAIM = ACTIONS.add("claim", (f"claim {name}" for name in MILESTONE_NAMES))
FUND = ACTIONS.add("fund", (f"fund {name}" for name in AWARD_NAMES))
PLAY = _for_cards("play", range(NUM_CARDS), but=CORPORATIONS)
USE = _for_cards("use", ACTION_CARDS)

# The questions that follow
CHOOSE = _for_cards("choose", range(NUM_CARDS))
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
#: For each currency, the action that pays none of it.
PAY_NONE: Array[int] = array_of(int, [_for_payments(currency).start for currency in Currency])
#: By currency and by module, the largest payment that the module brings an action for.
MOST_UNITS: Array[Array[int]] = array_of(
    Annotated[Array[int], len(Module)],
    [[_MOST_UNITS[currency].get(module, 0) for module in Module] for currency in Currency],
)

# Venus Next
ADVANCE = ACTIONS.add("advance", (f"advance {word(parameter)}" for parameter in Parameter))

# Turmoil
LOBBY_DELEGATE = ACTIONS.one("lobby delegate")
RESERVE_DELEGATE = ACTIONS.one("reserve delegate")
PARTY_ACTION = ACTIONS.one("party action")
PARTY = ACTIONS.add("party", (f"party {word(party)}" for party in Party))

# Colonies
TRADE = ACTIONS.add_for("trade", ((Module.COLONIES, f"trade with {word(r)}") for r in TRADE_FEES))
COLONY = ACTIONS.add_for("colony", ((Module.COLONIES, f"colony {word(tile)}") for tile in Colony))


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
