"""What models that weigh terms have in common."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from workbench.algorithms.basis import Term
from workbench.core.controls import Slider
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg

Confidence = Annotated[
    float, Field(gt=0, lt=1), Slider(msg("Confidence"), msg("The level of the intervals."), 0.8, 0.999, rare=True)
]
NOT_INDEPENDENT = msg("Variants are not independent observations, so there are no p-values.")


def term_names(terms: Sequence[Term], columns: Sequence[str]) -> np.ndarray:
    """
    >>> term_names([(), (0,), (0, 0), (0, 1)], ["x", "colour[red]"]).tolist()
    ['intercept', 'x', 'x^2', 'x:colour[red]']
    """

    def name(term: Term) -> str:
        return ":".join(columns[i] + (f"^{power}" if power > 1 else "") for i, power in Counter(term).items())

    return np.array([name(term) if term else "intercept" for term in terms], object)


def check_size(n_terms: int, limit: int, setting: str) -> None:
    if n_terms > limit:
        remedies = {
            "degree": msg("Lower the degree or choose fewer features."),
            "interactions": msg("Let fewer features interact."),
            "features": msg("Choose fewer features, or ones with fewer categories."),
        }
        message = msg(
            "That makes {terms} terms, and the limit is {limit}. {remedy}",
            terms=n_terms,
            limit=limit,
            remedy=remedies[setting],
        )
        raise InputError(message, setting)


def repeated_terms(names: np.ndarray) -> Message:
    return msg("These terms repeat earlier ones and were left out: {terms}.", terms=names.tolist())
