"""Builds one object file from a program's rules, and links it into this process.

Numba's own dispatcher optimises each function together with all that it calls, again at every
level, which takes minutes for a large game. Here Numba only types and lowers each rule, and
LLVM optimises the whole program once.
"""

import contextlib
import ctypes
import gc
import graphlib
import pickle
import re
from collections.abc import Iterator, Sequence
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numba
from numba.core import cgutils, config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from tabletop_envs.core.compiler import numba_memory
from tabletop_envs.core.compiler.numba_frontend import Library
from tabletop_envs.core.compiler.rule import Rule

#: A program with more rules than this is optimised by settings that take half as long.
_MANY_RULES = 200
#: In such a program, the instructions of the largest rule that is inlined, with all inlined in it.
_LARGEST_INLINED = 1500

_engines: list[Any] = []  # each owns the memory that its code runs in
#: Settings of Numba's that leave the code alone. Bounds checks are the mode's to decide.
_HARMLESS = re.compile("^_|BOUNDSCHECK|CACHE|COLOR|CUDA|DUMP|GDB|THREAD|TRACEBACKS|WARN")


def target() -> tuple[Any, ...]:
    """What besides the rules decides the machine code."""
    config.reload_config()  # as a compile would
    names = sorted(name for name in vars(config) if name.isupper() and not _HARMLESS.search(name))
    settings = [(name, getattr(config, name)) for name in names]
    return numba.__version__, llvmlite.__version__, *_codegen().magic_tuple(), settings


def link(code: bytes, entries: int) -> list[int]:
    """Load an object file, and give the addresses of its entry points."""
    _codegen()  # makes the C library's mathematics known to LLVM
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return [engine.get_function_address(_entry_symbol(index)) for index in range(entries)]


def exception_at(address: int) -> BaseException:
    """The exception that compiled code has raised. Numba stores it in that code as a constant."""
    start = ctypes.c_void_p.from_address(address).value or 0
    size = ctypes.c_int32.from_address(address + ctypes.sizeof(ctypes.c_void_p)).value
    error, arguments, place = pickle.loads(ctypes.string_at(start, size))
    exception: BaseException = error(*arguments)
    if place:
        exception.add_note(f"in the compiled rule {place[0]}")
    return exception


@global_compiler_lock
def build(entries: Sequence[Rule], *, checked: bool, guarded: bool = False) -> bytes:
    numba_memory.Build.checked, numba_memory.Build.guarded = checked or guarded, guarded
    with _without_collector():
        library = Library(entries)
        is_large = len(library.symbols) > _MANY_RULES
        if is_large:
            _keep_large_rules_apart(library)
        text = cgutils.normalize_ir_text(str(library.module))
    if guarded:
        _refuse_recursion()
    module = llvm.parse_assembly(text)
    for helper in library.helpers:
        module.link_in(helper._get_module_for_linking(), preserve=True)
    for function in module.functions:
        if function.name in library.entry_symbols:
            function.name = _entry_symbol(library.entry_symbols.index(function.name))
        elif not function.is_declaration:
            function.linkage = "internal"
    return _object_file(module, is_large)


@contextlib.contextmanager
def _without_collector() -> Iterator[None]:
    """Lowering makes millions of objects that stay, and Python would search them over and over."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _keep_large_rules_apart(library: Library) -> None:
    """LLVM inlines any rule that has one caller, and then optimises it again at each level."""
    sizes: dict[str, int] = {}

    def inlined_size(name: str) -> int:
        if name not in sizes:
            sizes[name], function = 0, library.module.globals[name]
            size = sum(len(block.instructions) for block in function.blocks)
            size += sum(map(inlined_size, library.calls.get(name, ())))
            if size > _LARGEST_INLINED:
                function.attributes.add("noinline")
            else:
                sizes[name] = size
        return sizes[name]

    for name in library.entry_symbols:
        inlined_size(name)


def _object_file(module: Any, is_large: bool) -> bytes:
    """Numba's own target machine would keep the level of optimisation that it was imported with."""
    options: dict[str, Any] = {"opt": min(config.OPT, 1) if is_large else config.OPT}
    _codegen()._customize_tm_options(options)
    if "+avx2" in options["features"] and llvm.llvm_version_info >= (18,):
        # On most of these processors, such instructions are slower than one item at a time.
        options["features"] += ",+prefer-no-gather,+prefer-no-scatter"
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(**options)
    tuning = llvm.create_pipeline_tuning_options(speed_level=int(config.OPT))
    tuning.loop_vectorization, tuning.slp_vectorization = bool(config.LOOP_VECTORIZE), True
    if is_large:
        tuning.loop_interleaving, tuning.inlining_threshold = False, 100
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    module.verify()
    return bytes(machine.emit_object(module))


def _refuse_recursion() -> None:
    try:
        graphlib.TopologicalSorter(Library.calls).prepare()
    except graphlib.CycleError as error:
        rule = error.args[1][0].partition("#")[0]
        raise TypeError(f"{rule} calls itself, so some input could overflow the stack") from None


def _codegen() -> Any:
    return cpu_target.target_context.codegen()


def _entry_symbol(index: int) -> str:
    return f"tabletop_entry_{index}"
