"""Terraforming Mars and its expansions. See docs/games/terraforming_mars.md."""

from tabletop_envs.core import Game, RulesText
from tabletop_envs.games.terraforming_mars import (
    dealt,
    events,
    observation,
    options,
    summary,
    text,
    text_choices,
)
from tabletop_envs.games.terraforming_mars.actions import ACTIONS
from tabletop_envs.games.terraforming_mars.check import check
from tabletop_envs.games.terraforming_mars.picture import draw
from tabletop_envs.games.terraforming_mars.positions import arrange
from tabletop_envs.games.terraforming_mars.rules import interpreter, secrets
from tabletop_envs.games.terraforming_mars.rules_text import write_rules
from tabletop_envs.games.terraforming_mars.saving import SAVING
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import MAX_SEATS, Module

GAME = Game(
    name="terraforming_mars_v0",
    title="Terraforming Mars",
    players=range(1, MAX_SEATS + 1),
    max_steps=20_000,
    state=MarsState,
    observation=observation.Observation,
    actions=ACTIONS.numbered([*Module]),
    options=options.OPTIONS,
    inert_options=options.inert_options,
    transferable=("changes",),
    saving=SAVING,
    arrange=arrange,
    dealt=dealt.DEALT,
    summary_lists=summary.LISTS,
    start=interpreter.start,
    legal=interpreter.legal,
    apply=interpreter.apply,
    observe=observation.observe,
    score=interpreter.score,
    resample=secrets.resample,
    reshuffle=dealt.reshuffle,
    audience=interpreter.audience,
    configure=options.configure,
    describe=text.describe,
    summary=summary.SUMMARY,
    check=check,
    draw=draw,
    narrate=events.narrate,
    is_mid_move=events.is_mid_move,
    question=text_choices.question,
    label=text_choices.label,
    rules_text=RulesText(write_rules),
)
