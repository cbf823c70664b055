"""The batch's compiled loops. Each works on slots `first` to `stop`, so threads can share them."""

from typing import TypeVar

from tabletop_envs.core.chance import Chance, Stream, combine, random_bits
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.compiler.primitives import LINE, clear, finish_streams, prefetch, view_as
from tabletop_envs.core.header import Header, Status, is_over
from tabletop_envs.core.records import Array, Byte, Float32
from tabletop_envs.runtime import kernels, masks, streaming
from tabletop_envs.runtime.illegal import substitute_key
from tabletop_envs.runtime.kernels import Rules
from tabletop_envs.runtime.view_keys import view_key

_Number = TypeVar("_Number", bound=float)

ALL_LEGAL = -1
_SEED_BITS = 2**63 - 1
#: About what a core's own cache holds.
_CACHED_BYTES = 2**19


class Slot(Chance):
    """A place in the batch. Its random numbers are for the agents that play there."""

    seed: int
    number: int
    #: The next game to be dealt here.
    episode: int


@compiled
def draw_seed(slot: Slot) -> int:
    """For one decision of an agent."""
    return random_bits(slot) & _SEED_BITS


@compiled
def state_at(rules: Rules, states: Array[Byte], index: int) -> Array[Byte]:
    return states[index * rules.state_size : (index + 1) * rules.state_size]


@compiled
def legal_at(rules: Rules, legal: Array[int], index: int) -> Array[int]:
    width = masks.words_for(rules.num_actions)
    return legal[index * width : (index + 1) * width]


@compiled
def _observation(rules: Rules, observations: Array[Float32], index: int) -> Array[Float32]:
    return observations[index * rules.observation_size : (index + 1) * rules.observation_size]


@compiled
def _fetch_ahead(
    rules: Rules,
    states: Array[Byte],
    observations: Array[Float32],
    index: int,
    with_row: bool,
    half: int,
) -> None:
    """A large batch outgrows the cache, and a game would wait for each line that it uses.

    The processor fetches only so many lines at once, so it is asked for half at a time.
    """
    _fetch_half(state_at(rules, states, index)[: rules.hot_size], LINE, half)
    if with_row:
        _fetch_half(_observation(rules, observations, index), streaming.SLACK, half)


@compiled
def _fetch_half(items: Array[_Number], per_line: int, half: int) -> None:
    for at in range(half * len(items) // 2, (half + 1) * len(items) // 2, per_line):
        prefetch(items[at:])


@compiled
def _deal(rules: Rules, memory: Array[Byte], slot: Slot) -> None:
    kernels.deal(rules, memory, slot.seed, slot.number, slot.episode)
    slot.rng = combine(kernels.episode_key(slot.seed, slot.number, slot.episode), Stream.AGENT)
    slot.episode += 1


@compiled
def look_at(
    rules: Rules,
    s: Header,
    legal: Array[int],
    observations: Array[Float32],
    action_masks: Array[bool],
    index: int,
) -> int:
    return _show(rules, s, legal, _observation(rules, observations, index), action_masks, index)


@compiled
def _show(
    rules: Rules,
    s: Header,
    legal: Array[int],
    observation: Array[Float32],
    action_masks: Array[bool],
    index: int,
) -> int:
    """Users get the mask, and may change it. Legality is judged by a packed copy."""
    mask = action_masks[index * rules.num_actions : (index + 1) * rules.num_actions]
    player = kernels.look(rules, s, mask, observation)
    if player == kernels.NOBODY:
        clear(observation)
    masks.pack(mask, legal_at(rules, legal, index))
    return player


@compiled
def deal(
    rules: Rules,
    states: Array[Byte],
    legal: Array[int],
    slots: Array[Slot],
    where: Array[bool],
    first: int,
    stop: int,
) -> None:
    """Nothing is legal in the new games until they have been looked at."""
    for index in range(first, stop):
        if where[index]:
            clear(legal_at(rules, legal, index))
            _deal(rules, state_at(rules, states, index), slots[index])


@compiled
def look(
    rules: Rules,
    states: Array[Byte],
    legal: Array[int],
    observations: Array[Float32],
    action_masks: Array[bool],
    players: Array[int],
    first: int,
    stop: int,
) -> None:
    for index in range(first, stop):
        s = view_as(Header, state_at(rules, states, index))
        players[index] = look_at(rules, s, legal, observations, action_masks, index)


@compiled
def first_illegal(rules: Rules, legal: Array[int], actions: Array[int], where: Array[bool]) -> int:
    for index in range(len(actions)):
        if where[index] and not masks.allows(legal_at(rules, legal, index), actions[index]):
            return index
    return ALL_LEGAL


@compiled
def substitute(rules: Rules, states: Array[Byte], legal: Array[int], actions: Array[int]) -> None:
    """Put a random legal action in the place of each illegal one."""
    for index in range(len(actions)):
        words = legal_at(rules, legal, index)
        if not masks.allows(words, actions[index]):
            s = view_as(Header, state_at(rules, states, index))
            dice = s.rng
            s.rng = substitute_key(s)
            actions[index] = masks.random_action(s, words)
            s.rng = dice


@compiled
def step(
    rules: Rules,
    states: Array[Byte],
    legal: Array[int],
    slots: Array[Slot],
    finals: Array[Byte],
    audiences: Array[Byte],
    actions: Array[int],
    where: Array[bool],
    observations: Array[Float32],
    action_masks: Array[bool],
    players: Array[int],
    rewards: Array[Float32],
    terminated: Array[bool],
    truncated: Array[bool],
    auto_reset: int,
    rewrite_all: int,
    room: Array[Float32],
    first: int,
    stop: int,
) -> None:
    """Move where asked. With `auto_reset`, a game that ends goes to `finals` and is replaced.

    Unless `room` is empty, each observation is drafted there and streamed to its row.
    """
    is_large = len(states) + 4 * len(observations) > _CACHED_BYTES
    for index in range(first, stop):
        memory = state_at(rules, states, index)
        s = view_as(Header, memory)
        paid = rewards[index * rules.num_players : (index + 1) * rules.num_players]
        terminated[index] = truncated[index] = False
        is_shown, has_next = where[index] or rewrite_all != 0, is_large and index + 1 < stop
        if has_next:
            _fetch_ahead(rules, states, observations, index + 1, is_shown and not len(room), 0)
        if where[index]:
            action = actions[index]
            if not masks.allows(legal_at(rules, legal, index), action):
                action = kernels.REFUSED
            audiences[index] = kernels.move(rules, s, action, paid)
            if is_over(s):
                truncated[index] = s.status == Status.TRUNCATED
                terminated[index] = s.status != Status.TRUNCATED
                if auto_reset:
                    state_at(rules, finals, index)[:] = memory
                    _deal(rules, memory, slots[index])
        else:
            clear(paid)
        if has_next:
            _fetch_ahead(rules, states, observations, index + 1, is_shown and not len(room), 1)
        if is_shown:
            row = _observation(rules, observations, index)
            draft = streaming.draft_of(row, room) if len(room) else row
            players[index] = _show(rules, s, legal, draft, action_masks, index)
            if len(room):
                streaming.send(draft, row)
    finish_streams()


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
        s = view_as(Header, state_at(rules, states, index))
        kernels.observe(rules, s, _observation(rules, observations, index), seats[index])


@compiled
def score(rules: Rules, states: Array[Byte], scores: Array[int], first: int, stop: int) -> None:
    for index in range(first, stop):
        s = view_as(Header, state_at(rules, states, index))
        for seat in range(rules.num_players):
            scores[index * rules.num_players + seat] = kernels.score(rules, s, seat)


@compiled
def report(
    rules: Rules,
    finals: Array[Byte],
    finished: Array[int],
    observations: Array[Float32],
    scores: Array[int],
    win_shares: Array[float],
    first: int,
    stop: int,
) -> None:
    """How the finished games ended, for each seat."""
    row = first * rules.num_players
    for index in finished[first:stop]:
        s = view_as(Header, state_at(rules, finals, index))
        for seat in range(rules.num_players):
            kernels.observe(rules, s, _observation(rules, observations, row), seat)
            scores[row] = kernels.score(rules, s, seat)
            win_shares[row] = kernels.win_share(s, seat)
            row += 1


@compiled
def random_actions(
    rules: Rules, legal: Array[int], slots: Array[Slot], actions: Array[int], first: int, stop: int
) -> None:
    for index in range(first, stop):
        actions[index] = masks.random_action(slots[index], legal_at(rules, legal, index))


@compiled
def draw_seeds(rules: Rules, slots: Array[Slot], games: Array[int], seeds: Array[int]) -> None:
    for row in range(len(games)):
        seeds[row] = draw_seed(slots[games[row]])


@compiled
def copy(
    rules: Rules,
    source_states: Array[Byte],
    source_legal: Array[int],
    indices: Array[int],
    states: Array[Byte],
    legal: Array[int],
    first: int,
    stop: int,
) -> None:
    for index in range(first, stop):
        state_at(rules, states, index)[:] = state_at(rules, source_states, indices[index])
        legal_at(rules, legal, index)[:] = legal_at(rules, source_legal, indices[index])


@compiled
def sample_worlds(
    rules: Rules,
    states: Array[Byte],
    legal: Array[int],
    seats: Array[int],
    seed: int,
    mask: Array[bool],
    first: int,
    stop: int,
) -> None:
    for index in range(first, stop):
        s = view_as(Header, state_at(rules, states, index))
        kernels.resample(rules, s, seats[index], combine(seed, index))
        if seats[index] != s.player:  # then what the mover may do was one of the secrets
            kernels.fill_mask(rules, s, mask)
            masks.pack(mask, legal_at(rules, legal, index))


@compiled
def keys(
    rules: Rules,
    states: Array[Byte],
    legal: Array[int],
    seats: Array[int],
    hashes: Array[int],
    observation: Array[Float32],
    first: int,
    stop: int,
) -> None:
    for index in range(first, stop):
        s, seat = view_as(Header, state_at(rules, states, index)), seats[index]
        key = combine(combine(seat, s.status), s.winners if is_over(s) else s.player)
        words = legal_at(rules, legal, index)
        kernels.observe(rules, s, observation, seat)
        hashes[index] = view_key(key, observation, words if seat == s.player else words[:0])


PROGRAM = Program(
    "the batch",
    deal,
    look,
    first_illegal,
    substitute,
    step,
    observe,
    score,
    report,
    random_actions,
    draw_seeds,
    copy,
    sample_worlds,
    keys,
)
