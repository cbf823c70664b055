import re

import pytest

from scripts.game_tables import page_of, with_tables
from tests.every_game import every_game


@every_game
def test_the_tables_on_a_games_page_are_current(name):
    text = page_of(name).read_text(encoding="utf-8")
    assert text == with_tables(text, name), "run python scripts/game_tables.py"


@pytest.mark.parametrize(
    ("current", "stale"),
    [
        (r"\| 9 to 30 \|", "| 9 to 31 |"),
        (r"\| 0 to 461 \|", "| 0 to 460 |"),
        (r" 18 \| you", " 17 | you"),
        (r"\| `no earthquake` \|.*\n", ""),
        (r"\| `middle` \|", "| `middle`, `gone` |"),
    ],
)
def test_a_stale_table_is_mended(current, stale):
    text = page_of("tectonica_v0").read_text(encoding="utf-8")
    damaged, count = re.subn(current, stale, text, count=1)
    assert count == 1
    assert with_tables(damaged, "tectonica_v0") == text
