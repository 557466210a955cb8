import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression

import workbench
from tests.tables import FEATURES
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.engine.job import Job


def test_partial_dependence_matches_scikit_learn(table):
    result = workbench.run("logistic-regression", table, target="kind", features=["a", "b"], dependence="b")
    ours, peer = result.tables["dependence"], LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    peer.fit(table[["a", "b"]], table.kind)
    theirs = partial_dependence(peer, table[["a", "b"]], ["b"], custom_values={"b": ours.value.to_numpy()})
    np.testing.assert_allclose(ours[["p_p", "p_q", "p_r"]].T, theirs.average, atol=1e-6)


def test_a_linear_models_dependence_on_a_category_is_its_coefficient(table):
    result = workbench.run("linear-regression", table, target="amount", features=FEATURES, dependence=["colour", "a"])
    means = result.tables["dependence"].set_index("level").prediction
    assert means["red"] - means["blue"] == pytest.approx(result.tables["coefficients"].estimate.iloc[-1])
    with pytest.raises(workbench.InputError, match="not among the features"):
        workbench.run("linear-regression", table, target="amount", features=["a"], dependence="b")


@pytest.mark.parametrize("validation", ["holdout", "k-fold"])
@pytest.mark.parametrize("method", ["svm", "decision-tree"])
def test_moving_the_threshold_keeps_the_fit_and_equals_a_new_one(table, method, validation):
    data, settings, job = Table(table), {"target": "label", "features": FEATURES, "validation": validation}, None
    models = []
    for changes in {}, {"threshold": 0.8}, {"threshold": 0.2}, {}:
        job = Job(Request(method, settings | changes), data, lambda _: None, earlier=job)
        job.run()
        anew = workbench.run(method, table, **settings, **changes)
        assert job.result.to_json() == anew.to_json() and job.result.predict(table).equals(anew.predict(table))
        models.append(job.timeline.at(len(job.timeline)).state.fitted.model)
    assert models[0] is models[1] is models[2] is not models[3]


def test_a_tree_is_sliced_where_every_class_shows():
    x, y, z = np.random.default_rng(0).random((3, 600))
    table = pd.DataFrame({"x": x, "y": y, "site": np.where(z < 0.6, "common", "rare")})
    table["label"] = np.where(y > 0.6, "high", np.where(x < 0.3, "left", np.where(z < 0.6, "left", "right")))
    job = Job(Request("decision-tree", {"target": "label"}), Table(table), lambda _: None)
    job.run()
    job.analysis.boundary.space.first_axes = "x", "y"
    figure = job.analysis.view(job.timeline.at(1)).tabs[0].panels[1].draw({})
    assert "site = rare" in str(figure.caption)
