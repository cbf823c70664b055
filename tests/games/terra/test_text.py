import tabletop_envs as te
from tests.games.terra.positions import EXAMPLE_DECK, play


def at_the_pyramid(**options):
    games = (te.new_game("terra_v0", seed, deck=EXAMPLE_DECK, **options) for seed in range(100))
    return next(state for state in games if state.record.dealt[0] == 0)


def test_the_face_of_a_card_is_shown_without_its_answers():
    text = at_the_pyramid(knowledge=None, units="imperial").describe(1)
    assert text.splitlines()[2:6] == [
        "Card 1 of 6 (easy): The Great Pyramid of Giza",
        "  Map: Where is it? 1 area is correct. "
        "The compass shows the northeast quarter of the world.",
        "  Year bar: Roughly when was it finished?",
        "  Length bar: Roughly how tall is it today? (in ft)",
    ]
    assert not any(secret in text for secret in ("Eastern Sahara", "2560", "456", "Factbook"))


def test_the_mover_is_told_what_the_areas_hold():
    assert "Eastern Sahara (Egypt, Sudan)" in at_the_pyramid().describe(0)


def test_markers_and_then_the_results_are_shown():
    state = play(at_the_pyramid(), "Sahel", "length 100 m to 200 m", "Anatolia")
    assert "On the board: Sahel; Anatolia." in state.describe(1)
    lines = play(state, "pass", "pass").describe(0).splitlines()
    assert lines[2:8] == [
        "Card 1 was: The Great Pyramid of Giza",
        "  Map: Eastern Sahara",
        "  Roughly when was it finished? 2560 BC, so year up to 1000 BC [World Factbook]",
        "  Roughly how tall is it today? 139 m, so length 100 m to 200 m [World Factbook]",
        "  Seat 0: Sahel +3; Anatolia +0",
        "  Seat 1: length 100 m to 200 m +7",
    ]
