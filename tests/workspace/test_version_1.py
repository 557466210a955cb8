"""A project of format 1, with a run of each method of its day, opens whole. The file is never made anew."""

from functools import reduce
from pathlib import Path

import pandas as pd
import pytest

from workbench.figures.view import Notice
from workbench.methods.catalogue import METHODS
from workbench.workspace.project.file import read_project

PATH = Path(__file__).with_name("version-1.wbp")


@pytest.fixture(scope="module")
def project():
    return read_project(PATH)


def test_its_data_edits_and_results_are_there(project):
    state, run = project.state, project.shown
    assert (len(state.original), len(state.table), len(project.runs)) == (60, 55, 62)
    assert state.table.columns["kind"].labels == ["r", "q", "p"] and "<b>red" in state.table.columns["colour"].labels
    assert (run.name, run.result.values["test_accuracy"]) == ("Edited", 0.5)
    assert run.result.tables["confusion"]["count"].sum() == run.result.values["n_test"]
    replayed = reduce(lambda table, edit: edit.apply(table), state.edits, state.original)
    pd.testing.assert_frame_equal(replayed.frame, state.table.frame)


def test_every_runs_settings_are_still_understood(project):
    for run in project.runs:
        settings = METHODS[run.result.method].load().Settings.parse(run.result.settings)
        assert settings.model_dump(include=set(run.result.settings)) == run.result.settings


def test_its_tree_predicts_as_it_did(project):
    run = project.shown
    pd.testing.assert_frame_equal(run.result.predict(run.table.frame), run.fingerprint)


def test_its_pictures_show_in_the_window(user):
    user.controller.open_file(str(PATH))
    user.settle()
    for run in user.controller.session.runs:
        for tab in run.view.tabs:
            if not isinstance(content := tab.panels[0].draw({}), Notice):
                user.controller.reopen(run)
                user.settle()
                user.open_tab(tab.key)
                assert user.cards[tab.panels[0].key].content is content and not user.results.grab().isNull()
