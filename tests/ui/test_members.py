import numpy as np

from workbench.data import generators, textbook
from workbench.figures.marks import Points


def pick(box, text):
    box.activated.emit(box.findText(text))


def offered(box):
    return [box.itemText(index) for index in range(box.count())]


def methods(user):
    return [member["method"] for member in user.result.settings["members"]]


def test_members_are_added_edited_replaced_and_removed(user):
    user.open(generators.moons())
    user.fit("voting")
    editor = user.editors["members"]
    assert "Logistic regression" in offered(editor.adder) and "Linear regression" not in offered(editor.adder)
    pick(editor.adder, "Support vector machine")
    user.settle()
    assert methods(user) == ["logistic-regression", "decision-tree", "knn", "svm"] and "others" in user.cards
    card = editor.cards[3]
    card.fold.click()
    user.wait(lambda: "C" in card.form.editors)
    card.form.editors["C"].emit_text("-1")
    user.idle()
    assert editor.error.text().startswith("Support vector machine: C must be above 0")
    card.form.editors["C"].emit_text("5")
    user.settle()
    editor.removers[0].click()
    user.settle()
    pick(editor.cards[0].box, "Random forest")
    user.settle()
    assert methods(user) == ["random-forest", "knn", "svm"] and user.result.settings["members"][2]["C"] == 5
    assert editor.cards[2].form.isVisible() and not editor.cards[3].isVisible()


def test_the_usual_members_follow_the_task(user, table):
    user.open(table)
    user.fit("stacking", target="label")
    user.controller.edit({"target": "amount"})
    user.settle()
    assert user.editors["members"].cards[0].box.currentText() == user.editors["model"].card.box.currentText()
    assert methods(user)[0] == "ridge" and "Logistic regression" not in offered(user.editors["members"].adder)


def test_an_ensemble_can_be_edited_inside_a_learning_curve(user):
    user.open(generators.moons(100))
    user.fit("learning-curve", model={"method": "bagging", "n_estimators": 2}, n_sizes=2, folds=2)
    form = user.editors["model"].card.form
    user.wait(lambda: "model" in form.editors)
    assert form.editors["model"].card.box.currentText() == "Decision tree"
    pick(form.editors["model"].card.box, "Support vector machine")
    user.settle()
    assert user.result.settings["model"]["model"]["method"] == "svm"


def test_adaboost_draws_the_rows_that_it_missed_larger(user):
    user.open(textbook.stumps())
    user.fit("adaboost", target="y", n_estimators=1, validation="none")
    marks = [mark for mark in user.cards["boundary"].content.marks if isinstance(mark, Points) and len(mark.x)]
    large, small = marks
    assert large.rows.tolist() == [6, 7, 8] and abs((large.size / small.size) ** 2 - 7 / 3) < 0.5


def test_any_one_tree_of_a_forest_can_be_shown(user):
    user.open(generators.moons())
    user.fit("random-forest", n_estimators=5)
    user.open_tab("members")
    pick(user.cards["member"].controls.boxes["member"], "2")
    user.wait(lambda: str(user.cards["member"].content.caption).startswith("Tree 2."))
    tree = user.player.moment.state.fitted.model.trees[1]
    assert np.array_equal(user.cards["beside"].content.parents, tree.nodes["parent"][: tree.n_nodes])
