"""Terakh's rules under some options, for someone who is about to play."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.games.terakh.changes import CHANGES, replaced_rows
from tabletop_envs.games.terakh.house import COMBAT, ROWS


def write_rules(options: Mapping[str, Any]) -> str:
    rows = ROWS | dict(replaced_rows(options))
    elder, ready, guard, mod = (f"{rows[name][0]:+}/{rows[name][1]:+}" for name in COMBAT)
    crisis = "When Terakh Crisis is drawn, every Elder loses a hit point.\n"
    return f"""\
Terakh is a skirmish on triangular tiles. Each Elder has 4 hit points. The last one standing \
wins, or after round {options["max_rounds"]} those with the most hit points. Tiles that share an \
edge are adjacent, and so are all portals.
Set-up: place six Inkas, give one of them your Orb, which makes it an Idol, and place your Elder.
Each round you draw a card, and have 5 mana for your turn. For 1 mana, move an Inka or the Elder \
one tile, flip an Inka between Guard and Ready, or let an Inka acquire an Orb on its tile. For 2, \
attack an adjacent unit, revive an Inka on a portal, or rotate your Elder's panel. Cards are free, \
but one with a rune needs a unit of yours on that rune. An Idol has only its own actions, which \
need Mods and mana. Holding another clan's Orb lets you command that clan's Inkas.
In combat each side rolls a d8, and the attack must be higher. In attack/defence, an Elder has \
{elder}, a Ready Inka {ready} and one on Guard {guard}. An Idol has {mod}: the first for each \
A-mod, and the second for each D-mod. The sides answer with cards until both pass.
A beaten Elder loses a hit point; any other unit leaves the board, and drops its Orb. An Inka or \
Elder that wins advances to the vacant tile. When a unit of your clan wins an attack, one of \
your Idols may take a Mod, up to 3.
The Hydra attacks several neighbours, the Ranger at distance 2, and the Sorceress on her whole \
panel. The Shade moves past units and borrows other Orbs' actions, the Guardian adds Shield to a \
defence once a turn, and the Keeper draws, shoves and heals.
{crisis if rows["Terakh Crisis"][0] else ""}\
A move comes in steps: "move A3" or "attack with A3" picks the unit, and then "A7" picks the \
tile.{CHANGES.paragraph(options["changes"])}"""
