import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import workbench
from tests.tables import FEATURES, TABLE_MODELS, briefly, ordinary
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.methods.analysis import start
from workbench.methods.catalogue import METHODS

MODELS = [method.id for method in TABLE_MODELS]
CLASSIFIERS = [method for method in MODELS if "classification" in METHODS[method].tasks]


@pytest.mark.parametrize("method", MODELS)
@pytest.mark.parametrize("scaling", ["standard", "robust", "box-cox"])
def test_held_out_rows_teach_the_model_nothing(method, scaling, table):
    table.loc[::7, ["a", "colour"]] = None
    settings = {
        "target": "label" if method in CLASSIFIERS else "amount",
        "features": FEATURES,
        "validation": "holdout",
        "scaling": scaling,
        "missing": "impute",
        "balance": "smote",
    } | briefly(METHODS[method])
    held_out = start(Request(method, settings), Table(table)).plan.test
    altered = table.copy()
    altered.loc[held_out, ["a", "b", "colour"]] = 1e4, -50.0, "azure"
    first, second = (workbench.run(method, frame, **settings).predict(table) for frame in (table, altered))
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("method", CLASSIFIERS)
@pytest.mark.parametrize("balance", ["oversample", "smote"])
def test_pure_noise_scores_at_chance(method, balance):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(600, 12))).assign(label=random.random(600) < 0.2)
    settings = {"target": "label", "validation": "k-fold", "balance": balance} | briefly(METHODS[method])
    values = (result := workbench.run(method, noise, **settings)).values
    assert values["test_auc"] == pytest.approx(0.5, abs=0.08)
    if method == "stacking":
        # Out of fold, noise gives a member either sign, so it is the members that must have learned their rows.
        members = result.tables["members"]
        assert members["train"].max() > members["out_of_fold"].max() + 0.1
    else:
        assert values["train_auc"] > values["test_auc"]


def test_leave_one_out_matches_a_scikit_learn_pipeline():
    table, settings = ordinary(40), {"C": 2, "gamma": 0.3, "epsilon": 0.2, "tol": 1e-6}
    result = workbench.run("svm", table, target="amount", features=["a", "b"], validation="leave-one-out", **settings)
    peer = cross_val_predict(
        make_pipeline(StandardScaler(), SVR(**settings)), table[["a", "b"]], table.amount, cv=LeaveOneOut()
    )
    assert result.values["test_mse"] == pytest.approx(((peer - table.amount) ** 2).mean(), rel=1e-4)


def test_ids_text_and_constants_are_left_out_with_a_note(table):
    table = table[["a", "label"]].assign(row=range(120), name=[f"n{i}" for i in range(120)], same=1, empty=np.nan)
    result = workbench.run("svm", table, target="label")
    assert result.settings["features"] == ["a"]
    assert result.notes == ["Columns left out: row, name (identifies rows), same, empty (constant or empty)."]
    assert workbench.run("svm", table, target="label", features=["a", "name"]).settings["features"] == ["a"]


def test_a_class_with_fewer_rows_than_folds_is_named_and_the_matrix_stays_square(table):
    table.loc[:1, "label"] = "rare"
    result = workbench.run("decision-tree", table, target="label", features=["b"], max_depth=1, validation="k-fold")
    assert any("rare" in note and "different fold" in note for note in result.notes)
    counts = result.tables["confusion"].pivot(index="actual", columns="predicted", values="count")
    assert counts.shape == (3, 3) and counts["rare"].sum() == 0
    assert result.values["test_accuracy"] == pytest.approx(np.trace(counts) / 120)


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_new_rows_are_matched_by_name_and_label(method, table):
    result = workbench.run(method, table, target="kind", features=FEATURES, **briefly(METHODS[method]))
    reds = table[table.colour == "red"]
    pd.testing.assert_frame_equal(result.predict(reds[FEATURES[::-1]]), result.predict(table).loc[reds.index])
    assert list(result.predict(table.iloc[:0])) == ["prediction", "p_p", "p_q", "p_r"]
    unseen = result.predict(table.iloc[:3].assign(colour="mauve"))
    assert (
        unseen.notna().all(axis=None)
        and "“colour”" in unseen.attrs["notes"][0]
        and "3 rows" in unseen.attrs["notes"][0]
    )
    with pytest.raises(workbench.InputError, match=r"lacks columns.*colour"):
        result.predict(table.drop(columns="colour"))


@pytest.mark.parametrize("method", ["logistic-regression", "perceptron", "svm", "knn", "neural-network"])
def test_plain_numbers_are_predicted_as_they_would_be_beside_a_gap(method, table):
    settings = {"target": "kind", "features": ["a", "b"], "scaling": "none"} | briefly(METHODS[method])
    result = workbench.run(method, table, **settings)
    plain = result.predict(table[["a", "b"]])
    for odd in np.nan, np.inf:
        careful = result.predict(table.assign(a=table.a.mask(table.index == 0, odd)))
        pd.testing.assert_frame_equal(plain[1:], careful[1:])
        assert plain.attrs["notes"] == [] and "“a”" in careful.attrs["notes"][0] and careful.notna().all(axis=None)


def test_classes_keep_their_own_type_and_order(table):
    coded = table.assign(label=(table.label == "yes").astype(float).mask(table.index == 0))
    predicted = workbench.run("svm", coded, target="label", features=FEATURES).predict(coded)
    assert list(predicted) == ["prediction", "p_0", "p_1"] and predicted["prediction"].dtype.kind == "i"
    ordered = table.assign(label=pd.Categorical(table.label, ["yes", "no"]))
    assert workbench.run("svm", ordered, target="label").settings["positive"] == "no"


def test_the_threshold_applies_to_the_positive_class(table):
    result = workbench.run(
        "logistic-regression", table, target="label", features=FEATURES, positive="no", threshold=0.2
    )
    predicted = result.predict(table)
    assert ((predicted["prediction"] == "no") == (predicted["p_no"] >= 0.2)).all()


def test_importance_finds_the_feature_that_matters(table):
    result = workbench.run("svm", table, target="amount", features=["c", "a"], importance=True)
    noise, signal = result.tables["importance"]["importance"]
    assert signal > 0.3 > abs(noise)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": "lable"}, "no column “lable”. Did you mean “label”"),
        ({"target": "label", "task": "regression"}, "not numeric"),
        ({"target": "label", "positive": "maybe"}, "no class “maybe”"),
        ({"target": "label", "C": -1}, "C must be above 0"),
        ({"target": "label", "kernel": "sigmoid"}, "Choose from: rbf, linear, poly"),
        ({"target": "label", "features": []}, "No column can serve"),
        ({"target": "label", "kernel": "poly", "degree": 15, "gamma": 9, "scaling": "none"}, "overflow"),
    ],
)
def test_errors_name_the_cause(settings, message, table):
    with pytest.raises(workbench.InputError, match=message):
        workbench.run("svm", table, **settings)


def test_folds_that_lack_a_class_are_pooled_rather_than_scored_zero():
    table = pd.DataFrame({"x": [0, 1, 2, 3, 4] * 19 + [9] * 3, "label": [0] * 95 + [1] * 3})
    values = workbench.run("decision-tree", table, validation="k-fold").values
    assert (values["test_recall"], values["baseline_balanced_accuracy"]) == (1, 0.5)


def test_the_leave_one_out_baseline_is_at_chance_on_balanced_classes():
    table = ordinary(20).assign(label=["no", "yes"] * 10)
    assert workbench.run("decision-tree", table, validation="leave-one-out").values["baseline_accuracy"] == 0.5


def test_the_same_values_in_another_type_give_the_same_predictions(table):
    table = table.assign(b=table.b > 0, day=pd.Timestamp("2020-01-01") + pd.to_timedelta(table.a.round(), "D"))
    result = workbench.run("svm", table, target="label", features=["b", "c", "day"])
    retyped = table.assign(b=table.b.astype(int), c=table.c.astype(object), day=table.day.astype(str))
    pd.testing.assert_frame_equal(result.predict(retyped), result.predict(table))


def test_a_setting_that_has_no_effect_is_named(table):
    assert workbench.run("logistic-regression", table, C=5).notes[-1].endswith("no effect: C.")
