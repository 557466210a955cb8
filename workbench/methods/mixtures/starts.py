"""The starting values that were typed."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.methods.clustering.rows import Rows
from workbench.methods.mixtures.settings import MixtureSettings


def typed_starts(settings: MixtureSettings, rows: Rows) -> tuple[dict[str, Floats], int]:
    """By setting; and the number of components, which they give unless that is set too."""
    typed = {name: value for name, value in settings if name.startswith("initial_") and value}
    k = settings.n_components
    if typed and "n_components" not in settings.model_fields_set:
        k = type(settings).parse({"n_components": len(next(iter(typed.values())))}).n_components
    for name, value in typed.items():
        if len(value) != k:
            message = msg(
                "{setting} has {given} entries for {count} components. Give one for each, or clear it.",
                setting=name,
                given=len(value),
                count=k,
            )
            raise InputError(message, name)
        if name != "initial_weights":
            rows.require_points(value, name)
    arrays = {name: np.array(value, float) for name, value in typed.items()}
    if "initial_weights" in typed:
        arrays["initial_weights"] /= sum(typed["initial_weights"])
    return arrays, k
