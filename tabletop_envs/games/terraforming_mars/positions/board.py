"""The tracks, tiles, milestones and awards of a typed position."""

from typing import NamedTuple

from tabletop_envs.core import Position, Section, below, clear, has
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.content.maps import (
    HEX_POINTS,
    NUM_HEXES,
    ROW_LENGTHS,
    hex_name,
)
from tabletop_envs.games.terraforming_mars.geography import ALL_HEXES, NEIGHBOURS, around
from tabletop_envs.games.terraforming_mars.positions.players import steps_of
from tabletop_envs.games.terraforming_mars.rules.goals import goals_in_play
from tabletop_envs.games.terraforming_mars.rules.sites import legal_hexes, map_of
from tabletop_envs.games.terraforming_mars.rules.tiles import put_tile
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    TRACK_GOALS,
    TRACK_STARTS,
    TRACK_STEPS,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo, uses
from tabletop_envs.games.terraforming_mars.tables import AWARD_NAMES, CARDS, MILESTONE_NAMES
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    NO_HEX,
    Count,
    Module,
    Op,
    Parameter,
    Site,
    Tile,
    word,
)

#: By its number, or by its row's letter and its place in that row, as in "E3".
_HEXES = {
    name: hex_
    for hex_, (row, x) in enumerate(HEX_POINTS)
    for name in (
        hex_name(hex_),
        hex_name(hex_).lstrip("0"),
        f"{'ABCDEFGHI'[row]}{(x + ROW_LENGTHS[row] + 1) // 2}",
    )
}
_KEYS = {Tile.OCEAN: "oceans", Tile.CITY: "cities", Tile.GREENERY: "greeneries"}
_NEUTRAL_TILES = 2


class _Due(NamedTuple):
    """A tile that a played card has placed."""

    card: int
    tile: Tile
    site: Site


def set_tracks(s: MarsState, table: Section) -> None:
    tracks = [Parameter.TEMPERATURE, Parameter.OXYGEN, *[Parameter.VENUS] * uses(s, Module.VENUS)]
    for track in tracks:
        key, start = track.name.lower(), TRACK_STARTS[track]
        value = table.integer(key, start, start, TRACK_GOALS[track])
        if value % TRACK_STEPS[track]:
            table.refuse(key, f"it moves in steps of {TRACK_STEPS[track]}")
        setattr(s, key, value)


def set_goals(s: MarsState, position: Position) -> None:
    goals = goals_in_play(s)
    for seat, typed in enumerate(position.players):
        names = {MILESTONE_NAMES[goal]: goal for goal in goals}
        for goal in typed.names("milestones", "milestone of this game", names):
            if s.milestones[goal] >= 0:
                typed.refuse("milestones", f"{MILESTONE_NAMES[goal]} is claimed twice")
            s.milestones[goal] = seat
    names = {AWARD_NAMES[goal]: goal for goal in goals}
    for goal in position.table.names("awards", "award of this game", names):
        s.funded[goal] = True


def set_neutral_tiles(s: MarsState, table: Section) -> None:
    """For an opening."""
    if is_solo(s):
        _set_board(s, {NEUTRAL: table.section("neutral")}, Section({}))


def set_tiles(s: MarsState, position: Position) -> None:
    owners = dict(enumerate(position.players))
    _set_board(
        s,
        owners | ({NEUTRAL: position.table.section("neutral")} if is_solo(s) else {}),
        position.table,
    )
    for seat, typed in enumerate(position.players):
        for _, line in steps_of(s, seat, Op.FOUND_OUTPOST):
            s.board.outposts[line.step.what] = seat
        for hex_ in typed.names("claims", "hex", _HEXES):
            s.board.claimed[seat] |= 1 << hex_


def _set_board(s: MarsState, owners: dict[int, Section], table: Section) -> None:
    """First every tile whose hex is named, and then those that are only counted or implied."""
    clear(s.board.tiles)
    clear(s.board.owned)
    s.board.tiles[Tile.NONE] = ALL_HEXES
    due = {owner: _tiles_due(s, owner) for owner in owners}
    lists = [(table, NEUTRAL, Tile.OCEAN, [one for own in due.values() for one in own])]
    for tile in Tile.CITY, Tile.GREENERY:
        lists += [(typed, owner, tile, due[owner]) for owner, typed in owners.items()]
    for typed, owner, tile, implied in lists:
        for hex_ in () if _is_counted(typed, tile) else typed.names(_KEYS[tile], "hex", _HEXES):
            _put(s, typed, _KEYS[tile], owner, tile, hex_, implied)
    for owner, typed in owners.items():
        _put_cards_tiles(s, typed.section("tiles"), owner, due[owner])
    for typed, owner, tile, implied in lists:
        if _is_counted(typed, tile):
            _put_counted(s, typed, owner, tile, [one for one in implied if one.tile == tile])
    for owner, typed in owners.items():
        for one in due[owner]:
            if one.card != NO_CARD and one.tile != Tile.OCEAN and s.cards.hex[one.card] == NO_HEX:
                _find_tile_of(s, typed, owner, one)


def _tiles_due(s: MarsState, owner: int) -> list[_Due]:
    if owner == NEUTRAL:
        return [
            _Due(NO_CARD, tile, Site.USUAL) for tile in (Tile.CITY, Tile.GREENERY)
        ] * _NEUTRAL_TILES
    steps = steps_of(s, owner, Op.PLACE)
    return [_Due(card, Tile(line.step.what), Site(line.step.how)) for card, line in steps]


def _is_counted(typed: Section, tile: Tile) -> bool:
    value = typed.value(_KEYS[tile], 0)
    if isinstance(value, str) and (number := value.strip()).isdigit():
        typed.refuse(_KEYS[tile], f"write {number:.9} for a count, or [{number:.9}] for that hex")
    return isinstance(value, int | float)


def _put(
    s: MarsState, typed: Section, key: str, owner: int, tile: Tile, hex_: int, implied: list[_Due]
) -> None:
    if not has(s.board.tiles[Tile.NONE], hex_):
        typed.refuse(key, f"hex {hex_name(hex_)} has two tiles")
    sea = map_of(s).sea
    if has(sea, hex_) != (tile == Tile.OCEAN):
        site, wrong = (Site.LAND, ~sea) if tile == Tile.OCEAN else (Site.OCEAN_HEX, sea)
        own = (
            s.board.tiles[tile]
            & wrong
            & (ALL_HEXES if tile == Tile.OCEAN else s.board.owned[owner])
        )
        if own.bit_count() >= sum((one.tile, one.site) == (tile, site) for one in implied):
            kind = "land" if tile == Tile.OCEAN else "kept for an ocean"
            typed.refuse(key, f"hex {hex_name(hex_)} is {kind}, and no played card puts this there")
    put_tile(s, owner, tile, hex_)


def _put_cards_tiles(s: MarsState, typed: Section, owner: int, due: list[_Due]) -> None:
    """Such a tile may be among the player's cities or greeneries too."""
    own = [one for one in due if one.tile != Tile.OCEAN and one.card != NO_CARD]
    names = {CARD_NAMES[one.card]: number for number, one in enumerate(own)}
    for number, key in typed.keys("played card with a tile", names).items():
        one, hex_ = own[number], typed.name(key, "hex", _HEXES, 0)
        if not has(s.board.tiles[one.tile] & s.board.owned[owner], hex_) or hex_ in s.cards.hex:
            _put(s, typed, key, owner, one.tile, hex_, due)
        s.cards.hex[one.card] = hex_


def _put_counted(s: MarsState, typed: Section, owner: int, tile: Tile, due: list[_Due]) -> None:
    """A count that is left out is that of the played cards."""
    most = TRACK_GOALS[Parameter.OCEANS] if tile == Tile.OCEAN else NUM_HEXES
    count = typed.integer(_KEYS[tile], min(len(due), most), 0, most)
    placed = (s.board.tiles[tile] & s.board.owned[owner]).bit_count()
    sites = [one.site for one in due if one.card == NO_CARD or s.cards.hex[one.card] == NO_HEX]
    for site in [*sites, *[Site.USUAL] * count][: max(0, count - placed)]:
        _put_anywhere(s, typed, _KEYS[tile], owner, tile, site)


def _put_anywhere(
    s: MarsState, typed: Section, key: str, owner: int, tile: Tile, site: Site
) -> int:
    """On a legal hex, and a greenery beside a city of its owner's if it can."""
    legal = legal_hexes(s, owner, tile, site, False) or legal_hexes(
        s, owner, tile, Site.USUAL, False
    )
    if not legal:
        typed.refuse(key, f"the map has no room for another {word(tile)}")
    if tile == Tile.GREENERY:
        legal = legal & around(s.board.tiles[Tile.CITY] & s.board.owned[owner]) or legal
    put_tile(s, owner, tile, hex_ := _each(legal)[below(s, legal.bit_count())])
    return hex_


def _find_tile_of(s: MarsState, typed: Section, owner: int, one: _Due) -> None:
    """Of a card whose hex was left out. Capital is taken to be its owner's best-placed city."""
    if one.tile == Tile.SPECIAL:
        s.cards.hex[one.card] = _put_anywhere(s, typed, "tiles", owner, one.tile, one.site)
    elif (points := CARDS[one.card].points).count == Count.NEIGHBOURS:
        spare = {*_each(s.board.tiles[one.tile] & s.board.owned[owner])} - {*s.cards.hex}
        touching = {h: (NEIGHBOURS[h] & s.board.tiles[points.of]).bit_count() for h in spare}
        s.cards.hex[one.card] = max(spare, key=touching.__getitem__, default=NO_HEX)


def _each(hexes: int) -> list[int]:
    return [hex_ for hex_ in range(NUM_HEXES) if has(hexes, hex_)]
