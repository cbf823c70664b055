# ruff: noqa: F403, F405
"""Milestones and awards: five of each for every map in turn, and then Venus Next's."""

from tabletop_envs.games.terraforming_mars.content.language import *

PER_MAP = 5

MILESTONES = {
    "Terraformer": TR >= 35,
    "Mayor": OWN_CITIES >= 3,
    "Gardener": OWN_GREENERIES >= 3,
    "Builder": tags(BUILDING) >= 8,
    "Planner": HAND >= 16,
    # Hellas
    "Diversifier": DIFFERENT_TAGS >= 8,
    "Tactician": CARDS_WITH_REQUIREMENTS >= 5,
    "Polar Explorer": tiles_from_row(7) >= 3,
    "Energizer": production(ENERGY) >= 6,
    "Rim Settler": tags(JOVIAN) >= 3,
    # Elysium
    "Generalist": LOWEST_PRODUCTION >= 1,
    "Specialist": HIGHEST_PRODUCTION >= 10,
    "Ecologist": tags(*LIFE) >= 4,
    "Tycoon": cards(Kind.AUTOMATED, Kind.ACTIVE) >= 15,
    "Legend": cards(Kind.EVENT) >= 5,
    # Venus Next
    "Hoverlord": OWN_FLOATERS >= 7,
}

AWARDS = {
    "Landlord": OWN_TILES,
    "Banker": production(MC),
    "Scientist": printed_tags(SCIENCE),
    "Thermalist": stock(HEAT),
    "Miner": stock(STEEL, TITANIUM),
    # Hellas
    "Cultivator": OWN_GREENERIES,
    "Magnate": cards(Kind.AUTOMATED),
    "Space Baron": printed_tags(SPACE),
    "Excentric": OWN_TOKENS,
    "Contractor": printed_tags(BUILDING),
    # Elysium
    "Celebrity": COSTLY_CARDS,
    "Industrialist": stock(STEEL, ENERGY),
    "Desert Settler": tiles_from_row(5),
    "Estate Dealer": OWN_TILES_BY_OCEANS,
    "Benefactor": TR,
    # Venus Next
    "Venuphile": printed_tags(VENUS),
}
