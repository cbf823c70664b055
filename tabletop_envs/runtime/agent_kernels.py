"""Compiled code that decides for an agent, or that makes the worlds it decides in."""

from tabletop_envs.core.chance import Chance
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.compiler.primitives import call, view_as
from tabletop_envs.core.header import Header, is_over
from tabletop_envs.core.records import Array, Byte, Record
from tabletop_envs.runtime import kernels, masks
from tabletop_envs.runtime.kernels import Rules

#: Values of `Chooser.choose` that are not addresses.
ASKED, UNIFORM = -1, -2


class Chooser(Record):
    """A compiled form, as the addresses of its function and of its settings."""

    choose: int
    settings: int


@compiled
def choose(
    rules: Rules,
    chooser: Chooser,
    memory: Array[Byte],
    mask: Array[bool],
    seed: int,
    world: Array[Byte],
    words: Array[int],
) -> int:
    """The action in the game in `memory`. `world` and `words` are room to work in."""
    if chooser.choose == UNIFORM:
        return _any_allowed(mask, seed, words)
    world[:] = memory
    believed = view_as(Header, world)
    kernels.resample(rules, believed, believed.player, seed)
    return call(chooser.choose, believed, rules.tables, chooser.settings, mask)


@compiled
def _any_allowed(mask: Array[bool], seed: int, words: Array[int]) -> int:
    chance = Chance()
    chance.rng = seed
    masks.pack(mask, words)
    return masks.random_action(chance, words)


@compiled
def _check_mask(
    rules: Rules, memory: Array[Byte], seat: int, mask: Array[bool], legal: Array[bool]
) -> None:
    s = view_as(Header, memory)
    if is_over(s) or s.player != seat:
        raise ValueError("these turns are out of date: their games have moved on")
    kernels.fill_mask(rules, s, legal)
    offered = wrong = 0
    for action in range(len(mask)):
        offered |= mask[action]
        wrong |= mask[action] > legal[action]
    if wrong or not offered:
        raise ValueError(
            "each row of turns.action_mask must allow some of the actions that are legal now,"
            " and no others"
        )


@compiled
def resample_each(
    rules: Rules,
    states: Array[Byte],
    seats: Array[int],
    action_masks: Array[bool],
    seeds: Array[int],
    legal: Array[bool],
    first: int,
    stop: int,
) -> None:
    """Turn each state into a world that its mover could believe in."""
    size, width = rules.state_size, rules.num_actions
    for row in range(first, stop):
        memory = states[row * size : (row + 1) * size]
        mask = action_masks[row * width : (row + 1) * width]
        _check_mask(rules, memory, seats[row], mask, legal)
        kernels.resample(rules, view_as(Header, memory), seats[row], seeds[row])


@compiled
def choose_each(
    rules: Rules,
    states: Array[Byte],
    seats: Array[int],
    action_masks: Array[bool],
    seeds: Array[int],
    legal: Array[bool],
    chooser: Chooser,
    world: Array[Byte],
    words: Array[int],
    actions: Array[int],
    first: int,
    stop: int,
) -> None:
    size, width = rules.state_size, rules.num_actions
    for row in range(first, stop):
        memory = states[row * size : (row + 1) * size]
        mask = action_masks[row * width : (row + 1) * width]
        _check_mask(rules, memory, seats[row], mask, legal)
        action = choose(rules, chooser, memory, mask, seeds[row], world, words)
        if not (0 <= action < width and mask[action]) and sum(mask) < sum(legal):
            action = _any_allowed(mask, seeds[row], words)  # the caller took its choice away
        actions[row] = action


PROGRAM = Program("the loops of agents", resample_each, choose_each)
