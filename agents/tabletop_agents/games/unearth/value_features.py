"""Unearth, as its value network sees it. Sites are listed by how near they are to a claim."""

from typing import Annotated

from tabletop_agents.games.unearth.features.contests import top_die
from tabletop_agents.value.features import Input, ValueFeatures
from tabletop_envs.core import (
    Array,
    Record,
    array_of,
    clamp,
    compiled,
    count_up,
    has,
    is_over,
    lowest_bit,
    popcount,
    seat_after,
)
from tabletop_envs.games.unearth import claims, scoring
from tabletop_envs.games.unearth.components import (
    CITY_OF_GOLD,
    CLAIM_VALUE,
    COLOURS,
    D6,
    D8,
    FACES,
    GREATER,
    LESSER,
    MOST_PLAYERS,
    PER_COLOUR,
    SIZE_OF,
    SIZES,
    Card,
    EndOfAge,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import INNER_HEXES, NEIGHBOURS, SIDES
from tabletop_envs.games.unearth.hidden import unseen_ruins
from tabletop_envs.games.unearth.rings import RINGS
from tabletop_envs.games.unearth.rolls import ANCESTRAL_BONUS, HIGHEST_FOR_A_STONE
from tabletop_envs.games.unearth.state import (
    HOME,
    NO_RUIN,
    SITES,
    Phase,
    Player,
    Tables,
    UnearthState,
)
from tabletop_envs.games.unearth.tableau import tokens_of
from tabletop_envs.games.unearth.turns import free_sizes

ByCard = Annotated[Array[Input], len(Card)]
ByWonder = Annotated[Array[Input], len(Wonder)]
ByRingSize = Annotated[Array[Input], SIDES + 1]
ByValue = Annotated[Array[Input], D8]

_FACES: Array[int] = array_of(int, sorted({*FACES}))
_MOST_MISSING = max(CLAIM_VALUE)
#: By the best die and the pips that are missing: about the chance that its lead will hold.
_HOLDS: Array[Array[float]] = array_of(
    Annotated[Array[float], _MOST_MISSING + 1],
    [[(top / 8.5) ** (gap / 6) for gap in range(_MOST_MISSING + 1)] for top in range(D8 + 1)],
)


class Aim(Record):
    """What a player's next excavation could do, with its free dice and the cards in force."""

    #: The points of a Ruin by the chance of claiming it at once: the best, and all added up.
    claim: Input
    claims: Input
    #: The same for taking the lead on a Ruin, by the chance that it then holds.
    lead: Input
    leads: Input
    #: The chance of a stone, and of one that closes a ring.
    stone: Input
    closing_stone: Input


class PlayerFeatures(Record):
    is_present: Input
    is_active: Input
    is_deciding: Input
    #: Over the observer, as far as that knows, and the same as the end nears.
    lead: Input
    late_lead: Input
    points: Input
    ruins: Input
    #: How many colours it has exactly this many Ruins of.
    colours_with: Annotated[Array[Input], PER_COLOUR + 1]
    #: What the Ruins on the table and the unseen ones would give it, on average.
    table_gain: Input
    unseen_gain: Input
    hand_size: Input
    lasting_hand_size: Input
    free_dice: Annotated[Array[Input], SIZES]
    has_free_dice: Annotated[Array[Input], 3]
    dice_behind: Annotated[Array[Input], SIZES]
    dice_ahead: Annotated[Array[Input], SIZES]
    #: Of the Ruins where it leads: their points, and those by the chance that the lead holds.
    leads: Input
    likely_points: Input
    likely_ruins: Input
    likely_denied: Input
    #: Those points, where one more die could settle the claim.
    ripe_points: Input
    stones: Input
    lasting_stones: Input
    stones_at_least: Annotated[Array[Input], 16]
    #: Its fullest ring, its second, and the fullest that is of one colour or could be Named.
    best_ring: ByRingSize
    second_ring: ByRingSize
    best_greater: ByRingSize
    best_named: ByRingSize
    #: The same as a time left to close them, and how many rings there are of each size.
    lasting_ring: ByRingSize
    lasting_greater: ByRingSize
    rings: ByRingSize
    #: The most that one stone could add to all its rings together.
    shared_gap: Input
    wonders_built: Annotated[Array[Input], 4]
    lasting_wonders: ByWonder
    temple_stones: Input
    #: The first is for a player who is about to excavate, and the second for any other.
    aims: Annotated[Array[Aim], 2]


class SiteFeatures(Record):
    is_open: Input
    missing: Annotated[Array[Input], 12]
    own_gain: Input
    rival_gain: Input
    own_die: ByValue
    rival_die: ByValue
    own_dice: Input
    rival_dice: Input
    #: The gain of whoever leads, for the observer and for a rival.
    own_lead: Input
    rival_lead: Input
    stones: Input
    has_wanted_stone: Input


class Features(Record):
    phase: Annotated[Array[Input], len(Phase)]
    target_card: ByCard
    in_force: ByCard
    throw: ByValue
    rolled_size: Annotated[Array[Input], SIZES]
    is_wanted_stone: Input
    ruins_left: Annotated[Array[Input], 20]
    end_of_age: Annotated[Array[Input], len(EndOfAge)]
    display: ByWonder
    hand: ByCard
    lasting_hand: ByCard
    has_card: ByCard
    #: By the Named Wonders on display: the observer's fullest ring that could still make each.
    progress: ByWonder
    sites: Annotated[Array[SiteFeatures], SITES]
    players: Annotated[Array[PlayerFeatures], MOST_PLAYERS]
    #: The active player's `leads` and `claims` with an Expedition, which picks among them.
    expedition: Annotated[Array[Input], 2]


class _Table(Record):
    seat: int
    #: The share of the game that is still to come.
    horizon: float
    own_points: int
    #: The colours that the observer's fullest ring of one colour could take, as a set.
    wanted: int
    #: By places from the observer, the Ruins that the observer knows each player to have.
    ruins: Annotated[Array[int], MOST_PLAYERS]


@compiled
def write(
    s: UnearthState, before: UnearthState, action: int, t: Tables, seat: int, x: Features
) -> None:
    table, left = _Table(), popcount(s.ruins_deck) + popcount(claims.open_sites(s))
    table.seat, table.horizon = seat, left / 14
    count_up(x.ruins_left, left)
    x.end_of_age[s.end_of_age] = s.age_has_ended
    for wonder in Wonder:
        x.display[wonder] = has(s.display, wonder) * table.horizon
    for card, copies in enumerate(s.players[seat].hand):
        x.hand[card], x.lasting_hand[card] = copies / 2, copies * table.horizon
        x.has_card[card] = copies > 0
    for places in range(s.num_players):
        _write_player(s, table, places, x.players[places])
        _write_tableau(s, table, places, x)
    _write_sites(s, table, x)
    _write_decision(s, table, x)
    for places in range(s.num_players):
        _write_aim(s, table, places, x)


@compiled
def _write_decision(s: UnearthState, table: _Table, x: Features) -> None:
    x.phase[s.phase] = 1
    x.target_card[s.card] = s.phase == Phase.TARGET_DIE
    for card, copies in enumerate(s.in_force):
        x.in_force[card] = min(copies, 3)
    if Phase.THROW_AGAIN <= s.phase <= Phase.MODIFY:
        x.throw[s.roll.throw - 1] = x.rolled_size[SIZE_OF[s.roll.die]] = 1
    if s.phase == Phase.PLACE_STONE and s.player == table.seat:
        x.is_wanted_stone = has(table.wanted, s.roll.stone)


@compiled
def _write_player(s: UnearthState, table: _Table, places: int, x: PlayerFeatures) -> None:
    seat = seat_after(s, table.seat, places)
    player = s.players[seat]
    ruins = table.ruins[places] = player.claimed if places else scoring.ruins_of(player)
    points = scoring.ruin_points(s.numbers, ruins) + scoring.named_points(s.numbers, player)
    points += scoring.builder_points(s.numbers, player)
    points += _token_points(s, player, LESSER) + _token_points(s, player, GREATER)
    points += 4 * popcount(player.from_cenotaph | player.from_memorial) * (places > 0)
    table.own_points = table.own_points if places else points
    x.is_present, x.is_active, x.is_deciding = 1, seat == s.active, seat == s.player
    x.points, x.lead = points / 32, (points - table.own_points) / 8
    x.late_lead, x.ruins = x.lead / (0.5 + 4 * table.horizon), popcount(ruins) / 4
    unseen = unseen_ruins(s, table.seat)
    for colour in range(COLOURS):
        x.colours_with[scoring.of_colour(ruins, colour)] += 0.5
        gain = scoring.gain_of(s.numbers, ruins, colour * PER_COLOUR) * scoring.of_colour(
            unseen, colour
        )
        x.unseen_gain += gain * popcount(s.ruins_deck) / (32 * max(1, popcount(unseen)))
    x.hand_size = sum(player.hand) / 4
    x.lasting_hand_size = x.hand_size * table.horizon
    free = 0
    for number, die in enumerate(player.dice):
        if die.site == HOME:
            x.free_dice[SIZE_OF[number]] += 1
            free += 1
        elif claims.leader(s.sites[die.site].contest) == seat:
            x.dice_ahead[SIZE_OF[number]] += 1
        else:
            x.dice_behind[SIZE_OF[number]] += 1
    count_up(x.has_free_dice, free)


@compiled
def _token_points(s: UnearthState, player: Player, kinds: range) -> int:
    """Each counts as the mean of its kind."""
    tokens = sum(tokens_of(player.tokens, kinds))
    return round(tokens * scoring.mean_token(s.numbers, kinds)) if tokens else 0


@compiled
def _write_tableau(s: UnearthState, table: _Table, places: int, features: Features) -> None:
    player, x = s.players[seat_after(s, table.seat, places)], features.players[places]
    tableau, time = player.tableau, min(1.0, 2 * table.horizon)
    stones = sum(tableau.stones)
    x.stones, x.lasting_stones = stones / 8, stones * time / 8
    count_up(x.stones_at_least, stones)
    count_up(x.wonders_built, tableau.wonders_built)
    wonders = player.wonders
    while wonders:
        x.lasting_wonders[lowest_bit(wonders)] = table.horizon
        wonders &= wonders - 1
    for colour in Stone:
        x.temple_stones += has(player.wonders, Wonder.TEMPLE_OF_FLAMES + colour) * time
    best = second = greater = named = fullest = 0
    for spot in tableau.edge[: tableau.edge_length]:
        if spot >= INNER_HEXES:
            continue
        ring = RINGS[tableau.rings[spot]]
        x.rings[ring.size] += 0.25 if ring.size < 3 else 1.0
        fullest = spot if ring.size > best else fullest
        best, second = max(best, ring.size), max(second, min(best, ring.size))
        named = max(named, ring.size * (ring.wonders & s.display != 0))
        if ring.is_one_colour and ring.size > greater:
            greater = ring.size
            table.wanted = table.wanted if places else _colours_in(ring.stones)
        wonders = 0 if places or ring.size < 3 else ring.wonders & s.display
        while wonders:
            wonder = lowest_bit(wonders)
            features.progress[wonder] = max(features.progress[wonder], (ring.size - 2) * time / 2)
            wonders &= wonders - 1
    x.best_ring[best] = x.second_ring[second] = x.best_greater[greater] = x.best_named[named] = 1
    x.lasting_ring[best] = x.lasting_greater[greater] = time
    x.shared_gap = _shared_gap(player, fullest) / 4 if best else 0.0


@compiled
def _colours_in(stones: Array[int]) -> int:
    colours = 0
    for colour, count in enumerate(stones):
        colours |= (count > 0) << colour
    return colours


@compiled
def _shared_gap(player: Player, centre: int) -> int:
    """The fullest other ring that would gain by a stone that the ring round `centre` lacks."""
    tableau, most = player.tableau, 0
    for gap in NEIGHBOURS[centre]:
        if gap < INNER_HEXES and not tableau.hexes[gap]:
            for other in NEIGHBOURS[gap]:
                if other != centre and other < INNER_HEXES and not tableau.hexes[other]:
                    most = max(most, RINGS[tableau.rings[other]].size)
    return most


@compiled
def _missing(s: UnearthState, number: int) -> int:
    site = s.sites[number]
    return (
        _MOST_MISSING + 1
        if site.ruin == NO_RUIN
        else s.numbers.claim_values[site.ruin] - site.contest.total
    )


@compiled
def _write_sites(s: UnearthState, table: _Table, x: Features) -> None:
    for number, site in enumerate(s.sites):
        if site.ruin == NO_RUIN:
            continue
        rank = 0
        for other in range(SITES):
            rank += (_missing(s, other), other) < (_missing(s, number), number)
        view = x.sites[rank]
        view.is_open, view.stones = 1, sum(site.stones) / 2
        view.has_wanted_stone = _colours_in(site.stones) & table.wanted != 0
        count_up(view.missing, _missing(s, number))
        _write_contest(s, table, number, view, x.players)


@compiled
def _write_contest(
    s: UnearthState, table: _Table, number: int, x: SiteFeatures, players: Array[PlayerFeatures]
) -> None:
    site, missing = s.sites[number], max(0, _missing(s, number))
    leader, rival_top, most_wanted = claims.leader(site.contest), 0, 0.0
    for places in range(s.num_players):
        if seat_after(s, table.seat, places) != leader:
            most_wanted = max(
                most_wanted, scoring.gain_of(s.numbers, table.ruins[places], site.ruin) / 4
            )
    for places, view in enumerate(players[: s.num_players]):
        seat = seat_after(s, table.seat, places)
        gain, top, dice = scoring.gain_of(s.numbers, table.ruins[places], site.ruin) / 4, 0, 0
        for die in s.players[seat].dice:
            top, dice = max(top, die.value * (die.site == number)), dice + (die.site == number)
        view.table_gain += gain / 4
        if seat == leader:
            holds = _HOLDS[top][missing]
            view.leads += gain
            view.likely_points += holds * gain
            view.likely_ruins += holds * (site.ruin < CITY_OF_GOLD)
            view.likely_denied += holds * most_wanted
            view.ripe_points += gain * (missing <= FACES[0])
        if places:
            x.rival_gain, rival_top = max(x.rival_gain, gain), max(rival_top, top)
            x.rival_dice += dice / 2
            x.rival_lead += gain * (seat == leader)
        else:
            x.own_gain, x.own_dice, x.own_lead = gain, dice / 2, gain * (seat == leader)
            count_up(x.own_die, top)
    count_up(x.rival_die, rival_top)


@compiled
def _write_aim(s: UnearthState, table: _Table, places: int, features: Features) -> None:
    seat, view = seat_after(s, table.seat, places), features.players[places]
    is_next = seat == s.active and s.phase <= Phase.EXPEDITION_DIE
    x, sizes = view.aims[int(not is_next)], free_sizes(s.players[seat])
    readings = s.in_force[Card.READING_THE_STONES] * is_next
    throws = 1 + s.in_force[Card.ANCIENT_MAP] * is_next
    ancestral = ANCESTRAL_BONUS * s.in_force[Card.ANCESTRAL_CLAIM] * is_next
    for size, faces in enumerate(_FACES):
        if has(sizes, size):
            low = HIGHEST_FOR_A_STONE + readings - ancestral * (faces == D6)
            x.stone = max(x.stone, _chance(low, faces, throws))
    x.closing_stone = x.stone * view.best_ring[SIDES - 1]
    for number, site in enumerate(s.sites):
        if site.ruin == NO_RUIN:
            continue
        gain = scoring.gain_of(s.numbers, table.ruins[places], site.ruin) / 4
        missing, is_ahead = max(0, _missing(s, number)), claims.leader(site.contest) == seat
        beating = 1 if is_ahead else top_die(max(site.contest.strengths)) + 1
        claim = lead = 0.0
        for size, faces in enumerate(_FACES):
            if has(sizes, size) and beating <= faces:
                reach = faces + 1 + readings + ancestral * (faces == D6)
                high = (beating + faces + 1) // 2
                holds = _HOLDS[high][max(0, missing - high)] * (not is_ahead)
                lead = max(lead, gain * holds * _chance(reach - beating, faces, throws))
                if missing <= faces:
                    claim = max(claim, gain * _chance(reach - max(beating, missing), faces, throws))
        x.claim, x.claims = max(x.claim, claim), x.claims + claim
        x.lead, x.leads = max(x.lead, lead), x.leads + lead
    if is_next and s.in_force[Card.EXPEDITION]:
        features.expedition[0], features.expedition[1] = x.leads, x.claims


@compiled
def _chance(good: int, faces: int, throws: int) -> float:
    """That one of the throws shows one of so many good faces."""
    return 1 - (1 - clamp(good, 0, faces) / faces) ** throws


@compiled
def is_mid_move(s: UnearthState, before: UnearthState) -> bool:
    """A card waits for its target, or a stone for its place, and nothing has been thrown."""
    is_open = s.phase in (
        Phase.TARGET_DIE,
        Phase.PLACE_STONE,
        Phase.CHOOSE_RING,
        Phase.BUILD_WONDER,
    )
    return is_open and s.rng == before.rng


@compiled
def has_luck(s: UnearthState, before: UnearthState) -> bool:
    """Every die and every draw takes a random number. The end shows the secret Ruins and tokens."""
    is_turned = s.age_has_ended != before.age_has_ended or s.removed != before.removed
    return s.rng != before.rng or is_turned or is_over(s)


VALUE_FEATURES = ValueFeatures(
    game="unearth_v0",
    version=1,
    record=Features,
    write=write,
    is_mid_move=is_mid_move,
    has_luck=has_luck,
    notes_from=("num_card_moves",),
    settings={"keep": 1, "batch_size": 512, "td_lambda": 0.8, "cancels_luck": True, "worlds": 4},
)
