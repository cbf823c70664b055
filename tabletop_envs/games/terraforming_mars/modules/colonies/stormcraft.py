"""Stormcraft Incorporated's floaters, which can be spent as heat. No change is given."""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.actions import PAY_NONE, Answers, allow
from tabletop_envs.games.terraforming_mars.content.catalog import STORMCRAFT
from tabletop_envs.games.terraforming_mars.rules.economy import add_tokens, gain
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, perk
from tabletop_envs.games.terraforming_mars.tables import CARDS
from tabletop_envs.games.terraforming_mars.terms import Currency, Perk, Resource

HEAT_PER_FLOATER = CARDS[STORMCRAFT].perks[Perk.FLOATERS_HEAT]


@compiled
def stored_heat(s: MarsState, seat: int) -> int:
    return perk(s, seat, Perk.FLOATERS_HEAT) * s.cards.tokens[STORMCRAFT]


@compiled
def offer_floaters(s: MarsState, task: Task, answers: Answers) -> None:
    """From the fewest that make up for the missing heat, to the fewest that cover all of it."""
    missing = max(0, task.amount - s.players[task.seat].stock[Resource.HEAT])
    most = min(s.cards.tokens[STORMCRAFT], _floaters_for(task.amount))
    for floaters in range(_floaters_for(missing), most + 1):
        allow(answers, PAY_NONE[Currency.FLOATERS] + floaters)


@compiled
def spend_floaters(s: MarsState, task: Task, action: int) -> None:
    floaters = action - PAY_NONE[Currency.FLOATERS]
    add_tokens(s, STORMCRAFT, -floaters)
    gain(s, task.seat, Resource.HEAT, -max(0, task.amount - floaters * HEAT_PER_FLOATER))


@compiled
def _floaters_for(heat: int) -> int:
    return (heat + HEAT_PER_FLOATER - 1) // HEAT_PER_FLOATER
