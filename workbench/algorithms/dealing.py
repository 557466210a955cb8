"""Sharing rows out fairly."""

import numpy as np

from workbench.core.arrays import Floats, Ints


def deal(strata: Floats | Ints, hands: int, random: np.random.Generator) -> Ints:
    """Each row's hand. Rows are shuffled, stacked by stratum and dealt in turn, so each hand gets a fair share."""
    shuffled = random.permutation(len(strata))
    hand = np.empty(len(strata), np.intp)
    hand[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % hands
    return hand
