"""Adjacency and rotation, against triangles that have real corners."""

import cmath
import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.games.terakh import board
from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.layouts import shapes_of
from tabletop_envs.games.terakh.state import MOST_BOARDS
from tabletop_envs.terakh_v0 import adjacency
from tests.games.terakh.positions import GAME, legal, loose_orbs, number, play, position, unit_on

HEIGHT = math.sqrt(3) / 2


def triangles(row, column):
    """The corners of a panel's tiles in reading order, as x + iy. A tile's side is 1."""
    tiles = []
    for line in range(4):
        for place in range(2 * line + 1):
            x, top, bottom = (place - line) / 2, -line * HEIGHT, -(line + 1) * HEIGHT
            tip, base = (top, bottom) if place % 2 == 0 else (bottom, top)
            tiles.append([complex(x, tip), complex(x - 0.5, base), complex(x + 0.5, base)])
    corner = complex(2 * column, -4 * row * HEIGHT)
    if (row + column) % 2 == 0:
        return np.array(tiles) + corner
    return corner - 4j * HEIGHT - np.array(tiles)


def expected_adjacency(cells):
    corners = np.concatenate([triangles(*cell) for cell in cells])
    gaps = abs(corners[:, None, :, None] - corners[None, :, None, :])
    adjacent = (gaps < 1e-9).sum(axis=(2, 3)) == 2
    centres = [triangles(*cell).mean() for cell in cells]
    portals = [np.argmin(abs(corners.mean(axis=1) - centre)) for centre in centres]
    for one, other in combinations(portals, 2):
        adjacent[one, other] = adjacent[other, one] = True
    return adjacent


def cells_of(state):
    return state.setup.config.shapes[state.record.board]


@pytest.mark.parametrize("layout", ["compact", "strip", "random"])
@pytest.mark.parametrize("seats", range(2, 7))
def test_tiles_that_share_an_edge_are_adjacent_and_so_are_portals(layout, seats):
    state = te.new_game(GAME, 0, num_players=seats, layout=layout)
    for index, cells in enumerate(state.setup.config.shapes):
        state.record.board = index
        assert np.array_equal(adjacency(state), expected_adjacency(cells))


def test_a_listed_layout_keeps_its_order_wherever_it_lies():
    cells = [(-7, 101), (-6, 102), (-6, 101), (-7, 100)]
    state = te.new_game(GAME, 0, num_players=4, layout=cells)
    assert np.array_equal(adjacency(state), expected_adjacency(cells))


def test_joined_sides_meet_in_opposite_order():
    sides = {(0, 1): [0, 3, 8, 15], (1, 0): [15, 13, 11, 9], (0, -1): [9, 4, 1, 0]}
    for cell, side in sides.items():
        across = adjacency(te.new_game(GAME, 0, layout=[(0, 0), cell]))[:16, 16:]
        assert {*zip(*across.nonzero(), strict=True)} == {
            (6, 6),
            *zip(side, side[::-1], strict=True),
        }


def test_distance_is_the_fewest_steps():
    state = te.new_game(GAME, 0, num_players=5, layout="strip")
    steps, reached = expected_adjacency(cells_of(state)), np.eye(80, dtype=bool)
    expected = np.zeros((80, 80), int)
    while not reached.all():
        expected += ~reached
        reached |= reached @ steps
    tables = state.setup.config.tables.boards[0]
    assert [list(around.distance[:80]) for around in tables.around[:80]] == expected.tolist()
    for tile in range(80):
        for far in (1, 2, 3):
            assert [*board.ring(tables, tile, far, far)] == [*np.flatnonzero(expected[tile] == far)]


@pytest.mark.parametrize(
    ("seats", "joins", "corners"), [(2, 1, 4), (3, 2, 5), (4, 3, 6), (5, 4, 7), (6, 6, 7)]
)
def test_compact_layouts_have_their_shapes(seats, joins, corners):
    state = te.new_game(GAME, 0, num_players=seats)
    tips = Counter(
        (round(tip.real), round(tip.imag))
        for cell in cells_of(state)
        for tip in triangles(*cell)[[0, 9, 15], [0, 1, 2]]
    )
    assert adjacency(state).sum() // 2 == 18 * seats + 4 * joins + math.comb(seats, 2)
    assert len(tips) == corners
    # The large triangle has three tips of its own, and the hexagon's panels meet in its middle.
    assert (list(tips.values()).count(1) == 3) if seats == 4 else max(tips.values()) == seats


def test_each_panel_of_a_random_layout_joins_a_random_free_side():
    assert [len(shapes_of("random", seats)) for seats in range(2, 7)] == [3, 6, 14, 36, MOST_BOARDS]
    batch = te.make_batch(GAME, 1500, num_players=4, layout="random")
    batch.reset(0)
    drawn = [cells_of(batch.get_state(index)) for index in range(1500)]
    assert len(set(drawn)) == 14
    # A trapezoid has five free sides, and one of them makes the large triangle.
    large = {cells for cells in set(drawn) if is_star(cells)}
    assert sum(cells in large for cells in drawn) / 1500 == pytest.approx(1 / 5, abs=0.035)


def is_star(cells):
    centres = np.array([triangles(*cell).mean() for cell in cells])
    return abs(centres - centres.mean()).min() < 1e-9


@pytest.mark.parametrize(("way", "angle"), [("clockwise", -120), ("anticlockwise", 120)])
@pytest.mark.parametrize("panel", [0, 1])
def test_a_rotation_carries_each_tile_a_third_of_the_way_round(way, angle, panel):
    centres = triangles(0, panel).mean(axis=1)
    turned = centres.mean() + (centres - centres.mean()) * cmath.rect(1, math.radians(angle))
    goals = [tile_name(16 * panel + np.argmin(abs(centres - place))) for place in turned]
    other = tile_name(16 * (1 - panel) + 9)
    for start, goal in enumerate(goals):
        tile = tile_name(16 * panel + start)
        state = position(loose={"keeper": tile}, **{tile: "0 Elder", other: "1 Elder"})
        play(state, "rotate", way)
        assert (unit_on(state, goal), loose_orbs(state)["keeper"]) == ("0 Elder", goal)
        assert unit_on(state, other) == "1 Elder"
    assert [*state.record.runes[panel]] == [number(goals[tile]) for tile in (2, 14, 10)]
    assert [*state.record.runes[1 - panel]] == [16 * (1 - panel) + tile for tile in (2, 14, 10)]


def test_a_rotation_parts_the_elder_from_the_enemy_across_the_edge():
    state = position(A3="0 Elder", B8="1 Ready")
    assert "attack with A3" in legal(state)
    play(state, "rotate", "clockwise")
    assert (unit_on(state, "A13"), unit_on(state, "B8")) == ("0 Elder", "1 Ready")
    assert (state.record.mana, legal(state, "attack")) == (3, set())


@pytest.mark.parametrize("way", ["clockwise", "anticlockwise"])
def test_three_equal_rotations_restore_the_position(way):
    state = position(A3="0 Elder", A4="1 Keeper AD", A12="0 Guard", loose={"hydra": "A10"})
    before = state.copy().record
    state.record.mana = 7
    after = play(state, *["rotate", way] * 3).record
    for part in ("tiles", "orbs", "runes"):
        assert repr(getattr(after, part)) == repr(getattr(before, part))


@pytest.mark.parametrize(
    ("layout", "reason"),
    [
        ([(0, 0), (0, 2)], r"\(0, 2\) is not joined"),
        ([(0, 1), (1, 1)], "not joined"),
        ([(0, 0), (0, 1), (5, 5), (5, 6)], r"\(5, 5\) is not joined"),
        ([(0, 0), (0, 0)], r"overlap at \(0, 0\)"),
        ([(0, 0), (0, 1), (0, 2)], "each of 2 players, not 3 panels"),
        ([(0, n) for n in range(7)], "2 to 6 panels"),
        ([], "2 to 6 panels"),
        ([(0, 0), (0, 1.0)], "not a row and a column"),
        ("ring", "'compact', 'strip', 'random'"),
    ],
)
def test_a_bad_layout_is_refused_with_the_reason(layout, reason):
    with pytest.raises(ValueError, match=reason):
        te.make(GAME, layout=layout)


def test_adjacency_needs_a_game_of_terakh():
    with pytest.raises(ValueError, match="expected a State of terakh_v0"):
        adjacency(te.make(GAME))
