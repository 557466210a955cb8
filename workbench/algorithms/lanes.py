"""Four floats handled by one vector instruction, which Numba does not arrange by itself. For kernels only.

An array of them is (n, 4) and contiguous; a single one stays in a register, and a tuple may be given in its place.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_cast, models, register_model

from workbench.core.arrays import Floats

FLAGS_PER_WORD = 64
_FUSED = ["contract"]
_LN2_HEAD = round(math.log(2) * 2**32) / 2**32
_LN2_TAIL = -4.2009150726810846e-11
_ROUNDER = 1.5 * 2**52 + 1023
"""Adding this rounds a number to a whole one, and leaves it in the lowest bits as a float's exponent."""


class Four(types.Type):
    pass


_FOUR, _TUPLE, _VECTOR = Four("four"), types.UniTuple(types.float64, 4), ir.VectorType(ir.DoubleType(), 4)
_FLAGS = ir.VectorType(ir.IntType(8), FLAGS_PER_WORD)
register_model(Four)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def fours(n: int) -> Floats:
    """Zeros, placed so that no four straddle two cache lines."""
    room = np.zeros(4 * n + 3)
    return room[-room.ctypes.data // 8 % 4 :][: 4 * n].reshape(n, 4)


@intrinsic
def as_four(_: Any, numbers: Any) -> Any:
    return _FOUR(_FOUR), lambda context, builder, signature, values: values[0]


@intrinsic
def as_tuple(_: Any, four: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        lanes = [builder.extract_element(values[0], cgutils.int32_t(lane)) for lane in range(4)]
        return context.make_tuple(builder, _TUPLE, lanes)

    return _TUPLE(_FOUR), emit


@intrinsic
def fetch(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _FOUR(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, four: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.void(array, types.intp, _FOUR), emit


@intrinsic
def plus(_: Any, one: Any, other: Any) -> Any:
    return _FOUR(_FOUR, _FOUR), lambda context, builder, signature, values: builder.fadd(*values)


@intrinsic
def minus(_: Any, one: Any, other: Any) -> Any:
    return _FOUR(_FOUR, _FOUR), lambda context, builder, signature, values: builder.fsub(*values)


@intrinsic
def times(_: Any, one: Any, other: Any) -> Any:
    return _FOUR(_FOUR, _FOUR), lambda context, builder, signature, values: builder.fmul(*values)


@intrinsic
def times_plus(_: Any, one: Any, other: Any, added: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.fadd(builder.fmul(*values[:2], flags=_FUSED), values[2], flags=_FUSED)

    return _FOUR(_FOUR, _FOUR, _FOUR), emit


@intrinsic
def larger(_: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return _FOUR(_FOUR, _FOUR), emit


@intrinsic
def exp_of_negative(_: Any, four: Any) -> Any:
    """2ᵏ·eʳ, where r is small enough for Taylor's series. It is 0 below e⁻⁷⁰⁸."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        x, whole = values[0], ir.VectorType(ir.IntType(64), 4)

        def every(number: float) -> Any:
            return ir.Constant(x.type, [float(number)] * 4)

        shifted = builder.fadd(builder.fmul(x, every(1 / math.log(2))), every(_ROUNDER))
        k, r, series = builder.fsub(shifted, every(_ROUNDER)), x, every(0)
        for part in _LN2_HEAD, _LN2_TAIL:
            r = builder.fsub(r, builder.fmul(k, every(part)))
        for power in range(13, -1, -1):
            series = builder.fadd(builder.fmul(series, r, flags=_FUSED), every(1 / math.factorial(power)), flags=_FUSED)
        scale = builder.bitcast(builder.shl(builder.bitcast(shifted, whole), ir.Constant(whole, [52] * 4)), x.type)
        return builder.select(builder.fcmp_ordered("<", x, every(-708)), every(0), builder.fmul(series, scale))

    return _FOUR(_FOUR), emit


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


@lower_cast(types.UniTuple, Four)
def _as_vector(context: Any, builder: Any, source: Any, target: Any, numbers: Any) -> Any:
    vector = ir.Constant(_VECTOR, None)
    for lane in range(4):
        vector = builder.insert_element(vector, builder.extract_value(numbers, lane), cgutils.int32_t(lane))
    return vector
