"""Where tiles go, and what they bring."""

import pytest

from tests.games.terraforming_mars.tables import (
    HELLAS_SEA,
    THARSIS_SEA,
    game,
    moves,
    play,
    player,
    seas,
    seat,
    tile,
)

HELLAS = {"board": "hellas"}


def hexes_for(card, tiles=None, options=None, **facts):
    me = player(mc=40, hand=[card], makes={"energy": 2})
    state = game(me, player(), tiles=tiles or {}, options=options, **facts)
    return moves(play(state, f"play {card}"), "hex") if card in moves(state, "play") else None


def test_a_hex_pays_its_bonus_and_for_oceans_next_to_it():
    state = game(player(mc=25), player(), tiles=seas(["33", "34"]))
    play(state, "project City", "hex 25")
    assert (seat(state).mc, seat(state).plant, seat(state).makes["mc"]) == (4, 2, 1)


def test_a_greenery_goes_next_to_an_own_tile_if_it_can():
    state = play(game(player(plant=8), player(), tiles={"03": tile("city", 0)}), "convert plants")
    assert moves(state, "hex") == {"08", "09"}
    walled = {"03": tile("city", 0), "08": tile("greenery", 1)}
    state = play(
        game(player(plant=8), player(), tiles=walled, land_claims={"09": 1}), "convert plants"
    )
    assert len(moves(state, "hex")) == 48 - 3


def test_cities_keep_apart_and_off_reserved_hexes():
    offered = hexes_for("Underground City", {"17": tile("city", 1)})
    assert not offered & {"10", "11", "16", "18", "24", "25", "31", *THARSIS_SEA}
    assert len(offered) == 48 - 7


@pytest.mark.parametrize(
    ("card", "tiles", "offered"),
    [
        ("Lava Flows", {}, {"09", "14", "21", "29"}),
        ("Lava Tube Settlement", {"08": tile("city", 1)}, {"09", "14", "21", "29"}),
        ("Mohole Area", seas(THARSIS_SEA[:9]), {"44", "45", "63"}),
        ("Urbanized Area", {"16": tile("city", 1), "25": tile("city", 0)}, {"17", "24"}),
        ("Urbanized Area", {"16": tile("city", 1)}, None),
        ("Industrial Center", {"03": tile("city", 1)}, {"08", "09"}),
        ("Ecological Zone", {"03": tile("greenery", 0)}, {"08", "09"}),
        ("Mining Rights", {}, {"03", "09", "20", "21", "53", "58", "59", "60"}),
        ("Mining Area", {"54": tile("city", 0)}, {"53", "59", "60"}),
        ("Mining Area", {}, None),
    ],
)
def test_sites(card, tiles, offered):
    assert hexes_for(card, tiles) == offered


def test_an_isolated_tile_touches_none():
    assert not hexes_for("Research Outpost", seas(["04"])) & {"03", "05", "09", "10"}


def test_maps_without_noctis_or_volcanoes_take_any_usual_hex():
    assert hexes_for("Noctis City") == set()
    usual = hexes_for("Underground City", {"17": tile("city", 1)}, HELLAS)
    assert hexes_for("Noctis City", {"17": tile("city", 1)}, HELLAS) == usual
    assert hexes_for("Lava Tube Settlement", {"17": tile("city", 1)}, HELLAS) == usual
    assert len(hexes_for("Lava Flows", options=HELLAS)) == 49


def test_a_claim_keeps_a_hex_for_its_owner():
    state = game(player(mc=26, hand=["Land Claim"]), player(mc=25))
    play(state, "play Land Claim", "hex 17")
    assert "17" in moves(play(state.copy(), "project City"), "hex")
    assert "17" not in moves(play(state, "end turn", "project City"), "hex")


@pytest.mark.parametrize(("hex_", "metal"), [("03", "steel"), ("58", "titanium")])
def test_mining_rights_remembers_its_metal(hex_, metal):
    state = game(player(mc=18, hand=["Mining Rights", "Robotic Workforce"]), player())
    play(state, "play Mining Rights", f"hex {hex_}", "play Robotic Workforce")
    assert seat(state).makes[metal] == 2


def test_the_south_pole_costs_six_and_brings_an_ocean():
    assert "61" not in moves(
        play(game(player(mc=30), player(), options=HELLAS), "project City"), "hex"
    )
    state = play(game(player(mc=31), player(), options=HELLAS), "project City", "hex 61", "hex 36")
    assert (seat(state).mc, seat(state).tr) == (0, 21)


def test_the_south_pole_still_costs_with_all_oceans_out():
    state = game(player(mc=31), player(), options=HELLAS, tiles=seas(HELLAS_SEA[:9]))
    assert seat(play(state, "project City", "hex 61")).mc == 0


def test_an_unaffordable_pole_does_not_bind_a_greenery():
    tiles = {"60": tile("city", 0), **{name: tile("greenery", 1) for name in ("54", "55", "59")}}
    poor = play(
        game(player(plant=8, mc=5), player(), options=HELLAS, tiles=tiles), "convert plants"
    )
    assert len(moves(poor, "hex")) == 49 - 5
    rich = play(
        game(player(plant=8, mc=6), player(), options=HELLAS, tiles=tiles), "convert plants"
    )
    assert (seat(rich).mc, moves(rich, "hex")) == (0, set(HELLAS_SEA))


def test_a_payment_leaves_enough_for_a_pole_that_cannot_be_avoided():
    tiles = {"60": tile("city", 1), **{name: tile("greenery", 1) for name in ("54", "55", "59")}}

    def start(**stock):
        return game(
            player(hand=["Industrial Center"], **stock), player(), options=HELLAS, tiles=tiles
        )

    assert not moves(start(mc=9), "play")
    assert moves(play(start(mc=8, steel=2), "play Industrial Center")) == {
        "pay 1 steel",
        "pay 2 steel",
    }


def test_artificial_lake_is_playable_with_all_oceans_out():
    assert hexes_for("Artificial Lake", seas(THARSIS_SEA[:9]), temperature=0) == set()
    assert len(hexes_for("Artificial Lake", temperature=0)) == 48
