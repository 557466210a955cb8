"""Matrix products inside kernels."""

import numba
import numpy as np

from workbench.core.arrays import Floats


# Not an `inner`: Numba's `dot` compiles only with reference counting on, although with `out` it allocates nothing.
@numba.njit(_nrt=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
def multiply(left: Floats, right: Floats, out: Floats) -> None:
    """By BLAS. All three are contiguous, and the first two may be transposed."""
    np.dot(left, right, out)
