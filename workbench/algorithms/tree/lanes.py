"""Four floats handled by one vector instruction, which Numba does not arrange by itself. For kernels only.

An array of them is (n, 4) and contiguous; a single one is a tuple.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from workbench.core.arrays import Floats

Four = tuple[float, float, float, float]
FLAGS_PER_WORD = 64

_FOUR, _VECTOR = types.UniTuple(types.float64, 4), ir.VectorType(ir.DoubleType(), 4)
_FLAGS = ir.VectorType(ir.IntType(8), FLAGS_PER_WORD)


def fours(n: int) -> Floats:
    """Zeros, placed so that no four straddle two cache lines."""
    room = np.zeros(4 * n + 3)
    return room[-room.ctypes.data // 8 % 4 :][: 4 * n].reshape(n, 4)


@intrinsic
def fetch(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_tuple(context, builder, builder.load(_address(context, builder, signature, values), align=8))

    return _FOUR(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, four: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(_as_vector(builder, values[2]), _address(context, builder, signature, values), align=8)

    return types.void(array, types.intp, _FOUR), emit


@intrinsic
def plus(_: Any, one: Any, other: Any) -> Any:
    return _FOUR(_FOUR, _FOUR), _lane_by_lane(ir.IRBuilder.fadd)


@intrinsic
def minus(_: Any, one: Any, other: Any) -> Any:
    return _FOUR(_FOUR, _FOUR), _lane_by_lane(ir.IRBuilder.fsub)


@intrinsic
def take_flags(_: Any, flags: Any, start: Any) -> Any:
    """64 bytes as the bits of an integer. They are cleared."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, zeros = _address(context, builder, signature, values, _FLAGS), ir.Constant(_FLAGS, None)
        raised = builder.icmp_unsigned("!=", builder.load(address, align=1), zeros)
        builder.store(zeros, address, align=1)
        return builder.bitcast(raised, ir.IntType(FLAGS_PER_WORD))

    return types.int64(flags, types.intp), emit


def _address(context: Any, builder: Any, signature: Any, values: Any, row: Any = _VECTOR) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, values[1], builder.extract_value(array.shape, 0), 0)
    if signature.args[0].ndim == 1:
        return builder.bitcast(builder.gep(array.data, [values[1]]), row.as_pointer())
    return builder.gep(builder.bitcast(array.data, row.as_pointer()), [values[1]])


def _lane_by_lane(operation: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _as_tuple(context, builder, operation(builder, *(_as_vector(builder, four) for four in values)))

    return emit


def _as_vector(builder: Any, four: Any) -> Any:
    vector = ir.Constant(_VECTOR, None)
    for lane in range(4):
        vector = builder.insert_element(vector, builder.extract_value(four, lane), cgutils.int32_t(lane))
    return vector


def _as_tuple(context: Any, builder: Any, vector: Any) -> Any:
    lanes = [builder.extract_element(vector, cgutils.int32_t(lane)) for lane in range(4)]
    return context.make_tuple(builder, _FOUR, lanes)
