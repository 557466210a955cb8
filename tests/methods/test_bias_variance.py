import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import workbench
from workbench.core.request import Request
from workbench.data import generators
from workbench.data.table import Table
from workbench.evaluation.decomposition import refit
from workbench.methods.analysis import start
from workbench.methods.tuning import bias_variance


def test_a_parabola_has_the_textbook_bias_and_variance():
    """The best line through 3x² on [-1, 1] misses by 9 Var(x²) = 0.8; least squares has variance σ² terms / rows."""
    random, rows = np.random.default_rng(0), 6000
    x = random.uniform(-1, 1, rows)
    table = pd.DataFrame({"x": x, "y": 3 * x**2 + random.normal(0, 0.5, rows)})
    result = workbench.run("bias-variance", table, model="polynomial-regression", values=[1, 2, 7], n_refits=100)
    parts = result.tables["decomposition"]
    assert parts["bias_and_noise"].tolist() == pytest.approx([0.8 + 0.25, 0.25, 0.25], rel=0.08)
    assert parts["variance"][1:].tolist() == pytest.approx(0.25 * np.array([3, 8]) / (0.7 * rows), rel=0.2)
    assert "cannot tell noise from bias" in result.notes[-1]


def test_for_classes_the_parts_are_kohavi_and_wolperts_and_add_up_to_the_error_rate():
    settings = {"model": "knn", "values": [1], "n_refits": 12, "scaling": "none"}
    study = start(Request("bias-variance", settings), Table(generators.blobs(200, noise=0.5)))
    (X, y), test, found = (study.problem.X, study.problem.y), study.plan.test, study.drain().values
    samples = [refit(study.bench, study.recipe(0), 0, number).training.rows for number in range(12)]
    assert not any(set(rows) & set(test) or len(set(rows)) == len(rows) for rows in samples)
    votes = np.array([KNeighborsClassifier(1).fit(X[rows], y[rows]).predict(X[test]) for rows in samples])
    shares = np.eye(4)[votes].mean(axis=0)
    assert found["error"] == pytest.approx(np.mean(votes != y[test]))
    assert found["variance"] == pytest.approx(np.mean(1 - np.square(shares).sum(axis=1)) / 2)
    assert found["bias_and_noise"] == pytest.approx(np.mean(np.square(np.eye(4)[y[test]] - shares).sum(axis=1)) / 2)


def test_a_failing_value_is_reported_and_the_rest_go_on():
    result = workbench.run(
        "bias-variance", generators.wave(), model="knn", values=[0, 5], n_refits=3, validation="k-fold"
    )
    assert result.values["best_value"] == 5 and any("k = 0 failed" in note for note in result.notes)


def test_too_many_refits_are_refused_with_their_number():
    with pytest.raises(workbench.InputError, match="30,000 fits"):
        workbench.run("bias-variance", generators.wave(), values="1..30:30", n_refits=1000)


def test_the_fan_is_the_same_whether_the_run_supplies_it_or_it_is_refitted(monkeypatch):
    fans = []
    for cells in 0, 10**9:
        monkeypatch.setattr(bias_variance, "CELLS_QUICK_TO_REFIT", cells)
        study = start(Request("bias-variance", {"values": [1, 5], "n_refits": 3}), Table(generators.moons()))
        study.drain()
        if not cells:
            study.fan.refit = None
        fans.append(next(mark for mark in list(study.fan.figures(1, 3, {}))[-1].marks if mark.key == "fan"))
    assert np.isfinite(fans[0].x).sum() > 100 and np.array_equal(fans[0].y, fans[1].y, equal_nan=True)
