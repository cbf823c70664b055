"""One game of a finished run, played again from its number."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from tabletop_agents.naming import imports_code
from tabletop_envs.core import Integer, read_option
from tabletop_envs.formats import reading
from tabletop_experiments import run_folder
from tabletop_experiments.effect.dealing import DealtRound
from tabletop_experiments.effect.plan import EffectPlan
from tabletop_experiments.mistakes import is_mistake
from tabletop_experiments.replays import Replay
from tabletop_experiments.run_folder import RUN_FILE
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.forfeits import Cause, Forfeit
from tabletop_experiments.tournament.plan import GAMES, MOVE_LIMIT, SEED, Plan
from tabletop_experiments.tournament.roster import Roster, Round
from tabletop_experiments.tuning.plan import TuningPlan

#: Those whose choices depend on sampled worlds, which were corrected after release 0.1.0.
_SEARCHES = "greedy", "ismcts"


def replay_game(folder: Path | str, game: int, allow: Sequence[str] = ()) -> Replay:
    """The replay of one game of a finished tournament, by its number in `results.csv`.

    A folder cannot make this import a module: name each `module:Class` of the game in `allow`.
    """
    record = run_folder.read_run(folder)
    with reading(Path(folder, RUN_FILE)):
        plan = _plan_of(record)
    game = read_option("game", Integer(0, 0, plan.total - 1, ""), game)
    wanted = "game", "length", "score", "win", "forfeit"
    rows = results.read(Path(folder, results.FILE), wanted)
    own = [*islice((row for row in rows if row[0] == str(game)), plan.seats)]
    with reading(Path(folder, results.FILE)):
        ends = [(int(row[1]), int(row[2]), float(row[3])) for row in own]
        verdicts = {(game, int(row[1])): Forfeit(Cause(row[4]), "") for row in own if row[4]}
    games = range(game, game + 1)
    schedule = plan.schedule(games)
    seated = schedule.seated[0].tolist()
    specs = [spec if number in seated else "random" for number, spec in enumerate(plan.agents)]
    for spec in specs:
        if imports_code(spec) and spec not in allow:
            raise ValueError(
                f"this game runs the code of {spec}: if you trust it, give it with --allow"
            )
    options = plan.options | {"on_illegal": "forfeit"} if verdicts else plan.options
    try:
        roster = Roster(replace(plan, agents=specs, options=options))
    except ValueError as error:
        if not is_mistake(error):
            raise
        raise ValueError(f"{Path(folder, RUN_FILE)}: {error}") from None
    played = (DealtRound if isinstance(plan, EffectPlan) else Round)(roster, games, verdicts)
    state = played.play(keep_history=True).get_state(0)
    found = [
        (state.record.steps, *end) for end in zip(state.scores(), state.win_shares(), strict=True)
    ]
    if found != ends:
        raise ValueError(f"game {game} went differently this time. {_cause(record, specs)}")
    names = [plan.names[number] for number in seated]
    dealt = {played.plan.of: played.hands[0]} if isinstance(played, DealtRound) else {}
    return Replay.of(state, int(schedule.seed[0]), agents=names, dealt=dealt)


def _plan_of(record: dict[str, Any]) -> Plan:
    """That of the games in its results."""
    kind, settings = record["kind"], record["settings"]
    if kind not in ("tournament", "effect", "tuning") or not record["is_complete"]:
        raise ValueError("this is not a finished tournament, nor a finished run of effect or tune")
    if kind == "tuning":
        plan: Plan = TuningPlan.read(settings).confirmation(record["best"])
    else:
        plan = (EffectPlan if kind == "effect" else Plan).read(settings)
    for name, option in ("games", GAMES), ("seed", SEED), ("move_limit", MOVE_LIMIT):
        read_option(name, option, getattr(plan, name))
    agents = dict(zip(plan.names, map(str.strip, plan.agents), strict=True))
    most = min(len(agents), plan.setup().num_players)
    read_option("per_table", Integer(1, 1, most, ""), plan.per_table)
    return plan


def _cause(record: dict[str, Any], specs: list[str]) -> str:
    searches = {spec.partition(":")[0] for spec in specs}.intersection(_SEARCHES)
    if searches and record["versions"].get("tabletop-envs") == "0.1.0":
        return (
            f"Release 0.1.0 played it, where {' and '.join(sorted(searches))} sampled worlds that"
            " could contradict what the seat had seen. Run tabletop extract with that release, on"
            " this folder or on the same tournament played there again. Its replay opens here"
        )
    return (
        f"Either {RUN_FILE}, {results.FILE} or an agent has changed, or an agent has a memory or"
        " random numbers that are not from turn.rng"
    )
