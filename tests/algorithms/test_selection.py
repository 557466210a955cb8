import numpy as np
import pytest

from workbench.algorithms.statistics import selection


@pytest.mark.parametrize("decimals", [-1, 0, 1, 12])
@pytest.mark.parametrize("is_triangle", [False, True])
def test_it_finds_what_sorting_every_sum_finds(decimals, is_triangle, monkeypatch):
    monkeypatch.setattr(selection, "FEW_SUMS", 30)
    random = np.random.default_rng(decimals + 1)
    x, y = np.sort(3 * random.standard_t(2, (2, 150)).round(decimals))
    every = np.sort(np.add.outer(x, y)[np.triu_indices(150, 0 if is_triangle else -150)])
    sums = selection.PairSums(x, y, np.arange(150) * is_triangle)
    ends_of_ties = np.flatnonzero(np.diff(every))
    for place in 0, sums.size - 2, *random.integers(sums.size - 1, size=10), *random.choice(ends_of_ties, 10):
        assert sums.at([place, place + 1]) == pytest.approx(every[place : place + 2])
