"""Which models a plane of features can show."""

from workbench.methods.catalogue import METHODS
from workbench.methods.deep.runner import DeepModel


def has_boundary(method: str) -> bool:
    """A deep network reads whole pictures or sequences, which the points of a plane are not."""
    return not issubclass(METHODS[method].load(), DeepModel)
