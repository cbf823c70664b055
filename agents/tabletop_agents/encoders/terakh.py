"""Terakh: a tile is seen by what stands on it and round it, so that every tile shares weights."""

from enum import IntEnum
from typing import Annotated

from tabletop_agents.encoder import Candidate, Encoder
from tabletop_agents.encoders.common import add, mark, marked, raise_to
from tabletop_envs.core import Array, Byte, Record, compiled, count_up
from tabletop_envs.core.records import Float32
from tabletop_envs.games.terakh.actions import (
    A_MOD,
    ANTICLOCKWISE,
    BORROWED,
    CAST,
    CLOCKWISE,
    D_MOD,
    ON_TILE,
    ORB,
    POWER,
    REVIVE,
    ROTATE,
    VERBS,
    Verb,
    tile_of,
    verb_of,
)
from tabletop_envs.games.terakh.board import CARRIED_TO, distance, neighbours, panel_of
from tabletop_envs.games.terakh.idols import power_of
from tabletop_envs.games.terakh.observation import Observation
from tabletop_envs.games.terakh.powers import POWERS
from tabletop_envs.games.terakh.state import (
    DIE,
    MOST_MODS,
    MOST_TILES,
    PANEL_TILES,
    Card,
    Clan,
    Effect,
    Phase,
    Reach,
)
from tabletop_envs.games.terakh.tables import NOT_JOINED, PORTAL, SIDES, Board, Tables

NOWHERE = -1


class Piece(IntEnum):
    """What a tile holds: the observer's units, and then any other clan's."""

    GUARD = 0
    READY = 1
    IDOL = 2
    ELDER = 3
    THEIR_GUARD = 4
    THEIR_READY = 5
    THEIR_IDOL = 6
    THEIR_ELDER = 7
    NONE = 8


class Pressure(IntEnum):
    """What one side's units do to the other side's nearest Elder."""

    NEARNESS = 0
    ADJACENT = 1
    TWO_AWAY = 2
    IDOL_NEARNESS = 3
    IDOL_IN_RANGE = 4
    #: The open sides of that Elder.
    OPENINGS = 5


class Detail(IntEnum):
    """The places in a `Site`."""

    PIECE = 0
    AROUND = len(Piece)
    RUNES = 2 * len(Piece)
    LOOSE_ORB = RUNES + 3
    A_MODS = LOOSE_ORB + 1
    D_MODS = LOOSE_ORB + 2
    PREY = LOOSE_ORB + 3
    ON_PREYS_PANEL = PREY + 4
    NEAR_PREY = PREY + 5
    BESIDE_ELDER = PREY + 6
    NEAR_ELDER = PREY + 7
    ENEMIES_NEAR = PREY + 8
    FRIENDS_NEAR = PREY + 9
    NEAR_ORB = PREY + 10
    IS_PORTAL = PREY + 11


Site = Annotated[Array[Float32], Detail.IS_PORTAL + 1]
#: The observer's pressure, and then minus the others', so that more is always better.
Balance = Annotated[Array[Float32], 2 * len(Pressure)]


class Position(Record):
    pieces: Annotated[Array[Byte], MOST_TILES]
    #: The clan whose Orb an Idol holds.
    clans: Annotated[Array[Byte], MOST_TILES]
    count: int
    units: Annotated[Array[Byte], MOST_TILES]


class Trial(Record):
    position: Position
    balance: Balance


class Survey(Record):
    position: Position
    balance: Balance
    origin: int
    elder: int
    #: By clan: its place among the players, and the tile of its Orb.
    places: Annotated[Array[int], len(Clan)]
    orbs: Annotated[Array[int], len(Clan)]
    is_known: Annotated[Array[bool], MOST_TILES]
    sites: Annotated[Array[Site], MOST_TILES]


class ActionView(Record):
    origin: Site
    #: These two have the most that any of the action's targets gives, item by item.
    target: Site
    change: Balance
    best_gain: Float32
    targets: Float32
    is_move: Float32
    is_attack: Float32
    mana: Float32


class Summary(Record):
    balance: Balance
    pieces: Annotated[Array[Float32], Piece.NONE]
    #: How many of the observer's units have an enemy beside them, and a rune under them.
    in_contact: Float32
    runes: Annotated[Array[Float32], 3]
    origin: Site
    defender: Site
    lead: Annotated[Array[Float32], DIE + 1]


@compiled
def encode(
    t: Tables,
    candidates: Array[Candidate],
    summary: Summary,
    views: Array[ActionView],
    o: Observation,
) -> int:
    board, survey = t.boards[board_number(o, t)], Survey()
    look_round(o, board, survey)
    summarise(o, board, survey, summary)
    for index, candidate in enumerate(candidates):
        action, view = candidate.action, views[index]
        if action in ON_TILE:
            candidate.kind = ON_TILE.start + verb_of(action)
            if verb_of(action) == Verb.CHOOSE:
                candidate.kind = ON_TILE.start + VERBS + max(marked(o.effect), 0)
        if len(candidates) > 1:
            describe(o, t, board, survey, action, view)
    return len(candidates)


@compiled
def board_number(o: Observation, t: Tables) -> int:
    """The board whose panels are joined as the observation says."""
    for number in range(1, t.board_count):
        fits = True
        for side in range(len(o.players) * SIDES):
            joined = marked(o.joins[side * len(o.players) : (side + 1) * len(o.players)])
            fits &= t.boards[number].joins[side // SIDES][side % SIDES] == max(joined, NOT_JOINED)
        if fits:
            return number
    return 0


@compiled
def look_round(o: Observation, board: Board, survey: Survey) -> None:
    position, tiles = survey.position, len(o.tiles)
    survey.origin = survey.elder = NOWHERE
    for tile, seen in enumerate(o.tiles):
        piece = marked(seen.unit)
        position.pieces[tile] = piece if piece >= 0 else Piece.NONE
        position.units[position.count] = tile
        position.count += piece >= 0
        survey.origin = tile if seen.is_origin else survey.origin
        survey.elder = tile if piece == Piece.ELDER else survey.elder
    for clan in Clan:
        survey.orbs[clan] = NOWHERE
    for place, player in enumerate(o.players):
        number, tile = max(marked(player.clan), 0), marked(o.orb_tiles[place * tiles :][:tiles])
        survey.places[number], survey.orbs[number] = place, tile
        if player.orb.is_held and tile != NOWHERE:
            position.clans[tile] = number
    weigh(board, position, survey.balance)


@compiled
def in_range(board: Board, origin: int, reach: int, tile: int) -> bool:
    steps = distance(board, origin, tile)
    if reach in (Reach.AT_2, Reach.AT_3):
        return steps == 2 + (reach == Reach.AT_3)
    if reach == Reach.PORTALS:
        return tile % PANEL_TILES == PORTAL
    if reach == Reach.PANEL:
        return panel_of(origin) == panel_of(tile)
    return reach == Reach.ANYWHERE or 0 < steps <= reach


@compiled
def weigh(board: Board, position: Position, balance: Array[float]) -> None:
    for elder in position.units[: position.count]:
        if position.pieces[elder] not in (Piece.ELDER, Piece.THEIR_ELDER):
            continue
        is_own = position.pieces[elder] == Piece.ELDER
        pressure, sign = balance[len(Pressure) * is_own :], -1.0 if is_own else 1.0
        for tile in neighbours(board, elder):
            pressure[Pressure.OPENINGS] += sign * (position.pieces[tile] == Piece.NONE) / 2
        for tile in position.units[: position.count]:
            piece = position.pieces[tile]
            if (piece >= Piece.THEIR_GUARD) != is_own or piece % Piece.THEIR_GUARD == Piece.ELDER:
                continue
            steps = max(distance(board, elder, tile), 1)
            pressure[Pressure.NEARNESS] += sign / steps
            pressure[Pressure.ADJACENT] += sign * (steps == 1)
            pressure[Pressure.TWO_AWAY] += sign * (steps == 2) / 2
            if piece % Piece.THEIR_GUARD == Piece.IDOL:
                clan = position.clans[tile]
                reach = Reach.PANEL if clan == Clan.SORCERESS else Reach.ADJACENT
                reach = Reach.AT_2 if clan == Clan.RANGER else reach
                pressure[Pressure.IDOL_NEARNESS] += sign / steps
                pressure[Pressure.IDOL_IN_RANGE] += sign * in_range(board, tile, reach, elder)


@compiled
def site_of(o: Observation, board: Board, survey: Survey, tile: int) -> Array[Float32]:
    site, position = survey.sites[tile], survey.position
    if survey.is_known[tile]:
        return site
    survey.is_known[tile] = True
    site[Detail.PIECE + position.pieces[tile]] = 1
    add(site[Detail.RUNES : Detail.LOOSE_ORB], o.tiles[tile].rune)
    site[Detail.LOOSE_ORB] = o.tiles[tile].has_loose_orb
    site[Detail.IS_PORTAL] = tile % PANEL_TILES == PORTAL
    for other in neighbours(board, tile):
        site[Detail.AROUND + position.pieces[other]] += 1
    for clan, where in enumerate(survey.orbs):
        orb = o.players[survey.places[clan]].orb
        if where != NOWHERE and orb.is_loose:
            site[Detail.NEAR_ORB] += 1 / (1 + distance(board, tile, where))
        elif where == tile:
            site[Detail.A_MODS], site[Detail.D_MODS] = 2 * orb.a_mods, 2 * orb.d_mods
    for other in position.units[: position.count]:
        piece, steps = position.pieces[other], distance(board, tile, other)
        if steps and piece == Piece.THEIR_ELDER:
            count_up(site[Detail.PREY : Detail.ON_PREYS_PANEL], 5 - steps)
            site[Detail.ON_PREYS_PANEL] = panel_of(tile) == panel_of(other)
            site[Detail.NEAR_PREY] = 2 / steps
        elif steps and piece == Piece.ELDER:
            site[Detail.BESIDE_ELDER], site[Detail.NEAR_ELDER] = steps == 1, 1 / steps
        elif steps:
            site[Detail.FRIENDS_NEAR - (piece >= Piece.THEIR_GUARD)] += 1 / (steps * steps)
    return site


@compiled
def summarise(o: Observation, board: Board, survey: Survey, summary: Summary) -> None:
    position = survey.position
    add(summary.balance, survey.balance, 0.5)
    for tile in position.units[: position.count]:
        summary.pieces[position.pieces[tile]] += 1 / 3
        if position.pieces[tile] < Piece.THEIR_GUARD:
            add(summary.runes, o.tiles[tile].rune)
            for other in neighbours(board, tile):
                summary.in_contact += (Piece.THEIR_GUARD <= position.pieces[other] < Piece.NONE) / 3
        if o.tiles[tile].is_target == 1:
            add(summary.defender, site_of(o, board, survey, tile))
    if survey.origin != NOWHERE:
        add(summary.origin, site_of(o, board, survey, survey.origin))
    if o.phase[Phase.ANSWER]:
        mark(summary.lead, round(o.combat.now.lead * 2 * DIE) + DIE // 2)


@compiled
def consider(board: Board, survey: Survey, trial: Trial, view: ActionView) -> None:
    """Take in one position that the action can lead to."""
    weigh(board, trial.position, trial.balance)
    add(trial.balance, survey.balance, -1.0)
    if view.is_move:
        raise_to(view.change, trial.balance)
        view.best_gain = max(view.best_gain, sum(trial.balance))
    else:
        add(view.change, trial.balance)
        view.is_move, view.best_gain = 1, sum(trial.balance)


@compiled
def try_exchange(board: Board, survey: Survey, one: int, other: int, view: ActionView) -> None:
    trial = Trial()
    trial.position = survey.position
    moved = trial.position
    moved.pieces[one], moved.pieces[other] = moved.pieces[other], moved.pieces[one]
    moved.clans[one], moved.clans[other] = moved.clans[other], moved.clans[one]
    for index, tile in enumerate(moved.units[: moved.count]):
        moved.units[index] = other if tile == one else one if tile == other else tile
    consider(board, survey, trial, view)


@compiled
def try_rotation(board: Board, survey: Survey, panel: int, turns: int, view: ActionView) -> None:
    """Two turns clockwise are one the other way."""
    trial, before = Trial(), survey.position
    trial.position = before
    for number in range(PANEL_TILES):
        trial.position.pieces[panel * PANEL_TILES + number] = Piece.NONE
    for index, tile in enumerate(before.units[: before.count]):
        if panel_of(tile) == panel:
            number = CARRIED_TO[tile % PANEL_TILES]
            goal = panel * PANEL_TILES + (CARRIED_TO[number] if turns == 2 else number)
            trial.position.units[index] = goal
            trial.position.pieces[goal] = before.pieces[tile]
            trial.position.clans[goal] = before.clans[tile]
    consider(board, survey, trial, view)


@compiled
def aim_at(
    o: Observation,
    board: Board,
    survey: Survey,
    effect: int,
    origin: int,
    tile: int,
    view: ActionView,
) -> None:
    raise_to(view.target, site_of(o, board, survey, tile))
    view.targets += 1 / MOST_MODS
    if effect in (Effect.ATTACK, Effect.ATTACK_TWICE):
        view.is_attack = 1
    elif effect in (Effect.MOVE, Effect.MOVE_PAST_UNITS, Effect.SWAP, Effect.SWAP_WITH_INKA):
        try_exchange(board, survey, max(origin, 0), tile, view)
    elif effect == Effect.ROTATE:
        try_rotation(board, survey, panel_of(tile), 1, view)
        try_rotation(board, survey, panel_of(tile), 2, view)
    elif effect in (Effect.SHOVE, Effect.STRIDE):
        for step in neighbours(board, tile):
            if survey.position.pieces[step] == Piece.NONE:
                try_exchange(board, survey, tile, step, view)


@compiled
def suits(effect: int, piece: int) -> bool:
    if effect in (Effect.ATTACK, Effect.ATTACK_TWICE):
        return Piece.THEIR_GUARD <= piece < Piece.NONE
    if effect in (Effect.SWAP_WITH_INKA, Effect.STRIDE):
        return piece <= Piece.READY or (effect == Effect.STRIDE and piece == Piece.ELDER)
    if effect == Effect.SHOVE:
        return piece in (Piece.THEIR_GUARD, Piece.THEIR_READY)
    if effect == Effect.SWAP:
        return piece != Piece.NONE
    return effect == Effect.ROTATE or (effect <= Effect.REVIVE and piece == Piece.NONE)


@compiled
def aim(
    o: Observation,
    board: Board,
    survey: Survey,
    effect: int,
    reach: int,
    origin: int,
    view: ActionView,
) -> None:
    """At all the targets in reach."""
    if reach == Reach.ADJACENT:
        for tile in neighbours(board, origin):
            if suits(effect, survey.position.pieces[tile]):
                aim_at(o, board, survey, effect, origin, tile, view)
        return
    for number in range(len(o.tiles)):
        if in_range(board, origin, reach, number) and suits(effect, survey.position.pieces[number]):
            aim_at(o, board, survey, effect, origin, number, view)


@compiled
def describe(
    o: Observation, t: Tables, board: Board, survey: Survey, action: int, view: ActionView
) -> None:
    origin = survey.origin
    if action in ON_TILE and verb_of(action) == Verb.CHOOSE:
        aim_at(o, board, survey, marked(o.effect), origin, tile_of(action), view)
    elif action in ON_TILE:
        origin = tile_of(action)
        effect = Effect.MOVE if verb_of(action) == Verb.MOVE else Effect.ATTACK
        aim(o, board, survey, effect, Reach.ADJACENT, origin, view)
        view.is_attack = verb_of(action) == Verb.ATTACK
    elif action in POWER or action in BORROWED:
        clan, number = power_of(action)
        origin, view.mana = survey.orbs[clan], t.costs[number].mana / 2
        aim(o, board, survey, POWERS[number].effect, POWERS[number].reach, max(origin, 0), view)
    elif action in (REVIVE, CAST[Card.RALLY]):
        aim(o, board, survey, Effect.REVIVE, Reach.PORTALS, 0, view)
    elif action in (CAST[Card.STRIDE], CAST[Card.SHOVE]):
        effect = Effect.STRIDE if action == CAST[Card.STRIDE] else Effect.SHOVE
        aim(o, board, survey, effect, Reach.ANYWHERE, 0, view)
    elif action == CAST[Card.QUAKE]:
        aim(o, board, survey, Effect.ROTATE, Reach.PORTALS, 0, view)
    elif action == ROTATE:
        aim_at(o, board, survey, Effect.ROTATE, origin, max(survey.elder, 0), view)
    elif action in (CLOCKWISE, ANTICLOCKWISE):
        try_rotation(board, survey, panel_of(max(origin, 0)), 1 + (action != CLOCKWISE), view)
    elif action in ORB or action in A_MOD or action in D_MOD:
        origin = survey.orbs[(action - ORB.start) % len(Clan)]
    if origin != NOWHERE:
        add(view.origin, site_of(o, board, survey, origin))


ENCODER = Encoder(
    "terakh_v0",
    encode,
    summary=Summary,
    view=ActionView,
    reads=r"phase|effect|unnamed_targets|mana|round|is_last_round|borrowed|combat|hand"
    r"|deck\.(size|hidden)|players\[\d\]\.(?!seen).*",
    kinds=ON_TILE.start + VERBS + len(Effect),
)
