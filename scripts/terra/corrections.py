"""Where a source is wrong, disputed, or silent about what it counts. All of it is model-checked.

A key is a card's topic and the bar of one of its questions. These apply once the deck is dealt,
so they move no card.
"""

from dataclasses import replace

from cards import Card, Question

RECALLED = "Model-checked correction"
CREDIT = {RECALLED: "A language model's recall of the official figure, where a source is wrong."}


def _anthem(title: str, meaning: str) -> str:
    return f'The country whose anthem is "{title}" ({meaning})'


def _summit(name: str) -> str:
    return f"The country whose highest point is {name}"


def _coast(country: str) -> str:
    return f"{country}: coast and people"


def _travel(country: str) -> str:
    return f"{country}: rail and air"


# fmt: off
# The answer, its unit, where it comes from, and any date.
FIGURES = {
    ("The airport of Lukla, on the way to Everest (LUA)", "length"):
        ("527", "m", f"{RECALLED}: the runway's declared length", "2022"),
    ("The airport of Yellowknife (YZF)", "length"):
        ("7503", "ft", f"{RECALLED}: the runway's declared length", "2022"),
    ("The city of Bangalore", "length"):
        ("915", "m", f"{RECALLED}: the airport's declared height", "2022"),
    (_anthem("Amhrán na bhFiann", "The Soldier's Song"), "length"):
        ("499", "km", "World Factbook: ei, Land boundaries/border countries", ""),
    (_coast("Palau"), "number"): ("17614", "number", f"{RECALLED}: the census", "2020"),
    (_coast("The Maldives"), "number"): ("515132", "number", f"{RECALLED}: the census", "2022"),
    (_coast("The Marshall Islands"), "number"):
        ("42418", "number", f"{RECALLED}: the census", "2021"),
    ("The Cook Islands", "number"): ("15040", "number", f"{RECALLED}: the census", "2021"),
}

# What the figure counts, added to the question.
SCOPES = {
    ("The country whose lowest point is Sebkha Tah", "number"): "with Western Sahara",
    ("The country of the medina of Marrakesh", "length"): "without Western Sahara",
    ("The Comoros", "number"): "with Mayotte, which France governs",
    ("Argentina", "number"): "without the islands and the part of Antarctica that it claims",
    ("Guyana", "number"): "with the Essequibo region, which Venezuela claims",
    ("Eritrea", "number"): "with its waters",
    ("The Bahamas", "number"): "with its inland waters",
    (_coast("Cyprus"), "length"): "on the whole island",
    (_coast("Cyprus"), "number"): "on the whole island",
    (_coast("Estonia"), "length"): "with its islands",
    (_coast("Ukraine"), "length"): "with Crimea",
    (_coast("Ukraine"), "number"): "within its recognised borders",
    (_coast("The Maldives"), "number"): "foreign residents included",
    (_summit("Midžor"), "number"): "without Kosovo",
    (_summit("Mount Shimbiris"), "number"): "with Somaliland, by the World Factbook's figure",
    (_summit("Kebnekaise South"), "length"): "before its glacier shrank",
    (_travel("Pakistan"), "length"): "counting every track",
    (_anthem("Jana-Gana-Mana", "Thou Art the Ruler of the Minds of All People"), "length"):
        "round the land that it governs",
    ("The city of Valletta", "number"): "with the towns round its harbours",
    ("The Amu Darya", "length"): "with the Panj",
    ("The Amur", "length"): "with the Argun",
    ("The Ganges", "number"): "without the Brahmaputra's basin",
    ("The Kolyma", "length"): "with the Kulu",
    ("The Mississippi", "length"): "without the Missouri",
    ("The Senegal River", "length"): "with the Bafing",
    ("The Syr Darya", "length"): "with the Naryn",
    ("The Black Sea", "number"): "without the Sea of Azov",
    ("The Persian Gulf", "length"): "with the Strait of Hormuz",
    ("The Red Sea", "length"): "without the gulfs of Suez and Aqaba",
    ("The Sea of Okhotsk", "length"): "without the Shelikhov Gulf",
    ("The Sea of Okhotsk", "number"): "without the Shelikhov Gulf",
    ("Soufrière Hills, a volcano", "length"): "without its new lava dome",
    ("The Taj Mahal", "year"): "with its outbuildings and gardens",
    ("The Temple of Artemis at Ephesus", "number"): "by Pliny's count",
}

# Events that are given several dates.
WORDINGS = {
    (_anthem("La Brabançonne", "The Song of Brabant"), "year"): "When was that anthem written?",
    (_anthem("Lumbanyeni Zambia", "Stand and Sing of Zambia, Proud and Free"), "year"):
        "When was that anthem's tune adopted?",
    (_anthem("Yiyongjun Jinxingqu", "The March of the Volunteers"), "year"):
        "When did that anthem, long a provisional one, become official?",
    ("Albania", "year"): "When did it declare its independence from the Ottoman Empire?",
    ("Argentina", "year"): "When did it declare its independence from Spain?",
    ("Uruguay", "year"): "When did it declare its independence from Brazil?",
    ("Eritrea", "year"): "When did it formally become independent from Ethiopia?",
    ("Malaysia", "year"): "When did Malaya, its forerunner, become independent from the UK?",
    ("North Korea", "year"): "When did Japan's rule there end?",
    ("South Korea", "year"): "When did Japan's rule there end?",
}

# Other reference works give another figure for these, so the question names its source.
DISPUTED = {
    "year": [_anthem("Canción Patriótica", "Patriotic Song"), "The Temple of Artemis at Ephesus"],
    "length": [
        _anthem("Kulluna lil-watan", "All of Us, For Our Country!"),
        *map(_coast, (
            "Brazil", "Cape Verde", "Federated States of Micronesia", "Jamaica", "Palau",
            "Saudi Arabia", "The Netherlands",
        )),
        *map(_travel, ("Iran", "Mozambique", "Peru", "Vietnam", "Zimbabwe")),
        "Puerto Rico", "The Brahmaputra", "The Indus", "The Irrawaddy", "The Salween",
        "The São Francisco River",
    ],
    "number": [
        *map(_coast, (
            "Antigua and Barbuda", "Cape Verde", "Chile", "Federated States of Micronesia",
        )),
        *map(_summit, ("Jabal Shams", "Pico Cristóbal Colón")),
        "South Korea", "Tuvalu", "Lake Kivu", "The Amu Darya", "The Dnieper", "The Indus",
        "The Orinoco", "The Rio Grande", "The Syr Darya",
    ],
}
# fmt: on
SCOPES |= {
    (topic, bar): "by the World Factbook's figure"
    for bar, topics in DISPUTED.items()
    for topic in topics
}


def corrected(cards: list[Card]) -> list[Card]:
    keys = {_key(card, question) for card in cards for question in card.questions}
    if unused := {*FIGURES, *SCOPES, *WORDINGS} - keys:
        raise SystemExit(f"no card takes these corrections: {sorted(unused)}")
    return [
        replace(card, questions=tuple(_corrected(_key(card, q), q) for q in card.questions))
        for card in cards
    ]


def _key(card: Card, question: Question) -> tuple[str, str]:
    return card.topic, question.figure.bar.name.lower()


def _corrected(key: tuple[str, str], question: Question) -> Question:
    text = WORDINGS.get(key, question.text)
    if key in SCOPES:
        text = f"{text.removesuffix('?')}, {SCOPES[key]}?"
    return Question(text, *FIGURES[key]) if key in FIGURES else replace(question, text=text)
