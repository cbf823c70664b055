from collections import Counter

import pytest

import tabletop_envs as te
from tabletop_envs.games.terra.areas import AREAS, Quarter, read_data
from tabletop_envs.games.terra.bars import SPACES, Bar
from tabletop_envs.games.terra.cards import MAX_CORRECT_AREAS, Difficulty, standard_deck

DECK = standard_deck()


def in_play(**options):
    return te.Setup("terra_v0", options).config.cards


def test_the_deck_is_large_and_varied():
    cards = in_play()
    kinds = Counter(card.kind for card in cards)
    assert len(cards) >= 300
    assert len(kinds) >= 6
    assert max(kinds.values()) <= len(cards) / 4
    assert len({card.topic for card in DECK}) == len(DECK)
    assert {card.difficulty for card in DECK} == set(Difficulty)


def test_the_deck_is_spread_over_the_world():
    mains = Counter(card.areas[0] for card in DECK)
    assert len(mains) >= 0.9 * len(AREAS)
    assert max(mains.values()) <= len(DECK) / 20
    assert all(sum(card.quarter == quarter for card in DECK) >= 30 for quarter in Quarter)


@pytest.mark.parametrize("side", ["metric", "imperial"])
@pytest.mark.parametrize("bar", Bar)
def test_the_answers_spread_over_each_bar(side, bar):
    answers = [q.answer for card in DECK for q in card.questions if q.answer.bar == bar]
    spaces = Counter(answer.spaces(side)[-1] for answer in answers)
    assert len(spaces) >= 0.75 * SPACES
    assert max(spaces.values()) <= len(answers) / 4


def test_every_card_is_well_formed_and_credits_its_sources():
    credited = tuple(read_data("deck.json")["credits"])
    for card in DECK:
        assert card.quarter in AREAS[card.areas[0]].quarters, card
        assert 1 <= len(set(card.areas)) == len(card.areas) <= MAX_CORRECT_AREAS, card
        assert len({question.answer.bar for question in card.questions}) == 2, card
        for question in card.questions:
            assert question.source.startswith(credited), card
            assert question.date or "people live" not in question.text, card


@pytest.mark.parametrize(
    ("topic", "areas", "answers"),
    [
        ("The Nile", ["Eastern Sahara", "East Africa"], ["6,650 km", "3,254,853 km2"]),
        ("Kenya", ["East Africa"], ["1963", "580,367 km2"]),
        ("The Taj Mahal", ["Ganges and Himalaya"], ["1653", "17 ha"]),
        ("The island of Newfoundland", ["North Atlantic"], ["110,000 km2", "590 km"]),
        ("The city of Chicago", ["Midwest"], ["8,937,000", "672 ft"]),
    ],
)
def test_some_cards(topic, areas, answers):
    (card,) = (card for card in DECK if card.topic == topic)
    assert [AREAS[area].name for area in card.areas] == areas
    assert [str(question.answer) for question in card.questions] == answers


def test_names_have_their_accents():
    names = {card.topic.split()[-1] for card in DECK}
    assert {"Lomé", "Yaoundé", "Medellín", "Concepción", "Chirripó"} <= names
    (singapore,) = (card for card in DECK if card.topic == "Singapore")
    assert singapore.questions[0].text == "When did it become independent from Malaysia?"


def test_the_hardest_cards_are_left_out_unless_asked_for():
    assert in_play(hardest=True) == DECK
    assert set(DECK) - set(in_play()) == {c for c in DECK if c.difficulty == Difficulty.HARDEST}


def test_the_splits_divide_the_deck():
    train, test = set(in_play(split="train")), set(in_play(split="test"))
    assert train.isdisjoint(test)
    assert train | test == set(in_play())
    for level in (Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD):
        held_out, trained_on = (sum(c.difficulty == level for c in part) for part in (test, train))
        assert abs(held_out - trained_on / 4) <= 1.25
