"""A value function that is learned by self-play, and the agent that plays by it."""

from tabletop_agents.value.agent import ValueAgent
from tabletop_agents.value.features import Input, ValueFeatures
from tabletop_agents.value.settings import ValueSettings

__all__ = ["Input", "ValueAgent", "ValueFeatures", "ValueSettings"]
