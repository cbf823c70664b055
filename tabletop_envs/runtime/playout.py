"""Random games in compiled code, with no observations."""

from tabletop_envs.core.chance import Chance, Stream, combine
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.compiler.primitives import view_as
from tabletop_envs.core.header import Header, is_over
from tabletop_envs.core.records import Array, Byte
from tabletop_envs.runtime import kernels, masks
from tabletop_envs.runtime.kernels import Rules


@compiled
def random_move(
    rules: Rules, s: Header, chance: Chance, mask: Array[bool], words: Array[int]
) -> None:
    """`mask` and `words` are room to work in."""
    kernels.fill_mask(rules, s, mask)
    masks.pack(mask, words)
    kernels.advance(rules, s, masks.random_action(chance, words))


@compiled
def play_games(
    rules: Rules, memory: Array[Byte], mask: Array[bool], words: Array[int], seed: int, games: int
) -> int:
    """Deal and play the first game of each of a seed's first slots. Gives the decisions made."""
    chance, s, decisions = Chance(), view_as(Header, memory), 0
    for slot in range(games):
        kernels.deal(rules, memory, seed, slot, 0)
        chance.rng = combine(kernels.episode_key(seed, slot, 0), Stream.AGENT)
        while not is_over(s):
            random_move(rules, s, chance, mask, words)
        decisions += s.steps
    return decisions


PROGRAM = Program("playouts", play_games)
