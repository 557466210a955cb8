"""Names for the array types in signatures, and tuples of arrays."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Mask = NDArray[Any]
Arrays = TypeVar("Arrays", bound=tuple)


def joined(parts: Sequence[Arrays]) -> Arrays:
    """Named tuples of arrays, concatenated field by field. A field may be None."""
    fields: Any = (None if field[0] is None else np.concatenate(field) for field in zip(*parts, strict=True))
    return type(parts[0])(*fields)
