"""Teaches Numba our records, arrays, ranges of actions and primitives.

A record is a bare pointer and an array a pointer with a length, so there is no reference
counting and little code to optimise. Whatever its storage, an integer is read as 64 bits and
a float as a double, just as Python reads them.
"""

import hashlib
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.datamodel import models
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, signature
from numba.core.typing.templates import builtin_registry as typing_registry
from numba.extending import (
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    make_attribute_wrapper,
    overload,
    register_model,
    typeof_impl,
)

from tabletop_envs.core.compiler import primitives
from tabletop_envs.core.records import Array, ArrayKind, Kind, Record, RecordKind, Scalar, bytes_of

BYTE, WORD = ir.IntType(8), ir.IntType(64)
POINTER = BYTE.as_pointer()


class Build:
    """The settings of the compile in progress. Numba's global lock allows one at a time."""

    checked = False


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class RecordType(types.Type):
    def __init__(self, kind: RecordKind) -> None:
        self.kind = kind
        super().__init__(kind.python.__name__)

    @property
    def key(self) -> Any:
        return self.kind

    def can_convert_to(self, _: Any, other: Any) -> Any:
        if type(other) is RecordType and issubclass(self.kind.python, other.kind.python):
            return Conversion.safe
        return None


class SectionedType(RecordType):
    """A record with sections: a pointer to it, and one to their extents."""


class ArrayType(types.IterableType):
    def __init__(self, item: Kind) -> None:
        self.item = item
        super().__init__(f"Array[{type_of(item)} {_short(item.signature)}]")

    @property
    def key(self) -> Any:
        return self.item.signature, type_of(self.item)

    @property
    def iterator_type(self) -> Any:
        return ArrayIterator(self)


class ArrayIterator(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"iter({array})", type_of(array.item))


class RangeType(types.IterableType):
    """A global `range`, such as a range of actions. It can be indexed, searched and iterated."""

    def __init__(self) -> None:
        super().__init__("constant range")

    @property
    def iterator_type(self) -> Any:
        return types.range_iter64_type


@cache
def type_of(kind: Kind) -> Any:
    if isinstance(kind, RecordKind):
        return SectionedType(kind) if kind.sections else RecordType(kind)
    if isinstance(kind, ArrayKind):
        return ArrayType(kind.item)
    if kind.python is bool:
        return types.boolean
    return types.float64 if kind.python is float else types.int64


def _model(numba_type: type, **members: Any) -> None:
    def make(manager: Any, instance: Any) -> Any:
        return models.StructModel(manager, instance, list(members.items()))

    register_model(numba_type)(make)


_model(RecordType, data=types.voidptr)
_model(SectionedType, data=types.voidptr, extents=types.CPointer(types.int64))
_model(ArrayType, data=types.voidptr, length=types.int64)
_model(ArrayIterator, data=types.voidptr, length=types.int64, at=types.CPointer(types.int64))
_model(RangeType, start=types.int64, stop=types.int64, step=types.int64)
make_attribute_wrapper(RangeType, "start", "start")
make_attribute_wrapper(RangeType, "stop", "stop")


# Reading and writing memory


def _require(context: Any, builder: Any, holds: Any, error: type[Exception], what: str) -> None:
    """In a checked build, raise `error` unless `holds()`."""
    if Build.checked:
        with builder.if_then(builder.not_(holds()), likely=False):
            rule = builder.function.name.partition("#")[0]
            context.call_conv.return_user_exc(builder, error, (f"{what}, in {rule}",))


def _storage(kind: Scalar) -> Any:
    floats = {"f": ir.FloatType(), "d": ir.DoubleType()}
    return floats.get(kind.code) or ir.IntType(8 * kind.size)


def _after(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(
        pointer, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True
    )


def _item(builder: Any, array: Any, item: Kind, index: Any) -> Any:
    return _after(builder, builder.extract_value(array, 0), builder.mul(index, WORD(item.size)))


def _pack(builder: Any, *values: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, values)


def _load(builder: Any, kind: Kind, pointer: Any) -> Any:
    if isinstance(kind, RecordKind):
        return _pack(builder, pointer)
    if isinstance(kind, ArrayKind):
        return _pack(builder, pointer, WORD(kind.length))
    value = builder.load(builder.bitcast(pointer, _storage(kind).as_pointer()))
    if kind.python is bool:
        return builder.trunc(value, ir.IntType(1))
    if kind.python is float:
        return builder.fpext(value, ir.DoubleType())
    return builder.zext(value, WORD) if kind.code.isupper() else builder.sext(value, WORD)


def _store(context: Any, builder: Any, kind: Kind, pointer: Any, value: Any, name: str) -> None:
    if isinstance(kind, ArrayKind):
        _copy_items(context, builder, kind.item, _load(builder, kind, pointer), value)
        return
    if isinstance(kind, RecordKind):
        cgutils.raw_memmove(builder, pointer, builder.extract_value(value, 0), WORD(kind.size), 1)
        return
    storage = _storage(kind)
    if kind.python is bool:
        value = builder.zext(value, storage)
    else:
        is_float = kind.python is float
        value = builder.fptrunc(value, storage) if is_float else value
        compare = builder.fcmp_ordered if is_float else builder.icmp_signed

        def fits() -> Any:
            low, high = (value.type(kind.python(x) if is_float else int(x)) for x in limits)
            return builder.and_(compare(">=", value, low), compare("<=", value, high))

        limits = kind.low, kind.high
        _require(context, builder, fits, OverflowError, f"{name} is outside {limits}")
        value = value if is_float else builder.trunc(value, storage)
    builder.store(value, builder.bitcast(pointer, storage.as_pointer()))


def _copy_items(context: Any, builder: Any, item: Kind, target: Any, source: Any) -> None:
    (to, length), (start, count) = (cgutils.unpack_tuple(builder, a, 2) for a in (target, source))
    same = lambda: builder.icmp_signed("==", length, count)  # noqa: E731
    _require(context, builder, same, ValueError, "the arrays differ in length")
    cgutils.raw_memmove(builder, to, start, length, item.size)


def loses_fraction(given: Any, wanted: Any) -> bool:
    """Numba would quietly cut a float down to an integer, where Python refuses it."""
    return isinstance(given, types.Float) and not isinstance(wanted, types.Float)


# Constants and conversions


typeof_impl.register(Record)(lambda record, _: type_of(record._kind))
typeof_impl.register(Array)(lambda array, _: ArrayType(array._item))
typeof_impl.register(range)(lambda *_: RangeType())


@lower_constant(RecordType)
@lower_constant(ArrayType)
def _constant_view(context: Any, builder: Any, _: Any, view: Record | Array[Any]) -> Any:
    content = bytearray(bytes_of(view))
    name = f"table.{hashlib.sha256(content).hexdigest()}"
    table = builder.module.globals.get(name)
    if table is None:
        table = cgutils.global_constant(
            builder.module, name, cgutils.make_bytearray(content), "linkonce_odr"
        )
        table.align = 8
    pointer = builder.bitcast(table, POINTER)
    return _pack(builder, pointer, *([WORD(len(view))] if isinstance(view, Array) else []))


@lower_constant(RangeType)
def _constant_range(context: Any, builder: Any, _: Any, span: range) -> Any:
    if span.step != 1 or span.stop < span.start:
        raise errors.UnsupportedError(f"a global range must rise by 1, unlike {span}")
    return _pack(builder, WORD(span.start), WORD(span.stop), WORD(1))


lower_cast(RecordType, RecordType)(lambda context, builder, source, target, value: value)


# Fields


@typing_registry.register_attr
class _Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        if name in record.kind.sections:
            return ArrayType(record.kind.sections[name])
        return type_of(record.kind.fields[name].kind) if name in record.kind.fields else None


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, value: Any, name: str) -> Any:
    data = builder.extract_value(value, 0)
    if name in record.kind.fields:
        kind, offset = record.kind.fields[name]
        return _load(builder, kind, _after(builder, data, offset))
    first = 2 * list(record.kind.sections).index(name)
    extents = builder.extract_value(value, 1)
    start, length = (builder.load(_after(builder, extents, first + i)) for i in range(2))
    return _pack(builder, _after(builder, data, start), length)


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    record = sig.args[0]
    kind, offset = record.kind.fields[name]
    pointer = _after(builder, builder.extract_value(args[0], 0), offset)
    _store(context, builder, kind, pointer, args[1], f"{record}.{name}")


# Operators and primitives


def _typed(function: Any, typer: Callable[..., Any]) -> None:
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


_typed(operator.getitem, _type_getitem)
_typed(operator.setitem, _type_setitem)
_typed(len, lambda x: isinstance(x, ArrayType | RangeType) and (types.int64, x))
_typed(operator.contains, lambda x, _: isinstance(x, RangeType) and (types.boolean, x, types.int64))


def _checked_item(context: Any, builder: Any, item: Kind, array: Any, index: Any) -> Any:
    inside = lambda: builder.icmp_unsigned("<", index, builder.extract_value(array, 1))  # noqa: E731
    _require(context, builder, inside, IndexError, "an index is outside its array")
    return _item(builder, array, item, index)


@lower_builtin(operator.getitem, ArrayType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    item = sig.args[0].item
    return _load(builder, item, _checked_item(context, builder, item, *args))


@lower_builtin(operator.setitem, ArrayType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> None:
    item = sig.args[0].item
    _store(
        context, builder, item, _checked_item(context, builder, item, *args[:2]), args[2], "an item"
    )


@lower_builtin(operator.getitem, ArrayType, types.SliceType)
def _get_slice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    length = builder.extract_value(args[0], 1)
    start, stop = (builder.extract_value(args[1], i) for i in range(2))
    stop = builder.select(builder.icmp_signed("==", stop, WORD(2**63 - 1)), length, stop)

    def inside() -> Any:
        ordered = builder.icmp_unsigned("<=", start, stop)
        return builder.and_(ordered, builder.icmp_unsigned("<=", stop, length))

    _require(context, builder, inside, IndexError, "a slice is outside its array")
    return _pack(
        builder, _item(builder, args[0], sig.args[0].item, start), builder.sub(stop, start)
    )


@lower_builtin(operator.setitem, ArrayType, types.SliceType, ArrayType)
def _set_slice(context: Any, builder: Any, sig: Any, args: Any) -> None:
    _copy_items(
        context, builder, sig.args[0].item, _get_slice(context, builder, sig, args), args[2]
    )


@lower_builtin(len, ArrayType)
def _array_length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin("getiter", ArrayType)
def _iterate_array(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    at = cgutils.alloca_once_value(builder, WORD(0))
    return _pack(builder, *cgutils.unpack_tuple(builder, args[0], 2), at)


@lower_builtin("iternext", ArrayIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    _, length, at = cgutils.unpack_tuple(builder, args[0], 3)
    item, index = sig.args[0].array.item, builder.load(at)
    more = builder.icmp_signed("<", index, length)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_load(builder, item, _item(builder, args[0], item, index)))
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
    _require(context, builder, inside, IndexError, "an index is outside its range")
    return value


@lower_builtin("getiter", RangeType)
def _iterate_range(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    as_builtin = signature(types.range_iter64_type, types.range_state64_type)
    return context.get_function("getiter", as_builtin)(builder, args)


def _primitive(function: Any, typer: Callable[..., Any]) -> Callable[[Any], Any]:
    _typed(function, typer)
    return lower_builtin(function, types.VarArg(types.Any))  # type: ignore[no-any-return]


def _on_words(function: Any, emit: Callable[..., Any]) -> None:
    lower = _primitive(function, lambda *args: (types.int64,) * (1 + len(args)))
    lower(lambda context, builder, sig, args: emit(builder, *args))


_on_words(primitives.popcount, lambda builder, bits: builder.ctpop(bits))
_on_words(primitives.lowest_bit, lambda builder, bits: builder.cttz(bits, ir.IntType(1)(0)))
_on_words(primitives.wrapping_add, lambda builder, a, b: builder.add(a, b))
_on_words(primitives.wrapping_multiply, lambda builder, a, b: builder.mul(a, b))


@_primitive(primitives.clear, lambda view: (types.none, view))
def _clear(context: Any, builder: Any, sig: Any, args: Any) -> None:
    (view,), (value,) = sig.args, args
    if isinstance(view, ArrayType):
        size = builder.mul(builder.extract_value(value, 1), WORD(view.item.size))
    else:
        size = WORD(view.kind.size)
    cgutils.memset(builder, builder.extract_value(value, 0), size, 0)


@_primitive(primitives.pack_bits, lambda flags: (types.int64, flags))
def _pack_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    _checked_item(context, builder, sig.args[0].item, args[0], WORD(63))
    vector = ir.VectorType(BYTE, 64)
    pointer = builder.bitcast(builder.extract_value(args[0], 0), vector.as_pointer())
    flags = builder.icmp_unsigned("!=", builder.load(pointer, align=1), vector([0] * 64))
    return builder.bitcast(flags, WORD)


@_primitive(primitives.prefetch, lambda memory: (types.none, memory))
def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> None:
    option = ir.IntType(32)
    hint = ir.FunctionType(ir.VoidType(), [POINTER, option, option, option])
    for_reading, into_second_level, as_data = option(0), option(2), option(1)
    builder.call(
        cgutils.get_or_insert_function(builder.module, hint, "llvm.prefetch.p0"),
        [builder.extract_value(args[0], 0), for_reading, into_second_level, as_data],
    )


@_primitive(primitives.address_of, lambda view: (types.int64, view))
def _address_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ptrtoint(builder.extract_value(args[0], 0), WORD)


@_primitive(primitives.view_as, lambda cls, memory: (cls.record, cls, memory))
def _view_as(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    _checked_item(context, builder, sig.args[1].item, args[1], WORD(sig.return_type.kind.size - 1))
    return _pack(builder, builder.extract_value(args[1], 0))


@_primitive(primitives.call, lambda *args: (types.int64, *map(types.unliteral, args)))
def _call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    function_type = context.call_conv.get_function_type(types.int64, sig.args[1:])
    function = builder.inttoptr(args[0], function_type.as_pointer())
    return emit_call(context, builder, function, types.int64, sig.args[1:], args[1:])


def emit_call(context: Any, builder: Any, function: Any, result: Any, kinds: Any, args: Any) -> Any:
    """Call a function that follows Numba's convention, and pass on what it raises."""
    status, value = context.call_conv.call_function(builder, function, result, kinds, args)
    with builder.if_then(status.is_error, likely=False):
        context.call_conv.return_status_propagate(builder, status)
    return value


def emit_new_record(builder: Any, size: int) -> Any:
    """A record of zeros on the stack."""
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(WORD, -(-size // 8)))
    pointer = builder.bitcast(space, POINTER)
    cgutils.memset(builder, pointer, WORD(size), 0)
    return _pack(builder, pointer)
