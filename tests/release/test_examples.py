"""The two learners in examples/ run, and learn."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def win_rate(example, words):
    command = [sys.executable, EXAMPLES / example, *words.split(), "--against=random"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.search(r"Wins against random: ([\d.]+)%", output)[1])


def test_ppo_on_all_seats_learns_tectonica():
    assert win_rate("ppo_all_seats.py", "tectonica_v0 --steps=200000 --rollout=32") > 75


@pytest.mark.parametrize(
    ("example", "words"),
    [
        ("ppo_all_seats.py", "--steps=1 --num-envs=8"),
        ("gumbel_alphazero.py", "--minutes=0.01 --num-envs=8 --eval-simulations=2"),
    ],
)
def test_they_take_a_game_of_three(example, words):
    assert 0 <= win_rate(example, f"unearth_v0 --players=3 --eval-games=6 {words}") <= 100
