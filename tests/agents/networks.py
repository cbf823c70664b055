"""Networks as users write them."""

from torch import nn

from tabletop_agents.encoder import Encoding


class Plain(nn.Module):
    """It has buffers, one of them a count, and plays differently in training mode."""

    def __init__(self, setup):
        super().__init__()
        layers = nn.Linear(setup.observation_size, 8), nn.BatchNorm1d(8), nn.Dropout(0.1), nn.ReLU()
        self.body = nn.Sequential(*layers)
        self.logits, self.value = nn.Linear(8, setup.num_actions), nn.Linear(8, 1)

    def forward(self, observations):
        hidden = self.body(observations)
        return self.logits(hidden), self.value(hidden)


class Pooling(nn.Module):
    """Its value depends on the candidates."""

    def __init__(self, setup):
        super().__init__()
        self.view = nn.Linear(Encoding(setup).encoder.view_size, 2)
        self.fewest = None

    def forward(self, observations, features):
        logits, worth = self.view(features.views).unbind(1)
        self.fewest = min(len(logits), self.fewest if self.fewest is not None else len(logits))
        return logits, worth.new_zeros(len(observations)).index_add(0, features.rows, worth) / 50


class Valueless(Plain):
    def forward(self, observations):
        return super().forward(observations)[0]
