"""What holds of the senate in every position."""

from tabletop_envs.core import require
from tabletop_envs.games.terraforming_mars.state import (
    NEUTRAL_DELEGATES,
    PLAYER_DELEGATES,
    MarsState,
    Senate,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import EVENTS
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, NOBODY, Module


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
    sizes = [sum(delegates) for delegates in senate.delegates]
    require(sizes[senate.dominant] or not any(sizes), "the dominant party has a delegate")
    require(sorted(senate.events) == [*range(len(EVENTS))], "global events are conserved")
    face_up = {senate.current, senate.coming, senate.distant}
    require(face_up.isdisjoint(senate.events[: senate.events_left]), "an event is in one place")
