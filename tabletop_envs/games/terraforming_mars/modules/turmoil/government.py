"""Turmoil's set-up, and its step between generations: the global event, then a new government."""

from tabletop_envs.core import compiled, lowest_bit, shuffle
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_script
from tabletop_envs.games.terraforming_mars.rules.counts import own_tiles
from tabletop_envs.games.terraforming_mars.rules.economy import add_tokens, change_rating
from tabletop_envs.games.terraforming_mars.rules.goals import BySeat, ranking
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_STARTS, TRACK_STEPS, steps_left
from tabletop_envs.games.terraforming_mars.state import (
    NEUTRAL_DELEGATES,
    PLAYER_DELEGATES,
    MarsState,
    Task,
    in_turn_order,
    is_solo,
    played,
)
from tabletop_envs.games.terraforming_mars.tables import CAN_HOLD, EVENTS, PARTIES
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_EVENT,
    NOBODY,
    Op,
    Parameter,
    Party,
    Tag,
    Tile,
)

SOLO_ELECTION_FIRST = 10
SOLO_ELECTION_SECOND = 5
SOLO_REVOLUTION = 4


@compiled
def seat_senate(s: MarsState) -> None:
    senate = s.senate
    senate.ruling, senate.chairman = Party.GREENS, NEUTRAL
    senate.reserve[NEUTRAL] = NEUTRAL_DELEGATES - 1
    for seat in range(s.num_players):
        senate.in_lobby[seat], senate.reserve[seat] = True, PLAYER_DELEGATES - 1
    for party in Party:
        senate.leaders[party] = NOBODY
    for event in range(len(EVENTS)):
        senate.events[event] = event
    senate.events_left = len(EVENTS)
    shuffle_events(s)
    senate.current = NO_EVENT
    senate.coming = _turn_up_event(s)
    senate.distant = _turn_up_event(s)


@compiled
def shuffle_events(s: MarsState) -> None:
    """The result does not depend on the order that they were in."""
    events, left = s.senate.events[: s.senate.events_left], 0
    for event in events:
        left |= 1 << event
    for index in range(len(events)):
        events[index] = lowest_bit(left)
        left &= left - 1
    shuffle(s, events)


@compiled
def do_step(s: MarsState, task: Task) -> None:
    op, seat = task.step.op, task.seat
    if op == Op.TURMOIL_STEP:
        _resolve_event(s)
    elif op == Op.NEW_GOVERNMENT:
        s.senate.ruling = s.senate.dominant
        _then_each(s, PARTIES[s.senate.ruling].ruling_bonus)
        then(s, Op.SEAT_CHAIRMAN)
    elif op == Op.SEAT_CHAIRMAN:
        _seat_chairman(s)
        _advance_events(s)
    elif op == Op.OUST_CHAIRMAN and politics.allows(s, seat, op, 1):
        s.senate.reserve[NEUTRAL] += 1
        s.senate.reserve[seat] -= 1
        s.senate.chairman = seat
    elif op == Op.COOL:
        _cool(s, task.amount)
    elif op == Op.ADD_TO_ALL:
        for card in played(s, seat, CAN_HOLD, Listing()):
            add_tokens(s, card, int(s.cards.tokens[card] > 0))
    elif op == Op.TIMES:
        for _ in range(task.amount):
            then_script(s, task.step.script, seat)
    elif op == Op.ELECTION:
        _election(s)
    elif op == Op.REVOLUTION:
        _revolution(s)


@compiled
def _then_each(s: MarsState, script: int) -> None:
    for position in range(s.num_players):
        then_script(s, script, in_turn_order(s, position))


@compiled
def _resolve_event(s: MarsState) -> None:
    """Everybody loses 1 TR first."""
    for seat in range(s.num_players):
        change_rating(s, seat, -1)
    if s.senate.current != NO_EVENT:
        then_script(s, EVENTS[s.senate.current].once, NEUTRAL)
        _then_each(s, EVENTS[s.senate.current].each)
    then(s, Op.NEW_GOVERNMENT)


@compiled
def _seat_chairman(s: MarsState) -> None:
    """The ruling party empties. Its leader takes the chair, for 1 TR. The lobby is refilled."""
    senate, party = s.senate, s.senate.ruling
    senate.reserve[senate.chairman] += 1
    for owner in range(NEUTRAL + 1):
        politics.move_delegates(s, party, owner, -senate.delegates[party][owner])
    senate.chairman = NEUTRAL if senate.leaders[party] == NOBODY else senate.leaders[party]
    senate.reserve[senate.chairman] -= 1
    senate.leaders[party] = NOBODY
    change_rating(s, senate.chairman, 1)
    senate.dominant = Party(politics.largest_party(s, party + 1))
    for seat in range(s.num_players):
        senate.party_action_used[seat] = False
        if not senate.in_lobby[seat] and senate.reserve[seat]:
            senate.in_lobby[seat] = True
            senate.reserve[seat] -= 1


@compiled
def _advance_events(s: MarsState) -> None:
    senate = s.senate
    senate.current, senate.coming = senate.coming, senate.distant
    if senate.current != NO_EVENT:
        _send_neutral_delegate(s, EVENTS[senate.current].on_current)
    senate.distant = _turn_up_event(s)


@compiled
def _turn_up_event(s: MarsState) -> int:
    senate = s.senate
    if senate.events_left == 0:
        return NO_EVENT
    senate.events_left -= 1
    event = senate.events[senate.events_left]
    _send_neutral_delegate(s, EVENTS[event].on_reveal)
    return event


@compiled
def _send_neutral_delegate(s: MarsState, party: int) -> None:
    if s.senate.reserve[NEUTRAL]:
        politics.move_delegates(s, party, NEUTRAL, 1)
        politics.review(s, party, s.first_player)


@compiled
def _cool(s: MarsState, steps: int) -> None:
    """A parameter at its goal is never lowered."""
    track = Parameter.TEMPERATURE
    if steps_left(s, track):
        s.temperature = max(TRACK_STARTS[track], s.temperature - steps * TRACK_STEPS[track])


@compiled
def _election(s: MarsState) -> None:
    votes = BySeat()
    for seat in range(s.num_players):
        buildings = s.players[seat].tableau.tags[Tag.BUILDING]
        votes.values[seat] = (
            politics.influence(s, seat) + buildings + own_tiles(s, seat, 1 << Tile.CITY)
        )
    for seat in range(s.num_players):
        steps = _steps_for_place(s, votes, seat)
        if is_solo(s):
            steps = (votes.values[seat] >= SOLO_ELECTION_FIRST) + (
                votes.values[seat] >= SOLO_ELECTION_SECOND
            )
        change_rating(s, seat, steps)


@compiled
def _revolution(s: MarsState) -> None:
    blame = BySeat()
    for seat in range(s.num_players):
        blame.values[seat] = politics.influence(s, seat) + s.players[seat].tableau.tags[Tag.EARTH]
    for seat in range(s.num_players):
        if blame.values[seat] >= (SOLO_REVOLUTION if is_solo(s) else 1):
            change_rating(s, seat, -_steps_for_place(s, blame, seat))


@compiled
def _steps_for_place(s: MarsState, contest: BySeat, seat: int) -> int:
    """Two for the first place, and one for the second."""
    return max(0, 2 - ranking(s, contest, seat))
