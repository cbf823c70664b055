"""From the Delver phase to the excavations, and on to the next player."""

from tabletop_envs.core import clear, compiled, seat_after
from tabletop_envs.games.unearth.actions import END_TURN, ONCE_MORE
from tabletop_envs.games.unearth.claims import check_claims, open_sites, send_home
from tabletop_envs.games.unearth.components import SIZE_OF, SIZES, Card
from tabletop_envs.games.unearth.state import HOME, SITES, Phase, Player, UnearthState


@compiled
def begin_turn(s: UnearthState, seat: int) -> None:
    """What is left of the last turn's cards lapses."""
    s.player = s.active = seat
    s.phase = Phase.PLAY_CARD
    clear(s.in_force)


@compiled
def free_sizes(player: Player) -> int:
    sizes = 0
    for number, die in enumerate(player.dice):
        sizes |= (die.site == HOME) << SIZE_OF[number]
    return sizes


@compiled
def free_die(player: Player, size: int) -> int:
    for number, die in enumerate(player.dice):
        if die.site == HOME and SIZE_OF[number] == size:
            return number
    raise ValueError("no die of that size is free")


@compiled
def offer_excavation(s: UnearthState) -> None:
    """With no free die, first lift one. With Expedition, the Ruin is chosen after the throw."""
    if not free_sizes(s.players[s.active]):
        s.phase = Phase.LIFT_DIE
    elif s.in_force[Card.EXPEDITION]:
        s.phase = Phase.EXPEDITION_DIE
    else:
        s.phase = Phase.EXCAVATE


@compiled
def lift(s: UnearthState, die: int) -> None:
    send_home(s, s.active, die)
    offer_excavation(s)


@compiled
def excavations(s: UnearthState) -> int:
    """Any free die on any Ruin."""
    choices, sizes, sites = 0, free_sizes(s.players[s.active]), open_sites(s)
    for size in range(SIZES):
        choices |= (sizes >> size & 1) * sites << size * SITES
    return choices


@compiled
def complete(s: UnearthState) -> None:
    """Claims are checked once an excavation or a card is complete."""
    s.player = s.active
    s.phase = Phase.EXCAVATE_AGAIN if s.roll.is_excavation else Phase.PLAY_CARD
    clear(s.roll)
    check_claims(s)


@compiled
def ways_to_go_on(s: UnearthState) -> int:
    return 1 << END_TURN | (s.in_force[Card.BAND_OF_DELVERS] > 0) << ONCE_MORE


@compiled
def go_on(s: UnearthState, choice: int) -> None:
    if choice == ONCE_MORE:
        s.in_force[Card.BAND_OF_DELVERS] -= 1
        offer_excavation(s)
    else:
        begin_turn(s, seat_after(s, s.active))
