"""Turmoil."""

import pytest

import tabletop_envs as te
from tabletop_envs.games.terraforming_mars.tables import EVENTS
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, NO_EVENT, Party
from tests.games.terraforming_mars.tables import game, moves, play, player, seas, seat, senate
from tests.mars_vectors.positions import GAME, read_position

N = "neutral"


def politics(state):
    return read_position(state)["turmoil"]


def test_the_first_events_send_the_first_delegates():
    for seed in range(20):
        s = te.new_game(GAME, seed, turmoil=True).record
        first, second = (EVENTS[event].on_reveal for event in (s.senate.coming, s.senate.distant))
        seated = [party for party in Party for _ in range(s.senate.delegates[party][NEUTRAL])]
        assert (seated, s.senate.dominant) == (sorted([first, second]), first)
        assert (s.senate.ruling, s.senate.current, s.senate.reserve[NEUTRAL]) == (
            Party.GREENS,
            NO_EVENT,
            11,
        )


def test_the_lobby_and_the_reserve_are_apart():
    state = game(player(mc=5), player(), turmoil=senate())
    assert {"lobby delegate", "reserve delegate"} < moves(state)
    play(state, "reserve delegate", "party Unity")
    assert politics(state)["parties"]["Unity"]["leader"] == N
    play(state, "lobby delegate", "party Unity")
    assert (politics(state)["parties"]["Unity"]["leader"], seat(state).mc) == (0, 0)


def test_a_card_cannot_send_the_lobby_delegate():
    state = game(
        player(mc=9, played=["Martian Media Center"]),
        player(),
        turmoil=senate(parties={"Reds": [0] * 6}),
    )
    assert not moves(state, "use")
    assert {move for move in moves(state) if "delegate" in move} == {"lobby delegate"}


def test_dominance_needs_strictly_more():
    state = play(game(player(mc=5), player(), turmoil=senate()), "lobby delegate", "party Reds")
    assert politics(state)["dominant"] == "Unity"
    assert politics(play(state, "reserve delegate", "party Reds"))["dominant"] == "Reds"


def test_recruitment_is_one_step():
    parties = {"Unity": [N, N, 0, 1, 1]}
    state = game(player(mc=2, hand=["Recruitment"]), player(), turmoil=senate(parties=parties))
    assert politics(play(state, "play Recruitment"))["parties"]["Unity"]["leader"] == 0
    assert not moves(game(player(mc=2, hand=["Recruitment"]), player(), turmoil=senate()), "play")


def test_a_ban_spares_leaders_and_can_change_them():
    parties = {"Unity": [1, 1, 2, 2, N], "Reds": [N] * 5, "Greens": [1]}
    state = game(
        player(hand=["Banned Delegate"]),
        player(),
        player(),
        turmoil=senate(chairman=0, parties=parties),
    )
    assert moves(play(state, "play Banned Delegate"), "party") == {"Unity", "Reds"}
    assert moves(play(state, "party Unity"), "target") == {"+1", "+2", "neutral"}
    after = politics(play(state, "target +1"))
    assert (after["parties"]["Unity"]["leader"], after["dominant"]) == (2, "Reds")


@pytest.mark.parametrize("chairman", [N, 1])
def test_only_a_neutral_chairman_can_be_ousted(chairman):
    me = player(mc=5, hand=["Vote Of No Confidence"])
    state = game(me, player(), turmoil=senate(chairman=chairman, parties={"Reds": [0]}))
    assert bool(moves(state, "play")) == (chairman == N)
    if chairman == N:
        assert play(state, "play Vote Of No Confidence").scores() == [21 + 2, 20]


def test_a_party_requirement_is_met_by_power_or_two_delegates():
    def can(**facts):
        return bool(
            moves(
                game(player(mc=5, hand=["Sponsored Mohole"]), player(), turmoil=senate(**facts)),
                "play",
            )
        )

    assert can(ruling="Kelvinists")
    assert can(parties={"Kelvinists": [0, 0]})
    assert not can(parties={"Kelvinists": [0]})


def test_policies_that_reward():
    def after(ruling):
        state = game(player(plant=8), player(), turmoil=senate(ruling))
        return seat(play(state, "convert plants", "hex 17"))

    assert (after("Greens").mc, after("Mars First").steel, after("Unity").mc) == (4, 1, 0)
    assert moves(
        game(player(titanium=4, hand=["Vesta Shipyard"]), player(), turmoil=senate("Unity")), "play"
    )


@pytest.mark.parametrize(("ruling", "again"), [("Kelvinists", True), ("Scientists", False)])
def test_party_actions(ruling, again):
    state = play(game(player(mc=20), player(), turmoil=senate(ruling)), "party action")
    assert (seat(state).mc, "party action" in moves(state)) == (10, again)
    assert (seat(state).makes["heat"], len(seat(state).hand)) == ((1, 0) if again else (0, 3))


@pytest.mark.parametrize(
    ("facts", "tax"),
    [({}, 3), ({"oxygen": 7}, 6), ({"oxygen": 7, "temperature": -2}, 9), ({"oxygen": 14}, 0)],
)
def test_the_reds_tax_every_step_really_taken(facts, tax):
    def start(mc):
        return game(player(mc=mc, plant=8), player(), turmoil=senate("Reds"), **facts)

    assert tax == 0 or "convert plants" not in moves(start(tax - 1))
    assert seat(play(start(tax), "convert plants", "hex 17", *["hex 07"] * (tax == 9))).mc == 0


def test_the_reds_bar_a_magnetizer_and_a_branch():
    me = player(
        mc=2,
        makes={"energy": 1},
        played=["Equatorial Magnetizer", "Regolith Eaters"],
        resources={"Regolith Eaters": 2},
    )
    state = game(me, player(), turmoil=senate("Reds"))
    assert moves(state, "use") == {"Regolith Eaters"}
    assert seat(play(state, "use Regolith Eaters")).resources == {"Regolith Eaters": 3}


def test_a_payment_leaves_enough_for_the_reds():
    state = game(player(mc=8, titanium=5, hand=["Asteroid"]), player(), turmoil=senate("Reds"))
    assert moves(play(state, "play Asteroid"), "pay") == {"3 titanium", "4 titanium", "5 titanium"}


def test_the_reds_are_not_paid_from_what_the_action_brings_in():
    me = player("CrediCor", mc=25, hand=["Atmoscoop"], played=["Research", "Mars University"])
    state = play(game(me, player(), turmoil=senate("Reds"), venus=28), "play Atmoscoop")
    assert (state.record.venus, seat(state).mc) == (30, 4)


def test_the_south_pole_under_the_reds():
    for mc, is_open in ((11, False), (12, True)):
        state = game(
            player(mc=mc, plant=8), player(), turmoil=senate("Reds"), options={"board": "hellas"}
        )
        assert ("61" in moves(play(state, "convert plants"), "hex")) == is_open


def test_a_new_government():
    parties = {"Scientists": [0, 0, 1], "Reds": [N], "Kelvinists": [N]}
    turmoil = senate("Reds", 1, parties, coming="Riots", distant="Pandemic")
    players = player(lobby=0, played=["Research"]), player()
    state = play(game(*players, turmoil=turmoil, event_deck=["Diversity"]), "pass", "pass")
    after = politics(state)
    assert [after[key] for key in ("ruling", "chairman", "dominant")] == ["Scientists", 0, "Reds"]
    assert [after[key] for key in ("current", "coming", "distant")] == [
        "Riots",
        "Pandemic",
        "Diversity",
    ]
    assert (seat(state).tr, seat(state).mc, seat(state).lobby, seat(state, 1).tr) == (20, 22, 1, 19)


def after_event(name, *players, **facts):
    """Seat 0 has 2 influence. The Kelvinists, who pay nobody here, come to power."""
    turmoil = senate(chairman=0, parties={"Kelvinists": [N, 0]}, current=name)
    return play(game(*players, turmoil=turmoil, **facts), *["pass"] * len(players))


def test_influence_adds_to_gains_and_takes_from_losses():
    cards = ["Soletta", "Shuttles", "Satellites", "Toll Station", "Space Station", "Security Fleet"]
    assert seat(after_event("Interplanetary Trade", player(played=cards), player())).mc == 20 + 14
    assert seat(after_event("Solar Flare", player(played=cards), player())).mc == 20 - 9
    analysts = player(plant=9, played=["Event Analysts", "Protected Habitats"])
    assert seat(after_event("Eco Sabotage", analysts, player())).plant == 6


@pytest.mark.parametrize(
    ("event", "ratings"),
    [("Election", [21, 20, 20]), ("Revolution", [17, 19, 19]), ("War on Earth", [17, 15, 15])],
)
def test_events_that_move_ratings(event, ratings):
    state = after_event(event, player(), player(), player())
    assert [seat(state, number).tr for number in range(3)] == ratings


def test_an_events_choices_come_before_the_new_government():
    state = after_event("Dry Deserts", player(), player(), tiles=seas(["04", "06"]))
    assert politics(state)["ruling"] == "Greens"
    play(state, "hex 04", "resource heat", "resource steel")
    assert ([*read_position(state)["tiles"]], seat(state).steel, seat(state).heat) == (["06"], 1, 1)
    assert politics(state)["ruling"] == "Kelvinists"


@pytest.mark.parametrize(("before", "after"), [(-28, -30), (0, -4), (8, 8)])
def test_snow_cover(before, after):
    assert (
        after_event("Snow Cover", player(), player(), temperature=before).record.temperature
        == after
    )


def test_a_rating_and_an_income_stop_at_nothing():
    state = after_event("War on Earth", player(tr=2, makes={"mc": -5}), player())
    assert (seat(state).tr, seat(state).mc) == (0, 0)


def test_pristar_gains_only_without_a_raise():
    for raised, mc in ((False, 26), (True, 20)):
        state = game(player("Pristar", tr_raised=raised), player(), turmoil=senate())
        assert seat(play(state, "pass", "pass")).mc == mc


def test_the_game_goes_on_when_the_events_run_out():
    state = te.new_game(GAME, 0, turmoil=True)
    while state.record.generation < 36:
        idle = moves(state) & {"pass", "decline"}
        state.apply(min(idle) if idle else state.legal_actions()[0])
    state.check()
    assert "current" not in politics(state)
