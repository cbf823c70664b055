"""The `changes` option, and what it makes of the tables."""

from collections.abc import Iterator, Sequence

from tabletop_envs.core import Changed, Changes
from tabletop_envs.games.terraforming_mars.card_sets import include
from tabletop_envs.games.terraforming_mars.content.amounts import Amount, as_amount
from tabletop_envs.games.terraforming_mars.content.card import Card
from tabletop_envs.games.terraforming_mars.content.catalog import (
    CARD_DECKS,
    CARD_MODULES,
    CARD_NUMBERS,
    CATALOG,
)
from tabletop_envs.games.terraforming_mars.content.effects import Effect
from tabletop_envs.games.terraforming_mars.content.lasting import Trigger
from tabletop_envs.games.terraforming_mars.content.numbers import changed_card, numbers_of
from tabletop_envs.games.terraforming_mars.features import effect_features, features_of
from tabletop_envs.games.terraforming_mars.modules.prelude import PRELUDES_DEALT
from tabletop_envs.games.terraforming_mars.rules import opening
from tabletop_envs.games.terraforming_mars.state import (
    MOST_NEW_REQUIREMENTS,
    Differences,
    Tables,
    Variant,
)
from tabletop_envs.games.terraforming_mars.tables import (
    CARDS,
    MOST_REQUIREMENTS,
    SCRIPT_EFFECTS,
    SLOTS,
    requirement,
)
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck, word

#: Beyond those of the deal: for the solo set-up, and for Valley Trust.
_SPARE_PROJECTS, _SPARE_PRELUDES = 4, 3

CHANGES = Changes(
    "card",
    CARD_NUMBERS,
    numbers_of,
    describe=lambda name: CATALOG[CARD_NUMBERS[name]].description,
    examples=(
        {
            "Birds": {"points": 2, "points_per": 3, "min_oxygen": None, "min_oceans": 2},
            "Capital": {"cost": 34, "mc_production": 9},
            "Comet": {"banned": True},
            "Ecoline": {"starting_mc": 70, "effect_cheap_greenery": 2},
        },
    ),
)


def apply_changes(
    t: Tables, changed: Changed | None, num_players: int
) -> tuple[Sequence[Card], Sequence[Effect]]:
    """Gives the cards, and the effect behind each script, as they are in this game."""
    if not changed:
        return CATALOG, SCRIPT_EFFECTS
    cards, effects = list(CATALOG), dict[int, Effect]()
    t.variant.is_changed = True
    for name, values in changed.items():
        number = CARD_NUMBERS[name]
        if not t.variant.modules[CARD_MODULES[number]]:
            module = CARD_MODULES[number].name.lower()
            raise ValueError(f"changes has {name}, which needs {module}=True")
        if values.get("banned"):
            if number in t.variant.corporations:
                raise ValueError(f"corporations has {name}, which the changes ban")
            include(t.variant.banned, number)
        cards[number] = card = changed_card(name, values)
        _note_numbers(t.differences, number, card)
        _note_requirements(t.differences, number, card)
        t.card_features[number] = features_of(card)
        for old, new in zip(_within(CATALOG[number].effects), _within(card.effects), strict=True):
            effects[id(old)] = new
    for script, old in enumerate(SCRIPT_EFFECTS):
        if id(old) in effects:
            t.script_features[script][:] = effect_features(effects[id(old)])
    _check_decks(t.variant, num_players)
    return cards, [effects.get(id(old), old) for old in SCRIPT_EFFECTS]


def _within(effects: Sequence[Effect]) -> Iterator[Effect]:
    for effect in effects:
        yield effect
        for clause in effect.clauses:
            yield from _within(clause.branches)


def _note_numbers(differences: Differences, number: int, card: Card) -> None:
    def note(slot: int, old: Amount, new: Amount) -> None:
        if old.constant is None or new.constant is None:
            differences.numbers[slot : slot + 2] = [new.times - old.times, new.per - old.per]
        else:
            differences.numbers[slot] = new.constant - old.constant

    printed = CATALOG[number]
    differences.costs[number] = card.cost - printed.cost
    note(CARDS[number].points.slot, as_amount(printed.vp), as_amount(card.vp))
    for old, new in zip(printed.clauses, card.clauses, strict=True):
        if old.amount != new.amount:
            note(SLOTS[id(old)], old.amount, new.amount)
    for before, after in zip(printed.lasting, card.lasting, strict=True):
        if not isinstance(before, Trigger) and not isinstance(after, Trigger):
            differences.numbers[SLOTS[id(before)]] = after.amount - before.amount


def _note_requirements(differences: Differences, number: int, card: Card) -> None:
    """Cards come here in the order of their numbers."""
    if list(card.needs) == list(CATALOG[number].needs):
        return
    if len(card.needs) > MOST_REQUIREMENTS:
        raise ValueError(
            f"changes give {card.name} {len(card.needs)} requirements,"
            f" and {MOST_REQUIREMENTS} is the most"
        )
    include(differences.has_new_requirements, number)
    for need in card.needs:
        place = differences.num_requirements
        if place == MOST_NEW_REQUIREMENTS:
            raise ValueError(
                "the cards whose requirements are changed can have"
                f" {MOST_NEW_REQUIREMENTS} in all, and {card.name} brings more"
            )
        differences.required_by[place], differences.requirements[place] = number, requirement(need)
        differences.num_requirements += 1


def _check_decks(variant: Variant, num_players: int) -> None:
    fixed = [card for card in variant.corporations[:num_players] if card != NO_CARD]
    needed = {
        Deck.PROJECTS: opening.STARTING_PROJECTS * num_players + _SPARE_PROJECTS,
        Deck.PRELUDES: PRELUDES_DEALT * num_players + _SPARE_PRELUDES,
        Deck.CORPORATIONS: opening.STARTING_CORPORATIONS * (num_players - len(fixed)),
    }
    for deck, least in needed.items():
        cards = [card for card, own in enumerate(CARD_DECKS) if own is deck and card not in fixed]
        left = sum(opening.is_in_game(variant, card) for card in cards)
        if left < least and any(opening.is_of_modules(variant, card) for card in cards):
            raise ValueError(
                f"the bans leave {left} {word(deck)} to deal, and this game needs {least}"
            )
