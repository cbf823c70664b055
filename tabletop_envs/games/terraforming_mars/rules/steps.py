"""The steps that need no decision."""

from tabletop_envs.core import EVERYONE, compiled, finish, seat_after
from tabletop_envs.games.terraforming_mars.modules import venus
from tabletop_envs.games.terraforming_mars.modules.colonies import stormcraft
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_script
from tabletop_envs.games.terraforming_mars.rules.economy import (
    add_tokens,
    change_production,
    change_rating,
    gain,
    lose,
)
from tabletop_envs.games.terraforming_mars.rules.generation import (
    next_generation,
    open_final_greeneries,
    production_phase,
    solar_phase,
)
from tabletop_envs.games.terraforming_mars.rules.opening import deal, found_corporation
from tabletop_envs.games.terraforming_mars.rules.payment import pay
from tabletop_envs.games.terraforming_mars.rules.piles import (
    deal_cards,
    dig,
    draw_card,
    draw_cards,
    move_pile,
)
from tabletop_envs.games.terraforming_mars.rules.planet import raise_oxygen, raise_temperature
from tabletop_envs.games.terraforming_mars.rules.research import (
    browse,
    check_out,
    end_draft,
    pass_packs,
    start_research,
)
from tabletop_envs.games.terraforming_mars.rules.scoring import winners
from tabletop_envs.games.terraforming_mars.rules.tiles import found_outpost, mined_metal
from tabletop_envs.games.terraforming_mars.rules.turn import end_action, open_actions
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, Zone
from tabletop_envs.games.terraforming_mars.tables import has_icon
from tabletop_envs.games.terraforming_mars.terms import (
    NO_CARD,
    NO_HEX,
    Deck,
    Op,
    Parameter,
    Perk,
    Resource,
)


@compiled
def do_card_step(s: MarsState, task: Task) -> None:
    op, what, seat, card, amount = task.step.op, task.step.what, task.seat, task.card, task.amount
    if op == Op.GAIN:
        gain(s, seat, what, amount)
    elif op == Op.SPEND and what == Resource.HEAT and stormcraft.stored_heat(s, seat):
        then(s, Op.HEAT_WITH_FLOATERS, seat, amount, card=card)
    elif op == Op.SPEND:
        gain(s, seat, what, -amount)
    elif op == Op.LOSE:
        lose(s, seat, what, amount)
    elif op == Op.PAY:
        pay(s, task)
    elif op == Op.PRODUCE:
        change_production(s, seat, what, amount)
    elif op == Op.LOSE_PRODUCTION:
        change_production(s, seat, what, -min(amount, s.players[seat].production[what]))
    elif op == Op.MINE:
        if s.cards.hex[card] != NO_HEX:
            change_production(s, seat, mined_metal(s, card), amount)
    elif op == Op.RATING:
        change_rating(s, seat, amount)
    elif op == Op.RAISE:
        _raise_parameter(s, seat, what, amount)
    elif op == Op.ADD_HERE:
        add_tokens(s, card, amount)
    elif op == Op.SPEND_HERE:
        add_tokens(s, card, -amount)
    elif op == Op.ADD_TO_PLAYED:
        add_tokens(s, s.just_played, amount)
    elif op == Op.FOUND_OUTPOST:
        found_outpost(s, seat, what)
    elif op == Op.NEXT_CARD and what == Perk.DISCOUNT:
        s.players[seat].next_discount = amount
    elif op == Op.NEXT_CARD:
        s.players[seat].next_leeway = amount
    elif op == Op.WHEN:
        then_script(s, task.step.script + (amount < what), seat, card)
    elif op != Op.REQUIRE:  # which was settled before the effect was offered
        _do_deck_step(s, task)


@compiled
def _raise_parameter(s: MarsState, seat: int, parameter: int, steps: int) -> None:
    for _ in range(steps):
        if parameter == Parameter.TEMPERATURE:
            raise_temperature(s, seat)
        elif parameter == Parameter.OXYGEN:
            raise_oxygen(s, seat)
        else:
            venus.raise_venus(s, seat)


@compiled
def _do_deck_step(s: MarsState, task: Task) -> None:
    op, what, seat, amount = task.step.op, task.step.what, task.seat, task.amount
    if op == Op.DRAW:
        draw_cards(s, seat, amount)
    elif op == Op.OPPONENTS_DRAW:
        for places in range(1, s.num_players):
            draw_cards(s, seat_after(s, seat, places), amount)
    elif op == Op.LOOK:
        deal_cards(s, seat, what, Zone.OFFER, amount)
    elif op == Op.DISCARD_OFFER:
        move_pile(s, what, Zone.OFFER + seat, Zone.DISCARDS)
    elif op == Op.BROWSE:
        browse(s, seat)
    elif op == Op.CHECK_OUT:
        check_out(s, seat)
    elif op == Op.DIG:
        dig(s, seat, what, amount)
    elif op == Op.TURN_UP:
        shown = draw_card(s, Deck.PROJECTS, Zone.DISCARDS, EVERYONE)
        if shown != NO_CARD and has_icon(shown, what):
            then_script(s, task.step.script, seat, task.card)


@compiled
def do_flow_step(s: MarsState, task: Task) -> None:
    op = task.step.op
    if op == Op.END_ACTION:
        end_action(s, task.seat)
    elif op == Op.DEAL:
        deal(s)
    elif op == Op.FOUND_CORPORATION:
        found_corporation(s, task.seat)
    elif op == Op.OPEN_ACTIONS:
        open_actions(s)
    elif op == Op.PRODUCTION_PHASE:
        production_phase(s)
    elif op == Op.SOLAR_PHASE:
        solar_phase(s)
    elif op == Op.NEXT_GENERATION:
        next_generation(s)
    elif op == Op.RESEARCH_PHASE:
        start_research(s)
    elif op == Op.LAST_ROUND:
        open_final_greeneries(s)
    elif op == Op.PASS_PACKS:
        pass_packs(s)
    elif op == Op.END_DRAFT:
        end_draft(s)
    elif op == Op.END_GAME:
        finish(s, winners(s))
