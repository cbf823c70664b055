"""The units of the observer and of its rivals, by what they could do to each other's Elders."""

from typing import Annotated

from tabletop_agents.games.terakh.heuristic.valuation import chance_of, usual_reach
from tabletop_agents.games.terakh.value_layout import FARTHEST, IdolFeatures, Side, Standings
from tabletop_agents.value.features import Input
from tabletop_envs.core import (
    MAX_SEATS,
    Array,
    Byte,
    Record,
    compiled,
    count_up,
    seats_from,
)
from tabletop_envs.games.terakh.board import (
    distance,
    holds,
    in_reach,
    is_inka,
    is_own,
    is_vacant,
    mods_of,
    neighbours,
    orb_held_on,
    panel_of,
    stands_on_rune,
    tile_count,
)
from tabletop_envs.games.terakh.combat import attack_modifier, defence_modifier
from tabletop_envs.games.terakh.powers import FIRST_POWER, POWERS, POWERS_END
from tabletop_envs.games.terakh.rounds import place_of
from tabletop_envs.games.terakh.state import (
    MANA,
    MOST_TILES,
    PANEL_TILES,
    RUNES,
    Effect,
    Reach,
    Rune,
    TerakhState,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import PORTAL, Board, Tables

_NOWHERE = -1
_COMBAT_MANA = 2
#: Beyond this many rounds, the end counts as far off. So games of any length look alike.
_FAR_OFF = 10
#: The most steps that leave the mana for a combat.
_LONGEST_WALK = MANA - _COMBAT_MANA
ByTile = Annotated[Array[Byte], MOST_TILES]


class _Survey(Record):
    observer: int
    #: One rival's part of the rivals' side.
    share: float
    elders: Annotated[Array[int], MAX_SEATS]
    #: By seat and tile: the mana that is left after a walk from there to that Elder's side.
    #: It is 0 where there would be too little for a combat.
    approaches: Annotated[Array[ByTile], MAX_SEATS]


class _Queue(Record):
    tiles: ByTile


@compiled
def write_standings(s: TerakhState, t: Tables, observer: int, x: Standings) -> None:
    board, survey = t.boards[s.board], _Survey()
    rivals = 0
    for seat, player in enumerate(s.players[: s.num_players]):
        survey.elders[seat] = _NOWHERE
        rivals += seat != observer and player.hit_points > 0
        count_up(x.seats[seats_from(s, observer, seat)], player.hit_points * (s.num_players > 2))
    survey.observer, survey.share = observer, 1 / max(1, rivals)
    x.own.is_out, x.rivals.is_out = not s.players[observer].hit_points, not rivals
    if x.own.is_out or x.rivals.is_out:
        return
    count_up(x.more_rivals, rivals - 1)
    x.lead = (s.players[observer].hit_points - strongest_rival(s, observer)) / 2
    x.late_lead = x.lead * max(0, _FAR_OFF - (t.max_rounds - s.round)) ** 2 / _FAR_OFF**2
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if tile.unit == Unit.ELDER and s.players[tile.owner].hit_points:
            survey.elders[tile.owner] = number
            _find_approaches(s, board, number, survey.approaches[tile.owner])
    for seat in range(s.num_players):
        if s.players[seat].hit_points:
            _write_player(s, survey, seat, _side_of(survey, seat, x))
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if not is_vacant(tile) and s.players[tile.owner].hit_points:
            _write_unit(s, t, survey, number, _side_of(survey, tile.owner, x))
            x.hunters += (rivals > 1 and _hunts_observer(s, board, survey, number)) / 8
    _write_orbs(s, t, survey, x)


@compiled
def strongest_rival(s: TerakhState, seat: int) -> int:
    """Its hit points."""
    most = 0
    for other, player in enumerate(s.players[: s.num_players]):
        most = max(most, player.hit_points * (other != seat))
    return most


@compiled
def _side_of(survey: _Survey, seat: int, x: Standings) -> Side:
    return x.own if seat == survey.observer else x.rivals


@compiled
def _share_of(survey: _Survey, seat: int) -> float:
    return 1.0 if seat == survey.observer else survey.share


@compiled
def _are_opposed(survey: _Survey, seat: int, other: int) -> bool:
    return (seat == survey.observer) != (other == survey.observer)


@compiled
def _is_target(s: TerakhState, survey: _Survey, seat: int, tile: int) -> bool:
    return not is_vacant(s.tiles[tile]) and _are_opposed(survey, seat, s.tiles[tile].owner)


@compiled
def _mana_of(s: TerakhState, seat: int) -> int:
    return s.mana * (s.active == seat)


@compiled
def _find_approaches(s: TerakhState, board: Board, elder: int, left: Array[Byte]) -> None:
    queue, head, end = _Queue().tiles, 0, 1
    queue[0], left[elder] = elder, MANA + 1
    while head < end:
        tile = queue[head]
        head += 1
        for other in neighbours(board, tile):
            if not left[other]:
                left[other] = left[tile] - 1
                if is_vacant(s.tiles[other]) and left[other] > _COMBAT_MANA:
                    queue[end] = other
                    end += 1


@compiled
def _write_player(s: TerakhState, survey: _Survey, seat: int, x: Side) -> None:
    player, share = s.players[seat], _share_of(survey, seat)
    x.is_active += s.active == seat
    x.is_deciding += s.player == seat
    x.plays_later += share * (place_of(s, seat) > place_of(s, s.active))
    x.has_wild_rune += share * player.has_wild_rune
    for point in range(player.hit_points):
        x.hit_points[point] += share
    for card in range(min(sum(player.hand), len(x.hand_size))):
        x.hand_size[card] += share
    for rune in RUNES:
        x.on_rune[rune] += share * stands_on_rune(s, seat, Rune(rune))


@compiled
def _prey(s: TerakhState, board: Board, survey: _Survey, tile: int) -> int:
    prey = _NOWHERE
    for seat, elder in enumerate(survey.elders[: s.num_players]):
        if elder == _NOWHERE or not _are_opposed(survey, seat, s.tiles[tile].owner):
            continue
        if prey == _NOWHERE or distance(board, tile, elder) < distance(board, tile, prey):
            prey = elder
    return prey


@compiled
def _hunts_observer(s: TerakhState, board: Board, survey: _Survey, tile: int) -> bool:
    owner, prey = s.tiles[tile].owner, survey.elders[survey.observer]
    if owner == survey.observer or prey == _NOWHERE:
        return False
    for seat, elder in enumerate(survey.elders[: s.num_players]):
        is_other = seat != owner and elder != _NOWHERE
        if is_other and distance(board, tile, elder) < distance(board, tile, prey):
            return False
    return True


@compiled
def _odds(s: TerakhState, t: Tables, attacker: int, defender: int) -> float:
    edge = attack_modifier(s, t, attacker) - defence_modifier(s, t, attacker, defender)
    return chance_of(edge)


@compiled
def _mark_from(marks: Array[Input], first: int, value: float) -> None:
    for index in range(first, len(marks)):
        marks[index] = max(marks[index], value)


@compiled
def _write_unit(s: TerakhState, t: Tables, survey: _Survey, number: int, x: Side) -> None:
    board, tile = t.boards[s.board], s.tiles[number]
    kind, share = tile.unit - Unit.GUARD, _share_of(survey, tile.owner)
    prey, home = _prey(s, board, survey, number), survey.elders[tile.owner]
    x.units[kind] += share / 2
    x.on_portal[kind] += share * (number % PANEL_TILES == PORTAL)
    x.inka_tiles[number % PANEL_TILES] += share * is_inka(tile)
    _write_surroundings(s, t, survey, number, x)
    if tile.unit == Unit.ELDER:
        x.elder_tile[number % PANEL_TILES] += share
    elif home != _NOWHERE and distance(board, number, home) <= len(x.guards_at_home):
        x.guards_at_home[distance(board, number, home) - 1] += share / 2
    if prey != _NOWHERE:
        steps = min(distance(board, number, prey), FARTHEST)
        x.from_prey[kind][steps - 1] += 1.0 if steps <= _LONGEST_WALK else share
        _mark_from(x.nearest_to_prey, steps - 1, 1.0 * (tile.unit != Unit.ELDER))
    if tile.unit == Unit.IDOL:
        _write_powers(s, t, survey, number, prey, x)
        return
    _write_threats(s, t, survey, number, Reach.ADJACENT, _COMBAT_MANA, x)
    if prey != _NOWHERE:
        odds, walk = _odds(s, t, number, prey), _walk(s, survey, number, prey)
        _write_blows(s, tile.owner, prey, odds, walk, _COMBAT_MANA, x)
        _write_breach(s, t, survey, number, prey, x)


@compiled
def _walk(s: TerakhState, survey: _Survey, tile: int, elder: int) -> int:
    return MANA - survey.approaches[s.tiles[elder].owner][tile]


@compiled
def _write_surroundings(s: TerakhState, t: Tables, survey: _Survey, number: int, x: Side) -> None:
    tile, open_sides, exposure = s.tiles[number], 0, 0.0
    share = _share_of(survey, tile.owner)
    for other in neighbours(t.boards[s.board], number):
        x.together += share * is_own(s.tiles[other], tile.owner) / 4
        if _is_target(s, survey, tile.owner, other):
            exposure = max(exposure, _odds(s, t, other, number))
        elif is_vacant(s.tiles[other]):
            _write_step(s, t, survey, number, other, x)
            open_sides += 1
    if tile.unit == Unit.ELDER:
        for side in range(min(open_sides, len(x.open_sides))):
            x.open_sides[side] += share
    else:
        x.exposed += exposure


@compiled
def _write_step(
    s: TerakhState, t: Tables, survey: _Survey, number: int, goal: int, x: Side
) -> None:
    """What a unit could do from a vacant tile beside it."""
    owner, uncovered, reach = s.tiles[number].owner, 0, Reach.ADJACENT
    if s.round and s.tiles[number].unit == Unit.IDOL:
        reach = usual_reach(s.orbs[orb_held_on(s, number)].acts_as)
    for other in in_reach(s, t.boards[s.board], goal, reach):
        uncovered += not is_own(s.tiles[other], owner)
        if _is_target(s, survey, owner, other):
            kind, odds = s.tiles[other].unit - Unit.GUARD, _odds(s, t, number, other)
            x.threats_after_step[kind] = max(x.threats_after_step[kind], odds)
            x.steps_now[kind] = max(x.steps_now[kind], odds * (_mana_of(s, owner) > _COMBAT_MANA))
    if not s.round:
        _mark_from(x.nest, uncovered, 1.0)


@compiled
def _write_threats(
    s: TerakhState, t: Tables, survey: _Survey, number: int, reach: Reach, mana: int, x: Side
) -> None:
    tile = s.tiles[number]
    for other in in_reach(s, t.boards[s.board], number, reach):
        if _is_target(s, survey, tile.owner, other):
            kind, odds = s.tiles[other].unit - Unit.GUARD, _odds(s, t, number, other)
            x.best_threat[kind] = max(x.best_threat[kind], odds)
            x.threats_now[kind] = max(x.threats_now[kind], odds * (_mana_of(s, tile.owner) >= mana))
            if tile.unit == Unit.IDOL:
                x.idol_threats[kind] = max(x.idol_threats[kind], odds)
            else:
                x.threats[kind] += odds


@compiled
def _write_powers(
    s: TerakhState, t: Tables, survey: _Survey, number: int, prey: int, x: Side
) -> None:
    """The attacks on one target that an Idol has the Mods for."""
    board, orb = t.boards[s.board], s.orbs[orb_held_on(s, number)]
    for index in range(FIRST_POWER[orb.acts_as], POWERS_END[orb.acts_as]):
        power, cost = POWERS[index], t.costs[index]
        is_attack = power.effect in (Effect.ATTACK, Effect.ATTACK_TWICE) and power.targets == 1
        if not is_attack or cost.mods > mods_of(orb):
            continue
        _write_threats(s, t, survey, number, power.reach, cost.mana, x)
        if prey != _NOWHERE:
            odds, walk = _odds(s, t, number, prey), _walk(s, survey, number, prey)
            if power.effect == Effect.ATTACK_TWICE:
                odds *= 2 - odds
            if power.reach != Reach.ADJACENT:
                walk = _steps_into_range(s, board, number, prey, power.reach)
            _write_blows(s, s.tiles[number].owner, prey, odds, walk, cost.mana, x)


@compiled
def _steps_into_range(s: TerakhState, board: Board, tile: int, prey: int, reach: Reach) -> int:
    """Up to two. Further off, it is a whole turn's mana."""
    if _covers(board, tile, prey, reach):
        return 0
    steps = MANA
    for first in neighbours(board, tile):
        if is_vacant(s.tiles[first]):
            if _covers(board, first, prey, reach):
                return 1
            for second in neighbours(board, first):
                if is_vacant(s.tiles[second]) and _covers(board, second, prey, reach):
                    steps = 2
    return steps


@compiled
def _covers(board: Board, tile: int, target: int, reach: Reach) -> bool:
    if reach == Reach.PANEL:
        return panel_of(tile) == panel_of(target)
    return reach == Reach.ANYWHERE or distance(board, tile, target) == 2 + (reach == Reach.AT_3)


@compiled
def _write_blows(
    s: TerakhState, seat: int, prey: int, odds: float, walk: int, mana_each: int, x: Side
) -> None:
    if walk + mana_each > MANA:
        return
    _mark_from(x.blows, max(0, walk + mana_each - _COMBAT_MANA), odds)
    x.pressure += odds * ((MANA - walk) // mana_each) / 2
    hit_points = s.players[s.tiles[prey].owner].hit_points
    for when in range(2):
        blows = max(0, (_mana_of(s, seat) if when else MANA) - walk) // mana_each
        x.wounds[when] = max(x.wounds[when], odds * blows)
        if blows >= hit_points:
            fatal = 1 - (1 - odds) ** blows if hit_points == 1 else odds**hit_points
            x.fatal[when] = max(x.fatal[when], 2 * fatal)


@compiled
def _write_breach(
    s: TerakhState, t: Tables, survey: _Survey, number: int, prey: int, x: Side
) -> None:
    """A unit that beats a guard takes its place beside the Elder."""
    board, owner = t.boards[s.board], s.tiles[number].owner
    for guard in neighbours(board, prey):
        if distance(board, number, guard) == 1 and _is_target(s, survey, owner, guard):
            odds = 4 * _odds(s, t, number, guard) * _odds(s, t, number, prey)
            x.breach[0] = max(x.breach[0], odds)
            x.breach[1] = max(x.breach[1], odds * (_mana_of(s, owner) >= 2 * _COMBAT_MANA))


@compiled
def _write_orbs(s: TerakhState, t: Tables, survey: _Survey, x: Standings) -> None:
    board = t.boards[s.board]
    for seat, player in enumerate(s.players[: s.num_players]):
        orb = s.orbs[player.clan]
        if orb.whereabouts == Whereabouts.HELD:
            holder = s.tiles[orb.tile].owner
            side, share = _side_of(survey, holder, x), _share_of(survey, holder)
            side.a_mods += share * orb.a_mods / 2
            side.d_mods += share * orb.d_mods / 2
            _write_idol(s, board, survey, player.clan, side.idols[player.clan])
            if not holds(s, seat, orb) and _are_opposed(survey, seat, holder):
                side.commands_others += 1
                _write_treason(s, t, survey, seat, side)
        elif orb.whereabouts == Whereabouts.LOOSE:
            for number, tile in enumerate(s.tiles[: tile_count(s)]):
                if is_inka(tile):
                    marks = _side_of(survey, tile.owner, x).nearest_orb
                    _mark_from(marks, distance(board, orb.tile, number), 1.0)


@compiled
def _write_treason(s: TerakhState, t: Tables, survey: _Survey, seat: int, x: Side) -> None:
    """The Inkas of this seat are commanded by the other side."""
    elder = survey.elders[seat]
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if elder != _NOWHERE and is_inka(tile) and tile.owner == seat:
            blows = survey.approaches[seat][number] // _COMBAT_MANA
            x.treason = max(x.treason, blows * _odds(s, t, number, elder))


@compiled
def _write_idol(s: TerakhState, board: Board, survey: _Survey, clan: int, x: IdolFeatures) -> None:
    orb = s.orbs[clan]
    owner, prey = s.tiles[orb.tile].owner, _prey(s, board, survey, orb.tile)
    share = _share_of(survey, owner)
    for mod in range(mods_of(orb) + 1):
        x.mods[mod] = share
    x.a_mods, x.is_spent = share * orb.a_mods / 2, share * orb.is_spent
    if prey != _NOWHERE:
        steps = min(distance(board, orb.tile, prey), FARTHEST)
        x.from_prey[steps - 1] = 1.0 if steps <= _LONGEST_WALK else share
        x.shares_preys_panel = panel_of(prey) == panel_of(orb.tile)
    for other in in_reach(s, board, orb.tile, Reach.UP_TO_3):
        if _is_target(s, survey, owner, other):
            steps = distance(board, orb.tile, other)
            x.targets[steps - 1] = min(1.5, x.targets[steps - 1] * 0.5 + 1)
