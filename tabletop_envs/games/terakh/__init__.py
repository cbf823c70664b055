"""Terakh, a skirmish on triangular panels for 2 to 6. See docs/games/terakh.md."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core import Custom, Game, Integer, RulesText
from tabletop_envs.games.terakh import (
    dealt,
    deck,
    events,
    observation,
    picture,
    rules,
    text,
    text_choices,
)
from tabletop_envs.games.terakh.actions import ACTIONS, ON_TILE, VERBS
from tabletop_envs.games.terakh.changes import CHANGES
from tabletop_envs.games.terakh.check import check
from tabletop_envs.games.terakh.house import read_house
from tabletop_envs.games.terakh.layouts import read_layout
from tabletop_envs.games.terakh.positions import arrange
from tabletop_envs.games.terakh.rules_text import write_rules
from tabletop_envs.games.terakh.saving import SAVING
from tabletop_envs.games.terakh.state import MOST_ROUNDS, PANEL_TILES, TerakhState
from tabletop_envs.games.terakh.summary import SUMMARY
from tabletop_envs.games.terakh.tables import TerakhConfig, read_clans, tables_of


def configure(options: Mapping[str, Any]) -> TerakhConfig:
    seats = options["num_players"]
    tables, shapes = tables_of(options)
    return TerakhConfig(
        tables=tables,
        sections=observation.sections(seats, len(shapes)),
        action_names=ACTIONS.names[: ON_TILE.start + seats * PANEL_TILES * VERBS],
        shapes=shapes,
    )


GAME = Game(
    name="terakh_v0",
    title="Terakh",
    players=range(2, 7),
    max_steps=200_000,
    state=TerakhState,
    observation=observation.Observation,
    actions=ACTIONS,
    options={
        "layout": Custom(
            "compact",
            "'compact', 'strip', 'random' or a list of (row, column) cells",
            read_layout,
            "how the panels are joined",
            examples=("strip", "random", [[0, 0], [1, 0]], [[1, 1], [0, 0], [1, 0]]),
        ),
        "clans": Custom(
            "random",
            "'random' or a list with a clan for each seat",
            read_clans,
            "who plays which clan",
            examples=(["shade", "keeper"], ["hydra", "guardian", "shade"]),
        ),
        "max_rounds": Integer(60, 1, MOST_ROUNDS, "rounds until the most hit points win"),
        "house": Custom(
            {},
            "a mapping from rows of the combat, Idol and card tables to pairs of values",
            read_house,
            "replacements for the house-ruled numbers",
            examples=({"Elder": [0, -2], "Shade: borrow": [0, 1], "Terakh Crisis": [4, None]},),
        ),
        "changes": CHANGES,
    },
    transferable=("layout", "clans", "max_rounds", "house", "changes"),
    saving=SAVING,
    arrange=arrange,
    dealt=dealt.DEALT,
    start=rules.start,
    legal=rules.legal,
    apply=rules.apply,
    observe=observation.observe,
    score=rules.score,
    resample=deck.resample,
    reshuffle=dealt.reshuffle,
    configure=configure,
    describe=text.describe,
    summary=SUMMARY,
    check=check,
    draw=picture.draw,
    narrate=events.narrate,
    is_mid_move=events.is_mid_move,
    question=text_choices.question,
    label=text_choices.label,
    rules_text=RulesText(write_rules),
)
