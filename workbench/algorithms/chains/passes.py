"""The kernels. Each covers the positions `low` to `high`, and carries on from the call before.

Matrices come flattened, with rows that are padded to `width`, a multiple of four. Position t takes its factors or
scores from row `rows[t]`, and `opens[t]` says that it is the first of a sequence; so does `opens` after the last."""

import math
from typing import Any

from numba import uintp

from workbench.algorithms.kernels import inner, kernel
from workbench.algorithms.lanes import as_four, as_tuple, exp_of_negative, fetch, larger, plus, store, times, times_plus
from workbench.core.arrays import Floats, Ints, Mask

SMALLEST_SUM, LARGEST_SUM = 1e-20, 1e20


@inner
def _all(number: float) -> Any:
    return as_four((number, number, number, number))


@inner
def _spread(array: Floats, at: int) -> Any:
    return _all(array[uintp(at)])  # a signed index would be checked for counting from the end


@inner(forceinline=True)
def _product(vector: Floats, at: int, matrix: Floats, column: int, n: int, width: int) -> Any:
    """Four columns of the product of a vector and a matrix."""
    total = _all(0.0)
    for i in range(n):
        total = times_plus(_spread(vector, at + i), fetch(matrix, i * width + column), total)
    return total


@kernel
def exponentiate(scores: Floats, n: int, width: int, factors: Floats, peaks: Floats) -> None:
    """exp(score − peak), where the peak is the row's largest."""
    for row in range(len(scores)):
        peak = -1e300
        for j in range(n):
            peak = max(peak, scores[row, j])
        for j in range(width):
            factors[uintp(row * width + j)] = scores[row, j] - peak if j < n else -math.inf
        peaks[row] = peak
    for at in range(0, len(factors), 4):
        store(factors, at, exp_of_negative(fetch(factors, at)))


@kernel
def forward(
    low: int, high: int, n: int, opens: Mask, rows: Ints, factors: Floats, initial: Floats, transition: Floats,
    alpha: Floats, scales: Floats,
) -> float:  # fmt: skip
    """α, rescaled where a sequence ends or its sum drifts far from 1. Gives the logarithm of what was taken out."""
    width, taken = len(initial), 0.0
    for t in range(low, high):
        here, row, sums = t * width, rows[t] * width, _all(0.0)
        for j in range(0, width, 4):
            arriving = fetch(initial, j) if opens[t] else _product(alpha, here - width, transition, j, n, width)
            value = times(arriving, fetch(factors, row + j))
            store(alpha, here + j, value)
            sums = plus(sums, value)
        a, b, c, d = as_tuple(sums)
        total, scales[t] = a + b + c + d, 1.0
        if opens[t + 1] or not SMALLEST_SUM < total < LARGEST_SUM:
            taken, scales[t] = taken + math.log(total), 1 / total
            for j in range(0, width, 4):
                store(alpha, here + j, times(fetch(alpha, here + j), _all(1 / total)))
    return taken


@kernel
def backward(
    low: int, high: int, n: int, opens: Mask, rows: Ints, factors: Floats, transposed: Floats, alpha: Floats,
    scales: Floats, ahead: Floats, beta: Floats, visits: Floats, firsts: Floats, pairs: Floats,
) -> None:  # fmt: skip
    """Adds αβ to `visits` and `firsts`, and ξ without its transition factor to `pairs`.

    `ahead` is the next position's β times its factors."""
    width = len(beta)
    for t in range(high - 1, low - 1, -1):
        here, row = t * width, rows[t] * width
        for j in range(0, width, 4):
            if opens[t + 1]:
                store(beta, j, _all(1.0))
                continue
            store(beta, j, _product(ahead, 0, transposed, j, n, width))
            later = fetch(ahead, j)
            for i in range(n):
                store(pairs, i * width + j, times_plus(_spread(alpha, here + i), later, fetch(pairs, i * width + j)))
        for j in range(0, width, 4):
            posterior = times(fetch(alpha, here + j), fetch(beta, j))
            store(visits, row + j, plus(fetch(visits, row + j), posterior))
            if opens[t]:
                store(firsts, j, plus(fetch(firsts, j), posterior))
            store(ahead, j, times(fetch(beta, j), times(fetch(factors, row + j), _all(scales[t]))))


@kernel
def log_forward(low: int, high: int, opens: Mask, scores: Floats, initial: Floats, steps: Floats, out: Floats) -> None:
    """ln α without the position's own score, on plain matrices. It is slower, and exact however small α gets."""
    n = len(initial)
    for t in range(low, high):
        for j in range(n):
            peak, total = (initial[j], 1.0) if opens[t] else (-math.inf, 0.0)
            for i in range(0 if opens[t] else n):
                term = out[t - 1, i] + scores[t - 1, i] + steps[i, j]
                if term > peak:
                    peak, total = term, total * math.exp(peak - term) + 1
                elif term > peak - 40:
                    total += math.exp(term - peak)
            out[t, j] = peak + math.log(total)


@kernel
def viterbi(
    low: int, high: int, n: int, opens: Mask, rows: Ints, scores: Floats, initial: Floats, steps: Floats, delta: Floats
) -> None:
    width = len(initial)
    for t in range(low, high):
        for j in range(0, width, 4):
            best = fetch(initial, j) if opens[t] else _all(-math.inf)
            for i in range(0 if opens[t] else n):
                best = larger(plus(_spread(delta, (t - 1) * width + i), fetch(steps, i * width + j)), best)
            store(delta, t * width + j, plus(best, fetch(scores, rows[t] * width + j)))


@kernel
def trace_back(low: int, high: int, opens: Mask, steps: Floats, delta: Floats, path: Ints) -> float:
    """A tie goes to the lowest state. Gives the score of the paths that end here."""
    total = 0.0
    for t in range(high - 1, low - 1, -1):
        best, state = -math.inf, 0
        for i in range(len(steps)):
            score = delta[t, i] if opens[t + 1] else delta[t, i] + steps[i, path[t + 1]]
            if score > best:
                best, state = score, i
        path[t] = state
        if opens[t + 1]:
            total += best
    return total


@kernel
def sum_rows(bounds: Ints, members: Ints, table: Floats, width: int, out: Floats) -> None:
    """Row r of `out` is the sum of the table's rows `members[bounds[r]:bounds[r + 1]]`."""
    for row in range(len(bounds) - 1):
        first, last = bounds[row], bounds[row + 1]
        for j in range(0, width - 15, 16):  # four sums at a time keep the processor busy
            a = b = c = d = _all(0.0)
            for place in range(first, last):
                at = members[uintp(place)] * width + j
                a, b = plus(a, fetch(table, at)), plus(b, fetch(table, at + 4))
                c, d = plus(c, fetch(table, at + 8)), plus(d, fetch(table, at + 12))
            for lane, total in enumerate((a, b, c, d)):
                store(out, row * width + j + 4 * lane, total)
        for j in range(width // 16 * 16, width, 4):
            total = _all(0.0)
            for place in range(first, last):
                total = plus(total, fetch(table, members[uintp(place)] * width + j))
            store(out, row * width + j, total)


@kernel
def list_holders(low: int, high: int, attributes: Ints, next_place: Ints, holders: Ints) -> None:
    """Files each position under its attributes, as in a counting sort."""
    for t in range(low, high):
        for column in range(attributes.shape[1]):
            holders[next_place[attributes[t, column]]] = t
            next_place[attributes[t, column]] += 1
