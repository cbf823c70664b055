"""Unearth in stored files."""

from tabletop_envs.core import Config, clear, require
from tabletop_envs.core.saving import Derived, Forms, Members, Names, Rows, Saving
from tabletop_envs.games.unearth.claims import strength
from tabletop_envs.games.unearth.components import RUIN_NAMES, Card, Wonder
from tabletop_envs.games.unearth.grid import HEX_NAMES, INNER_HEXES, NEIGHBOURS, SIDES, Hex
from tabletop_envs.games.unearth.rings import RINGS
from tabletop_envs.games.unearth.state import (
    HOME,
    Cards,
    Content,
    Phase,
    Ruins,
    Tableau,
    Tables,
    UnearthState,
    Wonders,
)
from tabletop_envs.games.unearth.tableau import open_ring, put_stone, put_wonder, survey

_BUILDING = Phase.CHOOSE_RING, Phase.BUILD_WONDER, Phase.TAKE_RUIN
_RUINS, _HEXES = Names("Ruin", RUIN_NAMES), Names("hex", HEX_NAMES)
_BY_CARD = Rows(Names("card", Card.__members__))

FORMS: Forms = {
    **{f"Tableau.{name}": Derived() for name in Tableau._kind.fields if name != "placed"},
    Hex: _HEXES,
    Cards: _BY_CARD,
    Ruins: Members(_RUINS),
    Wonders: Members(Names("Wonder", Wonder.__members__)),
    "CardMove.card": Names("card", Card.__members__),
    "Site.ruin": _RUINS,
    "Site.contest": Derived(),
    "ReturnedDie.ruin": _RUINS,
    "Tableau.hexes": Rows(_HEXES),
    "UnearthState.in_force": _BY_CARD,
    "UnearthState.numbers": Derived(),
}


def derive(s: UnearthState, config: Config[Tables]) -> None:
    s.numbers = config.tables.numbers
    for seat, player in enumerate(s.players):
        _lay_again(player.tableau, is_building=seat == s.player and s.phase in _BUILDING)
        for number, die in enumerate(player.dice):
            if die.site != HOME:
                contest = s.sites[die.site].contest
                contest.total += die.value
                contest.strengths[seat] += strength(number, die.value)


def _lay_again(tableau: Tableau, *, is_building: bool) -> None:
    """The rings are surveyed once a stone's Wonders are built, so not yet for one that builds."""
    contents, placed = list(tableau.hexes), list(tableau.placed)
    count = sum(content not in (Content.EMPTY, Content.WONDER) for content in contents)
    clear(tableau)
    for number, spot in enumerate(placed[:count], 1):
        put_stone(tableau, spot, contents[spot] - Content.RED)
        for ring in NEIGHBOURS[spot]:
            is_wonder = ring < INNER_HEXES and contents[ring] == Content.WONDER
            if is_wonder and RINGS[open_ring(tableau, ring)].size == SIDES:
                put_wonder(tableau, ring)
        if number == count - is_building:
            survey(tableau)
    is_alike = (list(tableau.hexes), list(tableau.placed)) == (contents, placed)
    require(is_alike, "a tableau follows from its stones")


def recall_v1(s: UnearthState, replayed: UnearthState) -> None:
    s.num_card_moves, s.card_moves = replayed.num_card_moves, replayed.card_moves


SAVING = Saving(
    forms=lambda _: FORMS, derive=derive, recall_v1=recall_v1, tables_v1=lambda options, config: b""
)
