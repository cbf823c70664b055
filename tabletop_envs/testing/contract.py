"""Each check takes a game's name, its options and a seed, and fails with an `AssertionError`."""

import copy
import json
import pickle
import warnings
from collections.abc import Callable, Mapping
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from tabletop_envs.adapters.aec import make
from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.runtime.batch import Step, make_batch
from tabletop_envs.runtime.state import State, load_state, new_game
from tabletop_envs.testing.events import events_leak_nothing
from tabletop_envs.testing.fuzz import fuzz
from tabletop_envs.testing.sampling import positions, random_play

Options = Mapping[str, Any]
Check = Callable[[str, Options, int], None]


def view(state: State, seat: int) -> dict[str, Any]:
    """Every channel through which a seat learns about a game."""
    return {
        "observation": state.observe(seat).tolist(),
        "mask": state.action_mask(seat).tolist(),
        "player": state.player,
        "reward": state.returns()[seat],
        "history": state.history(seat),
        "text": state.describe(seat),
        "picture": state.picture(seat),
        "question": state.question(seat),
        "labels": state.labels(seat),
    }


def refusal(function: Callable[..., Any], *arguments: Any) -> str:
    """The message of the `ValueError` that the call must raise."""
    try:
        function(*arguments)
    except ValueError as error:
        return str(error)
    raise AssertionError(f"{function.__name__}{arguments!r:.200} was not refused")


def nothing_leaks(name: str, options: Options, seed: int) -> None:
    """A sampled world looks the same to its seat, and owes nothing to the true secrets."""
    rng = Random(seed)
    for state in positions(new_game(name, seed, **{**options, "reward": "score"}), rng, 6):
        if state.is_over:
            continue
        seat = rng.choice([state.player, rng.randrange(state.num_players)])
        before, world = state.to_dict(), state.sample_world(seat, seed)
        assert state.to_dict() == before, "sample_world changed the true state"
        world.check()
        true, sampled = view(state, seat), view(world, seat)
        for channel in true:
            assert true[channel] == sampled[channel], f"seat {seat}'s {channel} leaks a secret"
        other = state.sample_world(seat, seed + 1)
        assert other.record.rng not in (world.record.rng, state.record.rng), "the dice are kept"
        again = other.sample_world(seat, seed).to_dict()["state"]
        kept = [key for key, value in world.to_dict()["state"].items() if value != again.get(key)]
        assert not kept, f"for seat {seat}, the sampled {kept} depend on the true secrets"
        known = {move.action for move in state.history(seat)} | {None}
        for anyone in range(state.num_players):
            assert {move.action for move in world.history(anyone)} <= known, "history leaks"
        for _ in islice(random_play(world, rng), 20):
            pass


def secrets_are_redrawn(name: str, options: Options, seed: int) -> None:
    """In a game with secrets, worlds differ in more than their dice."""
    start = new_game(name, seed, **options)
    varies = False
    for state in positions(start, Random(seed), 6):
        worlds = [
            state.sample_world(0, number).to_dict()["state"] | {"rng": 0} for number in range(6)
        ]
        varies |= any(world != worlds[0] for world in worlds)
    assert varies == start.setup.game.has_secrets, "sample_world redraws no secret"


def positions_are_sound(name: str, options: Options, seed: int) -> None:
    """With bounds checks on: observations stay in their space, and the game's own check holds."""
    rng = Random(seed)
    with running(Mode.CHECKED):
        start = new_game(name, seed, **options)
    space, seats = start.setup.observation_space(), range(start.num_players)
    assert not start.is_over, "the game is over before its first decision"
    for state in random_play(start.copy(), rng):
        observation = state.observe(rng.choice(seats))
        assert (space.low <= observation).all()
        assert (observation <= space.high).all()
    assert not state.is_truncated, "a random game reached max_steps"
    for state in positions(start, rng, 6):
        state.check()
        summaries = [state.summary(seat) for seat in seats]
        assert json.loads(json.dumps(summaries)) == summaries, "a summary is not plain JSON"
        assert all(summary.keys() == start.summary(0).keys() for summary in summaries)
        assert all(state.describe(seat) for seat in seats)


def chosen_deals_are_sound(name: str, options: Options, seed: int) -> None:
    """Whatever hands a `Dealt` gives, the position is valid, and keeps its secrets."""
    rng, start = Random(seed), new_game(name, seed, **options)
    config, seats = start.setup.config, range(start.num_players)
    for dealt in start.setup.game.dealt.values():
        try:
            pool = sorted(dealt.pool(start.record, config))
        except ValueError:
            continue
        assert sorted(dealt.pool(State.deal(start.setup, seed + 1).record, config)) == pool
        state, drawn = start.copy(), rng.sample(pool, dealt.each * len(seats))
        dealt.give(state.record, config, [drawn[seat :: len(seats)] for seat in seats])
        state.check()
        assert sorted(dealt.pool(state.record, config)) == pool, "something was lost or made"
        for seat in seats:
            world = state.sample_world(seat, seed)
            world.check()
            assert view(world, seat) == view(state, seat), "a seat's knowledge does not fit"


def compiled_equals_plain(name: str, options: Options, seed: int) -> None:
    """Python and the machine code agree, step by step, on stretches from all through a game."""
    rng = Random(seed)
    with running(Mode.PLAIN):
        plain = new_game(name, seed, **options)
    compiled = new_game(name, seed, **options)
    assert plain.record == compiled.record, "the start differs"
    for state in positions(compiled, rng, 3):
        plain = State(plain.setup, state.record._memory)
        seat = rng.randrange(state.num_players)
        np.testing.assert_allclose(plain.observe(seat), state.observe(seat), atol=1e-6)
        assert plain.sample_world(seat, seed).record == state.sample_world(seat, seed).record
        for _ in range(12):
            assert plain.legal_actions() == state.legal_actions()
            if not state.is_over:
                action = rng.choice(state.legal_actions())
                plain.apply(action)
                state.apply(action)
                assert plain.record == state.record, f"{state.action_name(action)} differs"
        assert plain.scores() == state.scores()


def copies_play_on_alike(name: str, options: Options, seed: int) -> None:
    rng = Random(seed)
    state = rng.choice(positions(new_game(name, seed, **options), rng, 3))
    before = state.to_dict()
    twins = [
        state.copy(),
        copy.copy(state),
        copy.deepcopy(state),
        pickle.loads(pickle.dumps(state)),
        load_state(json.loads(json.dumps(before))),
    ]
    futures = [[*islice(random_play(twin, Random(seed)), 60)][-1].to_dict() for twin in twins]
    assert state.to_dict() == before, "playing a copy changed the original"
    future = [*islice(random_play(state, Random(seed)), 60)][-1].to_dict()
    assert all(other == future for other in futures), "a copy played on differently"


def edited_positions_play_on(name: str, options: Options, seed: int) -> None:
    """What `check` or `load_state` accepts plays to its end, with every built-in agent."""
    fuzz(name, 2, seed, options=options)


def illegal_actions_change_nothing(name: str, options: Options, seed: int) -> None:
    rng = Random(seed)
    state = rng.choice(positions(new_game(name, seed, **options), rng, 3)[:-1])
    illegal = [*np.flatnonzero(~state.action_mask())[:1].tolist(), -1, state.setup.num_actions]
    before, example = state.to_dict(), state.action_name(state.legal_actions()[0])
    env, batch = make(name, **options), make_batch(name, 3, **options)
    env.reset(options={"state": state})
    batch.reset(seed)
    batch.set_state(1, state)
    games = [batch.get_state(index).record for index in range(3)]
    for action in illegal:
        actions = batch.random_actions()
        actions[1] = action
        for function, argument in (
            (state.apply, action),
            (env.step, action),
            (batch.step, actions),
        ):
            message = refusal(function, argument)
            assert f"action {action} " in message
            assert example in message
    assert state.to_dict() == env.game_state.to_dict() == before
    assert [batch.get_state(index).record for index in range(3)] == games


def who_forfeits_loses(name: str, options: Options, seed: int) -> None:
    env = make(name, **{**options, "on_illegal": "forfeit"})
    seats = env.setup.num_players
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            env.reset(seed)
            offender = env.agent_selection
            env.step(-1)
            assert all(env.terminations.values())
            loss = -1 / max(seats - 1, 1)
            expected = [loss if agent == offender else -loss / (seats - 1) for agent in env.agents]
            np.testing.assert_allclose(list(env.rewards.values()), expected, atol=1e-6)
    assert len(caught) == 1, "a forfeit warns the first time, and only then"


def losers_see_their_loss(name: str, options: Options, seed: int) -> None:
    """The AEC loop hands each seat all its rewards, and only the mover gets a mask."""
    rng = Random(seed)
    for reward in ("win", "score"):
        env, twin = make(name, **{**options, "reward": reward}), new_game(name, seed, **options)
        env.reset(seed)
        received = dict.fromkeys(env.possible_agents, 0.0)
        for agent in env.agent_iter():
            observation, paid, terminated, truncated, info = env.last()
            received[agent] += paid
            assert observation is not None
            assert not any(isinstance(value, np.ndarray) for value in info.values())
            assert observation["action_mask"].dtype == np.int8
            waiting = rng.choice(env.possible_agents)
            assert waiting == agent or not env.observe(waiting)["action_mask"].any()
            legal = observation["action_mask"].nonzero()[0].tolist()
            assert legal == twin.legal_actions()
            assert (terminated or truncated) == twin.is_over
            env.step(action := rng.choice(legal) if legal else None)
            if action is not None:
                twin.apply(action)
        totals = list(received.values())
        np.testing.assert_allclose(totals, env.game_state.returns(), atol=1e-5)
        if reward == "score":
            opening = list(twin.record.opening_scores)[: twin.num_players]
            assert totals == np.subtract(twin.scores(), opening).tolist(), "score rewards are lost"
        else:
            _check_result(totals, twin)


def _check_result(rewards: list[float], state: State) -> None:
    seats, shares = state.num_players, np.array(state.win_shares())
    assert state.record.winners >> seats == 0, "an empty seat won, so a loser misses its loss"
    if seats == 1:
        assert rewards == [2 * shares[0] - 1]
    elif shares.any():
        expected = (shares * seats - 1) / (seats - 1)
        assert np.allclose(rewards, expected, atol=1e-6), "a loser does not see its loss"
    else:
        assert not any(rewards)


def batch_equals_single_games(name: str, options: Options, seed: int) -> None:
    """Through resets and paused games, and with arrays that are never overwritten."""
    rng = np.random.default_rng(seed)
    options = {**options, "reward": "score"} if seed % 2 else options
    batch = make_batch(name, 2, keep_history=True, **options)
    step = batch.reset(seed)
    twins = [new_game(name, seed, **options), batch.get_state(1)]
    kept: list[tuple[Step, Step]] = []
    endings = 0
    while endings < 2:
        actions, where = batch.random_actions(), rng.random(2) < 0.9
        step = batch.step(actions, where=where)
        if len(kept) < 5 or len(step.finished):
            kept.append((step, copy.deepcopy(step)))
        for index, twin in enumerate(twins):
            before = twin.returns()
            if where[index]:
                twin.apply(actions[index])
            assert np.allclose(step.rewards[index], np.subtract(twin.returns(), before), atol=1e-5)
            assert twin.is_over == (index in step.finished) == step.terminated[index]
            if twin.is_over:
                row = step.finished.tolist().index(index)
                views = [twin.observe(seat) for seat in range(twin.num_players)]
                assert np.array_equal(step.final_observation[row], views)
                assert step.final_scores[row].tolist() == twin.scores()
                assert step.final_win_shares[row].tolist() == twin.win_shares()
                assert batch.final_state(index).to_dict() == twin.to_dict()
                twins[index] = twin = batch.get_state(index)
                assert twin.record.steps == 0, "the batch did not reset in the same step"
                endings += 1
            assert step.player[index] == twin.player
            assert np.array_equal(step.observation[index], twin.observe(twin.player))
            assert np.array_equal(step.action_mask[index], twin.action_mask())
    assert np.array_equal(batch.observe(0)[1], twins[1].observe(0))
    for returned, original in kept:
        assert all(map(np.array_equal, returned, original)), "a returned array was overwritten"


def seeds_fix_the_games(name: str, options: Options, seed: int) -> None:
    """For any batch size and thread count; and no two seeds, slots or episodes share a game."""
    options = {**options, "max_steps": 25}

    def play(count: int, threads: int, seed: int) -> list[list[Any]]:
        batch = make_batch(name, count, threads=threads, **options)
        batch.reset(seed)
        trace = []
        for _ in range(60):
            trace.append([batch.get_state(index).record for index in range(count)])
            step = batch.step(batch.random_actions())
            assert not step.rewards[step.truncated].any(), "a truncation paid a reward"
        batch.close()
        return trace

    small, large = play(2, 1, seed), play(5, 2, seed)
    assert small == [records[:2] for records in large], "batch size or threads changed a game"
    assert max(record.steps for records in large for record in records) < 25
    dealt = [r.rng for records in large + play(5, 1, seed + 1) for r in records if r.steps == 0]
    assert len(set(dealt)) == len(dealt) > 10, "two games were dealt alike"
    env = make(name, **options)
    env.reset(seed)
    assert env.game_state.record == small[0][0] == new_game(name, seed, **options).record
    env.reset()
    assert env.game_state.record == next(games[0] for games in small[1:] if games[0].steps == 0)


#: The contract suite. Call each check with a game's name, its options and a seed.
CHECKS: tuple[Check, ...] = (
    nothing_leaks,
    events_leak_nothing,
    secrets_are_redrawn,
    positions_are_sound,
    chosen_deals_are_sound,
    compiled_equals_plain,
    copies_play_on_alike,
    edited_positions_play_on,
    illegal_actions_change_nothing,
    who_forfeits_loses,
    losers_see_their_loss,
    batch_equals_single_games,
    seeds_fix_the_games,
)
