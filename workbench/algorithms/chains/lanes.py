"""What the chain kernels do to four floats at once, beyond adding them. For kernels only."""

import math
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from workbench.algorithms.tree.lanes import Four

_FOUR, _FUSED = Four("four"), ["contract"]
_LN2_HEAD = round(math.log(2) * 2**32) / 2**32
_LN2_TAIL = -4.2009150726810846e-11
_ROUNDER = 1.5 * 2**52 + 1023
"""Adding this rounds a number to a whole one, and leaves it in the lowest bits as a float's exponent."""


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
