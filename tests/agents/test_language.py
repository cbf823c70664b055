from random import Random

import pytest

import tabletop_envs as te
from tabletop_agents.language import LanguageAgent, move_named_in
from tabletop_envs import Turns
from tabletop_envs.testing.sampling import positions
from tests.every_game import every_game


@pytest.mark.slow
@every_game
def test_the_prompt_is_enough_to_play_a_game(name):
    rng, prompts = Random(0), []

    def ask(prompt):
        prompts.append(prompt)
        moves = prompt.rpartition("Your move: ")[2].splitlines()[0].split(" | ")
        return f"Let me think.\nMove: {rng.choice(moves)}"

    state, agent = te.new_game(name, 0, max_steps=150), LanguageAgent(ask, tries=1)
    while not state.is_over:
        state.apply(agent.choose(state, 0))
    assert state.setup.game.rules_text in prompts[0]
    assert "The latest moves" in prompts[-1]


@every_game
def test_every_name_is_understood_and_no_prompt_leaks(name):
    agent = LanguageAgent(str)
    for state in positions(te.new_game(name, 1), Random(1), 8)[:-1]:
        legal = [state.action_name(action) for action in state.legal_actions()]
        assert [move_named_in(f"Move: {move}", legal) for move in legal] == legal
        world = state.sample_world(state.player, 2)
        assert agent.prompt(Turns.of(state)[0]) == agent.prompt(Turns.of(world)[0])


def test_the_prompt_has_the_recent_events_the_question_and_the_labels():
    state = te.new_game("tectonica_v0", 0)
    state.apply("keep none")
    first = state.events(0)[-1]
    state.apply("keep none")
    prompt = LanguageAgent(str, recent=1).prompt(Turns.of(state)[0])
    assert first not in prompt
    assert f"The latest moves:\n{state.events(0, 1)[0]}" in prompt
    action, label = state.labels().popitem()
    assert state.question() in prompt
    assert f"\n{state.action_name(action)}: {label}\n" in prompt


def test_a_wrong_reply_is_pointed_out():
    prompts, replies = [], iter(["Move: resign", "Move: stop rolling"])
    agent = LanguageAgent(lambda prompt: prompts.append(prompt) or next(replies))
    state = te.new_game("tectonica_v0", 0)
    assert state.action_name(agent.choose(state)) == "stop rolling"
    assert "'Move: resign', which is not a legal move" in prompts[1].removeprefix(prompts[0])
    assert agent.failures == 0


def test_giving_up():
    state = te.new_game("tectonica_v0", 0)
    with pytest.raises(ValueError, match=r"none of 3 replies .* 'no idea'"):
        LanguageAgent(lambda prompt: "no idea").choose(state)
    lenient = LanguageAgent(lambda prompt: "no idea", on_failure="random")
    assert lenient.choose(state) in state.legal_actions()
    assert lenient.failures == 1
    with pytest.raises(ValueError, match="ask must return text"):
        LanguageAgent(lambda prompt: None).choose(state)
    with pytest.raises(ValueError, match="ask must be a function"):
        LanguageAgent("a model's name")
