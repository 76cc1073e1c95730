"""Arithmetic on lanes and vectors, emitted straight as LLVM instructions.

Each operation is described once, for one component. A float beside lanes is spread over the
lanes, and a number beside a vector over its components.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import typeof_impl

from gravitate.core.jit.values import (
    LANES_IR,
    WIDTH,
    ComponentsType,
    LanesType,
    MaskType,
    join,
    lanes_type,
    mask_type,
    split,
)

Emit = Callable[..., Any]


def gather(builder: Any, values: Sequence[Any]) -> Any:
    """An LLVM vector of these scalars."""
    vector = ir.VectorType(values[0].type, WIDTH)(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


def call_llvm(name: str, builder: Any, *values: Any) -> Any:
    """Call one of LLVM's own functions on floats or on lanes."""
    kind = values[0].type
    suffix = f"v{WIDTH}f64" if kind == LANES_IR else "f64"
    signature = ir.FunctionType(kind, [kind] * len(values))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, values)


def _is_wide(kind: Any) -> bool:
    return getattr(kind, "component", kind) in (lanes_type, mask_type)


def _widened(context: Any, builder: Any, value: Any, kind: Any, wide: bool) -> Any:
    """One operand as a float, or as lanes if the operation is wide."""
    if isinstance(kind, LanesType | MaskType | types.Boolean):
        return value
    value = context.cast(builder, value, kind, types.float64)
    return gather(builder, [value] * WIDTH) if wide else value


def widest(given: Sequence[Any]) -> Any:
    """The type of a result: lanes if any operand has them, and a vector if any is one."""
    component = lanes_type if any(map(_is_wide, given)) else types.float64
    for kind in given:
        if isinstance(kind, ComponentsType):
            return ComponentsType(kind.python_class, component)
    return component


def componentwise(emit: Emit) -> Emit:
    """A Numba lowering that applies `emit(builder, *operands)` to each component."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = any(map(_is_wide, signature.args))

        def component(index: int) -> Any:
            operands = []
            for value, kind in zip(values, signature.args, strict=True):
                if isinstance(kind, ComponentsType):
                    value, kind = split(builder, value)[index], kind.component
                operands.append(_widened(context, builder, value, kind, wide))
            return emit(builder, *operands)

        if isinstance(signature.return_type, ComponentsType):
            count = len(signature.return_type.python_class._fields)
            return join(builder, [component(index) for index in range(count)])
        return component(0)

    return lower


def _template(function: Any, result_of: Callable[[Sequence[Any]], Any]) -> Any:
    class Template(AbstractTemplate):
        key = function

        def generic(self, given: Sequence[Any], keywords: Any) -> Any:
            result = result_of(given)
            return None if result is None else result(*given)

    return Template


def _overload(function: Any, emit: Emit, forms: list[tuple[Any, ...]], result: Any = None) -> None:
    def result_of(given: Sequence[Any]) -> Any:
        for form in forms:
            if len(form) == len(given) and all(map(isinstance, given, form)):
                return result or widest(given)
        return None

    infer_global(function)(_template(function, result_of))
    for form in forms:
        lower_builtin(function, *form)(componentwise(emit))


def _compare(symbol: str) -> Emit:
    if symbol == "!=":
        return lambda builder, a, b: builder.fcmp_unordered(symbol, a, b)
    return lambda builder, a, b: builder.fcmp_ordered(symbol, a, b)


def _pick(symbol: str) -> Emit:
    """`min` or `max` as Python has them: the first operand, unless the second beats it."""
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, b, a), b, a)


def _register() -> None:
    build = ir.IRBuilder
    lanes: list[tuple[Any, ...]] = [
        (LanesType, LanesType),
        (LanesType, types.Number),
        (types.Number, LanesType),
    ]
    summed = [*lanes, (ComponentsType, ComponentsType)]
    divided = [*lanes, (ComponentsType, types.Number), (ComponentsType, LanesType)]
    scaled = [*divided, (types.Number, ComponentsType), (LanesType, ComponentsType)]
    for name, emit, forms, result in (
        ("add", build.fadd, summed, None),
        ("sub", build.fsub, summed, None),
        ("mul", build.fmul, scaled, None),
        ("truediv", build.fdiv, divided, None),
        ("and", build.and_, [(MaskType, MaskType)], mask_type),
        ("or", build.or_, [(MaskType, MaskType)], mask_type),
    ):
        for spelling in (f"__{name}__", f"__i{name}__"):
            _overload(getattr(operator, spelling), emit, forms, result)
    comparisons = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
    for name, symbol in comparisons.items():
        _overload(getattr(operator, name), _compare(symbol), lanes, mask_type)
    _overload(operator.neg, build.fneg, [(LanesType,), (ComponentsType,)])
    _overload(operator.invert, build.not_, [(MaskType,)], mask_type)
    _overload(abs, functools.partial(call_llvm, "fabs"), [(LanesType,), (ComponentsType,)])
    _overload(math.sqrt, functools.partial(call_llvm, "sqrt"), [(LanesType,)])
    _overload(min, _pick("<"), lanes)
    _overload(max, _pick(">"), lanes)


_register()


class Components(type):
    """The metaclass of a NamedTuple that kernels hold as a small vector of floats or lanes."""

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)

        def result_of(given: Sequence[Any]) -> Any:
            numeric = all(isinstance(kind, types.Number | LanesType) for kind in given)
            if numeric and len(given) == len(cls._fields):  # type: ignore[attr-defined]
                return ComponentsType(cls, widest(given))
            return None

        @lower_builtin(cls, types.VarArg(types.Any))
        def construct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            wide = _is_wide(signature.return_type)
            operands = zip(values, signature.args, strict=True)
            return join(builder, [_widened(context, builder, *pair, wide) for pair in operands])

        cls.constructor_type = types.Function(_template(cls, result_of))
        typeof_impl.register(cls, lambda value, context: cls.kernel_type())

    def kernel_type(cls) -> Any:
        return ComponentsType(cls, types.float64)


# Left to itself, Numba would call such a class as a plain NamedTuple.
typeof_impl.register(Components, lambda cls, context: cls.constructor_type)
