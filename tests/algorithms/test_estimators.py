from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.algorithms.scikit import (
    LinearRegression,
    LogisticRegression,
    PenalisedRegression,
    StepwiseRegression,
    SvmClassifier,
    SvmRegressor,
    TreeClassifier,
    TreeRegressor,
)


def known_differences(estimator):
    if isinstance(estimator, SvmClassifier | SvmRegressor):
        reason = "An iterative solver stops at a tolerance, and calibration deals rows at random; SVC fails it too."
        return {"check_sample_weight_equivalence_on_dense_data": reason}
    return {}


@parametrize_with_checks(
    [
        TreeClassifier(),
        TreeRegressor(),
        SvmClassifier(),
        SvmRegressor(),
        LogisticRegression(penalty="l2"),
        LinearRegression(),
        StepwiseRegression(),
        PenalisedRegression(alpha=0.01),
        PenalisedRegression("ridge", alpha=1),
    ],
    expected_failed_checks=known_differences,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
