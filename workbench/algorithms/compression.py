"""Many rows, compressed to a square matrix that has the same sums of squares and products.

Every least-squares question about the rows can then be put to the small matrix.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.linalg import lapack

from workbench.algorithms.blockwise import CELLS_PER_BLOCK, summed
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Mask
from workbench.core.cancel import checkpoint

WORST_CONDITION = 1e3
"""Cholesky's factor loses twice the digits that Householder's does, so by itself it serves only up to this."""
SHIFT = 1e-11


def compressed(rows: Callable[[slice], Floats], n_rows: int, width: int) -> Floats:
    """At most `width` rows that stand for all `rows(part)`, as accurately as their QR decomposition would."""
    parts = blocks(n_rows, 1, max(CELLS_PER_BLOCK // 4 // width, 512))
    if n_rows <= width or len(parts) == 1:
        return rows(slice(0, n_rows)) if n_rows <= width else triangle(rows(parts[0]))
    gram = summed(lambda part: (block := rows(part)).T @ block, parts)
    lengths = np.sqrt(gram.diagonal())
    units = np.where(lengths > 0, lengths, 1)
    gram = gram / units / units[:, None]
    with suppress(np.linalg.LinAlgError):
        factor = np.linalg.cholesky(gram, upper=True)  # SciPy's holds the interpreter lock
        if lapack.dtrcon(factor)[0] * WORST_CONDITION > 1:
            return factor * lengths
    # A rough factor makes the columns nearly orthogonal, so that a second pass loses nothing (shifted CholeskyQR).
    rough = np.linalg.cholesky(gram + SHIFT * np.eye(width)).T
    checkpoint()
    straighten = lapack.dtrtri(rough)[0] / units[:, None]
    sizes, directions = np.linalg.eigh(summed(lambda part: (block := rows(part) @ straighten).T @ block, parts))
    return (directions * np.sqrt(np.maximum(sizes, 0))).T @ rough * lengths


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
