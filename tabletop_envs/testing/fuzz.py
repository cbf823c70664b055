"""Edited positions are refused, or else play to their end.

`python -m tabletop_envs.testing.fuzz GAME --positions N` tries many, with bounds checks on.
"""

import argparse
import contextlib
import contextvars
import json
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from random import Random
from typing import Any

from tqdm import tqdm

from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.runtime.agent import Agent
from tabletop_envs.runtime.opponents import AgentLike, as_agent
from tabletop_envs.runtime.state import State, load_state, new_game
from tabletop_envs.testing.edits import edit_record, edit_saved
from tabletop_envs.testing.sampling import random_options, random_play

#: Those that cannot play a game, or some of its options, sit those out.
BUILT_IN = ("random", "greedy", "heuristic", "ismcts:8", "ppo", "champion", "champion:4", "perfect")
#: Edits that are tried on one position. Each that is accepted stays.
_TRIES = 12
_PER_GAME = 10
_DECISIONS_TOLD = 12


def fuzz(
    name: str,
    positions: int,
    seed: int = 0,
    *,
    options: Mapping[str, Any] | None = None,
    agents: Sequence[AgentLike] = BUILT_IN,
    decisions: int = 20,
    seconds: float = 120,
) -> Counter[str]:
    """Edit positions of random games, and play on from what is accepted. Gives what it did.

    Every agent makes the first decision, they take turns for `decisions` more, and the rest is
    random. A position that takes more than `seconds` counts as hanging. Without `options`, most
    games have random ones. `perfect` plays only under the defaults, since it solves each board
    anew. An error has a note that lists the edits.
    """
    rng, tally = Random(seed), Counter[str]()
    with tqdm(total=positions, unit="position", disable=None) as progress, running(Mode.CHECKED):
        while tally["positions"] < positions:
            drawn = random_options(name, rng) if rng.random() < 0.8 else {}
            chosen = drawn if options is None else options
            start = new_game(name, rng.getrandbits(32), **chosen)
            players = _players([a for a in agents if a != "perfect" or not chosen], start)
            game = [state.copy() for state in random_play(start, rng)]
            for _ in range(min(_PER_GAME, positions - tally["positions"])):
                edits: list[str] = []
                state, donor = _pick(game, rng).copy(), _pick(game, rng)
                where = f"seed {seed}, position {tally['positions']}: {state} with {chosen}"
                trial = partial(_try, state, donor, edits, players, decisions, rng.getrandbits(32))
                try:
                    _in_time(trial, seconds)
                except Exception as error:
                    error.add_note("\n  ".join([where, *edits]))
                    raise
                tally.update(positions=1, edits=len(edits))
                progress.update()
    return tally


def _players(agents: Sequence[AgentLike], start: State) -> list[Agent]:
    """Each has made a decision, so nothing is left to compile or to solve."""
    players = []
    for given in agents:
        with contextlib.suppress(*[ValueError] * (given in BUILT_IN)):
            players.append(as_agent(given, start.setup))
    for player in players:
        player.choose(start, 0)
    return players


def _pick(game: list[State], rng: Random) -> State:
    """Rare kinds of decision, told by their last legal action, come up as often as others."""
    by_kind: dict[str, State] = {}
    for state in [*rng.choices(game, k=40), rng.choice(game[:20]), rng.choice(game[-5:])]:
        names = [state.action_name(action) for action in state.legal_actions()[-1:]] or ["over"]
        by_kind.setdefault(names[0].split()[0], state)
    return rng.choice([*by_kind.values()])


def _in_time(work: Callable[[], None], seconds: float) -> None:
    done = Future[None]()

    def run() -> None:
        try:
            work()
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    try:
        done.result(seconds)
    except TimeoutError:
        raise AssertionError(f"an edited position hangs: no end after {seconds} s") from None


def _try(
    state: State, donor: State, edits: list[str], players: list[Agent], decisions: int, seed: int
) -> None:
    rng, is_saved = Random(seed), seed % 4 == 0
    lent = donor.to_dict() if is_saved else {}
    for _ in range(_TRIES // 2 if is_saved else _TRIES):
        edited, data, done = state.copy(), state.to_dict() if is_saved else {}, []
        for _ in range(rng.choice([1, 1, 2, 3])):
            if is_saved:
                done.append(edit_saved(data, lent, rng))
            else:
                done.append(edit_record(edited.record, donor.record, rng))
        if not is_saved and edited.record == state.record:
            continue
        edits.append(", ".join(done))
        try:
            edited = load_state(data) if is_saved else edited
            edited.check()
        except ValueError:
            edits.pop()
        else:
            state = edited
    play_on(state, players, decisions, rng)


def play_on(state: State, players: Sequence[Agent], decisions: int, rng: Random) -> None:
    """To the end, with every view of the game on the way. Where it leads must be accepted too."""
    has_time = state.record.steps < state.setup.game.max_steps // 2
    has_time &= state.setup.options["max_steps"] >= state.setup.game.max_steps
    _look(state, rng)
    legal = state.legal_actions()
    for action in rng.sample(legal, min(len(legal), 12)):
        state.copy().apply(action)
    for player in players if legal else ():
        assert player.choose(state, 0) in legal, f"{type(player).__name__} chose an illegal action"
    looks, made, was_over = {rng.randrange(1, 6), rng.randrange(6, 60)}, 0, state.is_over
    while not state.is_over:
        legal = state.legal_actions()
        assert legal, f"a live game has no legal action:\n{state.describe(state.player)}"
        if players and made < decisions:
            state.apply(rng.choice(players).choose(state, rng.getrandbits(32)))
        else:
            state.apply(rng.choice(legal))
        made += 1
        state.observe(rng.randrange(state.num_players))
        if made < 60 or made % 20 == 0:
            state.sample_world(rng.randrange(state.num_players), made).legal_actions()
        if made in looks or state.is_over:
            _look(state, rng)
    is_endless = state.is_truncated and has_time and not was_over and made > 2 * decisions
    assert not is_endless, "random moves never end the game"


def _look(state: State, rng: Random) -> None:
    seat = rng.randrange(state.num_players)
    state.check()
    assert state.describe(seat)
    assert state.picture(seat)
    assert state.is_over or (state.question() and all(state.labels().values()))
    assert all(state.events(seat, since=max(0, len(state.history(seat)) - _DECISIONS_TOLD)))
    json.dumps([state.summary(seat), state.history(seat), state.scores(), state.returns()])
    world = state.sample_world(seat, rng.getrandbits(32))
    world.check()
    if not world.is_over:
        world.apply(rng.choice(world.legal_actions()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Edit positions, and play on from those accepted.")
    parser.add_argument("game")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--agents", nargs="*", default=BUILT_IN)
    parser.add_argument("--decisions", type=int, default=20, help="before the play turns random")
    parser.add_argument("--seconds", type=float, default=120, help="until a position is a hang")
    given = vars(parser.parse_args())
    tally = fuzz(given.pop("game"), **given)
    print(f"{tally['positions']:,} positions with {tally['edits']:,} accepted edits, and no fault")


if __name__ == "__main__":
    main()
