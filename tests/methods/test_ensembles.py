import json

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, neighbors, pipeline, preprocessing

import workbench
from tests.tables import FEATURES, TABLE_MODELS
from workbench.core.request import Request
from workbench.data import generators, textbook
from workbench.data.table import Table
from workbench.methods.analysis import start
from workbench.methods.catalogue import METHODS
from workbench.methods.ensembles import mixed

STUMP = {"method": "decision-tree", "max_depth": 1}
TARGETS = {"classification": "kind", "regression": "amount"}
SMALL = {"n_estimators": 2}


@pytest.fixture
def gappy(table):
    rows = np.arange(len(table))
    return table.assign(a=table.a.mask(rows % 7 == 0), colour=table.colour.mask(rows % 11 == 0))


def run(method, table, target="label", **settings):
    return workbench.run(method, table, target=target, features=FEATURES, **settings)


@pytest.mark.parametrize(("method", "task"), [(one.id, task) for one in TABLE_MODELS for task in one.tasks])
def test_any_model_predicts_as_a_member_just_as_it_does_alone(gappy, method, task):
    own = SMALL if "n_estimators" in METHODS[method].load().Settings.model_fields else {}
    shared = {"target": TARGETS[task], "missing": "impute", "validation": "holdout"}
    vote = run("voting", gappy, members=[{"method": method} | own], **shared).predict(gappy)
    alone = run(method, gappy, **shared, **own).predict(gappy)
    pd.testing.assert_frame_equal(vote.select_dtypes(float), alone.select_dtypes(float))


def test_each_member_has_its_own_preparation(gappy):
    members = ["decision-tree", "svm"]
    alone = [run(method, gappy).predict(gappy)["p_yes"] for method in members]
    vote = run("voting", gappy, members=members, weights=[3, 1]).predict(gappy)["p_yes"]
    assert vote.tolist() == pytest.approx((0.75 * alone[0] + 0.25 * alone[1]).tolist())


def test_a_vote_agrees_with_scikit_learns_pipelines(table):
    X, scaled = table[["a", "b", "c"]], lambda model: pipeline.make_pipeline(preprocessing.StandardScaler(), model)
    peers = [
        ("a", scaled(linear_model.LogisticRegression(tol=1e-10))),
        ("b", scaled(neighbors.KNeighborsClassifier(7))),
    ]
    members = [{"method": "logistic-regression", "penalty": "l2"}, {"method": "knn", "n_neighbors": 7}]
    ours = workbench.run("voting", table, target="label", features=list(X), members=members, validation="none")
    theirs = ensemble.VotingClassifier(peers, voting="soft").fit(X, table["label"])
    assert ours.predict(X)["p_yes"].tolist() == pytest.approx(theirs.predict_proba(X)[:, 1], abs=1e-5)


def test_an_absolute_majority_abstains_where_a_plurality_does_not():
    # The stump says -1 from x = 3 on, and the full tree is always right: they differ at 6, 7 and 8.
    signs, given = textbook.stumps(), {"target": "y", "members": [STUMP, "decision-tree"], "validation": "none"}
    majority = workbench.run("voting", signs, voting="majority", **given)
    predicted = majority.predict(signs)["prediction"]
    assert predicted.index[predicted.isna()].tolist() == [6, 7, 8] and predicted.dropna().tolist() == [
        1,
        1,
        1,
        *[-1] * 4,
    ]
    assert (majority.values["abstained"], majority.values["accuracy_decided"]) == (0.3, 1)
    assert "abstains on 30.0%" in str(majority.sentence)
    assert workbench.run("voting", signs, voting="hard", **given).predict(signs).notna().all(axis=None)
    assert workbench.run("voting", signs, voting="majority", weights=[1, 2], **given).values["abstained"] == 0


def test_weighted_rules_follow_the_members_out_of_fold_errors(table):
    members = run("voting", table, "amount", average="weighted").tables["members"]
    inverse = members["out_of_fold"] ** -2
    assert members["weight"].tolist() == pytest.approx((inverse / inverse.sum()).tolist())
    members = run("voting", table, voting="weighted").tables["members"]
    odds = np.log(members["out_of_fold"] / (1 - members["out_of_fold"]))
    assert members["weight"].tolist() == pytest.approx((odds / odds.sum()).tolist())


def test_stacking_is_not_fooled_by_a_member_that_memorises(table):
    members = ["linear-regression", {"method": "knn", "n_neighbors": 1}]
    linear, memoriser = run("stacking", table, "amount", members=members).tables["members"].itertuples()
    assert memoriser.train == 0 and abs(memoriser.weight) < 0.2 and linear.weight > 0.8


@pytest.mark.parametrize("method", ["bagging", "stacking"])
def test_oversampled_noise_scores_at_chance(method):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(600, 3))).assign(label=random.random(600) < 0.2)
    assert abs(workbench.run(method, noise, balance="oversample").values["test_auc"] - 0.5) < 0.12


@pytest.mark.parametrize(
    ("settings", "text", "setting"),
    [
        ({"members": ["knn", {"method": "svm", "C": -1}]}, "Support vector machine: C must be above 0", "members"),
        ({"members": ["svm", {"method": "svm", "nonsense": 1}]}, r"machine \(2\): There is no setting", "members"),
        ({"members": ["ridge"]}, "Ridge.*predicts numbers", "members"),
        ({"members": ["k-means"]}, "not a supervised model", "members"),
        ({"members": []}, "at least 1", "members"),
        ({"members": [{"method": "svm", "threshold": 0.2}]}, "beside the model", "members"),
        ({"members": [{"method": "bagging", "model": "lasso"}]}, "Bagging: Lasso.*predicts numbers", "members"),
        ({"weights": [1, 2]}, "3 in all", "weights"),
        ({"weights": [0, 0, 0]}, "above zero", "weights"),
    ],
)
def test_a_bad_member_is_named(table, settings, text, setting):
    with pytest.raises(workbench.InputError, match=text) as raised:
        run("voting", table, **settings)
    assert raised.value.setting == setting


def test_ensembles_nest_and_their_settings_repeat_the_run(table):
    members = [{"method": "random-forest"} | SMALL, {"method": "bagging", "model": "svm"} | SMALL]
    result = run("learning-curve", table, model={"method": "voting", "members": members}, n_sizes=2, folds=2)
    assert workbench.run("learning-curve", table, **json.loads(json.dumps(result.settings))).values == result.values
    vote = run("voting", table, members=members, validation="k-fold", folds=2)
    assert vote.values["test_accuracy"] == result.values["test_accuracy"]


def test_a_large_table_is_not_given_neighbours_by_default(table, monkeypatch):
    monkeypatch.setattr(mixed, "MOST_ROWS_FOR_NEIGHBOURS", 100)
    methods = run("voting", table).tables["members"]["method"].tolist()
    assert methods == ["logistic-regression", "decision-tree", "gradient-boosting"]


@pytest.mark.parametrize(
    ("method", "target", "score"),
    [
        ("bagging", "amount", "rmse"),
        ("random-forest", "amount", "rmse"),
        ("adaboost", "amount", "rmse"),
        ("gradient-boosting", "kind", "log_loss"),
        ("easy-ensemble", "label", "minority_recall"),
    ],
)
def test_any_step_is_the_smaller_ensemble_and_lies_on_the_curve(table, method, target, score):
    analysis = start(Request(method, {"target": target, "features": FEATURES, "n_estimators": 6}), Table.of(table))
    states = [step.state for step in analysis.steps() if step.state]
    third, smaller = analysis.result(states[2]), run(method, table, target, n_estimators=3)
    pd.testing.assert_frame_equal(third.predict(table), smaller.predict(table))
    expected = smaller.values.get(score, smaller.values.get(f"test_{score}"))
    assert analysis.result(states[-1]).tables["curve"]["test"][2] == pytest.approx(expected)


@pytest.mark.parametrize("method", ["bagging", "random-forest"])
def test_the_out_of_bag_score_is_near_scikit_learns(method):
    moons = generators.moons(600, noise=0.3)
    ours = workbench.run(method, moons, n_estimators=50, validation="none").values["oob_score"]
    peer = ensemble.BaggingClassifier(n_estimators=50, oob_score=True, random_state=0)
    assert ours == pytest.approx(peer.fit(moons[["x", "y"]], moons["moon"]).oob_score_, abs=0.02)
    unsampled = workbench.run(method, moons, bootstrap=False, **SMALL)
    assert "oob_score" not in unsampled.values and "no out-of-bag score" in unsampled.notes[-1]


def test_a_forest_can_try_log2_plus_one_features(table):
    def predicted(tried):
        return run("random-forest", table, max_features=tried, n_estimators=5).predict(table)

    assert predicted("log2+1").equals(predicted(3)) and not predicted("log2+1").equals(predicted("sqrt"))


def test_easy_ensemble_finds_more_of_a_rare_class_than_boosting_alone():
    rare = generators.rare_class(2000)
    easy, plain = (workbench.run(method, rare, n_estimators=5) for method in ("easy-ensemble", "adaboost"))
    assert easy.values["minority"] == "rare" and easy.values["minority_recall"] > plain.values["test_recall"] + 0.3
    assert easy.tables["subsets"].query("`class` == 'rare'")["seen"].tolist() == [1] * 5


@pytest.mark.parametrize("base", [{}, {"model": STUMP}])
def test_adaboost_follows_li_hangs_example(base):
    result = workbench.run("adaboost", textbook.stumps(), target="y", n_estimators=3, validation="none", **base)
    errors = np.array([3 / 10, 3 / 14, 2 / 11])
    assert result.tables["rounds"]["error"].tolist() == pytest.approx(errors)
    assert result.tables["rounds"]["weight"].tolist() == pytest.approx(np.log((1 - errors) / errors) / 2)
    assert result.values["train_accuracy"] == 1


def test_gradient_boosting_learns_from_few_rows_at_its_defaults():
    assert (
        workbench.run("gradient-boosting", textbook.staircase(), target="y", validation="none").values["train_r2"]
        > 0.99
    )
    assert workbench.run("gradient-boosting", generators.moons(200)).values["test_accuracy"] > 0.88


def test_early_stopping_keeps_the_best_round():
    result = workbench.run("gradient-boosting", generators.moons(noise=0.6), early_stopping=True, learning_rate=0.5)
    curve = result.tables["curve"]
    assert len(curve) == result.values["n_estimators"] == curve["validation"].argmin() + 1 < 50


@pytest.mark.parametrize("method", ["random-forest", "gradient-boosting"])
@pytest.mark.parametrize("settings", [{}, {"threshold": 0.9}, {"balance": "smote"}])
def test_the_training_score_is_that_of_predicting_the_training_rows(table, method, settings):
    result = workbench.run(method, table, target="label", validation="none", n_estimators=3, max_depth=2, **settings)
    known = table.dropna(subset="label")
    assert result.values["train_accuracy"] == pytest.approx(
        (result.predict(known)["prediction"] == known["label"]).mean()
    )
