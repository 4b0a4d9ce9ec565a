"""SIMD vectors for kernels: 32 bytes of numbers that one instruction works on.

numba vectorises long loops, but not "look up a short row of a table and add it", which is the
inner loop of both PWM scanning and k-mer fitting. LLVM turns these vectors into whatever the
processor has. They exist only inside kernels.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

VECTOR_BYTES = 32


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.count = 8 * VECTOR_BYTES // dtype.bitwidth
        super().__init__(f"lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    """Emit a pointer to the `row`-th vector of an array."""
    vector = context.get_value_type(_Lanes(array_type.dtype))
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """Return the `row`-th vector of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return _Lanes(array.dtype)(array, types.int64), emit


@intrinsic
def store(typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Overwrite the `row`-th vector of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        array_value, row_value, vector = args
        address = _address(context, builder, array, array_value, row_value)
        builder.store(vector, address, align=1)

    return types.none(array, types.int64, _Lanes(array.dtype)), emit


@intrinsic
def filled(typing: Any, value: Any) -> Any:
    """Return a vector with one value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)(None)
        for lane in range(signature.return_type.count):
            vector = builder.insert_element(vector, args[0], ir.IntType(32)(lane))
        return vector

    return _Lanes(value)(value), emit


@intrinsic
def non_negative(typing: Any, lanes: Any) -> Any:
    """Return a bit for each lane of integers, set if it is at least 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.icmp_signed(">=", args[0], args[0].type(None))
        return builder.zext(builder.bitcast(bits, ir.IntType(lanes.count)), ir.IntType(64))

    return types.int64(lanes), emit


@intrinsic
def widened(typing: Any, lanes: Any, half: Any) -> Any:
    """Return the first (0) or second (1) half of a vector of float32, as float64."""
    wide = _Lanes(types.float64)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = half.literal_value * wide.count
        picks = ir.VectorType(ir.IntType(32), wide.count)([*range(first, first + wide.count)])
        narrow = builder.shuffle_vector(args[0], args[0], picks)
        return builder.fpext(narrow, context.get_value_type(wide))

    return (wide(lanes, half), emit) if isinstance(half, types.IntegerLiteral) else None


@intrinsic
def multiply_add(typing: Any, left: Any, right: Any, total: Any) -> Any:
    """Return `left * right + total` for vectors of float32, in one instruction if there is one."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(total)
        kind = ir.FunctionType(vector, [vector] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.fmuladd.v8f32")
        return builder.call(function, args)

    return total(left, right, total), emit


@intrinsic
def where_greater(typing: Any, left: Any, right: Any, if_greater: Any, otherwise: Any) -> Any:
    """Return `np.where(left > right, if_greater, otherwise)` for vectors of floats."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return otherwise(left, right, if_greater, otherwise), emit


def _define(symbol: Any, instruction: str) -> None:
    """Make a Python operator work lane by lane, as an LLVM instruction."""

    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        name = f"f{instruction}" if isinstance(left.dtype, types.Float) else instruction
        return left(left, left), lambda context, builder, _, args: getattr(builder, name)(*args)

    @overload(symbol)
    def on_lanes(left: Any, right: Any) -> Any:
        def call(left: Any, right: Any) -> Any:
            return apply(left, right)

        return call if isinstance(left, _Lanes) else None


_define(operator.add, "add")
_define(operator.iadd, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.truediv, "div")
