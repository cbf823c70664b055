"""Facts about a seat, for tables of results."""

from tabletop_envs.core import CompiledSummary, Record, Status, compiled
from tabletop_envs.core.words import title
from tabletop_envs.games.terakh.board import holds, mods_of
from tabletop_envs.games.terakh.elders import is_in
from tabletop_envs.games.terakh.state import Clan, Downfall, TerakhState
from tabletop_envs.games.terakh.tables import Tables


class Ending(Record):
    status: Status
    survivors: int


class Facts(Record):
    clan: Clan
    hit_points: int
    put_out_by: Downfall
    idols: int
    mods: int
    inkas_off_board: int
    cards: int
    rounds: int
    ending: Ending


@compiled
def fill(s: TerakhState, t: Tables, seat: int, facts: Facts) -> None:
    player = s.players[seat]
    facts.clan, facts.hit_points, facts.put_out_by = player.clan, player.hit_points, player.downfall
    for orb in s.orbs:
        if holds(s, seat, orb):
            facts.idols, facts.mods = facts.idols + 1, facts.mods + mods_of(orb)
    facts.inkas_off_board, facts.cards, facts.rounds = player.reserve, sum(player.hand), s.round
    facts.ending.status = s.status
    for other in range(s.num_players):
        facts.ending.survivors += is_in(s, other)


def _ending(ending: tuple[int, int]) -> str:
    status, survivors = ending
    if status != Status.FINISHED:
        return Status(status).name.lower()
    return {0: "fell together", 1: "last Elder"}.get(survivors, "round limit")


SUMMARY = CompiledSummary(
    "terakh_v0",
    fill,
    Facts,
    words={
        "clan": lambda clan: title(Clan(clan)),
        "put_out_by": lambda downfall: Downfall(downfall).name.lower(),
        "ending": _ending,
    },
)
