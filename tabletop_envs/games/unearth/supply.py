"""Drawing at random: stones, Ruins, tokens and Delver cards."""

from tabletop_envs.core import Array, below, clear, compiled, lowest_bit, popcount
from tabletop_envs.games.unearth.state import MOST_CARD_MOVES, UnearthState


@compiled
def kinds_in(pile: Array[int]) -> int:
    kinds = 0
    for kind, count in enumerate(pile):
        kinds |= (count > 0) << kind
    return kinds


@compiled
def pick(s: UnearthState, members: int, count: int = 1) -> int:
    """A random part of a set."""
    picked = 0
    for _ in range(count):
        rest = members & ~picked
        for _skipped in range(below(s, popcount(rest))):
            rest &= rest - 1
        picked |= 1 << lowest_bit(rest)
    return picked


@compiled
def draw(s: UnearthState, pile: Array[int]) -> int:
    """Take a random piece out of a pile that is not empty, and give its kind."""
    place, kind = below(s, sum(pile)), 0
    for count in pile:
        place -= count
        kind += place >= 0
    pile[kind] -= 1
    return kind


@compiled
def deal(s: UnearthState, pile: Array[int], to: Array[int], count: int) -> None:
    """Move random pieces, as far as the pile has them."""
    for _ in range(min(count, sum(pile))):
        to[draw(s, pile)] += 1


@compiled
def pour(pile: Array[int], to: Array[int]) -> None:
    for kind, count in enumerate(pile):
        to[kind] += count
    clear(pile)


@compiled
def log_card(s: UnearthState, seat: int, card: int, is_played: bool) -> None:
    if s.num_players > 2 and s.num_card_moves < MOST_CARD_MOVES:
        move = s.card_moves[s.num_card_moves]
        move.seat, move.card, move.is_played = seat, card, is_played
        s.num_card_moves += 1


@compiled
def draw_cards(s: UnearthState, seat: int, count: int) -> None:
    """Reshuffle the discards when the deck is empty. With neither, there is no card."""
    player = s.players[seat]
    for _ in range(count):
        if not sum(s.deck):
            if not sum(s.discards):
                return
            pour(s.discards, s.deck)
            for anyone in s.players[: s.num_players]:
                anyone.deck_limit = s.deck
        card = draw(s, s.deck)
        player.hand[card] += 1
        player.deck_limit[card] -= 1
        log_card(s, seat, card, False)
