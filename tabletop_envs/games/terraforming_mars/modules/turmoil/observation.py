"""Turmoil in observations."""

from typing import Annotated

from tabletop_envs.core import Array, Flag, Fraction, Record, Signed, compiled, seat_after
from tabletop_envs.games.terraforming_mars.features import squashed
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.tables import EVENTS
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, NO_EVENT, Party

# The values of `SenateView.events`. One that is still in the deck is 0.
CURRENT, COMING, DISTANT, PAST = 1.0, 2 / 3, 1 / 3, -1.0
MOST_INFLUENCE = 4


class SenateView(Record):
    ruling: Annotated[Array[Flag], len(Party)]
    dominant: Annotated[Array[Flag], len(Party)]
    events: Annotated[Array[Signed], len(EVENTS)]
    #: Where neutral delegates are about to go: for the coming event, and for the distant one.
    backed: Annotated[Array[Annotated[Array[Flag], len(Party)]], 2]


class PoliticianView(Record):
    """A player, or last of all the neutral side."""

    delegates: Annotated[Array[Fraction], len(Party)]
    leads: Annotated[Array[Flag], len(Party)]
    reserve: Fraction
    is_chairman: Flag
    influence: Fraction
    in_lobby: Flag
    party_action_used: Flag


@compiled
def observe_senate(
    s: MarsState, seat: int, view: SenateView, politicians: Array[PoliticianView]
) -> None:
    senate = s.senate
    view.ruling[senate.ruling] = view.dominant[senate.dominant] = 1
    for event in senate.events[senate.events_left :]:
        view.events[event] = PAST
    for event, mark in (
        (senate.current, CURRENT),
        (senate.coming, COMING),
        (senate.distant, DISTANT),
    ):
        if event != NO_EVENT:
            view.events[event] = mark
            if mark != CURRENT:
                view.backed[mark == DISTANT][EVENTS[event].on_current] = 1
    for places in range(s.num_players + 1):
        owner = NEUTRAL if places == s.num_players else seat_after(s, seat, places)
        politician = politicians[places]
        for party in Party:
            politician.delegates[party] = squashed(senate.delegates[party][owner], 2)
            politician.leads[party] = senate.leaders[party] == owner
        politician.reserve = squashed(senate.reserve[owner], 3)
        politician.is_chairman = senate.chairman == owner
        if owner != NEUTRAL:
            politician.influence = politics.influence(s, owner) / MOST_INFLUENCE
            politician.in_lobby = senate.in_lobby[owner]
            politician.party_action_used = senate.party_action_used[owner]
