"""Random edits of a position, such as people make by hand and damage makes by chance.

Each function changes its first argument, may borrow from a second position of the same game, and
says what it did.
"""

from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from tabletop_envs.core.records import ArrayKind, Kind, Record, RecordKind, Scalar, bytes_of

_JUNK: list[Any] = [None, True, -1, 0, 1, 7, 2**31 - 1, 2**70, 0.5, "", "junk", [], [[]], {}]
#: How much likelier a part is to be edited if it is in use, which is to say not all zeros.
_IN_USE = 8


class _Part(NamedTuple):
    name: str
    kind: Kind
    offset: int

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.kind.size)


def _parts(part: _Part) -> Iterator[_Part]:
    kind = part.kind
    if isinstance(kind, RecordKind):
        for name, field in kind.fields.items():
            yield _Part(f"{part.name}.{name}", field.kind, part.offset + field.offset)
    elif isinstance(kind, ArrayKind):
        for index in range(kind.length or 0):
            yield _Part(f"{part.name}[{index}]", kind.item, part.offset + index * kind.item.size)


def _pick(whole: _Part, memory: memoryview, rng: Random, stop: float = 0) -> _Part:
    """A part of a part and so on, down to a single value unless it stops by chance."""
    part = whole
    while parts := list(_parts(part)):
        weights = [
            (_IN_USE if any(memory[one.span]) else 1) * min(one.kind.size, 256) ** 0.25
            for one in parts
        ]
        part = rng.choices(parts, weights)[0]
        if rng.random() < stop:
            break
    return part


def _another(kind: Scalar, value: Any, rng: Random) -> Any:
    if kind.members:
        return rng.choice([*kind.members])
    if kind.python is bool:
        return not value
    if kind.python is float:
        values = [kind.low, kind.high, 0.0, -value, value * 1e30, rng.random()]
    else:
        low, high = int(kind.low), int(kind.high)
        bit = 1 << rng.randrange(high.bit_length() or 1)
        values = [low, high, high - 1, 0, value ^ bit, rng.randint(low, high), rng.randint(0, 12)]
        values += [value - 1, value + 1] * 2 + [value + rng.randint(-5, 5)]
    return min(max(rng.choice(values), kind.low), kind.high)


def edit_record(record: Record, donor: Record, rng: Random) -> str:
    """Every value stays within its field's range."""
    memory, whole, way = bytes_of(record), _Part("record", record._kind, 0), rng.random()
    if way < 0.2:
        part = _pick(whole, bytes_of(donor), rng, 0.5)
        memory[part.span] = bytes_of(donor)[part.span]
        return f"{part.name} from another position"
    part = _pick(whole, memory, rng, 0.3 if way < 0.4 else 0)
    if way < 0.55:
        for _ in range(40):  # to keep a sum or a set as it is, change two parts of one kind
            other = _pick(whole, memory, rng, 0 if isinstance(part.kind, Scalar) else 0.3)
            if other.kind.signature == part.kind.signature and other.offset != part.offset:
                return _edit_both(memory, part, other, rng)
    if not isinstance(part.kind, Scalar):
        memory[part.span] = bytes(part.kind.size)
        return f"{part.name} cleared"
    value = _another(part.kind, part.kind.get(memory, part.offset), rng)
    part.kind.set(memory, part.offset, value)
    return f"{part.name} = {value}"


def _edit_both(memory: memoryview, one: _Part, other: _Part, rng: Random) -> str:
    kind = one.kind
    if isinstance(kind, Scalar) and kind.python is int and rng.random() < 0.5:
        giver, taker = kind.get(memory, one.offset), kind.get(memory, other.offset)
        moved = rng.choice([1, giver, giver & -giver])
        if kind.low <= giver - moved <= kind.high and kind.low <= taker + moved <= kind.high:
            kind.set(memory, one.offset, giver - moved)
            kind.set(memory, other.offset, taker + moved)
            return f"{moved} moved from {one.name} to {other.name}"
    memory[one.span], memory[other.span] = bytes(memory[other.span]), bytes(memory[one.span])
    return f"{one.name} and {other.name} swapped"


def _places(data: Any, name: str, rng: Random) -> tuple[Any, Any, str]:
    """A container somewhere in the data, one of its keys, and the name of that place."""
    while True:
        key = rng.choice([*data] if isinstance(data, dict) else range(len(data)))
        name = f"{name}[{key!r}]"
        if not (data[key] and isinstance(data[key], dict | list)) or rng.random() < 0.15:
            return data, key, name
        data = data[key]


def edit_saved(data: dict[str, Any], donor: dict[str, Any], rng: Random) -> str:
    """In the state or the history of what `to_dict` gave. The result need not make any sense."""
    part = "history" if data["history"] and rng.random() < 0.2 else "state"
    holder, key, name = _places(data[part], part, rng)
    value, way = holder[key], rng.random()
    if way < 0.15:
        del holder[key]
        return f"{name} deleted"
    if way < 0.3:
        other, other_key, other_name = _places(data[part], part, rng)
        if isinstance(other, list):
            other.insert(other_key, holder.pop(key))
            return f"{name} moved to {other_name}"
    if way < 0.7 and type(value) is int:
        holder[key] = rng.choice([value + 1, value - 1, value * 100, rng.randint(0, 12)])
    elif way < 0.85 and donor[part]:
        lent = [one[index] for one, index, _ in (_places(donor[part], "", rng) for _ in range(20))]
        holder[key] = deepcopy(next((one for one in lent if type(one) is type(value)), lent[0]))
    else:
        holder[key] = deepcopy(rng.choice(_JUNK))
    return f"{name} = {holder[key]!r:.80}"
