"""Terakh, as its value network sees it.

A combat that the move has just begun is shown by its odds and not by its dice. The end of a turn
is shown before the next round's dice and cards.
"""

from typing import Annotated

from tabletop_agents.games.terakh.heuristic.valuation import chance_of
from tabletop_agents.games.terakh.value_layout import CombatFeatures, Features, Standings
from tabletop_agents.games.terakh.value_sides import strongest_rival, write_standings
from tabletop_agents.value.features import Input, ValueFeatures
from tabletop_envs.core import (
    Array,
    Byte,
    Record,
    clamp,
    compiled,
    count_up,
    has,
    is_over,
    numpy_dtype,
)
from tabletop_envs.core.compiler import view_as
from tabletop_envs.games.terakh.actions import END_TURN
from tabletop_envs.games.terakh.board import exchange, remove, stands_on_rune
from tabletop_envs.games.terakh.combat import lead
from tabletop_envs.games.terakh.state import (
    DIE,
    MOST_TARGETS,
    Card,
    Phase,
    Rune,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import Tables

_SIZE = numpy_dtype(Standings).itemsize


class _Held(Record):
    standings: Standings


class _Values(Record):
    values: Annotated[Array[Input], _SIZE // 4]


class _Memory(Record):
    bytes: Annotated[Array[Byte], 2 * _SIZE]


class _Copy(Record):
    state: TerakhState


@compiled
def write(
    s: TerakhState, before: TerakhState, action: int, t: Tables, seat: int, x: Features
) -> None:
    if action == END_TURN:
        copy, x.has_ended_turn = _Copy(), 1
        copy.state = before
        copy.state.mana = 0
        _write_position(copy.state, t, seat, x)
    elif is_over(s):
        x.has_won, x.has_lost = has(s.winners, seat), not has(s.winners, seat)
        x.final_lead = s.players[seat].hit_points - strongest_rival(s, seat)
    else:
        _write_position(s, t, seat, x)
        if s.phase == Phase.ANSWER:
            side = 0 if s.active == seat else 1 if s.tiles[s.combat.defender].owner == seat else 2
            _write_combat(s, before.phase != Phase.ANSWER, x.combats[side])
            _write_outcome(s, t, seat, _chance_to_win(s, before.phase != Phase.ANSWER), x)


@compiled
def _chance_to_win(s: TerakhState, is_fresh: bool) -> float:
    now = s.combat.now
    if is_fresh:
        return chance_of(now.attack.modifier - now.defence.modifier)
    return lead(now) > 0 and not now.is_peaceful


@compiled
def _write_outcome(s: TerakhState, t: Tables, seat: int, chance: float, x: Features) -> None:
    """Move the standings towards those after the attack has won, by its chance."""
    copy, memory, attacker, defender = _Copy(), _Memory().bytes, s.deed.origin, s.combat.defender
    copy.state = s
    won, size = copy.state, len(memory) // 2
    if chance == 0:
        return
    if s.tiles[defender].unit == Unit.ELDER:
        won.players[s.tiles[defender].owner].hit_points -= 1
    else:
        remove(won, defender)
        if s.tiles[attacker].unit != Unit.IDOL:
            exchange(won, attacker, defender)
    mean = view_as(_Held, memory[size:])
    write_standings(won, t, seat, view_as(Standings, memory))
    mean.standings = x.standings
    after, values = view_as(_Values, memory).values, view_as(_Values, memory[size:]).values
    for index, value in enumerate(after):
        values[index] += chance * (value - values[index])
    x.standings = mean.standings


@compiled
def _write_position(s: TerakhState, t: Tables, seat: int, x: Features) -> None:
    x.phase[s.phase] = x.effect[s.deed.effect] = 1
    x.is_set_up = s.round == 0
    count_up(x.rounds_left, 3 - (t.max_rounds - s.round))
    count_up(x.own_mana if s.active == seat else x.rival_mana, s.mana)
    for public in s.deck.cards[s.deck.hidden : s.deck.size]:
        x.crises[0] += public == Card.TERAKH_CRISIS
    x.crises[1] = (t.copies[Card.TERAKH_CRISIS] - x.crises[0]) * 4 / (4 + s.deck.hidden)
    x.crises[2] = s.deck.hidden / 64
    for card, copies in enumerate(s.players[seat].hand):
        x.hand[card] = min(copies, 3)
        x.playable[card] = copies > 0 and _has_rune(s, seat, t.runes[card])
    for other, player in enumerate(s.players[: s.num_players]):
        for card, copies in enumerate(player.seen):
            x.rivals_seen[card] += min(copies, 2) * (other != seat) / (s.num_players - 1)
    write_standings(s, t, seat, x.standings)


@compiled
def _has_rune(s: TerakhState, seat: int, rune: Rune) -> bool:
    return rune == Rune.NONE or s.players[seat].has_wild_rune or stands_on_rune(s, seat, rune)


@compiled
def _write_combat(s: TerakhState, is_fresh: bool, x: CombatFeatures) -> None:
    now, kind = s.combat.now, s.tiles[s.combat.defender].unit - Unit.GUARD
    x.is_fresh, x.is_fought[kind], x.waiting = is_fresh, 1, s.deed.waiting
    x.attacker[s.tiles[s.deed.origin].unit - Unit.GUARD] = 1
    x.beaten[kind] = _chance_to_win(s, is_fresh)
    if is_fresh:
        return
    x.lead[clamp(lead(now), -5, 5) + 5] = 1
    x.earlier_lead = s.combat.follows_a_card and lead(s.combat.before) > 0
    x.dice[0], x.dice[1] = now.attack.die / DIE, now.defence.die / DIE
    x.passes, x.is_reflected, x.is_peaceful = s.combat.passes, now.is_reflected, now.is_peaceful


@compiled
def is_mid_move(s: TerakhState, before: TerakhState) -> bool:
    is_open = s.phase not in (Phase.TURN, Phase.ANSWER) and s.round > 0 and before.round > 0
    return is_open and s.rng == before.rng


@compiled
def has_luck(s: TerakhState, before: TerakhState) -> bool:
    """Dice that count, a hidden card that is drawn, or a fallen player's cards."""
    for seat in range(s.num_players):
        if before.players[seat].hit_points and not s.players[seat].hit_points:
            return True
    if before.phase == Phase.TURN and s.round != before.round:
        return False
    past, earlier = s.past_combats[MOST_TARGETS - 1], before.past_combats[MOST_TARGETS - 1]
    is_fresh = s.phase == Phase.ANSWER and before.phase != Phase.ANSWER
    is_fresh &= lead(past.standing) == lead(earlier.standing) and past.round == earlier.round
    return s.deck.hidden != before.deck.hidden or (s.rng != before.rng and not is_fresh)


VALUE_FEATURES = ValueFeatures(
    game="terakh_v0",
    version=2,
    record=Features,
    write=write,
    is_mid_move=is_mid_move,
    has_luck=has_luck,
    judges_endings=True,
    games=30_000,
    settings={
        "keep": 1,
        "batch_size": 768,
        "td_lambda": 0.8,
        "lead_scale": 2,
        "temperature": 0.008,
        "worlds": 6,
        "variants": [{"max_rounds": rounds} for rounds in (7, 10, 14, 20)],
    },
)
