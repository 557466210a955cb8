"""Drawing one token's topic with vector instructions, which Numba does not arrange for so few topics."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


@intrinsic
def draw(
    _: Any, document: Any, word: Any, inverses: Any, sums: Any, alpha: Any, beta: Any, old: Any, weight: Any, u: Any
) -> Any:
    """The first topic at which the running sum of weights exceeds the share `u` of their total.

    A topic weighs (document + alpha) × (word + beta) × inverses, except that the `old` one has the given `weight`.
    So no count is written unless the topic changes. Arrays are float32, padded to whole vectors; `sums` is scratch.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arrays = [context.make_array(signature.args[i])(context, builder, values[i]) for i in range(4)]
        documents, words, inverses, sums = (builder.bitcast(one.data, _FLOATS.as_pointer()) for one in arrays)
        alpha, beta, old, weight, u = (_spread(builder, value) for value in values[4:])
        n_vectors = builder.udiv(arrays[3].nitems, arrays[3].nitems.type(LANES))
        total = cgutils.alloca_once_value(builder, _FLOATS(None))
        below = cgutils.alloca_once_value(builder, cgutils.int32_t(0))

        def fetch(vectors: Any, place: Any) -> Any:
            return builder.load(builder.gep(vectors, [place]), align=4)

        with cgutils.for_range(builder, n_vectors) as loop:
            first = builder.mul(builder.trunc(loop.index, cgutils.int32_t), cgutils.int32_t(LANES))
            topics = builder.add(_spread(builder, first), _INTS(list(range(LANES))))
            counts = builder.fadd(fetch(documents, loop.index), alpha), builder.fadd(fetch(words, loop.index), beta)
            weights = builder.fmul(builder.fmul(*counts), fetch(inverses, loop.index))
            weights = builder.select(builder.icmp_signed("==", topics, old), weight, weights)
            running = builder.fadd(_running_sums(builder, weights), builder.load(total))
            builder.store(running, builder.gep(sums, [loop.index]), align=4)
            builder.store(builder.shuffle_vector(running, running, _INTS([LANES - 1] * LANES)), total)
        cut = builder.fmul(builder.load(total), u)
        with cgutils.for_range(builder, n_vectors) as loop:
            flags = builder.bitcast(builder.fcmp_ordered("<=", fetch(sums, loop.index), cut), ir.IntType(LANES))
            builder.store(builder.add(builder.load(below), builder.ctpop(builder.zext(flags, cgutils.int32_t))), below)
        return builder.load(below)

    single = types.float32
    return types.int32(document, word, inverses, sums, single, single, types.int32, single, single), emit


def _spread(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(vector, vector, _INTS(None))


def _running_sums(builder: Any, vector: Any) -> Any:
    for shift in 1, 2, 4:
        places = [lane - shift if lane >= shift else LANES for lane in range(LANES)]
        vector = builder.fadd(vector, builder.shuffle_vector(vector, _FLOATS(None), _INTS(places)))
    return vector
