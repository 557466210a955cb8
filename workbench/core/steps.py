"""A fit is a sequence of steps."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Step(NamedTuple):
    state: Any
    """An immutable snapshot, from which pictures and a result can be made. None reports progress alone."""
    progress: float
    scalars: Mapping[str, float] = MappingProxyType({})
    """Numbers for the trace, which is never thinned."""
    n_bytes: int = 0
    """Memory that this snapshot holds and the ones before it do not."""
    merit: float | None = None
    """The step of highest merit survives thinning."""


SPEEDS = 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
"""At which a timeline can be played."""


class Moment(NamedTuple):
    """A point on a timeline."""

    state: Any
    number: int
    """Counts from 1."""
    trace: Mapping[str, list[float]]
    """Every scalar of the run so far, later steps included."""
