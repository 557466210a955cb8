import pytest

from tests.tables import ordinary
from workbench.data.table import Table
from workbench.workspace.edits.columns import DeleteColumn, Rename
from workbench.workspace.session import Session


@pytest.fixture
def session():
    session = Session()
    session.open(Table(ordinary()))
    session.choose("svm")
    session.change({"target": "label", "C": 2})
    return session


def test_columns_follow_to_the_next_method_and_its_own_settings_stay_behind(session):
    session.choose("decision-tree")
    assert session.given == {"target": "label"}
    session.change({"target": "kind"})
    session.choose("t-test-independent")
    session.choose("svm")
    assert session.given == {"target": "kind", "C": 2}


def test_a_learning_curve_takes_up_the_model_in_hand(session):
    session.change({"scaling": "robust"})
    session.choose("learning-curve")
    assert session.given == {"target": "label", "scaling": "robust", "model": {"method": "svm", "C": 2}}


def test_a_drag_is_undone_as_one(session):
    for place, value in enumerate([3, 4, 5]):
        session.change({"C": value}, continues=place > 0)
    session.undo()
    assert session.given["C"] == 2
    session.redo()
    assert session.given["C"] == 5


def test_hidden_settings_are_remembered_but_not_sent(session):
    session.change({"gamma": "nonsense", "kernel": "linear"})
    assert "gamma" in session.given and "gamma" not in session.request.settings


def test_a_new_target_forgets_the_old_ones_positive_class(session):
    session.change({"positive": "no"})
    session.change({"target": "kind"})
    assert "positive" not in session.given


def edit(session, change):
    session.edit_table(change, change.apply(session.table))


def test_settings_follow_a_renamed_column_and_let_go_of_a_deleted_one(session):
    session.change({"features": ["a", "b"]})
    edit(session, Rename(column="label", name="outcome"))
    edit(session, DeleteColumn(column="a"))
    assert session.given == {"target": "outcome", "C": 2, "features": ["b"]}
    session.undo()
    session.undo()
    assert session.given["target"] == "label" and list(session.table.columns) == list(ordinary())


def test_undo_brings_back_an_edited_table_after_another_is_opened(session):
    edit(session, Rename(column="a", name="mine"))
    session.open(Table(ordinary()))
    session.undo()
    assert "mine" in session.table.columns


def test_work_survives_any_number_of_other_tables(session):
    edit(session, Rename(column="a", name="mine"))
    for _ in range(3):
        session.open(Table(ordinary()))
    session.undo()
    assert "mine" in session.table.columns and session.method == "svm"


def test_an_ensemble_keeps_its_own_model_and_is_handed_on_whole(session):
    session.choose("svm", {"target": "label", "C": 2})
    session.choose("bagging")
    assert "model" not in session.given
    session.change({"model": {"method": "knn"}})
    session.choose("learning-curve")
    assert session.given["model"] == {"method": "bagging", "model": {"method": "knn"}}
