"""Where the projects that a seat has seen could be now, all of them together.

The log of moves is a network. Each move that the seat did not see is a fork, at which one card
leaves a pile and the others stay. Between two sightings a card took a path through that network,
and no way out of a fork took more cards than it has room for. The paths are drawn one by one, as
if every hidden choice were made at random, and those that clash are drawn again. What room is
left is exactly that of the cards that the seat has never seen.
"""

from typing import Annotated

from tabletop_envs.core import Array, Chance, Record, clear, compiled, has, uniform
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS
from tabletop_envs.games.terraforming_mars.scripts import Number
from tabletop_envs.games.terraforming_mars.state import (
    MOST_MOVES,
    NUM_PLACES,
    CardMove,
    MarsState,
    Zone,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck

_STAY, _LEAVE = 0, 1
_OPEN = -1
#: The pile that all cards are in before the log begins.
_UNSORTED = NUM_PLACES
#: The places as they are now, and then the forks from the latest to the earliest.
_MOST_NODES = NUM_PLACES + MOST_MOVES + NUM_PLACES
_MOST_HOPS = 30_000
_MOST_ROUNDS = 300
#: The weight of a way that is full, and what it shrinks by whenever paths clash there.
_WHEN_FULL, _AFTER_CLASH = 1e-3, 0.1


class _Way(Record):
    to: Number
    #: It is negative while paths clash here.
    room: Number
    when_full: float
    chance: float


class _Fork(Record):
    #: The place that a card leaves here. Staying leads to that pile's next fork.
    pile: Number
    is_crowded: bool
    ways: Annotated[Array[_Way], 2]


class _Path(Record):
    card: Number
    start: Number
    #: It is over at the first node below this one, which must be `goal` unless that is `_OPEN`.
    limit: Number
    goal: Number
    end: Number
    #: Where `_Network.hops` lists the forks at which it leaves a pile.
    first_hop: Number
    last_hop: Number


class _Network(Record):
    num_nodes: int
    num_paths: int
    num_hops: int
    forks: Annotated[Array[_Fork], _MOST_NODES]
    #: The forks that are marked as crowded. All those at which too many paths stay are.
    crowded: Annotated[Array[Number], _MOST_NODES]
    num_crowded: int
    #: From each node, the chance of reaching the goal of the path that is being drawn.
    reach: Annotated[Array[float], _MOST_NODES]
    paths: Annotated[Array[_Path], MOST_MOVES + NUM_CARDS]
    hops: Annotated[Array[Number], _MOST_HOPS]


class _Moment(Record):
    """The piles at one point of the log, which is read backwards."""

    sizes: Annotated[Array[int], NUM_PLACES]
    #: The next fork that a card in each place comes to.
    ahead: Annotated[Array[int], NUM_PLACES]
    #: For each card, the end of the path that leads to its next sighting. No limit means none.
    goal: Annotated[Array[Number], NUM_CARDS]
    limit: Annotated[Array[Number], NUM_CARDS]
    #: Whether it is next seen as it leaves the deck, and that has not been refilled so far.
    is_fresh: Annotated[Array[bool], NUM_CARDS]


@compiled
def is_sighting(move: CardMove, seat: int) -> bool:
    return has(move.witnesses, seat) and move.card != NO_CARD


@compiled
def narrow(s: MarsState, seat: int, moves: Array[CardMove], options: Array[int]) -> bool:
    """Leave one place among the `options` of each card that the seat saw in these, the last moves.

    It fails if it finds no paths, as when the cards have been rearranged by hand.
    """
    net = _Network()
    _lay_out(net, s, seat, moves)
    for with_open in range(2):  # the open paths have the most freedom, so they come last
        for path in net.paths[: net.num_paths]:
            if (path.goal == _OPEN) == with_open and not _draw(net, s, path, options):
                return False
        if not _settle(net, s, options):
            return False
    for path in net.paths[: net.num_paths]:
        if path.goal == _OPEN:
            options[path.card] = 1 << path.end
    return True


@compiled
def _lay_out(net: _Network, s: MarsState, seat: int, moves: Array[CardMove]) -> None:
    now = _Moment()
    net.num_nodes = NUM_PLACES
    for place in range(NUM_PLACES):
        now.sizes[place], now.ahead[place] = pile_size(s, Deck.PROJECTS, place), place
    for index in range(len(moves) - 1, -1, -1):
        move = moves[index]
        if now.sizes[move.target] == 0:  # what came before does not lead to this position
            break
        _take_back(net, now, move, seat)
    origin = 0
    for place in range(NUM_PLACES):
        if now.sizes[place]:
            origin = _add_fork(
                net, origin, sum(now.sizes[:place]), now.ahead[place], now.sizes[place]
            )
            net.forks[origin].pile = _UNSORTED
    for card in range(NUM_CARDS):
        if now.limit[card] and not now.is_fresh[card]:
            _add_path(net, now, card, origin)


@compiled
def _take_back(net: _Network, now: _Moment, move: CardMove, seat: int) -> None:
    source, target = move.source, move.target
    count = now.sizes[target] if source == Zone.DISCARDS else 1
    if target == Zone.DECK:
        clear(now.is_fresh)
    if is_sighting(move, seat):
        _add_path(net, now, move.card, now.ahead[target])
        now.goal[move.card], now.limit[move.card] = now.ahead[source], net.num_nodes
        now.is_fresh[move.card] = source == Zone.DECK
    else:
        stay, leave = now.ahead[source], now.ahead[target]
        now.ahead[source] = _add_fork(net, stay, now.sizes[source], leave, count)
        net.forks[now.ahead[source]].pile = source
    now.sizes[source] += count
    now.sizes[target] -= count


@compiled
def _add_fork(net: _Network, stay: int, staying: int, leave: int, leaving: int) -> int:
    fork = net.forks[net.num_nodes]
    fork.ways[_STAY].to, fork.ways[_STAY].room = stay, staying
    fork.ways[_LEAVE].to, fork.ways[_LEAVE].room = leave, leaving
    for way in fork.ways:
        way.when_full = _WHEN_FULL if way.room else 0.0
    _weigh(fork)
    net.num_nodes += 1
    return net.num_nodes - 1


@compiled
def _add_path(net: _Network, now: _Moment, card: int, start: int) -> None:
    if now.limit[card] and start == now.goal[card]:
        return
    path = net.paths[net.num_paths]
    path.card, path.start, path.end = card, start, _OPEN
    path.goal = now.goal[card] if now.limit[card] else _OPEN
    path.limit = max(now.limit[card], NUM_PLACES)
    net.num_paths += 1


@compiled
def _weigh(fork: _Fork) -> None:
    total = max(1, max(0, fork.ways[_STAY].room) + max(0, fork.ways[_LEAVE].room))
    for way in fork.ways:
        way.chance = (way.room if way.room > 0 else way.when_full) / total


@compiled
def _settle(net: _Network, chance: Chance, options: Array[int]) -> bool:
    for _ in range(_MOST_ROUNDS):
        latest, earliest = net.num_nodes, 0
        for node in net.crowded[: net.num_crowded]:
            net.forks[node].is_crowded = False
        net.num_crowded = 0
        for node in range(NUM_PLACES, net.num_nodes):
            for way in net.forks[node].ways:
                if way.room < 0:
                    way.when_full *= _AFTER_CLASH
                    latest, earliest = min(latest, node), node
                    _mark_if_crowded(net, node)
        if not earliest:
            return True
        for path in net.paths[: net.num_paths]:
            is_near = path.end != _OPEN and path.limit <= earliest and path.start >= latest
            if is_near and _clashes(net, path):
                _give_back(net, path)
                if not _draw(net, chance, path, options):
                    return False
    return False


@compiled
def _mark_if_crowded(net: _Network, node: int) -> None:
    fork = net.forks[node]
    if fork.ways[_STAY].room < 0 and not fork.is_crowded:
        fork.is_crowded, net.crowded[net.num_crowded] = True, node
        net.num_crowded += 1


@compiled
def _clashes(net: _Network, path: _Path) -> bool:
    """Whether it takes a way that has too little room."""
    node = path.start
    for hop in net.hops[path.first_hop : path.last_hop]:
        if net.forks[hop].ways[_LEAVE].room < 0 or _clashes_in_pile(net, node, hop):
            return True
        node = net.forks[hop].ways[_LEAVE].to
    return _clashes_in_pile(net, node, path.limit - 1)


@compiled
def _clashes_in_pile(net: _Network, first: int, end: int) -> bool:
    """For a card that stays at each fork of a pile, from `first` until it comes to `end`."""
    for node in net.crowded[: net.num_crowded]:
        fork = net.forks[node]
        if fork.pile == net.forks[first].pile and end < node <= first and fork.ways[_STAY].room < 0:
            return True
    return False


@compiled
def _give_back(net: _Network, path: _Path) -> None:
    """The room that a path has taken."""
    node, hop = path.start, path.first_hop
    while node >= path.limit:
        leaves = hop < path.last_hop and net.hops[hop] == node
        way = net.forks[node].ways[_LEAVE if leaves else _STAY]
        way.room += 1
        _weigh(net.forks[node])
        node, hop = way.to, hop + leaves


@compiled
def _draw(net: _Network, chance: Chance, path: _Path, options: Array[int]) -> bool:
    """An open path seldom needs steering to end among its card's options."""
    if path.goal == _OPEN:
        if not _walk(net, chance, path, False):
            return False
        if has(options[path.card], path.end):
            return True
        _give_back(net, path)
        for place in range(NUM_PLACES):
            net.reach[place] = has(options[path.card], place)
    else:
        net.reach[path.goal] = 1.0
    last = net.reach[path.limit - 1]
    for node in range(path.limit, path.start + 1):
        stay, leave = net.forks[node].ways[_STAY], net.forks[node].ways[_LEAVE]
        if stay.to != node - 1:  # mostly it is, and reading it back would be a wait
            last = net.reach[stay.to]
        net.reach[node] = last = stay.chance * last + leave.chance * net.reach[leave.to]
    is_found = net.reach[path.start] > 0 and _walk(net, chance, path, True)
    clear(net.reach[max(0, path.goal) : max(path.start + 1, path.limit)])
    return is_found


@compiled
def _walk(net: _Network, chance: Chance, path: _Path, is_steered: bool) -> bool:
    node, path.first_hop = path.start, net.num_hops
    while node >= path.limit:
        if net.num_hops == _MOST_HOPS:
            return False
        fork = net.forks[node]
        stay, leave = fork.ways[_STAY].chance, fork.ways[_LEAVE].chance
        if is_steered:
            stay *= net.reach[fork.ways[_STAY].to]
            leave *= net.reach[fork.ways[_LEAVE].to]
        leaves = stay == 0 or (leave > 0 and uniform(chance) * (stay + leave) < leave)
        net.hops[net.num_hops] = node
        net.num_hops += leaves
        way = fork.ways[_LEAVE if leaves else _STAY]
        way.room -= 1
        if way.room < 0:
            _mark_if_crowded(net, node)
        _weigh(fork)
        node = way.to
    path.end, path.last_hop = node, net.num_hops
    return True
