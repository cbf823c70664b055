"""The code that reads and writes fields, items and constant tables."""

import hashlib
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors
from numba.core.imputils import lower_constant
from numba.core.typing.templates import AttributeTemplate
from numba.core.typing.templates import builtin_registry as typing_registry
from numba.extending import (
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
)

from tabletop_envs.core.compiler.numba_types import (
    ArrayType,
    RangeType,
    RecordType,
    type_of,
)
from tabletop_envs.core.records import Array, ArrayKind, Kind, Record, RecordKind, Scalar, bytes_of

BYTE, WORD = ir.IntType(8), ir.IntType(64)
POINTER = BYTE.as_pointer()


class Build:
    """The settings of the compile in progress. Numba's global lock allows one at a time."""

    checked = False
    guarded = False


def require(context: Any, builder: Any, holds: Any, error: type[Exception], what: str) -> None:
    """In a checked build, raise `error` unless `holds()`."""
    if Build.checked:
        with builder.if_then(builder.not_(holds()), likely=False):
            rule = builder.function.name.partition("#")[0]
            context.call_conv.return_user_exc(builder, error, (f"{what}, in {rule}",))


def _storage(kind: Scalar) -> Any:
    floats = {"f": ir.FloatType(), "d": ir.DoubleType()}
    return floats.get(kind.code) or ir.IntType(8 * kind.size)


def _tag(builder: Any, access: Any, code: str) -> None:
    """Tell LLVM that a write to one type of storage leaves the others alone."""
    metadata = builder.module.add_metadata
    storage = metadata([code.lower(), metadata(["tabletop storage"]), WORD(0)])
    access.set_metadata("tbaa", metadata([storage, storage, WORD(0)]))


def after(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(
        pointer, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True
    )


def item_at(builder: Any, array: Any, item: Kind, index: Any) -> Any:
    return after(builder, builder.extract_value(array, 0), builder.mul(index, WORD(item.size)))


def pack(builder: Any, *values: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, values)


def load(builder: Any, kind: Kind, pointer: Any) -> Any:
    if isinstance(kind, RecordKind):
        return pack(builder, pointer)
    if isinstance(kind, ArrayKind):
        return pack(builder, pointer, WORD(kind.length))
    value = builder.load(builder.bitcast(pointer, _storage(kind).as_pointer()))
    _tag(builder, value, kind.code)
    if kind.python is bool:
        return builder.trunc(value, ir.IntType(1))
    if kind.python is float:
        return builder.fpext(value, ir.DoubleType())
    return builder.zext(value, WORD) if kind.code.isupper() else builder.sext(value, WORD)


def store(context: Any, builder: Any, kind: Kind, pointer: Any, value: Any, name: str) -> None:
    if isinstance(kind, ArrayKind):
        copy_items(context, builder, kind.item, load(builder, kind, pointer), value)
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
        require(context, builder, fits, OverflowError, f"{name} is outside {limits}")
        value = value if is_float else builder.trunc(value, storage)
    _tag(builder, builder.store(value, builder.bitcast(pointer, storage.as_pointer())), kind.code)


def copy_items(context: Any, builder: Any, item: Kind, target: Any, source: Any) -> None:
    (to, length), (start, count) = (cgutils.unpack_tuple(builder, a, 2) for a in (target, source))
    same = lambda: builder.icmp_signed("==", length, count)  # noqa: E731
    require(context, builder, same, ValueError, "the arrays differ in length")
    cgutils.raw_memmove(builder, to, start, length, item.size)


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
    return pack(builder, pointer, *([WORD(len(view))] if isinstance(view, Array) else []))


@lower_constant(RangeType)
def _constant_range(context: Any, builder: Any, _: Any, span: range) -> Any:
    if span.step != 1 or span.stop < span.start:
        raise errors.UnsupportedError(f"a global range must rise by 1, unlike {span}")
    return pack(builder, WORD(span.start), WORD(span.stop), WORD(1))


lower_cast(RecordType, RecordType)(lambda context, builder, source, target, value: value)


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
        return load(builder, kind, after(builder, data, offset))
    first = 2 * list(record.kind.sections).index(name)
    extents = builder.extract_value(value, 1)
    start, length = (builder.load(after(builder, extents, first + i)) for i in range(2))
    for extent in (start, length):
        _tag(builder, extent, "q")
    return pack(builder, after(builder, data, start), length)


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    record = sig.args[0]
    kind, offset = record.kind.fields[name]
    pointer = after(builder, builder.extract_value(args[0], 0), offset)
    store(context, builder, kind, pointer, args[1], f"{record}.{name}")
