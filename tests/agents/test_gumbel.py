from itertools import groupby

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents.search import GumbelAgent, gumbel_search
from tabletop_experiments.match import play_match


def clueless(leaves):
    seats = leaves.setup.num_players
    return leaves.action_mask, np.full((len(leaves), seats), 1 / seats)


def by_observation(leaves):
    """Any change in what a leaf shows changes the answer."""
    rng, setup = np.random.default_rng(0), leaves.setup
    mix = np.sin(leaves.observation.astype(float) @ rng.normal(size=(setup.observation_size, 1)))
    priors = 1.1 + np.sin(mix * np.arange(setup.num_actions))
    return priors, 0.5 + 0.4 * np.sin(mix * np.arange(1, setup.num_players + 1))


def middle_games(game, count=6, moves=25, **options):
    batch = te.make_batch(game, count, **options)
    step = batch.reset(3)
    for _ in range(moves):
        step = batch.step(batch.random_actions())
    return batch, batch.turns(step)


def test_it_gives_a_legal_action_a_policy_and_values():
    _, turns = middle_games("unearth_v0", num_players=3)
    result = gumbel_search(turns, by_observation, simulations=40, noise=1)
    assert turns.action_mask[np.arange(6), result.action].all()
    assert result.policy.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not result.policy[~turns.action_mask].any()
    assert (np.isnan(result.action_values) == ~turns.action_mask).all()
    assert result.values.shape == (6, 3)


def test_the_evaluator_gets_one_leaf_a_simulation_and_forced_moves_get_none():
    batch, turns = middle_games("unearth_v0", count=40)
    while turns.action_mask.sum(axis=1).min() > 1:
        turns = batch.turns(batch.step(batch.random_actions()))
    counts = np.zeros(40, int)

    def counting(leaves):
        counts[leaves.rows] += 1
        assert (leaves.state(0).observe(leaves.seat[0]) == leaves.observation[0]).all()
        return clueless(leaves)

    gumbel_search(turns, counting, simulations=23)
    is_forced = turns.action_mask.sum(axis=1) == 1
    assert counts.tolist() == np.where(is_forced, 1, 24).tolist()


@pytest.mark.parametrize(("cutoff", "tried"), [(0, 16), (0.05, 3), (0.3, 2), (0.6, 0)])
def test_only_actions_that_pass_the_cutoff_are_tried(cutoff, tried):
    turns, seen = te.Turns.of(te.new_game("terra_v0", 1), 0), set()

    def falling(leaves):
        if leaves.seat[0] == 1:
            seen.add(leaves.state(0).record.players[0].placed.spots[0])
        priors = np.full(leaves.action_mask.shape, 0.01)
        priors[:, :3] = 1, 0.5, 0.1
        return priors, clueless(leaves)[1]

    assert gumbel_search(turns, falling, simulations=64, cutoff=cutoff).action[0] == 0
    assert len(seen) == tried


@pytest.mark.parametrize("free_visits", [0, 50])
def test_a_value_counts_by_the_visits(free_visits):
    turns = te.Turns.of(te.new_game("terra_v0", 1), 0)
    given = {"simulations": 8, "width": 2, "value_scale": 0.5, "free_visits": free_visits}
    result = gumbel_search(turns, lambda x: (x.action_mask, by_observation(x)[1]), **given)
    odds = np.log(result.policy[0, 0] / result.policy[0, 1])
    gap = result.action_values[0, 0] - result.action_values[0, 1]
    assert abs(gap) > 0.01
    assert odds == pytest.approx(0.5 * (free_visits + 4) * gap, rel=1e-3)


def test_values_are_clockwise_from_each_mover():
    _, turns = middle_games("unearth_v0", num_players=3)
    by_seat = np.array([0.1, 0.3, 0.6])

    def fixed(leaves):
        return leaves.action_mask, by_seat[(leaves.seat[:, None] + np.arange(3)) % 3]

    result = gumbel_search(turns, fixed, simulations=200)
    assert result.values == pytest.approx(by_seat[(turns.seat[:, None] + np.arange(3)) % 3])
    assert np.nanmax(result.action_values, axis=1) == pytest.approx(by_seat[turns.seat])


def test_with_no_simulations_the_noise_samples_from_the_prior(kuhn):
    batch = te.make_batch(kuhn, 4000)
    turns = batch.turns(batch.reset(0))
    first, second = turns.action_mask[0].nonzero()[0]
    prior = np.zeros(batch.setup.num_actions)
    prior[[first, second]] = 3, 1

    def biased(leaves):
        return np.tile(prior, (len(leaves), 1)), clueless(leaves)[1]

    result = gumbel_search(turns, biased, simulations=0, noise=1)
    assert (result.action == first).mean() == pytest.approx(0.75, abs=0.025)
    assert result.policy[:, first] == pytest.approx(0.75)
    assert (gumbel_search(turns, biased, simulations=0).action == first).all()


def test_search_alone_beats_random():
    agent = GumbelAgent(clueless, simulations=200)
    assert play_match("tectonica_v0", [agent, "random"], 100, 1).agents[0].low > 0.6


@pytest.mark.parametrize("game", ["unearth_v0", "terra_v0", "terakh_v0", "terraforming_mars_v0"])
def test_the_result_does_not_depend_on_the_true_secrets(game):
    batch, _ = middle_games(game, count=3, moves=45)
    for state in map(batch.get_state, range(3)):
        first, second = (
            gumbel_search(te.Turns.of(world, 5), by_observation, simulations=30, noise=1)
            for world in (state, state.sample_world(state.player, 9))
        )
        np.testing.assert_equal(first, second)


def test_a_game_is_searched_alike_alone_and_among_others():
    batch, turns = middle_games("terakh_v0", moves=80)
    alone = batch.turns(batch.look(), [4])
    alone.seed = turns.seed[4:5]
    together, single = (gumbel_search(t, by_observation, simulations=50) for t in (turns, alone))
    for many, one in zip(together, single, strict=True):
        np.testing.assert_allclose(many[4], one[0], atol=1e-4)


def test_an_evaluator_may_spoil_its_leaves():
    _, turns = middle_games("unearth_v0")

    def spoiling(leaves):
        answer = by_observation(leaves)
        for array in (leaves.observation, leaves.action_mask, leaves.seat, leaves.rows):
            array[:] = 99
        leaves.worlds[:] = 255
        return answer

    np.testing.assert_equal(gumbel_search(turns, spoiling), gumbel_search(turns, by_observation))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda priors, values: priors, "priors and values"),
        (lambda priors, values: (priors, values[:, 0]), "a value for each seat"),
        (lambda priors, values: (priors - 2.0, values), "negative"),
        (lambda priors, values: (priors * 0, values), "a prior of 0"),
        (lambda priors, values: (priors, values * [-1, 1]), "chances of winning"),
        (lambda priors, values: (priors, values * np.nan), "not finite"),
    ],
)
def test_a_wrong_answer_is_refused(change, cause):
    _, turns = middle_games("tectonica_v0")
    with pytest.raises(ValueError, match=cause):
        gumbel_search(turns, lambda leaves: change(*clueless(leaves)))


def test_a_step_in_place_of_turns_is_refused():
    with pytest.raises(ValueError, match=r"batch.turns\(step\).*not a Step"):
        gumbel_search(te.make_batch("tectonica_v0", 2).reset(0), clueless)


def test_too_large_a_search_is_refused_at_once():
    _, turns = middle_games("tectonica_v0", count=20)
    with pytest.raises(ValueError, match="limit of 16,777,216"):
        gumbel_search(turns, clueless, simulations=10**6)


def test_the_nth_visit_of_every_action_is_in_one_world_and_the_next_in_another():
    state, decks = te.new_game("terakh_v0", 1), []
    while len(state.legal_actions()) < 4:
        state.apply(state.legal_actions()[0])

    def noting(leaves):
        decks.append(tuple(leaves.state(0).record.deck.cards))
        return clueless(leaves)

    gumbel_search(te.Turns.of(state, 0), noting, simulations=8, width=4)
    assert [len(list(same)) for _, same in groupby(decks[1:])] == [4, 2, 2]
