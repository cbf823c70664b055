"""Colonies in observations."""

from typing import Annotated

from tabletop_envs.core import Array, Flag, Fraction, Record, Signed, compiled, is_over, seat_after
from tabletop_envs.games.terraforming_mars.features import owner_mark, squashed
from tabletop_envs.games.terraforming_mars.modules.colonies.state import (
    COLONIES_PER_TILE,
    MOST_FLEETS,
    TRACK_END,
)
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import (
    fleets_at_home,
    own_colonies,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, perk
from tabletop_envs.games.terraforming_mars.terms import COLONIES_QUESTIONS, Colony, Op, Perk

#: Two cards lower the fees, and two boost a trade.
MOST_OF_A_PERK = 2


class TileView(Record):
    is_in_play: Flag
    is_active: Flag
    #: Its marker may be boosted now, or has just been raised by Market Manipulation.
    is_in_question: Flag
    track: Fraction
    owners: Annotated[Array[Signed], COLONIES_PER_TILE]
    fleet: Signed


class ColoniesView(Record):
    question: Annotated[Array[Flag], len(COLONIES_QUESTIONS)]
    tiles: Annotated[Array[TileView], len(Colony)]


class TraderView(Record):
    colonies: Fraction
    fleets: Fraction
    fleets_at_home: Fraction
    cheap_trade: Fraction
    trade_boost: Fraction
    has_dear_research: Flag
    has_floaters_for_heat: Flag


@compiled
def observe_colonies(
    s: MarsState, seat: int, view: ColoniesView, traders: Array[TraderView]
) -> None:
    step = s.task.step
    if not is_over(s) and step.op in COLONIES_QUESTIONS:
        view.question[step.op - COLONIES_QUESTIONS.start] = 1
        view.tiles[step.what].is_in_question = step.op in (Op.BOOST_TRACK, Op.LOWER_TRACK)
    for colony, tile in enumerate(s.colonies.tiles):
        if tile.is_in_play:
            seen = view.tiles[colony]
            seen.is_in_play, seen.is_active, seen.track = 1, tile.is_active, tile.track / TRACK_END
            for position in range(tile.colonies):
                seen.owners[position] = owner_mark(s, seat, tile.owners[position])
            if tile.has_fleet:
                seen.fleet = owner_mark(s, seat, tile.trader)
    for places, trader in enumerate(traders):
        _observe_trader(s, seat_after(s, seat, places), trader)


@compiled
def _observe_trader(s: MarsState, seat: int, view: TraderView) -> None:
    view.colonies = squashed(own_colonies(s, seat), 3)
    view.fleets = s.colonies.fleets[seat] / MOST_FLEETS
    view.fleets_at_home = fleets_at_home(s, seat) / MOST_FLEETS
    view.cheap_trade = perk(s, seat, Perk.CHEAP_TRADE) / MOST_OF_A_PERK
    view.trade_boost = perk(s, seat, Perk.TRADE_BOOST) / MOST_OF_A_PERK
    view.has_dear_research = perk(s, seat, Perk.DEAR_RESEARCH) > 0
    view.has_floaters_for_heat = perk(s, seat, Perk.FLOATERS_HEAT) > 0
