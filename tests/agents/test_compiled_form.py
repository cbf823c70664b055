import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import RandomAgent, make_agent
from tabletop_envs.runtime.agent import compiled_form_of

GAME = "tectonica_v0"
compiled_agents = pytest.mark.parametrize("spec", ["random", "heuristic", "greedy", "ismcts:2"])


def some_turns():
    batch = te.make_batch(GAME, 5)
    return batch, batch.turns(batch.reset(0))


def test_only_an_agent_that_decides_as_its_compiled_form_does_offers_it():
    class Renamed(RandomAgent):
        pass

    class First:
        def act_batch(self, turns):
            return turns.action_mask.argmax(axis=1)

    class Changed(First, RandomAgent):
        pass

    class Mindful(RandomAgent):
        def start(self, setup, seat):
            pass

    patched, setup = RandomAgent(), te.Setup(GAME, {})
    patched.act_batch = First().act_batch
    agents = RandomAgent(), Renamed(), Changed(), Mindful(), patched, te.Agent()
    offers = [compiled_form_of(agent, setup) is not None for agent in agents]
    assert offers == [True, True, False, False, False, False]


@compiled_agents
@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("action_mask", np.ones_like),
        ("action_mask", np.zeros_like),
        ("action_mask", lambda mask: mask[:, :3]),
        ("action_mask", lambda mask: mask[:2]),
        ("seed", lambda seeds: np.tile(seeds, 1000)),
        ("seat", lambda seats: seats + 100),
        ("games", lambda games: games[None]),
    ],
)
def test_edited_turns_never_reach_compiled_code(spec, name, edit):
    _, turns = some_turns()
    setattr(turns, name, edit(getattr(turns, name)))
    with pytest.raises(ValueError, match="turns"):
        make_agent(spec, turns.setup).act_batch(turns)


@compiled_agents
def test_turns_of_games_that_have_moved_on_are_refused(spec):
    batch, turns = some_turns()
    batch.step(batch.random_actions())
    with pytest.raises(ValueError, match="turns"):
        make_agent(spec, turns.setup).act_batch(turns)


def test_a_mask_may_be_narrowed_in_any_type():
    _, turns = some_turns()
    wanted = turns.action_mask.argmax(axis=1)
    turns.action_mask = np.asfortranarray(np.eye(turns.setup.num_actions)[wanted])
    assert RandomAgent().act_batch(turns).tolist() == wanted.tolist()
