"""An action as the tiles that it can reach, and the positions that it can lead to."""

from tabletop_agents.games.common import add, marked, raise_to
from tabletop_agents.games.terakh.features.survey import (
    NOWHERE,
    Balance,
    Piece,
    Position,
    Site,
    Survey,
    in_range,
    site_of,
    weigh,
)
from tabletop_envs.core import Float32, Record, compiled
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
    Verb,
    tile_of,
    verb_of,
)
from tabletop_envs.games.terakh.board import CARRIED_TO, neighbours, panel_of
from tabletop_envs.games.terakh.idols import power_of
from tabletop_envs.games.terakh.observation import Observation
from tabletop_envs.games.terakh.powers import POWERS
from tabletop_envs.games.terakh.state import MOST_MODS, PANEL_TILES, Card, Clan, Effect, Reach
from tabletop_envs.games.terakh.tables import Board, Tables


class Trial(Record):
    position: Position
    balance: Balance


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
