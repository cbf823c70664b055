"""The corrected deck, and the first one, which old files still need."""

import hashlib

import pytest

import tabletop_envs as te
from tabletop_envs.games.terra.areas import AREAS
from tabletop_envs.games.terra.bars import LINES, Bar, space_label
from tabletop_envs.games.terra.cards import standard_deck
from tabletop_envs.games.terra.revisions import first_deck


def card(words, deck=standard_deck):
    (found,) = (card for card in deck() if card.topic.endswith(words))
    return found


def question(words, bar):
    (found,) = (q for q in card(words).questions if q.answer.bar == bar)
    return found


def is_inside(point, ring):
    (x, y), edges = point, zip(ring, ring[1:] + ring[:1], strict=True)
    crossed = (
        a + (y - b) * (c - a) / (d - b) > x for (a, b), (c, d) in edges if (b > y) != (d > y)
    )
    return sum(crossed) % 2 == 1


@pytest.mark.parametrize(
    ("topic", "point", "name"),
    [
        ("Novosibirsk", (82.9, 55.0), "Western Siberia"),
        ("Yekaterinburg", (60.6, 56.8), "Western Siberia"),
        ("Irkutsk (IKT)", (104.3, 52.3), "Central Siberia"),
    ],
)
def test_a_card_and_the_map_agree_with_the_atlas(topic, point, name):
    (area,) = (AREAS[number] for number in card(topic).areas)
    assert area.name == name
    assert any(is_inside(point, ring) for ring in area.outline)


@pytest.mark.parametrize(
    ("topic", "bar", "answer"),
    [
        ("Everest (LUA)", Bar.LENGTH, "527 m"),
        ("(The Soldier's Song)", Bar.LENGTH, "499 km"),
        ("Marshall Islands: coast and people", Bar.NUMBER, "42,418"),
        ("The Cook Islands", Bar.NUMBER, "15,040"),
    ],
)
def test_a_figure_that_its_source_has_wrong(topic, bar, answer):
    assert str(question(topic, bar).answer) == answer


@pytest.mark.parametrize(
    ("topic", "bar", "words"),
    [
        ("Sebkha Tah", Bar.NUMBER, "with Western Sahara"),
        ("The Comoros", Bar.NUMBER, "with Mayotte"),
        ("Cyprus: coast and people", Bar.NUMBER, "whole island"),
        ("The Syr Darya", Bar.LENGTH, "with the Naryn"),
        ("The Brahmaputra", Bar.LENGTH, "by the World Factbook's figure"),
        ("Malaysia", Bar.YEAR, "Malaya"),
        ("(The Song of Brabant)", Bar.YEAR, "written"),
    ],
)
def test_a_question_says_what_its_answer_counts(topic, bar, words):
    assert words in question(topic, bar).text


@pytest.mark.parametrize("side", LINES)
def test_no_measure_is_rounded_onto_a_line(side):
    """Lhasa's runway was built to 4,000 m."""
    on_a_line = [
        card.topic
        for card in standard_deck()
        for figure in (question.answer for question in card.questions)
        if figure.unit not in ("year", "number") and len(figure.spaces(side)) > 1
    ]
    assert on_a_line == ["The airport of Lhasa (LXA)"] * (side == "metric")


@pytest.mark.parametrize(
    ("topic", "bar", "side", "label"),
    [
        ("Sulawesi", Bar.LENGTH, "metric", "1,000 km to 2,000 km"),
        ("Lake Kivu", Bar.LENGTH, "metric", "100 km to 200 km"),
        ("The Red Sea", Bar.LENGTH, "metric", "1,000 km to 2,000 km"),
        ("Ellesmere Island", Bar.NUMBER, "metric", "100,000 to 200,000"),
        ("Sicily", Bar.NUMBER, "imperial", "5,000 to 10,000"),
        ("Java", Bar.NUMBER, "imperial", "20,000 to 50,000"),
        ("Bangui", Bar.LENGTH, "imperial", "300 mi to 600 mi"),
    ],
)
def test_a_measure_near_a_line_is_on_its_true_side(topic, bar, side, label):
    spaces = question(topic, bar).answer.spaces(side)
    assert [space_label(side, bar, space) for space in spaces] == [label]


@pytest.mark.parametrize("split", ["all", "train", "test"])
def test_the_revisions_have_the_same_cards_in_the_same_places(split):
    first, newest = (
        te.new_game("terra_v0", 0, split=split, hardest=True, **revision).setup.config
        for revision in ({"revision": 1}, {})
    )
    assert first.cards != newest.cards
    assert [card.topic for card in first.cards] == [card.topic for card in newest.cards]
    faces = (
        [card.face for card in config.tables.cards[: len(first.cards)]]
        for config in (first, newest)
    )
    assert next(faces) == next(faces)


def test_the_first_deck_is_word_for_word_the_one_that_was_released():
    assert AREAS[card("Novosibirsk", first_deck).areas[0]].name == "Central Siberia"
    cards = [
        (c.topic, c.areas, [(q.text, str(q.answer), q.source, q.date) for q in c.questions])
        for c in first_deck()
    ]
    assert hashlib.sha256(repr(cards).encode()).hexdigest()[:16] == "6fbec61b8f3c392d"
