"""Has Numba type each rule, and lower it to LLVM's instructions."""

import inspect
from collections.abc import Sequence
from enum import Enum, EnumType
from functools import cache, cached_property
from typing import Any, ClassVar, get_args, get_origin

from numba.core import (
    cgutils,
    compiler,
    errors,
    funcdesc,
    ir,
    ir_utils,
    lowering,
    typed_passes,
    types,
    untyped_passes,
)
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.datamodel import models
from numba.core.registry import cpu_target
from numba.core.typing.templates import signature
from numba.extending import register_model, typeof_impl

from tabletop_envs.core.compiler import numba_memory, numba_operators, numba_primitives, numba_types
from tabletop_envs.core.compiler.numba_memo import TypingMemo
from tabletop_envs.core.compiler.numba_types import ArrayType, type_of
from tabletop_envs.core.compiler.rule import Rule, annotations_of, is_namespace, is_rule
from tabletop_envs.core.records import Array, Record, kind_of

#: Of all its loops together, in one call of a rule in a guarded program.
MOST_ITERATIONS = 2**22

_signature_of = cache(inspect.signature)


class Library:
    """Collects the rules of one build in one module, in place of a Numba code library."""

    symbols: ClassVar[dict[tuple[Rule, tuple[Any, ...]], str]] = {}
    waiting: ClassVar[list[tuple[Rule, tuple[Any, ...]]]] = []
    #: For each rule, the callee of each of its calls.
    calls: ClassVar[dict[str, list[str]]] = {}

    def __init__(self, entries: Sequence[Rule]) -> None:
        """Lower the entry points, and all the rules that they reach."""
        self.symbols.clear()
        self.waiting.clear()
        self.calls.clear()
        self.module = cpu_target.target_context.create_module("program")
        #: Numba's own libraries, with the builtins that the rules call.
        self.helpers: dict[Any, None] = {}
        self.entry_symbols = [
            _symbol(rule, tuple(map(_declared, annotations_of(rule)[0]))) for rule in entries
        ]
        contexts = TypingMemo(cpu_target.typing_context), cpu_target.target_context
        while self.waiting:
            rule, arguments = self.waiting.pop()
            result = _declared(annotations_of(rule)[1])
            _Pipeline(*contexts, self, arguments, result, _flags(), {}).compile_extra(rule)

    def create_ir_module(self, name: str) -> Any:
        return self.module

    def add_ir_module(self, module: Any) -> None:
        """It is ours already."""

    def add_linking_library(self, library: Any) -> None:
        self.helpers[library] = None


def _flags() -> Any:
    flags = compiler.Flags()
    flags.nrt = False
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    return flags


def _symbol(rule: Rule, arguments: tuple[Any, ...]) -> str:
    """The name of a rule in this build. The first call puts it on the list to be compiled."""
    if (rule, arguments) not in Library.symbols:
        Library.symbols[rule, arguments] = f"{rule.__name__}#{len(Library.symbols)}"
        Library.waiting.append((rule, arguments))
    return Library.symbols[rule, arguments]


def _declared(annotation: Any) -> Any:
    if annotation is None:
        return types.none
    if annotation is range:
        return numba_types.RangeType()
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([_declared(part) for part in get_args(annotation)])
    return type_of(kind_of(annotation))


class _Callee:
    """A rule or a record class, as a constant in another rule."""

    def __init__(self, value: Any) -> None:
        self.value = value


class _CalleeType(types.Callable, types.Opaque):
    def __init__(self, value: Any) -> None:
        self.value = value
        super().__init__(value.__qualname__)

    @property
    def key(self) -> Any:
        return self.value

    @property
    def record(self) -> Any:
        return type_of(self.value._kind)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if not is_rule(self.value):
            return None if args or kws else signature(self.record)
        python_signature = _signature_of(self.value)
        try:
            given = python_signature.bind(*args, **kws).arguments
        except TypeError as error:
            raise errors.TypingError(f"{self}: {error}") from None
        annotations, result = annotations_of(self.value)
        parameters = [
            self._parameter(context, name, annotation, given.get(name))
            for name, annotation in zip(python_signature.parameters, annotations, strict=True)
        ]
        return signature(_declared(result), *parameters).replace(pysig=python_signature)

    def _parameter(self, context: Any, name: str, annotation: Any, given: Any) -> Any:
        """An array parameter takes any array, and the rule is compiled for each that it gets."""
        if get_origin(annotation) is Array and isinstance(given, ArrayType):
            return given
        wanted = _declared(annotation)
        loses_fraction = numba_types.loses_fraction(given, wanted)
        if given is not None and (loses_fraction or context.can_convert(given, wanted) is None):
            raise errors.TypingError(f"{self} takes {wanted} for {name}, not {given}")
        return wanted

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, sig: Any) -> Any:
        return self.value

    def emit(self, context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if not is_rule(self.value):
            return numba_primitives.emit_new_record(builder, self.value._kind.size)
        function_type = context.call_conv.get_function_type(sig.return_type, sig.args)
        name = _symbol(self.value, sig.args)
        Library.calls.setdefault(builder.function.name, []).append(name)
        function = cgutils.get_or_insert_function(builder.module, function_type, name)
        return numba_primitives.emit_call(
            context, builder, function, sig.return_type, sig.args, args
        )


register_model(_CalleeType)(models.OpaqueModel)
typeof_impl.register(_Callee)(lambda callee, _: _CalleeType(callee.value))


class _Lower(lowering.Lower):
    def emit_environment_object(self) -> None:
        """No rule handles Python's objects."""

    def incref(self, typ: Any, val: Any) -> None:
        """Nothing that a rule handles has a count of references."""

    decref = incref

    def alloca(self, name: str, numba_type: Any) -> Any:
        """Numba's own would also describe the variable for a debugger, which takes long."""
        return cgutils.alloca_once(self.builder, self.context.get_value_type(numba_type), name=name)

    def lower_block(self, block: Any) -> None:
        """Numba's own sets up the report of an error anew for each instruction."""
        self.pre_block(block)
        try:
            for inst in block.body:
                self.loc = inst.loc
                self.lower_inst(inst)
        except Exception as error:
            error.add_note(f"while compiling {self.loc}")
            raise
        self.post_block(block)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        left, right = self.typeof(expr.lhs.name), self.typeof(expr.rhs.name)
        if not numba_operators.divides_by_constant(op, left, right):
            return super().lower_binop(resty, expr, op)
        number = self.loadvar(expr.lhs.name)
        result = numba_operators.emit_division(self.builder, op, number, right.literal_value)
        return self.context.cast(self.builder, result, types.int64, resty)

    def lower_assign(self, ty: Any, inst: Any) -> Any:
        if isinstance(ty, _CalleeType):
            return self.context.get_dummy_value()
        is_result = isinstance(inst.value, ir.Expr) and inst.value.op == "cast"
        if is_result and numba_types.loses_fraction(self.typeof(inst.value.value.name), ty):
            raise errors.TypingError(f"a float is returned as {ty}", loc=inst.loc)
        return super().lower_assign(ty, inst)

    def lower_inst(self, inst: Any) -> Any:
        if isinstance(inst, ir.SetAttr):
            field = self.fndesc.calltypes[inst].args[1]
            if numba_types.loses_fraction(self.typeof(inst.value.name), field):
                raise errors.TypingError(f"{inst.attr} cannot hold a float", loc=inst.loc)
        if numba_memory.Build.guarded and inst in self._jumps_back:
            self._count_iteration()
        return super().lower_inst(inst)

    @cached_property
    def _jumps_back(self) -> set[Any]:
        """Every loop has one."""
        ends = {label: block.terminator for label, block in self.blocks.items()}
        return {end for label, end in ends.items() if any(t <= label for t in end.get_targets())}

    @cached_property
    def _iterations(self) -> Any:
        with self.builder.goto_entry_block():
            counter = self.builder.alloca(numba_memory.WORD)
            self.builder.store(numba_memory.WORD(0), counter)
        return counter

    def _count_iteration(self) -> None:
        builder, word = self.builder, numba_memory.WORD
        count = builder.add(builder.load(self._iterations), word(1))
        builder.store(count, self._iterations)
        has_room = lambda: builder.icmp_unsigned("<", count, word(MOST_ITERATIONS))  # noqa: E731
        numba_memory.require(self.context, builder, has_room, RuntimeError, "a loop does not end")

    def _lower_call_normal(self, fnty: Any, expr: Any, sig: Any) -> Any:
        if not isinstance(fnty, _CalleeType):
            return super()._lower_call_normal(fnty, expr, sig)
        args = self.fold_call_args(fnty, sig, expr.args, expr.vararg, expr.kws)
        return fnty.emit(self.context, self.builder, sig, args)


@register_pass(mutates_CFG=False, analysis_only=False)
class _ResolveGlobals(FunctionPass):
    """Turns enum members into integers, and rules and record classes into callees."""

    _name = "tabletop_resolve_globals"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        definitions = ir_utils.build_definitions(state.func_ir.blocks)
        known: dict[str, Any] = {}
        for label in sorted(state.func_ir.blocks):
            for assignment in state.func_ir.blocks[label].find_insts(ir.Assign):
                value = self._resolve(assignment, known)
                if len(definitions[assignment.target.name]) == 1:
                    known[assignment.target.name] = value
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True

    def _resolve(self, assignment: Any, known: dict[str, Any]) -> Any:
        """Rewrite one assignment, and give its value if that is a constant."""
        node = assignment.value
        operation = node.op if isinstance(node, ir.Expr) else None
        if isinstance(node, ir.Global | ir.FreeVar):
            value = node.value
        elif operation == "getattr" and is_namespace(known.get(node.value.name)):
            value = getattr(known[node.value.name], node.attr)
        elif operation == "call" and isinstance(known.get(node.func.name), EnumType):
            (assignment.value,) = node.args
            return None
        else:
            return None
        constant = _constant(value)
        if isinstance(constant, int | float):
            assignment.value = ir.Const(constant, node.loc)
        else:
            assignment.value = _Global("constant", constant, node.loc)
        return value


class _Global(ir.Global):
    def __str__(self) -> str:
        """Numba prints each instruction that it lowers, and would spell out a whole table."""
        return "a constant"


def _constant(value: Any) -> Any:
    if is_rule(value) or (isinstance(value, type) and issubclass(value, Record)):
        return _Callee(value)
    if isinstance(value, EnumType):
        numbers = tuple(member.value for member in value)  # type: ignore[var-annotated]
        span = range(min(numbers), min(numbers) + len(numbers))
        return span if numbers == tuple(span) else numbers
    if type(value) is tuple:
        return tuple(map(_constant, value))
    return value.value if isinstance(value, Enum) else value


@register_pass(mutates_CFG=False, analysis_only=False)
class _LowerRule(FunctionPass):
    _name = "tabletop_lower_rule"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            state.typemap,
            state.return_type,
            state.calltypes,
            mangler=state.targetctx.mangler,
            inline=False,
            noalias=False,
            abi_tags=(),
        )
        description.mangled_name = _symbol(state.func_id.func, tuple(state.args))
        context = state.targetctx.subtarget(typing_context=state.typingctx)
        with context.push_code_library(state.library):
            _Lower(context, state.library, description, state.func_ir, {}).lower()
        state.cr = description
        return True


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = PassManager("tabletop")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            _ResolveGlobals,
            untyped_passes.GenericRewrites,
            typed_passes.NopythonTypeInference,
            _LowerRule,
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]
