"""Compile games and their agents now, rather than at first use."""

import time

import tabletop_envs as te
from tabletop_agents import bundle_of, encoder, inputs
from tabletop_agents.networks import compiled_scorer, gradients
from tabletop_agents.search import greedy, root, tree
from tabletop_agents.value import luck
from tabletop_agents.value import program as value
from tabletop_envs.core import CompiledSummary
from tabletop_envs.core.compiler import cache_folder, current_mode
from tabletop_envs.runtime import PROGRAMS, find_game
from tabletop_experiments.commands.common import Parser, Report, add_games
from tabletop_experiments.tournament import lines


def declare(parser: Parser) -> None:
    add_games(parser)


def run(games: list[str]) -> Report:
    names, seconds = games or te.games(), {}
    programs = PROGRAMS + [part.PROGRAM for part in (greedy, root, tree, value, inputs, encoder)]
    programs += luck.PROGRAM, compiled_scorer.PROGRAM, gradients.PROGRAM, lines.PROGRAM
    for game in map(find_game, names):
        programs += game.program, game.reshuffling
        programs += game.summary.programs if isinstance(game.summary, CompiledSummary) else ()
    for bundle in map(bundle_of, names):
        parts = bundle.heuristic, bundle.evaluator, bundle.features, bundle.value_features
        programs += [part.program for part in parts if part]
    for program in programs:
        started = time.perf_counter()
        program.load(current_mode())
        seconds[program.name] = round(time.perf_counter() - started, 2)
    text = f"Ready: {', '.join(names)}. Compiled code is kept in {cache_folder()}"
    return Report(text, {"games": names, "seconds": seconds, "cache": str(cache_folder())})
