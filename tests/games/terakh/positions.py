"""Positions by name. On the default board A3 is beside B8, A8 beside B3, and A6 and B6 are portals.

A unit is written as seat and kind: "0 Elder", "1 Guard", or "0 Hydra AAD" for an Idol with Mods.
"""

from functools import cache
from itertools import count

import tabletop_envs as te
from tabletop_envs.core import Chance, clear, roll
from tabletop_envs.core.words import title
from tabletop_envs.games.terakh import board, deck, rounds
from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.state import Card, Clan, Unit, Whereabouts

GAME = "terakh_v0"
CLANS = [clan.name.lower() for clan in Clan]


def number(tile):
    return "ABCDEF".index(tile[0]) * 16 + int(tile[1:])


def card(name):
    return Card[name.upper().replace(" ", "_")]


def position(clans="hydra keeper", hands=(), top=(), loose=None, options=None, **units):
    """Seat 0 starts round 1, and the seats follow in order.

    An Elder that is not given stands on tile 9 of its seat's panel, and an Orb that is not given
    lies on tile 0 of the last panel. `top` is the top of the deck.
    """
    clans = clans.split()
    state = te.new_game(GAME, 0, num_players=len(clans), clans=clans, **(options or {}))
    s = state.record
    for seat in range(len(clans)):
        if f"{seat} Elder" not in units.values():
            assert units.setdefault(tile_name(seat * 16 + 9), f"{seat} Elder") == f"{seat} Elder"
    for clan in state.setup.options["clans"]:
        orb = s.orbs[Clan[clan.upper()]]
        orb.whereabouts = Whereabouts.LOOSE
        orb.tile = number((loose or {}).get(clan, tile_name(16 * len(clans) - 16)))
    for tile, unit in units.items():
        _put(s, number(tile), *unit.split())
    cards = sorted(s.deck.cards[: s.deck.size])
    for player, hand in zip(s.players, hands, strict=False):
        for name in hand:
            cards.remove(card(name))
            player.hand[card(name)] += 1
    for name in top:
        cards.remove(card(name))
    clear(s.deck)
    for each in [*map(card, top), *cards]:
        deck.put_under(s.deck, each)
    s.deck.hidden = s.deck.size
    s.round, s.first, s.is_clockwise = 1, 0, True
    rounds.begin_turn(s, 0)
    state.check()
    return state


def _put(s, tile, seat, kind, mods=""):
    is_idol = kind.upper() in Clan.__members__
    board.place(s, tile, Unit.GUARD if is_idol else Unit[kind.upper()], int(seat))
    if is_idol:
        board.take_orb(s, tile, Clan[kind.upper()])
        orb = s.orbs[Clan[kind.upper()]]
        orb.a_mods, orb.d_mods = mods.count("A"), mods.count("D")


@cache
def _stream_that_rolls(dice):
    chance = Chance()
    for stream in count():
        chance.rng = stream
        if all(roll(chance, 8) == die for die in dice):
            return stream
    raise AssertionError


def play(state, *moves):
    """A move is a name, or a tuple of the next dice to fall: in a combat, the attacker's first."""
    for move in moves:
        if isinstance(move, tuple):
            state.record.rng = _stream_that_rolls(move)
        else:
            state.apply(move)
            state.check()
    return state


def legal(state, containing=""):
    names = map(state.action_name, state.legal_actions())
    return {name for name in names if containing in name}


def unit_on(state, tile):
    s = state.record
    unit, seat = s.tiles[number(tile)].unit, s.tiles[number(tile)].owner
    if unit != Unit.IDOL:
        return f"{seat} {title(unit)}" if unit else None
    clan = board.orb_held_on(s, number(tile))
    return f"{seat} {title(clan)} {'A' * s.orbs[clan].a_mods}{'D' * s.orbs[clan].d_mods}".strip()


def loose_orbs(state):
    orbs = zip(CLANS, state.record.orbs, strict=True)
    return {clan: tile_name(orb.tile) for clan, orb in orbs if orb.whereabouts == Whereabouts.LOOSE}


def hand(state, seat, part="hand"):
    copies = getattr(state.record.players[seat], part)
    return [title(Card(each)) for each, held in enumerate(copies) for _ in range(held)]


def public_deck(state):
    pile = state.record.deck
    return [title(each) for each in pile.cards[pile.hidden : pile.size]]


def with_hit_points(state, *points):
    for player, left in zip(state.record.players, points, strict=False):
        player.hit_points = left
    return state
