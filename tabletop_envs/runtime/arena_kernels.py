"""The arena's compiled loop. It takes answers, and plays the agents that have a compiled form."""

from typing import Annotated

from tabletop_envs.core.chance import Stream, combine
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.compiler.primitives import call, clear, view_as
from tabletop_envs.core.header import MAX_SEATS, Header, is_over
from tabletop_envs.core.records import Array, Byte, Float32, Record
from tabletop_envs.runtime import kernels, masks
from tabletop_envs.runtime.agent import DECISIONS_AT_ONCE
from tabletop_envs.runtime.agent_kernels import ASKED, UNIFORM, Chooser, choose
from tabletop_envs.runtime.batch_kernels import Slot, draw_seed, legal_at, look_at, state_at
from tabletop_envs.runtime.kernels import Rules
from tabletop_envs.runtime.schedule import OPEN

#: What a game waits for, other than an agent or an `OPEN` seat: this loop, with an answer or
#: without one, then the recorders, and then nothing.
ANSWERED, DUE, ENDED, OVER = range(OPEN - 4, OPEN)
#: A compiled function's decision is taken to last as long as this many uniform ones.
_COST = 64


class Player(Record):
    chooser: Chooser
    #: Whether it is an `ObservingForm`.
    observes: int


class Progress(Record):
    """What the arena keeps beside a game."""

    seated: Annotated[Array[int], MAX_SEATS]
    moves: Annotated[Array[int], MAX_SEATS]
    #: The number of the agent that must be asked, or one of the values above.
    waits_for: int
    #: The pending decision: its seat and its seed, and then the answer and who saw it.
    player: int
    seed: int
    action: int
    audience: int
    #: At an open seat, only that seat's return. At the end, all of it.
    outcome: kernels.Outcome


@compiled
def pair(rules: Rules, slots: Array[Slot], rotations: Array[int]) -> None:
    """Games of one deal give their agents other numbers in each rotation."""
    for index, slot in enumerate(slots):
        slot.rng = combine(combine(slot.seed, Stream.AGENT), rotations[index])


@compiled
def _take_answer(
    rules: Rules, s: Header, game: Progress, legal: Array[int], paid: Array[Float32]
) -> None:
    if masks.allows(legal, game.action):
        game.moves[s.player] += 1
    else:
        game.action = kernels.REFUSED
    game.audience = kernels.move(rules, s, game.action, paid)


@compiled
def _choose_by_sight(
    rules: Rules,
    chooser: Chooser,
    s: Header,
    mask: Array[bool],
    seed: int,
    floats: Array[Float32],
    integers: Array[int],
) -> int:
    seen, room = floats[: rules.observation_size], floats[rules.observation_size :]
    kernels.observe(rules, s, seen, s.player)
    return call(chooser.choose, rules, chooser.settings, seen, mask, seed, room, integers)


@compiled
def play_on(
    rules: Rules,
    players: Array[Player],
    states: Array[Byte],
    legal: Array[int],
    slots: Array[Slot],
    progress: Array[Progress],
    observations: Array[Float32],
    action_masks: Array[bool],
    world: Array[Byte],
    mask: Array[bool],
    words: Array[int],
    paid: Array[Float32],
    floats: Array[Float32],
    integers: Array[int],
    first: int,
    stop: int,
) -> int:
    """Play each game until it ends or must wait. Gives how many games it had no time for."""
    budget = DECISIONS_AT_ONCE * _COST
    for index in range(first, stop):
        game, slot = progress[index], slots[index]
        if game.waits_for > DUE:
            continue
        memory = state_at(rules, states, index)
        s = view_as(Header, memory)
        if game.waits_for == ANSWERED:
            _take_answer(rules, s, game, legal_at(rules, legal, index), paid)
        game.waits_for = DUE
        clear(legal_at(rules, legal, index))
        while not is_over(s) and game.seated[s.player] != OPEN:
            if budget <= 0:
                return stop - index
            game.seed, player = draw_seed(slot), players[game.seated[s.player]]
            chooser = player.chooser
            if chooser.choose == ASKED:
                break
            kernels.fill_mask(rules, s, mask)
            if player.observes:
                action = _choose_by_sight(rules, chooser, s, mask, game.seed, floats, integers)
            else:
                action = choose(rules, chooser, memory, mask, game.seed, world, words)
            if not (0 <= action < len(mask) and mask[action]):
                raise ValueError("an agent's compiled form chose an action that is not legal")
            game.moves[s.player] += 1
            kernels.advance(rules, s, action)
            budget -= 1 if chooser.choose == UNIFORM else _COST
        if is_over(s):
            game.waits_for = ENDED
            kernels.assess(rules, s, game.outcome)
        else:
            game.player = look_at(rules, s, legal, observations, action_masks, index)
            game.waits_for = game.seated[s.player]
            if game.waits_for == OPEN:
                game.outcome.returns[s.player] = kernels.returned(rules, s, s.player)
    return 0


PROGRAM = Program("the arena", pair, play_on)
