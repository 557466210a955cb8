"""Sharing rows out fairly."""

import numpy as np

from workbench.core.arrays import Floats, Ints

SYNTHETIC = -1


def deal(strata: Floats | Ints, hands: int, random: np.random.Generator, origin: Ints | None = None) -> Ints:
    """Each row's hand. Rows are shuffled, stacked by stratum and dealt in turn, so each hand gets a fair share.

    Rows with one `origin` are copies, and go to one hand; synthetic rows go to none.
    """
    if origin is not None:
        _, firsts, copy_of = np.unique(origin, return_index=True, return_inverse=True)
        return np.where(origin == SYNTHETIC, -1, deal(strata[firsts], hands, random)[copy_of])
    shuffled = random.permutation(len(strata))
    hand = np.empty(len(strata), np.intp)
    hand[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % hands
    return hand
