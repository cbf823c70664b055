"""Unearth, dice placement for two to four. See docs/games/unearth.md."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core import Choice, Config, Game, RulesText
from tabletop_envs.games.unearth import (
    events,
    hidden,
    observation,
    rules,
    scoring,
    text,
    text_choices,
)
from tabletop_envs.games.unearth.actions import ACTIONS
from tabletop_envs.games.unearth.changes import CHANGES, numbers_under
from tabletop_envs.games.unearth.check import check
from tabletop_envs.games.unearth.components import MOST_PLAYERS
from tabletop_envs.games.unearth.dealt import DEALT
from tabletop_envs.games.unearth.picture import draw
from tabletop_envs.games.unearth.positions import arrange
from tabletop_envs.games.unearth.rules_text import write_rules
from tabletop_envs.games.unearth.saving import SAVING
from tabletop_envs.games.unearth.state import Tables, UnearthState
from tabletop_envs.games.unearth.summary import SUMMARY

#: About as many bytes as the table takes in a state, and each player.
_HOT_SIZE = 512


def configure(options: Mapping[str, Any]) -> Config[Tables]:
    players = options["num_players"]
    tableaus = players if options["tableaus"] == "all" else 1
    tables = Tables(numbers=numbers_under(options["changes"], players))
    sections = {"players": players, "tableaus": tableaus}
    return Config(tables=tables, sections=sections, hot_size=_HOT_SIZE * (1 + players))


GAME = Game(
    name="unearth_v0",
    title="Unearth",
    players=range(2, MOST_PLAYERS + 1),
    max_steps=10_000,
    state=UnearthState,
    observation=observation.Observation,
    actions=ACTIONS,
    options={
        "tableaus": Choice(("own", "all"), "whose tableaus are observed hex by hex"),
        "changes": CHANGES,
    },
    transferable=("changes",),
    inert_options=lambda _: ["tableaus"],  # it changes only the observation
    saving=SAVING,
    arrange=arrange,
    dealt=DEALT,
    summary_lists=("named_wonders",),
    start=rules.start,
    legal=rules.legal,
    apply=rules.apply,
    observe=observation.observe,
    score=scoring.score,
    resample=hidden.resample,
    audience=hidden.audience,
    configure=configure,
    describe=text.describe,
    summary=SUMMARY,
    check=check,
    draw=draw,
    narrate=events.narrate,
    is_mid_move=events.is_mid_move,
    question=text_choices.question,
    label=text_choices.label,
    rules_text=RulesText(write_rules),
)
