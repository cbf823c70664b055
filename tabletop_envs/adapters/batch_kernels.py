"""The batch's compiled loops. Each works on slots `first` to `stop`, so threads can share them."""

from tabletop_envs.core import kernels
from tabletop_envs.core.chance import Chance, Stream, combine, random_bits
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.compiler.primitives import clear, view_as
from tabletop_envs.core.header import Header, Status, is_over
from tabletop_envs.core.kernels import Rules
from tabletop_envs.core.records import Array, Byte, Float32

ALL_LEGAL = -1
_SEED_BITS = 2**63 - 1


class Slot(Chance):
    """A place in the batch. Its random numbers are for the agents that play there."""

    seed: int
    number: int
    #: The next game to be dealt here.
    episode: int


@compiled
def _state(rules: Rules, states: Array[Byte], index: int) -> Array[Byte]:
    return states[index * rules.state_size : (index + 1) * rules.state_size]


@compiled
def _mask(rules: Rules, masks: Array[bool], index: int) -> Array[bool]:
    return masks[index * rules.num_actions : (index + 1) * rules.num_actions]


@compiled
def _observation(rules: Rules, observations: Array[Float32], index: int) -> Array[Float32]:
    return observations[index * rules.observation_size : (index + 1) * rules.observation_size]


@compiled
def _deal(rules: Rules, memory: Array[Byte], slot: Slot) -> None:
    kernels.deal(rules, memory, slot.seed, slot.number, slot.episode)
    slot.rng = combine(kernels.episode_key(slot.seed, slot.number, slot.episode), Stream.AGENT)
    slot.episode += 1


@compiled
def deal(rules: Rules, states: Array[Byte], slots: Array[Slot], first: int, stop: int) -> None:
    for index in range(first, stop):
        _deal(rules, _state(rules, states, index), slots[index])


@compiled
def look(
    rules: Rules,
    states: Array[Byte],
    masks: Array[bool],
    observations: Array[Float32],
    players: Array[int],
    first: int,
    stop: int,
) -> None:
    for index in range(first, stop):
        s = view_as(Header, _state(rules, states, index))
        mask, observation = _mask(rules, masks, index), _observation(rules, observations, index)
        players[index] = kernels.look(rules, s, mask, observation)


@compiled
def first_illegal(rules: Rules, masks: Array[bool], actions: Array[int], where: Array[bool]) -> int:
    for index in range(len(actions)):
        if where[index] and not kernels.is_legal(_mask(rules, masks, index), actions[index]):
            return index
    return ALL_LEGAL


@compiled
def step(
    rules: Rules,
    states: Array[Byte],
    masks: Array[bool],
    slots: Array[Slot],
    finals: Array[Byte],
    audiences: Array[Byte],
    actions: Array[int],
    where: Array[bool],
    observations: Array[Float32],
    players: Array[int],
    rewards: Array[Float32],
    terminated: Array[bool],
    truncated: Array[bool],
    rewrite_all: int,
    first: int,
    stop: int,
) -> None:
    """Move where asked. A game that ends is copied to `finals`, and the next one is dealt."""
    for index in range(first, stop):
        memory, mask = _state(rules, states, index), _mask(rules, masks, index)
        s = view_as(Header, memory)
        paid = rewards[index * rules.num_players : (index + 1) * rules.num_players]
        terminated[index] = truncated[index] = False
        if where[index]:
            audiences[index] = kernels.move(rules, s, mask, actions[index], paid)
            if is_over(s):
                truncated[index] = s.status == Status.TRUNCATED
                terminated[index] = s.status != Status.TRUNCATED
                _state(rules, finals, index)[:] = memory
                _deal(rules, memory, slots[index])
            kernels.fill_mask(rules, s, mask)
        else:
            clear(paid)
        if where[index] or rewrite_all:
            players[index] = s.player
            kernels.observe(rules, s, _observation(rules, observations, index), s.player)


@compiled
def observe(
    rules: Rules,
    states: Array[Byte],
    seats: Array[int],
    observations: Array[Float32],
    first: int,
    stop: int,
) -> None:
    for index in range(first, stop):
        s = view_as(Header, _state(rules, states, index))
        kernels.observe(rules, s, _observation(rules, observations, index), seats[index])


@compiled
def report(
    rules: Rules,
    finals: Array[Byte],
    finished: Array[int],
    observations: Array[Float32],
    scores: Array[int],
    win_shares: Array[float],
) -> None:
    """How the finished games ended, for each seat."""
    row = 0
    for index in finished:
        s = view_as(Header, _state(rules, finals, index))
        for seat in range(rules.num_players):
            kernels.observe(rules, s, _observation(rules, observations, row), seat)
            scores[row] = kernels.score(rules, s, seat)
            win_shares[row] = kernels.win_share(s, seat)
            row += 1


@compiled
def random_actions(
    rules: Rules, masks: Array[bool], slots: Array[Slot], actions: Array[int], first: int, stop: int
) -> None:
    for index in range(first, stop):
        actions[index] = kernels.random_action(slots[index], _mask(rules, masks, index))


@compiled
def draw_seeds(slots: Array[Slot], games: Array[int], seeds: Array[int]) -> None:
    for row in range(len(games)):
        seeds[row] = random_bits(slots[games[row]]) & _SEED_BITS


PROGRAM = Program(
    "the batch", deal, look, first_illegal, step, observe, report, random_actions, draw_seeds
)
