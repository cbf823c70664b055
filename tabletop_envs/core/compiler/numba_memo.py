"""Numba tries every overload of an operator at each use, several times. Here it does so once."""

from functools import cached_property
from typing import Any

from numba.core import types


class TypingMemo:
    """Numba's typing context for one build, which remembers the answers that it has given."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._signatures: dict[Any, Any] = {}
        self._operators: dict[Any, _Operator] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
        key = function, tuple(args), tuple(dict(kws).items())
        if key not in self._signatures:
            self._signatures[key] = self._context.resolve_function_type(function, args, kws)
        return self._signatures[key]

    def resolve_value_type(self, value: Any) -> Any:
        """Lowering asks an operator's type for the signature, and not the context."""
        if getattr(value, "__module__", None) != "_operator":
            return self._context.resolve_value_type(value)
        if value not in self._operators:
            self._operators[value] = _Operator(self._context.resolve_value_type(value).templates)
        return self._operators[value]


class _Operator(types.Function):
    @cached_property
    def _signatures(self) -> dict[Any, Any]:
        return {}

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if tuple(args) not in self._signatures:
            self._signatures[tuple(args)] = super().get_call_type(context, args, kws)
        return self._signatures[tuple(args)]
