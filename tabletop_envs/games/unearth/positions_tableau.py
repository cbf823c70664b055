"""The stones and Wonders of a player in a typed position."""

from itertools import product

from tabletop_envs.core import Section, has
from tabletop_envs.games.unearth.components import GREATER, Stone, Wonder
from tabletop_envs.games.unearth.grid import CENTRE, HEX_NAMES, NEIGHBOURS, NUMBERS, PLACES, SIDES
from tabletop_envs.games.unearth.rings import RINGS, Ring
from tabletop_envs.games.unearth.state import Player, Tableau, UnearthState
from tabletop_envs.games.unearth.supply import deal
from tabletop_envs.games.unearth.tableau import (
    hexes_on_offer,
    open_ring,
    put_stone,
    put_wonder,
    survey,
    token_for,
    tokens_of,
)

STONES = [colour.name.lower() for colour in Stone]
#: Rings that share two stones lie around these hexes. The first ring starts at the centre.
_RING_CENTRES = sorted(
    (number for (column, row), number in NUMBERS.items() if (column - row) % 3 == 2),
    key=lambda number: sum(x * x for x in (*PLACES[number], sum(PLACES[number]))),
)


def take_stones(s: UnearthState, typed: Section, key: str) -> list[Stone]:
    """Out of the bag."""
    for colour in (colours := typed.names(key, "colour", STONES)):
        if not s.bag[colour]:
            typed.refuse(key, f"there are no more {STONES[colour]} stones")
        s.bag[colour] -= 1
    return [*map(Stone, colours)]


def set_tableau(s: UnearthState, seat: int, typed: Section, *, is_own: bool) -> None:
    player = s.players[seat]
    tableau = player.tableau
    if typed.is_table("stones"):
        _lay_by_hex(s, tableau, typed.section("stones"))
    else:
        for colour in take_stones(s, typed, "stones"):
            put_stone(tableau, _next_hex(tableau), colour)
    closed = [h for h in hexes_on_offer(tableau) if RINGS[open_ring(tableau, h)].size == SIDES]
    rings = _without_named_wonders(player, typed, [RINGS[tableau.rings[h]] for h in closed])
    for spot in closed:
        put_wonder(tableau, spot)
    survey(tableau)
    points = {str(worth): kind for kind, worth in enumerate(s.numbers.token_points)}
    for kind in typed.names("tokens", "token", points) if is_own else ():
        fitting = [n for n, ring in enumerate(rings) if ring.is_one_colour == (kind in GREATER)]
        if not fitting or not s.tokens[kind]:
            typed.refuse(
                "tokens", f"no closed ring is left that can bring a {s.numbers.token_points[kind]}"
            )
        del rings[fitting[0]]
        s.tokens[kind] -= 1
        player.tokens[kind] += 1
    for ring in rings:
        kinds = token_for(s, ring)
        deal(s, tokens_of(s.tokens, kinds), tokens_of(player.tokens, kinds), 1)


def _lay_by_hex(s: UnearthState, tableau: Tableau, typed: Section) -> None:
    left = typed.keys("hex", HEX_NAMES)
    while left:
        reached = hexes_on_offer(tableau) if any(tableau.stones) else [CENTRE]
        if (spot := next((spot for spot in reached if spot in left), None)) is None:
            typed.refuse(left.popitem()[1], f"every stone is joined to one on {HEX_NAMES[CENTRE]}")
        typed.name(key := left.pop(spot), "colour", STONES, None)
        put_stone(tableau, spot, *take_stones(s, typed, key))


def _next_hex(tableau: Tableau) -> int:
    """Stones that are only listed close one ring after another."""
    if not any(tableau.stones):
        return CENTRE
    offered = [*hexes_on_offer(tableau)]
    around = (spot for centre in _RING_CENTRES for spot in NEIGHBOURS[centre])
    return next(spot for spot in around if spot in offered)


def _without_named_wonders(player: Player, typed: Section, rings: list[Ring]) -> list[Ring]:
    """The closed rings that brought a token."""
    named = [wonder for wonder in Wonder if has(player.wonders, wonder)]
    order = sorted(range(len(rings)), key=lambda number: rings[number].is_one_colour)
    fitting = [[n for n in order if has(rings[n].wonders, wonder)] for wonder in named]
    for chosen in product(*fitting):
        if len({*chosen}) == len(named):
            return [ring for number, ring in enumerate(rings) if number not in chosen]
    return typed.refuse("wonders", "each needs a closed ring of stones that meets its formula")
