"""Colonies in words."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.games.terraforming_mars.actions import TRADE
from tabletop_envs.games.terraforming_mars.content.colony_tiles import COLONY_TILES, TRADE_FEES
from tabletop_envs.games.terraforming_mars.content.effects import Effect
from tabletop_envs.games.terraforming_mars.modules.colonies.state import COLONIES_PER_TILE
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import (
    fleets_at_home,
)
from tabletop_envs.games.terraforming_mars.modules.colonies.tiles import (
    SOLO_MC_PRODUCTION,
    TILES_DEALT,
)
from tabletop_envs.games.terraforming_mars.modules.colonies.trading import fee_of
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import Colony, Op, Resource, Token, word

QUESTIONS = {
    Op.BUILD_COLONY: "chooses the tile on which to build a colony",
    Op.TRADE: "chooses the colony tile to trade with",
    Op.BOOST_TRACK: "may move the marker of {colony} up before the income",
    Op.RAISE_TRACK: "chooses the colony tile whose marker moves up",
    Op.LOWER_TRACK: "chooses another colony tile than {colony}, whose marker moves down",
    Op.ADD_COLONY_TILE: "chooses a colony tile to bring into play",
    Op.DROP_COLONY_TILE: "chooses the colony tile to play without",
    Op.HEAT_WITH_FLOATERS: "owes {amount} heat, and names the amount of floaters to spend for it",
}


def write_rules(options: Mapping[str, Any]) -> str:
    dealt, is_solo = TILES_DEALT[options["num_players"]], options["num_players"] == 1
    solo = f" You drop one of them, and start with {-SOLO_MC_PRODUCTION} mc production less."
    prices = " or ".join(f"{fee} {word(resource)}" for resource, fee in TRADE_FEES.items())
    return (
        f"Colonies: {dealt} colony tiles are dealt, each with a marker on a track of incomes."
        f"{solo * is_solo} Titan, Enceladus and Miranda are inactive until a card in play can hold"
        " floaters, microbes or animals. The project Build Colony, and some cards, put a colony on"
        f" an active tile for its placement bonus. A tile takes {COLONIES_PER_TILE}, and only one"
        " of yours unless a card says otherwise. You start with one trade fleet. An action may"
        f" send a fleet from home to an active tile that has none, for {prices}. You gain the"
        " income at the marker, the owner of each colony there gains the colony bonus, and the"
        " marker drops to the lowest position with no colony. Between generations all fleets go"
        " home, and each marker moves up a step. Colonies score nothing by themselves."
    )


def shown_tiles(s: MarsState) -> list[Colony]:
    """Those in play, and the others too while Aridor chooses among them."""
    is_adding = s.task.step.op == Op.ADD_COLONY_TILE
    return [colony for colony in Colony if is_adding or s.colonies.tiles[colony].is_in_play]


def status(s: MarsState, colony: Colony) -> str:
    """Why a tile has no marker."""
    if not s.colonies.tiles[colony].is_in_play:
        return "not in play"
    return f"inactive until a card can hold {word(COLONY_TILES[colony].activated_by)}"


def income_track(colony: Colony) -> tuple[str, list[str]]:
    """What a tile's incomes are made of, and each of them in short."""
    incomes = COLONY_TILES[colony].incomes
    last = incomes[-1].clauses[0]
    if last.op is Op.PRODUCE:
        return "production", [word(Resource(i.clauses[0].what), 1) for i in incomes]
    kinds: dict[Op, type[Resource | Token]] = {Op.GAIN: Resource, Op.ADD: Token}
    unit = word(kinds[last.op](last.what)) if last.op in kinds else "cards"
    return unit, [*map(_amount, incomes)]


def _amount(income: Effect) -> str:
    return str(income.clauses[0].amount) if income else "0"


def fees(s: MarsState, seat: int) -> str:
    ways = (fee_of(s, seat, action) for action in TRADE)
    return " or ".join(f"{fee} {word(Resource(resource))}" for fee, resource in ways)


def describe_colonies(s: MarsState, viewer: int) -> list[str]:
    lines = [f"Colony tiles (a trade costs you {fees(s, viewer)}; the marker is in brackets):"]
    lines += [_tile(s, colony) for colony in shown_tiles(s)]
    fleets = (
        f"seat {seat} has {fleets_at_home(s, seat)} of {s.colonies.fleets[seat]}"
        for seat in range(s.num_players)
    )
    return [*lines, f"  Fleets at home: {', '.join(fleets)}."]


def _tile(s: MarsState, colony: Colony) -> str:
    tile, declared = s.colonies.tiles[colony], COLONY_TILES[colony]
    unit, incomes = income_track(colony)
    notes = [f"colony of seat {owner}" for owner in tile.owners[: tile.colonies]]
    notes += [f"fleet of seat {tile.trader}"] * tile.has_fleet
    if tile.is_active:
        incomes[tile.track] = f"[{incomes[tile.track]}]"
    else:
        notes.append(status(s, colony))
    return (
        f"  {word(colony)} ({', '.join(notes) or 'empty'}). Income in {unit}: {' '.join(incomes)}."
        f" Building: {declared.placement.text}. Colony bonus: {declared.bonus.text}."
    )
