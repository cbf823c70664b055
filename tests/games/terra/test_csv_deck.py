import csv
import io
import json
from decimal import Decimal

import pytest

import tabletop_envs as te
from tabletop_envs.games.terra.areas import AREAS, Quarter
from tabletop_envs.games.terra.cards import MAX_CARDS, Difficulty
from tabletop_envs.games.terra.csv_deck import MAX_BYTES, DeckError, read_deck
from tests.games.terra.positions import EXAMPLE_DECK, play

TEXT = EXAMPLE_DECK.read_text(encoding="utf-8")
TITLE, HEADER, *ROWS = csv.reader(io.StringIO(TEXT))
EXAMPLE = read_deck(EXAMPLE_DECK)


def written(rows, separator=",", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **style).writerows(rows)
    return text.getvalue()


def card(**cells):
    """The example's first card with some cells changed."""
    changes = {name.replace("_", " "): cell for name, cell in cells.items()}
    return [changes.get(name, cell) for name, cell in zip(HEADER, ROWS[0], strict=True)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cards.csv"


@pytest.fixture
def read(path):
    def read(content, separator=","):
        content = written(content, separator) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_deck(path)

    return read


def test_the_example_deck():
    danube = EXAMPLE[2]
    assert len(EXAMPLE) == 8
    assert (danube.topic, danube.difficulty) == ("The Danube", Difficulty.EASY)
    assert [AREAS[area].name for area in danube.areas] == ["Balkans", "Central Europe"]
    assert danube.quarter == Quarter.NORTHEAST
    assert [str(question.answer) for question in danube.questions] == ["2,888 km", "795,656 km2"]


GERMAN = written([HEADER, *ROWS], ";").replace("68.5", "68,5").replace("795656", "795.656")
SHOUTED = [[c.upper() if i in (1, 2, 3, 6, 9) else c for i, c in enumerate(row)] for row in ROWS]
FORMS = {
    "no title": written([HEADER, *ROWS]),
    "semicolons, decimal commas, thousands points": GERMAN,
    "thousands commas": TEXT.replace("795656", '"795,656"'),
    "tabs": written([TITLE, HEADER, *ROWS], "\t"),
    "separator line": "sep=;\n" + GERMAN,
    "byte-order mark": written([HEADER, *ROWS]).encode("utf-8-sig"),
    "Windows-1252": GERMAN.encode("cp1252"),
    "UTF-16": written([HEADER, *ROWS], "\t").encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-le"),
    "carriage returns": TEXT.replace("\n", "\r"),
    "letter case": written([[name.title().replace(" ", "_") for name in HEADER], *SHOUTED]),
    "blank rows": written(
        [[], ['My "own" deck; by topic, and areas'], [""] * 11, HEADER, [], *ROWS, [""] * 11]
    ),
    "other columns": written([["", *reversed(row), "notes"] for row in [HEADER, *ROWS]]),
    "padding": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "header repeated": written([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_deck_saved_another_way(read, form):
    assert read(FORMS[form]) == EXAMPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("topic", ["\u2212", "≈ ✓", "Я", "Łódź", "富士山", "🌋", "½ ¾ ± § ¶"])
def test_a_rare_sign_does_not_make_it_another_encoding(read, encoding, topic):
    assert read(written([HEADER, card(topic=topic)]).encode(encoding))[0].topic == topic


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234,567", "1234567"),
        ("1.234.567", "1234567"),
        ("1 234,5", "1234.5"),
        ("1\u202f234", "1234"),
        ("1'234.5", "1234.5"),
        ("12,34,567", "1234567"),
        ("0,125", "0.125"),
        ("1234,567", "1234.567"),
        (".5", "0.5"),
        ("1,234E+06", "1234000"),
        ("\u221240", "-40"),
    ],
)
def test_numbers(read, text, value):
    (only,) = read([HEADER, card(answer_2=text, unit_2="Number")])
    assert only.questions[1].answer.value == Decimal(value)


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("1.889", 1889),
        ("2,000", 2000),
        ("1889.0", 1889),
        ("AD 80", 80),
        ("44 b.c.", -44),
        ("2,560BCE", -2560),
    ],
)
def test_years(read, text, year):
    assert read([HEADER, card(answer_1=text)])[0].questions[0].answer.value == year


@pytest.mark.parametrize(
    ("title", "separator", "text", "other", "value"),
    [
        ("", ",", "8,849", {"answer_2": "4.5"}, "8849"),
        ("", ",", "8.849", {"answer_2": "4.5"}, "8.849"),
        ("", ",", "8.849", {"answer_1": "4.5", "unit_1": "number"}, "8.849"),
        ("", ";", "8.849", {"answer_1": "4,5", "unit_1": "number"}, "8849"),
        ("", ";", "8,849", {"answer_2": "4,5"}, "8.849"),
        ("Decimal comma", ",", "8,849", {}, "8.849"),
        ("decimal point", ";", "8,849", {}, "8849"),
        ("", ",", "8,849", {}, None),
        ("", ";", "8.849", {}, None),
        ("", ";", "8.849", {"answer_1": "4.5", "unit_1": "number"}, None),
        ("", ";", "8.849", {"answer_1": "4.5", "unit_1": "number", "answer_2": "4,5"}, None),
    ],
)
def test_a_number_that_reads_two_ways_needs_evidence(read, title, separator, text, other, value):
    rows = [[title], HEADER, card(answer_2=text), card(topic="Another", **other)]
    if value:
        assert read(rows, separator)[0].questions[1].answer.value == Decimal(value)
    else:
        with pytest.raises(DeckError, match=r"row 3, column 'answer 2'.* mean 8849 or 8\.849"):
            read(rows, separator)


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("areas", "Eastern Sahra", "did you mean 'Eastern Sahara'"),
        ("areas", "Egypt", "that country lies in: Eastern Sahara"),
        ("areas", "Iran; iran", "listed twice"),
        ("areas", ";", "1 to 12 areas, not 0"),
        ("areas", ";".join(area.name for area in AREAS[:13]), "1 to 12 areas, not 13"),
        ("quarter", "SW", "lies in the northeast, not in the southwest"),
        ("quarter", "east", "not one of: northwest"),
        ("difficulty", "5", "not one of: easy"),
        ("topic", "", "empty"),
        ("topic", "x" * 501, "limit is 500"),
        ("topic", "\x1b[2JGiza", "control character"),
        ("answer 1", "1889.5", "not a year"),
        ("answer 1", "-44 BC", "not a year"),
        ("answer 1", "1914-1918", "not a year"),
        ("answer 2", "139 m", "not a number"),
        ("answer 2", "NaN", "not a number"),
        ("answer 2", "1,23,4", "not a number"),
        ("answer 2", "1.234,567.8", "not a number"),
        ("answer 2", "1e99", "too large"),
        ("answer 2", "-139", "cannot be negative"),
        ("unit 2", "people", "use 'number'"),
        ("unit 1", "years", "use 'number' for a count of anything, such as years"),
        ("unit 2", "$m", "not one of"),
        ("unit 2", "kilogramms", "did you mean 'kg'"),
        ("unit 2", "degrees", "could be °C, °F or degrees of arc"),
        ("unit 2", "K", "could be kelvin or thousands"),
        ("unit 2", "ML", "could be millilitres or megalitres"),
        ("unit 2", "m/h", "not one of"),
        ("unit 2", "ms", "not one of"),
        ("unit 2", "km-2", "not one of"),
        ("unit 2", "year", "two different bars"),
    ],
)
def test_a_wrong_cell_is_named(read, column, cell, cause):
    with pytest.raises(DeckError) as caught:
        read([TITLE, HEADER, [], ROWS[1], card(**{column: cell})])
    assert f"cards.csv, row 5, column '{column}': " in str(caught.value)
    assert cause in str(caught.value)
    assert "\x1b" not in str(caught.value)


WRONG_FILES = {
    "the file is empty": "",
    "no row names the columns": written(ROWS),
    "lacks these columns: topic": written([row[1:] for row in [HEADER, *ROWS]]),
    "column 'quater': no such column; did you mean 'quarter'": TEXT.replace("quarter", "quater"),
    "column 'topic': the header has this column twice": TEXT.replace("source", "Topic"),
    "row 5: it has 12 cells, but the header has 11": TEXT.replace("795656", "795,656"),
    "column 'Area 2': no such column": TEXT.replace("source", "Area 2"),
    "column 'question 3': no such column": TEXT.replace("source", "question 3"),
    "row 9: a quote is not closed": TEXT.replace("OurAirports", '"OurAirports'),
    "row 11, column 'topic': row 3 has the same": TEXT + written(ROWS[:1]),
    "row 7, column 'quarter': .* say which": TEXT.replace("southeast", ""),
    "has format 2": TEXT.replace("format 1", "format 2"),
    "row 3, column 'topic': .* control character": TEXT.replace("Giza", "Gi\0za"),
    "a workbook": b"PK\x03\x04",
    "save it as UTF-8": TEXT.encode("cp1252").ljust(2000) + b"\x81",
    "larger than the limit": TEXT + " " * MAX_BYTES,
    "the limit is 16,384": written([HEADER + [""] * 20_000]),
    "the limit is 2,000": written([HEADER, *[ROWS[0]] * (MAX_CARDS + 1)]),
}


@pytest.mark.parametrize("cause", WRONG_FILES)
def test_a_wrong_file_is_refused_with_its_cause(read, cause):
    with pytest.raises(DeckError, match=cause):
        read(WRONG_FILES[cause])


@pytest.mark.parametrize("padding", [b"", b"\n"])  # UTF-16 can read any even number of bytes
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Гизы", "cp1251"), ("Уфа", "cp1251"), ("Γκίζα", "cp1253"), ("גיזה", "cp1255")],
)
def test_a_deck_in_another_alphabets_code_page_is_refused(read, name, encoding, padding):
    text = TEXT.replace("Giza", name)
    assert name in read(text)[0].topic
    with pytest.raises(DeckError, match="save it as UTF-8"):
        read(text.encode(encoding, "replace") + padding)


def test_a_deck_that_is_only_partly_in_utf_8_is_refused(read):
    with pytest.raises(DeckError, match="save it as UTF-8"):
        read(TEXT.encode("cp1252").replace(b"Giza", "Génève".encode() + b" Z\xfcrich"))


@pytest.mark.parametrize("padding", [b"", b"\n"])
@pytest.mark.parametrize("name", ["São Tomé e Príncipe", "Þórsmörk", "Größe", "créée à Noël"])
def test_western_names_in_windows_1252_are_read(read, name, padding):
    assert name in read(TEXT.replace("Giza", name).encode("cp1252") + padding)[0].topic


TYPED = "topic,question 1,answer 1,unit 1,question 2,unit 2"


@pytest.mark.parametrize(
    ("columns", "cells", "column"),
    [
        ("areas,answer 2,source", "Japan,3,776", "answer 2"),
        ("areas,answer 2,source", "Japan,68,5,", "answer 2"),
        ("areas,answer 2,notes", "Japan,3,776.2", "answer 2"),
        ("areas,answer 2,,", "Japan,1,234,567", "answer 2"),
        ("areas,answer 2,difficulty", "Japan,68,2,", "answer 2"),
        ("answer 2,areas,source", "3776,Japan, Korea", "areas"),
    ],
)
def test_a_cell_that_a_comma_cuts_is_refused_where_the_row_still_fits(read, columns, cells, column):
    with pytest.raises(DeckError, match=f"row 2, column '{column}': .* go on in the next cell"):
        read(f"{TYPED},{columns}\nA peak,When?,1707,year,How high?,m,{cells}\n")


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("areas,answer 2,difficulty", "Japan,776,2"),
        ("areas,answer 2,source", "Japan,776,2022"),
        ("answer 2,areas,country", "776,Japan,Japan"),
    ],
)
def test_a_column_of_its_own_is_not_taken_for_a_cut_cell(read, columns, cells):
    (only,) = read(f"{TYPED},{columns}\nA peak,When?,1707,year,How high?,m,{cells}\n")
    assert str(only.questions[1].answer) == "776 m"


def test_a_deck_of_six_plays_each_card_once_and_compiles_nothing(path):
    path.write_text(written([HEADER, *ROWS[:6]]), encoding="utf-8")
    standard = te.new_game("terra_v0", 0).setup.rules
    state = te.new_game("terra_v0", 0, deck=str(path))
    assert state.setup.rules.apply == standard.apply
    while not state.is_over:
        play(state, "Japan", "Korea", "pass", "pass")
    assert sorted(state.record.dealt) == list(range(6))


def test_too_few_cards_are_refused(path):
    path.write_text(TEXT.replace("medium", "red"), encoding="utf-8")
    with pytest.raises(ValueError, match=r"needs 6 cards; it has 8, .*hardest=False leave 5"):
        te.new_game("terra_v0", deck=path)
    assert len(te.new_game("terra_v0", deck=path, hardest=True).setup.config.cards) == 8


@pytest.mark.parametrize(
    ("old", "new"), [("139", "140"), ("Giza", "Khufu"), ("How high", "How tall")]
)
def test_a_saved_game_keeps_its_deck_when_that_has_changed_or_gone(path, monkeypatch, old, new):
    path.write_text(TEXT, encoding="utf-8")
    monkeypatch.chdir(path.parent)
    saved = json.loads(json.dumps(te.new_game("terra_v0", 0, deck=path.name).to_dict()))
    monkeypatch.undo()
    path.write_bytes(GERMAN.encode("cp1252"))
    assert te.load_state(saved).to_dict() == saved
    path.write_text(TEXT.replace(old, new), encoding="utf-8")
    assert te.load_state(saved).to_dict() == saved
    path.unlink()
    assert te.load_state(saved).to_dict() == saved
