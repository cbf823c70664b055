"""Terra, a geography guessing game. See docs/games/terra.md."""

from tabletop_envs.core import Game, RulesText
from tabletop_envs.games.terra import events, observation, rules, text, worlds
from tabletop_envs.games.terra.check import check
from tabletop_envs.games.terra.config import OPTIONS, configure
from tabletop_envs.games.terra.picture import draw
from tabletop_envs.games.terra.positions import arrange
from tabletop_envs.games.terra.revisions import revision_1
from tabletop_envs.games.terra.rules_text import write_rules
from tabletop_envs.games.terra.saving import SAVING
from tabletop_envs.games.terra.spots import ACTIONS
from tabletop_envs.games.terra.state import TerraState
from tabletop_envs.games.terra.summary import SUMMARY

GAME = Game(
    name="terra_v0",
    title="Terra",
    players=range(2, 7),
    max_steps=1_000,
    state=TerraState,
    observation=observation.Observation,
    actions=ACTIONS,
    options=OPTIONS,
    transferable=tuple(OPTIONS),
    held_out={"split": ("train", "test")},
    saving=SAVING,
    arrange=arrange,
    start=rules.start,
    legal=rules.legal,
    apply=rules.apply,
    observe=observation.observe,
    score=rules.score,
    resample=worlds.resample,
    configure=configure,
    revision=2,
    earlier_revisions={1: revision_1},
    describe=text.describe,
    summary=SUMMARY,
    check=check,
    draw=draw,
    narrate=events.narrate,
    question=events.question,
    label=events.label,
    rules_text=RulesText(write_rules),
)
