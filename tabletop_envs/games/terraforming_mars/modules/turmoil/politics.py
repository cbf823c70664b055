"""Delegates, party leaders, dominance and influence."""

from tabletop_envs.core import compiled, seat_after
from tabletop_envs.games.terraforming_mars.content.amounts import PARTY_SUPPORT
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo, perk, uses
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NOBODY,
    Count,
    Module,
    Op,
    Party,
    Perk,
)

NUM_PARTIES = len(Party)
SOLO_REDS_RATING = 20


@compiled
def party_size(s: MarsState, party: int) -> int:
    return sum(s.senate.delegates[party])


@compiled
def followers(s: MarsState, party: int, owner: int) -> int:
    """An owner's delegates in a party, not counting its leader."""
    return s.senate.delegates[party][owner] - (s.senate.leaders[party] == owner)


@compiled
def influence(s: MarsState, seat: int) -> int:
    senate = s.senate
    total = perk(s, seat, Perk.INFLUENCE) + (senate.chairman == seat)
    return (
        total
        + (senate.leaders[senate.dominant] == seat)
        + (followers(s, senate.dominant, seat) > 0)
    )


@compiled
def points(s: MarsState, seat: int) -> int:
    if not uses(s, Module.TURMOIL):
        return 0
    return (s.senate.chairman == seat) + count(s, Count.PARTIES_LED, 0, seat)


@compiled
def count(s: MarsState, what: int, of: int, seat: int) -> int:
    senate = s.senate
    if what == Count.SUPPORT:
        return PARTY_SUPPORT if senate.ruling == of else senate.delegates[of][seat]
    if what == Count.CHAIR:
        return int(senate.chairman == seat)
    if what == Count.LOWEST_RATING:
        return int(_has_lowest_rating(s, seat))
    parties = 0
    for party in Party:
        if what == Count.PARTIES_LED:
            parties += senate.leaders[party] == seat
        else:
            parties += senate.delegates[party][seat] > 0
    return parties


@compiled
def _has_lowest_rating(s: MarsState, seat: int) -> bool:
    lowest = SOLO_REDS_RATING if is_solo(s) else s.players[seat].rating
    for player in s.players[: s.num_players]:
        lowest = min(lowest, player.rating)
    return s.players[seat].rating == lowest


@compiled
def allows(s: MarsState, seat: int, op: int, delegates: int) -> bool:
    """Whether a step that sends delegates from the reserve can be done."""
    if op != Op.DELEGATE and op != Op.RECRUIT and op != Op.OUST_CHAIRMAN:
        return True
    if s.senate.reserve[seat] < delegates:
        return False
    if op == Op.RECRUIT:
        neutrals = 0
        for party in Party:
            neutrals += followers(s, party, NEUTRAL)
        return neutrals > 0
    return op == Op.DELEGATE or s.senate.chairman == NEUTRAL


@compiled
def move_delegates(s: MarsState, party: int, owner: int, count: int) -> None:
    """From the reserve into a party, or back if `count` is negative."""
    s.senate.reserve[owner] -= count
    s.senate.delegates[party][owner] += count


@compiled
def review(s: MarsState, party: int, actor: int) -> None:
    """After a change in a party, see who leads it, and which party is dominant."""
    s.senate.leaders[party] = _leader(s, party, actor)
    s.senate.dominant = Party(largest_party(s, s.senate.dominant))


@compiled
def _leader(s: MarsState, party: int, actor: int) -> int:
    """Only strictly more delegates unseat a leader. Ties go clockwise, the neutral side last."""
    delegates, leader = s.senate.delegates[party], s.senate.leaders[party]
    most = max(delegates)
    if leader != NOBODY and delegates[leader] == most:
        return leader
    first = actor if leader in (NOBODY, NEUTRAL) else leader
    for places in range(s.num_players):
        if delegates[seat_after(s, first, places)] == most:
            return seat_after(s, first, places)
    return NEUTRAL


@compiled
def largest_party(s: MarsState, first: int) -> int:
    """Among level ones, the first clockwise from `first`, which itself comes first."""
    largest = first % NUM_PARTIES
    for places in range(1, NUM_PARTIES):
        party = (first + places) % NUM_PARTIES
        if party_size(s, party) > party_size(s, largest):
            largest = party
    return largest
