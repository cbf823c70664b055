"""A position that a person typed. See docs/positions.md."""

from tabletop_envs.core import Position, Section, below, clear
from tabletop_envs.core.words import title
from tabletop_envs.games.terakh import board, deck, rounds
from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.state import (
    HAND_CARDS,
    HIT_POINTS,
    MANA,
    MOST_CARDS,
    MOST_MODS,
    Card,
    Clan,
    Downfall,
    TerakhState,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import Tables, TerakhConfig

_CLANS, _CARDS = [*map(title, Clan)], [*map(title, Card)]
_MOST_MANA = 30


def arrange(s: TerakhState, config: TerakhConfig, position: Position) -> None:
    t, table = config.tables, position.table
    if t.board_count > 1:
        raise ValueError("a random layout fixes no board, so give the layout's cells as the option")
    _set_clans(s, t, position)
    s.first = s.active = s.player = table.name("first", "seat", position.seats, position.seat)
    s.is_clockwise = table.switch("clockwise", True)
    if not any("elder" in typed for typed in position.players):
        return
    s.round = table.integer("round", 1, 1, t.max_rounds)
    turned = table.section("rotated")
    for panel, key in turned.keys("panel", "ABCDEF"[: s.num_players]).items():
        for _ in range(turned.integer(key, 0, 0, 2)):
            board.rotate(s, panel, True)
    for seat, typed in enumerate(position.players):
        _set_units(s, seat, typed)
    _drop_orbs(s, table)
    _set_cards(s, position)
    rounds.begin_turn(s, position.seat)
    s.mana = table.integer("mana", MANA, 0, _MOST_MANA)
    for player, typed in zip(s.players, position.players, strict=False):
        player.has_wild_rune = typed.switch("wild_rune")


def _tiles(s: TerakhState) -> list[str]:
    return [*map(tile_name, range(board.tile_count(s)))]


def _set_clans(s: TerakhState, t: Tables, position: Position) -> None:
    """A clan that is left out is that of the player's first Idol, or else any other."""
    clans: list[int | None] = []
    for player, typed in zip(s.players, position.players, strict=False):
        idol = next(iter(typed.section("idols").keys("Orb", _CLANS)), None)
        clans.append(typed.name("clan", "clan", _CLANS, idol if t.draws_clans else player.clan))
    spare = [clan for clan in Clan if clan not in clans]
    for player, clan in zip(s.players, clans, strict=False):
        player.clan = spare.pop(below(s, len(spare))) if clan is None else Clan(clan)


def _set_units(s: TerakhState, seat: int, typed: Section) -> None:
    player = s.players[seat]
    player.hit_points = typed.integer("hit_points", HIT_POINTS, 0, HIT_POINTS)
    player.downfall = Downfall.NONE if player.hit_points else Downfall.ATTACK
    if player.hit_points and "elder" not in typed:
        typed.refuse("elder", "give its tile, or hit_points = 0 for a player who is out")

    def place(section: Section, key: str, unit: Unit) -> list[int]:
        for tile in (tiles := section.names(key, "tile", _tiles(s))):
            if not board.is_vacant(s.tiles[tile]):
                section.refuse(key, f"{tile_name(tile)} already has a unit")
            if unit != Unit.ELDER and not player.reserve:
                section.refuse(key, "a clan has six Inkas, its Idols among them")
            board.place(s, tile, unit, seat)
        return tiles

    for unit in Unit.ELDER, Unit.GUARD, Unit.READY:
        place(typed, unit.name.lower(), unit)
    idols = typed.section("idols")
    for clan, key in idols.keys("Orb", _CLANS).items():
        idol, orb = idols.section(key) if idols.is_table(key) else Section({}), s.orbs[clan]
        tiles = place(idol, "tile", Unit.GUARD) if idol else place(idols, key, Unit.GUARD)
        if len(tiles) != 1 or orb.whereabouts != Whereabouts.OFF_BOARD:
            idols.refuse(key, "an Orb is on one tile")
        board.take_orb(s, tiles[0], clan)
        orb.a_mods, orb.d_mods = (idol.integer(f"{kind}_mods", 0, 0, MOST_MODS) for kind in "ad")


def _drop_orbs(s: TerakhState, table: Section) -> None:
    loose = table.section("orbs")
    for clan, key in loose.keys("Orb", _CLANS).items():
        if (orb := s.orbs[clan]).whereabouts != Whereabouts.OFF_BOARD:
            loose.refuse(key, "an Idol holds that Orb")
        orb.whereabouts, orb.tile = Whereabouts.LOOSE, loose.name(key, "tile", _tiles(s), 0)
    for player in s.players[: s.num_players]:
        if s.orbs[player.clan].whereabouts == Whereabouts.OFF_BOARD:
            table.refuse("orbs", f"the {title(player.clan)} Orb is neither here nor among idols")


def _set_cards(s: TerakhState, position: Position) -> None:
    left = [*s.deck.cards[: s.deck.size]]

    def take(typed: Section, key: str, names: list[str]) -> list[Card]:
        for card in (cards := [*map(Card, typed.names(key, "card", names))]):
            if card not in left:
                typed.refuse(key, f"the deck has no more copies of {title(card)}")
            left.remove(card)
        return cards

    own, under = (
        take(position.you, "hand", _CARDS[: len(HAND_CARDS)]),
        take(position.table, "cast", _CARDS),
    )
    for seat, player in enumerate(s.players[: s.num_players]):
        hand = own
        if seat != position.seat:
            size = position.hand_size(seat, len(own) * (player.hit_points > 0), MOST_CARDS)
            if len(hand := [card for card in left if card in HAND_CARDS][:size]) < size:
                position.players[seat].refuse("hand", f"only {len(hand)} cards are left for it")
            for card in hand:
                left.remove(card)
        for card in hand:
            deck.add_to_hand(player, card, False)
    clear(s.deck)
    for card in *left, *under:
        deck.put_under(s.deck, card)
    s.deck.hidden = len(left)
