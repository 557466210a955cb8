import numpy as np
import pytest

from workbench.algorithms.statistics import ranks, selection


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


@pytest.mark.parametrize("is_paired", [False, True])
def test_quantiles_stand_in_for_a_long_sample(is_paired, monkeypatch):
    first, second = np.sort(np.random.default_rng(0).lognormal(size=(2, 120_000)) - 1)
    test = ranks.signed_ranks(first) if is_paired else ranks.mann_whitney(first, second)[0]
    thinned = test.shift("two-sided", 0.95)[:3]
    monkeypatch.setattr(selection, "MOST_EXACT", 10**9)
    exact = test.shift("two-sided", 0.95)[:3]
    assert thinned != exact and thinned == pytest.approx(exact, abs=0.01 * (exact[2] - exact[1]))
