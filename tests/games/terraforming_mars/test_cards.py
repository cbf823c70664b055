"""Prices, requirements, attacks, and the cards that have code of their own."""

from collections import Counter

import pytest

from tabletop_envs.games.terraforming_mars.content.catalog import (
    CARD_MODULES,
    CARD_NUMBERS,
    CATALOG,
)
from tabletop_envs.games.terraforming_mars.terms import Kind, Module, Tag
from tests.games.terraforming_mars.tables import (
    THARSIS_SEA,
    game,
    moves,
    play,
    player,
    seas,
    seat,
    tile,
)


def playable(card, me, other=None, **facts):
    me["hand"] = [card, *me["hand"]]
    return card in moves(game(me, other or player(), **facts), "play")


def test_the_sets_are_complete():
    decks = {Kind.CORPORATION: "corporations", Kind.PRELUDE: "preludes"}
    sizes = Counter(
        (module.name, decks.get(card.kind, "projects"))
        for module, card in zip(CARD_MODULES, CATALOG, strict=True)
    )
    assert [sizes[module.name, "projects"] for module in Module] == [137, 71, 7, 49, 16, 49]
    assert [sizes[module.name, "corporations"] for module in Module] == [11, 2, 5, 5, 5, 5]
    assert sizes["PRELUDE", "preludes"] == 35
    assert len(CARD_NUMBERS) == len(CATALOG)


def test_no_card_is_a_blank():
    for card in CATALOG:
        assert (
            card.play
            or card.action
            or card.first_action
            or card.lasting
            or card.vp
            or Tag.WILD in card.tags
        )


def test_a_description_follows_from_the_declaration():
    assert CATALOG[CARD_NUMBERS["Herbivores"]].description == (
        "(active, 12 mc, animal) Needs: oxygen >= 8. Holds: animals."
        " Now: a player must lose 1 plant production, add 1 here."
        " Effect: for each new greenery of yours, add 1 here. VP: resources here / 2."
    )
    vitor = CATALOG[CARD_NUMBERS["Vitor"]].description
    assert "for each card of yours that can score above 0, gain 3 mc" in vitor


def test_exactly_the_payments_that_work_are_offered():
    state = game(player(mc=10, steel=5, titanium=20, hand=["Space Elevator"]), player())
    play(state, "play Space Elevator")
    assert moves(state, "pay") == {f"{units} titanium" for units in range(3, 10)}
    play(state, "pay 4 titanium")
    assert moves(state, "pay") == {"3 steel", "4 steel", "5 steel"}
    play(state, "pay 4 steel")
    assert (seat(state).mc, seat(state).steel, seat(state).titanium) == (3, 1, 16)


def test_overpaying_gives_no_change_and_metals_need_their_tag():
    state = play(
        game(player(mc=1, titanium=3, hand=["Imported GHG"]), player()), "play Imported GHG"
    )
    assert seat(play(state, "pay 3 titanium")).mc == 1
    assert not playable("Imported GHG", player(steel=9))


def test_metal_values_add_up():
    assert playable("Vesta Shipyard", player("PhoboLog", titanium=3, played=["Advanced Alloys"]))
    assert not playable("Vesta Shipyard", player("PhoboLog", titanium=3))


def test_discounts_stack_down_to_nothing_and_skip_their_own_card():
    me = player("Teractor", mc=1, hand=["Earth Office", "Sponsors"], played=["Earth Catapult"])
    assert seat(play(game(me, player()), "play Earth Office", "play Sponsors")).mc == 1
    assert not playable("Earth Catapult", player(mc=22))


def test_what_a_card_brings_in_cannot_pay_for_it():
    assert not playable("Asteroid Mining", player("CrediCor", mc=29))
    state = play(
        game(player("CrediCor", mc=30, hand=["Asteroid Mining"]), player()), "play Asteroid Mining"
    )
    assert seat(state).mc == 4


def test_helion_keeps_the_heat_that_the_card_spends():
    assert not playable("Local Heat Trapping", player("Helion", heat=5))
    state = game(player("Helion", heat=5, mc=1, hand=["Local Heat Trapping"]), player())
    play(state, "play Local Heat Trapping", "option 1")
    assert (seat(state).mc, seat(state).heat, seat(state).plant) == (0, 0, 4)


def test_helion_may_pay_for_anything_with_heat():
    state = play(game(player("Helion", heat=7, mc=3), player()), "fund Banker")
    assert moves(state, "pay") == {"5 heat", "6 heat", "7 heat"}


def test_a_floater_cannot_both_pay_and_be_spent():
    def me(mc):
        return player(mc=mc, played=["Dirigibles"], resources={"Dirigibles": 4})

    assert not playable("Stratospheric Birds", me(2), venus=12)
    state = game(me(3) | {"hand": ["Stratospheric Birds"]}, player(), venus=12)
    assert not seat(play(state, "play Stratospheric Birds")).resources


def test_psychrophiles_pay_for_plant_cards_only():
    def me():
        return player(mc=1, played=["Psychrophiles"], resources={"Psychrophiles": 4})

    assert playable("Adapted Lichen", me())
    assert not playable("Micro-Mills", me())


def test_leeway_stacks_both_ways_on_global_parameters_only():
    def me():
        return player(
            "Inventrix", mc=30, played=["Adaptation Technology"], next_card="Special Design"
        )

    assert playable("Trees", me(), temperature=-16)
    assert not playable("Trees", me(), temperature=-18)
    assert playable(
        "Domed Crater", me() | {"production": me()["production"] | {"energy": 1}}, oxygen=13
    )
    assert not playable("Gene Repair", me())


def test_the_next_card_uses_up_a_promise_and_other_actions_do_not():
    me = player(mc=20, hand=["Indentured Workers", "Sponsors", "Cartel"])
    state = game(me, player(), passed=[1])
    play(state, "play Indentured Workers", "project Power Plant", "play Sponsors", "play Cartel")
    assert seat(state).mc == 20 - 11 - 0 - 8


def test_a_wild_tag_fills_one_gap_and_an_event_leaves_no_tag():
    def me(*cards):
        return player(mc=20, played=["Research Coordination", *cards])

    assert playable("Advanced Ecosystems", me("Lichen", "Ants"))
    assert not playable("Advanced Ecosystems", me("Lichen", "Virus"))


def test_production_has_a_floor():
    assert not playable("Food Factory", player(mc=20))
    assert playable("Nuclear Power", player(mc=20, makes={"mc": -3}))
    assert not playable("Nuclear Power", player(mc=20, makes={"mc": -4}))


@pytest.mark.parametrize(
    ("corporation", "lowest"), [("Beginner Corporation", -4), ("Tharsis Republic", -5)]
)
def test_immigrant_city_gains_before_it_loses(corporation, lowest):
    me = player(corporation, mc=13, hand=["Immigrant City"], makes={"mc": lowest, "energy": 1})
    assert seat(play(game(me, player()), "play Immigrant City", "hex 17")).makes["mc"] == -5
    assert not playable("Immigrant City", player(mc=13, makes={"mc": -5, "energy": 1}))


@pytest.mark.parametrize(
    ("card", "me", "can"),
    [
        ("Moss", player(mc=9), False),
        ("Moss", player(mc=9, played=["Viral Enhancers"]), True),
        ("Nitrophilic Moss", player(mc=9, played=["Viral Enhancers"]), False),
        ("Nitrophilic Moss", player(mc=9, plant=1, played=["Viral Enhancers"]), True),
        ("Nitrophilic Moss", player("Manutech", mc=9), True),
    ],
)
def test_moss_may_eat_the_plants_that_it_brings(card, me, can):
    state = game(me | {"hand": [card]}, player(), tiles=seas(THARSIS_SEA[:3]))
    assert (card in moves(state, "play")) == can
    assert not can or seat(play(state, f"play {card}")).plant == 0


def test_a_cut_needs_a_victim_who_may_be_oneself():
    assert not playable("Heat Trappers", player(mc=9), player(makes={"heat": 1}))
    state = game(player(mc=9, hand=["Heat Trappers"], makes={"heat": 2}), player(makes={"heat": 1}))
    assert seat(play(state, "play Heat Trappers")).makes["heat"] == 0


def test_energy_tapping_gives_before_it_cuts():
    state = game(player(mc=3, hand=["Energy Tapping"]), player(), player(makes={"energy": 1}))
    assert moves(play(state, "play Energy Tapping")) == {"target self", "target +2"}
    assert playable("Energy Tapping", player(mc=3))


def test_a_removal_is_optional_and_can_be_partial():
    state = game(player(mc=14, plant=1, hand=["Asteroid"]), player(plant=2), player())
    assert moves(play(state, "play Asteroid")) == {"decline", "target self", "target +1"}
    assert moves(play(state, "target +1")) == {"amount 1", "amount 2"}
    assert seat(play(state, "amount 1"), 1).plant == 1


def test_stealing_a_part():
    state = game(player(mc=1, hand=["Hired Raiders"]), player(mc=9))
    play(state, "play Hired Raiders", "option 2", "target +1", "amount 2")
    assert (seat(state).mc, seat(state, 1).mc) == (2, 7)


def test_sabotage_can_aim_at_oneself():
    state = play(game(player(mc=5, hand=["Sabotage"]), player()), "play Sabotage", "option 3")
    assert seat(play(state, "target self", "amount 4")).mc == 0


def test_flooding_hits_only_a_neighbour_of_its_ocean():
    players = player(mc=7, hand=["Flooding"]), player(mc=9), player(mc=9)
    tiles = {"12": tile("city", 2), "59": tile("city", 1)}
    assert moves(play(game(*players, tiles=tiles), "play Flooding", "hex 07")) == {
        "decline",
        "target +2",
    }
    full = game(*players, tiles=tiles | seas(THARSIS_SEA[:9]))
    assert "end turn" in moves(play(full, "play Flooding"))


def test_comet_for_venus_needs_a_printed_venus_tag():
    others = player(mc=5, played=["Research Coordination"]), player(mc=5, played=["Dirigibles"])
    state = play(game(player(mc=11, hand=["Comet for Venus"]), *others), "play Comet for Venus")
    assert moves(state) == {"decline", "target +2"}


def test_protected_habitats_and_pets():
    guarded = player(plant=5, played=["Protected Habitats", "Fish"], resources={"Fish": 1})
    me = player(mc=14, hand=["Asteroid"], played=["Predators", "Pets"], resources={"Pets": 3})
    state = game(me, guarded)
    assert not moves(state, "use")
    assert "end turn" in moves(play(state, "play Asteroid"))
    guarded["played"] += ["Predators"]
    assert seat(play(game(guarded, player()), "use Predators")).resources == {"Predators": 1}


def test_ants_may_feed_on_themselves_and_a_virus_on_part_of_a_card():
    prey = player(played=["Tardigrades", "Birds"], resources={"Tardigrades": 1, "Birds": 3})
    state = game(player(mc=1, hand=["Virus"], played=["Ants"], resources={"Ants": 1}), prey)
    assert moves(play(state, "use Ants"), "choose") == {"Ants", "Tardigrades"}
    play(state, "choose Tardigrades", "play Virus", "option 1", "choose Birds", "amount 1")
    assert (seat(state).resources, seat(state, 1).resources) == ({"Ants": 2}, {"Birds": 2})


def test_the_neutral_opponent_always_has_it():
    me = player(mc=7, hand=["Hired Raiders", "Heat Trappers"], played=["Ants"])
    state = play(game(me), "use Ants", "play Heat Trappers", "play Hired Raiders", "option 1")
    play(state, "target neutral", "amount 2")
    assert (seat(state).steel, seat(state).resources) == (2, {"Ants": 1})


def test_only_a_branch_that_can_be_done_is_offered():
    def after_use(microbes):
        me = player(played=["Regolith Eaters"], resources={"Regolith Eaters": microbes})
        return play(game(me, player()), "use Regolith Eaters")

    assert seat(after_use(1)).resources == {"Regolith Eaters": 2}
    assert moves(after_use(2)) == {"option 1", "option 2"}
    assert not moves(game(player(played=["Electro Catapult"]), player()), "use")


def test_an_amount_starts_at_one_and_has_no_upper_limit():
    assert not playable("Insulation", player(mc=2))
    state = game(player(energy=45, played=["Power Infrastructure"]), player())
    play(state, "use Power Infrastructure", "amount 20 and more", "amount 20 and more")
    assert moves(state, "amount") == {"1", "2", "3", "4", "5"}
    assert (seat(play(state, "amount 3")).mc, seat(state).energy) == (43, 2)


def test_resources_go_to_waste_unless_the_card_needs_a_target():
    assert playable("Imported Nitrogen", player(mc=23))
    assert not playable("CEO's Favorite Project", player(mc=1, played=["Birds"]))
    assert playable(
        "CEO's Favorite Project", player(mc=1, played=["Birds"], resources={"Birds": 1})
    )
    assert moves(game(player(played=["Maxwell Base", "Birds"]), player()), "use") == {"Birds"}


@pytest.mark.parametrize(
    ("card", "mc"), [("Noctis City", 3), ("Immigrant City", -2), ("Gyropolis", 0)]
)
def test_robotic_workforce_copies_losses_too(card, mc):
    assert not playable("Robotic Workforce", player(mc=9, played=[card, "Sponsors"]))
    me = player(mc=9, hand=["Robotic Workforce"], played=[card], makes={"energy": 2})
    state = play(game(me, player()), "play Robotic Workforce")
    assert (seat(state).makes["mc"], seat(state).makes["energy"] < 2) == (mc, True)


def test_triggers_fire_once_for_each_tag():
    me = player(mc=11, hand=["Research"], played=["Olympus Conference", "Mars University"])
    state = game(me, player(), deck=["Algae", "Fish", "Moss", "Trees"])
    play(state, "play Research", "option 2", "accept", "choose Fish", "decline")
    assert (seat(state).hand, seat(state).resources) == (["Algae", "Moss", "Trees"], {})


def test_viral_enhancers_feed_the_card_just_played():
    me = player(mc=12, hand=["Pets"], played=["Viral Enhancers", "Decomposers"])
    state = play(game(me, player()), "play Pets", "option 2")
    assert seat(state).resources == {"Pets": 2, "Decomposers": 1}


def test_triggers_on_any_pay_their_owners():
    other = player("Saturn Systems", played=["Rover Construction", "Pets"])
    state = play(game(player(mc=20, hand=["Ganymede Colony"]), other), "play Ganymede Colony")
    them = seat(state, 1)
    assert (them.mc, them.makes["mc"], them.resources) == (2, 1, {"Pets": 1})


def test_mining_guild_gains_for_oceans_too():
    state = play(game(player("Mining Guild", mc=18), player()), "project Aquifer", "hex 04")
    assert (seat(state).steel, seat(state).makes["steel"]) == (2, 1)


def test_the_initiative_needs_a_raised_rating():
    state = game(player("United Nations Mars Initiative", mc=3, heat=8), player())
    assert not moves(state, "use")
    assert seat(play(state, "convert heat", "use United Nations Mars Initiative")).tr == 22


@pytest.mark.parametrize(("top", "found"), [("Ants", {"Search For Life": 1}), ("Fish", {})])
def test_search_for_life(top, found):
    state = game(player(mc=1, played=["Search For Life"]), player(), deck=[top])
    assert seat(play(state, "use Search For Life")).resources == found


def test_looking_at_cards():
    me = player(mc=10, hand=["Business Contacts"], played=["Inventors' Guild"])
    state = game(me, player(), deck=["Algae", "Fish", "Moss", "Trees", "Birds"])
    play(
        state, "play Business Contacts", "choose Fish", "choose Moss", "use Inventors' Guild", "buy"
    )
    assert (seat(state).hand, seat(state).mc) == (["Birds", "Fish", "Moss"], 0)
