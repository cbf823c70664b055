"""What the colony tiles hold, and what they allow. A set of tiles has a bit for each."""

from tabletop_envs.core import compiled, has
from tabletop_envs.games.terraforming_mars.card_sets import EVERY_CARD, Listing
from tabletop_envs.games.terraforming_mars.content.catalog import POSEIDON
from tabletop_envs.games.terraforming_mars.modules.colonies.state import (
    COLONIES_PER_TILE,
    TRACK_END,
    TileState,
)
from tabletop_envs.games.terraforming_mars.rules.card_numbers import trigger_amount
from tabletop_envs.games.terraforming_mars.state import MarsState, owns, played
from tabletop_envs.games.terraforming_mars.tables import CARDS, COLONIES, instructions
from tabletop_envs.games.terraforming_mars.terms import (
    NO_CARD,
    Colony,
    Count,
    Kind,
    Op,
    Resource,
    Tag,
)


@compiled
def colonies_on(tile: TileState, seat: int) -> int:
    total = 0
    for owner in tile.owners[: tile.colonies]:
        total += owner == seat
    return total


@compiled
def own_colonies(s: MarsState, seat: int) -> int:
    total = 0
    for tile in s.colonies.tiles:
        total += colonies_on(tile, seat)
    return total


@compiled
def fleets_at_home(s: MarsState, seat: int) -> int:
    fleets = s.colonies.fleets[seat]
    for tile in s.colonies.tiles:
        fleets -= tile.has_fleet and tile.trader == seat
    return fleets


@compiled
def building_sites(s: MarsState, seat: int, may_repeat: int) -> int:
    """The active tiles with room, where the seat has no colony yet."""
    sites = 0
    for colony, tile in enumerate(s.colonies.tiles):
        has_room = tile.is_active and tile.colonies < COLONIES_PER_TILE
        sites |= (has_room and (may_repeat != 0 or colonies_on(tile, seat) == 0)) << colony
    return sites


@compiled
def trading_partners(s: MarsState, seat: int) -> int:
    """The active tiles with no fleet on them, if the seat has a fleet to send."""
    partners = 0
    for colony, tile in enumerate(s.colonies.tiles):
        partners |= (tile.is_active and not tile.has_fleet) << colony
    return partners if fleets_at_home(s, seat) > 0 else 0


@compiled
def lowerable_tracks(s: MarsState) -> int:
    tracks = 0
    for colony, tile in enumerate(s.colonies.tiles):
        tracks |= (tile.track > tile.colonies) << colony
    return tracks


@compiled
def raisable_tracks(s: MarsState) -> int:
    """For Market Manipulation, which must then lower another."""
    tracks, lowerable = 0, lowerable_tracks(s)
    for colony, tile in enumerate(s.colonies.tiles):
        can_rise = tile.is_active and tile.track < TRACK_END
        tracks |= (can_rise and lowerable & ~(1 << colony) != 0) << colony
    return tracks


@compiled
def mc_production_from(s: MarsState, seat: int, sites: int) -> int:
    """The most that a colony on one of these tiles brings, with Poseidon's."""
    most = 0
    for colony in Colony:
        bonus = instructions(COLONIES[colony].placement)[0]
        if has(sites, colony) and bonus.step.op == Op.PRODUCE and bonus.step.what == Resource.MC:
            most = max(most, bonus.amount.plus)
    return most + (trigger_amount(s, POSEIDON) if owns(s, seat, POSEIDON) else 0)


@compiled
def allows(s: MarsState, seat: int, op: int) -> bool:
    if op == Op.TRADE:
        return trading_partners(s, seat) != 0
    return op != Op.RAISE_TRACK or raisable_tracks(s) != 0


@compiled
def count(s: MarsState, what: int, seat: int, card: int) -> int:
    if what == Count.UNTAGGED_CARDS:
        return _untagged_cards(s, seat, card)
    if what == Count.OWN_COLONIES:
        return own_colonies(s, seat)
    total = 0
    for tile in s.colonies.tiles:
        total += tile.colonies
    return total


@compiled
def _untagged_cards(s: MarsState, seat: int, card: int) -> int:
    """The Beginner Corporation is one, and `card` counts even while it is only being considered."""
    total = int(s.players[seat].is_beginner)
    for other in played(s, seat, EVERY_CARD, Listing()):
        total += _is_untagged(other)
    return total + (card != NO_CARD and not owns(s, seat, card) and _is_untagged(card))


@compiled
def _is_untagged(card: int) -> bool:
    """A wild tag is no tag here."""
    return CARDS[card].kind != Kind.EVENT and not any(CARDS[card].tags[: Tag.WILD])
