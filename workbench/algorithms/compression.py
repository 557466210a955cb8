"""Many rows, compressed to a square matrix that has the same sums of squares and products.

Every least-squares question about the rows can then be put to the small matrix.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from workbench.algorithms.blockwise import CELLS_PER_BLOCK, summed
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Mask
from workbench.core.cancel import checkpoint

WORST_CONDITION = 1e3
"""Cholesky's factor loses twice the digits that Householder's does, so it serves only up to this."""


def compressed(rows: Callable[[slice], Floats], n_rows: int, width: int) -> Floats:
    """R of the QR decomposition of all `rows(part)`; or the rows themselves, if they are no more than the columns."""
    if n_rows <= width:
        return rows(slice(0, n_rows))
    size = max(CELLS_PER_BLOCK // 4 // width, 512)
    if n_rows > size:
        gram = summed(lambda part: (block := rows(part)).T @ block, blocks(n_rows, 1, size))
        norms = np.sqrt(gram.diagonal()) + 1e-150
        factor, failed = lapack.dpotrf(gram / norms / norms[:, None])
        if not failed and lapack.dtrcon(factor)[0] * WORST_CONDITION > 1:
            return factor * norms
    parts = blocks(n_rows, 1, max(size, 2 * width))
    return summed(lambda part: triangle(rows(part)), parts, lambda one, other: triangle(np.vstack([one, other])))


def triangle(rows: Floats) -> Floats:
    return np.asarray(np.linalg.qr(rows, mode="r"))


def independent(matrix: Floats, tolerance: float) -> Mask:
    """The columns that are not combinations of earlier ones, which is how R chooses the terms to keep.

    A column counts as one if less than `tolerance` of its length is left over.
    """
    columns = (matrix / (np.linalg.norm(matrix, axis=0) + 1e-300)).T.copy()
    kept, axes, rank = np.zeros(len(columns), bool), np.empty((min(matrix.shape), len(matrix))), 0
    for index, left in enumerate(columns):
        checkpoint()
        for _ in range(2):  # once more, to remove the first pass's rounding
            left = left - axes[:rank] @ left @ axes[:rank]
        if (length := np.linalg.norm(left)) > tolerance:
            kept[index], axes[rank], rank = True, left / length, rank + 1
        if rank == len(axes):
            break
    return kept
