"""Positions that a person types."""

import json
import random
import re
from pathlib import Path

import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker
from tabletop_envs.core import compiled
from tabletop_envs.core.words import plain
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tests.every_game import SAMPLES, every_table
from tests.mars_vectors.positions import read_position

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "positions"
STORED = SAMPLES / "0.2.0" / "positions"
MARS = 'game = "terraforming_mars_v0"\n'


@pytest.fixture
def typed(tmp_path):
    def load(text, seed=0, encoding="utf-8", **options):
        (path := tmp_path / "position.toml").write_text(text, encoding=encoding)
        return te.load_position(path, seed, **options)

    return load


def sample(name):
    return (STORED / f"{name}.toml").read_text(encoding="utf-8")


def legal(state):
    return {*map(state.action_name, state.legal_actions())}


def play_on(state, moves=150):
    rng = random.Random(0)
    for _ in range(moves):
        if not state.is_over:
            state.apply(rng.choice(state.legal_actions()))
    state.check()


@pytest.mark.parametrize("path", sorted(STORED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_stored_position_keeps_its_meaning(path):
    state = te.load_position(path)
    expected = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))[path.stem]
    assert (state.player, sorted(legal(state))) == (expected["seat"], expected["moves"])
    assert te.load_state(state.to_dict()).record == state.record
    play_on(state)


def test_the_docs_show_the_example_files():
    page = (ROOT / "docs" / "positions.md").read_text(encoding="utf-8")
    for path in EXAMPLES.glob("*.toml"):
        assert path.read_text(encoding="utf-8") in page or f"/{path.name})" in page, path.name
        te.load_position(path)


def test_a_mars_opening_offers_the_typed_cards_and_samples_the_others(typed):
    assert len(sample("mars-opening").splitlines()) < 10
    state = typed(sample("mars-opening"))
    offers = [state.sample_world(0, seed).to_dict()["state"]["cards"]["at"] for seed in range(3)]
    assert len({tuple(at["offer 0"]) for at in offers}) == 1
    assert len({tuple(at["offer 1"]) for at in offers}) == 3
    assert len(offers[0]["offer 0"]) == len(offers[0]["offer 1"]) == 12
    state.apply("choose Mining Guild")
    for _ in range(10):
        state.apply("buy")
    while state.player:
        state.apply(state.legal_actions()[-1])
    you = read_position(state)["players"][0]
    assert (you["corporation"], you["stock"]["mc"], len(you["hand"])) == ("Mining Guild", 0, 10)
    assert {"Comet", "Nitrogen-Rich Asteroid"} < {*you["hand"]}


@pytest.mark.parametrize("seats", range(1, 6))
def test_a_mars_opening_with_every_expansion_from_the_last_seat(typed, seats):
    text = f"seat = {seats - 1}\n{sample('mars-opening')}preludes = 'Mohole, Loan, Biolab'"
    modules = dict.fromkeys(("prelude", "venus", "turmoil", "colonies", "draft", "beginner"), True)
    state = typed(text, num_players=seats, **modules)
    assert (state.player, state.record.first_player) == (seats - 1, 0)
    state.apply("choose Ecoline")
    assert legal(state) == {"choose Mohole", "choose Loan", "choose Biolab"}
    play_on(state)


def test_a_mars_game_under_way_is_as_typed(typed):
    state = typed(sample("mars-midgame"))
    found = read_position(state)
    you, other = found["players"]
    assert [found[key] for key in ("generation", "temperature", "oxygen", "oceans")] == [
        7,
        -14,
        5,
        3,
    ]
    assert (found["milestones"], found["awards"]) == ({"Mayor": 1}, ["Thermalist"])
    assert found["tiles"]["04"] == {"type": "special", "owner": 0}
    assert [*you["stock"].values(), you["resources"]] == [31, 0, 3, 5, 0, 9, {"Ants": 2}]
    assert ([*other["production"].values()], len(other["hand"])) == ([8, 2, 0, 3, 2, 0], 5)
    # TR, greeneries, their cities, Ants and Solar Power, and Thermalist; or Mayor
    assert state.scores() == [28 + 2 + 2 + 2 + 5, 27 + 2 + 3 + 5]
    hands = {tuple(read_position(state.sample_world(0, n))["players"][1]["hand"]) for n in range(9)}
    assert len(hands) == 9
    assert {*you["hand"]}.isdisjoint(card for hand in hands for card in hand)


def test_what_a_mars_position_leaves_out_follows_from_its_cards(typed):
    cards = "Capital, Mine, Nuclear Zone, Phobos Space Haven, Geothermal Power, Lake Marineris"
    state = typed(f"{MARS}generation = 6\noxygen = 4\nyou.tableau = '{cards}'")
    found = read_position(state)
    you, other = found["players"]
    kinds = sorted(tile["type"] for tile in found["tiles"].values())
    assert kinds == ["city", "city", "ocean", "ocean", "special"]
    assert "Capital" in {tile.get("card") for tile in found["tiles"].values()}
    assert [*you["production"].values()] == [5, 1, 1, 0, 0, 0]
    assert (you["tr"], you["stock"]["mc"], found["first_player"]) == (23, 28, 1)
    assert other["corporation"] == "Beginner Corporation"


def test_an_opponent_whose_cards_are_left_out_produces_as_you_do(typed):
    text = f"{MARS}generation = 8\nseat = 1\n[you]\ncorporation = 'UNMI'\nproduction.mc = 12\n"
    other, you = read_position(typed(text))["players"]
    assert (you["corporation"], other["production"]["mc"]) == ("United Nations Mars Initiative", 12)
    other, you = read_position(typed(f"{text}[opponent]\ntableau = []"))["players"]
    assert other["production"]["mc"] == 0


def test_an_unknown_card_is_told_the_nearest_of_its_own_deck(typed):
    with pytest.raises(ValueError, match=r"known corporation\. Did you mean 'Tharsis Republic'\?"):
        typed(sample("mars-opening").replace("Ecoline", "Tharsis"))


def test_a_number_in_quotes_could_be_a_count_or_a_hex(typed):
    with pytest.raises(ValueError, match=r"oceans: write 6 for a count, or \[6\] for that hex"):
        typed(f"{MARS}oceans = '6'")


def test_the_expansions_of_mars_are_as_typed(typed):
    found = read_position(typed(sample("mars-expansions")))
    senate = found["turmoil"]
    assert [senate[key] for key in ("ruling", "dominant", "chairman")] == ["Unity", "Greens", 1]
    assert senate["parties"]["Greens"] == {"delegates": {"0": 1, "neutral": 1}, "leader": 0}
    assert (senate["current"], found["venus"], found["phase"]) == ("Pandemic", 6, "research")
    assert found["colonies"]["Luna"] == {"owners": [0], "track": 4}
    assert found["colonies"]["Enceladus"] == {"owners": []}


def test_moves_lead_into_the_middle_of_a_move(typed):
    state = typed(
        "moves = ['play comet', 'Pay 3 titanium', 'pay 0 heat']\n" + sample("mars-midgame")
    )
    assert "hex 34" in legal(state)
    assert state.record.temperature == -12


def test_the_other_games_are_as_typed(typed):
    assert "has rolled 1 2 3 3 6 6" in typed(sample("tectonica")).describe(0)
    terra = typed(sample("terra"))
    assert terra.scores() == [34, 41]
    assert "You believe: Western Europe" in terra.describe(0)
    terakh = typed(sample("terakh")).describe(0)
    assert "Hydra on B5: A-mods 1" in terakh
    assert "63 hidden, Berserk, Stride" in terakh
    unearth = typed(sample("unearth")).describe(0)
    assert "teal 9, at 6 of 9, seat 0 leads. Stones: none" in unearth
    assert "Tokens: 1 Lesser, 0 Greater" in unearth
    assert "Ruins to come before the End of Age: 4" in unearth
    assert "place on f7" in legal(typed(f"stone = 'blue'\n{sample('unearth')}"))


@every_table
def test_a_short_position_plays_on_at_every_table(typed, name, seats):
    sites = "green 9, green 11, teal 9, teal 11" + ", grey 9" * (seats > 2)
    text = {
        "tectonica_v0": "dice = [1, 1, 2, 4, 5, 5]",
        "unearth_v0": f"sites = '{sites}'\nyou.stones = '{'red, blue, ' * 12}'",
        "terra_v0": "card = 'The Netherlands: coast and people'\noptions.knowledge = 'none'",
        "terakh_v0": "you.clan = 'Shade'",
        "terraforming_mars_v0": "generation = 3\nyou.offer = 'Comet, Mine'\nyou.cities = 2",
    }[name]
    state = typed(f"game = '{name}'\n{text}", num_players=seats)
    assert state.player == 0
    play_on(state, 60)


def test_letter_case_punctuation_and_encoding_do_not_count(typed):
    clean = sample("mars-midgame")
    sloppy = clean.upper().replace("MOHOLE AREA", "mohole-area").replace("= 28", "= '28'")
    sloppy = sloppy.replace("[32, 33, 43]", "'E4; 33;f6'").replace("\n", "\r\n")
    assert typed(sloppy, encoding="utf-16").record == typed(clean).record
    assert len({*map(plain, CARD_NAMES)}) == len(CARD_NAMES)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (
            "mars-opening",
            "Comet",
            "Commet",
            "you.hand: 'Commet' is not a known project. Did you mean 'Comet'",
        ),
        ("mars-opening", "Comet", "Mine", "Mine is named twice"),
        (
            "mars-opening",
            "Comet",
            "Comet, Bushes",
            "name 1 to 10 projects that you were dealt, not 11",
        ),
        ("mars-opening", "Comet", "Dirigibles", "Dirigibles needs venus = true"),
        ("mars-opening", "Comet", "Helion", "Helion is a corporation"),
        ("mars-opening", "Mars", "Marz", "Did you mean 'terraforming_mars'"),
        ("mars-opening", "[you]", "prelude = true\n[you]", r"prelude: it belongs under \[options"),
        ("mars-opening", "[you]", "", r"corporations: it belongs under \[you"),
        ("mars-opening", '["Ecoline",', "[Ecoline,", "not valid TOML: .*line 4"),
        (
            "mars-midgame",
            'tableau = ["Mine',
            'tablaeu = ["Mine',
            r"opponents\[1\].tablaeu: .* Did you mean 'tableau'",
        ),
        ("mars-midgame", "-14", "-15", "temperature: it moves in steps of 2"),
        ("mars-midgame", "oxygen = 5", "oxygen = 15", "oxygen must be a whole number from 0 to 14"),
        ("mars-midgame", "[24]", "[31]", "hex 31 has two tiles"),
        ("mars-midgame", "[24]", "[34]", "hex 34 is kept for an ocean"),
        ("mars-midgame", "[32, 33, 43]", "[32, 33, 5]", "hex 05 is land"),
        ("mars-midgame", "[32, 33, 43]", "10", "oceans must be a whole number from 0 to 9"),
        ("mars-midgame", "Ants = 2", "Lichen = 2", "played card that holds some"),
        ("mars-midgame", "energy = 1", "energy = -1", "you.production.energy must be"),
        ("mars-midgame", "hand = 5", "hand = ['Birds']", "cards are secret"),
        ("mars-midgame", "Mayor", "Polar Explorer", "not a known milestone of this game"),
        ("mars-midgame", '"Thermalist"', "'Miner, Banker, Landlord, Scientist'", "three of each"),
        ("mars-midgame", "oxygen", "moves = 'play Bushes'\noxygen", "'play Bushes', is not legal"),
        ("mars-midgame", "oxygen", "moves = 'pass'\noxygen", "the decision is seat 1's"),
        ("mars-expansions", "Enceladus = {}", "Enceladus.track = 2", "inactive"),
        ("mars-expansions", '"Unity"', "'Unity'\ndominant = 'Reds'", "Greens has more delegates"),
        ("tectonica", "rerolls", "moves = ['keep 6 6']\nrerolls", "luck or a secret decides"),
        ("tectonica", "plate = 5", "plate = 5, chip = true", "one volcano chip"),
        ("terra", "score = 34", "score = 11", "sevens and threes"),
        ("terra", "round = 4", "round = 3", "seat 0 starts this round"),
        ("terra", '"Western Europe", ', "", "name an area"),
        ("terakh", '"A9"', '"B1"', "B1 already has a unit"),
        ("terakh", 'Guardian = "A4"', "", "the Guardian Orb is neither"),
        ("unearth", "d8 = 7", "d6 = [6, 6]", "three d6"),
        ("unearth", "d4 = 1", "d4 = 4", "it has been claimed"),
        ("unearth", "peach 9", "grey 17", "grey 17 is in two places"),
        ("unearth", "i7", "k2", "joined"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(typed, name, old, new, cause):
    assert old in sample(name)
    with pytest.raises(ValueError, match=f"position.toml: .*{cause}"):
        typed(sample(name).replace(old, new, 1))


def test_an_outside_game_gives_the_hook_of_the_docs(typed, add_game):
    page, names = (ROOT / "docs" / "positions.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```py\n(def arrange.*?)```", page, re.S)[1], names)
    text = "game = 'Kuhn poker'\nseat = 1\nyou.card = 'King'\nmoves = ['bet']"
    add_game(kuhn_poker.GAME, arrange=names["arrange"])
    assert "you hold card 2. Bets from: seat 0" in typed(text).describe(1)
    assert {typed(text, seed).record.cards[0] for seed in range(9)} == {0, 1}


@compiled
def deal_in_order(s: kuhn_poker.KuhnState, t: kuhn_poker.Tables) -> None:
    s.cards[1], s.cards[2], s.waiting = 1, 2, 2


def test_a_game_without_the_hook_is_typed_as_moves_unless_its_deal_has_luck(typed, add_game):
    add_game(kuhn_poker.GAME)
    with pytest.raises(ValueError, match="luck or a secret"):
        typed("game = 'kuhn_poker_v0'\nmoves = ['bet']")
    with pytest.raises(ValueError, match="only by its moves"):
        typed("game = 'kuhn_poker_v0'\nyou.card = 'King'")
    add_game(kuhn_poker.GAME, start=deal_in_order)
    state = typed("game = 'kuhn_poker_v0'\nmoves = ['bet']")
    assert (state.player, state.record.cards[1], state.record.has_bet[0]) == (1, 1, True)
