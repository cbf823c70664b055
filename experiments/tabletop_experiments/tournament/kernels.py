"""The compiled loop of a tournament. It plays `random` and `heuristic` seats by itself.

It draws the same numbers as those agents do when they are asked from Python, so a game is the
same either way.
"""

from typing import Annotated

from tabletop_envs.core import MAX_SEATS, Array, Byte, Chance, Header, Record, compiled, is_over
from tabletop_envs.core.chance import Stream, combine, random_bits
from tabletop_envs.core.compiler import Program
from tabletop_envs.core.compiler.primitives import call, view_as
from tabletop_envs.core.records import Float32
from tabletop_envs.runtime import kernels as core
from tabletop_envs.runtime.kernels import Rules
from tabletop_envs.runtime.masks import pack, random_action

#: Values of `Chooser.choose` that are not addresses.
ASKED, RANDOM = -1, -2
_SEED_BITS = 2**63 - 1


class Chooser(Record):
    """How an agent decides: the addresses of a heuristic and of its settings."""

    choose: int
    settings: int


class Table(Chance):
    """What goes with one game. Its random numbers are the agents'."""

    seed: int
    rotation: int
    agents: Annotated[Array[int], MAX_SEATS]
    moves: Annotated[Array[int], MAX_SEATS]
    #: The pending decision: its seat or `NOBODY`, its seed, and then the answer and who saw it.
    player: int
    turn_seed: int
    action: int
    audience: int
    outcome: core.Outcome


@compiled
def _state(rules: Rules, states: Array[Byte], game: int) -> Array[Byte]:
    return states[game * rules.state_size : (game + 1) * rules.state_size]


@compiled
def deal(rules: Rules, states: Array[Byte], tables: Array[Table]) -> None:
    for game, table in enumerate(tables):
        core.deal(rules, _state(rules, states, game), table.seed, 0, 0)
        table.rng = combine(combine(table.seed, Stream.AGENT), table.rotation)


@compiled
def play_on(
    rules: Rules,
    choosers: Array[Chooser],
    states: Array[Byte],
    tables: Array[Table],
    games: Array[int],
    world: Array[Byte],
    mask: Array[bool],
    words: Array[int],
) -> None:
    """Play each of `games` to its end, or until an agent must be asked. The rest is scratch."""
    chance = Chance()
    for game in games:
        memory, table = _state(rules, states, game), tables[game]
        s = view_as(Header, memory)
        while not is_over(s):
            table.turn_seed = random_bits(table) & _SEED_BITS
            chooser = choosers[table.agents[s.player]]
            if chooser.choose == ASKED:
                break
            core.fill_mask(rules, s, mask)
            if chooser.choose == RANDOM:
                chance.rng = table.turn_seed
                pack(mask, words)
                action = random_action(chance, words)
            else:
                world[:] = memory
                believed = view_as(Header, world)
                core.resample(rules, believed, s.player, table.turn_seed)
                action = call(chooser.choose, believed, rules.tables, chooser.settings, mask)
                if not (0 <= action < len(mask) and mask[action]):
                    raise ValueError("the game's heuristic chose an action that is not legal")
            table.moves[s.player] += 1
            core.advance(rules, s, action)
        table.player = core.NOBODY if is_over(s) else s.player
        if is_over(s):
            core.assess(rules, s, table.outcome)


@compiled
def show(
    rules: Rules,
    states: Array[Byte],
    games: Array[int],
    masks: Array[bool],
    observations: Array[Float32],
) -> None:
    width, size = rules.num_actions, rules.observation_size
    for row, game in enumerate(games):
        s = view_as(Header, _state(rules, states, game))
        mask = masks[row * width : (row + 1) * width]
        core.look(rules, s, mask, observations[row * size : (row + 1) * size])


@compiled
def answer(
    rules: Rules, states: Array[Byte], tables: Array[Table], games: Array[int], paid: Array[Float32]
) -> None:
    """Take each table's action, which is legal or else `REFUSED`."""
    for game in games:
        s, table = view_as(Header, _state(rules, states, game)), tables[game]
        table.moves[s.player] += table.action != core.REFUSED
        table.audience = core.move(rules, s, table.action, paid)


PROGRAM = Program("the tournament", deal, play_on, show, answer)
