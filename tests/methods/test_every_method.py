"""What every method promises. A method is covered by being in the catalogue."""

import json
import math
import re
from contextvars import copy_context
from inspect import isgeneratorfunction
from threading import Event
from zlib import crc32

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.english import english_in, use_chinese
from tests.projects import assert_alike, keep, save
from tests.tables import SHELF, briefly, short_example_table
from workbench.algorithms import blockwise, parallel
from workbench.core.cancel import Cancelled, current_cancel
from workbench.core.controls import Choice
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.engine import renderer
from workbench.engine.job import Job
from workbench.engine.renderer import Renderer
from workbench.engine.scene import Scene
from workbench.evaluation import farm
from workbench.figures.view import Notice
from workbench.methods.analysis import start
from workbench.methods.catalogue import METHODS
from workbench.methods.entry import Family
from workbench.methods.reference import guide
from workbench.workspace.project.file import read_project

pytestmark = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
OF_OTHER_SHAPES = "four rows", "collinear", "a class of one", "ids and free text", "more columns than rows"


@pytest.fixture(autouse=True)
def coarse_surfaces(monkeypatch):
    monkeypatch.setattr(renderer, "PIXELS_PER_FINE_CELL", 100)
    monkeypatch.setattr(renderer, "REST_BEFORE_REFINING", 0)


def is_slow(tab):
    return any(isgeneratorfunction(panel.draw) for panel in tab.panels)


def run_example(method, **changes):
    return workbench.run(method.id, short_example_table(method).frame, **method.example | changes)


def stepped(method, table, settings):
    job = Job(Request(method.id, settings), table, lambda _: None)
    job.run()
    return job


def test_its_example_runs(method):
    result = run_example(method)
    assert str(result.sentence).endswith(".")
    assert result.values and all(type(value) in (int, float, str) for value in result.values.values())
    assert result.tables and all(isinstance(table, pd.DataFrame) and len(table) for table in result.tables.values())
    assert list(json.loads(result.to_json())) == ["method", "settings", "values", "tables", "notes"]


def test_its_resolved_settings_repeat_the_run(method):
    result = run_example(method)
    again = run_example(method, **json.loads(json.dumps(result.settings)))
    assert again.values == result.values and again.settings == result.settings


def test_stepped_equals_drained(method):
    result = stepped(method, short_example_table(method), method.example).result
    assert result.to_json(timed=False) == run_example(method).to_json(timed=False)


def test_snapshots_do_not_change_as_the_fit_goes_on(method):
    analysis, seen = start(Request(method.id, method.example | briefly(method)), short_example_table(method)), []
    for step in analysis.steps():
        if step.state is not None and len(seen) < 3:
            seen.append((step.state, analysis.result(step.state).to_json()))
    assert [analysis.result(state).to_json() for state, _ in seen] == [then for _, then in seen]


def test_same_seed_same_result_whatever_the_threads(method, monkeypatch):
    monkeypatch.setattr(blockwise, "CELLS_PER_BLOCK", 1)
    results = set()
    for threads in 1, 2, 4:
        monkeypatch.setattr(parallel, "THREADS", threads)
        results.add(run_example(method, **briefly(method)).to_json(timed=False))
    assert len(results) == 1


def test_it_is_wholly_in_chinese_and_is_saved_and_reopened_whole(method, tmp_path):
    use_chinese()
    run = keep(method.id, short_example_table(method), **method.example)
    assert not english_in(run)
    save(path := tmp_path / "study.wbp", run)
    (again,) = read_project(path).runs
    assert again.result.to_json() == run.result.to_json()
    assert_alike(again.view, run.view)
    assert_alike(list(again.result.offers), list(run.result.offers))
    if run.result.predictor:
        predicted, expected = (one.result.predict(run.table.frame) for one in (again, run))
        pd.testing.assert_frame_equal(predicted, expected)
        assert predicted.attrs.get("notes", []) == expected.attrs.get("notes", [])


class CancelledAfter(Event):
    def __init__(self, checks):
        super().__init__()
        self.left = checks

    def is_set(self):
        self.left -= 1
        return self.left < 0


def test_it_cancels_at_any_point(method, monkeypatch):
    monkeypatch.setattr(farm, "HEARTBEAT", 600)  # or the number of checks would depend on the clock

    def run_with(cancel):
        current_cancel.set(cancel)
        return stepped(method, short_example_table(method), method.example | briefly(method))

    if method.extra or not method.needs_data:  # only the first run compiles a network, or integrates a density
        run_example(method, **briefly(method))

    def n_checks():
        copy_context().run(run_with, counter := CancelledAfter(10**9))
        return 10**9 - counter.left

    def assert_it_cancels_after(checks):
        with pytest.raises(Cancelled):
            copy_context().run(run_with, CancelledAfter(checks))

    assert_it_cancels_after(0)
    assert_it_cancels_after(n_checks() // 2)
    monkeypatch.setattr(parallel, "THREADS", 1)  # threads that race make a few checks more or fewer
    assert_it_cancels_after(n_checks() - 1)


def test_its_form_builds_and_its_pictures_draw_at_the_first_middle_and_last_step(method, user):
    user.controller.open(short_example_table(method), Request(method.id, method.example | briefly(method)))
    user.settle()
    user.window.settings.form.more.click()
    described = method.load().Settings.described()
    always = {name for name, one in described.items() if not (one.control.when or one.control.needs)}
    assert always <= set(user.editors)
    for number in {1, (user.player.length + 1) // 2, user.player.length}:
        user.player.seek(number)
        user.settle()
        view = user.results.frame.view
        for tab in view.tabs:
            if number < user.player.length and tab is not view.tabs[0]:  # drawn, but not painted
                contents = () if is_slow(tab) else [panel.draw({}) for panel in tab.panels]
                assert not any(isinstance(content, Notice) for content in contents)
                continue
            user.open_tab(tab.key)
            for panel in tab.panels:
                card = user.cards[panel.key]
                assert card.isVisible() and not isinstance(card.content, Notice), card.content.text
                user.wait(card.body.height)
                image = card.body.grab().toImage()
                pixels = np.frombuffer(image.constBits(), np.uint32)
                assert len(np.unique(pixels)) > 5, f"{panel.key} is blank at step {number}"


def test_every_option_runs_or_says_why_not(method):
    if method.extra:
        pytest.skip("Each would be compiled; its own tests take them on tiny networks")
    for name, setting in method.load().Settings.described().items():
        for option in setting.control.options if isinstance(setting.control, Choice) else ():
            if option in (setting.default, "leave-one-out"):  # the small awkward tables take the latter
                continue
            try:
                assert run_example(method, **briefly(method) | {name: option}).values
            except workbench.InputError as error:
                assert error.setting, error


@pytest.mark.parametrize("name", SHELF)
def test_it_survives_awkward_tables(method, name):
    if not method.needs_data and name != "no rows":
        pytest.skip("It ignores the table")
    frame, turn = SHELF[name].copy(), crc32(f"{method.id} {name}".encode()) % 10  # costly parts take turns
    if method.family in (Family.ENSEMBLES, Family.TUNING) and turn >= 5:
        pytest.skip("It is built on models that take every table")
    if method.id == "rnn" and name in OF_OTHER_SHAPES:
        pytest.skip("It would compile another network")
    settings = briefly(method) | ({"validation": "leave-one-out"} if method.is_model and turn == 1 else {})
    try:
        job = stepped(method, Table(frame), settings)
        if not (result := job.result):
            raise job.error
    except workbench.InputError as error:
        assert len(str(error).split()) > 5 and "unexpectedly" not in str(error)
        return
    pd.testing.assert_frame_equal(frame, SHELF[name])
    assert not any(isinstance(value, float) and math.isnan(value) for value in result.values.values())
    assert not re.search(r"\bnan\b", " ".join([str(result.sentence), *result.notes]))
    if result.predictor:
        predicted = result.predict(frame)
        assert predicted.index.equals(frame.index) and predicted.notna().all(axis=None)
    moment = job.timeline.at(len(job.timeline))
    tabs = job.analysis.view(moment).tabs
    for tab in tabs if turn == 0 else [tab for tab in tabs if not is_slow(tab)] if turn < 5 else tabs[:1]:
        for drawn in Renderer().frames(Scene(job.analysis, moment, tab.key, {}, {})):
            assert "unexpectedly" not in str([getattr(content, "text", "") for content in drawn.contents.values()])


def test_bad_settings_are_input_errors(method):
    with pytest.raises(workbench.InputError, match="no setting “nonsense”"):
        run_example(method, nonsense=1)
    for name, setting in method.load().Settings.described().items():
        if float in setting.types and not setting.many:
            with pytest.raises(workbench.InputError, match=f"{name} must be"):
                run_example(method, **{name: math.nan})


def test_its_guide_has_formulas_settings_and_its_chinese_name(method):
    text = guide(method)
    assert "$$" in text and "When to use it" in text and method.chinese in text
    assert all(f"`{name}`" in text for name in method.load().Settings.model_fields)
