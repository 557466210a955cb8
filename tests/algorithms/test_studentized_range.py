import numpy as np
import pytest
from scipy import stats

from workbench.algorithms.statistics import studentized_range


@pytest.mark.parametrize(("k", "df"), [(3, 1), (3, 2.5), (10, 30), (200, 4), (50, 5000)])
def test_it_matches_scipy(k, df):
    q, peer = np.array([0.5, 3, 6]), stats.studentized_range(k, df)
    assert studentized_range.tail(q, k, np.full(3, df)) == pytest.approx(peer.sf(q), rel=1e-6)
    assert peer.sf(studentized_range.critical(0.01, k, np.array([df]))) == pytest.approx(0.01)


@pytest.mark.parametrize("df", [1, 7, 1e6])
def test_two_means_follow_t_far_into_the_tail(df):
    q = np.array([0, 1, 10, 40])
    np.testing.assert_allclose(studentized_range.tail(q, 2, np.full(4, df)), 2 * stats.t.sf(q / 2**0.5, df), 1e-6)
