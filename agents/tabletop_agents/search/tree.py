"""The compiled half of Gumbel search: down each game's tree to a leaf, and back with its values.

Each simulation starts in a world that the root's mover could believe in. A node is what the seat
to move observes there, so every seat chooses only by what it could know. The method is that of
Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by planning with Gumbel" (2022).
"""

import math
from typing import Annotated

from tabletop_agents.search.simulation import NONE
from tabletop_envs.core import (
    MAX_SEATS,
    Array,
    Byte,
    Chance,
    Float32,
    Header,
    Range,
    Record,
    combine,
    compiled,
    is_over,
    lowest_bit,
    seats_from,
    uniform,
)
from tabletop_envs.core.compiler import Program, call, view_as, wrapping_add
from tabletop_envs.runtime import Rules, batch_kernels, kernels, masks, view_key

_DEEPEST = 64
#: A tree's turn ends after this many finished games in a row, so that Ctrl-C gets through.
_ENDINGS_AT_ONCE = 16
_LEAST_PRIOR = 1e-30
_ROUNDING = 1e-3


class Search(Record):
    """The settings, and the room that is used up."""

    simulations: int
    width: int
    cutoff: float
    noise: float
    value_scale: float
    free_visits: float
    point_value: float
    #: The address of a rule that amends each sampled world, or `NONE`, and its last argument.
    infer: int
    infer_with: int
    #: The same for a rule that tells where to look no further.
    stops: int
    #: Each tree's share of the nodes. It is a power of two.
    nodes_each: int
    edges_used: int
    #: The trees that have simulations left.
    unfinished: int


class Node(Record):
    #: 0 for a free place.
    key: int
    first_edge: int
    edges: int
    #: What the evaluator gave its mover.
    value: float


class Edge(Record):
    """It is small, since most edges are written once and never read."""

    action: Annotated[int, Range(0, 2**16 - 1)]
    visits: Annotated[int, Range(0, 2**31 - 1)]
    prior: Float32
    #: At the root: the prior's logit, plus Gumbel noise.
    noisy_logit: Float32
    #: Of the values for the node's mover.
    total: float


class _Outlook(Record):
    """What the improved policy of a node follows from."""

    visits: int
    #: The value that untried edges are taken to have, and the best value of any edge.
    untried: float
    best: float
    #: What a value counts for, in logits.
    scale: float


class _Step(Record):
    edge: int
    seat: int


class Tree(Chance):
    """One game's search. Its random numbers start as the decision's seed."""

    seed: int
    root: Node
    #: Those that are done. The root's own evaluation comes first, and counts as one.
    evaluations: int
    #: The root's edges that pass the cutoff.
    contenders: int
    stops_at_root: bool
    #: Sequential halving: the root's first edges that are still in, and their visits to come.
    candidates: int
    visits_due: int
    #: The worlds that have been drawn. The root is the latest.
    worlds: int
    totals: Annotated[Array[float], MAX_SEATS]
    #: The simulation that waits for its leaf's values.
    leaf_key: int
    leaf_seat: int
    depth: int
    path: Annotated[Array[_Step], _DEEPEST]


class _Held(Record):
    edge: Edge


@compiled
def descend(
    rules: Rules,
    search: Search,
    roots: Array[Byte],
    trees: Array[Tree],
    nodes: Array[Node],
    edges: Array[Edge],
    legal: Array[int],
    rows: Array[int],
    worlds: Array[Byte],
    observations: Array[Float32],
    action_masks: Array[bool],
    seats: Array[int],
) -> int:
    """Find a leaf in each unfinished tree, and fill in a row of the last five. Gives the count."""
    count = search.unfinished = 0
    size, values, actions = rules.state_size, rules.observation_size, rules.num_actions
    for row, tree in enumerate(trees):
        world = worlds[count * size : (count + 1) * size]
        observation = observations[count * values : (count + 1) * values]
        mask = action_masks[count * actions : (count + 1) * actions]
        root, words = (
            roots[row * size : (row + 1) * size],
            batch_kernels.legal_at(rules, legal, row),
        )
        own_nodes = _nodes_of(search, nodes, row)
        for _ in range(_ENDINGS_AT_ONCE):
            if _is_finished(search, tree):
                break
            edge = _start(rules, search, tree, edges, view_as(Header, root))
            world[:] = root
            s = view_as(Header, world)
            _walk(rules, search, tree, own_nodes, edges, edge, s, observation, mask, words)
            if not is_over(s):
                rows[count], seats[count], tree.leaf_seat = row, s.player, s.player
                count += 1
                break
            result = kernels.BySeat().values
            _judge(rules, search, s, result)
            _pass_up(tree, edges, result)
        search.unfinished += not _is_finished(search, tree)
    return count


@compiled
def back_up(
    rules: Rules,
    search: Search,
    trees: Array[Tree],
    nodes: Array[Node],
    edges: Array[Edge],
    legal: Array[int],
    rows: Array[int],
    priors: Array[Float32],
    values: Array[Float32],
) -> None:
    """Each leaf's values are clockwise from its mover."""
    seats, by_seat = rules.num_players, kernels.BySeat().values
    for row in rows:  # in a loop as short as this, the waits for memory overlap
        if trees[row].evaluations:
            _node_at(_nodes_of(search, nodes, row), trees[row].leaf_key).key = trees[row].leaf_key
    for index, row in enumerate(rows):
        tree, own_nodes = trees[row], _nodes_of(search, nodes, row)
        node = _node_at(own_nodes, tree.leaf_key) if tree.evaluations else tree.root
        for seat in range(seats):
            by_seat[(tree.leaf_seat + seat) % seats] = values[index * seats + seat]
        for value in by_seat:
            if not math.isfinite(value):
                raise ValueError("the evaluator gave a value that is not finite")
            if not search.point_value and abs(value - 0.5) > 0.5 + _ROUNDING:
                raise ValueError("the evaluator's values must be chances of winning, from 0 to 1")
        node.value = by_seat[tree.leaf_seat]
        if not node.edges:
            words = batch_kernels.legal_at(rules, legal, row)
            _add_edges(search, node, edges, words, priors[index * rules.num_actions :])
        if not tree.evaluations:
            _open_root(search, tree, _edges_of(node, edges))
        _pass_up(tree, edges, by_seat)


@compiled
def _open_root(search: Search, tree: Tree, edges: Array[Edge]) -> None:
    best = -math.inf
    for edge in edges:
        noise = math.log(1e-12 - math.log(1 - uniform(tree))) if search.noise else 0.0
        edge.noisy_logit = math.log(edge.prior) - search.noise * noise
        best = max(best, edge.noisy_logit)
    for edge in edges:
        is_likely = not search.cutoff or math.exp(edge.noisy_logit - best) >= search.cutoff
        tree.contenders += is_likely and not (tree.stops_at_root and tree.contenders)


@compiled
def conclude(
    rules: Rules,
    search: Search,
    roots: Array[Byte],
    trees: Array[Tree],
    edges: Array[Edge],
    actions: Array[int],
    policy: Array[Float32],
    action_values: Array[Float32],
    values: Array[Float32],
) -> None:
    outlook = _Outlook()
    for row, tree in enumerate(trees):
        s, own = view_as(Header, roots[row * rules.state_size :]), _edges_of(tree.root, edges)
        _rank(search, tree, own, tree.candidates or len(own), 1)
        actions[row] = own[0].action
        _survey(search, tree.root, own, outlook)
        total = _total_odds(own, outlook)
        for edge in own:
            place = row * rules.num_actions + edge.action
            policy[place] = _odds(edge, outlook) / total
            action_values[place] = _value(edge, outlook)
        for seat in range(rules.num_players):
            place = row * rules.num_players + seats_from(s, s.player, seat)
            values[place] = tree.totals[seat] / tree.evaluations


@compiled
def _is_finished(search: Search, tree: Tree) -> bool:
    return tree.evaluations > search.simulations or tree.contenders == 1


@compiled
def _edges_of(node: Node, edges: Array[Edge]) -> Array[Edge]:
    return edges[node.first_edge : node.first_edge + node.edges]


@compiled
def _start(rules: Rules, search: Search, tree: Tree, edges: Array[Edge], root: Header) -> int:
    """The next simulation's first edge. The root becomes its world.

    The nth visit of every candidate is in the same world, which cancels much of the luck. The
    candidates take turns, so each world is drawn once.
    """
    if not tree.evaluations:
        return 0
    edge = tree.root.first_edge + _next_candidate(search, tree, edges)
    if tree.worlds != edges[edge].visits + 1:
        kernels.resample(rules, root, root.player, combine(tree.seed, edges[edge].visits))
        if search.infer != NONE:
            call(search.infer, root, rules.tables, search.infer_with)
        tree.worlds = edges[edge].visits + 1
    return edge


@compiled
def _walk(
    rules: Rules,
    search: Search,
    tree: Tree,
    nodes: Array[Node],
    edges: Array[Edge],
    edge: int,
    s: Header,
    observation: Array[Float32],
    mask: Array[bool],
    words: Array[int],
) -> None:
    """From the root to a new node, or to the end of the game."""
    tree.depth = 0
    if not tree.evaluations:
        kernels.look(rules, s, mask, observation)
        masks.pack(mask, words)
        tree.stops_at_root = _stops(search, s)
        return
    key = 0
    while True:
        tree.path[tree.depth].edge, tree.path[tree.depth].seat = edge, s.player
        tree.depth += 1
        kernels.advance(rules, s, edges[edge].action)
        if is_over(s):
            return
        kernels.look(rules, s, mask, observation)
        masks.pack(mask, words)
        key = (
            view_key(combine(key, edges[edge].action * MAX_SEATS + s.player), observation, words)
            | 1
        )
        tree.leaf_key = key
        if not edges[edge].visits:  # then the node is new, and looking would be a wait for memory
            return
        node = _node_at(nodes, key)
        if not node.key or _stops(search, s):
            return
        edge = node.first_edge + _select(search, node, _edges_of(node, edges))
        if tree.depth == _DEEPEST or not mask[edges[edge].action]:
            return


@compiled
def _stops(search: Search, s: Header) -> bool:
    return search.stops != NONE and call(search.stops, s) & 1 == 1


@compiled
def _node_at(nodes: Array[Node], key: int) -> Node:
    """The one with this key, or else the free place for it. The table is never full."""
    place = key >> 1 & len(nodes) - 1
    while nodes[place].key not in (key, 0):
        place = place + 1 & len(nodes) - 1
    return nodes[place]


@compiled
def _nodes_of(search: Search, nodes: Array[Node], row: int) -> Array[Node]:
    return nodes[row * search.nodes_each : (row + 1) * search.nodes_each]


@compiled
def _add_edges(
    search: Search, node: Node, edges: Array[Edge], words: Array[int], priors: Array[Float32]
) -> None:
    used = node.first_edge = search.edges_used
    total = 0.0
    for index, word in enumerate(words):
        while word:
            action, edge = 64 * index + lowest_bit(word), edges[used]
            if not 0 <= priors[action] < math.inf:
                raise ValueError("the evaluator gave a prior that is negative or not finite")
            edge.action, edge.prior, edge.visits, edge.total = action, priors[action], 0, 0
            used, total = used + 1, total + priors[action]
            word &= wrapping_add(word, -1)
    if total == 0:
        raise ValueError("the evaluator gave every legal action a prior of 0")
    node.edges, search.edges_used, factor = used - node.first_edge, used, 1 / total
    for edge in _edges_of(node, edges):
        edge.prior = max(edge.prior * factor, _LEAST_PRIOR)


@compiled
def _judge(rules: Rules, search: Search, s: Header, values: Array[float]) -> None:
    for seat in range(rules.num_players):
        values[seat] = kernels.win_share(s, seat)
        if search.point_value:
            values[seat] += search.point_value * kernels.lead(rules, s, seat)


@compiled
def _pass_up(tree: Tree, edges: Array[Edge], values: Array[float]) -> None:
    for step in tree.path[: tree.depth]:
        edges[step.edge].visits += 1
        edges[step.edge].total += values[step.seat]
    for seat, value in enumerate(values):
        tree.totals[seat] += value
    tree.evaluations += 1


@compiled
def _survey(search: Search, node: Node, edges: Array[Edge], outlook: _Outlook) -> None:
    most = outlook.visits = 0
    weight, weighted, outlook.best = 0.0, 0.0, -math.inf
    for edge in edges:
        if edge.visits:
            outlook.visits, most = outlook.visits + edge.visits, max(most, edge.visits)
            weight, weighted = weight + edge.prior, weighted + edge.prior * _value(edge, outlook)
            outlook.best = max(outlook.best, _value(edge, outlook))
    tried = outlook.visits * weighted / weight if outlook.visits else 0.0
    outlook.untried = (node.value + tried) / (1 + outlook.visits)
    outlook.scale = (search.free_visits + most) * search.value_scale
    for edge in edges:
        if not edge.visits:
            outlook.best = max(outlook.best, outlook.untried)
            break


@compiled
def _value(edge: Edge, outlook: _Outlook) -> float:
    return edge.total / edge.visits if edge.visits else outlook.untried


@compiled
def _odds(edge: Edge, outlook: _Outlook) -> float:
    """In the improved policy."""
    loss = outlook.best - _value(edge, outlook)
    return edge.prior * math.exp(-outlook.scale * loss) if loss else edge.prior


@compiled
def _total_odds(edges: Array[Edge], outlook: _Outlook) -> float:
    total = 0.0
    for edge in edges:
        total += _odds(edge, outlook)
    return total


@compiled
def _select(search: Search, node: Node, edges: Array[Edge]) -> int:
    """The edge whose share of the visits is furthest behind the improved policy."""
    outlook, best, chosen, likeliest = _Outlook(), -math.inf, 0, 0.0
    _survey(search, node, edges, outlook)
    per_visit = _total_odds(edges, outlook) / (1 + outlook.visits)
    for index, edge in enumerate(edges):
        if edge.visits or edge.prior > likeliest:  # untried edges differ only in their priors
            likeliest = likeliest if edge.visits else edge.prior
            lag = _odds(edge, outlook) - edge.visits * per_visit
            if lag > best:
                best, chosen = lag, index
    return chosen


@compiled
def _next_candidate(search: Search, tree: Tree, edges: Array[Edge]) -> int:
    """Each phase visits its candidates in turn, and then keeps the better half."""
    if not tree.visits_due:
        own, left = _edges_of(tree.root, edges), search.simulations + 1 - tree.evaluations
        count = tree.candidates or len(own)
        wanted = max(2, count // 2) if tree.candidates else min(search.width, tree.contenders)
        tree.candidates = min(wanted, left, count)
        _rank(search, tree, own, count, tree.candidates)
        phases = max(1, math.ceil(math.log2(tree.candidates)))
        tree.visits_due = tree.candidates * max(1, left // (phases * tree.candidates))
    tree.visits_due -= 1
    return tree.candidates - 1 - tree.visits_due % tree.candidates


@compiled
def _rank(search: Search, tree: Tree, edges: Array[Edge], count: int, kept: int) -> None:
    """Bring the `kept` best of the root's first `count` edges to the front, the best first."""
    held, outlook = _Held(), _Outlook()
    _survey(search, tree.root, edges, outlook)
    for index in range(1, count):
        held.edge, place = edges[index], index
        while place and _appeal(edges[min(place, kept) - 1], outlook) < _appeal(held.edge, outlook):
            edges[place] = edges[min(place, kept) - 1]
            place = min(place, kept) - 1
        edges[place] = held.edge


@compiled
def _appeal(edge: Edge, outlook: _Outlook) -> float:
    return edge.noisy_logit + outlook.scale * _value(edge, outlook)


PROGRAM = Program("the Gumbel search", descend, back_up, conclude)
