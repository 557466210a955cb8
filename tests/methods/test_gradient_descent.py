import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

import workbench
from tests.tables import FEATURES, SHELF
from workbench.algorithms.optimisers import OPTIMISERS
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.engine.renderer import Renderer
from workbench.engine.scene import Scene
from workbench.figures.figure import Figure
from workbench.figures.view import Notice

EVERY = list(OPTIMISERS)


def run(table, target="amount", **settings):
    settings = {"features": FEATURES, "validation": "none"} | settings
    return workbench.run("gradient-descent", table, target=target, **settings)


def follow(result, table, label):
    offer = next(offer for offer in result.offers if str(offer.label) == label)
    return workbench.run(offer.method, table, **offer.settings)


def pictures(table, choices=None, step=None, tab="live", **settings):
    job = Job(Request("gradient-descent", {"validation": "none"} | settings), Table(table), lambda _: None)
    job.run()
    scene = Scene(job.analysis, job.timeline.at(step or len(job.timeline)), tab, choices or {}, {})
    contents = next(Renderer().frames(scene)).contents
    assert not [str(content.text) for content in contents.values() if isinstance(content, Notice)]
    assert all(np.isfinite(one.extent).all() for one in contents.values() if isinstance(one, Figure))
    return contents


def place(figure, key):
    mark = next(mark for mark in figure.marks if mark.key == key)
    return mark.x[0], mark.y[0]


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1e9, 1e13)])
def test_it_reaches_least_squares_whatever_the_targets_units(table, unit, offset):
    table["amount"] = table.amount * unit + offset
    design = np.column_stack([np.ones(120), table[["a", "b", "c"]], table.colour == "green", table.colour == "red"])
    result = run(table)
    found = result.tables["coefficients"]
    assert list(found.term) == ["intercept", "a", "b", "c", "colour[green]", "colour[red]"]
    np.testing.assert_allclose(found.estimate, np.linalg.lstsq(design, table.amount)[0], rtol=2e-3)
    assert result.values["status"] == "converged" and not result.notes
    assert result.values["cost"] == pytest.approx(result.values["train_mse"])


@pytest.mark.parametrize("settings", [{"target": "label"}, {"target": "label", "positive": "no"}, {"target": "kind"}])
def test_it_reaches_the_logistic_fit(table, settings):
    found = run(table, **settings).tables["coefficients"]
    exact = workbench.run("logistic-regression", table, features=FEATURES, **settings).tables["coefficients"]
    pd.testing.assert_frame_equal(found, exact[found.columns], rtol=1e-3, atol=1e-3, check_dtype=False)


def test_a_race_is_won_by_the_first_to_converge_and_each_runs_as_it_would_alone(table):
    result = run(table, optimiser=EVERY, tol=0.01)
    race = result.tables["race"].set_index("optimiser")
    assert set(race.status) == {"converged"} and race.epochs.is_monotonic_increasing
    assert result.values["optimiser"] == race.index[0] and "got there first" in str(result.sentence)
    assert run(table, optimiser="adam", tol=0.01).values["cost"] == race.cost["adam"]


def test_without_scaling_the_valley_is_explained_and_scaling_is_offered(table):
    result = run(table, scaling="none", optimiser="batch")
    assert result.values["status"] == "unfinished" and str(result.sentence).startswith("It has not converged")
    assert result.values["condition_number"] > 1e4 and "narrow valley" in result.notes[0]
    scaled = follow(result, table, "Scale the features")
    assert scaled.values["status"] == "converged" and not scaled.notes


def test_divergence_is_explained_and_a_safe_rate_is_offered(table):
    result = run(table, features=["a"], optimiser="batch", learning_rate=2.1)
    assert "diverged" in str(result.sentence) and result.values["train_r2"] < -1000
    assert "stable only at rates below 2." in result.notes[0]
    assert follow(result, table, "Use a safe rate").values["status"] == "converged"


@pytest.mark.parametrize("target", ["amount", "label", "kind"])
@pytest.mark.parametrize("rate", [30, 1e12])
def test_no_rate_overflows_or_passes_off_a_bad_model(table, target, rate):
    settings = {"target": target, "features": FEATURES, "learning_rate": rate, "scaling": "none", "max_iter": 60}
    for optimiser in EVERY:
        result = run(table, **settings, optimiser=optimiser, validation="k-fold", folds=2)
        assert "null" not in json.dumps([json.loads(result.to_json())[part] for part in ("values", "tables")])
        assert result.values["status"] in ("diverged", "unfinished") and "verged" in str(result.sentence)
        assert np.isfinite(result.predict(table).select_dtypes("number")).all(axis=None)
    for tab in "live", "race":
        pictures(table, tab=tab, **settings, optimiser=EVERY)


def test_one_diverging_racer_does_not_stop_the_others(table):
    result = run(table, optimiser=["stochastic", "batch"], learning_rate=0.9)
    assert list(result.tables["race"].status) == ["converged", "diverged"]
    assert result.values["optimiser"] == "batch" and result.notes[0].startswith("Stochastic diverged")


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"max_iter": 40}, "Allow more epochs"),
        ({"learning_rate": 1e-6}, "Use the automatic rate"),
        ({"optimiser": "rmsprop", "schedule": "constant"}, "Let the rate fall"),
    ],
)
def test_a_fit_that_has_not_converged_says_so_and_its_offer_mends_it(table, settings, remedy):
    result = run(table, **settings)
    assert result.notes[0].startswith("Not converged")
    assert follow(result, table, remedy).values["status"] == "converged"


def test_jitter_on_pure_noise_is_not_called_divergence(table):
    noise = table.assign(amount=np.random.default_rng(1).normal(size=len(table)))
    result = run(noise, optimiser="stochastic", learning_rate=0.05, max_iter=3)
    assert result.values["train_r2"] < 0 and result.values["status"] == "unfinished"


def test_separation_collinearity_and_an_exact_fit(table):
    separated = run(table.assign(label=table.b > 0), "label", features=["b"], optimiser="adam")
    assert separated.values["train_accuracy"] == 1 and "no minimum" in separated.notes[0]
    collinear = run(table.assign(twice=2 * table.a), features=["a", "twice"])
    assert collinear.values["status"] == "converged" and "combinations of others" in collinear.notes[0]
    exact = run(table.assign(amount=3 - 2 * table.a), features=["a"])
    assert exact.values["status"] == "converged"
    np.testing.assert_allclose(exact.tables["coefficients"].estimate, [3, -2], rtol=1e-6)


@pytest.mark.parametrize("settings", [{"target": "amount"}, {"target": "label", "positive": "no"}])
def test_the_start_is_in_the_datas_units(table, settings):
    result = run(table, **settings, features=["a"], start=[3, -0.1], learning_rate=1e-12, max_iter=1)
    np.testing.assert_allclose(result.tables["coefficients"].estimate, [3, -0.1], rtol=1e-6)


def test_bad_starts_and_optimisers(table):
    assert run(table, start=[1, 2]).notes == ["The start was ignored: it needs 6 numbers, one for each weight."]
    for settings in {"start": [1e200] * 6}, {"optimiser": []}, {"optimiser": ["adam", "eve"]}:
        with pytest.raises(workbench.InputError) as error:
            run(table, **settings)
        assert error.value.setting in settings


@pytest.mark.parametrize(
    "settings",
    [{"target": "amount"}, {"target": "label", "positive": "no"}, {"target": "kind", "scaling": "none", "max_iter": 9}],
)
def test_a_click_starts_the_paths_where_it_fell(table, settings):
    settings, choices = settings | {"features": FEATURES}, {"weight x": 1, "weight y": 5, "weight class": 2}
    figure = pictures(table.assign(a=table.a + 1e6), choices, **settings)["landscape"]
    assert [str(label) for label in figure.space] == ["coefficient of a", "coefficient of colour[red]"]
    assert "slice" in str(figure.caption)
    moved = pictures(table.assign(a=table.a + 1e6), choices, 1, **settings | figure.on_click(0.25, -1.5))["landscape"]
    assert place(moved, "momentum now") == pytest.approx((0.25, -1.5), abs=(figure.x.high - figure.x.low) / 500)


@pytest.mark.parametrize("name", ["huge and tiny", "large offset", "collinear", "separable", "more columns than rows"])
@pytest.mark.parametrize("scaling", ["auto", "none"])
def test_every_optimiser_survives_awkward_tables(name, scaling):
    for target in "label", SHELF[name].columns[1]:
        pictures(SHELF[name], target=str(target), optimiser=EVERY, scaling=scaling, max_iter=50)


def test_in_the_window_a_click_restarts_the_race_and_a_tick_adds_a_racer(user):
    user.controller.open_example("gradient-descent")
    user.settle()
    plot, before = user.cards["landscape"].body, user.result
    spot = plot.mapFromScene(plot.box.mapViewToScene(QPointF(0, 100)))
    user.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    user.wait(lambda: user.controller.finished and user.result is not before)
    user.settle()
    assert place(user.cards["landscape"].content, "start") == pytest.approx((0, 100), abs=6)
    (checklist := user.editors["optimiser"].box).showPopup()
    checklist.popup.items[-1].setCheckState(Qt.CheckState.Checked)
    checklist.popup.close()
    user.wait(lambda: user.controller.finished and "adadelta" in user.result.settings["optimiser"])
    assert len(user.result.tables["race"]) == 6
