"""What Turmoil lets a player do and decide."""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.actions import (
    HEX,
    LOBBY_DELEGATE,
    PARTY,
    PARTY_ACTION,
    RESERVE_DELEGATE,
    Answers,
    allow,
    allow_hexes,
    target_action,
    target_of,
)
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_script
from tabletop_envs.games.terraforming_mars.rules.forecast import is_possible
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.scripts import NO_SCRIPT
from tabletop_envs.games.terraforming_mars.state import MarsState, Task
from tabletop_envs.games.terraforming_mars.tables import PAID_DELEGATE, PARTIES
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, NO_CARD, Op, Parameter, Party, Tile


@compiled
def offer_actions(s: MarsState, seat: int, answers: Answers) -> None:
    senate = s.senate
    if senate.in_lobby[seat]:
        allow(answers, LOBBY_DELEGATE)
    if is_possible(s, seat, NO_CARD, PAID_DELEGATE):
        allow(answers, RESERVE_DELEGATE)
    script = PARTIES[senate.ruling].action
    is_open = script != NO_SCRIPT and not senate.party_action_used[seat]
    if is_open and is_possible(s, seat, NO_CARD, script):
        allow(answers, PARTY_ACTION)


@compiled
def take_action(s: MarsState, seat: int, action: int) -> None:
    """The Scientists' action can be used once a generation, and the Kelvinists' at will."""
    senate = s.senate
    if action == LOBBY_DELEGATE:
        senate.in_lobby[seat] = False
        senate.reserve[seat] += 1
        then(s, Op.DELEGATE, seat)
    elif action == RESERVE_DELEGATE:
        then_script(s, PAID_DELEGATE, seat)
    else:
        senate.party_action_used[seat] = senate.ruling == Party.SCIENTISTS
        then_script(s, PARTIES[senate.ruling].action, seat)


@compiled
def offer_answers(s: MarsState, task: Task, answers: Answers) -> None:
    op = task.step.op
    if op == Op.REMOVE_OCEAN:
        allow_hexes(answers, s.board.tiles[Tile.OCEAN] if steps_left(s, Parameter.OCEANS) else 0)
    elif op == Op.BAN_FROM:
        for owner in range(NEUTRAL + 1):
            if politics.followers(s, task.step.what, owner):
                allow(answers, target_action(s, owner))
    elif politics.allows(s, task.seat, op, task.amount):
        for party in Party:
            if _can_pick(s, op, party):
                allow(answers, PARTY[party])


@compiled
def _can_pick(s: MarsState, op: int, party: int) -> bool:
    if op == Op.RECRUIT:
        return politics.followers(s, party, NEUTRAL) > 0
    return op == Op.DELEGATE or politics.party_size(s, party) > 1


@compiled
def answer(s: MarsState, task: Task, action: int) -> None:
    op, seat = task.step.op, task.seat
    if op == Op.REMOVE_OCEAN:
        s.board.tiles[Tile.OCEAN] &= ~(1 << (action - HEX.start))
        s.board.tiles[Tile.NONE] |= 1 << (action - HEX.start)
    elif op == Op.BAN:
        then(s, Op.BAN_FROM, seat, what=action - PARTY.start, card=task.card)
    elif op == Op.BAN_FROM:
        politics.move_delegates(s, task.step.what, target_of(s, action), -1)
        politics.review(s, task.step.what, seat)
    else:
        party = action - PARTY.start
        if op == Op.RECRUIT:
            politics.move_delegates(s, party, NEUTRAL, -1)
        politics.move_delegates(s, party, seat, task.amount)
        politics.review(s, party, seat)
