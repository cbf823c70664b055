from xml.etree import ElementTree

import numpy as np
from matplotlib.path import Path

import tabletop_envs as te
from tabletop_envs.games.terra.areas import AREAS
from tabletop_envs.games.terra.picture import _project


def test_each_area_lies_on_top_in_its_own_middle():
    middles, on_top = _project(area.label for area in AREAS), np.full(len(AREAS), -1)
    svg = ElementTree.fromstring(te.new_game("terra_v0", 0).picture(0).svg())
    for shape in svg.iterfind("{*}path[@data-actions]"):
        rings = [ring.replace(",", " ").split() for ring in shape.get("d")[1:-1].split("ZM")]
        paths = [Path(np.array(ring, float).reshape(-1, 2)) for ring in rings]
        is_inside = sum(path.contains_points(middles) for path in paths) % 2 == 1
        on_top[is_inside] = int(shape.get("data-actions"))
    assert [AREAS[number].name for number in on_top] == [area.name for area in AREAS]
