"""Python's operators and builtins, on arrays and on ranges of actions."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, signature
from numba.core.typing.templates import builtin_registry as typing_registry
from numba.extending import (
    lower_builtin,
    overload,
)

from tabletop_envs.core.compiler.numba_memory import (
    WORD,
    copy_items,
    item_at,
    load,
    pack,
    require,
    store,
)
from tabletop_envs.core.compiler.numba_types import (
    ArrayIterator,
    ArrayType,
    RangeType,
    loses_fraction,
    type_of,
)
from tabletop_envs.core.records import Kind


def declare(function: Any, typer: Callable[..., Any]) -> None:
    """`typer` gives the result and argument types for a call of `function`, or None."""

    class Template(AbstractTemplate):
        key = function

        def generic(self, args: Any, kws: Any) -> Any:
            found = typer(*args)
            return signature(*found) if found else None

    typing_registry.register_global(function, types.Function(Template))


def _is_index(index: Any) -> bool:
    return isinstance(index, types.Integer | types.Boolean)


def _type_getitem(array: Any, index: Any) -> Any:
    if isinstance(array, ArrayType) and index == types.slice2_type:
        return array, array, index
    if isinstance(array, ArrayType) and _is_index(index):
        return type_of(array.item), array, types.int64
    if isinstance(array, RangeType) and _is_index(index):
        return types.int64, array, types.int64
    return None


def _type_setitem(array: Any, index: Any, value: Any) -> Any:
    if isinstance(array, ArrayType) and index == types.slice2_type:
        return types.none, array, index, array
    if isinstance(array, ArrayType) and _is_index(index):
        item = type_of(array.item)
        return None if loses_fraction(value, item) else (types.none, array, types.int64, item)
    return None


declare(operator.getitem, _type_getitem)
declare(operator.setitem, _type_setitem)
declare(len, lambda x: isinstance(x, ArrayType | RangeType) and (types.int64, x))
declare(
    operator.contains, lambda x, _: isinstance(x, RangeType) and (types.boolean, x, types.int64)
)


def checked_item(context: Any, builder: Any, item: Kind, array: Any, index: Any) -> Any:
    inside = lambda: builder.icmp_unsigned("<", index, builder.extract_value(array, 1))  # noqa: E731
    require(context, builder, inside, IndexError, "an index is outside its array")
    return item_at(builder, array, item, index)


@lower_builtin(operator.getitem, ArrayType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    item = sig.args[0].item
    return load(builder, item, checked_item(context, builder, item, *args))


@lower_builtin(operator.setitem, ArrayType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> None:
    item = sig.args[0].item
    store(
        context, builder, item, checked_item(context, builder, item, *args[:2]), args[2], "an item"
    )


@lower_builtin(operator.getitem, ArrayType, types.SliceType)
def _get_slice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    length = builder.extract_value(args[0], 1)
    start, stop = (builder.extract_value(args[1], i) for i in range(2))
    stop = builder.select(builder.icmp_signed("==", stop, WORD(2**63 - 1)), length, stop)

    def inside() -> Any:
        ordered = builder.icmp_unsigned("<=", start, stop)
        return builder.and_(ordered, builder.icmp_unsigned("<=", stop, length))

    require(context, builder, inside, IndexError, "a slice is outside its array")
    return pack(
        builder, item_at(builder, args[0], sig.args[0].item, start), builder.sub(stop, start)
    )


@lower_builtin(operator.setitem, ArrayType, types.SliceType, ArrayType)
def _set_slice(context: Any, builder: Any, sig: Any, args: Any) -> None:
    copy_items(context, builder, sig.args[0].item, _get_slice(context, builder, sig, args), args[2])


@lower_builtin(len, ArrayType)
def _array_length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin("getiter", ArrayType)
def _iterate_array(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    at = cgutils.alloca_once_value(builder, WORD(0))
    return pack(builder, *cgutils.unpack_tuple(builder, args[0], 2), at)


@lower_builtin("iternext", ArrayIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    _, length, at = cgutils.unpack_tuple(builder, args[0], 3)
    item, index = sig.args[0].array.item, builder.load(at)
    more = builder.icmp_signed("<", index, length)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(load(builder, item, item_at(builder, args[0], item, index)))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), at)


def _on_arrays(function: Any) -> Callable[[Any], Any]:
    """Make the decorated function the compiled form of a builtin, for an array."""

    def register(form: Any) -> None:
        def choose(*args: Any) -> Any:
            return form if isinstance(args[0], ArrayType) else None

        overload(function, strict=False)(choose)

    return register


@_on_arrays(operator.contains)
def _contains(array: Any, wanted: Any) -> bool:
    for item in array:
        if item == wanted:
            return True
    return False


@_on_arrays(sum)
def _sum(array: Any) -> Any:
    total = 0
    for item in array:
        total += item
    return total


@_on_arrays(any)
def _any(array: Any) -> bool:
    for item in array:
        if item:
            return True
    return False


@_on_arrays(all)
def _all(array: Any) -> bool:
    for item in array:
        if not item:
            return False
    return True


@lower_builtin(len, RangeType)
def _range_length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.sub(builder.extract_value(args[0], 1), builder.extract_value(args[0], 0))


@lower_builtin(operator.contains, RangeType, types.Integer)
def _range_contains(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    index = builder.sub(args[1], builder.extract_value(args[0], 0))
    return builder.icmp_unsigned("<", index, _range_length(context, builder, sig, args))


@lower_builtin(operator.getitem, RangeType, types.Integer)
def _range_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    value = builder.add(builder.extract_value(args[0], 0), args[1])
    inside = lambda: _range_contains(context, builder, sig, (args[0], value))  # noqa: E731
    require(context, builder, inside, IndexError, "an index is outside its range")
    return value


@lower_builtin("getiter", RangeType)
def _iterate_range(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    as_builtin = signature(types.range_iter64_type, types.range_state64_type)
    return context.get_function("getiter", as_builtin)(builder, args)


def divides_by_constant(op: Any, left: Any, right: Any) -> bool:
    is_division = op in (operator.floordiv, operator.mod) and types.unliteral(left) == types.int64
    return is_division and isinstance(right, types.IntegerLiteral) and right.literal_value > 0


def emit_division(builder: Any, op: Any, number: Any, divisor: int) -> Any:
    """Python's `//` or `%` without a branch. Numba's has several, for signs and for zero."""
    if divisor.bit_count() == 1:
        quotient = builder.ashr(number, WORD(divisor.bit_length() - 1))
    else:
        sign = builder.ashr(number, WORD(63))
        quotient = builder.xor(builder.udiv(builder.xor(number, sign), WORD(divisor)), sign)
    if op is operator.floordiv:
        return quotient
    return builder.sub(number, builder.mul(quotient, WORD(divisor)))
