"""Turmoil in observations, in text and in `check`."""

from typing import Annotated

from tabletop_envs.core import Array, Flag, Fraction, Record, Signed, compiled, require, seat_after
from tabletop_envs.games.terraforming_mars.content import senate as declared
from tabletop_envs.games.terraforming_mars.features import squashed
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.state import (
    NEUTRAL_DELEGATES,
    PLAYER_DELEGATES,
    MarsState,
    Senate,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import EVENTS
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_EVENT,
    NOBODY,
    Module,
    Party,
    word,
)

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


def owner_name(owner: int) -> str:
    return "neutral" if owner == NEUTRAL else f"seat {owner}"


def describe_senate(s: MarsState) -> list[str]:
    senate = s.senate
    lines = [
        f"Ruling: {word(senate.ruling)} ({declared.POLICIES[senate.ruling]})."
        f" Chair: {owner_name(senate.chairman)}."
    ]
    for party in Party:
        members = [
            f"{owner_name(owner)} {count}{' (leads)' * (senate.leaders[party] == owner)}"
            for owner, count in enumerate(senate.delegates[party])
            if count
        ]
        name = word(party) + " (dominant)" * (party == senate.dominant)
        bonus = declared.RULING_BONUSES[party].text
        lines.append(f"  {name}: {', '.join(members) or 'empty'}. Bonus: {bonus}.")
    for seat in range(s.num_players):
        lines.append(
            f"  Seat {seat}: lobby {int(senate.in_lobby[seat])}, reserve {senate.reserve[seat]},"
            f" influence {politics.influence(s, seat)}"
            + ", party action used"
            * senate.party_action_used[seat]
        )
    for when in ("current", "coming", "distant"):
        if (number := getattr(senate, when)) != NO_EVENT:
            event = declared.GLOBAL_EVENTS[number]
            backs = f" It will back {word(event.on_current)}." * (when != "current")
            lines.append(f"{when.title()} event: {event.name}. {event.description}{backs}")
    return lines


def check_senate(s: MarsState) -> None:
    senate = s.senate
    if not uses(s, Module.TURMOIL):
        require(senate == Senate(), "there is no senate without Turmoil")
        return
    owners = [*range(s.num_players), NEUTRAL]
    require(senate.chairman in owners, "somebody holds the chair")
    for owner in range(NEUTRAL + 1):
        count = senate.reserve[owner] + sum(party[owner] for party in senate.delegates)
        count += (senate.chairman == owner) + (owner != NEUTRAL and senate.in_lobby[owner])
        total = NEUTRAL_DELEGATES if owner == NEUTRAL else PLAYER_DELEGATES * (owner in owners)
        require(count == total, "delegates are conserved")
    for delegates, leader in zip(senate.delegates, senate.leaders, strict=True):
        leads = 0 if leader == NOBODY else delegates[leader]
        has_most = leads == max(delegates) and (leads > 0) == (leader != NOBODY)
        require(has_most, "a party's leader has the most delegates in it")
    require(sorted(senate.events) == [*range(len(EVENTS))], "global events are conserved")
    face_up = {senate.current, senate.coming, senate.distant}
    require(face_up.isdisjoint(senate.events[: senate.events_left]), "an event is in one place")
