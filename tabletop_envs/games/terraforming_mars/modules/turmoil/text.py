"""Turmoil in words."""

from tabletop_envs.games.terraforming_mars.content import senate as declared
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, NO_EVENT, Party, word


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
