import numpy as np
import pytest
from scipy import stats

from workbench.figures.inference import Exact, Null, null_distribution


def drawn(distribution, observed, alternative="greater"):
    figure = null_distribution(Null(lambda: distribution, "x", observed, alternative, 0.05))
    return figure, {mark.key: mark for mark in figure.marks}


@pytest.mark.parametrize("observed", [-40, 1e9])
def test_a_far_value_does_not_squash_the_curve(observed):
    figure, marks = drawn(stats.t(300), observed, "two-sided")
    assert figure.x.high - figure.x.low < 10 and figure.x.low < marks["observed"].at < figure.x.high
    assert "off the scale" in str(marks["observed"].label)


def test_an_infinite_density_runs_off_the_top():
    figure, marks = drawn(stats.chi2(1), 2)
    assert np.isfinite(marks["density"].y).all() and 0.5 < figure.y.high < 2
    assert marks["critical 0"].at == pytest.approx(3.8415, abs=1e-4)


def test_exact_tails_hold_no_more_than_alpha():
    counts = np.arange(11)
    _, marks = drawn(Exact(counts, stats.binom.pmf(counts, 10, 0.5)), 7, "two-sided")
    assert (marks["critical 0"].at, marks["critical 1"].at) == (1, 9)
    figure, _ = drawn(Exact(counts[:3], np.array([0.25, 0.5, 0.25])), 2)
    assert "No value" in str(figure.caption)
