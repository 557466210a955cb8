"""Correlations between every two variables, each pair on the rows that it has complete."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint

CELLS_PER_TASK = 100_000
COMPARED_DIRECTLY = 16
"""Runs shorter than this are quicker to compare item by item than to sort."""


class Pairs(NamedTuple):
    """One entry for each pair, in the order of `np.triu_indices`."""

    estimate: Floats
    """NaN if a variable does not vary in the pair's rows."""
    n: Ints
    has_ties: Mask
    z: Floats
    """Kendall's score in standard deviations."""


@np.errstate(all="ignore")
def pearson(variables: Sequence[Floats]) -> Pairs:
    first, second = np.triu_indices(len(variables), 1)
    r, n, is_shaky = (matrix[first, second] for matrix in _from_products(variables))

    def alone(pair: int) -> float:
        x, y = variables[first[pair]], variables[second[pair]]
        both = ~np.isnan(x + y)
        return _from_products([x[both], y[both]])[0][0, 1]

    again = np.flatnonzero(is_shaky & (n > 1)).tolist()
    r[again] = each(alone, again)
    return Pairs(np.where(n > 1, r, np.nan), n, np.zeros(len(n), bool), np.full(len(n), np.nan))


@np.errstate(all="ignore")
def spearman(variables: Sequence[Floats]) -> Pairs:
    codes = np.array(each(_codes, variables))
    first, second = np.triu_indices(len(codes), 1)
    present = np.count_nonzero(codes < codes.shape[1], axis=1)
    is_tied = np.array([row.max(initial=-1, where=row < len(row)) + 1 for row in codes]) < present
    ranks = each(lambda row: np.where(row < len(row), _ranks(row[None], _counts(row[None]))[0], np.nan), list(codes))
    r, n, _ = (matrix[first, second] for matrix in _from_products(ranks))
    has_ties = is_tied[first] | is_tied[second]
    # A pair that loses rows to the other variable's gaps must be ranked anew.
    if len(again := np.flatnonzero(n < np.maximum(present[first], present[second]))):
        r[again], has_ties[again] = _pair_by_pair(_spearman, codes, first[again], second[again])
    return Pairs(np.clip(r, -1, 1), n, has_ties, np.full(len(n), np.nan))


@np.errstate(all="ignore")
def kendall(variables: Sequence[Floats]) -> Pairs:
    codes = np.array(each(_codes, variables))
    return Pairs(*_pair_by_pair(_kendall, codes, *np.triu_indices(len(codes), 1)))


def _from_products(variables: Sequence[Floats]) -> tuple[Floats, Ints, Mask]:
    """Matrices of r, of n, and of where r has lost its digits because a pair's rows lie far from the whole's mean."""
    centres, units, n_gaps = np.array(each(_placed, variables)).T
    gappy, k = np.flatnonzero(n_gaps), len(variables)

    def sums(rows: slice) -> Floats:
        Z = np.array([variable[rows] for variable in variables])
        Z -= centres[:, None]
        Z /= units[:, None]
        gaps = np.isnan(Z[gappy])
        Z[gappy] = np.where(gaps, 0, Z[gappy])
        there = np.vstack([~gaps, np.ones(Z.shape[1])])  # the last serves every variable without gaps
        counts = np.empty((k, len(there)))
        counts[:], counts[gappy] = there.sum(axis=1), there[:-1] @ there.T
        return np.hstack([Z @ Z.T, counts, Z @ there.T, (Z * Z) @ there.T])

    totals = summed(sums, row_blocks(len(variables[0]), k))
    pattern = np.full(k, len(gappy))
    pattern[gappy] = np.arange(len(gappy))
    n, linear, squares = (part[:, pattern] for part in np.hsplit(totals[:, k:], 3))
    spread = squares - linear**2 / n
    r = (totals[:, :k] - linear * linear.T / n) / np.sqrt(spread * spread.T)
    is_shaky = spread < 1e-4 * squares
    return np.clip(r, -1, 1), n.astype(np.int64), is_shaky | is_shaky.T


def _placed(variable: Floats) -> tuple[float, float, int]:
    """Its mean, its range and its gaps. A range of NaN makes a constant's correlations NaN."""
    gaps = np.isnan(variable)
    values = variable[~gaps] if gaps.any() else variable
    return (values.mean(), np.ptp(values) or np.nan, len(variable) - len(values)) if len(values) else (0, 1, 1)


def _codes(variable: Floats) -> Ints:
    """Each value's place among the distinct ones. The code of a gap is the number of rows."""
    gaps = np.isnan(variable)
    order = np.argsort(np.where(gaps, np.inf, variable))  # NaN would rule out NumPy's fastest sort
    checkpoint()
    ordered, codes = variable[order], np.empty(len(variable), np.int32)
    codes[order] = np.cumsum(np.append(False, ordered[1:] != ordered[:-1]), dtype=np.int32)
    codes[gaps] = len(variable)
    return codes


def _pair_by_pair(measure: Callable[[Ints, Ints], tuple], codes: Ints, first: Ints, second: Ints) -> list[Floats]:
    """`measure` takes codes of shape (pairs, rows), in which a gap in either variable is a gap in both."""

    def work(part: slice) -> tuple:
        x, y, gap = codes[first[part]], codes[second[part]], codes.shape[1]
        lost = (x == gap) | (y == gap)
        x[lost] = y[lost] = gap
        return measure(x, y)

    parts = each(work, blocks(len(first), codes.shape[1], CELLS_PER_TASK))
    return [np.concatenate(field) for field in zip(*parts, strict=True)]


def _flat(codes: Ints) -> Ints:
    return codes + (codes.shape[1] + 1) * np.arange(len(codes))[:, None]


def _counts(codes: Ints) -> Ints:
    """How often each code occurs in each row; gaps count for nothing."""
    counts = np.bincount(_flat(codes).ravel(), minlength=codes.size + len(codes)).reshape(len(codes), -1)
    counts[:, -1] = 0
    return counts


def _ranks(codes: Ints, counts: Ints) -> Floats:
    """Twice each rank's distance from the mean rank, which is a whole number. Ties share; gaps get zero."""
    up_to = np.cumsum(counts, axis=1)
    centred = 2 * up_to - counts - up_to[:, -1:]
    centred[:, -1] = 0
    return centred.astype(float).take(_flat(codes))


def _spearman(x: Ints, y: Ints) -> tuple[Floats, Mask]:
    counts = _counts(x), _counts(y)
    a, b, dot = _ranks(x, counts[0]), _ranks(y, counts[1]), partial(np.einsum, "ij,ij->i")
    return dot(a, b) / np.sqrt(dot(a, a) * dot(b, b)), np.maximum(*(one.max(axis=1) for one in counts)) > 1


def _kendall(x: Ints, y: Ints) -> Pairs:
    """Tau-b by Knight's method: sorted by x and then y, the discordant pairs are the inversions of y."""
    n = np.count_nonzero(x < x.shape[1], axis=1)
    (x2, x3), (y2, y3), all2 = _tied(x), _tied(y), n * (n - 1.0)
    checkpoint()
    if x2.any() or (n < x.shape[1]).any():
        ordered, tied_in_both = _ordered_by(x, y, n)
    else:  # the codes of x are the very places
        ordered, tied_in_both = np.empty_like(y), np.zeros(len(y))
        np.put_along_axis(ordered, x, y, axis=1)
    score = (all2 - x2 - y2) / 2 + tied_in_both - 2 * _inversions(ordered, x.shape[1])
    all3 = all2 * (n - 2)
    variance = (all2 - x2) * (all2 - y2) / (2 * all2) + (all3 - x3) * (all3 - y3) / (9 * np.maximum(all3, 1))
    tau = 2 * score / np.sqrt((all2 - x2) * (all2 - y2))
    return Pairs(np.clip(tau, -1, 1), n, x2 + y2 > 0, score / np.sqrt(variance))


def _ordered_by(x: Ints, y: Ints, n: Ints) -> tuple[Ints, Ints]:
    """`y` in the order of `x` and then of itself, and the pairs of rows that are tied in both."""
    keys, place, n_gaps = np.sort(x.astype(np.int64) << 32 | y, axis=1), np.arange(x.shape[1]), x.shape[1] - n
    run_start = np.maximum.accumulate(np.where(np.diff(keys, axis=1, prepend=-1) > 0, place, 0), axis=1)
    return keys.astype(np.int32), (place - run_start).sum(axis=1) - n_gaps * (n_gaps - 1) // 2


def _tied(codes: Ints) -> tuple[Floats, Floats]:
    """The ordered pairs and triples of rows that share a value."""
    counts = _counts(codes).astype(float)
    pairs = counts * (counts - 1)
    return pairs.sum(axis=1), np.einsum("ij,ij->i", pairs, counts - 2)


def _inversions(sequences: Ints, largest: int) -> Ints:
    """In each row, how many times a greater item comes before a lesser."""
    k, n = sequences.shape
    width = COMPARED_DIRECTLY
    doubled = np.full((k, max(width, 1 << (n - 1).bit_length())), 2 * largest, np.int32)
    doubled[:, :n] = 2 * sequences

    def cut(length: int) -> Ints:
        return doubled[:, : -(-n // length) * length].reshape(k, -1, length)

    runs = np.moveaxis(cut(width), 2, 0).copy()
    within = [(runs[:at] > runs[at]).sum(axis=0, dtype=np.uint8) for at in range(1, width)]
    total = np.array(within).sum(axis=0, dtype=np.int64).sum(axis=1)
    while width < n:
        checkpoint()
        # The last bit marks the second half of each run. The earlier its items land in a sort, the more they passed.
        merged = cut(2 * width)
        merged[..., width:] += 1
        merged.sort(kind="stable")  # which merges the halves that the last round sorted
        marks = merged & 1
        merged -= marks
        landed = np.einsum("krp,p->k", marks, np.arange(2 * width))
        total += merged.shape[1] * (width * (3 * width - 1) // 2) - landed
        width *= 2
    return total
