"""The compiled forms of the primitives, of calls, and of scratch records."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import (
    lower_builtin,
)

from tabletop_envs.core.compiler import primitives
from tabletop_envs.core.compiler.numba_memory import BYTE, POINTER, WORD, load, pack
from tabletop_envs.core.compiler.numba_operators import checked_item, declare
from tabletop_envs.core.compiler.numba_types import ArrayType

_FLOATS = ir.VectorType(ir.FloatType(), primitives.LANES)
_LINE = ir.VectorType(ir.FloatType(), primitives.LINE // 4)


def _primitive(function: Any, typer: Callable[..., Any]) -> Callable[[Any], Any]:
    declare(function, typer)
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
    checked_item(context, builder, sig.args[0].item, args[0], WORD(63))
    vector = ir.VectorType(BYTE, 64)
    pointer = builder.bitcast(builder.extract_value(args[0], 0), vector.as_pointer())
    flags = builder.icmp_unsigned("!=", builder.load(pointer, align=1), vector([0] * 64))
    return builder.bitcast(flags, WORD)


def _lanes(context: Any, builder: Any, kind: ArrayType, array: Any, start: Any) -> Any:
    """The place of a vector of floats that begins at `array[start]`."""
    checked_item(context, builder, kind.item, array, builder.add(start, WORD(primitives.LANES - 1)))
    first = checked_item(context, builder, kind.item, array, start)
    return builder.bitcast(first, _FLOATS.as_pointer())


@_primitive(primitives.bits_above, lambda *arrays: (types.int64, *arrays))
def _bits_above(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    first, second = (
        builder.load(_lanes(context, builder, *array, WORD(0)), align=4)
        for array in zip(sig.args, args, strict=True)
    )
    return builder.bitcast(builder.fcmp_ordered(">", first, second), WORD)


@_primitive(primitives.add_rows, lambda *arrays: (types.none, *arrays))
def _add_rows(context: Any, builder: Any, sig: Any, args: Any) -> None:
    total, matrix, starts, factors = zip(sig.args, args, strict=True)

    def item(kind: ArrayType, array: Any, index: Any) -> Any:
        return load(builder, kind.item, checked_item(context, builder, kind.item, array, index))

    place = _lanes(context, builder, *total, WORD(0))
    running = cgutils.alloca_once_value(builder, builder.load(place, align=4))
    lane = ir.IntType(32)
    with cgutils.for_range(builder, builder.extract_value(starts[1], 1)) as loop:
        row = builder.load(_lanes(context, builder, *matrix, item(*starts, loop.index)), align=4)
        factor = builder.fptrunc(item(*factors, loop.index), ir.FloatType())
        spread = builder.insert_element(_FLOATS(None), factor, lane(0))
        spread = builder.shuffle_vector(spread, spread, ir.VectorType(lane, _FLOATS.count)(None))
        product = builder.fmul(row, spread, flags=["contract"])
        builder.store(builder.fadd(builder.load(running), product, flags=["contract"]), running)
    builder.store(builder.load(running), place, align=4)


@_primitive(primitives.prefetch, lambda memory: (types.none, memory))
def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> None:
    option = ir.IntType(32)
    hint = ir.FunctionType(ir.VoidType(), [POINTER, option, option, option])
    for_reading, into_second_level, as_data = option(0), option(2), option(1)
    builder.call(
        cgutils.get_or_insert_function(builder.module, hint, "llvm.prefetch.p0"),
        [builder.extract_value(args[0], 0), for_reading, into_second_level, as_data],
    )


@_primitive(primitives.stream_line, lambda *arrays: (types.none, *arrays))
def _stream_line(context: Any, builder: Any, sig: Any, args: Any) -> None:
    for kind, array in zip(sig.args, args, strict=True):
        checked_item(context, builder, kind.item, array, WORD(_LINE.count - 1))
    target, source = (
        builder.bitcast(builder.extract_value(a, 0), _LINE.as_pointer()) for a in args
    )
    store = builder.store(builder.load(source, align=4), target, align=primitives.LINE)
    store.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))


@_primitive(primitives.finish_streams, lambda: (types.none,))
def _finish_streams(context: Any, builder: Any, sig: Any, args: Any) -> None:
    builder.fence("seq_cst")


@_primitive(primitives.address_of, lambda view: (types.int64, view))
def _address_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ptrtoint(builder.extract_value(args[0], 0), WORD)


@_primitive(primitives.view_as, lambda cls, memory: (cls.record, cls, memory))
def _view_as(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    checked_item(context, builder, sig.args[1].item, args[1], WORD(sig.return_type.kind.size - 1))
    return pack(builder, builder.extract_value(args[1], 0))


@_primitive(primitives.call, lambda *args: (types.int64, *map(types.unliteral, args)))
def _call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    function_type = context.call_conv.get_function_type(types.int64, sig.args[1:])
    function = builder.inttoptr(args[0], function_type.as_pointer())
    return emit_call(context, builder, function, types.int64, sig.args[1:], args[1:])


def emit_call(context: Any, builder: Any, function: Any, result: Any, kinds: Any, args: Any) -> Any:
    """Call a function that follows Numba's convention, and pass on what it raises.

    No rule catches an error, so the callee puts it straight where the caller's own would go.
    """
    with builder.goto_entry_block():
        place = builder.alloca(context.call_conv.get_return_type(result).pointee)
    words = context.get_arg_packer(kinds).as_arguments(builder, args)
    status = builder.call(function, [place, builder.function.args[1], *words])
    with builder.if_then(builder.icmp_signed(">", status, status.type(0)), likely=False):
        builder.ret(status)
    return context.get_returned_value(builder, result, builder.load(place))


def emit_new_record(builder: Any, size: int) -> Any:
    """A record of zeros on the stack."""
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(WORD, -(-size // 8)))
    pointer = builder.bitcast(space, POINTER)
    cgutils.memset(builder, pointer, WORD(size), 0)
    return pack(builder, pointer)
