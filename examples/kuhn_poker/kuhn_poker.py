"""Kuhn poker for two or three players: a whole game, outside the package, in one file.

Everyone antes 1 and gets one card from a deck of players + 1. In turn, each passes or bets 1.
After the first bet, everyone else answers once: a bet calls, and a pass folds. The highest card
among those still in takes the pot.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from tabletop_agents import Bundle
from tabletop_agents.heuristic import Heuristic
from tabletop_envs.core import (
    Actions,
    Array,
    Config,
    Flag,
    Game,
    Header,
    Range,
    Record,
    compiled,
    finish,
    is_over,
    require,
    seat_after,
    shuffle,
    uniform,
)

MOST_PLAYERS = 3
CARDS = MOST_PLAYERS + 1

ACTIONS = Actions()
PASS = ACTIONS.one("pass")
BET = ACTIONS.one("bet")


class KuhnState(Header):
    #: Seat i holds card i. The one after the last seat's lies face down.
    cards: Annotated[Array[Annotated[int, Range(0, CARDS - 1)]], CARDS]
    has_bet: Annotated[Array[bool], MOST_PLAYERS]
    #: Decisions until the showdown.
    waiting: Annotated[int, Range(0, MOST_PLAYERS)]


class Tables(Record):
    """This game has nothing to load."""


class SeatView(Record):
    has_bet: Flag
    is_first: Flag
    is_next: Flag


class Observation(Record):
    card: Annotated[Array[Flag], CARDS]
    seats: Array[SeatView]


@compiled
def start(s: KuhnState, t: Tables) -> None:
    for card in range(s.num_players + 1):
        s.cards[card] = card
    shuffle(s, s.cards[: s.num_players + 1])
    s.waiting = s.num_players


@compiled
def legal(s: KuhnState, t: Tables, mask: Array[bool]) -> None:
    mask[PASS] = mask[BET] = True


@compiled
def apply(s: KuhnState, t: Tables, action: int) -> None:
    if action == BET:
        if not any(s.has_bet):
            s.waiting = s.num_players
        s.has_bet[s.player] = True
    s.waiting -= 1
    if s.waiting:
        s.player = seat_after(s, s.player)
    else:
        finish(s, 1 << winner(s))


@compiled
def winner(s: KuhnState) -> int:
    best = -1
    for seat in range(s.num_players):
        is_in = s.has_bet[seat] or not any(s.has_bet)
        if is_in and (best < 0 or s.cards[seat] > s.cards[best]):
            best = seat
    return best


@compiled
def score(s: KuhnState, t: Tables, seat: int) -> int:
    """Chips won or lost. Nothing is settled before the showdown."""
    if s.waiting:
        return 0
    pot = s.num_players + sum(s.has_bet)
    return pot * (seat == winner(s)) - 1 - s.has_bet[seat]


@compiled
def observe(s: KuhnState, t: Tables, seat: int, o: Observation) -> None:
    o.card[s.cards[seat]] = 1
    for places, view in enumerate(o.seats):
        other = seat_after(s, seat, places)
        view.has_bet = s.has_bet[other]
        view.is_first = other == 0
        view.is_next = other == s.player and not is_over(s)


@compiled
def resample(s: KuhnState, t: Tables, seat: int) -> None:
    """Deal the other cards again. They start in order, so the true deal leaves no trace."""
    own, last = s.cards[seat], s.num_players
    for place in range(last):
        s.cards[place] = place + (place >= own)
    shuffle(s, s.cards[:last])
    s.cards[last] = s.cards[seat]
    s.cards[seat] = own


def configure(options: Mapping[str, Any]) -> Config[Tables]:
    return Config(tables=Tables(), sections={"seats": options["num_players"]})


def describe(s: KuhnState, config: Config[Tables], seat: int) -> str:
    bettors = [f"seat {other}" for other in range(s.num_players) if s.has_bet[other]]
    return (
        f"Seat {seat}, you hold card {s.cards[seat]}. Bets from: {', '.join(bettors) or 'nobody'}."
    )


def summary(s: KuhnState, config: Config[Tables], seat: int) -> dict[str, Any]:
    return {"card": s.cards[seat], "has_bet": s.has_bet[seat]}


def check(s: KuhnState, config: Config[Tables]) -> None:
    deck = range(s.num_players + 1)
    require(sorted(s.cards[: len(deck)]) == list(deck), "each card is there once")
    require(s.waiting or is_over(s), "the showdown ends the game")
    require(not any(s.has_bet[s.num_players :]), "only players bet")


GAME = Game(
    name="kuhn_poker_v0",
    title="Kuhn poker",
    players=range(2, MOST_PLAYERS + 1),
    max_steps=100,
    state=KuhnState,
    observation=Observation,
    actions=ACTIONS,
    options={},
    start=start,
    legal=legal,
    apply=apply,
    observe=observe,
    score=score,
    resample=resample,
    configure=configure,
    describe=describe,
    summary=summary,
    check=check,
)


class Settings(Record):
    #: The chance of an opening bet with the lowest card.
    bluff: float


@compiled
def choose(s: KuhnState, t: Tables, settings: Settings, mask: Array[bool]) -> int:
    """Bet or call with any card but the lowest. With that one, bluff now and then."""
    would_bet = s.cards[s.player] > 0 or (not any(s.has_bet) and uniform(s) < settings.bluff)
    return BET if mask[BET] and (would_bet or not mask[PASS]) else PASS


BUNDLE = Bundle(GAME.name, heuristic=Heuristic(GAME.name, choose, Settings, bluff=0.3))
