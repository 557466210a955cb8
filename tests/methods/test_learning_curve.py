import pytest

import workbench
from workbench.data import generators


@pytest.mark.parametrize(
    ("model", "noise", "diagnosis"),
    [
        ("logistic-regression", 0.1, "high-bias"),
        ("svm", 0.1, "fine"),
        ({"method": "svm", "gamma": 2000}, 0.2, "high-variance"),
    ],
)
def test_the_diagnosis(model, noise, diagnosis):
    result = workbench.run("learning-curve", generators.circles(noise=noise), model=model, n_sizes=3)
    assert result.values["diagnosis"] == diagnosis


def test_the_last_point_is_the_models_own_cross_validation():
    moons = generators.moons()
    curve = workbench.run("learning-curve", moons, model={"method": "svm", "C": 5}, score="f1").tables["curve"]
    assert curve["size"].is_monotonic_increasing and curve["size"].iloc[-1] == 240
    assert curve["test"].iloc[-1] == pytest.approx(
        workbench.run("svm", moons, C=5, validation="k-fold").values["test_f1"]
    )


def test_a_target_level_decides_what_is_fine():
    assert (
        workbench.run("learning-curve", generators.moons(), model="logistic-regression", target_level=0.7).values[
            "diagnosis"
        ]
        == "fine"
    )


def test_the_model_must_be_supervised():
    with pytest.raises(workbench.InputError, match="not a supervised model"):
        workbench.run("learning-curve", generators.moons(), model="k-means")
