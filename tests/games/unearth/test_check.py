"""Damaged states."""

import pytest

import tabletop_envs as te
from tabletop_envs.games.unearth.state import Content, Phase
from tests.editing import edit


@pytest.mark.parametrize(
    ("path", "value", "rule"),
    [
        (["bag", 0], 0, "15 stones"),
        (["players", 0, "hand", 9], 5, "every Delver card"),
        (["players", 0, "dice", 0, "value"], 5, "shows one of its faces"),
        (["players", 0, "dice", 0, "site"], 4, "at home or on a Ruin"),
        (["players", 0, "tableau", "rings", 3], 209, "follows from its stones"),
        (["players", 0, "tableau", "hexes", 3], Content.WONDER, "enclose a Wonder"),
        (["players", 0, "returned", 0, "value"], 3, "a Ruin that has gone"),
        (["removed"], 0, "every Ruin"),
        (["phase"], Phase.BUILD_WONDER, "a die is rolled onto a Ruin"),
    ],
)
def test_a_damaged_state_is_refused(path, value, rule):
    state = edit(te.new_game("unearth_v0", 0), path, value)
    with pytest.raises(ValueError, match=rule):
        state.check()
