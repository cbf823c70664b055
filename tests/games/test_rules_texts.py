"""What each game's rules text says, against what its rules then do."""

import pickle
import re
from dataclasses import replace

import pytest

import tabletop_envs as te
from tabletop_agents.language import LanguageAgent
from tabletop_envs.core import RulesText
from tabletop_envs.games.terakh.tables import COMBAT_ROWS
from tabletop_envs.games.terraforming_mars.terms import Op
from tabletop_envs.runtime.registry import find_game
from tests.games.terraforming_mars.tables import game, moves, play, player, seas, seat, senate

MARS = "terraforming_mars_v0"


def text(name, **options):
    return te.Setup(name, options).game.rules_text


def told(state, pattern):
    """The numbers in a sentence of this game's text."""
    found = re.search(pattern.replace("#", r"(-?\d+)"), state.setup.game.rules_text)
    return [int(number) for number in found.groups()]


def test_a_text_is_a_string_that_follows_its_setup(add_game, kuhn):
    poker = te.Setup(kuhn, {}).game
    name = add_game(poker, name="told_v0", rules_text=RulesText("For {num_players}.".format_map))
    three, two = te.Setup(name, {"num_players": 3}), te.Setup(name, {})
    assert (three.game.rules_text, two.game.rules_text) == ("For 3.", "For 2.")
    assert find_game(name).rules_text == pickle.loads(pickle.dumps(two.game.rules_text)) == "For 2."
    assert three.game.program is two.game.program
    assert "For 3." in LanguageAgent(str).prompt(te.Turns.of(te.State.deal(three, 0))[0])
    assert replace(three.game, rules_text="Mine.").under({}).rules_text == "Mine."


@pytest.mark.parametrize("seats", [2, 3])
def test_mars_tells_what_an_award_gives(seats):
    players = [player(heat=9 - place) for place in range(seats)]
    state = game(*players, awards=["Thermalist"])
    first, second, *_ = (state.summary(place)["awards_points"] for place in range(seats))
    assert told(state, "first place in a funded award #") == [first]
    if seats == 2:
        assert second == 0
        assert "second place" not in state.setup.game.rules_text.lower()
    else:
        assert told(state, "Second place gives #") == [second]


def test_mars_tells_every_bonus_on_the_tracks():
    def raised(move, *then, **track):
        return play(game(player(mc=25), player(), **track), f"project {move}", *then)

    warmed = {value + 2: raised("Asteroid", temperature=value) for value in range(-30, 8, 2)}
    state = warmed[8]
    assert told(state, "temperature of # or # also gives 1 heat") == [
        value for value, after in warmed.items() if seat(after).makes["heat"]
    ]
    assert told(state, "one of # an ocean") == [v for v, s in warmed.items() if moves(s, "hex")]
    aired = {value + 1: raised("Greenery", "hex 17", oxygen=value) for value in range(14)}
    assert told(state, "oxygen of # also") == [v for v, s in aired.items() if seat(s).tr == 22]
    venus = {value + 2: seat(raised("Air Scrapping", venus=value)) for value in range(0, 30, 2)}
    assert told(state, "Reaching # also draws") == [v for v, me in venus.items() if me.hand]
    assert told(state, "# gives another TR") == [v for v, me in venus.items() if me.tr == 22]


def test_mars_tells_the_prices_of_awards_and_delegates():
    state, paid = game(player(mc=99), player(), turmoil=senate(), passed=[1]), []
    for move in ("fund Banker", "fund Miner", "fund Landlord", "reserve delegate"):
        before = seat(state).mc
        paid.append(before - seat(play(state, move)).mc)
    assert told(state, "award for #, # and then # mc") + told(state, "or for # mc") == paid


def test_the_reds_tax_is_due_before_the_gains_of_the_action():
    def start(mc):
        return game(
            player(mc=mc, plant=8), player(), turmoil=senate("Reds"), tiles=seas(["04", "06"])
        )

    [tax] = told(start(0), "a TR costs # mc, which you must have before")
    assert seat(play(start(tax), "convert plants", "hex 05")).mc == 4
    assert "convert plants" not in moves(start(tax - 1))


@pytest.mark.parametrize(
    "options",
    [{}, {"corporate_era": False}, {"num_players": 1}, {"num_players": 1, "prelude": True}],
)
def test_mars_tells_how_it_starts_and_how_long_a_solo_game_lasts(options):
    state = te.new_game(MARS, 0, **options)
    me = state.record.players[0]
    assert told(state, "start with # TR and # of each") == [me.rating, me.production[1]]
    if state.num_players == 1:
        [last] = told(state, "alone for # generations")
        for generation in (last - 1, last):
            ending = {"options": {"prelude": "prelude" in options}, "start": (Op.SOLAR_PHASE,)}
            assert game(player(), generation=generation, **ending).is_over == (generation == last)


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({}, "Tharsis|end turn", "Prelude|Venus|Turmoil|Colon|World|draft|alone|Beginner|Buffer"),
        ({"num_players": 1, "draft": True}, "all three are finished.", "award|milestone|draft"),
        ({"num_players": 1, "venus": True}, "and Venus too|World", "need not|award|first player"),
        ({"num_players": 1, "solo_goal": "tr63"}, "at least 63|Buffer Gas", "are finished"),
        ({"solo_goal": "tr63"}, "most points win", "63"),
        ({"venus": True, "world_government": False}, "Venus Next|need not", "World"),
        ({"world_government": True}, "World Government", "Venus"),
        ({"draft": True, "board": "hellas"}, "draft 4|south pole costs 6", "Tharsis|draw 4"),
        ({"turmoil": True, "prelude": True}, "Turmoil|Prelude", "Venus"),
        ({"colonies": True, "num_players": 4}, "6 colony tiles|9 mc or 3 energy", "You drop"),
        ({"colonies": True, "num_players": 1}, "4 colony tiles|2 mc production less", "Venus"),
        ({"beginner": True}, "takes the Beginner Corporation", "Seat 0"),
        ({"corporations": ["Helion", "Ecoline"], "beginner": True}, "1 plays Ecoline", "Beginner"),
    ],
)
def test_mars_tells_only_of_what_is_in_play(options, said, unsaid):
    rules = text(MARS, **options)
    assert [words for words in said.split("|") if words not in rules] == []
    assert re.findall(unsaid, rules) == []


def test_tectonica_tells_its_board():
    state = te.new_game("tectonica_v0", 0, middle=20, start=7)
    assert told(state, "start at #.* middle, at #") == [state.scores()[0], 20]


@pytest.mark.parametrize("house", [{}, {"Elder": [0, -2], "Ready": [3, 1], "Mod": [2, 0]}])
def test_terakh_tells_its_combat_table(house):
    setup = te.Setup("terakh_v0", {"house": house, "max_rounds": 17})
    tables, rules = setup.config.tables, setup.game.rules_text
    pairs = [tuple(map(int, pair)) for pair in re.findall(r"([-+]\d)/([-+]\d)", rules)]
    assert pairs == [(tables.attack[unit], tables.defence[unit]) for unit in COMBAT_ROWS.values()]
    assert "after round 17" in rules
    assert "Crisis" in rules
    assert "Crisis" not in text("terakh_v0", house={"Terakh Crisis": [0, None]})


def test_terra_tells_who_has_beliefs():
    assert "Each seat gets a private belief" in text("terra_v0")
    assert "belief" not in text("terra_v0", knowledge=None)
    assert "Only seat 1 gets" in text("terra_v0", knowledge=[None, 0])
    assert "imperial" in text("terra_v0", units="imperial")
