"""Replies as language models write them."""

import pytest

import tabletop_envs as te
from tabletop_agents.replies import move_named_in
from tests.every_game import every_game

LEGAL = ["keep 6", "keep 6 6", "move A3", "A3", "choose Morning Star Inc.", "stop rolling"]
LEGAL += ["A7", "Hydra: move", "number 1,000 to 2,000", "target +1", "target -1"]
REPLIES = {
    "keep 6": [
        "keep 6",
        "Move: 1",
        "Move: keep 6 (5 dice are rolled again)",
        "Move: keep 6. 5 dice are left, and keep 6 6 would be worse.",
        "Move: keep 6\nWhy this move: stop rolling is too timid.\nNext move: stop rolling",
    ],
    "keep 6 6": [
        "I could keep 6, but no.\n\nMove: keep 6 6\n",
        "Move: keep 6, 6",
        "Move: keep 6 6 because sixes always advance.",
        "Move: keep 6 6 to be safe",
        "Move: **keep 6 6** - the pair is worth 2",
        "Move: keep 6 6\u2014a pair",
        "Move: `keep 6 6`, which leaves four dice",
        "Move: keep 6 6\n\nI rejected this:\nstop rolling",
        "keep 6 6\n\nTwo sixes are two spaces.",
        "Keep 6 6. That leaves four dice.",
        "Sixes are safe.\nI'll keep 6 6.",
        "I choose **keep 6 6**.",
        "Here it is:\n```text\nkeep 6 6\n```\nGood luck!",
        "```\nMove: keep 6 6\n```",
        '```json\n{\n  "reason": "safe",\n  "move": "keep 6 6"\n}\n```',
        '{"move": "keep 6 6", "reason": "a pair"}',
        "<think>Move: keep 6? Hmm.</think>\nkeep 6 6",
        "<answer>keep 6 6</answer>",
        "So the answer is $\\boxed{\\text{keep 6 6}}$",
        "### Final move:\n> keep 6 6",
        "My move is keep 6 6.",
        "Action: keep 6 6",
        "2",
        "**2.**",
        "Move: #2.",
        "Move: option 2",
        "Move: 2, since sixes advance",
        "Move: 2. keep 6 6",
        "Move: 37 (keep 6 6)",
        "2\nSixes are safe.",
    ],
    "stop rolling": ["**Move:** `Stop  Rolling`.", "Move: keep 6 6 6\nNo.\nstop rolling"],
    "move A3": ["**Move**:\n```\nmove a3\n```\nGood luck!"],
    "A3": ["Move: keep 6\nNo, wait. My move: A3"],
    "choose Morning Star Inc.": ["Move: choose Morning Star Inc.", "I choose Morning Star Inc"],
    "Hydra: move": ["Move: Hydra: move\nReason: it is stuck.", "Hydra: move"],
    "number 1,000 to 2,000": ["Move: number 1000 to 2000."],
    "target -1": ["Move: target -1"],
    None: [
        "",
        "Move:",
        "Move: keep 6 6 6",
        "Move: keep 6, 6, 6",
        "Move: keep 6 and 5",
        "Move: keep 6 or stop rolling",
        "Move: keep 6, or stop rolling",
        "Move: A3 to A7",
        "Move: A30",
        "Move: target 1",
        "Move: 0",
        "Move: -1",
        "Move: 12",
        "Move: 2 6 6",
        "Move: 2.5",
        "Move: 2. keep 5 5",
        "Move: 1 or 2",
        "9" * 5000,
        "Move: keep 6\nNo, wait. Move: keep 5",
        "Your move: keep 6 | keep 6 6 | stop rolling",
        "I would not stop rolling",
        "Stop rolling? No.",
        "1. keep 6 - weak\n2. stop rolling - timid",
        "1. First, I look at the dice.",
    ],
}


@pytest.mark.parametrize(
    ("reply", "move"),
    [(reply, move) for move, replies in REPLIES.items() for reply in replies],
    ids=lambda value: repr(value)[:40],
)
def test_replies(reply, move):
    assert move_named_in(reply, LEGAL) == move


def test_names_that_are_numbers_or_signs_are_never_taken_for_places():
    legal = ["3", "1", "+", "x<y", "x>y"]
    assert [move_named_in(f"Move: {name}", legal) for name in legal] == legal
    assert move_named_in("Move: 2", legal) is None


@every_game
def test_every_name_is_told_from_its_neighbours(name):
    names = te.Setup(name, {}).action_names
    for first in range(0, len(names), 40):
        legal = sorted(names)[first : first + 40]
        for form in ("{}", "Move: **{}**. That seems best."):
            assert [move_named_in(form.format(move), legal) for move in legal] == legal
