import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

import workbench
from tests.tables import FEATURES, SHELF
from workbench.core.request import Request
from workbench.data import textbook
from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.figures.marks import Surface
from workbench.methods.catalogue import METHODS

BY_HAND = {"target": "y", "order": "first-mistake", "validation": "none", "scaling": "none"}
TWO = {"target": "label", "features": ["a", "b"]}
RISKY = {"rule": "min-risk", "losses": [[0, 1], [4, 0]]}


def views(method, frame, **settings):
    job = Job(Request(method, settings), Table(frame), lambda _: None)
    job.run()
    return job.result, [job.analysis.view(job.timeline.at(number + 1)) for number in range(len(job.timeline))]


def drawn(view, key, **choices):
    return next(panel for tab in view.tabs for panel in tab.panels if panel.key == key).draw(choices)


def mark(figure, key):
    return next(one for one in figure.marks if one.key == key)


def says(result, words):
    return any(words in note for note in result.notes)


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_the_perceptron_repeats_li_hangs_examples_2_1_and_2_2(form):
    result, steps = views("perceptron", textbook.three_points(), form=form, **BY_HAND)
    assert (result.values["updates"], result.values["outcome"]) == (7, "separated")
    assert result.tables["coefficients"].values.tolist() == [["intercept", -3], ["x1", 1], ["x2", 1]]
    assert [view.caption.arguments["row"] for view in steps[1:-1]] == list("1333133")
    assert [mark(drawn(view, "boundary"), "mistaken").x.tolist() for view in steps[:3]] == [[], [3], [1]]
    if form == "dual":
        assert result.tables["alphas"][["row", "alpha"]].values.tolist() == [[1, 2], [3, 5]]
        assert mark(drawn(steps[-1], "gram"), "cells").texts == ["18", "21", "6", "21", "25", "7", "6", "7", "2"]


def test_the_perceptron_tells_inseparable_from_unfinished(table):
    assert says(workbench.run("perceptron", table, **TWO), "No straight boundary separates")
    unfinished = workbench.run("perceptron", textbook.three_points(), max_iter=1, **BY_HAND)
    assert says(unfinished, "can be separated") and len(unfinished.offers) == 2


def test_a_large_dual_fit_does_without_the_gram_matrix(table):
    large = pd.concat([table] * 30, ignore_index=True)
    primal, dual = (workbench.run("perceptron", large, form=form, **TWO) for form in ("primal", "dual"))
    assert says(dual, "Gram matrix is not stored") and dual.values == primal.values
    assert dual.tables["alphas"]["alpha"].sum() == dual.values["updates"]


@pytest.mark.parametrize("solver", ["lbfgs", "iis"])
def test_maximum_entropy_matches_the_datas_expectations(table, solver):
    result = workbench.run(
        "max-entropy", table, target="kind", features=FEATURES, solver=solver, penalty="none", validation="none"
    )
    found = result.tables["expectations"].set_index(["class", "term"])
    assert found.empirical["q", "a"] == pytest.approx((table.a * (table.kind == "q")).mean())
    assert found.empirical["r", "colour[red]"] == pytest.approx(((table.colour == "red") & (table.kind == "r")).mean())
    np.testing.assert_allclose(found.model, found.empirical, atol=1e-3)


def test_maximum_entropy_has_logistic_regressions_coefficients_for_either_positive_class(table):
    for positive in "no", "yes":
        pair = (
            workbench.run(one, table, penalty="none", validation="none", positive=positive, **TWO)
            for one in ("max-entropy", "logistic-regression")
        )
        np.testing.assert_allclose(*(one.tables["coefficients"].estimate for one in pair), rtol=1e-3)


def test_maximum_entropy_explains_separation_and_slow_scaling(table):
    assert says(workbench.run("max-entropy", SHELF["separable"], penalty="none"), "separated perfectly")
    slow = workbench.run("max-entropy", table, solver="iis", max_iter=2, **TWO)
    assert says(slow, "has not converged") and slow.offers[0].settings["solver"] == "lbfgs"


@pytest.mark.parametrize(("alpha", "first", "second"), [(0, 1 / 15, 1 / 45), (1, 28 / 459, 5 / 153)])
def test_naive_bayes_repeats_li_hangs_examples_4_1_and_4_2(alpha, first, second):
    result, steps = views(
        "naive-bayes", textbook.two_features(), target="y", categorical=["x1"], alpha=alpha, validation="none"
    )
    assert result.predict(pd.DataFrame({"x1": [2], "x2": ["S"]}))["p_1"].item() == pytest.approx(
        second / (first + second)
    )
    evidence = drawn(steps[-1], "evidence", row=5)
    assert [str(name) for name in evidence.y.ticks] == ["total", "x2 = S", "x1 = 2", "prior"]
    assert mark(evidence, "bars").extents[-1, 1] == pytest.approx(np.log(first / second))


def test_naive_bayes_mixes_kinds_and_skips_unseen_levels(table):
    result = workbench.run("naive-bayes", table, target="label", features=["a", "colour"], alpha=0, validation="none")
    joint = [
        [
            len(rows) * stats.norm.pdf(55, rows.a.mean(), rows.a.std(ddof=0)) * share
            for share in ((rows.colour == "red").mean(), 1)
        ]
        for _, rows in table.groupby("label")
    ]
    predicted = result.predict(pd.DataFrame({"a": 55, "colour": ["red", "mauve"]}))
    np.testing.assert_allclose(predicted["p_yes"], joint[1] / np.sum(joint, axis=0))
    assert result.tables["gaussians"]["mean"].tolist() == pytest.approx(table.groupby("label").a.mean().tolist())
    assert result.tables["levels"].groupby("class").probability.sum().tolist() == pytest.approx([1, 1])


def test_naive_bayes_explains_zero_variance_zero_counts_and_negative_counts(table):
    is_yes = table.label == "yes"
    awkward = table.assign(
        a=table.a.where(is_yes, 0.1), b=table.b.where(is_yes), colour=table.colour.where(is_yes, "red")
    )
    result = workbench.run("naive-bayes", awkward, target="label", features=FEATURES, alpha=0)
    assert says(result, "small variance instead: a, b") and says(result, "rules the class out: colour")
    assert result.predict(table.assign(a=1e200)).notna().all(axis=None)
    with pytest.raises(workbench.InputError, match="counts cannot: b"):
        workbench.run("naive-bayes", table, distribution="multinomial", **TWO)


def test_naive_bayes_can_take_logarithms(table):
    result = workbench.run("naive-bayes", table, target="label", features=["c"], scaling="log", validation="none")
    assert result.tables["gaussians"]["mean"].tolist() == pytest.approx(
        np.log(table.c).groupby(table.label).mean().tolist()
    )


@pytest.mark.parametrize("method", ["naive-bayes", "bayes-decision"])
def test_priors_are_matched_by_label_and_multiply_the_odds(table, method):
    equal, given = (
        workbench.run(method, table, **TWO, **one).predict(table)
        for one in ({"prior": "equal"}, {"priors": "yes:3,no:1"})
    )
    np.testing.assert_allclose(given.p_yes / given.p_no, 3 * equal.p_yes / equal.p_no)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"priors": {"yes": 1}}, "Give one to: no"),
        ({"priors": {"yes": 1, "noo": 1}}, "Did you mean “no”"),
        ({"rule": "min-risk", "losses": [[0, 1, 2], [1, 0]]}, "2 rows of 2 numbers"),
        ({"rule": "min-risk", "losses": [[1, 1], [2, 2]]}, "same loss"),
        ({"rule": "neyman-pearson", "capped": "maybe"}, "no class “maybe”"),
    ],
)
def test_bad_priors_losses_and_caps_are_explained(table, settings, words):
    with pytest.raises(workbench.InputError, match=words) as raised:
        workbench.run("bayes-decision", table, **TWO, **settings)
    assert raised.value.setting in settings


def test_risk_and_the_threshold_follow_the_losses(table):
    result, steps = views("bayes-decision", table, validation="none", **TWO, **RISKY)
    predicted, is_yes = result.predict(table), table.label == "yes"
    assert ((called := predicted.prediction == "yes") == (predicted.p_yes > 1 / 5)).all()
    assert result.values["train_risk"] == pytest.approx((4 * (is_yes & ~called) + (called & ~is_yes)).mean())
    assert (threshold := result.values["log_ratio_threshold"]) == pytest.approx(
        np.log((~is_yes).sum() / is_yes.sum() / 4)
    )
    curve = mark(drawn(steps[-1], "risk"), "line 2")
    assert np.interp(threshold, curve.x, curve.y) == pytest.approx(result.values["train_risk"])


@pytest.mark.parametrize(
    "settings",
    [
        RISKY,
        {**RISKY, "threshold": 0.8},
        {"rule": "neyman-pearson", "capped": "no"},
        {"target": "kind", "rule": "neyman-pearson"},
        {"target": "kind", "rule": "min-risk", "losses": [[0, 1, 9], [1, 0, 1], [3, 6, 0]]},
    ],
)
def test_the_boundary_is_the_rules_and_fades_on_its_border(table, settings):
    result, steps = views("bayes-decision", table, **TWO | settings)
    line = pd.DataFrame({"a": np.linspace(20, 80, 3000), "b": np.linspace(2, -2, 3000)})
    surface = next(one for one in drawn(steps[-1], "boundary").marks if isinstance(one, Surface))
    field = surface.at(line.a.to_numpy(), line.b.to_numpy())
    assert np.unique(table[result.settings["target"]])[field.level].tolist() == result.predict(line).prediction.tolist()
    assert field.confidence[np.flatnonzero(np.diff(field.level))].max() < 0.02


def test_the_shaded_areas_are_the_normal_tails():
    frame = pd.DataFrame({"x": [-1.0, 1, 1, 3] * 3, "y": list("aabb") * 3})
    figure = drawn(views("bayes-decision", frame, target="y", validation="none")[1][-1], "densities")
    assert [key.label.arguments["error"] for key in figure.legend] == pytest.approx([stats.norm.sf(1)] * 2, abs=1e-4)


def test_with_more_classes_the_densities_are_of_the_closest_two():
    iris = SAMPLES["iris"].make()
    view = views("bayes-decision", iris, target="species", covariance="shared", validation="none")[1][-1]
    assert [key.label.arguments["label"] for key in drawn(view, "densities").legend] == ["versicolor", "virginica"]
    assert len(drawn(view, "densities", along="petal width (cm)").legend) == 3


def test_the_cap_is_shown_to_be_kept(table):
    result = workbench.run("bayes-decision", table, rule="neyman-pearson", max_error=0.1, validation="k-fold", **TWO)
    missed = (result.predict(table[table.label == "yes"]).prediction != "yes").mean()
    assert result.values["train_capped_error"] == pytest.approx(missed) and missed <= 0.1
    assert says(result, "cap of 10.0% is kept") and "cap 10.0%" in str(result.sentence)
    assert result.tables["errors"].test_error[1] == result.values["test_capped_error"]


def test_singular_covariances_are_explained(table):
    one_colour = table.assign(colour=table.colour.where(table.label == "yes", "red"))
    settings = {"target": "label", "features": FEATURES}
    assert says(
        workbench.run("bayes-decision", one_colour, covariance="full", **settings), "covariance of no is singular"
    )
    assert workbench.run("bayes-decision", one_colour, **settings).values["covariance"] == "shared"
    assert says(workbench.run("bayes-decision", SHELF["collinear"], target="label"), "left out: twice, sum")
    wide = SHELF["more columns than rows"].copy()
    wide.loc[wide.label == "y", range(20)] += 2
    result = workbench.run("bayes-decision", wide, target="label", validation="leave-one-out")
    assert says(result, "is singular") and result.values["test_accuracy"] == 1


def test_losses_may_list_a_label_that_has_no_rows():
    frame, settings = SHELF["unused and ordered levels"], {"target": "label", "rule": "min-risk"}
    listed = Table(frame).column("label").labels
    losses = [[(actual != decided) * (4 if actual == "yes" else 1) for decided in listed] for actual in listed]
    pair = (workbench.run("bayes-decision", frame, losses=one, **settings) for one in (losses, [[0, 4], [1, 0]]))
    assert next(pair).values == next(pair).values


def test_editing_a_loss_in_the_window_refits(user):
    user.controller.open_example("bayes-decision")
    user.settle()
    grid, before = user.editors["losses"].grid, user.result.values["log_ratio_threshold"]
    assert [grid.verticalHeaderItem(line).text() for line in (0, 1)] == ["benign", "malignant"]
    assert grid.item(1, 0).text() == str(METHODS["bayes-decision"].example["losses"][1][0])
    grid.item(1, 0).setText("10")
    user.settle()
    assert user.result.values["log_ratio_threshold"] == pytest.approx(before - np.log(2))
    grid.item(0, 1).setText("dear")
    user.idle()
    assert user.controller.error.setting == "losses" and grid.item(0, 1).text() == "dear"


def messages(n=300):
    random = np.random.default_rng(0)
    kind, words = random.choice(["ham", "spam"], n), [f"w{number}" for number in range(400)]
    chances = {name: random.dirichlet(np.full(400, 0.3)) for name in ("ham", "spam")}
    texts = [" ".join(random.choice(words, 6, p=chances[name])) for name in kind]
    return pd.DataFrame({"message": texts, "kind": kind})


def test_naive_bayes_counts_the_words_of_its_training_rows_as_scikit_learn_does():
    frame = messages()
    train, new = frame[:200], frame[200:].assign(message=lambda part: part["message"].str.upper() + ", unheard-of!")
    result, counter = workbench.run("naive-bayes", train, validation="none", prior="equal"), CountVectorizer()
    peer = MultinomialNB(fit_prior=False).fit(counter.fit_transform(train["message"]), train["kind"])
    np.testing.assert_allclose(result.predict(new).iloc[:, 1:], peer.predict_proba(counter.transform(new["message"])))
    assert result.settings["text"] == ["message"] and len(result.tables["words"]) == 2 * len(counter.vocabulary_)
    assert result.predict(pd.DataFrame({"message": [None]}))["p_spam"].item() == pytest.approx(0.5)
    with pytest.raises(workbench.InputError, match="lacks columns"):
        result.predict(new[["kind"]])


def test_the_words_of_held_out_rows_do_not_reach_the_model():
    frame = messages()
    frame["message"] += [f" only{row}" for row in range(len(frame))]
    words = workbench.run("naive-bayes", frame).tables["words"]
    assert words["word"].drop_duplicates().str.startswith("only").sum() == 210
    np.testing.assert_allclose(words.groupby("class")["probability"].sum(), 1)


@pytest.mark.parametrize("settings", [{"text": "message"}, {"text": "message", "balance": "oversample"}])
def test_a_text_mixes_with_other_features_and_is_shown_word_by_word(settings):
    frame = messages().assign(size=np.random.default_rng(1).normal(size=300))
    result, steps = views("naive-bayes", frame, target="kind", **settings)
    assert {"words", "gaussians"} < set(result.tables) and result.values["test_accuracy"] > 0.9
    assert workbench.run("naive-bayes", frame, **result.settings).values == result.values
    for view in steps:
        assert not {"boundary", "dependence"} & {panel.key for tab in view.tabs for panel in tab.panels}
        assert list(drawn(view, "conditional").pickers[0].options) == ["size"] and drawn(view, "words").marks
        left, right = mark(drawn(view, "evidence"), "bars").extents[:, :2].T
        assert (left + right)[:-1].sum() == pytest.approx(right[-1])
    assert len(left) > 4


@pytest.mark.parametrize("settings", [{"balance": "smote"}, {"scaling": "log"}, {"max_words": 400}])
def test_settings_that_need_a_texts_words_as_columns_get_them(settings):
    result = workbench.run("naive-bayes", messages(), **settings)
    assert "counts" in result.tables and result.values["test_accuracy"] > 0.9
