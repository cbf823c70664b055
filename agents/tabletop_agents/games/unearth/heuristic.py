"""Unearth: weigh each roll and card by the Ruin that it may win and the stone that it may bring."""

from tabletop_agents.heuristic import Heuristic
from tabletop_envs.core import Array, Record, compiled, has, lowest_bit, popcount, seat_after
from tabletop_envs.games.unearth import cards, claims, rolls, scoring, tableau, turns
from tabletop_envs.games.unearth.actions import FIRST_ACTION, NO_MORE_CARDS, TOKEN, Throw
from tabletop_envs.games.unearth.components import (
    D6,
    D8,
    DICE,
    FACES,
    LESSER,
    SIZES,
    Card,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import INNER_HEXES, NEIGHBOURS, SIDES
from tabletop_envs.games.unearth.rings import RINGS, Ring
from tabletop_envs.games.unearth.state import (
    HOME,
    SITES,
    Content,
    Contest,
    Phase,
    Tables,
    UnearthState,
)

#: Below any value, whatever the settings.
WORST = -1e100
CENOTAPH_VALUE, MEMORIAL_VALUE = 5.0, 9.0
#: The points that a Wonder's power brings, and the stones of one colour that come, per Ruin left.
POWER_PER_RUIN, STONES_PER_RUIN = 0.1, 0.25
#: A ring is worth this part of one that has one more stone.
RING_DISCOUNT = 0.55
#: A ring of one colour keeps more choices open.
ONE_COLOUR_BONUS = 0.5
#: A stone for one's own Temple, on the scale of `hex_gain`.
TEMPLE_STONE = 3.0
#: The pips after which a leading 4 is as likely to have been beaten as not.
PIPS_TO_BE_BEATEN = 7.0
#: With this few Ruins left, cards are no longer saved.
ENDGAME_RUINS = 3


class Settings(Record):
    #: A stone, in points.
    stone: float
    #: A Delver card in hand. One is played on dice only if it gains more.
    card: float
    #: A point for an opponent, where one's own is worth 1.
    rivalry: float
    #: A Ruin's promise of later points, on top of what it scores now.
    ruin: float


@compiled
def choose(s: UnearthState, t: Tables, w: Settings, mask: Array[bool]) -> int:
    first = FIRST_ACTION[s.phase]
    best, action = WORST, first
    for choice, is_legal in enumerate(mask[first:]):
        if is_legal:
            value = choice_value(s, w, choice)
            if value > best:
                best, action = value, first + choice
    return action


@compiled
def choice_value(s: UnearthState, w: Settings, choice: int) -> float:
    match s.phase:
        case Phase.PLAY_CARD:
            return 0.0 if choice == NO_MORE_CARDS else card_gain(s, w, choice)
        case Phase.TARGET_DIE:
            return target_gain(s, w, s.card, choice)
        case Phase.NAME_VALUE:
            return song_gain(s, w, choice + 1)
        case Phase.LIFT_DIE:
            return lift_gain(s, w, choice)
        case Phase.EXCAVATE:
            die = turns.free_die(s.players[s.player], choice // SITES)
            return roll_gain(s, w, s.player, die, choice % SITES, True)
        case Phase.EXPEDITION_DIE:
            return roll_gain(
                s, w, s.player, turns.free_die(s.players[s.player], choice), HOME, True
            )
        case Phase.THROW_AGAIN:
            site, is_excavation = rolls.rolled_die(s).site, s.roll.is_excavation
            if choice == Throw.KEEP:
                return throw_gain(s, w, s.player, s.roll.die, site, s.roll.throw, is_excavation)
            return roll_gain(s, w, s.player, s.roll.die, site, is_excavation)
        case Phase.EXPEDITION_SITE:
            return throw_gain(s, w, s.player, s.roll.die, choice, s.roll.throw, True)
        case Phase.MODIFY:
            return result_gain(s, w, s.player, s.roll.die, rolls.rolled_die(s).site, choice + 1)
        case Phase.TAKE_STONE:
            return colour_gain(s, choice)
        case Phase.PLACE_STONE:
            return hex_gain(s, choice, s.roll.stone)
        case Phase.BUILD_WONDER:
            return wonder_value(s, tableau.chosen_ring(s), choice)
        case Phase.TAKE_RUIN:
            return ruin_value(s, w, s.player, choice)
    return choice  # Always excavate again; any ring will do.


# Ruins. Every value and gain is in points for the player who decides.


@compiled
def ruins_left(s: UnearthState) -> int:
    return popcount(s.ruins_deck) + popcount(claims.open_sites(s))


@compiled
def share(s: UnearthState, w: Settings, seat: int) -> float:
    return 1.0 if seat == s.player else -w.rivalry / (s.num_players - 1)


@compiled
def ruin_value(s: UnearthState, w: Settings, seat: int, ruin: int) -> float:
    player = s.players[seat]
    ruins = scoring.ruins_of(player) if seat == s.player else player.claimed
    return share(s, w, seat) * (
        scoring.gain_of(s.numbers, ruins, ruin) + w.ruin * (s.ruins_deck > 0)
    )


@compiled
def site_value(s: UnearthState, w: Settings, site: int, seat: int, die: int, value: int) -> float:
    """Were this die to show `value` there, or be away if that is 0."""
    contest, top, cards_drawn = Contest(), 0, 0.0
    for owner, player in enumerate(s.players[: s.num_players]):
        for number, other in enumerate(player.dice):
            shown = value if (owner, number) == (seat, die) else other.value * (other.site == site)
            if shown:
                contest.total += shown
                contest.strengths[owner] += claims.strength(number, shown)
                top = max(top, shown)
    leader, ruin = claims.leader(contest), s.sites[site].ruin
    for owner, player in enumerate(s.players[: s.num_players]):
        for number, other in enumerate(player.dice):
            is_there = value > 0 if (owner, number) == (seat, die) else other.site == site
            cards_drawn += is_there * (owner != leader) * share(s, w, owner)
    if leader == claims.NOBODY:
        return w.card * cards_drawn
    missing = max(s.numbers.claim_values[ruin] - contest.total, 0)
    holds: float = (top / (D8 + 1)) ** (missing / PIPS_TO_BE_BEATEN)
    return holds * ruin_value(s, w, leader, ruin) + w.card * cards_drawn


@compiled
def change_gain(s: UnearthState, w: Settings, seat: int, die: int, site: int, value: int) -> float:
    now = s.players[seat].dice[die]
    before = site_value(s, w, site, seat, die, now.value * (now.site == site))
    return site_value(s, w, site, seat, die, value) - before


# Rolls


@compiled
def result_gain(s: UnearthState, w: Settings, seat: int, die: int, site: int, value: int) -> float:
    gain = change_gain(s, w, seat, die, site, value)
    if value <= rolls.HIGHEST_FOR_A_STONE and sum(s.sites[site].stones) + sum(s.bag):
        gain += share(s, w, seat) * stone_value(s, w, seat, site)
    return gain


@compiled
def throw_gain(
    s: UnearthState, w: Settings, seat: int, die: int, site: int, throw: int, is_excavation: bool
) -> float:
    """If its owner makes the best of it. A die at home may go to any Ruin."""
    best, sign = WORST, 1 if seat == s.player else -1
    sites = claims.open_sites(s) if site == HOME else 1 << site
    for place in range(SITES):
        if has(sites, place):
            results = rolls.results_of(s, seat, die, place, throw, is_excavation)
            while results:
                best = max(
                    best, sign * result_gain(s, w, seat, die, place, lowest_bit(results) + 1)
                )
                results &= results - 1
    return sign * best


@compiled
def roll_gain(
    s: UnearthState, w: Settings, seat: int, die: int, site: int, is_excavation: bool
) -> float:
    gain = 0.0
    for throw in range(1, FACES[die] + 1):
        gain += throw_gain(s, w, seat, die, site, throw, is_excavation)
    return gain / FACES[die]


@compiled
def best_roll_gain(s: UnearthState, w: Settings, die: int) -> float:
    best = WORST
    for site in range(SITES):
        if has(claims.open_sites(s), site):
            best = max(best, roll_gain(s, w, s.player, die, site, True))
    return best


@compiled
def lift_gain(s: UnearthState, w: Settings, die: int) -> float:
    home = s.players[s.player].dice[die].site
    loss, best = -change_gain(s, w, s.player, die, home, 0), WORST
    for site in range(SITES):
        if has(claims.open_sites(s), site):
            best = max(best, roll_gain(s, w, s.player, die, site, True) - loss * (site != home))
    return best


@compiled
def best_free_faces(s: UnearthState, w: Settings) -> int:
    """The faces of the free die that promises most, or 0 if none is free."""
    player, best, faces = s.players[s.player], WORST, 0
    for size in range(SIZES):
        if has(turns.free_sizes(player), size):
            die = turns.free_die(player, size)
            gain = best_roll_gain(s, w, die)
            if gain > best:
                best, faces = gain, FACES[die]
    return faces


# Cards


@compiled
def target_gain(s: UnearthState, w: Settings, card: int, choice: int) -> float:
    seat, number = seat_after(s, s.player, choice // DICE), choice % DICE
    die = s.players[seat].dice[number]
    if card == Card.LOST_IN_THE_RUINS:
        return roll_gain(s, w, seat, number, die.site, False)
    shift = cards.SHIFT if card == Card.A_NEW_DISCOVERY else -cards.SHIFT
    return change_gain(s, w, seat, number, die.site, rolls.held(number, die.value + shift))


@compiled
def song_gain(s: UnearthState, w: Settings, value: int) -> float:
    gain = 0.0
    for seat, player in enumerate(s.players[: s.num_players]):
        for number, die in enumerate(player.dice):
            if die.value == value:
                gain += roll_gain(s, w, seat, number, die.site, False)
    return gain


@compiled
def card_gain(s: UnearthState, w: Settings, card: int) -> float:
    """Above 0 if the card should be played now. Those that help the excavation come last."""
    price = w.card if ruins_left(s) > ENDGAME_RUINS else 0.0
    dice, gain = cards.placed_dice(s), 0.0
    match card:
        case Card.A_NEW_DISCOVERY | Card.LOST_IN_THE_RUINS | Card.FORLORN:
            for choice in range(s.num_players * DICE):
                if has(dice, choice):
                    gain = max(gain, target_gain(s, w, card, choice))
        case Card.FORGOTTEN_SONG:
            for value in range(1, D8 + 1):
                gain = max(gain, song_gain(s, w, value))
        case Card.RESTORATION:
            for number in range(DICE):
                if has(dice, number):
                    gain += target_gain(s, w, Card.LOST_IN_THE_RUINS, number)
        case _:
            return 1e-6 if helps_excavation(s, w, card) else -1.0
    return gain - price - 1e-6


@compiled
def helps_excavation(s: UnearthState, w: Settings, card: int) -> bool:
    if card == Card.BAND_OF_DELVERS:
        return True
    if s.in_force[card]:
        return False
    if card == Card.EXPEDITION:
        return popcount(claims.open_sites(s)) > 1
    return card != Card.ANCESTRAL_CLAIM or best_free_faces(s, w) >= D6


# Stones and Wonders


@compiled
def stone_value(s: UnearthState, w: Settings, seat: int, site: int) -> float:
    """More if it closes a ring, or if the Ruin has the colour of a ring in one colour."""
    stones = s.players[seat].tableau
    missing = SIDES - RINGS[stones.fullest_ring].size
    if missing > ruins_left(s) + 1:
        return 0.0
    in_colour = 0
    for colour in Stone:
        in_colour = max(
            in_colour, stones.fullest_of_colour[colour] * (s.sites[site].stones[colour] > 0)
        )
    return w.stone * (1 + (missing == 1) / 2 + 2 * (in_colour / (SIDES - 1)) ** 2)


@compiled
def wonder_value(s: UnearthState, ring: Ring, wonder: int) -> float:
    if wonder == TOKEN:
        return scoring.mean_token(s.numbers, tableau.token_for(s, ring))
    if wonder == Wonder.BLACKENED_CENOTAPH:
        return CENOTAPH_VALUE + s.numbers.wonder_points[wonder]
    if wonder == Wonder.CRUMBLING_MEMORIAL:
        return MEMORIAL_VALUE + s.numbers.wonder_points[wonder]
    points = scoring.points_of(s.numbers, wonder, s.players[s.player].tableau.stones)
    grows = Wonder.TEMPLE_OF_FLAMES <= wonder <= Wonder.FOUNTAIN_OF_REFLECTION
    if wonder in (Wonder.TOMB_OF_THE_LAST_AGE, Wonder.PALACE_OF_RELICS):
        return points
    return points + ruins_left(s) * (STONES_PER_RUIN if grows else POWER_PER_RUIN)


@compiled
def ring_value(s: UnearthState, ring: Ring) -> float:
    """The best Wonder that it can still make, less for each stone that is missing."""
    if not ring.size:
        return 0.0
    best, wonders = wonder_value(s, ring, TOKEN), ring.wonders & s.display
    while wonders:
        best = max(best, wonder_value(s, ring, lowest_bit(wonders)))
        wonders &= wonders - 1
    best += ring.is_one_colour * ONE_COLOUR_BONUS
    # The right colours may not come, but any six make a Lesser Wonder.
    lesser = scoring.mean_token(s.numbers, LESSER)
    hope = lesser + (best - lesser) * ring.size / SIDES
    return hope * RING_DISCOUNT ** (SIDES - ring.size)


@compiled
def hex_gain(s: UnearthState, spot: int, colour: int) -> float:
    """Values are squared, so that one full ring counts for more than several thin ones."""
    stones = s.players[s.player].tableau
    gain = -(ring_value(s, RINGS[tableau.open_ring(stones, spot)]) ** 2)
    for centre in NEIGHBOURS[spot]:
        if centre < INNER_HEXES and stones.hexes[centre] == Content.EMPTY:
            ring = RINGS[stones.rings[centre]]
            gain += ring_value(s, RINGS[ring.plus[colour]]) ** 2 - ring_value(s, ring) ** 2
    return gain


@compiled
def colour_gain(s: UnearthState, colour: int) -> float:
    """On its best hex, and for a Temple of its colour."""
    player, best = s.players[s.player], 0.0
    for spot in tableau.hexes_on_offer(player.tableau):
        best = max(best, hex_gain(s, spot, colour))
    return best + has(player.wonders, Wonder.TEMPLE_OF_FLAMES + colour) * TEMPLE_STONE


HEURISTIC = Heuristic(
    "unearth_v0",
    choose,
    Settings,
    search={"stages": 2, "scale": 6},
    stone=1.4,
    card=0.5,
    rivalry=1.0,
    ruin=1.0,
)
