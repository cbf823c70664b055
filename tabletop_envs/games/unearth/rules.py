"""The set-up, and the way from one decision to the next."""

from tabletop_envs.core import Array, below, compiled, is_over, lowest_bit, popcount
from tabletop_envs.games.unearth import cards, rolls, tableau, turns
from tabletop_envs.games.unearth.actions import FIRST_ACTION, PLACE
from tabletop_envs.games.unearth.claims import open_sites, turn_up
from tabletop_envs.games.unearth.components import (
    ALL_RUINS,
    STONES_PER_COLOUR,
    TOKEN_COPIES,
    EndOfAge,
    Stone,
)
from tabletop_envs.games.unearth.grid import CENTRE
from tabletop_envs.games.unearth.state import HOME, NO_RUIN, SITES, Phase, Tables, UnearthState
from tabletop_envs.games.unearth.supply import draw_cards, kinds_in, pick

OPENING_HAND = 2
EXTRA_WONDERS = 2
REMOVED, REMOVED_FOR_TWO = 5, 10
SITES_FOR_TWO = 4
NOT_FORCED = -1


@compiled
def start(s: UnearthState, t: Tables) -> None:
    s.numbers = t.numbers
    for colour in Stone:
        s.bag[colour] = STONES_PER_COLOUR
    for kind, copies in enumerate(TOKEN_COPIES):
        s.tokens[kind] = copies
    s.deck = s.numbers.copies
    s.ruins_deck = ALL_RUINS
    for player in s.players[: s.num_players]:
        player.deck_limit = s.deck
    for seat, player in enumerate(s.players[: s.num_players]):
        draw_cards(s, seat, OPENING_HAND)
        player.dealt = pick(s, s.ruins_deck)
        s.ruins_deck ^= player.dealt
        for die in player.dice:
            die.site = HOME
    s.removed = pick(s, s.ruins_deck, REMOVED_FOR_TWO if s.num_players == 2 else REMOVED)
    s.ruins_deck ^= s.removed
    s.end_of_age = EndOfAge(below(s, len(EndOfAge)))
    for number, site in enumerate(s.sites):
        site.ruin = NO_RUIN
        if number < (SITES_FOR_TWO if s.num_players == 2 else SITES):
            turn_up(s, site)
    s.display = pick(s, s.numbers.wonders, s.num_players + EXTRA_WONDERS)
    turns.begin_turn(s, below(s, s.num_players))


@compiled
def choices(s: UnearthState) -> int:
    """The set of legal choices, in any phase but the placing of a stone."""
    match s.phase:
        case Phase.PLAY_CARD:
            return cards.playable_cards(s)
        case Phase.TARGET_DIE:
            return cards.placed_dice(s)
        case Phase.NAME_VALUE:
            return cards.values_shown(s)
        case Phase.LIFT_DIE:
            return cards.OWN_DICE
        case Phase.EXCAVATE:
            return turns.excavations(s)
        case Phase.EXPEDITION_DIE:
            return turns.free_sizes(s.players[s.player])
        case Phase.EXCAVATE_AGAIN:
            return turns.ways_to_go_on(s)
        case Phase.THROW_AGAIN:
            return rolls.ways_to_throw(s)
        case Phase.EXPEDITION_SITE:
            return open_sites(s)
        case Phase.MODIFY:
            return rolls.results(s)
        case Phase.TAKE_STONE:
            return kinds_in(rolls.stones_on_offer(s))
        case Phase.CHOOSE_RING:
            return tableau.closed_rings(s)
        case Phase.BUILD_WONDER:
            return tableau.wonders_on_offer(s)
    return s.removed


@compiled
def carry_out(s: UnearthState, choice: int) -> None:
    match s.phase:
        case Phase.PLAY_CARD:
            cards.play(s, choice)
        case Phase.TARGET_DIE:
            cards.target(s, choice)
        case Phase.NAME_VALUE:
            cards.name_value(s, choice + 1)
        case Phase.LIFT_DIE:
            turns.lift(s, choice)
        case Phase.EXCAVATE:
            rolls.excavate(s, choice // SITES, choice % SITES)
        case Phase.EXPEDITION_DIE:
            rolls.excavate(s, choice, HOME)
        case Phase.EXCAVATE_AGAIN:
            turns.go_on(s, choice)
        case Phase.THROW_AGAIN:
            rolls.throw_again(s, choice)
        case Phase.EXPEDITION_SITE:
            rolls.choose_site(s, choice)
        case Phase.MODIFY:
            rolls.settle(s, choice + 1)
        case Phase.TAKE_STONE:
            rolls.take_stone(s, choice)
        case Phase.PLACE_STONE:
            tableau.place_stone(s, choice)
        case Phase.CHOOSE_RING:
            tableau.choose_ring(s, choice)
        case Phase.BUILD_WONDER:
            tableau.build(s, choice)
        case Phase.TAKE_RUIN:
            tableau.take_ruin(s, choice)


@compiled
def forced_choice(s: UnearthState) -> int:
    """The only choice, if public facts leave just one. Whoever holds a card is asked."""
    player = s.players[s.player]
    if s.phase == Phase.PLACE_STONE:
        return NOT_FORCED if any(player.tableau.stones) else CENTRE
    if s.phase == Phase.PLAY_CARD and sum(player.hand) > 0:
        return NOT_FORCED
    legal_choices = choices(s)
    return lowest_bit(legal_choices) if popcount(legal_choices) == 1 else NOT_FORCED


@compiled
def legal(s: UnearthState, t: Tables, mask: Array[bool]) -> None:
    if s.phase == Phase.PLACE_STONE:
        for spot in tableau.hexes_on_offer(s.players[s.player].tableau):
            mask[PLACE[spot]] = True
        return
    first, left = FIRST_ACTION[s.phase], choices(s)
    while left:
        mask[first + lowest_bit(left)] = True
        left &= left - 1


@compiled
def apply(s: UnearthState, t: Tables, action: int) -> None:
    choice = action - FIRST_ACTION[s.phase]
    while choice != NOT_FORCED:
        carry_out(s, choice)
        choice = NOT_FORCED if is_over(s) else forced_choice(s)
