import pytest

from tests.tables import FEATURES
from tests.ui.test_members import offered, pick
from workbench.data import generators
from workbench.figures.figure import Figure


def test_the_setting_is_picked_from_the_models_own_and_its_values_typed(user):
    user.open(generators.moons(100))
    user.fit("svm", C=3)
    user.controller.choose("validation-curve")
    user.settle()
    setting, values = user.editors["setting"].box, user.editors["values"]
    assert setting.currentText() == "Gamma" and "Kernel" in offered(setting) and "Tube ε" not in offered(setting)
    values.emit_text("1, 2")
    user.settle()
    assert user.result.tables["curve"]["value"].tolist() == [1, 2]
    pick(setting, "Kernel")
    user.settle()
    assert values.box.text() == "rbf, linear, poly"
    user.editors["model"].card.form.editors["C"].emit_text("5")
    user.settle()
    assert user.result.settings["setting"] == "kernel"
    pick(user.editors["model"].card.box, "Decision tree")
    user.settle()
    assert setting.currentText() == "Depth"


def test_the_space_is_edited_and_the_winner_adopted(user):
    user.open(generators.moons(100))
    user.fit("tune", model={"method": "svm"}, cv=2)
    editor = user.editors["space"]
    assert [line.name.full_text for line in editor.lines] == ["Gamma", "C"]
    editor.lines[1].box.typed.emit("9..1")
    user.idle()
    assert "not a range" in editor.error.text()
    editor.lines[1].box.typed.emit("2, 3")
    user.settle()
    editor.lines[0].remover.click()
    user.settle()
    pick(editor.adder, "Kernel")
    user.settle()
    assert user.result.settings["space"] == {"C": [2, 3], "kernel": ["rbf", "linear", "poly"]}
    tuned = user.result.values
    user.results.summary.buttons.offers[0].click()
    user.settle()
    assert user.result.method == "svm" and user.result.settings["C"] == tuned["best_C"]
    assert user.result.values["test_accuracy"] == tuned["test_accuracy"]


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("tune", {"search": "random", "n_iter": 6, "space": "kernel=linear,rbf; gamma; C=-1,1", "cv": 2}),
        ("tune", {"search": "halving", "space": "C=0,1..100:4", "cv": 2, "validation": "k-fold", "folds": 2}),
        ("tune", {"space": "kernel=linear,rbf; gamma=1,2; C=1", "cv": 2}),
        ("bias-variance", {"setting": "C", "values": [-1, 1], "n_refits": 2}),
        ("validation-curve", {"setting": "C", "values": [-1, 1], "folds": 2}),
    ],
)  # fmt: skip
def test_its_pictures_draw_with_failed_and_idle_settings(user, table, method, settings):
    user.open(table)
    user.fit(method, target="amount", features=FEATURES, model={"method": "svm"}, **settings)
    for number in 1, user.player.length:
        user.player.seek(number)
        user.settle()
        assert all(isinstance(card.content, Figure) for card in user.cards.values())
