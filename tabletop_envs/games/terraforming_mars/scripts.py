"""Effects in the form that the interpreter runs: numbered scripts of instructions."""

from collections.abc import Mapping
from typing import Annotated

from tabletop_envs.core import Array, Range, Record, array_of
from tabletop_envs.games.terraforming_mars.content.amounts import Amount
from tabletop_envs.games.terraforming_mars.content.effects import NOTHING, Effect
from tabletop_envs.games.terraforming_mars.terms import Count, Op

Small = Annotated[int, Range(-128, 127)]
Number = Annotated[int, Range(-(2**15), 2**15 - 1)]
ScriptNumber = Annotated[int, Range(0, 2**15 - 1)]
NO_SCRIPT = 0
#: The largest X that a player can pick, since `Step.what` counts it.
MOST_PICKED = 2**15 - 1


class Formula(Record):
    """An `Amount`."""

    count: Count
    of: Number
    cap: Number
    #: Where `Differences.numbers` has what a designer adds to it. Nothing is added at 0.
    slot: Number
    plus: Small
    influence: Small
    per: Small
    times: Small


class Step(Record):
    """A `Clause` without its amount. Its branches are the scripts from `script` on."""

    op: Op
    what: Number
    how: Small
    script: ScriptNumber
    branches: Small


class Instruction(Record):
    step: Step
    amount: Formula


class Span(Record):
    start: Number
    stop: Number


def formula(amount: Amount, slot: int = 0) -> Formula:
    names = Formula._kind.fields.keys() - {"slot"}
    return Formula(slot=slot, **{name: getattr(amount, name) for name in names})


class ScriptWriter:
    """Collects effects, and gives each the number of its script."""

    def __init__(self) -> None:
        self.effects: list[Effect] = [NOTHING]

    def add(self, effect: Effect) -> int:
        if not effect:
            return NO_SCRIPT
        self.effects.append(effect)
        return len(self.effects) - 1

    def tables(self, slots: Mapping[int, int]) -> tuple[Array[Instruction], Array[Span]]:
        """The instructions, and where each script lies among them. `slots` is by clauses' ids."""
        instructions: list[Instruction] = []
        spans = []
        for effect in self.effects:  # grows by the branches that it meets
            start = len(instructions)
            for clause in effect.clauses:
                step = Step(op=clause.op, what=clause.what, how=clause.how)
                if clause.branches:
                    step.script, step.branches = len(self.effects), len(clause.branches)
                    self.effects += clause.branches
                amount = formula(clause.amount, slots.get(id(clause), 0))
                instructions.append(Instruction(step=step, amount=amount))
            spans.append(Span(start=start, stop=len(instructions)))
        return array_of(Instruction, instructions), array_of(Span, spans)
