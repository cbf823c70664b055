"""What holds in every position."""

from collections import Counter

from tabletop_envs.core import Status, array_of, require
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.actions import ACTIONS
from tabletop_envs.games.terakh.board import (
    CARRIED_TO,
    holds,
    is_enemy,
    is_inka,
    is_own,
    is_vacant,
    mods_of,
    tile_count,
)
from tabletop_envs.games.terakh.deeds import can_aim, has_origin
from tabletop_envs.games.terakh.elders import is_in, seats_in
from tabletop_envs.games.terakh.powers import POWERS
from tabletop_envs.games.terakh.rounds import place_of
from tabletop_envs.games.terakh.rules import legal
from tabletop_envs.games.terakh.state import (
    HIT_POINTS,
    INKAS,
    MOST_MODS,
    MOST_TARGETS,
    PANEL_TILES,
    Card,
    Clan,
    Combat,
    Deed,
    Downfall,
    Effect,
    PastCombat,
    Phase,
    Player,
    Reach,
    TerakhState,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import Tables, TerakhConfig

_PLACINGS = Effect.PLACE_INKA, Effect.PLACE_ORB, Effect.PLACE_ELDER
_ATTACKS = Effect.ATTACK, Effect.ATTACK_TWICE
#: Each effect, reach and most targets that a player can be asked a tile for.
_AIMS = {
    (Effect.MOVE, Reach.UP_TO_2, 1),
    *((effect, Reach.PORTALS, 1) for effect in (Effect.REVIVE, Effect.ROTATE)),
    *((effect, Reach.ANYWHERE, 1) for effect in (*_PLACINGS, Effect.SHOVE, Effect.STRIDE)),
    *(
        (power.effect, power.reach, power.targets)
        for power in POWERS
        if power.effect < Effect.BORROW
    ),
}
_EFFECTS = {
    Phase.TURN: (Effect.NONE,),
    Phase.SIDE: (Effect.REVIVE,),
    Phase.DIRECTION: (Effect.ROTATE,),
    Phase.ORB: (Effect.ACQUIRE, Effect.BORROW),
    Phase.ANSWER: _ATTACKS,
    Phase.MOD: _ATTACKS,
}


def check(s: TerakhState, config: TerakhConfig) -> None:
    t, seats = config.tables, s.num_players
    require(s.board < t.board_count, "the board is one that the layout allows")
    require(s.round <= t.max_rounds, "the game ends at the round limit")
    require(s.first < seats and s.active < seats, "only players take turns")
    require(all(player == Player() for player in s.players[seats:]), "spare seats are empty")
    named = [s.deed.origin, s.combat.defender, *s.deed.targets, *(orb.tile for orb in s.orbs)]
    require(max(named) < tile_count(s), "all happens on the board")
    _check_runes(s)
    _check_units(s)
    _check_orbs(s, t)
    _check_cards(s, t)
    _check_past_combats(s)
    if s.status == Status.FINISHED:
        require(s.phase == Phase.TURN and s.deed == Deed(), "nothing is pending at the end")
    else:
        require(seats_in(s).bit_count() > 1, "the game ends with the last Elder")
        _check_set_up(s)
        _check_decision(s, t)


def _check_runes(s: TerakhState) -> None:
    turned = [list(house.RUNE_TILES)]
    for _ in range(2):
        turned.append([CARRIED_TO[tile] for tile in turned[-1]])
    for panel, runes in enumerate(s.runes[: s.num_players]):
        require([tile - panel * PANEL_TILES for tile in runes] in turned, "runes turn together")


def _check_units(s: TerakhState) -> None:
    require(all(map(is_vacant, s.tiles[tile_count(s) :])), "units stand on the board")
    units = Counter((tile.owner, tile.unit) for tile in s.tiles[: tile_count(s)])
    for owner, unit in units:
        require(owner == 0 if unit == Unit.NONE else is_in(s, owner), "units have a player")
    for seat, player in enumerate(s.players[: s.num_players]):
        inkas = units[seat, Unit.GUARD] + units[seat, Unit.READY] + units[seat, Unit.IDOL]
        require(inkas + player.reserve == INKAS, "a clan has six Inkas")
        has_elder = is_in(s, seat) and _has_placed(s, seat, Effect.PLACE_ELDER)
        require(units[seat, Unit.ELDER] == has_elder, "a player who is in has one Elder")
        require(is_in(s, seat) == (player.downfall == Downfall.NONE), "0 hit points is out")


def _has_placed(s: TerakhState, seat: int, placing: Effect) -> bool:
    if s.round or s.deed.effect != placing:
        return s.round > 0 or s.deed.effect > placing
    return place_of(s, seat) < place_of(s, s.active)


def _check_orbs(s: TerakhState, t: Tables) -> None:
    clans = [player.clan for player in s.players[: s.num_players]]
    require(len(set(clans)) == len(clans), "each player is another clan")
    require(t.draws_clans or clans == list(t.clans[: len(clans)]), "the clans are as chosen")
    held = [orb.tile for orb in s.orbs if orb.whereabouts == Whereabouts.HELD]
    idols = [number for number, tile in enumerate(s.tiles) if tile.unit == Unit.IDOL]
    require(sorted(held) == idols, "an Idol holds one Orb")
    for clan, orb in zip(Clan, s.orbs, strict=True):
        is_placed = clan in clans and _has_placed(s, clans.index(clan), Effect.PLACE_ORB)
        require((orb.whereabouts != Whereabouts.OFF_BOARD) == is_placed, "each clan has its Orb")
        most = MOST_MODS if orb.whereabouts == Whereabouts.HELD else 0
        require(mods_of(orb) <= most, "only an Idol has Mods, and at most 3")
        can_borrow = clan == Clan.SHADE and orb.acts_as in clans and holds(s, s.active, orb)
        require(orb.acts_as == clan or can_borrow, "only the Shade borrows, in its own turn")


def _check_cards(s: TerakhState, t: Tables) -> None:
    deck = s.deck
    require(deck.hidden <= deck.size, "hidden cards are in the deck")
    require(not any(deck.cards[deck.size :]), "nothing lies below the deck")
    cards = Counter(deck.cards[: deck.size])
    for seat, player in enumerate(s.players[: s.num_players]):
        require(is_in(s, seat) or not any(player.hand), "a player who is out has no cards")
        for card, held, seen in zip(Card, player.hand, player.seen, strict=False):
            require(seen <= held, "seen cards are in the hand")
            cards[card] += held
    require([cards[card] for card in Card] == list(t.copies), "no Cast Card is lost or made")
    for seat, bequest in enumerate(s.bequests):
        if any(bequest.cards):
            heir = s.players[bequest.heir]
            copies = zip(bequest.cards, heir.seen, heir.hand, strict=True)
            is_held = all(left + seen <= held for left, seen, held in copies)
            is_out = seat < s.num_players and not is_in(s, seat)
            require(is_held and is_out, "the cards of a player who is out are with its heir")
        else:
            require(seat < s.num_players or not bequest.heir, "spare seats are empty")


def _check_past_combats(s: TerakhState) -> None:
    for past in s.past_combats:
        had_units = all(
            side.unit != Unit.NONE and side.owner < s.num_players and side.tile < tile_count(s)
            for side in (past.attacker, past.defender)
        )
        was_fought = had_units and 0 < past.round <= s.round
        require(was_fought or past == PastCombat(), "a past combat was fought in this game")


def _check_set_up(s: TerakhState) -> None:
    require((s.round == 0) == (s.deed.effect in _PLACINGS), "pieces are placed before round 1")
    if s.round:
        return
    left = s.players[s.active].reserve
    require((left > 0) == (s.deed.effect == Effect.PLACE_INKA), "all Inkas are placed first")
    for seat, player in enumerate(s.players[: s.num_players]):
        is_ahead = left > 0 and place_of(s, seat) < place_of(s, s.active)
        require(player.reserve == left - is_ahead, "Inkas are placed in turns")
        require(player.hit_points == HIT_POINTS, "nobody is hurt in the set-up")


def _check_decision(s: TerakhState, t: Tables) -> None:
    deed, origin = s.deed, s.tiles[s.deed.origin]
    require(is_in(s, s.active), "a turn ends when its player is out")
    if s.phase == Phase.TILE:
        targets = deed.unnamed + deed.waiting
        require((deed.effect, deed.reach, targets) in _AIMS, "the pending action is in the rules")
        can_be_done = can_aim(s, t.boards[s.board], deed.effect, deed.reach, deed.origin, targets)
        require(deed.unnamed and can_be_done, "an action can be carried out")
    else:
        require(deed.effect in _EFFECTS[s.phase], "the decision is part of the pending action")
        most = MOST_TARGETS - 1 if deed.effect in _ATTACKS else 0
        require(not deed.unnamed and deed.waiting <= most, "targets are named first")
    for tile in deed.targets[: deed.waiting]:
        require(not is_own(s.tiles[tile], s.active), "no attack is on an own unit")
    if deed.effect in _ATTACKS:
        is_a_power = deed.waiting + deed.unnamed > (s.phase == Phase.TILE)
        is_a_power |= deed.effect == Effect.ATTACK_TWICE or deed.reach != Reach.ADJACENT
        is_own_idol = origin.unit == Unit.IDOL and is_own(origin, s.active)
        require(is_own_idol or not is_a_power, "only an Idol attacks from afar, or more than once")
    if s.phase == Phase.SIDE:
        require(is_vacant(origin) and s.players[s.active].reserve, "a defeated Inka is revived")
    elif has_origin(s) and s.phase != Phase.DIRECTION:
        require(not is_vacant(origin), "a unit acts")
    require(deed.effect != Effect.ACQUIRE or is_inka(origin), "only an Inka acquires")
    require(deed.effect != Effect.BORROW or holds(s, s.active, s.orbs[Clan.SHADE]), "Shades borrow")
    if s.phase == Phase.ANSWER:
        defender = s.tiles[s.combat.defender]
        require(is_enemy(defender, s.active), "the defender is of another clan")
        require(s.combat.defender != deed.origin, "a combat has two units")
        require(s.player in (s.active, defender.owner), "the two sides answer")
        has_public_card = s.deck.size > s.deck.hidden
        require(has_public_card or not s.combat.follows_a_card, "an answer goes under the deck")
    else:
        require(s.player == s.active and s.combat == Combat(), "only a combat interrupts a turn")
    mask = array_of(bool, [False] * len(ACTIONS.names))
    legal(s, t, mask)
    require(any(mask), "there is a legal action")
