import numpy as np
import pandas as pd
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


@pytest.mark.parametrize("scheme", ["holdout", "three-way", "leave-one-out"])
def test_under_any_scheme_the_last_point_is_the_models_own_score(scheme):
    wave, model = generators.wave(40), {"method": "knn", "n_neighbors": 3}
    found = workbench.run("learning-curve", wave, model=model, validation=scheme, n_sizes=2).values
    assert found["test_r2"] == pytest.approx(
        workbench.run("knn", wave, n_neighbors=3, validation=scheme).values["test_r2"]
    )


def test_in_time_order_a_small_sample_is_the_latest_rows():
    """On a steady climb, the nearest row predicts the next block equally well however few came before it."""
    climb = pd.DataFrame({"x": np.sqrt(np.arange(120.0)), "y": np.arange(120) / 7})
    model = {"method": "knn", "n_neighbors": 1}
    curve = workbench.run("learning-curve", climb, target="y", model=model, time_order=True, score="mae").tables[
        "curve"
    ]
    assert curve["size"].iloc[-1] == 60 and curve["test"].tolist() == pytest.approx([10.5 / 7] * len(curve))


def test_its_offers_lead_to_a_better_model():
    circles = generators.circles(200)
    result = workbench.run("learning-curve", circles, model="logistic-regression", n_sizes=2, folds=2)
    other, varied = (workbench.run(offer.method, circles, **offer.settings) for offer in result.offers)
    assert other.values["test_accuracy"] > result.values["test_accuracy"] + 0.2
    assert varied.method == "validation-curve" and varied.settings["model"]["method"] == "logistic-regression"


def test_more_rows_are_advised_only_while_they_help():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 2))).assign(label=["a", "b"] * 300)
    model = {"method": "knn", "n_neighbors": 1}
    assert "stopped helping" in str(workbench.run("learning-curve", noise, model=model).sentence)
    result = workbench.run("learning-curve", generators.spirals(100, 0.12), model=model, target_level=1, repeats=4)
    assert "still improving" in str(result.sentence)
