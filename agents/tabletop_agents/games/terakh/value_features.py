"""Terakh, as its value network sees it. Units are placed by their distances from the Elders.

A combat that the move has just begun is shown by its odds and not by its dice. The end of a turn
is shown before the next round's dice and cards.
"""

from typing import Annotated

from tabletop_agents.games.terakh.heuristic.valuation import chance_of, usual_reach
from tabletop_agents.value.features import Input, ValueFeatures
from tabletop_envs.core import (
    MAX_SEATS,
    Array,
    Byte,
    Record,
    clamp,
    compiled,
    count_up,
    has,
    is_over,
    numpy_dtype,
    seat_after,
    seats_from,
)
from tabletop_envs.core.compiler import view_as
from tabletop_envs.games.terakh.actions import END_TURN
from tabletop_envs.games.terakh.board import (
    distance,
    exchange,
    in_reach,
    is_enemy,
    is_inka,
    is_own,
    is_vacant,
    mods_of,
    neighbours,
    orb_held_on,
    panel_of,
    remove,
    stands_on_rune,
    tile_count,
)
from tabletop_envs.games.terakh.combat import attack_modifier, defence_modifier, lead
from tabletop_envs.games.terakh.rounds import place_of
from tabletop_envs.games.terakh.state import (
    DIE,
    HAND_CARDS,
    HIT_POINTS,
    MANA,
    MOST_MODS,
    MOST_TARGETS,
    PANEL_TILES,
    RUNES,
    Card,
    Clan,
    Effect,
    Phase,
    Reach,
    Rune,
    TerakhState,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import PORTAL, Board, Tables

_FARTHEST = 6
_NOWHERE = -1
_KINDS = len(Unit) - 1
ByKind = Annotated[Array[Input], _KINDS]
ByDistance = Annotated[Array[Input], _FARTHEST]
ByCard = Annotated[Array[Input], len(HAND_CARDS)]
ByMana = Annotated[Array[Input], MANA + 2]


class IdolFeatures(Record):
    mods: Annotated[Array[Input], MOST_MODS + 1]
    from_prey: ByDistance
    shares_preys_panel: Input
    #: The enemy units that are 1, 2 and 3 steps away.
    targets: Annotated[Array[Input], 3]
    is_spent: Input


class PlayerFeatures(Record):
    is_active: Input
    is_deciding: Input
    plays_later: Input
    hit_points: Annotated[Array[Input], HIT_POINTS]
    lead: Input
    late_lead: Input
    hand_size: Annotated[Array[Input], 6]
    has_wild_rune: Input
    on_rune: Annotated[Array[Input], len(RUNES)]
    units: ByKind
    a_mods: Input
    d_mods: Input
    commands_others: Input
    #: By kind of unit: how far it is from the nearest enemy Elder, its prey.
    from_prey: Annotated[Array[ByDistance], _KINDS]
    nearest_to_prey: ByDistance
    guards_at_home: Annotated[Array[Input], 2]
    on_portal: ByKind
    open_sides: Annotated[Array[Input], 3]
    elder_tile: Annotated[Array[Input], PANEL_TILES]
    #: By kind of defender: the chances of the attacks that its units could make at once.
    threats: ByKind
    best_threat: ByKind
    #: By the mana that it would take: the best chance of a blow at an Elder.
    blows: Annotated[Array[Input], MANA - 1]
    #: While it is active: the same for the blows that it has the mana for.
    blows_now: Input
    threats_now: ByKind
    nearest_orb: Annotated[Array[Input], 4]
    #: By kind of defender: the best chance of an attack after one step, and of an Idol's attack.
    threats_after_step: ByKind
    steps_now: ByKind
    idol_threats: ByKind
    #: Its Inkas by their tiles, and those that are side by side.
    inka_tiles: Annotated[Array[Input], PANEL_TILES]
    together: Input
    #: The chance of the best attack on each of its units that is not an Elder, added up.
    exposed: Input
    #: In the set-up: the fewest sides of a vacant tile that its own units do not cover.
    nest: Annotated[Array[Input], 3]
    idols: Annotated[Array[IdolFeatures], len(Clan)]


class CombatFeatures(Record):
    is_fresh: Input
    #: By kind of defender: the chance that it is beaten, as the combat stands.
    beaten: ByKind
    is_fought: ByKind
    attacker: ByKind
    lead: Annotated[Array[Input], 11]
    earlier_lead: Input
    dice: Annotated[Array[Input], 2]
    passes: Input
    is_reflected: Input
    is_peaceful: Input
    waiting: Input


class Features(Record):
    phase: Annotated[Array[Input], len(Phase)]
    effect: Annotated[Array[Input], len(Effect)]
    is_set_up: Input
    has_ended_turn: Input
    has_won: Input
    has_lost: Input
    final_lead: Input
    round: Input
    rounds_left: Annotated[Array[Input], 3]
    crises: Annotated[Array[Input], 3]
    own_mana: ByMana
    rival_mana: ByMana
    hand: ByCard
    playable: ByCard
    rivals_seen: ByCard
    #: The observer's attack, its defence, and a combat between others.
    combats: Annotated[Array[CombatFeatures], 3]
    players: Annotated[Array[PlayerFeatures], MAX_SEATS]


_SIZE = numpy_dtype(Features).itemsize


class _Values(Record):
    values: Annotated[Array[Input], _SIZE // 4]


class _Memory(Record):
    bytes: Annotated[Array[Byte], 2 * _SIZE]


class _Copy(Record):
    state: TerakhState


class _Elders(Record):
    tiles: Annotated[Array[int], MAX_SEATS]


@compiled
def write(
    s: TerakhState, before: TerakhState, action: int, t: Tables, seat: int, x: Features
) -> None:
    if action == END_TURN:
        copy, x.has_ended_turn = _Copy(), 1
        copy.state = before
        copy.state.mana = 0
        _write_position(copy.state, before, t, seat, x)
    elif is_over(s):
        x.has_won, x.has_lost = has(s.winners, seat), not has(s.winners, seat)
        x.final_lead = s.players[seat].hit_points - s.players[seat_after(s, seat)].hit_points
    else:
        _write_position(s, before, t, seat, x)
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
    """Move the players' features towards those after the attack has won, by its chance."""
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
    features, mean = view_as(Features, memory), view_as(Features, memory[size:])
    _write_position(won, s, t, seat, features)
    mean.players = x.players
    after, values = view_as(_Values, memory).values, view_as(_Values, memory[size:]).values
    for index, value in enumerate(after):
        values[index] += chance * (value - values[index])
    x.players = mean.players


@compiled
def _write_position(s: TerakhState, before: TerakhState, t: Tables, seat: int, x: Features) -> None:
    x.phase[s.phase] = x.effect[s.deed.effect] = 1
    x.is_set_up, x.round = s.round == 0, min(s.round, 40) / 16
    count_up(x.rounds_left, 3 - (t.max_rounds - s.round))
    count_up(x.own_mana if s.active == seat else x.rival_mana, s.mana)
    for public in s.deck.cards[s.deck.hidden : s.deck.size]:
        x.crises[0] += public == Card.TERAKH_CRISIS
    x.crises[1] = (t.copies[Card.TERAKH_CRISIS] - x.crises[0]) * 4 / (4 + s.deck.hidden)
    x.crises[2] = s.deck.hidden / 64
    for card, copies in enumerate(s.players[seat].hand):
        x.hand[card] = min(copies, 3)
        x.playable[card] = copies > 0 and _has_rune(s, seat, t.runes[card])
    for places in range(s.num_players):
        _write_player(s, t, seat, places, x)
    _write_units(s, t, seat, x.players)


@compiled
def _has_rune(s: TerakhState, seat: int, rune: Rune) -> bool:
    return rune == Rune.NONE or s.players[seat].has_wild_rune or stands_on_rune(s, seat, rune)


@compiled
def _write_player(
    s: TerakhState, t: Tables, observer: int, places: int, features: Features
) -> None:
    seat = seat_after(s, observer, places)
    player, x = s.players[seat], features.players[places]
    if not player.hit_points:
        return
    x.is_active, x.is_deciding = s.active == seat, s.player == seat
    x.plays_later = place_of(s, seat) > place_of(s, s.active)
    count_up(x.hit_points, player.hit_points)
    x.lead = (player.hit_points - s.players[observer].hit_points) / 2
    x.late_lead = x.lead * 4 / (4 + t.max_rounds - s.round)
    count_up(x.hand_size, sum(player.hand))
    x.has_wild_rune = player.has_wild_rune
    for rune in RUNES:
        x.on_rune[rune] = stands_on_rune(s, seat, Rune(rune))
    for card, copies in enumerate(player.seen):
        features.rivals_seen[card] += min(copies, 2) * (places > 0)


@compiled
def _write_units(s: TerakhState, t: Tables, observer: int, players: Array[PlayerFeatures]) -> None:
    board, elders = t.boards[s.board], _Elders().tiles
    for seat in range(s.num_players):
        elders[seat] = _NOWHERE
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if tile.unit == Unit.ELDER:
            elders[tile.owner] = number
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if not is_vacant(tile):
            _write_unit(s, t, elders, number, players[seats_from(s, observer, tile.owner)])
    for clan, orb in enumerate(s.orbs):
        if orb.whereabouts == Whereabouts.HELD:
            owner = s.tiles[orb.tile].owner
            x = players[seats_from(s, observer, owner)]
            x.a_mods += orb.a_mods / 2
            x.d_mods += orb.d_mods / 2
            x.commands_others += clan != s.players[owner].clan
            _write_idol(s, board, _prey(s, board, elders, orb.tile), clan, x.idols[clan])
        elif orb.whereabouts == Whereabouts.LOOSE:
            for number, tile in enumerate(s.tiles[: tile_count(s)]):
                steps = distance(board, orb.tile, number)
                if is_inka(tile) and steps < len(players[0].nearest_orb):
                    _mark_from(players[seats_from(s, observer, tile.owner)].nearest_orb, steps, 1.0)


@compiled
def _mark_from(marks: Array[Input], first: int, value: float) -> None:
    for index in range(first, len(marks)):
        marks[index] = max(marks[index], value)


@compiled
def _prey(s: TerakhState, board: Board, elders: Array[int], tile: int) -> int:
    """The tile of the nearest Elder of another clan."""
    prey = _NOWHERE
    for seat, elder in enumerate(elders[: s.num_players]):
        if seat == s.tiles[tile].owner or elder == _NOWHERE:
            continue
        if prey == _NOWHERE or distance(board, tile, elder) < distance(board, tile, prey):
            prey = elder
    return prey


@compiled
def _odds(s: TerakhState, t: Tables, attacker: int, defender: int) -> float:
    edge = attack_modifier(s, t, attacker) - defence_modifier(s, t, attacker, defender)
    return chance_of(edge)


@compiled
def _write_unit(
    s: TerakhState, t: Tables, elders: Array[int], number: int, x: PlayerFeatures
) -> None:
    board, tile = t.boards[s.board], s.tiles[number]
    kind, mana = tile.unit - Unit.GUARD, s.mana * (s.active == tile.owner)
    x.units[kind] += 0.5
    x.on_portal[kind] += number % PANEL_TILES == PORTAL
    x.inka_tiles[number % PANEL_TILES] += is_inka(tile)
    open_sides, exposure, reach = 0, 0.0, Reach.ADJACENT
    if tile.unit == Unit.IDOL:
        reach = usual_reach(s.orbs[orb_held_on(s, number)].acts_as)
    for other in in_reach(s, board, number, reach):
        if is_enemy(s.tiles[other], tile.owner):
            target, odds = s.tiles[other].unit - Unit.GUARD, _odds(s, t, number, other)
            x.threats[target] += odds
            x.best_threat[target] = max(x.best_threat[target], odds)
            x.threats_now[target] = x.best_threat[target] * (mana >= 2)
            if tile.unit == Unit.IDOL:
                x.idol_threats[target] = max(x.idol_threats[target], odds)
    for other in neighbours(board, number):
        x.together += is_own(s.tiles[other], tile.owner) / 4
        if is_enemy(s.tiles[other], tile.owner):
            exposure = max(exposure, _odds(s, t, other, number))
        elif is_vacant(s.tiles[other]):
            open_sides += 1
            _write_step(s, t, number, other, reach, x)
    x.exposed += exposure * (tile.unit != Unit.ELDER)
    if tile.unit == Unit.ELDER:
        count_up(x.open_sides, open_sides)
        x.elder_tile[number % PANEL_TILES] = 1
    elif elders[tile.owner] != _NOWHERE and distance(board, number, elders[tile.owner]) <= 2:
        x.guards_at_home[distance(board, number, elders[tile.owner]) - 1] += 0.5
    prey = _prey(s, board, elders, number)
    if prey == _NOWHERE:
        return
    steps = min(distance(board, number, prey), _FARTHEST)
    x.from_prey[kind][steps - 1] += 1
    if tile.unit != Unit.ELDER:
        _mark_from(x.nearest_to_prey, steps - 1, 1.0)
    walk = _walk_to(s, board, number, prey) if steps <= len(x.blows) else len(x.blows)
    if walk < len(x.blows):
        odds = _odds(s, t, number, prey)
        _mark_from(x.blows, walk, odds)
        x.blows_now = max(x.blows_now, odds * (max(0, mana - walk) // 2))


@compiled
def _write_step(
    s: TerakhState, t: Tables, number: int, goal: int, reach: Reach, x: PlayerFeatures
) -> None:
    """What a unit could do from a vacant tile beside it."""
    owner, uncovered = s.tiles[number].owner, 0
    for other in in_reach(s, t.boards[s.board], goal, reach if s.round else Reach.ADJACENT):
        uncovered += not is_own(s.tiles[other], owner)
        if is_enemy(s.tiles[other], owner):
            kind = s.tiles[other].unit - Unit.GUARD
            x.threats_after_step[kind] = max(x.threats_after_step[kind], _odds(s, t, number, other))
            x.steps_now[kind] = x.threats_after_step[kind] * (s.active == owner and s.mana > 2)
    if not s.round:
        _mark_from(x.nest, uncovered, 1.0)


@compiled
def _walk_to(s: TerakhState, board: Board, tile: int, goal: int) -> int:
    """The steps over vacant tiles, each nearer than the last, to stand beside the goal."""
    for steps in range(MANA):
        gap, nearer = distance(board, tile, goal), _NOWHERE
        if gap == 1:
            return steps
        for other in neighbours(board, tile):
            if is_vacant(s.tiles[other]) and distance(board, other, goal) < gap:
                nearer = other
        if nearer == _NOWHERE:
            break
        tile = nearer
    return MANA


@compiled
def _write_idol(s: TerakhState, board: Board, prey: int, clan: int, x: IdolFeatures) -> None:
    orb = s.orbs[clan]
    count_up(x.mods, mods_of(orb) + 1)
    x.is_spent = orb.is_spent
    if prey != _NOWHERE:
        x.from_prey[min(distance(board, orb.tile, prey), _FARTHEST) - 1] = 1
        x.shares_preys_panel = panel_of(prey) == panel_of(orb.tile)
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        steps = distance(board, orb.tile, number)
        if 0 < steps <= len(x.targets) and is_enemy(tile, s.tiles[orb.tile].owner):
            x.targets[steps - 1] = min(1.5, x.targets[steps - 1] * 0.5 + 1)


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
    version=1,
    record=Features,
    write=write,
    is_mid_move=is_mid_move,
    has_luck=has_luck,
    judges_endings=True,
    settings={
        "keep": 1,
        "batch_size": 768,
        "td_lambda": 0.8,
        "lead_scale": 2,
        "temperature": 0.008,
        "worlds": 6,
        "variants": [{"max_rounds": rounds} for rounds in (8, 12, 20)],
    },
)
