"""Positions in the vectors' form: by name, as plain dicts. The rules tests use them too."""

import json
from functools import cache

from tabletop_envs.core import EVERYONE, Array, array_of, compiled
from tabletop_envs.core.compiler import Program
from tabletop_envs.core.records import bytes_of
from tabletop_envs.games.terraforming_mars.card_sets import cards_of, contains, deck_of, include
from tabletop_envs.games.terraforming_mars.content.catalog import (
    BEGINNER_CORPORATION,
    CARD_NAMES,
    CARD_NUMBERS,
    CORPORATIONS,
    PRELUDES,
    PROJECTS,
)
from tabletop_envs.games.terraforming_mars.content.maps import FIRST_HEX_NUMBER, hex_name
from tabletop_envs.games.terraforming_mars.rules.agenda import then
from tabletop_envs.games.terraforming_mars.rules.opening import lay_out
from tabletop_envs.games.terraforming_mars.rules.piles import (
    move_card,
    shuffle_deck,
)
from tabletop_envs.games.terraforming_mars.rules.plays import add_to_tableau
from tabletop_envs.games.terraforming_mars.rules.tiles import mined_metal, put_tile
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Tables,
    Zone,
    oceans,
    pile_size,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import (
    AWARD_NAMES,
    EVENT_NAMES,
    EVENTS,
    MILESTONE_NAMES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    NO_EVENT,
    NO_HEX,
    NOBODY,
    Colony,
    Deck,
    Module,
    Op,
    Party,
    Phase,
    Tile,
    word,
)
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State

GAME = "terraforming_mars_v0"
RESOURCES = ("mc", "steel", "titanium", "plant", "energy", "heat")
OUTPOSTS = ("01", "02", "70", "71", "72", "73")
PARTY_NAMES = [word(party) for party in Party]
MINES = ("Mining Rights", "Mining Area")
#: The tiles whose card a position must name.
NAMED_TILES = ("Capital", "Commercial District")
NEXT_CARDS = {
    "Indentured Workers": (8, 0),
    "Conscription": (16, 0),
    "Special Design": (0, 2),
    None: (0, 0),
}


@compiled
def _arrange(s: MarsState, t: Tables, cards: Array[int], places: Array[int]) -> None:
    """Cards sent to the deck go on top of it, the first of them topmost. Hands are secret."""
    lay_out(s, t)
    for index in range(len(cards)):
        card, place = cards[index], places[index]
        witnesses = 1 << place - Zone.HAND if Zone.HAND <= place < Zone.OFFER else EVERYONE
        move_card(s, card, Zone.IN_TRANSIT if place == Zone.DECK else place, witnesses)
        if place >= Zone.TABLE:
            add_to_tableau(s, s.players[place - Zone.TABLE].tableau, card)
    for deck in Deck:
        shuffle_deck(s, deck)
    for index in range(len(cards) - 1, -1, -1):
        card, deck = cards[index], deck_of(cards[index])
        if places[index] == Zone.DECK:
            s.cards.order[cards_of(deck)[pile_size(s, deck, Zone.DECK)]] = card
            move_card(s, card, Zone.DECK, EVERYONE)


_PROGRAM = Program("the loader of Mars positions", _arrange)


@cache
def _setup(options):
    options = json.loads(options)
    return Setup(GAME, {"num_players": options.pop("players"), **options})


def load_position(options, position):
    """A state that is not yet waiting for anything. `resume` sets it going."""
    state = State(_setup(json.dumps(options)))
    s = state.record
    s.num_players = state.num_players
    _load_cards(state, position)
    s.phase = Phase[position["phase"].upper().replace("OVER", "FINAL_GREENERIES")]
    for field in ("generation", "temperature", "oxygen", "venus", "first_player", "actions_taken"):
        setattr(s, field, position.get(field, 0))
    for name, seat in position["milestones"].items():
        s.milestones[MILESTONE_NAMES.index(name)] = seat
    for name in position["awards"]:
        s.funded[AWARD_NAMES.index(name)] = True
    _load_board(s, position)
    for seat, player in enumerate(position["players"]):
        _load_player(s, seat, player)
        s.players[seat].has_passed = seat in position["passed"]
    if "turmoil" in position:
        _load_senate(s, position)
    if "colonies" in position:
        _load_colonies(s.colonies, position)
    return state


def resume(state, *ops, seat=NEUTRAL):
    """Let the engine run these tasks, by putting an idle question before them and answering it."""
    s = state.record
    for op in reversed(ops):
        then(s, op, seat)
    s.task.step.op, s.task.seat, s.task.card, s.player = Op.FINAL_GREENERY, 0, NO_CARD, 0
    state.apply("pass")
    return State(state.setup, bytes_of(s))


def _load_cards(state, position):
    places = {}
    for deck in ("deck", "prelude_deck", "corporation_deck"):
        places |= dict.fromkeys(position.get(deck, ()), Zone.DECK)
    places |= dict.fromkeys(position.get("discards", ()), Zone.DISCARDS)
    for seat, player in enumerate(position["players"]):
        places |= dict.fromkeys(player["hand"] + player.get("preludes", []), Zone.HAND + seat)
        places |= dict.fromkeys([*player["played"], player.get("corporation")], Zone.TABLE + seat)
    for name in (None, CARD_NAMES[BEGINNER_CORPORATION]):
        places.pop(name, None)
    cards = array_of(int, [CARD_NUMBERS[name] for name in places])
    arrange = _PROGRAM.load(state.setup.mode)[_arrange]
    arrange(state.record, state.setup.config.tables, cards, array_of(int, [*places.values()]))


def _owner_number(owner):
    return {"neutral": NEUTRAL, None: NOBODY}.get(owner) or int(owner)


def _owner_name(owner):
    return "neutral" if owner == NEUTRAL else owner


def _hex_number(name):
    return int(name) - FIRST_HEX_NUMBER


def _load_board(s, position):
    for name, tile in position["tiles"].items():
        owner = _owner_number(tile.get("owner"))
        if name in OUTPOSTS:
            s.board.outposts[OUTPOSTS.index(name)] = owner
            continue
        put_tile(s, owner, Tile[tile["type"].upper()], _hex_number(name))
        if "card" in tile:
            s.cards.hex[CARD_NUMBERS[tile["card"]]] = _hex_number(name)
    for name, seat in position["land_claims"].items():
        s.board.claimed[seat] |= 1 << _hex_number(name)


def _load_player(s, seat, given):
    player = s.players[seat]
    player.corporation = CARD_NUMBERS.get(given.get("corporation"), NO_CARD)
    player.is_beginner = player.corporation == BEGINNER_CORPORATION
    player.rating, player.rating_raised = given["tr"], given["tr_raised"]
    player.stock[:] = [given["stock"][resource] for resource in RESOURCES]
    player.production[:] = [given["production"][resource] for resource in RESOURCES]
    player.owes_first_action = given.get("first_action_owed", False)
    player.next_discount, player.next_leeway = NEXT_CARDS[given.get("next_card")]
    for name, count in given["resources"].items():
        s.cards.tokens[CARD_NUMBERS[name]] = count
    for name in given["used"]:
        include(s.cards.used, CARD_NUMBERS[name])


def _load_senate(s, position):
    senate, given = s.senate, position["turmoil"]
    senate.ruling = Party(PARTY_NAMES.index(given["ruling"]))
    senate.dominant = Party(PARTY_NAMES.index(given["dominant"]))
    senate.chairman = _owner_number(given["chairman"])
    senate.reserve[NEUTRAL] = given["neutral_reserve"]
    for party, name in enumerate(PARTY_NAMES):
        senate.leaders[party] = _owner_number(given["parties"][name].get("leader"))
        for owner, count in given["parties"][name]["delegates"].items():
            senate.delegates[party][_owner_number(owner)] = count
    for seat, player in enumerate(position["players"]):
        senate.in_lobby[seat], senate.reserve[seat] = bool(player["lobby"]), player["reserve"]
        senate.party_action_used[seat] = player["party_action_used"]
    known = [EVENT_NAMES.index(name) for name in reversed(position.get("event_deck", ()))]
    hidden = len(known)
    for when in ("current", "coming", "distant"):
        setattr(senate, when, EVENT_NAMES.index(given[when]) if when in given else NO_EVENT)
        known += [getattr(senate, when)] * (when in given)
    senate.events[:] = [event for event in range(len(EVENTS)) if event not in known] + known
    senate.events_left = len(EVENTS) - len(known) + hidden


def _load_colonies(colonies, position):
    for name, given in position["colonies"].items():
        tile = colonies.tiles[Colony[name.upper()]]
        tile.is_in_play, tile.is_active, tile.track = True, "track" in given, given.get("track", 0)
        tile.colonies = len(given["owners"])
        tile.owners[: tile.colonies] = given["owners"]
        tile.has_fleet, tile.trader = "fleet" in given, given.get("fleet", 0)
    for seat, player in enumerate(position["players"]):
        colonies.fleets[seat] = player["fleets"]


def read_position(state):
    """The position, without its decks."""
    s = state.record
    places = {}
    for card, place in enumerate(bytes_of(s.cards.place)):
        places.setdefault(place, []).append(card)
    seats = range(s.num_players)
    position = {
        "phase": "over" if state.is_over else s.phase.name.lower(),
        **{name: getattr(s, name) for name in ("generation", "temperature", "oxygen")},
        "oceans": oceans(s),
        "first_player": s.first_player,
        "actions_taken": s.actions_taken,
        "passed": [seat for seat in seats if s.players[seat].has_passed],
        "tiles": _read_tiles(s),
        "land_claims": {name: seat for seat in seats for name in _hexes(s.board.claimed[seat])},
        "milestones": {
            name: seat
            for name, seat in zip(MILESTONE_NAMES, s.milestones, strict=True)
            if seat != NOBODY
        },
        "awards": [name for name, funded in zip(AWARD_NAMES, s.funded, strict=True) if funded],
        "players": [_read_player(s, seat, places) for seat in seats],
    }
    if s.phase in (Phase.PRELUDE, Phase.ACTION):
        position["to_act"] = s.player
    if uses(s, Module.VENUS):
        position["venus"] = s.venus
    if uses(s, Module.TURMOIL):
        position["turmoil"] = _read_senate(s.senate)
    if uses(s, Module.COLONIES):
        position["colonies"] = _read_colonies(s.colonies)
    return position


def _hexes(hexes):
    return [hex_name(hex_) for hex_ in range(hexes.bit_length()) if hexes >> hex_ & 1]


def _read_tiles(s):
    tiles = {
        name: {"type": word(tile)} for tile in Tile if tile for name in _hexes(s.board.tiles[tile])
    }
    for owner, hexes in enumerate(s.board.owned):
        for name in _hexes(hexes):
            tiles[name]["owner"] = _owner_name(owner)
    for name in NAMED_TILES:
        if (hex_ := s.cards.hex[CARD_NUMBERS[name]]) != NO_HEX:
            tiles[hex_name(hex_)]["card"] = name
    for name, owner in zip(OUTPOSTS, s.board.outposts, strict=True):
        if owner != NOBODY:
            tiles[name] = {"type": "city", "owner": owner}
    return tiles


def _read_player(s, seat, places):
    player, tokens, used = s.players[seat], s.cards.tokens, s.cards.used
    hand, table = places.get(Zone.HAND + seat, []), places.get(Zone.TABLE + seat, [])
    played = [CARD_NAMES[card] for card in table if card not in CORPORATIONS]
    promise = player.next_discount, player.next_leeway
    found = {
        "tr": player.rating,
        "tr_raised": player.rating_raised,
        "stock": dict(zip(RESOURCES, player.stock, strict=True)),
        "production": dict(zip(RESOURCES, player.production, strict=True)),
        "hand": [CARD_NAMES[card] for card in hand if card in PROJECTS],
        "played": played,
        "resources": {CARD_NAMES[card]: tokens[card] for card in table if tokens[card]},
        "used": [CARD_NAMES[card] for card in table if contains(used, card)],
    }
    if_any = {
        "corporation": player.corporation != NO_CARD and CARD_NAMES[player.corporation],
        "preludes": [CARD_NAMES[card] for card in hand if card in PRELUDES],
        "next_card": next(name for name, given in NEXT_CARDS.items() if given == promise),
        "first_action_owed": player.owes_first_action,
        "mined": {
            name: RESOURCES[mined_metal(s, CARD_NUMBERS[name])] for name in MINES if name in played
        },
    }
    if uses(s, Module.TURMOIL):
        found["lobby"], found["reserve"] = int(s.senate.in_lobby[seat]), s.senate.reserve[seat]
        found["party_action_used"] = s.senate.party_action_used[seat]
    if uses(s, Module.COLONIES):
        found["fleets"] = s.colonies.fleets[seat]
    return found | {name: value for name, value in if_any.items() if value}


def _read_colonies(colonies):
    return {
        word(colony): {"owners": list(tile.owners[: tile.colonies])}
        | ({"track": tile.track} if tile.is_active else {})
        | ({"fleet": tile.trader} if tile.has_fleet else {})
        for colony, tile in zip(Colony, colonies.tiles, strict=True)
        if tile.is_in_play
    }


def _read_senate(senate):
    parties = {}
    for name, delegates, leader in zip(PARTY_NAMES, senate.delegates, senate.leaders, strict=True):
        counts = {str(_owner_name(owner)): count for owner, count in enumerate(delegates) if count}
        parties[name] = {"delegates": counts}
        if leader != NOBODY:
            parties[name]["leader"] = _owner_name(leader)
    events = {when: getattr(senate, when) for when in ("current", "coming", "distant")}
    return {
        "ruling": PARTY_NAMES[senate.ruling],
        "dominant": PARTY_NAMES[senate.dominant],
        "chairman": _owner_name(senate.chairman),
        "neutral_reserve": senate.reserve[NEUTRAL],
        "parties": parties,
        **{when: EVENT_NAMES[event] for when, event in events.items() if event != NO_EVENT},
    }
