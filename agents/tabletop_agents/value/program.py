"""The compiled entry points of the value learner and its agent, which share one compile."""

from tabletop_agents.value.episodes import play_episode
from tabletop_agents.value.evaluation import evaluate_each
from tabletop_agents.value.lookahead import choose, choose_each, judge_leaves
from tabletop_envs.core import Array, Float32, clear, compiled
from tabletop_envs.core.compiler import LANES, Program, add_rows


@compiled
def multiply(
    edges: Array[int],
    starts: Array[int],
    factors: Array[Float32],
    matrix: Array[Float32],
    width: int,
    product: Array[Float32],
) -> None:
    """A sparse matrix in compressed rows, times a dense one. `starts` is its columns by `width`."""
    clear(product)
    for row in range(len(edges) - 1):
        first, stop = edges[row], edges[row + 1]
        for lane in range(0, width, LANES):
            total = product[row * width + lane :]
            add_rows(total, matrix[lane:], starts[first:stop], factors[first:stop])


PROGRAM = Program(
    "the value network", evaluate_each, choose, choose_each, judge_leaves, play_episode, multiply
)
