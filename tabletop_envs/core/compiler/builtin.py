"""An entry point as a built-in function, for the loops of the AEC environment and the batch.

ctypes takes most of a microsecond for a call, and as much again for each array. This takes a tenth.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NoReturn, cast

import llvmlite.binding as llvm

#: In place of an array's item size.
INTEGER = 0
_METH_FASTCALL = 0x80
_C_API = {
    "PyBuffer_Release": "void @{}(i64*)",
    "PyBytes_AsString": "i64* @{}(i8*)",
    "PyErr_BadArgument": "i32 @{}()",
    "PyErr_Occurred": "i8* @{}()",
    "PyEval_RestoreThread": "void @{}(i8*)",
    "PyEval_SaveThread": "i8* @{}()",
    "PyLong_AsLongLong": "i64 @{}(i8*)",
    "PyLong_FromLongLong": "i8* @{}(i64)",
    "PyObject_CallFunction": "i8* @{}(i8*, [2 x i8]*, ...)",
    "PyObject_GetBuffer": "i32 @{}(i8*, i64*, i32)",
    "PyTuple_GetItem": "i8* @{}(i8*, i64)",
}

# LLVM assembly. `self` is a tuple: bytes with the entry point's address and its fixed words, and
# the function that raises its errors. A Py_buffer has its address and its size in words 0 and 2.
# Pointers are typed, which the LLVM of Numba 0.61 needs and later ones still read.
_METHOD = """
@one_size = private constant [2 x i8] c"n\\00"

define i8* @method(i8* %self, i8** %arguments, i64 %count) {{
    %result = alloca i64
    %error = alloca i8*
    %buffer = alloca i64, i32 10
    %buffer_size = getelementptr i64, i64* %buffer, i64 2
    %has_all = icmp eq i64 %count, {count}
    br i1 %has_all, label %convert, label %miscount
miscount:
    call i32 @PyErr_BadArgument()
    br label %refuse
refuse:
    ret i8* null
convert:
    %bytes = call i8* @PyTuple_GetItem(i8* %self, i64 0)
    %frame = call i64* @PyBytes_AsString(i8* %bytes)
    %address = load i64, i64* %frame, align 1
    %entry = inttoptr i64 %address to i32 (i64*, i8**{words})*
    {preparations}
    store i64 0, i64* %result
    {call}
    %has_failed = icmp sgt i32 %status, 0
    br i1 %has_failed, label %fail, label %answer
fail:
    %raise = call i8* @PyTuple_GetItem(i8* %self, i64 1)
    %place = load i8*, i8** %error
    %null = call i8* (i8*, [2 x i8]*, ...) @PyObject_CallFunction(
        i8* %raise, [2 x i8]* @one_size, i8* %place)
    ret i8* %null
answer:
    %value = load i64, i64* %result
    %boxed = call i8* @PyLong_FromLongLong(i64 %value)
    ret i8* %boxed
}}
"""
_FIXED = """
    %at{n} = getelementptr i64, i64* %frame, i64 {n}
    %word{n} = load i64, i64* %at{n}, align 1
"""
_ARGUMENT = """
    %argument{n} = getelementptr i8*, i8** %arguments, i64 {n}
    %object{n} = load i8*, i8** %argument{n}
    {conversion}
    %raised{n} = call i8* @PyErr_Occurred()
    %is_fine{n} = icmp eq i8* %raised{n}, null
    br i1 %is_fine{n}, label %converted{n}, label %refuse
converted{n}:
"""
_TO_INTEGER = "%integer{n} = call i64 @PyLong_AsLongLong(i8* %object{n})"
_TO_BUFFER = "call i32 @PyObject_GetBuffer(i8* %object{n}, i64* %buffer, i32 0)"
_READ_BUFFER = """
    %address{n} = load i64, i64* %buffer
    %size{n} = load i64, i64* %buffer_size
    %length{n} = udiv i64 %size{n}, {item_size}
    call void @PyBuffer_Release(i64* %buffer)
"""
_CALL = "%status = call i32 %entry(i64* %result, i8** %error{})"
_WITHOUT_GIL = """
    %thread = call i8* @PyEval_SaveThread()
    {}
    call void @PyEval_RestoreThread(i8* %thread)
"""


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.POINTER(_MethodDef), ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))
#: Built-in functions point into these, and do not own them.
_kept: list[Any] = []


def as_builtin(
    address: int,
    words: Sequence[int],
    item_sizes: tuple[int, ...],
    fail: Callable[[int], NoReturn],
    owners: object,
) -> Callable[..., int]:
    """After the fixed `words` it takes an integer or a contiguous array for each item size.

    `fail` gets the place of an error, and `owners` are kept alive. A function of integers alone
    is taken to be short, and keeps the GIL.
    """
    frame = bytes((ctypes.c_int64 * (1 + len(words)))(address, *words))
    function = _new_function(_method(len(words), item_sizes), (frame, fail, owners), None)
    return cast(Callable[..., int], function)


@cache
def _method(words: int, item_sizes: tuple[int, ...]) -> _MethodDef:
    code = _assembly(words, item_sizes)
    for name, declaration in _C_API.items():
        llvm.add_symbol(name, ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value)
        code += f"declare {declaration.format(name)}\n"
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(code), machine)
    engine.finalize_object()
    method = _MethodDef(b"entry point", engine.get_function_address("method"), _METH_FASTCALL, None)
    _kept.append((engine, method))
    return method


def _assembly(words: int, item_sizes: tuple[int, ...]) -> str:
    preparations = [_FIXED.format(n=n) for n in range(1, words + 1)]
    values = [f"word{n}" for n in range(1, words + 1)]
    for n, item_size in enumerate(item_sizes):
        conversion = _TO_INTEGER if item_size == INTEGER else _TO_BUFFER
        preparations.append(_ARGUMENT.format(n=n, conversion=conversion.format(n=n)))
        if item_size == INTEGER:
            values.append(f"integer{n}")
        else:
            preparations.append(_READ_BUFFER.format(n=n, item_size=item_size))
            values += f"address{n}", f"length{n}"
    call = _CALL.format("".join(f", i64 %{value}" for value in values))
    return _METHOD.format(
        count=len(item_sizes),
        words=", i64" * len(values),
        preparations="".join(preparations),
        call=_WITHOUT_GIL.format(call) if any(item_sizes) else call,
    )
