"""The order of play: the set-up, rounds, draws and turns."""

from tabletop_envs.core import (
    Leaders,
    below,
    clear,
    compete,
    compiled,
    has,
    is_over,
    lowest_bit,
    popcount,
    roll,
    seat_after,
)
from tabletop_envs.games.terakh.deck import add_to_hand, put_under, take_top
from tabletop_envs.games.terakh.elders import finish_on_hit_points, is_in, seats_in, wound
from tabletop_envs.games.terakh.state import (
    DIE,
    MANA,
    Card,
    Clan,
    Downfall,
    Effect,
    Phase,
    TerakhState,
)
from tabletop_envs.games.terakh.tables import Tables


@compiled
def roll_for_order(s: TerakhState) -> None:
    """The highest d8 starts, and those who tie for it roll again. A coin gives the direction."""
    rollers = seats_in(s)
    while popcount(rollers) > 1:
        highest = Leaders()
        for seat in range(s.num_players):
            if has(rollers, seat):
                compete(highest, seat, roll(s, DIE))
        rollers = highest.seats
    s.first = s.active = s.player = lowest_bit(rollers)
    s.is_clockwise = below(s, 2) == 0


@compiled
def seat_at(s: TerakhState, place: int) -> int:
    """The seat at a place in this round's order, from 0. Those who are out keep their places."""
    return seat_after(s, s.first, place if s.is_clockwise else s.num_players - place)


@compiled
def place_of(s: TerakhState, seat: int) -> int:
    places = seat - s.first if s.is_clockwise else s.first - seat
    return places if places >= 0 else places + s.num_players


@compiled
def next_placement(s: TerakhState, t: Tables) -> None:
    """Go round until all Inkas are placed, then once for the Orbs, and once for the Elders."""
    s.active = s.player = seat_at(s, place_of(s, s.active) + 1)
    if s.active != s.first or s.players[s.first].reserve:
        return
    if s.deed.effect == Effect.PLACE_INKA:
        s.deed.effect = Effect.PLACE_ORB
    elif s.deed.effect == Effect.PLACE_ORB:
        s.deed.effect = Effect.PLACE_ELDER
    else:
        begin_round(s, t)


@compiled
def begin_round(s: TerakhState, t: Tables) -> None:
    """All draw a card, in the new order, before anyone takes a turn."""
    if s.round == t.max_rounds:
        finish_on_hit_points(s)
        return
    s.round += 1
    roll_for_order(s)
    for place in range(s.num_players):
        if is_in(s, seat_at(s, place)) and not is_over(s):
            draw(s, seat_at(s, place))
    begin_turn(s, s.first)


@compiled
def draw(s: TerakhState, seat: int) -> None:
    """Terakh Crisis is cast at once: every Elder loses 1 hit point."""
    if s.deck.size == 0:
        return
    is_seen = s.deck.hidden == 0
    card = take_top(s.deck)
    if card == Card.TERAKH_CRISIS:
        wound(s, seats_in(s), seat, Downfall.CRISIS)
        put_under(s.deck, card)
    else:
        add_to_hand(s.players[seat], card, is_seen)


@compiled
def begin_turn(s: TerakhState, seat: int) -> None:
    s.active = seat
    s.mana = MANA
    s.players[seat].has_wild_rune = False
    resume_turn(s)


@compiled
def resume_turn(s: TerakhState) -> None:
    """An action is done."""
    s.phase, s.player = Phase.TURN, s.active
    clear(s.deed)
    clear(s.combat)


@compiled
def can_go_on(s: TerakhState) -> bool:
    """A player with any card is asked even at 0 mana, which keeps the hand secret."""
    return is_in(s, s.active) and (s.mana > 0 or any(s.players[s.active].hand))


@compiled
def end_turn(s: TerakhState, t: Tables) -> None:
    s.orbs[Clan.SHADE].acts_as = Clan.SHADE
    for orb in s.orbs:
        orb.is_spent = False
    place = place_of(s, s.active) + 1
    if place < s.num_players:
        begin_turn(s, seat_at(s, place))
    else:
        begin_round(s, t)
