"""The Numba types of lanes, masks, vectors and rows: their layout, and passage to Python."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import (
    NativeValue,
    box,
    make_attribute_wrapper,
    models,
    register_model,
    unbox,
)

# Fixed, not read from the processor, so that sums keep their order on every machine.
WIDTH = 4
LANES_IR = ir.VectorType(ir.DoubleType(), WIDTH)


class LanesType(types.Type):
    """`WIDTH` doubles that are worked on at once."""


class MaskType(types.Type):
    """One truth value for each lane."""


class ComponentsType(types.Type):
    """Named components, all floats or all lanes, which mirror a NamedTuple class."""

    def __init__(self, python_class: Any, component: Any) -> None:
        self.python_class = python_class
        self.component = component
        super().__init__(f"{python_class.__name__}[{component}]")


class RowType(types.Record):
    """A row of a structured array, whose columns may be vectors and lanes."""

    dtype = None  # Numba would derive it, and cannot for those.

    def __init__(self, fields: Any, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(fields, dtype.itemsize, aligned=True)


register_model(RowType)(models.RecordModel)
lanes_type = LanesType("Lanes")
mask_type = MaskType("Mask")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, LANES_IR)

    def get_data_type(self) -> Any:
        # Packed, because NumPy does not align arrays to a whole vector.
        return ir.LiteralStructType([LANES_IR], packed=True)

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.insert_value(self.get_data_type()(ir.Undefined), value, 0)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 0)

    # Numba returns values through a buffer in their stored form.
    get_return_type = get_data_type
    as_return = as_data
    from_return = from_data


@register_model(MaskType)
class _MaskModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.VectorType(ir.IntType(1), WIDTH))


@register_model(ComponentsType)
class _ComponentsModel(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        members = [(name, numba_type.component) for name in numba_type.python_class._fields]
        super().__init__(manager, numba_type, members)


for _name in "xyzw":
    make_attribute_wrapper(ComponentsType, _name, _name)


def join(builder: Any, components: list[Any]) -> Any:
    """The LLVM value of a vector or quaternion with these components."""
    return cgutils.make_anonymous_struct(builder, components)


def split(builder: Any, value: Any) -> list[Any]:
    """The LLVM components of a vector or quaternion."""
    return [builder.extract_value(value, index) for index in range(len(value.type.elements))]


def _as_tuple(numba_type: ComponentsType) -> Any:
    python_class = numba_type.python_class
    return types.NamedUniTuple(numba_type.component, len(python_class._fields), python_class)


@lower_constant(ComponentsType)
def _constant(context: Any, builder: Any, numba_type: Any, value: Any) -> Any:
    return join(builder, [ir.DoubleType()(float(component)) for component in value])


@unbox(ComponentsType)
def _from_python(numba_type: Any, value: Any, context: Any) -> Any:
    native = context.unbox(_as_tuple(numba_type), value)
    components = cgutils.unpack_tuple(context.builder, native.value)
    return NativeValue(join(context.builder, components), is_error=native.is_error)


@box(ComponentsType)
def _to_python(numba_type: Any, value: Any, context: Any) -> Any:
    components = cgutils.pack_array(context.builder, split(context.builder, value))
    return context.box(_as_tuple(numba_type), components)
