"""What is the same in every game: dealing, a move with its rewards, a seat's view.

These are compiled once for all games. They reach a game's rules through `Rules`.
"""

import math
from typing import Annotated

from tabletop_envs.core.chance import Stream, combine
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.compiler.primitives import (
    address_of,
    call,
    clear,
    popcount,
    view_as,
)
from tabletop_envs.core.header import EVERYONE, MAX_SEATS, Header, Status, is_over
from tabletop_envs.core.records import Array, Byte, Float32, Record

MAX_SECTIONS = 16
#: `State.player` once the game is over.
NOBODY = -1
#: Stands for an action that is not legal.
REFUSED = -1


class Rules(Record):
    """One game with its options: addresses, and sizes. Never stored or sent to another process."""

    start: int
    legal: int
    apply: int
    observe: int
    score: int
    known_score: int
    resample: int
    audience: int
    tables: int
    extents: Annotated[Array[int], 2 * MAX_SECTIONS]
    state_size: int
    hot_size: int
    observation_size: int
    num_actions: int
    num_players: int
    max_steps: int
    pays_score: bool


class Outcome(Record):
    """A game as it stands, by seat."""

    returns: Annotated[Array[float], MAX_SEATS]
    win_shares: Annotated[Array[float], MAX_SEATS]
    scores: Annotated[Array[int], MAX_SEATS]


class BySeat(Record):
    values: Annotated[Array[float], MAX_SEATS]


@compiled
def episode_key(seed: int, slot: int, episode: int) -> int:
    return combine(combine(seed, slot), episode)


@compiled
def deal(rules: Rules, memory: Array[Byte], seed: int, slot: int, episode: int) -> None:
    clear(memory)
    s = view_as(Header, memory)
    s.rng = combine(episode_key(seed, slot, episode), Stream.GAME)
    s.num_players = rules.num_players
    call(rules.start, s, rules.tables)
    for seat in range(rules.num_players):
        s.opening_scores[seat] = call(rules.known_score, s, rules.tables, seat)


@compiled
def fill_mask(rules: Rules, s: Header, mask: Array[bool]) -> None:
    clear(mask)
    if not is_over(s):
        call(rules.legal, s, rules.tables, mask)


@compiled
def observe(rules: Rules, s: Header, observation: Array[Float32], seat: int) -> None:
    clear(observation)
    call(rules.observe, s, rules.tables, seat, address_of(observation), address_of(rules.extents))


@compiled
def resample(rules: Rules, s: Header, seat: int, seed: int) -> None:
    s.rng = combine(seed, Stream.WORLD)
    call(rules.resample, s, rules.tables, seat)


@compiled
def score(rules: Rules, s: Header, seat: int) -> int:
    return call(rules.score, s, rules.tables, seat)


@compiled
def lead_among(points: Array[float], seat: int) -> float:
    """A seat's points less its best rival's. Without a rival, it is the points."""
    rival = -math.inf if len(points) > 1 else 0.0
    for other, theirs in enumerate(points):
        if other != seat:
            rival = max(rival, theirs)
    return points[seat] - rival


@compiled
def lead(rules: Rules, s: Header, seat: int) -> float:
    """By the scores as they stand."""
    scores = BySeat().values[: rules.num_players]
    for each in range(rules.num_players):
        scores[each] = score(rules, s, each)
    return lead_among(scores, seat)


@compiled
def win_share(s: Header, seat: int) -> float:
    return 1 / popcount(s.winners) if s.winners >> seat & 1 else 0.0


@compiled
def result(s: Header, seat: int) -> float:
    """The reward for how the game ended. With several seats these sum to zero."""
    if s.status == Status.RUNNING or s.status == Status.TRUNCATED:
        return 0.0
    if s.num_players == 1:
        return 1.0 if s.winners else -1.0
    if not s.winners:
        return 0.0
    if not s.winners >> seat & 1:
        return -1 / (s.num_players - 1)
    winners = popcount(s.winners)
    return (s.num_players - winners) / ((s.num_players - 1) * winners)


@compiled
def returned(rules: Rules, s: Header, seat: int) -> float:
    """All the rewards that a seat has had so far."""
    if not rules.pays_score:
        return result(s, seat)
    gained = call(rules.known_score, s, rules.tables, seat) - s.opening_scores[seat]
    return gained + (result(s, seat) if s.status == Status.FORFEITED else 0.0)


@compiled
def advance(rules: Rules, s: Header, action: int) -> None:
    """Carry out an action that is known to be legal."""
    call(rules.apply, s, rules.tables, action)
    s.steps += 1
    if s.steps >= rules.max_steps and not is_over(s):
        s.status = Status.TRUNCATED


@compiled
def move(rules: Rules, s: Header, action: int, paid: Array[Float32]) -> int:
    """Take a legal action, or `REFUSED` to forfeit. Gives the seats that saw the action."""
    for seat in range(rules.num_players):
        paid[seat] = -returned(rules, s, seat) if rules.pays_score else 0
    audience = 1 << s.player
    if action == REFUSED:
        s.status = Status.FORFEITED
        s.winners = (1 << s.num_players) - 1 - audience
    else:
        audience |= call(rules.audience, s, rules.tables, action)
        advance(rules, s, action)
    if rules.pays_score or is_over(s):
        for seat in range(rules.num_players):
            paid[seat] += returned(rules, s, seat)
    return audience & EVERYONE


@compiled
def move_if_legal(
    rules: Rules, s: Header, mask: Array[bool], paid: Array[Float32], action: int
) -> int:
    """As `move`, or gives `REFUSED`. Being one call, no other thread can move in between."""
    fill_mask(rules, s, mask)
    return move(rules, s, action, paid) if 0 <= action < len(mask) and mask[action] else REFUSED


@compiled
def look(rules: Rules, s: Header, mask: Array[bool], observation: Array[Float32]) -> int:
    """The pending decision. Gives the seat that makes it."""
    fill_mask(rules, s, mask)
    if is_over(s):
        return NOBODY
    observe(rules, s, observation, s.player)
    return s.player


@compiled
def deal_and_look(
    rules: Rules,
    memory: Array[Byte],
    mask: Array[bool],
    observation: Array[Float32],
    seed: int,
    episode: int,
) -> int:
    deal(rules, memory, seed, 0, episode)
    return look(rules, view_as(Header, memory), mask, observation)


@compiled
def move_and_look(
    rules: Rules,
    s: Header,
    mask: Array[bool],
    observation: Array[Float32],
    paid: Array[Float32],
    action: int,
) -> int:
    """A legal move in one call from Python. Gives `(next seat + 1) << MAX_SEATS | audience`."""
    if not (0 <= action < len(mask) and mask[action]):
        return REFUSED
    audience = move(rules, s, action, paid)
    return (look(rules, s, mask, observation) + 1) << MAX_SEATS | audience


@compiled
def assess(rules: Rules, s: Header, outcome: Outcome) -> None:
    for seat in range(rules.num_players):
        outcome.returns[seat] = returned(rules, s, seat)
        outcome.win_shares[seat] = win_share(s, seat)
        outcome.scores[seat] = score(rules, s, seat)


#: These are short, and keep the GIL, so that threads that share a game never see half a move.
PROGRAM = Program(
    "the core",
    *(deal, fill_mask, observe, resample, move, move_if_legal, look, assess),
    *(deal_and_look, move_and_look),
    keeps_gil=True,
)
