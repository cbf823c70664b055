"""Operations on the legal actions: compiled on a CPU, and in torch's own terms elsewhere."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from tabletop_agents.encoder import Encoded
from tabletop_agents.networks.gradients import LastLayer, Softmax
from tabletop_envs.core.compiler import Mode, current_mode


def score(asked: Tensor, projection: Tensor, embedding: Tensor, seen: Encoded) -> Tensor:
    """A scorer's logits. `asked` has each decision's shift and then its query."""
    if _is_compiled(embedding):
        return _Score.apply(asked, projection, embedding, seen)  # type: ignore[no-any-return, no-untyped-call]
    parts = seen.rows, seen.kinds, seen.views
    rows, kinds, views = (torch.as_tensor(part, device=asked.device) for part in parts)
    shift, query = asked.chunk(2, dim=1)
    hidden = torch.nn.functional.linear(views, projection).float()
    hidden += embedding.index_select(0, kinds)
    hidden += shift.index_select(0, rows)
    return (hidden.relu_() * query.index_select(0, rows)).sum(dim=1)


def softmax(logits: Tensor, rows: Tensor, decisions: int) -> tuple[Tensor, Tensor]:
    """The log of each action's chance, and each decision's entropy. `rows` never falls."""
    if _is_compiled(logits):
        return _Softmax.apply(logits, rows, decisions)  # type: ignore[no-any-return, no-untyped-call]
    zeros = logits.new_zeros(decisions)
    peaks = zeros.scatter_reduce(0, rows, logits.detach(), "amax", include_self=False)
    lowered = logits - peaks.index_select(0, rows)
    log_total = zeros.scatter_add(0, rows, lowered.exp()).log()
    if not log_total.isfinite().all():
        raise FloatingPointError("the policy's output is not finite, or no action is legal")
    log_probs = lowered - log_total.index_select(0, rows)
    return log_probs, -zeros.scatter_add(0, rows, log_probs.exp() * log_probs)


def _is_compiled(values: Tensor) -> bool:
    return values.is_cpu and values.dtype == torch.float32 and current_mode() is not Mode.PLAIN


def _array(values: Tensor) -> Any:
    return values.detach().contiguous().numpy()


class _Score(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, asked: Tensor, projection: Tensor, embedding: Tensor, seen: Encoded
    ) -> Tensor:
        ctx.step = LastLayer(_array(asked), _array(projection).T, _array(embedding), seen)
        return torch.from_numpy(ctx.step.logits)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, of_logits: Tensor) -> tuple[Tensor | None, ...]:
        of_asked, of_projection, of_embedding = ctx.step.gradients(_array(of_logits))
        return *map(torch.from_numpy, (of_asked, of_projection.T, of_embedding)), None


class _Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, logits: Tensor, rows: Tensor, decisions: int) -> tuple[Tensor, Tensor]:
        ctx.step = Softmax(_array(logits), _array(rows), decisions)
        return torch.tensor(ctx.step.log_probs), torch.tensor(ctx.step.entropy)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, *of_outputs: Tensor) -> tuple[Tensor | None, ...]:
        return torch.from_numpy(ctx.step.gradients(*map(_array, of_outputs))), None, None
