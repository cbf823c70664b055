import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import Agent, make_agent
from tabletop_agents.solver import best_response, solve
from tabletop_envs.games.tectonica.rules import wins_first_turn
from tabletop_envs.games.tectonica.state import Phase
from tabletop_experiments.match import play_match

SETUP = te.Setup("tectonica_v0", {"middle": 9})


class Hasty(Agent):
    """Takes the last legal action, or one time in four the first."""

    def probabilities(self, turns):
        mask, rows = turns.action_mask, np.arange(len(turns))
        chances = np.zeros(mask.shape, np.float32)
        chances[rows, mask.argmax(axis=1)] += 0.25
        chances[rows, -1 - mask[:, ::-1].argmax(axis=1)] += 0.75
        return chances

    def act_batch(self, turns):
        return (self.probabilities(turns).cumsum(axis=1) > turns.uniform()[:, None]).argmax(axis=1)


def first_player_wins(agents, setup, games):
    """In the real environment, with no rotation."""
    batch, live = te.Batch(setup, games, reuse_arrays=True), np.ones(games, bool)
    step, wins = batch.reset(seed=0), 0
    while live.any():
        actions = np.zeros(games, int)
        for seat, agent in enumerate(agents):
            if len(rows := np.flatnonzero(live & (step.player == seat))):
                actions[rows] = agent.act_batch(batch.turns(step, rows))
        step = batch.step(actions, live)
        wins += step.final_win_shares[:, 0].sum()
        live[step.finished] = False
    return wins / games


@pytest.mark.slow
@pytest.mark.parametrize(("revision", "value"), [(1, 0.885343), (2, 0.885079)])
def test_the_known_value_of_the_short_board(revision, value):
    solution = solve(SETUP.under(revision))
    assert round(solution.first_player_wins, 6) == value
    assert min(solution.by_start) == solution.by_start[solution.fairest_start] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("start", [0, 4])
def test_perfect_self_play_in_the_real_environment_agrees(start):
    setup, games = te.Setup("tectonica_v0", {"middle": 9, "start": start}), 100_000
    rate = first_player_wins([make_agent("perfect", setup)] * 2, setup, games)
    value = solve(setup).first_player_wins
    assert abs(rate - value) < 4 * (value * (1 - value) / games) ** 0.5


@pytest.mark.slow
def test_perfect_play_cannot_be_exploited():
    setup = te.Setup("tectonica_v0", {"middle": 9, "start": 0})  # where first turns differ most
    response = best_response("perfect", setup)
    assert response.as_first == pytest.approx(solve(setup).first_player_wins, abs=1e-7)
    assert response.exploitability == pytest.approx(0, abs=1e-7)


@pytest.mark.slow
def test_an_agent_is_never_asked_about_a_void_roll():
    """It could not try its moves there, since some keeps are void whatever is thrown."""
    won = []

    class Watched(Hasty):
        def probabilities(self, turns):
            for world in turns.worlds()[:3]:
                s = te.State(SETUP, world.data).record
                if s.phase == Phase.ROLL and not s.players[s.player].has_had_a_turn:
                    won.append(wins_first_turn(s, SETUP.config.tables))
            return super().probabilities(turns)

    best_response(Watched(), SETUP)
    assert len(won) > 1000
    assert not any(won)


def test_a_best_response_wins_at_least_as_much_as_perfect_play():
    perfect = play_match("tectonica_v0", ["perfect", Hasty()], 4000, middle=9).agents[0]
    assert perfect.low < best_response(Hasty(), SETUP).win_rate < perfect.high + 0.02


def test_what_cannot_be_solved_is_refused(kuhn):
    with pytest.raises(ValueError, match="only tectonica_v0"):
        make_agent("perfect", te.Setup(kuhn, {}))
    with pytest.raises(ValueError, match="must give its probabilities"):
        best_response("greedy", SETUP)
