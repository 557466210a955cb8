from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from scipy import special

import workbench
from tests.tables import SHELF
from workbench.data.samples import SAMPLES
from workbench.methods.catalogue import METHODS
from workbench.methods.entry import Family


def study(rows=24):
    random, scores = np.random.default_rng(0), special.ndtri((np.arange(rows) + 0.5) / rows)
    frame = pd.DataFrame({name: random.permutation(scores) for name in ("x", "y", "z")})
    frame["skewed"] = np.exp(2 * random.permutation(scores))
    frame["two"], frame["three"] = np.resize(["a", "b"], rows), np.resize(["p", "q", "r"], rows)
    frame["uneven"] = frame.x * np.where(frame.three == "p", 20, 1)
    return frame.assign(rare=np.where(np.arange(rows) < 3, "rare", "usual"), rating=random.integers(1, 6, rows))


TRIES = 4
ADVICE = [
    ("x", {}, "t-test-one-sample", {}),
    ("skewed", {}, "wilcoxon", {"second": None}),
    ("x", {"aim": "shape"}, "normality", {}),
    ("x two", {}, "t-test-independent", {"value": "x", "group": "two"}),
    ("two skewed", {}, "mann-whitney", {"value": "skewed"}),
    ("x two", {"aim": "spread"}, "f-test", {"test": "f"}),
    ("x three", {"aim": "spread"}, "f-test", {"test": "levene"}),
    ("x two", {"aim": "shape"}, "ks-two-sample", {}),
    ("x three", {}, "anova", {"equal_variance": True}),
    ("uneven three", {}, "anova", {"equal_variance": False}),
    ("skewed three", {}, "kruskal-wallis", {}),
    ("x two three", {}, "anova-factorial", {"factors": ["two", "three"]}),
    ("x rare two three", {}, "linear-regression", {"target": "x"}),
    ("x y", {"repeated": True}, "t-test-paired", {"first": "x", "second": "y"}),
    ("skewed y", {"repeated": True}, "wilcoxon", {"second": "y"}),
    ("x y rating", {"repeated": True}, "friedman", {"columns": ["x", "y", "rating"]}),
    ("x y", {}, "correlation", {"kind": "pearson"}),
    ("x y skewed", {}, "correlation", {"kind": "spearman"}),
    ("three", {}, "chi-square-fit", {"p_from": "chi-square"}),
    ("two rare", {}, "chi-square-independence", {"p_from": "exact"}),
    ("two three", {}, "chi-square-independence", {"p_from": "simulation"}),
    ("x rating", {"outcome": "y"}, "linear-regression", {"target": "y", "categorical": ["rating"]}),
    ("x two", {"outcome": "two"}, "logistic-regression", {"target": "two", "features": ["x"]}),
]


def follow(frame, result):
    for offer in result.offers:
        assert workbench.run(offer.method, frame, **offer.settings).values


@pytest.mark.parametrize(("columns", "settings", "method", "filled"), ADVICE)
def test_it_leads_to_the_right_test(columns, settings, method, filled):
    result = workbench.run("which-test", study(), columns=columns.split(), **settings)
    assert result.values["method"] == method and filled.items() <= result.offers[0].settings.items()
    assert len(result.tables["reasoning"]) > 1 and len(result.offers) == 2
    follow(study(), result)


def test_the_advice_reaches_every_test():
    family = {method.id for method in METHODS.values() if method.family is Family.HYPOTHESIS}
    assert family - {method for _, _, method, _ in ADVICE} == {"which-test", "describe"}
    lonely = pd.DataFrame({"x": [1.5, 2.5, 4.0], "g": ["a", "b", "c"]})
    assert workbench.run("which-test", lonely).values["method"] == "describe"


def test_no_regression_is_offered_without_complete_rows():
    result = workbench.run("which-test", SHELF["a gap in every row"], columns=["a", "b"], outcome="label")
    assert result.values["method"] == "describe"


def test_a_table_of_counts_is_recognised():
    frame = SAMPLES["hair-eye"].make()
    (offer,) = workbench.run("which-test", frame).offers
    assert workbench.run(offer.method, frame, **offer.settings).values["n"] == 592


@pytest.mark.parametrize("name", [name for name in SHELF if name not in ("repeated names", "no columns")])
def test_every_offer_runs_on_awkward_tables(name):
    frame, random = SHELF[name], np.random.default_rng(len(name))
    choices = [list(map(str, some)) for size in (1, 2, 3, 4) for some in combinations(frame.columns[-6:], size)]
    for at in random.permutation(len(choices))[:TRIES]:
        columns = choices[at]
        settings = [{}, {}, {"repeated": True}, {"outcome": columns[-1]}, {"aim": "spread"}, {"aim": "shape"}]
        try:
            result = workbench.run("which-test", frame, columns=columns, **random.choice(settings))
        except workbench.InputError:
            continue
        follow(frame, result)


def test_the_data_page_starts_it_from_the_selected_columns(user, qtbot):
    user.open(study()[["two", "y", "skewed"]].rename(columns={"two": "*two* <b>"}))
    header = user.window.data.grid.header
    for section, keys in (0, Qt.KeyboardModifier.NoModifier), (2, Qt.KeyboardModifier.ControlModifier):
        at = QPoint(header.sectionViewportPosition(section) + 30, 10)
        qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, keys, at)
    user.window.data.which_test.click()
    user.settle()
    shown = user.cards["reasoning"].body.toPlainText()
    assert shown.startswith("What do the columns hold?") and "Categories: *two* <b>." in shown
    user.controller.accept(user.result.offers[0])
    user.settle()
    assert (user.result.method, user.result.settings["value"]) == ("mann-whitney", "skewed")
