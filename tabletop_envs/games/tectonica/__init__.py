"""Tectonica, a dice race for two. See docs/games/tectonica.md."""

from tabletop_envs.core import Game, Integer, RulesText
from tabletop_envs.games.tectonica import events, observation, rules, text
from tabletop_envs.games.tectonica.actions import ACTIONS
from tabletop_envs.games.tectonica.check import check
from tabletop_envs.games.tectonica.config import configure
from tabletop_envs.games.tectonica.picture import draw
from tabletop_envs.games.tectonica.positions import arrange
from tabletop_envs.games.tectonica.revisions import revision_1
from tabletop_envs.games.tectonica.rules_text import write_rules
from tabletop_envs.games.tectonica.saving import SAVING
from tabletop_envs.games.tectonica.state import BOUNDARY, LONGEST_BOARD, TectonicaState
from tabletop_envs.games.tectonica.summary import SUMMARY

GAME = Game(
    name="tectonica_v0",
    title="Tectonica",
    players=range(2, 3),
    max_steps=10_000,
    state=TectonicaState,
    observation=observation.Observation,
    actions=ACTIONS,
    options={
        "middle": Integer(12, 9, LONGEST_BOARD, "spaces from a player's last line to the middle"),
        "start": Integer(4, 0, LONGEST_BOARD - BOUNDARY - 1, "where both plates start"),
    },
    revision=2,
    earlier_revisions={1: revision_1},
    saving=SAVING,
    arrange=arrange,
    start=rules.start,
    legal=rules.legal,
    apply=rules.apply,
    observe=observation.observe,
    score=rules.score,
    configure=configure,
    describe=text.describe,
    summary=SUMMARY,
    check=check,
    draw=draw,
    narrate=events.narrate,
    question=events.question,
    label=events.label,
    rules_text=RulesText(write_rules),
)
