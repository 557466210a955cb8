import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict, validation_curve
from sklearn.svm import SVC

import workbench
from tests.tables import ordinary
from workbench.core.request import Request
from workbench.data import generators
from workbench.data.table import Table
from workbench.methods.analysis import start

MOONS = generators.moons(200)


def test_its_scores_are_scikit_learns_and_its_diagnosis_follows_them():
    gammas = [0.01, 3, 3000]
    study = start(Request("validation-curve", {"model": "svm", "values": gammas, "scaling": "none"}), Table(MOONS))
    result, folds = study.drain(), list(study.plan.folds())
    theirs = validation_curve(SVC(), study.problem.X, study.problem.y, param_name="gamma", param_range=gammas, cv=folds)
    curve = result.tables["curve"]
    for part, scores in zip(("train", "test"), theirs, strict=True):
        assert curve[part].tolist() == pytest.approx(scores.mean(axis=1))
        assert curve[f"{part}_sd"].tolist() == pytest.approx(scores.std(axis=1, ddof=1))
    assert curve["fit"].tolist() == ["under", "good", "over"] and result.values["best_value"] == 3
    assert str(result.sentence).endswith("at the lowest values it underfits, and at the highest it overfits.")
    adopted = workbench.run(result.offers[0].method, MOONS, **result.offers[0].settings)
    assert adopted.settings["gamma"] == 3 and adopted.values["test_accuracy"] == result.values["test_accuracy"]


def test_leaving_one_out_scores_the_rows_together():
    table = ordinary(30)[["a", "b", "amount"]]
    result = workbench.run(
        "validation-curve", table, model="ridge", values=5, scaling="none", validation="leave-one-out"
    )
    predicted = cross_val_predict(Ridge(5), table[["a", "b"]], table["amount"], cv=LeaveOneOut())
    assert result.values["test_r2"] == pytest.approx(r2_score(table["amount"], predicted))


@pytest.mark.parametrize(
    ("model", "setting", "typed", "values"),
    [
        ("svm", "C", "0.01..100:5", [0.01, 0.1, 1, 10, 100]),
        ("decision-tree", "max_depth", "1..3, none", [1, 2, 3, None]),
        ("knn", "n_neighbors", np.array([9, 1, 9]), [1, 9]),
        ("knn", "weights", None, ["uniform", "distance"]),
        ("neural-network", "hidden_layer_sizes", [4, [8, 8], "2, 3"], [4, [8, 8], [2, 3]]),
        ("random-forest", "max_features", "1, 0.5, sqrt, auto", [1, 0.5, "sqrt", "auto"]),
    ],
)
def test_values_are_read_as_the_model_takes_them(model, setting, typed, values):
    study = start(Request("validation-curve", {"model": model, "setting": setting, "values": typed}), Table(MOONS))
    assert study.values == values
    assert start(Request("validation-curve", study.settings.model_dump()), Table(MOONS)).values == values


def test_a_value_that_fails_while_fitting_is_reported_and_the_rest_go_on():
    table = ordinary().drop(columns=["kind", "label"])
    result = workbench.run("validation-curve", table, target="amount", model="polynomial-regression", values=[1, 2, 30])
    assert result.tables["curve"]["test"].notna().tolist() == [True, True, False]
    assert any(note.startswith("Degree = 30 failed") for note in result.notes)


@pytest.mark.parametrize(("values", "is_noted"), [([0.001, 0.1, 1], True), ([0.01, 1, 3000], False)])
def test_a_best_value_at_the_end_of_the_range_is_noted(values, is_noted):
    notes = workbench.run("validation-curve", MOONS, model="svm", values=values).notes
    assert any("end of the range" in note for note in notes) is is_noted


def test_the_usual_range_follows_the_targets_units():
    table = ordinary()[["a", "b", "amount"]]
    small, large = (
        workbench.run("validation-curve", table.assign(amount=table.amount * unit), model="lasso").tables["curve"]
        for unit in (1, 1e6)
    )
    assert large["test"].tolist() == pytest.approx(small["test"].tolist())
