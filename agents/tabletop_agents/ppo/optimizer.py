"""Muon for the hidden layers and Adam for the rest, as the one optimizer that a policy has."""

from typing import Any

from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch.nn import Linear
from torch.optim import Adam, Muon, Optimizer


class MuonWithAdam(Optimizer):
    def __init__(self, policy: MaskableActorCriticPolicy, lr: float) -> None:
        hidden = [m.weight for m in policy.mlp_extractor.modules() if isinstance(m, Linear)]
        others = [p for p in policy.parameters() if all(p is not q for q in hidden)]
        self._parts = (
            Muon(hidden, lr, weight_decay=0.0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
            Adam(others, lr, eps=1e-5, fused=True),
        )
        super().__init__([part.param_groups[0] for part in self._parts], {})

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_parts": self._parts}

    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for part, group in zip(self._parts, self.param_groups, strict=True):
            part.param_groups, part.state = [group], self.state  # loading replaces both
            part.step()
