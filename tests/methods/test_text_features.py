from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import workbench
from tests.tables import TABLE_MODELS
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.engine.renderer import Renderer
from workbench.engine.scene import Scene
from workbench.evaluation.features import Feature
from workbench.evaluation.texts import Texts
from workbench.evaluation.training import Fitted, Training
from workbench.methods.analysis import start

ARTICLES = workbench.sample("articles")
TWO = ARTICLES[ARTICLES.subject.isin(["cooking", "space"])][:120].reset_index(drop=True)
MARKED = TWO.assign(text=[f"{text} own{row} own{row}" for row, text in enumerate(TWO.text)])
"""Each row has a word that no other has."""


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("naive-bayes", {"max_words": 1000}),
        ("tune", {"model": "decision-tree", "space": {"max_depth": [1, 3]}, "cv": 2}),
        ("naive-bayes", {"validation": "k-fold", "weighting": "tf-idf", "balance": "oversample"}),
        ("compare-models", {"models": ["naive-bayes", "decision-tree"], "folds": 3}),
        ("learning-curve", {"model": "decision-tree", "n_sizes": 2, "folds": 2}),
    ],
)
def test_no_held_out_word_reaches_a_vocabulary(method, settings, monkeypatch):
    trainings, predict, learn = [], Fitted.predict, Training.__init__

    def watched_learning(self, problem, rows, *rest, **named):
        learn(self, problem, rows, *rest, **named)
        trainings.append((rows, self.problem))

    def watched_prediction(self, X, *rest):
        """Rows of another fold's matrix would have their words in other columns."""
        assert {row.tobytes() for row in X} <= {row.tobytes() for row in self.training.problem.X}
        return predict(self, X, *rest)

    monkeypatch.setattr(Training, "__init__", watched_learning)
    monkeypatch.setattr(Fitted, "predict", watched_prediction)
    workbench.run(method, MARKED, **settings)
    assert any(len(rows) < len(MARKED) for rows, _ in trainings)
    for rows, problem in trainings:
        peer = (TfidfVectorizer if "weighting" in settings else CountVectorizer)().fit(MARKED.text[rows])
        words = [feature.word for feature in problem.features]
        assert {word for word in words if word.startswith("own")} == {f"own{row}" for row in rows}
        columns = [peer.vocabulary_[word] for word in words]
        np.testing.assert_allclose(problem.X, peer.transform(MARKED.text).toarray()[:, columns])


def test_held_out_rows_do_not_decide_which_words_make_the_limit():
    first = start(Request("naive-bayes", {"max_words": 40}), Table(MARKED))
    changed = MARKED.copy()
    changed.loc[first.plan.test, "text"] = " ".join(f"own{row}" for row in range(119, 60, -1))
    second = start(Request("naive-bayes", {"max_words": 40}), Table(changed))
    assert first.problem.features == second.problem.features and len(first.problem.features) == 40


def test_naive_bayes_on_words_as_columns_is_multinomial():
    result = workbench.run("naive-bayes", ARTICLES[:200], validation="none", alpha=0.5, max_words=100)
    peer = make_pipeline(CountVectorizer(), MultinomialNB(alpha=0.5)).fit(ARTICLES.text[:200], ARTICLES.subject[:200])
    new = pd.DataFrame({"text": ["star season", "Transfer, transfer! unheard", "unheard", None]})
    predicted = result.predict(new)
    np.testing.assert_allclose(predicted.iloc[:, 1:], peer.predict_proba(new.text.fillna("")))
    assert predicted.attrs["notes"] == ["“text” has no word that the model knows in 2 rows."]
    with pytest.raises(workbench.InputError, match="lacks columns that the model uses: text"):
        result.predict(ARTICLES[["subject"]])


def test_ridge_on_tf_idf_agrees_with_scikit_learn():
    table = TWO.assign(subject=TWO.text.str.len())
    result = workbench.run("ridge", table, target="subject", weighting="tf-idf", alpha=2, validation="none")
    peer = make_pipeline(TfidfVectorizer(), Ridge(2, solver="sparse_cg", tol=1e-12)).fit(table.text, table.subject)
    np.testing.assert_allclose(result.predict(ARTICLES).prediction, peer.predict(ARTICLES.text), 1e-6)


def test_beside_other_features_text_is_left_out_until_the_offer_is_taken():
    table = TWO.assign(size=np.random.default_rng(0).normal(size=len(TWO)), id=range(len(TWO)))
    without = workbench.run("logistic-regression", table, target="subject")
    assert without.settings["text"] == [] and "text" in without.notes[0] and without.values["test_accuracy"] < 0.7
    taken = workbench.run("logistic-regression", table, **without.offers[-1].settings)
    assert taken.settings["features"] == ["size"] and taken.values["test_accuracy"] > 0.9 and not taken.offers
    assert (without.settings["penalty"], taken.settings["penalty"]) == ("none", "l2")
    assert workbench.run("logistic-regression", TWO, penalty="none", max_words=3).settings["penalty"] == "none"
    assert workbench.run("naive-bayes", table.drop(columns="size")).settings["features"] == []


@pytest.mark.parametrize("method", TABLE_MODELS, ids=lambda one: one.id)
def test_every_model_learns_from_text_and_draws_it(method):
    classifies = method.tasks[0] == "classification"
    table = TWO if classifies else TWO.assign(subject=TWO.text.str.count("orbit|recipe") + 0.5)
    settings = {"target": "subject", "task": method.tasks[0], "max_words": 12, "validation": "k-fold", "folds": 2}
    fewer = {"n_estimators": 5} if "n_estimators" in method.load().Settings.model_fields else {}
    job = Job(Request(method.id, settings | fewer), Table(table), lambda _: None)
    job.run()
    assert job.result.values["test_accuracy" if classifies else "test_r2"] > 0.75
    assert job.result.predict(ARTICLES[["text"]]).notna().all(axis=None)
    for tab in job.analysis.view(moment := job.timeline.at(len(job.timeline))).tabs[:2]:
        for drawn in Renderer().frames(Scene(job.analysis, moment, tab.key, {}, {})):
            assert "unexpectedly" not in str([getattr(content, "text", "") for content in drawn.contents.values()])


def test_tuning_naive_bayes_scores_as_its_winner_does_alone():
    table = MARKED.assign(subject=MARKED.subject.mask(MARKED.index % 7 == 0, "space"))
    tuned = workbench.run("tune", table, model="naive-bayes")
    assert list(tuned.settings["space"]) == ["alpha"]
    alone = workbench.run("naive-bayes", table, **tuned.offers[0].settings)
    assert tuned.values["test_log_loss"] == pytest.approx(alone.values["test_log_loss"])
    pd.testing.assert_frame_equal(tuned.predict(ARTICLES), alone.predict(ARTICLES))


def test_a_picture_finds_its_words_in_a_refits_columns():
    whole = start(Request("decision-tree", {"validation": "none"}), Table(MARKED)).problem
    part = whole.learned_from(np.arange(30))
    np.testing.assert_array_equal(part.recast(whole.X, whole), part.X)
    assert not whole.recast(part.X, part)[:, whole.features.index(Feature("text[own99]"))].any()


def test_explanations_name_words():
    table = TWO.assign(subject=TWO.text.str.contains("orbit"))
    tables = workbench.run("decision-tree", table, importance=True, dependence=["text[orbit]"]).tables
    assert tables["importance"].query("importance != 0")["feature"].tolist() == ["text[orbit]"]
    assert tables["dependence"]["p_True"].tolist()[:2] == [0, 1]


def test_a_run_makes_columns_of_words_only_for_the_rows_that_it_needs(monkeypatch):
    sizes, usual = [], Texts.beside
    monkeypatch.setattr(Texts, "beside", lambda *given: sizes.append(len(given[2])) or usual(*given))
    values = workbench.run("perceptron", TWO, target="subject", features=[], text=["text"]).values
    assert sizes == [values["n_train"], values["n_test"]]


def test_too_large_a_matrix_is_refused_with_an_estimate(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2e8))
    table = pd.DataFrame({"text": [f"this is row{row}" for row in range(6000)], "label": ["a", "b"] * 3000})
    with pytest.raises(workbench.InputError, match=r"about 0\.6 GB.*max_words"):
        workbench.run("naive-bayes", table, max_words=3000)


def test_a_ridge_logistic_fit_of_many_words_agrees_with_scikit_learn():
    table = ARTICLES.assign(
        subject=ARTICLES.subject == "space", text=[f"{t} a{i} b{i // 2}" for i, t in ARTICLES.text.items()]
    )
    result = workbench.run("logistic-regression", table, validation="none")
    peer = make_pipeline(CountVectorizer(), LogisticRegression(tol=1e-10, max_iter=1000)).fit(table.text, table.subject)
    np.testing.assert_allclose(result.predict(table).iloc[:, 1:], peer.predict_proba(table.text), atol=1e-4)
