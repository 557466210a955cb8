import json
from itertools import islice, pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import workbench
from tests.tables import FEATURES, TABLE_MODELS, ordinary
from workbench.cli import main
from workbench.core.request import Request
from workbench.data import generators
from workbench.data.table import Table
from workbench.evaluation import sweep
from workbench.methods.analysis import start

MOONS = generators.moons(150)
NUMBERS = ordinary()[["a", "b", "c", "amount"]]


def started(table, **settings):
    return start(Request("tune", settings), Table(table))


def in_order(splits):
    return [(np.sort(train), np.sort(test)) for train, test in splits]


@pytest.mark.parametrize(
    ("table", "model", "peer", "space", "score", "scoring"),
    [
        (MOONS, "svm", SVC(), {"C": [0.1, 10], "gamma": [0.1, 1, 30]}, "accuracy", "accuracy"),
        (MOONS, "knn", KNeighborsClassifier(), {"n_neighbors": [3, 25], "metric": ["manhattan"]}, "auc", "roc_auc"),
        (NUMBERS, "ridge", Ridge(), {"alpha": [0.1, 3, 100]}, "rmse", "neg_root_mean_squared_error"),
    ],
)  # fmt: skip
def test_candidates_score_as_in_scikit_learn(table, model, peer, space, score, scoring):
    tune = started(table, model=model, space=space, score=score)
    result, pipeline = tune.drain(), make_pipeline(StandardScaler(), peer)
    grid = {f"{pipeline.steps[-1][0]}__{name}": values for name, values in space.items()}
    theirs = GridSearchCV(pipeline, grid, scoring=scoring, cv=in_order(tune.bench.splits), refit=False)
    theirs.fit(tune.problem.X, tune.problem.y)
    ours = result.tables["candidates"].set_index(list(space))["search_score"]
    for candidate, expected in zip(theirs.cv_results_["params"], theirs.cv_results_["mean_test_score"], strict=True):
        values = tuple(candidate[name] for name in grid)
        assert ours[values if len(values) > 1 else values[0]] == pytest.approx(abs(expected))
    assert [result.values[f"best_{name}"] for name in space] == [theirs.best_params_[name] for name in grid]


def test_nested_scores_are_scikit_learns():
    tune = started(NUMBERS, model="ridge", space={"alpha": [0.01, 1, 3, 30]}, validation="k-fold", folds=3)
    (X, y), expected = (tune.problem.X, tune.problem.y), []
    for train, test in tune.plan.folds():
        inner = [tuple(np.searchsorted(train, rows) for rows in split) for split in tune._bench_within(train).splits]
        search = GridSearchCV(make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [0.01, 1, 3, 30]}, cv=inner)
        expected += cross_val_score(search, X, y, cv=[(train, test)]).tolist()
    result = tune.drain()
    assert result.tables["folds"]["r2"].tolist() == pytest.approx(expected) and len(result.tables["winners"]) == 3


def test_pure_noise_with_oversampling_and_tuning_scores_at_chance():
    """The search's own score is the control: it is well above chance."""
    found = []
    for seed in range(8):
        noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(80, 4))).assign(label=list("aaab") * 20)
        settings = {"balance": "oversample", "score": "balanced_accuracy", "validation": "k-fold", "folds": 2, "cv": 2}
        result = workbench.run("tune", noise, model="knn", space={"n_neighbors": "1..15"}, **settings)
        found.append((result.values["test_balanced_accuracy"], result.tables["winners"]["search_score"].mean()))
    reported, searched = np.mean(found, axis=0)
    assert abs(reported - 0.5) < 0.04 and searched > 0.56


@pytest.mark.parametrize("search", ["grid", "random", "halving"])
@pytest.mark.parametrize("validation", ["holdout", "three-way"])
def test_the_search_never_sees_the_test_rows(search, validation):
    settings = {"model": "ridge", "search": search, "validation": validation, "space": {"alpha": "0.1..100:4"}}
    settings |= {"n_iter": 4} if search == "random" else {}
    tune, spoiled = started(NUMBERS, **settings), NUMBERS.copy()
    spoiled.iloc[tune.plan.test] *= -3
    first, second = tune.drain(), started(spoiled, **settings).drain()
    pd.testing.assert_frame_equal(first.tables["candidates"], second.tables["candidates"])
    assert first.values["test_r2"] != second.values["test_r2"]


def test_the_searchs_folds_keep_groups_together_and_follow_time():
    grouped = started(NUMBERS.assign(who=np.arange(120) // 6), model="ridge", validation="k-fold", fold_groups="who")
    timed = started(NUMBERS, model="ridge", validation="k-fold", time_order=True)
    for outer in grouped.plan.folds():
        for train, test in grouped._bench_within(outer.train).splits:
            assert not set(train // 6) & set(test // 6) and {*train, *test} == set(outer.train)
    for outer in timed.plan.folds():
        assert all(
            one.train.max() < one.test.min() < outer.test.min() for one in timed._bench_within(outer.train).splits
        )


@pytest.mark.parametrize(
    ("model", "space"),
    [("logistic-regression", {"C": [0.001, 10]}), ("voting", {"members.3.n_neighbors": [1, 9], "scaling": ["none"]})],
)
def test_adopting_the_winner_gives_its_scores_and_predictions(model, space):
    result = workbench.run("tune", MOONS, model=model, space=space, cv=2)
    adopted = workbench.run(result.offers[0].method, MOONS, **result.offers[0].settings)
    assert adopted.values["test_log_loss"] == result.values["test_log_loss"]
    pd.testing.assert_frame_equal(adopted.predict(MOONS), result.predict(MOONS))
    if model == "voting":
        assert adopted.settings["members"][2]["n_neighbors"] == result.values["best_members.3.n_neighbors"]
    else:
        assert adopted.settings["penalty"] == "l2" and "Penalty = L2" in " ".join(result.notes)


def test_halving_gives_more_rows_to_the_best():
    tune = started(generators.moons(600), model="knn", search="halving", space={"n_neighbors": range(1, 19)}, cv=2)
    points = [step.state for step in tune.steps() if step.state][-1].log.points
    rungs = [[point for point in points if point.variant.n_train == size] for size in (23, 70, None)]
    assert list(map(len, rungs)) == [18, 6, 2]
    for lower, upper in pairwise(rungs):
        kept = {point.variant.candidate for point in upper}
        scores = [
            [point.test for point in lower if (point.variant.candidate in kept) is side] for side in (True, False)
        ]
        assert min(scores[0]) >= max(scores[1]) - 1e-12


def test_a_random_search_draws_distinct_candidates_across_a_log_range():
    def drawn(seed):
        tune = started(MOONS, model="svm", search="random", n_iter=400, space="C=0.01..100", seed=seed)
        return np.array([candidate["C"] for candidate in tune.candidates])

    values = drawn(0)
    assert len(set(values)) == 400 and values.min() >= 0.01 and values.max() <= 100 and 0.4 < np.mean(values < 1) < 0.6
    assert (drawn(0) == values).all() and (drawn(1) != values).any()
    assert len(started(MOONS, model="knn", search="random", space="weights").candidates) == 2


def test_a_setting_is_searched_only_where_it_matters():
    candidates = started(MOONS, model="svm", space="kernel=linear,rbf; gamma=1,2").candidates
    assert candidates == [{"kernel": "linear"}, {"kernel": "rbf", "gamma": 1}, {"kernel": "rbf", "gamma": 2}]


def test_a_failing_candidate_is_reported_and_the_rest_go_on():
    result = workbench.run("tune", MOONS, model="svm", space={"C": [-1, "many", np.nan, np.float64(1)]})
    assert (result.values["n_failed"], result.values["best_C"]) == (3, 1)
    assert "C = -1 failed: C must be above 0" in result.notes[-3]
    assert json.loads(result.to_json())["tables"]["candidates"][1]["failure"].startswith("C must be")


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ({"space": {"C": [-1, 0]}}, "Every attempt failed"),
        ({"space": {"gama": [1]}}, "Did you mean “gamma”"),
        ({"space": {"folds": [2, 3]}}, "no setting “folds” that can be varied"),
        ({"space": {"C": "5..1"}}, "not a range"),
        ({"space": {"C": "1..inf"}}, "not a range"),
        ({"space": {"C": []}}, "Give from 1 to 200"),
        ({"space": {"C": range(10**12)}}, "short list"),
        ({"space": "C=1..200:200; gamma=1..200:200; tol=1..200:200"}, "40,000,000 fits.*8,000,000 candidates"),
        ({"search": "random", "n_iter": 1000, "validation": "k-fold"}, "30,000 fits"),
    ],
)
def test_a_bad_or_endless_search_is_refused(settings, text):
    with pytest.raises(workbench.InputError, match=text) as refusal:
        workbench.run("tune", MOONS, model="svm", **settings)
    assert refusal.value.setting == "space"


def test_stopping_keeps_the_best_so_far_and_claims_no_test_score():
    tune = started(MOONS, model="knn", space={"n_neighbors": [60, 5, 1]})
    result = tune.result(list(islice((step.state for step in tune.steps() if step.state), 11))[-1])
    assert result.values["best_n_neighbors"] == 5 and not any(name.startswith("test_") for name in result.values)
    pd.testing.assert_frame_equal(result.predict(MOONS), workbench.run("knn", MOONS, n_neighbors=5).predict(MOONS))


def test_without_validation_there_is_no_test_score():
    result = workbench.run("tune", NUMBERS, model="ridge", validation="none")
    assert "test_r2" not in result.values and "may be too good" in str(result.sentence)


@pytest.mark.parametrize("method", TABLE_MODELS, ids=lambda one: one.id)
def test_every_model_has_a_usual_space_and_usual_values_for_each_setting(method):
    for task in method.tasks:
        target = "label" if task == "classification" else "amount"
        tune = started(ordinary(40), model=method.id, target=target, features=FEATURES)
        assert 2 <= len(tune.candidates) <= 100
        assert isinstance(tune.recipe(0), sweep.Recipe) and isinstance(tune.recipe(-1), sweep.Recipe)
        for name, one in tune.vary(dict.fromkeys(tune.knobs), 3, "", "").items():
            assert len(one.values) > 1 and all(map(one.knob.takes, one.values)), name


def test_the_space_can_be_given_on_the_command_line(tmp_path, capsys):
    MOONS.to_csv(path := tmp_path / "moons.csv", index=False)
    words = ["model=svm", "model.tol=0.01", "space=kernel=rbf", "space.C=1,2", "space.gamma=1..100:3", "cv=2"]
    assert main(["run", "tune", str(path), *words, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["settings"]["space"] == {"kernel": ["rbf"], "C": [1, 2], "gamma": ["1..100:3"]}
    assert {row["gamma"] for row in printed["tables"]["candidates"]} == {1, 10, 100}


@pytest.mark.parametrize("table", [generators.blobs(200), generators.moons(2200), generators.wave()], ids=len)
def test_an_unwatched_machine_is_the_watched_one(table):
    tuned = workbench.run("tune", table, model="svm", space={"C": [3]}, validation="three-way")
    alone = workbench.run("svm", table, C=3, validation="three-way")
    pd.testing.assert_frame_equal(tuned.predict(table), alone.predict(table), check_exact=True)
