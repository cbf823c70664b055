"""A position that a person typed. See docs/positions.md."""

from tabletop_envs.core import Array, Config, Position, Section, clear, has, lowest_bit, set_of
from tabletop_envs.core.words import title
from tabletop_envs.games.unearth import rules, turns
from tabletop_envs.games.unearth.actions import NO_MORE_CARDS
from tabletop_envs.games.unearth.claims import set_value
from tabletop_envs.games.unearth.components import (
    ALL_RUINS,
    CITY_OF_ASH,
    CITY_OF_GOLD,
    FACES,
    RUIN_NAMES,
    Card,
    EndOfAge,
    Wonder,
)
from tabletop_envs.games.unearth.positions_tableau import STONES, set_tableau, take_stones
from tabletop_envs.games.unearth.state import HOME, NO_RUIN, Phase, Tables, UnearthState
from tabletop_envs.games.unearth.supply import deal, pick, pour

_CARDS, _WONDERS = [*map(title, Card)], [*map(title, Wonder)]
_SIZES = {"d4": 4, "d6": 6, "d8": 8}
_CITIES = {CITY_OF_GOLD: EndOfAge.CITY_OF_GOLD, CITY_OF_ASH: EndOfAge.CITY_OF_ASH}
_HIGHEST_FOR_A_STONE = 3


class _Box:
    """The Ruins and Named Wonders that have been named so far."""

    def __init__(self) -> None:
        self.named = {"Ruin": 0, "Named Wonder": 0}

    def take(self, typed: Section, key: str, what: str = "Ruin") -> list[int]:
        names = RUIN_NAMES if what == "Ruin" else _WONDERS
        for number in (numbers := typed.names(key, what, names)):
            if has(self.named[what], number):
                typed.refuse(key, f"{names[number]} is in two places")
            self.named[what] |= 1 << number
        return numbers


def arrange(s: UnearthState, config: Config[Tables], position: Position) -> None:
    box, table = _Box(), position.table
    _put_all_back(s)
    s.boxed = set_of(box.take(table, "boxed"))
    s.display = set_of(box.take(table, "wonders", "Named Wonder"))
    _set_sites(s, table, box)
    for seat, typed in enumerate(position.players):
        s.players[seat].claimed = set_of(box.take(typed, "ruins"))
        s.players[seat].wonders = set_of(box.take(typed, "wonders", "Named Wonder"))
        _set_dice(s, seat, typed.section("dice"))
    for seat in sorted(range(s.num_players), key=lambda seat: seat != position.seat):
        set_tableau(s, seat, position.players[seat], is_own=seat == position.seat)
    turns.begin_turn(s, position.seat)
    _set_cards(s, position)
    _set_decision(s, table)
    _fill_sites(s, table)
    _set_secret_ruins(s, position, box)
    missing = s.num_players + rules.EXTRA_WONDERS - box.named["Named Wonder"].bit_count()
    s.display |= pick(s, s.numbers.wonders & ~box.named["Named Wonder"], max(missing, 0))


def _put_all_back(s: UnearthState) -> None:
    for site in s.sites:
        pour(site.stones, s.bag)
        site.ruin = NO_RUIN
    for player in s.players:
        pour(player.hand, s.deck)
    s.num_card_moves = 0
    clear(s.card_moves)


def _set_sites(s: UnearthState, table: Section, box: _Box) -> None:
    ruins, most = (
        box.take(table, "sites"),
        rules.SITES_FOR_TWO if s.num_players == 2 else len(s.sites),
    )
    ending = table.name("end_of_age", "End of Age card", [*map(title, EndOfAge)], None)
    if not 0 < len(ruins) <= most or (len(ruins) < most and ending is None):
        table.refuse("sites", f"name the {most} Ruins on the table, or fewer with end_of_age")
    if ending is not None:
        s.end_of_age, s.age_has_ended = EndOfAge(ending), True
    for site, ruin in zip(s.sites, ruins, strict=False):
        site.ruin = ruin
    stones = table.section("stones")
    for number, key in stones.keys("Ruin on the table", _open_ruins(s)).items():
        colours, most = take_stones(s, stones, key), s.numbers.stones[s.sites[number].ruin]
        if len(colours) > most:
            stones.refuse(key, f"that Ruin comes with {most} stones")
        for colour in colours:
            s.sites[number].stones[colour] += 1


def _fill_sites(s: UnearthState, table: Section) -> None:
    """A Ruin whose stones were left out has lost one for each low die on it."""
    typed = table.section("stones").keys("Ruin on the table", _open_ruins(s))
    dice = [die for player in s.players[: s.num_players] for die in player.dice]
    for number in {*_open_ruins(s).values()} - typed.keys():
        site = s.sites[number]
        taken = sum(die.site == number and die.value <= _HIGHEST_FOR_A_STONE for die in dice)
        deal(s, s.bag, site.stones, max(0, s.numbers.stones[site.ruin] - taken))
    for name, number in _open_ruins(s).items():
        site = s.sites[number]
        if s.phase != Phase.PLACE_STONE and site.contest.total >= s.numbers.claim_values[site.ruin]:
            table.refuse("sites", f"the dice on {name} reach its value, so it has been claimed")


def _open_ruins(s: UnearthState) -> dict[str, int]:
    return {RUIN_NAMES[site.ruin]: n for n, site in enumerate(s.sites) if site.ruin != NO_RUIN}


def _set_dice(s: UnearthState, seat: int, typed: Section) -> None:
    dice = s.players[seat].dice
    for site, ruin in typed.keys("Ruin on the table", _open_ruins(s)).items():
        there = typed.section(ruin)
        for faces, size in there.keys("die", _SIZES).items():
            for value in there.names(size, "face", {str(n): n for n in range(1, faces + 1)}):
                free = [n for n, die in enumerate(dice) if die.site == HOME and FACES[n] == faces]
                if not free:
                    there.refuse(size, "a player has one d4, three d6 and one d8")
                dice[free[0]].site = site
                set_value(s, seat, free[0], value)


def _set_cards(s: UnearthState, position: Position) -> None:
    def take(typed: Section, key: str, to: Array[int]) -> None:
        for card in typed.names(key, "Delver card", _CARDS):
            if not s.deck[card]:
                typed.refuse(key, f"the deck has no more copies of {_CARDS[card]}")
            s.deck[card] -= 1
            to[card] += 1

    take(position.you, "hand", s.players[position.seat].hand)
    take(position.table, "discards", s.discards)
    for seat, player in enumerate(s.players[: s.num_players]):
        player.deck_limit = s.deck
        if seat != position.seat:
            usual = min(rules.OPENING_HAND, sum(s.deck))
            deal(s, s.deck, player.hand, position.hand_size(seat, usual, sum(s.deck)))
    for player in s.players[: s.num_players]:
        player.deck_limit = s.players[0].deck_limit


def _set_decision(s: UnearthState, table: Section) -> None:
    """The start of the turn, or the stone that its excavation has brought."""
    player = s.players[s.player]
    if "stone" not in table:
        if not sum(player.hand):
            rules.carry_out(s, NO_MORE_CARDS)
        return
    low = [n for n, die in enumerate(player.dice) if 0 < die.value <= _HIGHEST_FOR_A_STONE]
    if not low:
        table.refuse("stone", "it comes with a die that shows 1, 2 or 3, so list that die")
    table.name("stone", "colour", STONES, None)
    s.phase, (s.roll.stone,) = Phase.PLACE_STONE, take_stones(s, table, "stone")
    s.roll.die, s.roll.throw, s.roll.is_excavation = low[0], player.dice[low[0]].value, True


def _set_secret_ruins(s: UnearthState, position: Position, box: _Box) -> None:
    own, removed = box.take(position.you, "secret"), box.take(position.you, "seen_removed")
    for city, ending in _CITIES.items():
        if has(box.named["Ruin"], city) != (s.age_has_ended and s.end_of_age == ending):
            position.table.refuse("end_of_age", f"{RUIN_NAMES[city]} is in play just if it came up")
    s.ruins_deck = ALL_RUINS & ~box.named["Ruin"]

    def unseen() -> int:
        if not s.ruins_deck:
            raise ValueError("too many Ruins are named, since some are secret or were removed")
        ruin = pick(s, s.ruins_deck)
        s.ruins_deck ^= ruin
        return lowest_bit(ruin)

    left = rules.REMOVED_FOR_TWO if s.num_players == 2 else rules.REMOVED
    for seat, player in enumerate(s.players[: s.num_players]):
        known = own if seat == position.seat else []
        sources = (
            True,
            has(player.wonders, Wonder.BLACKENED_CENOTAPH),
            has(player.wonders, Wonder.CRUMBLING_MEMORIAL),
        )
        if len(known) > sum(sources):
            position.you.refuse("secret", f"you can have only {sum(sources)}")
        ruins = [1 << (known.pop(0) if known else unseen()) if due else 0 for due in sources]
        player.dealt, player.from_cenotaph, player.from_memorial = ruins
        left -= sum(sources) - 1
    s.removed = set_of([*removed, *(unseen() for _ in range(left - len(removed)))])
    if s.age_has_ended and s.ruins_deck:
        missing = s.ruins_deck.bit_count()
        position.table.refuse(
            "end_of_age", f"it comes last, so name {missing} more claimed or boxed Ruins"
        )
