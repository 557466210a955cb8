import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, r2_score
from sklearn.naive_bayes import GaussianNB
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import workbench
from workbench.algorithms import parallel
from workbench.cli import main
from workbench.core.request import Request
from workbench.data import generators
from workbench.data.table import Table
from workbench.evaluation import crew
from workbench.evaluation.comparison import corrected_t_test
from workbench.methods.analysis import start

MOONS = generators.moons(150)
MODELS = ["logistic-regression", "naive-bayes", "knn"]
SCHEMES = {
    "k-fold": {},
    "repeated": {"repeats": 2},
    "grouped": {"fold_groups": "site"},
    "time order": {"time_order": True},
    "holdout": {"validation": "holdout"},
    "three-way": {"validation": "three-way"},
    "leave-one-out": {"validation": "leave-one-out"},
}


def compare(frame=MOONS, models=MODELS, **settings):
    return workbench.run("compare-models", frame, models=models, **settings)


def started(frame=MOONS, models=MODELS, **settings):
    return start(Request("compare-models", {"models": models, **settings}), Table.of(frame))


def by_model(result):
    return result.tables["models"].set_index("model")


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_each_model_scores_as_it_does_alone(scheme):
    frame = generators.moons(60).assign(site=np.arange(60) % 7)
    settings = {"target": "moon", "features": ["x", "y"], "validation": "k-fold"} | scheme
    result = compare(frame, **settings)
    for method in MODELS:
        alone, row = workbench.run(method, frame, **settings).values, by_model(result).loc[method]
        for name in "test_accuracy", "test_auc", "test_log_loss", "test_f1_sd":
            assert row[name] == pytest.approx(alone.get(name, np.nan), nan_ok=True)
    assert result.values["baseline_accuracy"] == pytest.approx(alone["baseline_accuracy"])
    assert result.tables["pairs"]["p"].between(0, 1).all() and (by_model(result)["seconds"][MODELS] > 0).all()


def test_fold_scores_are_scikit_learns():
    X, y = MOONS[["x", "y"]].to_numpy(), MOONS["moon"].to_numpy(str)
    folds = compare(models=["naive-bayes"]).tables["folds"].query("model == 'naive-bayes'")
    peer = [accuracy_score(y[b], GaussianNB().fit(X[a], y[a]).predict(X[b])) for a, b in started().plan.folds()]
    assert folds["accuracy"].tolist() == pytest.approx(peer)
    settings = {"models": ["linear-regression"], "target": "y", "features": ["x"]}
    folds, x, y = compare(**settings).tables["folds"].query("model != 'baseline'"), X[:, :1], X[:, 1]
    splits = started(**settings).plan.folds()
    peer = [r2_score(y[b], LinearRegression().fit(x[a], y[a]).predict(x[b])) for a, b in splits]
    assert folds["r2"].tolist() == pytest.approx(peer)


def test_the_paired_test_is_the_ordinary_one_widened_for_overlap():
    result = compare(repeats=3, score="log_loss")
    folds, pairs = result.tables["folds"].pivot(index="fold", columns="model"), result.tables["pairs"]
    for pair in pairs.itertuples():
        t = stats.ttest_rel(folds["log_loss", pair.first], folds["log_loss", pair.second]).statistic
        t /= (1 + 15 * 30 / 120) ** 0.5
        assert (pair.t, pair.df, pair.unadjusted_p) == pytest.approx((t, 14, 2 * stats.t.sf(abs(t), 14)))
        assert pair.ci_high - pair.difference == pytest.approx(stats.t.isf(0.025, 14) * pair.difference / t)
    assert pairs["p"].tolist() == pytest.approx(multipletests(pairs["unadjusted_p"], method="holm")[1])
    assert by_model(result)["test_log_loss"][:3].is_monotonic_increasing


def test_differences_that_never_vary_prove_nothing():
    assert corrected_t_test(np.zeros(5), 0.25).p == 1
    assert np.isnan(corrected_t_test(np.array([0.3 - 0.2, 0.2 - 0.1, 0.1]), 0.5).p)


def test_a_holdout_is_tested_by_mcnemar():
    held_out, pair = MOONS.iloc[started(validation="holdout").plan.test], ["knn", "logistic-regression"]
    alone = [workbench.run(method, MOONS, validation="holdout") for method in pair]
    right = [one.predict(held_out)["prediction"].astype(str) == held_out["moon"].astype(str) for one in alone]
    counts = np.bincount(2 * right[0] + right[1], minlength=4).reshape(2, 2)
    found = compare(models=pair, validation="holdout").tables["pairs"]["unadjusted_p"][0]
    assert found == pytest.approx(mcnemar(counts).pvalue) and found < 1


def test_validation_rows_choose_the_best():
    models = [{"method": "knn", "n_neighbors": k} for k in (7, 9, 11, 13, 15)]
    table = compare(generators.moons(150, noise=0.5), models, validation="three-way", score="log_loss").tables[
        "models"
    ][:5]
    assert table["validation_log_loss"].is_monotonic_increasing and not table["test_log_loss"].is_monotonic_increasing


def test_on_noise_no_model_is_called_better():
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(400, 8))).assign(label=random.random(400) < 0.2)
    result = compare(noise, target="label", balance="oversample", score="auc")
    assert result.values["test_auc"] == pytest.approx(0.5, abs=0.08) and "not clearly better" in str(result.sentence)


def test_the_best_model_predicts_and_opens_on_the_same_rows():
    frame = MOONS.assign(x=MOONS["x"].mask(MOONS.index % 9 == 0))
    result = compare(frame, ["logistic-regression", {"method": "knn", "n_neighbors": 119}])
    (offer,) = result.offers
    alone = workbench.run(offer.method, frame, **offer.settings)
    assert offer.method == result.values["best"] == "logistic-regression" and alone.values["n"] == len(frame)
    assert alone.values["test_accuracy"] == result.values["test_accuracy"]
    pd.testing.assert_frame_equal(result.predict(frame), alone.predict(frame))


@pytest.mark.parametrize("failing", ["ridge", {"method": "voting", "weights": [1]}], ids=["at once", "while fitting"])
def test_a_failing_model_is_reported_and_the_rest_go_on(failing):
    result = compare(models=[failing, *MODELS])
    assert result.values == compare().values | {"n_failed": 1}
    assert sum("failed and was left out" in note for note in result.notes) == 1
    assert result.tables["models"]["error"].str.len().gt(0).tolist() == [False] * 4 + [True]
    with pytest.raises(workbench.InputError, match=r"Voting: Give one weight|not numeric"):
        compare(models=[failing], target="moon")


def test_every_step_ranks_on_shared_folds_and_can_predict():
    analysis = started()
    results = [analysis.result(step.state) for step in analysis.steps() if step.state]
    assert [result.values["n_models"] for result in results[:4]] == [1, 2, 3, 3]
    assert [set(result.tables["folds"]["model"].value_counts()) for result in results[2:7]] == [{1}, {2}, {3}, {4}, {5}]
    assert "Only 2 of 5 folds were scored." in results[3].notes
    assert results[3].predict(MOONS).equals(results[-1].predict(MOONS))


def test_threads_change_nothing(monkeypatch):
    alone = compare().to_json(timed=False)
    monkeypatch.setattr(crew, "CELLS_WORTH_THREADS", 0)
    monkeypatch.setattr(parallel, "THREADS", 4)
    assert compare().to_json(timed=False) == alone


@pytest.mark.parametrize(
    ("settings", "setting", "text"),
    [
        ({"validation": "none"}, "validation", "needs held-out rows"),
        ({"score": "rmse"}, "score", "does not suit"),
        ({"models": []}, "models", "at least 1"),
        ({"models": ["k-means"]}, "models", "not a supervised model"),
        ({"models": ["knn", {"method": "svm", "C": -1}]}, "models", "Support vector machine: C must be above 0"),
    ],
)
def test_bad_settings_are_refused(settings, setting, text):
    with pytest.raises(workbench.InputError, match=text) as raised:
        compare(**settings)
    assert raised.value.setting == setting


def test_the_command_line_gives_each_model_its_settings(tmp_path, capsys):
    MOONS.to_csv(path := tmp_path / "moons.csv", index=False)
    assert main(["run", "compare-models", str(path), "models=knn,knn", "models.2.n_neighbors=99", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["values"]["best"] == "knn (n_neighbors=5)"
