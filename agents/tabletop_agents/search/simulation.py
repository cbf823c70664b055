"""One simulation: down the tree, on by rollout, and back with each seat's value.

A node is an information set: what the seat to move observes there. So every seat, opponents
too, chooses from what it could know, and worlds that it cannot tell apart share statistics.
"""

import math
from typing import Annotated

from tabletop_agents.evaluator import SeatFeatures, Weights, expected_points
from tabletop_envs.core import (
    MAX_SEATS,
    Array,
    Chance,
    Float32,
    Header,
    Record,
    combine,
    compiled,
    is_over,
    popcount,
)
from tabletop_envs.core.compiler import call
from tabletop_envs.runtime import Rules, kernels, masks, random_move, view_key

NONE = -1
_DEEPEST = 64
_MOST_POINTS = 1e100
#: How far below a node's mean an untried action is taken to be.
_FIRST_PLAY_REDUCTION = 0.05


class Search(Chance):
    """The settings, and the state of one decision's search."""

    #: Addresses from the game's heuristic and its evaluator, or NONE.
    choose: int
    infer: int
    heuristic_settings: int
    extract: int
    stage: int
    weights: Weights
    simulations: int
    width: int
    horizon: int
    stages: int
    scale: float
    margin: float
    exploration: float
    prior: float
    trust: float
    #: In a solo game: the points of the first simulation, which stand in for a rival's.
    baseline: float
    has_baseline: bool
    edges_used: int
    simulations_run: int
    steps_to_pause: int


class Node(Record):
    key: int
    visits: int
    total: float
    #: The heuristic's action, or NONE.
    heuristic_action: int
    first_edge: int


class Edge(Record):
    action: int
    visits: int
    total: float
    next: int


class _Visit(Record):
    node: int
    edge: int
    seat: int


class Simulation(Record):
    is_running: bool
    #: The mover at the root.
    seat: int
    #: It stops at this step of the game, or when no stages are left.
    last_step: int
    stage: int
    stages_left: int
    depth: int
    path: Annotated[Array[_Visit], _DEEPEST]


@compiled
def descend(
    rules: Rules,
    search: Search,
    simulation: Simulation,
    s: Header,
    action: int,
    nodes: Array[Node],
    edges: Array[Edge],
    mask: Array[bool],
    words: Array[int],
    observation: Array[Float32],
) -> None:
    """Take `action` in the world `s`, and go down the tree until an edge is added."""
    simulation.is_running, simulation.seat, simulation.depth = True, s.player, 0
    simulation.last_step, simulation.stages_left = s.steps + search.horizon, search.stages
    simulation.stage = _stage(search, s)
    search.simulations_run += 1
    kernels.advance(rules, s, action)
    edges_before = search.edges_used
    while _goes_on(search, s, simulation) and simulation.depth < _DEEPEST:
        kernels.look(rules, s, mask, observation)
        masks.pack(mask, words)
        visit = simulation.path[simulation.depth]
        visit.seat = s.player
        key = view_key(combine(action, s.steps * MAX_SEATS + s.player), observation, words)
        visit.node = _find(nodes, key | 1)  # 0 marks an empty place
        node = nodes[visit.node]
        if node.visits == 0:
            node.heuristic_action, node.first_edge = heuristic_action(rules, search, s, mask), NONE
        visit.edge = _select(search, node, edges, words)
        kernels.advance(rules, s, edges[visit.edge].action)
        simulation.depth += 1
        if search.edges_used > edges_before:
            break
    search.steps_to_pause -= 1 + simulation.depth


@compiled
def roll_out(
    rules: Rules,
    search: Search,
    simulation: Simulation,
    s: Header,
    mask: Array[bool],
    words: Array[int],
) -> bool:
    """Play on until the simulation stops. False if it is time for a pause first."""
    while search.steps_to_pause > 0:
        if not _goes_on(search, s, simulation):
            return True
        search.steps_to_pause -= 1
        if search.choose == NONE:
            random_move(rules, s, search, mask, words)
            continue
        kernels.fill_mask(rules, s, mask)
        action = heuristic_action(rules, search, s, mask)
        if not (0 <= action < len(mask) and mask[action]):
            raise ValueError("the game's heuristic chose an illegal action in a rollout")
        kernels.advance(rules, s, action)
    return False


@compiled
def back_up(
    rules: Rules,
    search: Search,
    simulation: Simulation,
    s: Header,
    nodes: Array[Node],
    edges: Array[Edge],
) -> float:
    """Ends the simulation, and gives its value for the mover at the root."""
    values, simulation.is_running = kernels.BySeat().values, False
    _evaluate(rules, search, s, values)
    for visit in simulation.path[: simulation.depth]:
        nodes[visit.node].visits += 1
        nodes[visit.node].total += values[visit.seat]
        edges[visit.edge].visits += 1
        edges[visit.edge].total += values[visit.seat]
    return values[simulation.seat]


@compiled
def _stage(search: Search, s: Header) -> int:
    return NONE if search.stage == NONE else call(search.stage, s)


@compiled
def _goes_on(search: Search, s: Header, simulation: Simulation) -> bool:
    stage = _stage(search, s)
    simulation.stages_left -= stage != simulation.stage
    simulation.stage = stage
    return not is_over(s) and s.steps < simulation.last_step and simulation.stages_left > 0


@compiled
def heuristic_action(rules: Rules, search: Search, s: Header, mask: Array[bool]) -> int:
    if search.choose == NONE:
        return NONE
    return call(search.choose, s, rules.tables, search.heuristic_settings, mask)


@compiled
def _points(rules: Rules, search: Search, s: Header, seat: int) -> float:
    """A seat's points, or while the game goes on, what the evaluator expects them to be."""
    if search.extract == NONE or is_over(s):
        return kernels.score(rules, s, seat)
    out = SeatFeatures()
    call(search.extract, s, rules.tables, search.heuristic_settings, seat, out)
    points = expected_points(search.weights, out)
    if not abs(points) < _MOST_POINTS:
        raise ValueError("the game's evaluator gave points that are huge, or not a number")
    return points


@compiled
def _evaluate(rules: Rules, search: Search, s: Header, values: Array[float]) -> None:
    """From 0 to 1: the lead, squashed. At the end of the game, most of it is the result."""
    points = kernels.BySeat().values[: rules.num_players]
    for seat in range(rules.num_players):
        points[seat] = _points(rules, search, s, seat)
    if not search.has_baseline:
        search.baseline, search.has_baseline = points[0], True
    baseline = search.baseline if rules.num_players == 1 else 0.0
    for seat in range(rules.num_players):
        lead = (kernels.lead_among(points, seat) - baseline) / search.scale
        value = 0.5 + 0.5 * lead / math.sqrt(4 + lead * lead)  # its tails keep some slope
        if is_over(s):
            value = search.margin * value + (1 - search.margin) * kernels.win_share(s, seat)
        values[seat] = value


@compiled
def _find(nodes: Array[Node], key: int) -> int:
    """Open addressing, in a table that is never full. Its size is a power of two."""
    place = key >> 1 & len(nodes) - 1
    while nodes[place].key not in (key, 0):
        place = place + 1 & len(nodes) - 1
    nodes[place].key = key
    return place


@compiled
def _select(search: Search, node: Node, edges: Array[Edge], untried: Array[int]) -> int:
    """PUCT, with most of the prior on the heuristic's action. It may add an edge."""
    choices = 0
    for word in untried:
        choices += popcount(word)
    bonus = 0.0 if node.heuristic_action == NONE else search.prior
    exploration = search.exploration * math.sqrt(node.visits)
    best, chosen, index = -math.inf, NONE, node.first_edge
    uniform_prior = (1 - bonus) / choices
    while index != NONE:
        edge = edges[index]
        if masks.allows(untried, edge.action):
            masks.forbid(untried, edge.action)
            prior = uniform_prior + bonus * (edge.action == node.heuristic_action)
            puct_score = edge.total / edge.visits + exploration * prior / (1 + edge.visits)
            if puct_score > best:
                best, chosen = puct_score, index
        index = edge.next
    if chosen != NONE and (
        not any(untried)
        or node.total / node.visits - _FIRST_PLAY_REDUCTION + exploration * uniform_prior <= best
    ):
        return chosen
    edge = edges[search.edges_used]
    is_open = masks.allows(untried, node.heuristic_action)
    edge.action = node.heuristic_action if is_open else masks.random_action(search, untried)
    edge.visits, edge.total, edge.next = 0, 0, node.first_edge
    node.first_edge = search.edges_used
    search.edges_used += 1
    return node.first_edge
