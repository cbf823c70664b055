"""Set-up, research, the deck, the options, and what is hidden from whom."""

from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core.records import bytes_of
from tabletop_envs.games.terraforming_mars.card_sets import EVERY_CARD, Listing, size_of
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_MODULES, CARD_NAMES, PROJECTS
from tabletop_envs.games.terraforming_mars.rules.opening import settle_neutral_player
from tabletop_envs.games.terraforming_mars.rules.piles import dig
from tabletop_envs.games.terraforming_mars.state import Zone, hand, pile, pile_size
from tabletop_envs.games.terraforming_mars.terms import Deck, Module, Op, Tag
from tabletop_envs.testing.contract import view
from tests.games.terraforming_mars.tables import game, moves, play, player, seat, tile
from tests.mars_vectors.positions import GAME, load_position, read_position

EVERY_PROJECT = [
    CARD_NAMES[card] for card in PROJECTS if CARD_MODULES[card] <= Module.CORPORATE_ERA
]
NO_MODULES = {"prelude": False, "venus": False}


def cards_at(state, place):
    return {
        name
        for name, where in zip(CARD_NAMES, state.record.cards.place, strict=True)
        if where == place
    }


def worlds(state, viewer, count=30):
    return [state.sample_world(viewer, seed) for seed in range(count)]


@pytest.mark.parametrize(
    ("corporate_era", "projects", "production"), [(True, 208, 0), (False, 137, 1)]
)
def test_the_deal(corporate_era, projects, production):
    state = te.new_game(GAME, 0, num_players=5, corporate_era=corporate_era)
    offers = [cards_at(state, Zone.OFFER + number) for number in range(5)]
    assert [len(offer) for offer in offers] == [12] * 5
    assert pile_size(state.record, Deck.PROJECTS, Zone.DECK) == projects - 50
    assert set(seat(state).makes.values()) == {production}
    assert "Beginner Corporation" not in set.union(*offers)
    assert offers[0] != cards_at(te.new_game(GAME, 1, num_players=5), Zone.OFFER)


def test_kept_projects_must_be_affordable_and_are_paid_for_at_the_end():
    state = te.new_game(GAME, 0, corporations=["PhoboLog", "TerraLabs Research"], turmoil=True)
    play(state, *["buy"] * 7)
    assert moves(state) == {"decline"}
    play(state, *["decline"] * 3, *["buy"] * 10)
    assert (seat(state).mc, len(seat(state).hand), seat(state).titanium) == (2, 7, 10)
    assert (seat(state, 1).mc, seat(state, 1).tr, state.player) == (4, 19, 0)


def test_the_beginner_corporation_is_taken_before_seeing_cards():
    state = te.new_game(GAME, 0, beginner=True, prelude=True)
    assert not cards_at(state, Zone.OFFER)
    play(state, "accept", "accept")
    for _ in range(4):
        play(state, state.legal_actions()[0])
    assert [(seat(state, n).mc, len(seat(state, n).hand)) for n in (0, 1)] == [(42, 10)] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"corporations": ["Helion"]}, "each of the 2 seats"),
        ({"corporations": ["Helion", "Helion"]}, "Helion twice"),
        ({"corporations": ["Helium", None]}, "Did you mean 'Helion'"),
        ({"corporations": ["Algae", None]}, "not a known corporation"),
        ({"corporations": ["Vitor", None]}, "needs prelude=True"),
        ({"corporations": "Teractor,", "corporate_era": False}, "needs corporate_era=True"),
        ({"world_government": "yes"}, "true, false or None"),
        ({"board": "venus"}, "'tharsis', 'hellas', 'elysium'"),
        ({"num_players": 6}, "from 1 to 5"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        te.new_game(GAME, **options)


def test_the_solo_neutral_tiles_follow_four_turned_up_cards():
    """Costs 3, 1, 2 and 6: the third hex, the last, and then neighbours counted clockwise."""
    empty = read_position(game(player(), options=NO_MODULES))
    deck = ["Micro-Mills", "Indentured Workers", "Dust Seals", "Heather"]
    s = load_position({"players": 1}, empty | {"deck": deck}).record
    settle_neutral_player(s)
    assert read_position(te.State(te.Setup(GAME, {"num_players": 1}), bytes_of(s)))["tiles"] == {
        "08": tile("city", "neutral"),
        "62": tile("city", "neutral"),
        "09": tile("greenery", "neutral"),
        "61": tile("greenery", "neutral"),
    }


@pytest.mark.parametrize("board", ["tharsis", "hellas", "elysium"])
def test_a_solo_game_starts_with_the_neutral_tiles(board):
    for seed in range(20):
        position = read_position(te.new_game(GAME, seed, num_players=1, board=board))
        assert (
            sorted(one["type"] for one in position["tiles"].values())
            == ["city"] * 2 + ["greenery"] * 2
        )
        assert (position["oxygen"], position["players"][0]["tr"]) == (0, 14)


def drafting(generation, players=3):
    options = {"draft": True, **NO_MODULES}
    everyone = [player(mc=20) for _ in range(players)]
    return game(*everyone, options=options, start=[Op.RESEARCH_PHASE], generation=generation)


@pytest.mark.parametrize(("generation", "receiver"), [(2, 1), (3, 2)])
def test_packs_travel_clockwise_in_even_generations(generation, receiver):
    state = drafting(generation)
    pack = cards_at(state, Zone.OFFER)
    for _ in range(3):
        play(state, state.legal_actions()[0])
    assert cards_at(state, Zone.OFFER + receiver) == pack - cards_at(state, Zone.ASIDE)
    for _ in range(6):
        play(state, state.legal_actions()[0])
    assert moves(state) == {"buy", "decline"}
    assert [len(cards_at(state, Zone.OFFER + number)) for number in range(3)] == [4] * 3


def short_deck(me, deck, discards):
    rest = [
        name for name in EVERY_PROJECT if name not in (*deck, *discards, *me["hand"], *me["played"])
    ]
    return game(me, player(hand=rest), deck=deck, discards=discards, options=NO_MODULES)


def test_the_discards_make_a_new_deck_without_played_events():
    state = short_deck(player(mc=5, hand=["Technology Demonstration"]), ["Algae"], ["Fish", "Moss"])
    play(state, "play Technology Demonstration")
    assert "Algae" in seat(state).hand
    deck = cards_at(state, Zone.DECK) & {*EVERY_PROJECT}
    assert {*seat(state).hand} | deck == {"Algae", "Fish", "Moss"}


def test_with_too_few_cards_one_draws_what_there_is():
    me = player(mc=7, hand=["Business Contacts"], played=["AI Central", "Inventors' Guild"])
    state = play(short_deck(me, ["Algae"], []), "play Business Contacts", "use AI Central")
    play(state, "pass", "use Inventors' Guild", "pass")
    assert (seat(state).hand, state.record.generation) == (["Algae"], 2)
    assert "pass" in moves(state)


def test_a_dig_goes_through_every_card_once():
    s = short_deck(player(), ["Algae", "Mine"], ["Fish", "Soletta"]).record
    dig(s, 0, Tag.SPACE, 2)
    assert [CARD_NAMES[card] for card in hand(s, 0, Listing())] == ["Soletta"]
    assert pile_size(s, Deck.PROJECTS, Zone.DISCARDS) == 3


def test_opening_choices_stay_secret_until_all_have_chosen():
    start = te.new_game(GAME, 3, prelude=True)
    views = []
    for pick, answer in ((0, "buy"), (-1, "decline")):
        state = start.copy()
        while state.player == 0:
            state.apply(answer if answer in moves(state) else state.legal_actions()[pick])
        views.append(view(state, 1))
        assert {move.name for move in state.history(1)} == {"?"}
    assert views[0] == views[1]


def test_hands_decks_and_discards_are_redrawn():
    state = te.new_game(GAME, 0, corporations=["Helion", "Ecoline"])
    discarded = cards_at(state, Zone.OFFER)
    play(state, *(["buy"] * 5 + ["decline"] * 5) * 2)
    discarded -= cards_at(state, Zone.HAND)
    sampled = worlds(state, 0)
    for place in (Zone.HAND + 1, Zone.DECK, Zone.DISCARDS):
        assert len({frozenset(cards_at(world, place)) for world in sampled}) == len(sampled)
    for world in sampled:
        assert cards_at(world, Zone.HAND) == cards_at(state, Zone.HAND)
        assert discarded < cards_at(world, Zone.DISCARDS)


def test_corporations_preludes_purchases_and_events_are_redrawn():
    state = te.new_game(GAME, 0, prelude=True, turmoil=True)
    while state.player == 0:
        state.apply(state.legal_actions()[0])
    sampled = [world.record for world in worlds(state, 1)]
    for deck in (Deck.CORPORATIONS, Deck.PRELUDES):
        assert len({tuple(pile(s, deck, Zone.HAND, Listing())) for s in sampled}) > 5
    assert len({size_of(s.cards.wanted, EVERY_CARD) for s in sampled}) > 3
    assert len({s.senate.events[s.senate.events_left - 1] for s in sampled}) > 5


def test_a_sampled_world_respects_the_cards_passed_on():
    state = drafting(2)
    passed = cards_at(state, Zone.OFFER)
    for _ in range(6):
        play(state, state.legal_actions()[0])
    passed -= cards_at(state, Zone.ASIDE)
    picks = set()
    for world in worlds(state, 0):
        assert len(passed & cards_at(world, Zone.ASIDE + 1)) == 1
        assert len(passed & cards_at(world, Zone.OFFER + 2)) == 2
        picks |= passed & cards_at(world, Zone.ASIDE + 1)
    assert picks == passed
    marks = state.observe(0)[state.setup.observation_slices["my_cards"]]
    assert np.count_nonzero(marks == -1) == 3 + 2


def test_dug_up_cards_are_known_until_their_owner_discards():
    me = player("Morning Star Inc.", first_action_owed=True, hand=["Fish"])
    dug = {"Dirigibles", "Ishtar Mining", "Thermophiles"}
    state = play(game(me, player(), deck=["Algae", *dug]), "first action")
    for world in worlds(state, 1):
        assert dug < cards_at(world, Zone.HAND)
        assert cards_at(world, Zone.DISCARDS) == {"Algae"}
    play(state, "sell patents", "choose Fish", "done")
    assert [move.name for move in state.history(1)[-2:]] == ["?", "done"]
    assert any(dug & cards_at(world, Zone.DISCARDS) for world in worlds(state, 1))


def test_every_position_of_a_game_keeps_its_secrets():
    every = {"prelude": True, "venus": True, "turmoil": True, "draft": True}
    state, rng = te.new_game(GAME, 5, num_players=3, **every), Random(5)
    while not state.is_over:
        for viewer in range(3):
            world = state.sample_world(viewer, state.record.steps)
            assert np.array_equal(world.observe(viewer), state.observe(viewer))
            assert world.legal_actions()
        state.apply(rng.choice(state.legal_actions()))
