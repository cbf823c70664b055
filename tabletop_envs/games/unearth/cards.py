"""The Delver phase."""

from tabletop_envs.core import compiled, seat_after
from tabletop_envs.games.unearth.actions import NO_MORE_CARDS
from tabletop_envs.games.unearth.claims import set_value
from tabletop_envs.games.unearth.components import DICE, Card
from tabletop_envs.games.unearth.rolls import begin_roll, held, next_roll
from tabletop_envs.games.unearth.state import HOME, Phase, UnearthState
from tabletop_envs.games.unearth.supply import kinds_in, log_card
from tabletop_envs.games.unearth.turns import complete, offer_excavation

#: What A New Discovery adds to a die, and Forlorn takes off.
SHIFT = 2
ON_ONE_DIE = 1 << Card.A_NEW_DISCOVERY | 1 << Card.LOST_IN_THE_RUINS | 1 << Card.FORLORN
OWN_DICE = (1 << DICE) - 1


@compiled
def placed_dice(s: UnearthState) -> int:
    """As a set of choices: the active player's five dice, then the next player's, and so on."""
    dice = 0
    for places in range(s.num_players):
        for number, die in enumerate(s.players[seat_after(s, s.active, places)].dice):
            dice |= (die.site != HOME) << places * DICE + number
    return dice


@compiled
def values_shown(s: UnearthState) -> int:
    """As a set of choices: bit 0 is a 1."""
    values = 0
    for player in s.players[: s.num_players]:
        for die in player.dice:
            values |= 1 << die.value
    return values >> 1


@compiled
def playable_cards(s: UnearthState) -> int:
    """A card that acts on placed dice needs at least one to act on."""
    cards = kinds_in(s.players[s.active].hand)
    if cards:
        dice = placed_dice(s)
        if not dice:
            cards &= ~(ON_ONE_DIE | 1 << Card.FORGOTTEN_SONG)
        if not dice & OWN_DICE:
            cards &= ~(1 << Card.RESTORATION)
    return cards | 1 << NO_MORE_CARDS


@compiled
def play(s: UnearthState, card: int) -> None:
    if card == NO_MORE_CARDS:
        offer_excavation(s)
        return
    player = s.players[s.active]
    player.hand[card] -= 1
    s.discards[card] += 1
    log_card(s, s.active, card, True)
    s.card = Card(card)
    match card:
        case Card.A_NEW_DISCOVERY | Card.LOST_IN_THE_RUINS | Card.FORLORN:
            s.phase = Phase.TARGET_DIE
        case Card.FORGOTTEN_SONG:
            s.phase = Phase.NAME_VALUE
        case Card.RESTORATION:
            for die in player.dice:
                die.awaits_reroll = die.site != HOME
            next_roll(s)
        case _:
            s.in_force[card] += 1


@compiled
def target(s: UnearthState, choice: int) -> None:
    """A +2 or a -2 has the limits of a roll, and gives no stone."""
    seat, number = seat_after(s, s.active, choice // DICE), choice % DICE
    if s.card == Card.LOST_IN_THE_RUINS:
        begin_roll(s, seat, number)
        return
    shift = SHIFT if s.card == Card.A_NEW_DISCOVERY else -SHIFT
    set_value(s, seat, number, held(number, s.players[seat].dice[number].value + shift))
    complete(s)


@compiled
def name_value(s: UnearthState, value: int) -> None:
    """Forgotten Song fixes which dice are re-rolled before any of them is."""
    for player in s.players[: s.num_players]:
        for die in player.dice:
            die.awaits_reroll = die.value == value
    next_roll(s)
