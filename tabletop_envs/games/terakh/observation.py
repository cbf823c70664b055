"""What a seat sees. Seats are counted from its own, and tiles keep their numbers."""

from typing import Annotated

from tabletop_envs.core import (
    Array,
    Flag,
    Fraction,
    Record,
    Signed,
    array_of,
    clamp,
    compiled,
    count_up,
    seat_after,
    seats_from,
)
from tabletop_envs.games.terakh.board import holds, is_enemy, tile_count
from tabletop_envs.games.terakh.combat import lead
from tabletop_envs.games.terakh.deck import Tally, count_unseen
from tabletop_envs.games.terakh.deeds import has_origin
from tabletop_envs.games.terakh.rounds import place_of
from tabletop_envs.games.terakh.state import (
    DIE,
    HAND_CARDS,
    HIT_POINTS,
    INKAS,
    MANA,
    MOST_CARDS,
    MOST_MODS,
    MOST_TARGETS,
    PANEL_TILES,
    RUNES,
    Card,
    Clan,
    Effect,
    Phase,
    Reach,
    Standing,
    Strength,
    TerakhState,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import NOT_JOINED, SIDES, Board, Tables

_KINDS = len(Unit) - 1
_MANA_SHOWN = 2 * MANA
_HAND_SHOWN = 20
_COPIES_SHOWN = 6
_MODIFIER_SHOWN = 2 * DIE
_NEARNESS: Array[float] = array_of(Fraction, [1 / (depth + 1) for depth in range(MOST_CARDS)])

#: For each card, its copies in sixes, up to six.
CardCounts = Annotated[Array[Fraction], len(HAND_CARDS)]


class TileView(Record):
    #: Your Guard, Ready, Idol and Elder, then the same for any other clan.
    unit: Annotated[Array[Flag], 2 * _KINDS]
    rune: Annotated[Array[Flag], len(RUNES)]
    has_loose_orb: Flag
    #: The tile of the unit that is acting.
    is_origin: Flag
    #: 1 for the defender, and less for each target that waits behind it.
    is_target: Fraction


class OrbView(Record):
    """The Orb of a player's clan, whoever holds it."""

    is_held: Flag
    is_held_by_me: Flag
    is_loose: Flag
    a_mods: Fraction
    d_mods: Fraction
    is_spent: Flag


class PlayerView(Record):
    clan: Annotated[Array[Flag], len(Clan)]
    #: Item i: more than i are left.
    hit_points: Annotated[Array[Flag], HIT_POINTS]
    reserve: Fraction
    is_active: Flag
    is_deciding: Flag
    #: In this round's order, and whether its turn is still to come.
    place: Fraction
    plays_later: Flag
    has_wild_rune: Flag
    hand_size: Fraction
    seen: CardCounts
    orb: OrbView


class StrengthView(Record):
    die: Fraction
    modifier: Signed
    extra: Signed


class StandingView(Record):
    attack: StrengthView
    defence: StrengthView
    lead: Signed
    attack_is_higher: Flag
    is_reflected: Flag
    is_peaceful: Flag


class CombatView(Record):
    follows_a_pass: Flag
    follows_a_card: Flag
    now: StandingView
    #: What Neglect Spell would bring back.
    before: StandingView


class DeckView(Record):
    size: Fraction
    hidden: Fraction
    #: For each card: its copies that could be in the hidden deck or in another hand.
    unseen: Annotated[Array[Fraction], len(Card)]
    #: For each card: 1 / n, if its first public copy is the nth from the top.
    soonest: Annotated[Array[Fraction], len(Card)]
    bottom: Annotated[Array[Flag], len(Card)]


class Observation(Record):
    phase: Annotated[Array[Flag], len(Phase)]
    effect: Annotated[Array[Flag], len(Effect)]
    reach: Annotated[Array[Flag], len(Reach)]
    unnamed_targets: Fraction
    #: Item i: more than i is left.
    mana: Annotated[Array[Flag], _MANA_SHOWN]
    round: Fraction
    is_last_round: Flag
    #: The Orb whose actions the Shade has borrowed.
    borrowed: Annotated[Array[Flag], len(Clan)]
    combat: CombatView
    hand: CardCounts
    deck: DeckView
    players: Array[PlayerView]
    tiles: Array[TileView]
    #: By player and tile: where the Orb of that clan is.
    orb_tiles: Array[Flag]
    #: By other player and tile: its units. Two players do without it.
    owners: Array[Flag]
    #: By panel, side and other panel: whether they are joined. Only a random layout has it.
    joins: Array[Flag]


def sections(seats: int, boards: int) -> dict[str, int]:
    tiles = seats * PANEL_TILES
    return {
        "players": seats,
        "tiles": tiles,
        "orb_tiles": seats * tiles,
        "owners": (seats - 1) * tiles if seats > 2 else 0,
        "joins": seats * SIDES * seats if boards > 1 else 0,
    }


@compiled
def observe(s: TerakhState, t: Tables, seat: int, o: Observation) -> None:
    o.round = s.round / t.max_rounds
    o.is_last_round = s.round == t.max_rounds
    o.borrowed[s.orbs[Clan.SHADE].acts_as] = s.orbs[Clan.SHADE].acts_as != Clan.SHADE
    count_up(o.mana, s.mana)
    _observe_decision(s, o)
    _observe_cards(s, t, seat, o)
    _observe_tiles(s, seat, o)
    for place in range(s.num_players):
        _observe_player(s, seat, place, o)
    if len(o.joins):
        _observe_joins(s, t.boards[s.board], o)


@compiled
def _observe_copies(copies: Array[int], view: Array[float]) -> None:
    for card in range(len(view)):
        view[card] = min(copies[card], _COPIES_SHOWN) * (1 / _COPIES_SHOWN)


@compiled
def _observe_decision(s: TerakhState, o: Observation) -> None:
    deed = s.deed
    o.phase[s.phase] = 1
    o.effect[deed.effect] = 1
    o.reach[deed.reach] = s.phase == Phase.TILE
    o.unnamed_targets = deed.unnamed * (1 / MOST_TARGETS)
    o.tiles[deed.origin].is_origin = has_origin(s)
    for place in range(deed.waiting):
        o.tiles[deed.targets[place]].is_target = 1 / (place + 2)
    if s.phase == Phase.ANSWER:
        o.tiles[s.combat.defender].is_target = 1
        o.combat.follows_a_pass = s.combat.passes
        o.combat.follows_a_card = s.combat.follows_a_card
        _observe_standing(s.combat.now, o.combat.now)
        if s.combat.follows_a_card:
            _observe_standing(s.combat.before, o.combat.before)


@compiled
def _observe_standing(standing: Standing, view: StandingView) -> None:
    _observe_strength(standing.attack, view.attack)
    _observe_strength(standing.defence, view.defence)
    view.lead = _signed(lead(standing))
    view.attack_is_higher = lead(standing) > 0
    view.is_reflected, view.is_peaceful = standing.is_reflected, standing.is_peaceful


@compiled
def _observe_strength(strength: Strength, view: StrengthView) -> None:
    view.die = strength.die * (1 / DIE)
    view.modifier, view.extra = _signed(strength.modifier), _signed(strength.extra)


@compiled
def _signed(points: int) -> float:
    return clamp(points, -_MODIFIER_SHOWN, _MODIFIER_SHOWN) * (1 / _MODIFIER_SHOWN)


@compiled
def _observe_cards(s: TerakhState, t: Tables, seat: int, o: Observation) -> None:
    deck, unseen = s.deck, Tally()
    _observe_copies(s.players[seat].hand, o.hand)
    count_unseen(s, t, seat, unseen)
    _observe_copies(unseen.copies, o.deck.unseen)
    o.deck.size, o.deck.hidden = deck.size * (1 / MOST_CARDS), deck.hidden * (1 / MOST_CARDS)
    for depth in range(deck.size - 1, deck.hidden - 1, -1):
        o.deck.soonest[deck.cards[depth]] = _NEARNESS[depth]
    if deck.size > deck.hidden:
        o.deck.bottom[deck.cards[deck.size - 1]] = 1


@compiled
def _observe_tiles(s: TerakhState, seat: int, o: Observation) -> None:
    tiles = tile_count(s)
    for number in range(tiles):
        tile = s.tiles[number]
        kind = max(tile.unit - Unit.GUARD, 0) + _KINDS * is_enemy(tile, seat)
        o.tiles[number].unit[kind] = tile.unit != Unit.NONE
    for runes in s.runes[: s.num_players]:
        for rune in RUNES:
            o.tiles[runes[rune]].rune[rune] = 1
    if len(o.owners):
        for number in range(tiles):
            if is_enemy(s.tiles[number], seat):
                o.owners[(seats_from(s, seat, s.tiles[number].owner) - 1) * tiles + number] = 1


@compiled
def _observe_player(s: TerakhState, observer: int, place: int, o: Observation) -> None:
    seat, view = seat_after(s, observer, place), o.players[place]
    player = s.players[seat]
    view.clan[player.clan] = 1
    count_up(view.hit_points, player.hit_points)
    view.reserve = player.reserve * (1 / INKAS)
    view.is_active, view.is_deciding = s.active == seat, s.player == seat
    view.place = place_of(s, seat) / (s.num_players - 1)
    view.plays_later = (place_of(s, seat) > place_of(s, s.active)) & (player.hit_points > 0)
    view.has_wild_rune = player.has_wild_rune
    view.hand_size = min(sum(player.hand), _HAND_SHOWN) * (1 / _HAND_SHOWN)
    _observe_copies(player.seen, view.seen)
    orb = s.orbs[player.clan]
    view.orb.is_held = orb.whereabouts == Whereabouts.HELD
    view.orb.is_held_by_me = holds(s, observer, orb)
    view.orb.a_mods, view.orb.d_mods = orb.a_mods * (1 / MOST_MODS), orb.d_mods * (1 / MOST_MODS)
    view.orb.is_spent = orb.is_spent
    o.orb_tiles[place * tile_count(s) + orb.tile] = orb.whereabouts != Whereabouts.OFF_BOARD
    if orb.whereabouts == Whereabouts.LOOSE:
        view.orb.is_loose = o.tiles[orb.tile].has_loose_orb = 1


@compiled
def _observe_joins(s: TerakhState, board: Board, o: Observation) -> None:
    for panel in range(s.num_players):
        for side, other in enumerate(board.joins[panel]):
            if other != NOT_JOINED:
                o.joins[(panel * SIDES + side) * s.num_players + other] = 1
