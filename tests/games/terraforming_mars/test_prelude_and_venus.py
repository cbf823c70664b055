"""Prelude and Venus Next."""

import pytest

from tabletop_envs.games.terraforming_mars.terms import Op
from tests.games.terraforming_mars.tables import (
    TERRAFORMED,
    game,
    moves,
    play,
    player,
    seat,
    senate,
)
from tests.mars_vectors.positions import read_position


def preludes(me, **facts):
    return game(me, player(), start=[Op.OPEN_PRELUDES, Op.OPEN_ACTIONS], **facts)


def test_preludes_are_played_in_turn_order_before_the_first_action():
    state = game(
        player(preludes=["Donation", "Allied Bank"]),
        player("Point Luna", preludes=["UNMI Contractor", "Loan"]),
        start=[Op.OPEN_PRELUDES, Op.OPEN_ACTIONS],
    )
    play(state, "play Donation", "play Allied Bank", "play Loan", "play UNMI Contractor")
    assert (seat(state).mc, len(seat(state, 1).hand), state.player) == (24, 2, 0)
    assert "pass" in moves(state)


@pytest.mark.parametrize(
    ("card", "me", "mc"),
    [
        ("Galilean Mining", player(mc=4), 19),
        ("Galilean Mining", player(mc=5), 0),
        ("Aquifer Turbines", player(mc=2), 17),
        ("Business Empire", player("Manutech"), 0),
        ("Eccentric Sponsor", player(mc=9, hand=["Soletta", "Birds"]), 24),
        ("Ecology Experts", player(mc=30, hand=["Gene Repair"]), 45),
    ],
)
def test_a_prelude_that_cannot_be_done_in_full_fails_for_money(card, me, mc):
    state = play(preludes(me | {"preludes": [card]}), f"play {card}")
    assert (seat(state).mc, card in seat(state).played) == (mc, mc == 0)


def test_eccentric_sponsor():
    state = preludes(player(mc=10, hand=["Soletta", "Birds"], preludes=["Eccentric Sponsor"]))
    assert moves(play(state, "play Eccentric Sponsor")) == {"play Soletta"}
    assert all(state.sample_world(1, seed).legal_actions() for seed in range(30))
    assert seat(play(state, "play Soletta")).mc == 0


def test_ecology_experts_may_supply_the_production_that_is_cut():
    state = preludes(player(mc=9, hand=["Fish"], preludes=["Ecology Experts"]))
    assert seat(play(state, "play Ecology Experts", "play Fish")).makes["plant"] == 0


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        ("Decomposers", (15, 0, {"Decomposers": 3})),
        ("Viral Enhancers", (11, 3, {})),
        ("GMO Contract", (23, 0, {})),
    ],
)
def test_a_card_played_through_ecology_experts_sees_its_tags(card, expected):
    state = preludes(player(mc=20, hand=[card], preludes=["Ecology Experts"]), turmoil=senate())
    me = seat(play(state, "play Ecology Experts", f"play {card}"))
    assert (me.mc, me.plant, me.resources) == expected


def test_valley_trust_plays_one_of_three_preludes():
    me = player("Valley Trust", first_action_owed=True)
    state = play(game(me, player(), prelude_deck=["Loan", "Donation", "Mohole"]), "first action")
    assert moves(state, "play") == {"Loan", "Donation", "Mohole"}
    assert (seat(play(state, "play Donation")).mc, seat(state).played) == (21, ["Donation"])


def test_vitor_takes_the_first_funding_slot_and_gains_for_points():
    me = player("Vitor", mc=26, first_action_owed=True, hand=["Dust Seals", "Nuclear Zone"])
    state = play(game(me, player(), passed=[1]), "first action", "fund Banker", "fund Miner")
    assert seat(play(state, "play Dust Seals", "play Nuclear Zone", "hex 17")).mc == 3


def test_vitor_owes_nothing_once_three_awards_are_funded():
    vitor = player("Vitor", first_action_owed=True)
    state = game(player(mc=20), vitor, awards=["Banker", "Miner"])
    assert moves(play(state, "fund Landlord", "end turn")) == {"pass"}


def test_robinson_raises_only_a_lowest_production():
    me = player("Robinson Industries", mc=4, makes={"mc": 1, "steel": 1, "titanium": 1, "heat": 2})
    state = play(game(me, player()), "use Robinson Industries")
    assert moves(state, "resource") == {"plants", "energy"}


@pytest.mark.parametrize(
    ("venus", "tr", "cards"), [(6, 21, 1), (14, 22, 0), (28, 21, 0), (30, 20, 0)]
)
def test_the_venus_track(venus, tr, cards):
    state = play(game(player(mc=15), player("Aphrodite"), venus=venus), "project Air Scrapping")
    assert (seat(state).tr, len(seat(state).hand), seat(state, 1).mc) == (
        tr,
        cards,
        2 * (venus < 30),
    )


def government(**facts):
    players = player(played=["Herbivores"]), player("Lakefront Resorts", played=["Arctic Algae"])
    state = game(*players, options={"world_government": True}, turmoil=senate(), **facts)
    return play(state, "pass", "pass")


def test_the_world_government_chains_bonuses_for_nobody():
    state = government(oxygen=7, temperature=-2, venus=30)
    assert (state.player, moves(state, "advance")) == (0, {"temperature", "oxygen", "oceans"})
    play(state, "advance oxygen", "hex 04")
    assert (seat(state).tr, seat(state).steel, read_position(state)["temperature"]) == (19, 0, 0)
    assert (seat(state, 1).plant, seat(state, 1).makes["mc"]) == (2, 1)


def test_a_government_that_completes_mars_leaves_one_more_generation():
    state = government(**TERRAFORMED | {"oxygen": 13, "venus": 30})
    assert (state.record.oxygen, state.record.generation, state.is_over) == (14, 2, False)
    assert government(**TERRAFORMED).is_over


@pytest.mark.parametrize(
    ("venus", "switch", "acts"),
    [(True, None, True), (True, False, False), (False, None, False), (False, True, True)],
)
def test_the_world_government_has_its_own_switch(venus, switch, acts):
    state = game(player(), player(), options={"venus": venus, "world_government": switch})
    assert len(moves(play(state, "pass", "pass"), "advance")) == acts * (3 + venus)


def test_viron_repeats_a_used_action_that_can_be_done():
    me = player("Viron", energy=1, played=["Development Center", "Tardigrades"])
    state = game(me, player(), passed=[1])
    assert "Viron" not in moves(play(state, "use Development Center"), "use")
    assert seat(play(state, "use Tardigrades", "use Viron")).resources == {"Tardigrades": 2}


def test_sponsored_academies_discards_before_all_draw():
    assert not moves(game(player(mc=9, hand=["Sponsored Academies"]), player()), "play")
    me = player(mc=9, hand=["Sponsored Academies", "Fish"])
    state = game(me, player(), deck=["Algae", "Birds", "Moss", "Trees"])
    play(state, "play Sponsored Academies")
    assert (seat(state).hand, seat(state, 1).hand) == (["Algae", "Birds", "Moss"], ["Trees"])


def test_celestic_digs_for_floater_icons():
    deck = ["Corroder Suits", "Atmoscoop", "Fish", "Dirigibles"]
    state = play(
        game(player("Celestic", first_action_owed=True), player(), deck=deck), "first action"
    )
    assert seat(state).hand == ["Atmoscoop", "Dirigibles"]


def test_atmoscoop_may_pick_a_finished_track():
    me = player(mc=22, hand=["Atmoscoop"], played=["Research", "Mars University"])
    assert moves(play(game(me, player(), venus=30), "play Atmoscoop")) == {"option 1", "option 2"}


def test_the_sixth_milestone_and_award():
    me = player(mc=8, played=["Dirigibles"], resources={"Dirigibles": 7})
    assert {"claim Hoverlord", "fund Venuphile"} < moves(game(me, player()))
    assert "fund Venuphile" not in moves(game(player(mc=8), player(), options={"venus": False}))
