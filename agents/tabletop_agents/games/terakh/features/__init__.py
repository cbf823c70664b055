"""Terakh: a tile is seen by what stands on it and round it, so that every tile shares weights."""

from typing import Annotated

from tabletop_agents.encoder import Encoder, LegalAction
from tabletop_agents.games.common import add, mark, marked
from tabletop_agents.games.terakh.features.actions import ActionView, describe
from tabletop_agents.games.terakh.features.survey import (
    NOWHERE,
    Balance,
    Piece,
    Site,
    Survey,
    board_number,
    look_round,
    site_of,
)
from tabletop_envs.core import Array, Float32, Record, compiled
from tabletop_envs.games.terakh.actions import ACTIONS, ON_TILE, VERBS, Verb, verb_of
from tabletop_envs.games.terakh.board import neighbours
from tabletop_envs.games.terakh.observation import Observation
from tabletop_envs.games.terakh.state import DIE, Effect, Phase
from tabletop_envs.games.terakh.tables import Board, Tables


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
    candidates: Array[LegalAction],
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


ENCODER = Encoder(
    "terakh_v0",
    encode,
    summary=Summary,
    view=ActionView,
    reads=r"phase|effect|unnamed_targets|mana|round|is_last_round|borrowed|combat|hand"
    r"|deck\.(size|hidden)|players\[\d\]\.(?!seen).*",
    kinds=(
        *ACTIONS.names[: ON_TILE.start],
        *(f"{verb.name.lower()} tile" for verb in Verb),
        *(f"choose tile for {effect.name.lower()}" for effect in Effect),
    ),
)
