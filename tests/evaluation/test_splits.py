import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.evaluation import splits
from workbench.evaluation.problem import Problem

class_sizes = st.lists(st.integers(2, 60), min_size=2, max_size=5)


def problem(sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return Problem([], np.empty((len(y), 0)), "y", y, list(range(len(sizes))), 1, np.arange(len(y)))


@given(class_sizes, st.sampled_from([("holdout", 0.3), ("three-way", 0.2)]))
def test_a_hold_out_divides_the_rows_and_every_class_in_proportion(sizes, scheme):
    plan = splits.hold_out(posed := problem(sizes), scheme[0], 0)
    assert sorted(np.concatenate(plan[:3])) == list(range(sum(sizes)))
    assert np.abs(np.bincount(posed.y[plan.test], minlength=len(sizes)) - scheme[1] * np.array(sizes)).max() < 1
    assert set(posed.y[plan.train]) == set(posed.y)


@given(class_sizes, st.integers(2, 10))
def test_folds_test_each_row_once_per_repeat_and_share_each_class_evenly(sizes, k):
    folds = list(splits.k_fold(posed := problem(sizes), k, 2, 0).folds())
    assert (np.bincount(np.concatenate([fold.test for fold in folds])) == 2).all()
    assert all(sorted(np.concatenate(fold)) == list(range(sum(sizes))) for fold in folds)
    assert np.ptp([np.bincount(posed.y[fold.test], minlength=len(sizes)) for fold in folds], axis=0).max() <= 1


def test_groups_stay_together_and_time_runs_forward():
    groups = np.random.default_rng(0).integers(12, size=60)
    assert all(
        not set(groups[train]) & set(groups[test])
        for train, test in splits.k_fold(problem([30, 30]), 4, 1, 0, groups).folds()
    )
    assert [(train.max(), test.min()) for train, test in splits.in_time_order(problem([30, 30]), 2).folds()] == [
        (19, 20),
        (39, 40),
    ]
