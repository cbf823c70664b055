"""Dealing the other hands again after a reshuffle, when there are several of them.

Each reshuffle shows what the new deck holds, and so which cards the players kept between them. A
card in a hand is from the deck that it was drawn from. So every card that another player has played
is matched with one of its earlier draws, and the draws that are left get what their decks had left.
"""

from typing import Annotated

from tabletop_envs.core import Array, Range, Record, below, clear, compiled
from tabletop_envs.games.unearth.components import MOST_PLAYERS, Card
from tabletop_envs.games.unearth.state import MOST_CARD_MOVES, UNSEEN, Cards, UnearthState
from tabletop_envs.games.unearth.supply import draw, pour

_NONE = -1
_MOST_TRIES = 20_000
#: By how many matches a draw would undo: its weight when a play looks for one.
_WEIGHTS = 4096, 16, 1
_Index = Annotated[int, Range(_NONE, MOST_CARD_MOVES)]


class _Entry(Record):
    """About a move in the log."""

    #: For a draw: the number of reshuffles before it, and the play that it is matched with.
    deck: _Index
    play: _Index
    #: For a play: the first move since that hand was empty.
    since: _Index


class _Past(Record):
    entries: Annotated[Array[_Entry], MOST_CARD_MOVES]
    #: Each deck without the seat's own draws, and what of that has been matched with a play.
    decks: Annotated[Array[Cards], MOST_CARD_MOVES // 2]
    matched: Annotated[Array[Cards], MOST_CARD_MOVES // 2]
    last_deck: int
    num_waiting: int
    waiting: Annotated[Array[_Index], MOST_CARD_MOVES]


class _Table(Record):
    """What the seat sees at one point of the log."""

    discards: Cards
    own_hand: Cards
    hand_sizes: Annotated[Array[int], MOST_PLAYERS]
    since: Annotated[Array[int], MOST_PLAYERS]


@compiled
def redeal_by_draws(s: UnearthState, seat: int) -> bool:
    """It moves no card if there was no reshuffle, or the log does not lead to this position."""
    past = _Past()
    if not _read_log(s, seat, past) or past.last_deck == 0 or not _match_plays(s, seat, past):
        return False
    for deck in range(past.last_deck + 1):
        for card in Card:
            past.decks[deck][card] -= past.matched[deck][card]
    for other in range(s.num_players):
        if other != seat:
            clear(s.players[other].hand)
    for index, move in enumerate(s.card_moves[: s.num_card_moves]):
        entry = past.entries[index]
        if move.seat != seat and not move.is_played and entry.play == _NONE:
            s.players[move.seat].hand[draw(s, past.decks[entry.deck])] += 1
    s.deck = past.decks[past.last_deck]
    return True


@compiled
def _read_log(s: UnearthState, seat: int, past: _Past) -> bool:
    table, left = _Table(), sum(s.numbers.copies)
    past.decks[0] = s.numbers.copies
    for index, move in enumerate(s.card_moves[: s.num_card_moves]):
        entry, card, is_own = past.entries[index], move.card, move.seat == seat
        if card == UNSEEN and (is_own or move.is_played):
            return False
        if move.is_played:
            can_hold = table.own_hand[card] if is_own else table.hand_sizes[move.seat]
            if not can_hold or table.discards[card] == s.numbers.copies[card]:
                return False
            table.discards[card] += 1
            table.own_hand[card] -= is_own
            table.hand_sizes[move.seat] -= 1
            entry.since, entry.play = table.since[move.seat], _NONE
            if table.hand_sizes[move.seat] == 0:
                table.since[move.seat] = index
            continue
        if left == 0:
            past.last_deck += 1
            left = sum(table.discards)
            if left == 0:
                return False
            pour(table.discards, past.decks[past.last_deck])
        if is_own:
            if (
                not past.decks[past.last_deck][card]
                or table.own_hand[card] == s.numbers.copies[card]
            ):
                return False
            past.decks[past.last_deck][card] -= 1
            table.own_hand[card] += 1
        entry.deck, entry.play = past.last_deck, _NONE
        table.hand_sizes[move.seat] += 1
        left -= 1
    return _is_now(s, seat, table, past.decks[past.last_deck])


@compiled
def _is_now(s: UnearthState, seat: int, table: _Table, deck: Array[int]) -> bool:
    player, fits = s.players[seat], True
    for card in Card:
        fits &= table.discards[card] == s.discards[card]
        fits &= table.own_hand[card] == player.hand[card] and deck[card] <= player.deck_limit[card]
    for other, size in enumerate(table.hand_sizes):
        fits &= size == sum(s.players[other].hand)
    return fits


@compiled
def _match_plays(s: UnearthState, seat: int, past: _Past) -> bool:
    """A play that finds no free draw takes another's, which must then look again."""
    for index in range(s.num_card_moves - 1, -1, -1):
        if s.card_moves[index].is_played and s.card_moves[index].seat != seat:
            _wait(past, index)
    for _ in range(_MOST_TRIES):
        if past.num_waiting == 0:
            return True
        past.num_waiting -= 1
        play = past.waiting[past.num_waiting]
        chosen = _choose_draw(s, past, play)
        if chosen == _NONE:
            return False
        card, deck = s.card_moves[play].card, past.entries[chosen].deck
        _undo(s, past, chosen)
        if past.matched[deck][card] == past.decks[deck][card]:
            _undo(s, past, _any_draw_of(s, past, deck, card))
        past.entries[chosen].play = play
        past.matched[deck][card] += 1
    return False


@compiled
def _wait(past: _Past, play: int) -> None:
    past.waiting[past.num_waiting] = play
    past.num_waiting += 1


@compiled
def _undo(s: UnearthState, past: _Past, drawn: int) -> None:
    entry = past.entries[drawn]
    if entry.play != _NONE:
        past.matched[entry.deck][s.card_moves[entry.play].card] -= 1
        _wait(past, entry.play)
        entry.play = _NONE


@compiled
def _choose_draw(s: UnearthState, past: _Past, play: int) -> int:
    card, chosen, total = s.card_moves[play].card, _NONE, 0
    for index in range(past.entries[play].since, play):
        move, entry = s.card_moves[index], past.entries[index]
        if move.seat == s.card_moves[play].seat and not move.is_played:
            copies = past.decks[entry.deck][card]
            spare = copies - past.matched[entry.deck][card]
            if copies:
                weight = _WEIGHTS[int(entry.play != _NONE) + int(spare == 0)] * max(1, spare)
                total += weight
                chosen = index if below(s, total) < weight else chosen
    return chosen


@compiled
def _any_draw_of(s: UnearthState, past: _Past, deck: int, card: int) -> int:
    skipped = below(s, past.matched[deck][card])
    for index, entry in enumerate(past.entries[: s.num_card_moves]):
        if entry.play != _NONE and entry.deck == deck and s.card_moves[entry.play].card == card:
            if skipped == 0:
                return index
            skipped -= 1
    raise AssertionError("a matched card has no draw")
