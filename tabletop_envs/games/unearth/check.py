"""What holds in every position."""

from collections.abc import Iterable

from tabletop_envs.core import Array, Config, Status, are_apart, has, require
from tabletop_envs.core.records import bytes_of
from tabletop_envs.games.unearth import rules
from tabletop_envs.games.unearth.cards import ON_ONE_DIE
from tabletop_envs.games.unearth.claims import open_sites, strength
from tabletop_envs.games.unearth.components import (
    ALL_RUINS,
    CITY_OF_ASH,
    CITY_OF_GOLD,
    DICE,
    FACES,
    STONES_PER_COLOUR,
    TOKEN_COPIES,
    EndOfAge,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import CENTRE, HEXES, INNER_HEXES, NEIGHBOURS, OFF_GRID, SIDES
from tabletop_envs.games.unearth.rings import NO_STONES, RING_NUMBERS
from tabletop_envs.games.unearth.rolls import LIBRARY_STONES
from tabletop_envs.games.unearth.state import (
    HOME,
    NO_RUIN,
    Content,
    Contest,
    Phase,
    Player,
    Roll,
    Tableau,
    Tables,
    UnearthState,
)
from tabletop_envs.games.unearth.tableau import closed_rings, hexes_on_offer, is_built
from tabletop_envs.games.unearth.turns import free_sizes

#: What `in_force` can count. A turn gets nowhere near it, even if it claims every Ruin.
MOST_CARDS_IN_FORCE = 255
_CITIES = {EndOfAge.CITY_OF_GOLD: CITY_OF_GOLD, EndOfAge.CITY_OF_ASH: CITY_OF_ASH}
_STONES = [Content(Content.RED + colour) for colour in Stone]
_NEIGHBOURS = [[spot for spot in spots if spot != OFF_GRID] for spots in NEIGHBOURS]
_BUILDING = Phase.CHOOSE_RING, Phase.BUILD_WONDER, Phase.TAKE_RUIN


def check(s: UnearthState, config: Config[Tables]) -> None:
    players = list(s.players[: s.num_players])
    require(s.numbers == config.tables.numbers, "the numbers are those of the options")
    require(s.active < s.num_players, "it is a player's turn")
    require(all(p == Player() for p in s.players[s.num_players :]), "an empty seat has nothing")
    _check_piles(s, players)
    _check_ruins(s, players)
    _check_wonders(s, players)
    for seat, player in enumerate(players):
        _check_dice(s, seat, player)
        _check_tableau(s, player.tableau, is_building=seat == s.player and s.phase in _BUILDING)
    _check_contests(s, players)
    if s.status != Status.FINISHED:
        _check_decision(s)


def _totals(piles: Iterable[Array[int]]) -> list[int]:
    return [sum(counts) for counts in zip(*piles, strict=True)]


def _union(sets: list[int], rule: str) -> int:
    require(are_apart(sets), rule)
    return sum(sets)


def _check_piles(s: UnearthState, players: list[Player]) -> None:
    held = [site.stones for site in s.sites] + [player.tableau.stones for player in players]
    stones = _totals([s.bag, s.roll.drawn, *held])
    stones[s.roll.stone] += s.phase == Phase.PLACE_STONE
    require(stones == [STONES_PER_COLOUR] * len(Stone), "there are 15 stones of each colour")
    most_drawn = LIBRARY_STONES if s.phase == Phase.TAKE_STONE else 0
    require(sum(s.roll.drawn) <= most_drawn, "drawn stones are kept or put back at once")
    cards = _totals([s.deck, s.discards, *(player.hand for player in players)])
    require(cards == list(s.numbers.copies), "every Delver card is in one place")
    for player in players:
        limits = zip(s.deck, player.deck_limit, strict=True)
        require(all(count <= limit for count, limit in limits), "the deck holds what was shuffled")
    claims = s.ruins_deck.bit_count() + open_sites(s).bit_count() + 2 * (not s.age_has_ended)
    to_come = sum(players[s.active].hand) + DICE * claims
    require(sum(s.in_force) + to_come <= MOST_CARDS_IN_FORCE, "a turn has only so many cards")
    movers = [move.seat for move in s.card_moves[: s.num_card_moves]]
    require(max(movers, default=0) < s.num_players, "only players draw and play cards")
    unused = bytes_of(s.card_moves[s.num_card_moves :])
    require(not any(unused), "the log of cards ends where it says")
    tokens = _totals([s.tokens, *(player.tokens for player in players)])
    require(tokens == list(TOKEN_COPIES), "every Wonder token is in one place")


def _check_ruins(s: UnearthState, players: list[Player]) -> None:
    face_up = [s.boxed, *(1 << site.ruin for site in s.sites if site.ruin != NO_RUIN)]
    face_up += [player.claimed for player in players]
    taken = [ruins for p in players for ruins in (p.from_cenotaph, p.from_memorial)]
    face_down = [s.ruins_deck, s.removed, *taken, *(player.dealt for player in players)]
    city = 1 << _CITIES[s.end_of_age] if s.age_has_ended and s.end_of_age in _CITIES else 0
    rule = "every Ruin is in one place"
    require(_union(face_up + face_down, rule) == ALL_RUINS | city, rule)
    require(not sum(face_down) & city, "a City is never secret")
    require(not (s.age_has_ended and s.ruins_deck), "the End of Age card is the last")
    removed = rules.REMOVED_FOR_TWO if s.num_players == 2 else rules.REMOVED
    require((s.removed + sum(taken)).bit_count() == removed, "only Wonders take removed Ruins")
    is_finished = s.status == Status.FINISHED
    require(is_finished == (not open_sites(s)), "the game ends when no Ruin is left")
    gone = s.boxed | sum(player.claimed for player in players)
    for die in (die for player in players for die in player.returned):
        require(not die.value or has(gone, die.ruin), "dice come home from a Ruin that has gone")
    for site in s.sites:
        most = 0 if site.ruin == NO_RUIN else s.numbers.stones[site.ruin]
        require(sum(site.stones) <= most, "a Ruin has no more stones than it came with")


def _check_wonders(s: UnearthState, players: list[Player]) -> None:
    rule = "players + 2 Named Wonders are on display or built"
    named = _union([s.display, *(player.wonders for player in players)], rule)
    require(named.bit_count() == s.num_players + rules.EXTRA_WONDERS, rule)
    require(named & ~s.numbers.wonders == 0, "a banned Wonder is not in the game")
    both = is_built(s, Wonder.BLACKENED_CENOTAPH) and is_built(s, Wonder.CRUMBLING_MEMORIAL)
    require(both or not s.cenotaph_after_memorial, "only built Wonders have an order")
    for seat, player in enumerate(players):
        is_choosing = s.phase == Phase.TAKE_RUIN and seat == s.player
        secrets = player.dealt, player.from_cenotaph, player.from_memorial
        cenotaph = has(player.wonders, Wonder.BLACKENED_CENOTAPH)
        due = [1, cenotaph, has(player.wonders, Wonder.CRUMBLING_MEMORIAL) - is_choosing]
        require([ruins.bit_count() for ruins in secrets] == due, "each secret Ruin has a source")
        owned = player.wonders.bit_count() + sum(player.tokens)
        require(owned <= player.tableau.wonders_built, "each Wonder stands on a hex")


def _check_dice(s: UnearthState, seat: int, player: Player) -> None:
    is_rerolling = s.phase >= Phase.THROW_AGAIN and not s.roll.is_excavation
    sites = open_sites(s)
    for number, die in enumerate(player.dice):
        is_placed = die.site != HOME
        require(not is_placed or has(sites, die.site), "a die is at home or on a Ruin")
        require(not die.awaits_reroll or (is_rerolling and die.value), "cards re-roll placed dice")
        is_rolled = s.phase >= Phase.THROW_AGAIN and (seat, number) == (s.player, s.roll.die)
        if is_rolled:
            may_be_home = s.phase <= Phase.EXPEDITION_SITE and s.roll.is_excavation
            require(is_placed or may_be_home, "a die is rolled onto a Ruin")
            require(1 <= s.roll.throw <= FACES[number], "a throw is one of the die's faces")
        is_settled = is_placed and not (is_rolled and s.phase <= Phase.MODIFY)
        values = range(1, FACES[number] + 1) if is_settled else [0]
        require(die.value in values, "a placed die shows one of its faces, and no other die does")


def _check_contests(s: UnearthState, players: list[Player]) -> None:
    contests = [Contest() for _ in s.sites]
    for seat, player in enumerate(players):
        for number, die in enumerate(player.dice):
            if die.site != HOME:
                contests[die.site].total += die.value
                contests[die.site].strengths[seat] += strength(number, die.value)
    require(contests == [site.contest for site in s.sites], "a Ruin's total follows from its dice")


def _check_tableau(s: UnearthState, tableau: Tableau, *, is_building: bool) -> None:
    """Lay the stones again, in plain lists and by other means than the rules do."""
    rule = "a tableau follows from its stones"
    contents, placed = list(tableau.hexes), list(tableau.placed[: sum(tableau.stones)])
    stones = [spot for spot, content in enumerate(contents) if content in _STONES]
    require(sorted(placed) == stones, rule)
    require([contents.count(stone) for stone in _STONES] == list(tableau.stones), rule)
    around: dict[int, list[int]] = {}
    for spot in placed:
        is_legal = spot in around if around else spot == CENTRE
        require(is_legal, "the first stone is in the centre, and each later one next to another")
        for neighbour in _NEIGHBOURS[spot]:
            around.setdefault(neighbour, [0] * len(Stone))[contents[spot] - Content.RED] += 1
    rings = [NO_STONES] * HEXES
    for spot, mix in around.items():
        rings[spot] = RING_NUMBERS[tuple(mix)]
    edge = [spot for spot in around if contents[spot] == Content.EMPTY]
    require(list(tableau.rings) == rings and list(hexes_on_offer(tableau)) == edge, rule)

    closed = {spot for spot, mix in around.items() if sum(mix) == SIDES}
    wonders = {spot for spot, content in enumerate(contents) if content == Content.WONDER}
    require(wonders <= closed, "six stones enclose a Wonder")
    require(len(wonders) == tableau.wonders_built, rule)
    may_wait = _NEIGHBOURS[s.roll.stone_hex] if is_building else []
    require(closed.intersection(edge) <= set(may_wait), "a closed ring is filled at once")
    if not is_building:
        mixes = [[0] * len(Stone), *(around[spot] for spot in edge if spot < INNER_HEXES)]
        require(tableau.fullest_ring == max(RING_NUMBERS[tuple(mix)] for mix in mixes), rule)
        pure = [mix for mix in mixes if max(mix) == sum(mix)]
        require(list(tableau.fullest_of_colour) == [*map(max, zip(*pure, strict=True))], rule)


def _check_decision(s: UnearthState) -> None:
    player = s.players[s.player]
    is_rolling = s.phase >= Phase.THROW_AGAIN
    is_anyones = is_rolling and not s.roll.is_excavation
    require(is_anyones or s.player == s.active, "only a re-roll is decided out of turn")
    require(is_rolling or s.roll == Roll(), "a complete roll leaves nothing behind")
    match s.phase:
        case Phase.TARGET_DIE:
            require(has(ON_ONE_DIE, s.card), "only three cards have a target")
        case Phase.LIFT_DIE:
            require(not free_sizes(player), "a die is lifted only if none is free")
        case Phase.BUILD_WONDER:
            rings = enumerate(NEIGHBOURS[s.roll.stone_hex])
            closed = [spot for direction, spot in rings if has(closed_rings(s), direction)]
            require(s.roll.wonder_hex in closed, "a Wonder fills a closed ring")
    if s.phase == Phase.PLACE_STONE:
        require(any(player.tableau.stones), "the first stone is placed without a decision")
    else:
        require(rules.choices(s), "there is a legal action")
