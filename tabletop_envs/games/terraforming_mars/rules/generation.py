"""From the last pass to the next generation, or to the end of the game."""

from tabletop_envs.core import clear, compiled, seat_after
from tabletop_envs.games.terraforming_mars.rules.agenda import announce, then, then_everyone
from tabletop_envs.games.terraforming_mars.rules.economy import produce
from tabletop_envs.games.terraforming_mars.rules.scoring import meets_solo_goal
from tabletop_envs.games.terraforming_mars.rules.tracks import mars_steps_left
from tabletop_envs.games.terraforming_mars.state import PLENTY, MarsState, is_solo, uses
from tabletop_envs.games.terraforming_mars.terms import Happening, Module, Op, Phase

SOLO_GENERATIONS = 14
SOLO_GENERATIONS_WITH_PRELUDES = 12


@compiled
def production_phase(s: MarsState) -> None:
    s.phase = Phase.SOLAR
    clear(s.cards.used)
    for seat in range(s.num_players):
        player = s.players[seat]
        player.has_passed = False
        player.next_discount = player.next_leeway = 0
        produce(s, seat)
        announce(s, Happening.PRODUCTION_PHASE, seat)
    then(s, Op.SOLAR_PHASE)


@compiled
def solo_generations(s: MarsState) -> int:
    return SOLO_GENERATIONS_WITH_PRELUDES if uses(s, Module.PRELUDE) else SOLO_GENERATIONS


@compiled
def is_last_generation(s: MarsState) -> bool:
    return s.generation >= solo_generations(s) if is_solo(s) else mars_steps_left(s) == 0


@compiled
def solar_phase(s: MarsState) -> None:
    if is_last_generation(s):
        then(s, Op.LAST_ROUND)
        return
    if s.variant.world_government:
        then(s, Op.WORLD_GOVERNMENT)
    if uses(s, Module.COLONIES):
        then(s, Op.COLONY_PRODUCTION)
    if uses(s, Module.TURMOIL):
        then(s, Op.TURMOIL_STEP)
    then(s, Op.NEXT_GENERATION)


@compiled
def next_generation(s: MarsState) -> None:
    s.generation = min(s.generation + 1, PLENTY)
    s.first_player = seat_after(s, s.first_player)
    for seat in range(s.num_players):
        s.players[seat].rating_raised = False
    then(s, Op.RESEARCH_PHASE)


@compiled
def open_final_greeneries(s: MarsState) -> None:
    """A solo game is won or lost before them."""
    s.phase = Phase.FINAL_GREENERIES
    s.solo_won = is_solo(s) and meets_solo_goal(s)
    then_everyone(s, Op.FINAL_GREENERY)
    then(s, Op.END_GAME)
