"""Every card, in the order that gives each its number. New cards go last, whatever their kind."""

from tabletop_envs.games.terraforming_mars.content import (
    base,
    colonies,
    corporate_era,
    prelude,
    turmoil,
    venus,
)
from tabletop_envs.games.terraforming_mars.terms import Deck, Kind, Module

_SETS = [
    (Module.BASE, base.PROJECTS),
    (Module.CORPORATE_ERA, corporate_era.PROJECTS),
    (Module.PRELUDE, prelude.PROJECTS),
    (Module.VENUS, venus.PROJECTS),
    (Module.TURMOIL, turmoil.PROJECTS),
    (Module.PRELUDE, prelude.PRELUDES),
    (Module.BASE, base.CORPORATIONS),
    (Module.CORPORATE_ERA, corporate_era.CORPORATIONS),
    (Module.PRELUDE, prelude.CORPORATIONS),
    (Module.VENUS, venus.CORPORATIONS),
    (Module.TURMOIL, turmoil.CORPORATIONS),
    (Module.COLONIES, colonies.PROJECTS + colonies.CORPORATIONS),
]
CATALOG = [card for _, cards in _SETS for card in cards]
CARD_MODULES = [module for module, cards in _SETS for _ in cards]
CARD_NAMES = [card.name for card in CATALOG]
CARD_NUMBERS = {name: number for number, name in enumerate(CARD_NAMES)}

NUM_CARDS = len(CATALOG)
_DECKS = {Kind.PRELUDE: Deck.PRELUDES, Kind.CORPORATION: Deck.CORPORATIONS}
CARD_DECKS = [_DECKS.get(card.kind, Deck.PROJECTS) for card in CATALOG]
#: The numbers of each deck's cards. Compiled rules ask `deck_of` instead.
PROJECTS, PRELUDES, CORPORATIONS = (
    [card for card in range(NUM_CARDS) if CARD_DECKS[card] is deck] for deck in Deck
)

# The few cards that the rules know by name.
BEGINNER_CORPORATION = CARD_NUMBERS["Beginner Corporation"]
DIRIGIBLES = CARD_NUMBERS["Dirigibles"]
ECOLOGY_EXPERTS = CARD_NUMBERS["Ecology Experts"]
IMMIGRANT_CITY = CARD_NUMBERS["Immigrant City"]
POSEIDON = CARD_NUMBERS["Poseidon"]
PSYCHROPHILES = CARD_NUMBERS["Psychrophiles"]
STORMCRAFT = CARD_NUMBERS["Stormcraft Incorporated"]
THARSIS_REPUBLIC = CARD_NUMBERS["Tharsis Republic"]
VIRAL_ENHANCERS = CARD_NUMBERS["Viral Enhancers"]
VIRON = CARD_NUMBERS["Viron"]
VITOR = CARD_NUMBERS["Vitor"]
