"""Placing stones, and filling the rings that they close with Wonders."""

from tabletop_envs.core import Array, clear, compiled, has, popcount
from tabletop_envs.games.unearth.actions import TOKEN
from tabletop_envs.games.unearth.components import GREATER, LESSER, Stone, Wonder
from tabletop_envs.games.unearth.grid import INNER_HEXES, NEIGHBOURS, OFF_GRID, SIDES, Hex
from tabletop_envs.games.unearth.rings import NO_STONES, RINGS, Ring
from tabletop_envs.games.unearth.rolls import next_roll
from tabletop_envs.games.unearth.state import Content, Phase, Tableau, TokenCount, UnearthState
from tabletop_envs.games.unearth.supply import deal, pick


@compiled
def hexes_on_offer(tableau: Tableau) -> Array[Hex]:
    """After the first, a stone goes on any empty hex next to a stone."""
    return tableau.edge[: tableau.edge_length]


@compiled
def open_ring(tableau: Tableau, spot: int) -> int:
    """The stones around a hex, if it could come to hold a Wonder."""
    if spot >= INNER_HEXES:
        return NO_STONES
    return tableau.rings[spot] * (tableau.hexes[spot] == Content.EMPTY)


@compiled
def fill(tableau: Tableau, spot: int, content: int) -> None:
    tableau.hexes[spot] = Content(content)
    edge, length = hexes_on_offer(tableau), 0
    for other in edge:
        edge[length] = other
        length += other != spot
    clear(edge[length:])
    tableau.edge_length = length


@compiled
def put_stone(tableau: Tableau, spot: int, colour: int) -> None:
    fill(tableau, spot, Content.RED + colour)
    tableau.placed[sum(tableau.stones)] = spot
    tableau.stones[colour] += 1
    for neighbour in NEIGHBOURS[spot]:
        if neighbour == OFF_GRID:
            continue
        if tableau.rings[neighbour] == NO_STONES and tableau.hexes[neighbour] == Content.EMPTY:
            tableau.edge[tableau.edge_length] = neighbour
            tableau.edge_length += 1
        tableau.rings[neighbour] = RINGS[tableau.rings[neighbour]].plus[colour]


@compiled
def put_wonder(tableau: Tableau, spot: int) -> None:
    fill(tableau, spot, Content.WONDER)
    tableau.wonders_built += 1


@compiled
def survey(tableau: Tableau) -> None:
    """Find the fullest open rings again."""
    fullest = sizes = 0
    for spot in hexes_on_offer(tableau):
        number = open_ring(tableau, spot)
        fullest = max(fullest, number)
        sizes |= RINGS[number].one_colour_bits
    for colour in Stone:
        tableau.fullest_of_colour[colour] = popcount(sizes >> colour * SIDES & (1 << SIDES) - 1)
    tableau.fullest_ring = fullest


@compiled
def place_stone(s: UnearthState, spot: int) -> None:
    put_stone(s.players[s.player].tableau, spot, s.roll.stone)
    s.roll.stone_hex = spot
    next_ring(s)


@compiled
def closed_rings(s: UnearthState) -> int:
    """The directions from the new stone in which six stones enclose an empty hex."""
    tableau, directions = s.players[s.player].tableau, 0
    for direction, spot in enumerate(NEIGHBOURS[s.roll.stone_hex]):
        directions |= (RINGS[open_ring(tableau, spot)].size == SIDES) << direction
    return directions


@compiled
def next_ring(s: UnearthState) -> None:
    if closed_rings(s):
        s.phase = Phase.CHOOSE_RING
    else:
        survey(s.players[s.player].tableau)
        next_roll(s)


@compiled
def choose_ring(s: UnearthState, direction: int) -> None:
    s.roll.wonder_hex = NEIGHBOURS[s.roll.stone_hex][direction]
    s.phase = Phase.BUILD_WONDER


@compiled
def chosen_ring(s: UnearthState) -> Ring:
    return RINGS[s.players[s.player].tableau.rings[s.roll.wonder_hex]]


@compiled
def wonders_on_offer(s: UnearthState) -> int:
    return chosen_ring(s).wonders & s.display | 1 << TOKEN


@compiled
def build(s: UnearthState, wonder: int) -> None:
    player = s.players[s.player]
    put_wonder(player.tableau, s.roll.wonder_hex)
    if wonder == TOKEN:
        kinds = token_for(s, chosen_ring(s))
        deal(s, tokens_of(s.tokens, kinds), tokens_of(player.tokens, kinds), 1)
    else:
        s.display ^= 1 << wonder
        player.wonders |= 1 << wonder
    if wonder == Wonder.BLACKENED_CENOTAPH:
        player.from_cenotaph = pick(s, s.removed)
        s.removed ^= player.from_cenotaph
        s.cenotaph_after_memorial = is_built(s, Wonder.CRUMBLING_MEMORIAL)
    if wonder == Wonder.CRUMBLING_MEMORIAL:
        s.phase = Phase.TAKE_RUIN
    else:
        next_ring(s)


@compiled
def tokens_of(tokens: Array[TokenCount], kinds: range) -> Array[TokenCount]:
    return tokens[kinds.start : kinds.stop]


@compiled
def token_for(s: UnearthState, ring: Ring) -> range:
    """Greater if all six stones share a colour, and while there are any."""
    return GREATER if ring.is_one_colour and any(tokens_of(s.tokens, GREATER)) else LESSER


@compiled
def is_built(s: UnearthState, wonder: int) -> bool:
    for player in s.players:
        if has(player.wonders, wonder):
            return True
    return False


@compiled
def take_ruin(s: UnearthState, ruin: int) -> None:
    s.players[s.player].from_memorial = 1 << ruin
    s.removed ^= 1 << ruin
    next_ring(s)
