"""Turmoil's senate and the colony tiles of a typed position."""

from tabletop_envs.core import Position, Section, clear
from tabletop_envs.games.terraforming_mars.modules.colonies import tiles as colonies
from tabletop_envs.games.terraforming_mars.modules.colonies.state import (
    COLONIES_PER_TILE,
    MOST_FLEETS,
    TRACK_END,
    TRACK_START,
)
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.positions.players import steps_of
from tabletop_envs.games.terraforming_mars.state import (
    NEUTRAL_DELEGATES,
    PLAYER_DELEGATES,
    MarsState,
    is_solo,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import EVENT_NAMES, EVENTS
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_EVENT,
    NOBODY,
    Colony,
    Module,
    Op,
    Party,
    Phase,
    word,
)

_PARTIES, _COLONIES = [*map(word, Party)], [*map(word, Colony)]


def _is_on(s: MarsState, table: Section, module: Module) -> bool:
    key = module.name.lower()
    if isinstance(table.value(key), bool) or (key in table and not uses(s, module)):
        table.refuse(key, f"it needs {key} = true among the options")
    return uses(s, module)


def set_senate(s: MarsState, position: Position) -> None:
    if not _is_on(s, position.table, Module.TURMOIL):
        return
    senate, typed = s.senate, position.table.section("turmoil")
    owners = position.seats | {"neutral": NEUTRAL}
    _set_events(s, typed)
    senate.ruling = Party(typed.name("ruling", "party", _PARTIES, Party.GREENS))
    senate.chairman = typed.name("chairman", "owner", owners, NEUTRAL)
    clear(senate.delegates)
    senate.leaders[:] = [NOBODY] * len(Party)
    senate.reserve[NEUTRAL] = NEUTRAL_DELEGATES - (senate.chairman == NEUTRAL)
    for seat, player in enumerate(position.players):
        senate.in_lobby[seat] = player.switch("lobby", True)
        senate.party_action_used[seat] = player.switch("party_action_used")
        senate.reserve[seat] = PLAYER_DELEGATES - senate.in_lobby[seat] - (senate.chairman == seat)
    parties = typed.section("delegates")
    seated = [
        (party, owner)
        for party, key in parties.keys("party", _PARTIES).items()
        for owner in parties.names(key, "owner", owners)
    ]
    if "delegates" not in typed:
        seated = [(EVENTS[event].on_reveal, NEUTRAL) for event in (senate.coming, senate.distant)]
    for number, (party, owner) in enumerate(seated):
        if not senate.reserve[owner]:
            typed.refuse(
                "delegates", "a player has 7, lobby and chair included, and the neutrals 14"
            )
        senate.dominant = senate.dominant if number else Party(party)
        politics.move_delegates(s, party, owner, 1)
    for party, owner in reversed(seated):
        if senate.delegates[party][owner] == max(senate.delegates[party]):
            senate.leaders[party] = owner
    largest = politics.largest_party(s, senate.dominant)
    senate.dominant = Party(typed.name("dominant", "party", _PARTIES, largest))
    if politics.party_size(s, senate.dominant) < politics.party_size(s, largest):
        typed.refuse("dominant", f"{_PARTIES[largest]} has more delegates")


def _set_events(s: MarsState, typed: Section) -> None:
    senate, keys = s.senate, ["current", "coming", "distant"][s.generation == 1 :]
    named = [typed.name(key, "global event", EVENT_NAMES, None) for key in keys]
    past = typed.names("past", "global event", EVENT_NAMES)
    known = [event for event in (*past, *named) if event is not None]
    deck = [event for event in senate.events if event not in known]
    if len({*known}) < len(known) or len(deck) < named.count(None):
        typed.refuse("past", "a global event is named twice, or too few are left")
    shown = [deck.pop() if event is None else event for event in named]
    senate.current, senate.coming, senate.distant = [NO_EVENT, *shown][-3:]
    senate.events[:], senate.events_left = [*deck, *past, *shown], len(deck)


def set_colonies(s: MarsState, position: Position) -> None:
    table = position.table
    if not _is_on(s, table, Module.COLONIES):
        return
    details = table.section("colonies") if table.is_table("colonies") else Section({})
    keys = details.keys("colony tile", _COLONIES)
    named = {*(keys or table.names("colonies", "colony tile", _COLONIES))}
    dealt = [colony for colony in Colony if s.colonies.tiles[colony].is_in_play]
    missing = len(dealt) - len(named) - (is_solo(s) and s.phase != Phase.SETUP)
    clear(s.colonies.tiles)
    for colony in *named, *[colony for colony in dealt if colony not in named][: max(missing, 0)]:
        colonies.add_tile(s, colony)
    for colony, key in keys.items():
        _set_colony(s, colony, details.section(key), position)
    for seat, typed in enumerate(position.players):
        fleets = min(MOST_FLEETS, 1 + len(steps_of(s, seat, Op.ADD_FLEET)))
        s.colonies.fleets[seat] = typed.integer("fleets", fleets, 1, MOST_FLEETS)


def _set_colony(s: MarsState, colony: int, typed: Section, position: Position) -> None:
    tile, owners = s.colonies.tiles[colony], typed.names("owners", "seat", position.seats)
    if len(owners) > COLONIES_PER_TILE:
        typed.refuse("owners", f"a tile has room for {COLONIES_PER_TILE} colonies")
    if typed and not tile.is_active:
        typed.refuse("track", "that tile is inactive until a played card holds what it brings")
    tile.colonies, tile.owners[: len(owners)] = len(owners), owners
    usual = max(TRACK_START, len(owners)) * tile.is_active
    tile.track = typed.integer("track", usual, len(owners), TRACK_END)
    trader = typed.name("fleet", "seat", position.seats, None)
    tile.has_fleet, tile.trader = trader is not None, trader or 0
