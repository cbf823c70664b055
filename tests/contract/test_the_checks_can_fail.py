"""The contract's checks pass a small, sound game, and catch it broken in several ways."""

import pytest

from examples.kuhn_poker import kuhn_poker as kuhn
from examples.kuhn_poker.kuhn_poker import KuhnState, Observation, Tables
from tabletop_envs.adapters.aec import TabletopEnv
from tabletop_envs.core import Array, Dealt, Event, compiled, is_over, seat_after, shuffle
from tabletop_envs.testing import contract


def run(check, name):
    for seed in range(6):
        check(name, {"num_players": 2 + seed % 2}, seed)


@compiled
def observe_a_neighbours_card(s: KuhnState, t: Tables, seat: int, o: Observation) -> None:
    kuhn.observe(s, t, seat, o)
    o.card[s.cards[seat_after(s, seat)]] = 0.5


def describe_all_cards(s, config, seat):
    return f"cards {list(s.cards)}"


def tell_the_movers_card(move, config, seat):
    return [f"A move was made with card {move[0].before.cards[move[0].before.player]}."]


def mark_the_movers_card(move, config, seat):
    return [Event("A move was made.", [move[0].before.cards[move[0].before.player] % 2])]


def name_a_neighbours_card(s, config, action=0):
    return f"Against card {s.cards[seat_after(s, s.player)]}"


@compiled
def bet_only_against_low_cards(s: KuhnState, t: Tables, mask: Array[bool]) -> None:
    mask[kuhn.PASS] = True
    mask[kuhn.BET] = s.cards[seat_after(s, s.player)] < 2


@compiled
def score_before_the_showdown(s: KuhnState, t: Tables, seat: int) -> int:
    return seat == kuhn.winner(s)


@compiled
def resample_nothing(s: KuhnState, t: Tables, seat: int) -> None:
    pass


@compiled
def shuffle_the_true_cards(s: KuhnState, t: Tables, seat: int) -> None:
    shuffle(s, s.cards[seat + 1 : s.num_players + 1])


@compiled
def crown_an_empty_seat(s: KuhnState, t: Tables, action: int) -> None:
    kuhn.apply(s, t, action)
    if is_over(s):
        s.winners |= 1 << s.num_players


@compiled
def never_learn_of_a_loss(s: KuhnState, t: Tables, seat: int) -> int:
    return max(kuhn.score(s, t, seat), 0)


@compiled
def observe_too_much(s: KuhnState, t: Tables, seat: int, o: Observation) -> None:
    o.card[0] = s.cards[seat]


def give_without_taking_back(s, config, hands):
    s.cards[0] = int(hands[0][0])


CARELESS = Dealt(meaning="", each=1, pool=lambda *_: "012", give=give_without_taking_back)


@pytest.mark.parametrize("check", contract.CHECKS)
def test_the_sound_game_passes(check, add_game):
    run(check, add_game(kuhn.GAME))


@pytest.mark.parametrize(
    ("check", "broken", "complaint"),
    [
        (contract.nothing_leaks, {"observe": observe_a_neighbours_card}, "observation leaks"),
        (contract.nothing_leaks, {"describe": describe_all_cards}, "text leaks"),
        (contract.nothing_leaks, {"legal": bet_only_against_low_cards}, "mask leaks"),
        (contract.nothing_leaks, {"score": score_before_the_showdown}, "reward leaks"),
        (contract.nothing_leaks, {"resample": shuffle_the_true_cards}, "depend on the true"),
        (contract.nothing_leaks, {"question": name_a_neighbours_card}, "question leaks"),
        (contract.nothing_leaks, {"label": name_a_neighbours_card}, "labels leaks"),
        (contract.events_leak_nothing, {"narrate": tell_the_movers_card}, "events leak"),
        (contract.events_leak_nothing, {"narrate": mark_the_movers_card}, "events leak"),
        (contract.secrets_are_redrawn, {"resample": resample_nothing}, "redraws no secret"),
        (contract.losers_see_their_loss, {"apply": crown_an_empty_seat}, "misses its loss"),
        (
            contract.losers_see_their_loss,
            {"known_score": never_learn_of_a_loss},
            "rewards are lost",
        ),
        (contract.positions_are_sound, {"observe": observe_too_much}, "outside"),
        (contract.chosen_deals_are_sound, {"dealt": {"cards": CARELESS}}, "each card is there"),
    ],
)
def test_a_broken_game_fails(check, broken, complaint, add_game):
    name = add_game(kuhn.GAME, name="broken_poker_v0", **broken)
    with pytest.raises((AssertionError, OverflowError, ValueError), match=complaint):
        run(check, name)


def test_an_environment_that_pays_only_the_last_mover_fails(add_game, monkeypatch):
    def pay_the_mover(env):
        env._cumulative_rewards[env.agent_selection] += env.rewards[env.agent_selection]

    monkeypatch.setattr(TabletopEnv, "_accumulate_rewards", pay_the_mover)
    with pytest.raises(AssertionError, match="Not equal"):
        run(contract.losers_see_their_loss, add_game(kuhn.GAME))
