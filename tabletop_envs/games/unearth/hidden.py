"""What a seat knows, and dealing again what it does not."""

from typing import Annotated

from tabletop_envs.core import EVERYONE, Array, Record, Status, below, compiled, has, popcount
from tabletop_envs.games.unearth.components import (
    GREATER,
    LESSER,
    MOST_PLAYERS,
    Card,
    EndOfAge,
    Wonder,
)
from tabletop_envs.games.unearth.past_draws import redeal_by_draws
from tabletop_envs.games.unearth.scoring import ruins_of
from tabletop_envs.games.unearth.state import UNSEEN, Cards, Phase, Tables, UnearthState
from tabletop_envs.games.unearth.supply import deal, pick, pour
from tabletop_envs.games.unearth.tableau import tokens_of


class Piles(Record):
    unseen: Cards
    could_be_in_deck: Cards
    #: How many cards or tokens each of the other seats holds.
    held: Annotated[Array[int], MOST_PLAYERS]


@compiled
def audience(s: UnearthState, t: Tables, action: int) -> int:
    return 1 << s.player if s.phase == Phase.TAKE_RUIN else EVERYONE


@compiled
def seen_among_removed(s: UnearthState, seat: int) -> int:
    """What the Memorial showed to this seat, but for the Ruins that are now its own."""
    if not has(s.players[seat].wonders, Wonder.CRUMBLING_MEMORIAL):
        return 0
    ruins = s.removed
    if s.cenotaph_after_memorial:
        for player in s.players:
            ruins |= player.from_cenotaph
    return ruins & ~ruins_of(s.players[seat])


@compiled
def unseen_ruins(s: UnearthState, seat: int) -> int:
    ruins = s.ruins_deck | s.removed
    for player in s.players[: s.num_players]:
        ruins |= ruins_of(player) & ~player.claimed
    return ruins & ~ruins_of(s.players[seat]) & ~seen_among_removed(s, seat)


@compiled
def resample(s: UnearthState, t: Tables, seat: int) -> None:
    """The final scoring shows what Ruins and tokens are worth, so after it they stay."""
    if not (s.num_card_moves and redeal_by_draws(s, seat)):
        redeal_cards(s, seat)
    forget_draws(s, seat)
    if s.status != Status.FINISHED:
        redeal_ruins(s, seat)
        redeal_tokens(s, seat, LESSER)
        redeal_tokens(s, seat, GREATER)
    if not s.age_has_ended:
        s.end_of_age = EndOfAge(below(s, len(EndOfAge)))


@compiled
def redeal_ruins(s: UnearthState, seat: int) -> None:
    unseen, seen = unseen_ruins(s, seat), seen_among_removed(s, seat)
    for other, player in enumerate(s.players[: s.num_players]):
        if other != seat:
            player.dealt = pick(s, unseen)
            unseen ^= player.dealt
            player.from_memorial = pick(s, unseen, popcount(player.from_memorial))
            unseen ^= player.from_memorial
            source = seen if seen & player.from_cenotaph else unseen
            player.from_cenotaph = pick(s, source, popcount(player.from_cenotaph))
            seen &= ~player.from_cenotaph
            unseen &= ~player.from_cenotaph
    s.removed = seen if seen else pick(s, unseen, popcount(s.removed))
    s.ruins_deck = unseen & ~s.removed


@compiled
def redeal_tokens(s: UnearthState, seat: int, kinds: range) -> None:
    piles, supply = Piles(), tokens_of(s.tokens, kinds)
    for other, player in enumerate(s.players[: s.num_players]):
        if other != seat:
            piles.held[other] = sum(tokens_of(player.tokens, kinds))
            pour(tokens_of(player.tokens, kinds), supply)
    for other, player in enumerate(s.players[: s.num_players]):
        deal(s, supply, tokens_of(player.tokens, kinds), piles.held[other])


@compiled
def redeal_cards(s: UnearthState, seat: int) -> None:
    """After a reshuffle the deck holds only cards that were discards, so it is dealt first."""
    piles, deck_size = Piles(), sum(s.deck)
    pour(s.deck, piles.unseen)
    for other, player in enumerate(s.players[: s.num_players]):
        if other != seat:
            piles.held[other] = sum(player.hand)
            pour(player.hand, piles.unseen)
    for card in Card:
        piles.could_be_in_deck[card] = min(piles.unseen[card], s.players[seat].deck_limit[card])
    deal(s, piles.could_be_in_deck, s.deck, deck_size)
    for card in Card:
        piles.unseen[card] -= s.deck[card]
    for other, player in enumerate(s.players[: s.num_players]):
        deal(s, piles.unseen, player.hand, piles.held[other])


@compiled
def forget_draws(s: UnearthState, seat: int) -> None:
    """In the new world, another seat does not know what it has drawn."""
    for other, player in enumerate(s.players[: s.num_players]):
        if other != seat:
            for card in Card:
                player.deck_limit[card] = s.numbers.copies[card]
    for move in s.card_moves[: s.num_card_moves]:
        if move.seat != seat and not move.is_played:
            move.card = UNSEEN
