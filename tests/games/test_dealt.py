"""The deals that `tabletop effect` chooses. The contract shows that they are valid positions."""

from collections import Counter

import pytest

import tabletop_envs as te
from tabletop_envs.core import bytes_of
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.state import Zone

MARS = "terraforming_mars_v0"


def given(game, of, hands, seed=0, **options):
    state = te.new_game(game, seed, num_players=len(hands), **options)
    state.setup.game.dealt[of].give(state.record, state.setup.config, hands)
    state.check()
    return state


def pool(game, of, **options):
    state = te.new_game(game, 0, **options)
    return state.setup.game.dealt[of].pool(state.record, state.setup.config)


def at(state, place):
    return [CARD_NAMES[card] for card, p in enumerate(state.record.cards.place) if p == place]


def played_out(state):
    while not state.is_over and state.record.generation == 1:
        state.apply(state.legal_actions()[0])
    return state


def test_the_pools_are_what_is_in_the_box():
    sizes = [len(pool(MARS, of, prelude=True)) for of in ("corporations", "preludes", "cards")]
    assert (sizes, len(pool(MARS, "cards"))) == ([12 + 5, 35, 208 + 7], 208)
    assert len(pool(MARS, "cards", num_players=1)) == 208
    assert Counter(pool("unearth_v0", "cards"))["Restoration"] == 2
    assert len(pool("terakh_v0", "clans")) == len(pool("terakh_v0", "idols")) == 6


def test_no_name_has_the_comma_that_lists_them():
    assert not any("," in name for name in CARD_NAMES)


def test_a_seat_must_play_its_corporation():
    state = played_out(given(MARS, "corporations", [["PhoboLog"], ["Helion"], ["Ecoline"]]))
    assert [state.summary(s)["corporation"] for s in range(3)] == ["PhoboLog", "Helion", "Ecoline"]


def test_a_seat_must_keep_its_preludes():
    hands = [["Donation", "Loan"], ["Biofuels", "Supplier"]]
    state = played_out(given(MARS, "preludes", hands, prelude=True))
    assert [state.summary(seat)["preludes"] for seat in (0, 1)] == [*map(", ".join, hands)]


def test_seats_know_as_much_of_chosen_projects_as_of_dealt_ones():
    names = {*pool(MARS, "cards")}
    dealt = te.new_game(MARS, 1, corporations=["Helion", "Ecoline"])
    hands = [[name for name in at(dealt, Zone.OFFER + seat) if name in names] for seat in (0, 1)]
    chosen = given(MARS, "cards", hands, corporations=["Helion", "Ecoline"]).record.cards
    for part in ("at", "suspected"):
        assert bytes_of(getattr(chosen, part)) == bytes_of(getattr(dealt.record.cards, part))
    moves = [
        sorted((m.card, m.source, m.target, m.witnesses) for m in cards.moves[: cards.num_moves])
        for cards in (chosen, dealt.record.cards)
    ]
    assert moves[0] == moves[1]


def test_the_deck_is_the_same_whichever_seat_has_which_projects():
    names = pool(MARS, "cards")
    one, other = (given(MARS, "cards", [names[a::21], names[b::21]]) for a, b in [(0, 1), (1, 0)])
    assert [*one.record.cards.order] == [*other.record.cards.order]
    assert one.record.rng == other.record.rng


def test_a_chosen_hand_of_delver_cards_is_as_if_it_had_been_drawn():
    hands = [["Forlorn", "Forlorn"], ["Expedition", "Forlorn"], ["Restoration", "Expedition"]]
    state = given("unearth_v0", "cards", hands)
    assert "Restoration" in state.describe(2)
    assert [sum(player.deck_limit) for player in state.record.players[:3]] == [38 - 2] * 3
    assert [move.card for move in state.record.card_moves[:6]] == [7, 7, 3, 7, 9, 3]


def test_a_clan_comes_with_its_idol():
    state = given("terakh_v0", "idols", [["Shade"], ["Keeper"]])
    while not state.record.round:
        state.apply(state.legal_actions()[0])
    held = [clan for clan, orb in enumerate(state.record.orbs) if orb.whereabouts]
    assert (held, state.summary(0)["clan"]) == ([2, 4], "Shade")


@pytest.mark.parametrize(
    ("game", "of", "options", "complaint"),
    [
        (MARS, "preludes", {}, "only with prelude=true"),
        (MARS, "cards", {"beginner": True}, "only with beginner=false"),
        (MARS, "corporations", {"corporations": ["Helion", None]}, "corporations=null"),
        ("terakh_v0", "clans", {"clans": ["red", "blue"]}, "only with clans=random"),
    ],
)
def test_what_the_options_fix_cannot_be_dealt(game, of, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        pool(game, of, **options)
