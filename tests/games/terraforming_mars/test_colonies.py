"""The rules of Colonies."""

from collections import Counter

import pytest

import tabletop_envs as te
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_MODULES, CATALOG
from tabletop_envs.games.terraforming_mars.tables import EVENT_NAMES
from tabletop_envs.games.terraforming_mars.terms import Kind, Module, Op
from tests.games.terraforming_mars.tables import (
    INACTIVE,
    THARSIS_SEA,
    game,
    moon,
    moves,
    play,
    player,
    seas,
    seat,
    senate,
    tile,
)
from tests.mars_vectors.positions import GAME, read_position

CARDS = [
    card for card, module in zip(CATALOG, CARD_MODULES, strict=True) if module is Module.COLONIES
]
SLEEPERS = {"Titan", "Enceladus", "Miranda"}
REDS = {"turmoil": senate("Reds")}


def tiles(state):
    return read_position(state)["colonies"]


def empty(*names):
    return {name: moon() for name in names}


def duel(me, colonies=None, other=None, **facts):
    return game(me, other or player(), colonies=colonies or empty("Io", "Luna"), **facts)


# Set-up


def test_the_box_has_49_projects_and_5_corporations_and_no_global_event():
    assert Counter(card.kind is Kind.CORPORATION for card in CARDS) == {False: 49, True: 5}
    assert len(EVENT_NAMES) == 31


@pytest.mark.parametrize(("players", "count"), [(1, 4), (2, 5), (3, 5), (4, 6), (5, 7)])
def test_tiles_are_dealt_before_anybody_chooses(players, count):
    for seed in range(5):
        state = te.new_game(GAME, seed, num_players=players, colonies=True, beginner=True)
        assert len(tiles(state)) == count
        for name, dealt in tiles(state).items():
            assert dealt == (INACTIVE if name in SLEEPERS else moon(track=1))
        assert [seat(state, number).fleets for number in range(players)] == [1] * players


def test_every_tile_is_as_likely_as_any_other():
    batch = te.make_batch(GAME, 440, colonies=True)
    batch.reset(seed=0)
    dealt = Counter(
        colony
        for index in range(440)
        for colony, one in enumerate(batch.get_state(index).record.colonies.tiles)
        if one.is_in_play
    )
    assert len(dealt) == 11
    assert all(160 < count < 240 for count in dealt.values())


@pytest.mark.parametrize(("corporate_era", "production"), [(True, -2), (False, -1)])
def test_alone_you_keep_three_tiles_and_start_poorer(corporate_era, production):
    options = {"corporate_era": corporate_era, "corporations": ["Beginner Corporation"]}
    state = te.new_game(GAME, 0, num_players=1, colonies=True, **options)
    dealt = set(tiles(state))
    assert moves(state, "colony") == dealt
    play(state, f"colony {min(dealt)}")
    assert set(tiles(state)) == dealt - {min(dealt)}
    assert (seat(state).makes["mc"], seat(state).mc, len(seat(state).hand)) == (production, 42, 10)


def test_without_corporate_era_production_starts_at_one_and_the_cards_are_dealt():
    state = te.new_game(GAME, 0, colonies=True, corporate_era=False)
    assert set(seat(state).makes.values()) == {1}
    assert len(state.observe(0)[state.setup.observation_slices["my_cards"]]) == 137 + 10 + 49 + 5


def test_its_corporations_need_the_expansion():
    with pytest.raises(ValueError, match="Poseidon, which needs colonies=True"):
        te.new_game(GAME, 0, corporations=["Poseidon", None])


def test_polyphemos_pays_five_for_each_starting_card():
    state = te.new_game(GAME, 0, colonies=True, corporations=["Polyphemos", "Beginner Corporation"])
    play(state, *["buy"] * 10)
    assert (seat(state).mc, len(seat(state).hand)) == (0, 10)


# Activation


def test_anybodys_empty_holder_activates_a_tile_and_a_card_that_only_adds_does_not():
    me = player(mc=30, hand=["Floater Technology", "Dirigibles"])
    state = duel(me, {"Titan": INACTIVE, "Miranda": INACTIVE})
    assert moves(state, "trade") | moves(state, "project Build") == set()
    assert tiles(play(state, "play Floater Technology"))["Titan"] == INACTIVE
    assert tiles(play(state, "play Dirigibles")) == {"Titan": moon(track=1), "Miranda": INACTIVE}


def test_aridor_adds_a_tile_that_is_active_if_a_card_already_holds_its_resource():
    def added(name):
        state = duel(player("Aridor", first_action_owed=True), other=player("Arklight"))
        assert (
            len(moves(play(state, "first action"), "colony") - {"Io", "Luna"})
            == len(moves(state))
            == 9
        )
        return tiles(play(state, f"colony {name}"))[name]

    assert (added("Miranda"), added("Titan")) == (moon(track=1), INACTIVE)


# Building


def test_a_tile_is_open_if_it_is_active_has_room_and_no_colony_of_yours():
    colonies = {"Io": moon(0), "Luna": moon(1, fleet=1), "Pluto": moon(1, 1, 1), "Titan": INACTIVE}
    me = player(mc=20, hand=["Research Colony"])
    state = duel(me, colonies | empty("Ceres"))
    assert moves(play(state.copy(), "project Build Colony"), "colony") == {"Ceres", "Luna"}
    assert moves(play(state, "play Research Colony"), "colony") == {"Ceres", "Io", "Luna"}
    assert tiles(play(state, "colony Io"))["Io"] == moon(0, 0, track=2)


def test_with_no_open_tile_nothing_that_builds_is_offered():
    state = duel(player(mc=50, hand=["Mining Colony"]), {"Io": moon(0)})
    assert moves(state, "play") | moves(state, "project Build") == set()


def test_poseidon_with_no_open_tile_spends_its_first_action_for_nothing():
    state = game(
        player("Poseidon", first_action_owed=True), colonies=dict.fromkeys(SLEEPERS, INACTIVE)
    )
    play(state, "first action")
    assert (seat(state).makes["mc"], moves(state)) == (0, {"pass"})


@pytest.mark.parametrize("card", ["Pioneer Settlement", "Minority Refuge"])
@pytest.mark.parametrize(
    ("corporation", "production", "ends"),
    [
        ("Ecoline", -3, {"Io": -5, "Luna": -3}),
        ("Ecoline", -4, {"Luna": -4}),
        ("Ecoline", -5, {"Luna": -5}),
        ("Poseidon", -4, {"Io": -5, "Luna": -3}),
        ("Poseidon", -5, {"Luna": -4}),
        ("Aridor", -4, {"Luna": -3}),
        ("Aridor", -5, {"Luna": -4}),
    ],
)
def test_a_colony_may_make_up_for_its_cards_loss(card, corporation, production, ends):
    me = player(corporation, mc=13, hand=[card], makes={"mc": production})
    state = play(duel(me), f"play {card}")
    after = [play(state.copy(), move) for move in moves(state) if move.startswith("colony")]
    found = {
        name: seat(end).makes["mc"]
        for end in after or [state]
        for name, one in tiles(end).items()
        if one["owners"]
    }
    assert found == ends
    without_luna = duel(me, {"Io": moon(), "Luna": moon(0)})
    assert (card in moves(without_luna, "play")) == ("Io" in ends)


def test_aridors_new_tag_does_not_make_a_card_playable():
    me = player("Aridor", mc=20, hand=["Lunar Beam"], makes={"mc": -4})
    assert moves(duel(me), "play") == set()
    me["production"]["mc"] = -3
    assert seat(play(duel(me), "play Lunar Beam")).makes["mc"] == -3 + 2 - 2


def test_aridor_gains_for_each_new_kind_of_tag_but_not_from_events_or_wild_tags():
    hand = ["Floater Prototypes", "Research Coordination", "Ecology Research", "Research"]
    state = game(player("Aridor", mc=50, hand=hand), colonies=empty("Io"))
    assert [seat(play(state, f"play {card}")).makes["mc"] for card in hand] == [0, 0, 4, 4]


def test_europa_is_open_with_all_oceans_out_even_under_the_reds():
    state = duel(player(mc=17), empty("Europa"), tiles=seas(THARSIS_SEA[:9]), **REDS)
    play(state, "project Build Colony")
    assert (tiles(state)["Europa"]["owners"], seat(state).tr) == ([0], 20)


@pytest.mark.parametrize(
    ("me", "move", "needs"),
    [
        ({"played": ["Standard Technology"]}, "project Build Colony", 17 + 3),
        ({"corporation": "CrediCor", "hand": ["Mining Colony"]}, "play Mining Colony", 20 + 3),
        ({"corporation": "CrediCor", "hand": ["Ice Moon Colony"]}, "play Ice Moon Colony", 23 + 6),
        (
            {"played": ["Media Group"], "hand": ["Interplanetary Colony Ship"]},
            "play Interplanetary Colony Ship",
            12 + 3,
        ),
    ],
)
def test_under_the_reds_europa_is_not_paid_for_by_the_actions_own_gains(me, move, needs):
    for mc in (needs - 1, needs):
        assert (move in moves(duel(player(mc=mc, **me), empty("Europa"), **REDS))) == (mc == needs)
        state = play(duel(player(mc=mc, **me), empty("Europa", "Io", "Luna"), **REDS), move)
        assert moves(state, "colony") == {"Io", "Luna"} | ({"Europa"} if mc == needs else set())


def test_under_the_reds_a_payment_leaves_europas_tax_if_no_other_tile_is_open():
    me = player(mc=20, titanium=2, hand=["Mining Colony"])
    state = play(duel(me, empty("Europa"), **REDS), "play Mining Colony")
    assert moves(state) == {"pay 1 titanium", "pay 2 titanium"}
    assert seat(play(state, "pay 1 titanium", "hex 63")).mc == 0

    state = play(duel(me, empty("Europa", "Io", "Luna"), **REDS), "play Mining Colony")
    assert moves(play(state.copy(), "pay 0 titanium"), "colony") == {"Io", "Luna"}
    assert moves(play(state, "pay 1 titanium"), "colony") == {"Europa", "Io", "Luna"}


# Trading


def test_a_trade_pays_the_income_and_every_bonus_and_takes_the_fleet():
    state = duel(player(mc=30), {"Io": moon(), "Luna": moon(0, 1, track=6)}, passed=[1])
    play(state, "trade with mc", "colony Luna")
    assert (seat(state).mc, seat(state, 1).mc) == (30 - 9 + 17 + 2, 2)
    assert tiles(state)["Luna"] == moon(0, 1, track=2, fleet=0)
    assert moves(state, "trade") == set()


def test_the_fees_are_never_mixed_and_helion_may_pay_in_heat():
    assert moves(duel(player(mc=8, energy=2, titanium=2, heat=9)), "trade") == set()
    cheap = player(mc=7, energy=1, titanium=1, played=["Cryo-Sleep", "Rim Freighters"])
    assert moves(duel(cheap), "trade with") == {"mc", "energy", "titanium"}
    state = play(duel(player("Helion", mc=2, heat=7)), "trade with mc", "colony Luna")
    assert (seat(state).mc, seat(state).heat) == (2, 0)


@pytest.mark.parametrize(("answer", "heat"), [("decline", 6), ("amount 1", 8), ("amount 2", 10)])
def test_each_step_before_a_trade_may_be_declined(answer, heat):
    me = player(energy=3, played=["Trade Envoys", "Trading Colony"])
    state = play(duel(me, {"Io": moon(track=3)}), "trade with energy")
    assert moves(state) == {"decline", "amount 1", "amount 2"}
    assert seat(play(state, answer)).heat == heat


def test_no_step_goes_past_the_end_of_the_track():
    me = player(energy=3, played=["Trade Envoys", "Trading Colony"])
    assert moves(play(duel(me, {"Io": moon(track=5)}), "trade with energy")) == {
        "decline",
        "amount 1",
    }
    assert seat(play(duel(me, {"Io": moon(track=6)}), "trade with energy")).heat == 13


def test_miranda_deals_its_cards_from_the_oldest_colony_to_the_newest():
    deck = ["Algae", "Birds", "Comet"]
    state = duel(player(energy=3, played=["Fish"]), {"Miranda": moon(1, 0, 1)}, deck=deck)
    play(state, "trade with energy")
    assert (seat(state).hand, seat(state, 1).hand) == (["Birds"], ["Algae", "Comet"])
    assert seat(state).resources == {"Fish": 2}


def test_each_pluto_bonus_is_finished_before_the_next_and_its_discard_is_secret():
    deck = ["Algae", "Birds", "Comet", "Fish", "Grass"]
    state = duel(player(energy=3), {"Pluto": moon(1, 0, 1)}, player(hand=["Moss"]), deck=deck)
    play(state, "trade with energy")
    assert (state.player, moves(state, "choose")) == (1, {"Moss", "Comet"})
    play(state, "choose Moss")
    assert (state.player, moves(state, "choose")) == (0, {"Algae", "Birds", "Fish"})
    play(state, "choose Fish")
    assert (state.player, moves(state, "choose")) == (1, {"Comet", "Grass"})
    play(state, "choose Grass")
    assert (state.player, seat(state, 1).hand) == (0, ["Comet"])
    assert [move.name for move in state.history(0)[-3:]] == ["?", "choose Fish", "?"]


def test_productive_outpost_may_discard_a_card_that_it_has_just_drawn():
    colonies = {"Pluto": moon(0, 1, track=4), "Miranda": moon(0), "Luna": moon(0, 0)}
    me = player(hand=["Productive Outpost", "Moss"], played=["Fish"])
    state = play(duel(me, colonies, deck=["Algae", "Birds"]), "play Productive Outpost")
    assert moves(state, "choose") == {"Moss", "Algae", "Birds"}
    play(state, "choose Birds")
    assert (seat(state).hand, seat(state).mc, seat(state, 1).hand) == (["Algae", "Moss"], 4, [])
    assert tiles(state) == colonies


@pytest.mark.parametrize(
    ("name", "holders"),
    [
        ("Titan", {"Dirigibles", "Titan Shuttles"}),
        ("Enceladus", {"Ants", "Tardigrades"}),
        ("Miranda", {"Birds", "Pets"}),
    ],
)
def test_a_tiles_resources_go_only_to_your_own_cards_that_hold_them(name, holders):
    played = [
        "Dirigibles",
        "Titan Shuttles",
        "Ants",
        "Tardigrades",
        "Birds",
        "Pets",
        "Refugee Camps",
    ]
    me = player(mc=17, played=[*played, "Floater Technology"])
    other = player("Celestic", played=["Fish", "Decomposers"])
    for move in ("project Build Colony", "trade with mc"):
        assert moves(play(duel(me, empty(name), other), move), "choose") == holders


def test_the_owner_of_a_colony_chooses_where_its_bonus_goes():
    other = player(played=["Dirigibles", "Titan Shuttles"])
    state = play(duel(player(energy=3), {"Titan": moon(1)}, other), "trade with energy")
    assert state.player == 1
    assert seat(play(state, "choose Dirigibles"), 1).resources == {"Dirigibles": 1}
    assert state.player == 0


def test_viron_trades_twice_with_the_launch_pad_only_with_a_second_fleet():
    pad = "Titan Floating Launch-pad"
    for fleets, floaters in ((1, 2), (2, 0)):
        me = player("Viron", played=[pad], resources={pad: 2}, fleets=fleets)
        state = play(duel(me), f"use {pad}", "option 2", "colony Luna", "use Viron")
        play(state, *["option 2"] * (fleets == 2))
        assert (seat(state).resources.get(pad, 0), seat(state).heat) == (floaters, 3 * (fleets - 1))


def test_fleets_go_home_and_markers_rise_but_not_after_the_last_generation():
    colonies = {"Io": moon(track=6, fleet=0), "Luna": moon(0, track=1), "Titan": INACTIVE}
    state = play(game(player(), colonies=colonies), "pass")
    assert tiles(state) == {"Io": moon(track=6), "Luna": moon(0, track=2), "Titan": INACTIVE}
    assert tiles(play(game(player(), colonies=colonies, generation=12), "pass")) == colonies


# Cards


def test_market_manipulation_offers_only_markers_that_can_move():
    def start(**colonies):
        return duel(player(mc=1, hand=["Market Manipulation"]), colonies | {"Titan": INACTIVE})

    state = start(
        Io=moon(track=6), Luna=moon(0, 1), Ceres=moon(track=1, fleet=1), Pluto=moon(track=2)
    )
    assert moves(play(state, "play Market Manipulation"), "colony") == {"Luna", "Ceres", "Pluto"}
    assert moves(play(state.copy(), "colony Luna"), "colony") == {"Io", "Ceres", "Pluto"}
    assert moves(play(state, "colony Pluto"), "colony") == {"Io", "Ceres"}
    assert tiles(play(state, "colony Ceres"))["Ceres"]["track"] == 0

    state = play(start(Io=moon(track=3), Luna=moon(0)), "play Market Manipulation")
    assert (tiles(state)["Io"]["track"], tiles(state)["Luna"]["track"]) == (2, 2)
    for stuck in (
        {"Io": moon(track=3)},
        {"Io": moon(0), "Luna": moon(1)},
        {"Io": moon(track=6), "Luna": moon(track=6)},
    ):
        assert moves(start(**stuck), "play") == set()


@pytest.mark.parametrize(
    ("theirs", "answers", "stolen"),
    [
        (3, ["target +1", "amount 3"], 3),
        (9, ["target +1", "amount 2"], 2),
        (9, ["decline"], 0),
        (0, [], 0),
    ],
)
def test_air_raid_steals_any_part_and_always_costs_its_floater(theirs, answers, stolen):
    me = player(hand=["Air Raid"], played=["Dirigibles"], resources={"Dirigibles": 1})
    state = play(duel(me, other=player(mc=theirs)), "play Air Raid", *answers)
    assert (seat(state).mc, seat(state, 1).mc, seat(state).resources) == (
        stolen,
        theirs - stolen,
        {},
    )


def test_air_raid_needs_a_floater():
    assert moves(duel(player(hand=["Air Raid"], played=["Dirigibles"])), "play") == set()


def test_martian_zoo_can_be_used_with_no_animal():
    state = play(duel(player(played=["Martian Zoo"])), "use Martian Zoo")
    assert (seat(state).mc, seat(state).used) == (0, ["Martian Zoo"])


def test_community_services_counts_the_beginner_corporation_and_wild_cards_but_no_event():
    played = ["Research Coordination", "Donation", "Sabotage", "Mine"]
    state = duel(player(mc=13, hand=["Community Services"], played=played))
    assert seat(play(state, "play Community Services")).makes["mc"] == 4


def test_earth_elevator_can_be_paid_for_in_titanium_or_in_heat_alone():
    for me in (player(titanium=15), player("Helion", heat=43)):
        state = play(duel(me | {"hand": ["Earth Elevator"]}), "play Earth Elevator")
        assert set(seat(state).stock.values()) == {0}
    state = play(duel(player(mc=43, titanium=20, hand=["Earth Elevator"])), "play Earth Elevator")
    assert moves(state) == {f"pay {units} titanium" for units in range(16)}


def test_stormcrafts_floaters_are_heat_in_any_mix_and_give_no_change():
    name = "Stormcraft Incorporated"
    me = player(name, mc=1, heat=3, hand=["Local Heat Trapping"], resources={name: 4})
    assert moves(play(duel(me), "convert heat")) == {"pay 3 floaters", "pay 4 floaters"}
    state = play(duel(me), "play Local Heat Trapping")
    assert moves(state) == {"pay 1 floater", "pay 2 floaters", "pay 3 floaters"}
    play(state, "pay 3 floaters", "option 1")
    assert (seat(state).heat, seat(state).resources) == (3, {name: 1})
    other_floaters = player(name, heat=7, played=["Dirigibles"], resources={"Dirigibles": 4})
    assert "convert heat" not in moves(duel(other_floaters))


def test_celestic_digs_for_the_cards_that_show_a_floater():
    names = {c.name for c in CARDS if c.shows_floater and not c.holds}
    assert names == {
        "Airliners",
        "Air Raid",
        "Floater Leasing",
        "Floater Prototypes",
        "Floater Technology",
        "Nitrogen from Titan",
    }


def test_robotic_workforce_copies_only_production():
    me = player(mc=9, hand=["Robotic Workforce"], played=["Space Port"], makes={"energy": 1})
    state = play(duel(me), "play Robotic Workforce")
    assert (seat(state).makes["mc"], seat(state).makes["energy"], seat(state).fleets) == (4, 0, 1)


def test_ecology_experts_skips_no_requirement_of_colonies():
    me = player(mc=30, hand=["Urban Decomposers", "Mining Colony"], preludes=["Ecology Experts"])
    state = duel(me, tiles={"17": tile("city", 0)}, start=[Op.OPEN_PRELUDES, Op.OPEN_ACTIONS])
    assert moves(play(state, "play Ecology Experts")) == {"play Mining Colony"}
    assert tiles(play(state, "play Mining Colony", "colony Io"))["Io"] == moon(0)
