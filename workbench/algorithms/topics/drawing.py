"""Drawing one token's topic with vector instructions, which Numba does not arrange for so few topics.

Arrays are float32, padded to whole vectors, so topic k is in lane k % LANES of vector k // LANES.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_LANE_NUMBERS, _SINGLE, _INT = _INTS(list(range(LANES))), types.float32, cgutils.int32_t


@intrinsic
def weigh_others(_: Any, document: Any, word: Any, inverses: Any, sums: Any, alpha: Any, beta: Any, old: Any) -> Any:
    """The total of (document + alpha) × (word + beta) × inverses over all topics but the `old` one.

    Each lane's running sums are left in `sums`.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arrays = [_Vectors(context, builder, signature.args[i], values[i]) for i in range(4)]
        documents, words, inverses, sums = arrays
        alpha, beta, old = (_spread(builder, value) for value in values[4:])
        lanes, topics = (cgutils.alloca_once_value(builder, start) for start in (_FLOATS(None), _LANE_NUMBERS))
        with cgutils.for_range(builder, sums.count) as loop:
            counts = builder.fadd(documents[loop.index], alpha), builder.fadd(words[loop.index], beta)
            is_old = builder.icmp_signed("==", builder.load(topics), old)
            weights = builder.fmul(builder.select(is_old, _FLOATS(None), builder.fmul(*counts)), inverses[loop.index])
            sums[loop.index] = running = builder.fadd(builder.load(lanes), weights)
            builder.store(running, lanes)
            builder.store(builder.add(builder.load(topics), _INTS([LANES] * LANES)), topics)
        total = builder.load(lanes)
        for step in 4, 2, 1:
            total = builder.fadd(total, builder.shuffle_vector(total, total, _INTS([i ^ step for i in range(LANES)])))
        return builder.extract_element(total, _INT(0))

    return _SINGLE(document, word, inverses, sums, _SINGLE, _SINGLE, types.int32), emit


@intrinsic
def topic_at(_: Any, sums: Any, cut: Any) -> Any:
    """Where `cut` falls, when the weights in `sums` are laid end to end, one lane after another."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, cut = _Vectors(context, builder, signature.args[0], values[0]), _spread(builder, values[1])
        last = builder.sub(sums.count, sums.count.type(1))
        starts = _shifted(builder, sums[last], 1)
        for step in 1, 2, 4:
            starts = builder.fadd(starts, _shifted(builder, starts, step))
        reached = builder.bitcast(builder.fcmp_ordered("<=", starts, cut), ir.IntType(LANES))
        lane = builder.sub(builder.ctpop(builder.zext(reached, _INT)), _INT(1))
        rest, topics = builder.fsub(cut, starts), cgutils.alloca_once_value(builder, _LANE_NUMBERS)
        with cgutils.for_range(builder, last) as loop:
            is_passed = builder.fcmp_ordered("<=", sums[loop.index], rest)
            steps = builder.select(is_passed, _INTS([LANES] * LANES), _INTS(None))
            builder.store(builder.add(builder.load(topics), steps), topics)
        return builder.extract_element(builder.load(topics), lane)

    return types.uint32(sums, _SINGLE), emit


class _Vectors:
    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        self.builder, self.first = builder, builder.bitcast(array.data, _FLOATS.as_pointer())
        self.count = builder.udiv(array.nitems, array.nitems.type(LANES))

    def __getitem__(self, place: Any) -> Any:
        return self.builder.load(self.builder.gep(self.first, [place]), align=4)

    def __setitem__(self, place: Any, vector: Any) -> None:
        self.builder.store(vector, self.builder.gep(self.first, [place]), align=4)


def _spread(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INT(0))
    return builder.shuffle_vector(vector, vector, _INTS(None))


def _shifted(builder: Any, vector: Any, step: int) -> Any:
    places = [lane - step if lane >= step else LANES for lane in range(LANES)]
    return builder.shuffle_vector(vector, _FLOATS(None), _INTS(places))
