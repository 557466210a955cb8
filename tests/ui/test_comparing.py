import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from workbench.core import scheduler
from workbench.data import generators
from workbench.ui.preferences import Preferences, use_saved_scheduler


class Mouse:
    def __init__(self, user):
        self.user, self.clicks = user, 0

    def click(self, widget, *place):
        self.clicks += 1
        self.user.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, *place)

    def choose_method(self, method):
        tree, item = self.user.window.sidebar.tree, self.user.window.sidebar.items[method]
        for one in item.parent(), item:
            self.click(tree.viewport(), tree.visualItemRect(one).center())
        self.user.settle()

    def pick(self, box, text):
        self.click(box)
        view, index = box.view(), box.model().index(box.findText(text), 0)
        self.user.wait(view.isVisible)
        self.user.qtbot.wait(450)  # a list ignores a click that follows its opening too closely
        self.click(view.viewport(), view.visualRect(index).center())
        self.user.settle()


def test_four_classifiers_take_two_clicks_and_the_best_opens_with_one_more(user):
    user.open(generators.moons(120))
    mouse = Mouse(user)
    mouse.choose_method("compare-models")
    assert mouse.clicks == 2 and user.result.values["n_models"] == 4
    assert user.cards["models"].content.frame["model"].iloc[-1] == "Baseline"
    mouse.pick(user.editors["models"].cards[2].box, "Support vector machine")
    compared = user.result
    assert mouse.clicks == 4 and "svm" in compared.tables["models"]["method"].tolist()
    mouse.click(user.results.summary.buttons.offers[0])
    user.settle()
    assert user.result.method == compared.values["best"]
    assert user.result.values["test_accuracy"] == compared.values["test_accuracy"]


def test_a_models_own_settings_are_edited_in_the_form(user):
    user.open(generators.moons(120))
    user.fit("compare-models", models=["knn", "knn"])
    card = user.editors["models"].cards[1]
    card.fold.click()
    user.wait(lambda: "n_neighbors" in card.form.editors)
    card.form.editors["n_neighbors"].emit_text("90")
    user.settle()
    assert user.result.tables["models"]["model"].tolist() == ["knn (n_neighbors=5)", "knn (n_neighbors=90)", "baseline"]


def test_coming_from_one_model_still_compares_several(user):
    user.open(generators.moons(60))
    user.fit("naive-bayes", balance="weights")
    user.controller.choose("compare-models")
    user.settle()
    assert user.result.values["n_models"] == 4 and user.result.settings["balance"] == "weights"


@pytest.fixture
def dialog(user):
    next(action for action in user.window.findChildren(QAction) if action.text() == "Pr&eferences…").trigger()
    return user.window.findChild(Preferences)


def test_the_scheduler_is_checked_and_remembered(dialog):
    dialog.address.setText("my cluster")
    dialog.save.click()
    assert dialog.isVisible() and "tcp://HOST:PORT" in dialog.error.text() and scheduler.address is None
    dialog.address.setText(" tcp://scheduler.invalid:8786 ")
    dialog.save.click()
    assert not dialog.isVisible() and scheduler.address == "tcp://scheduler.invalid:8786"
    scheduler.use_scheduler(None)
    use_saved_scheduler()
    assert scheduler.address == "tcp://scheduler.invalid:8786"
