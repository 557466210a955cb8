import numpy as np
import pandas as pd

import workbench
from tests.methods.test_augment import dataset
from workbench.ui import fits
from workbench.ui.exports import augmented
from workbench.ui.form import group_editors


def open_pictures(user):
    dataset("image", user.folder)
    user.controller.open_file(str(user.folder / "image0"))
    user.idle()


def tiles(user):
    return [mark.pixels for mark in user.results.frame.contents["gallery"].marks]


def test_the_gallery_follows_a_slider_even_when_the_comparison_is_slow(user, monkeypatch):
    open_pictures(user)
    user.fit("augment", copies=1, model={"method": "knn"})
    before = tiles(user)
    monkeypatch.setattr(fits, "QUICK_SECONDS", 0)
    assert user.editors["rotate"].isVisible() and not ("pitch" in user.editors and user.editors["pitch"].isVisible())
    user.editors["rotate"].number.dragged.emit(90, False)
    user.wait(lambda: user.result.settings["rotate"] == 90)
    user.settle()
    assert [np.array_equal(*pair) for pair in zip(before, tiles(user), strict=True)] == [True] * 9 + [False] * 9


def test_a_model_is_augmented_then_compared_and_its_set_exported(user, monkeypatch):
    open_pictures(user)
    user.fit("knn", n_neighbors=3)
    user.editors["augment"].box.click()
    user.settle()
    user.wait(lambda: "crop" in user.editors["augment"].form.editors)
    user.editors["augment"].form.editors["copies"].emit_text("2")
    user.settle()
    accuracy = user.result.values["test_accuracy"]
    user.results.summary.buttons.offers[0].click()
    user.wait(lambda: user.result.method == "augment")
    user.settle()
    assert user.result.values["test_accuracy"] == accuracy and user.result.settings["model"]["n_neighbors"] == 3
    monkeypatch.setattr(augmented, "ask_for_new_folder", lambda *_: user.folder / "more")
    for _ in range(2):
        assert user.controller.error is None
        user.results.summary.buttons.export.click()
        user.idle()
        assert len(workbench.load(user.folder / "more")) == 36
    assert "already exists" in user.controller.error_text


def test_picking_augment_from_the_list_brings_the_models_amounts(user, table):
    user.open(table)
    user.fit("knn", target="label", augment={"noise": 0.3})
    user.controller.choose("augment")
    user.settle()
    assert (user.result.settings["noise"], user.result.settings["model"]["method"]) == (0.3, "knn")


def test_synonyms_come_from_a_file_in_any_encoding(user, monkeypatch):
    user.open(pd.DataFrame({"text": [f"这家酒店非常干净，第 {n} 次来了" for n in range(10)], "class": list("ab") * 5}))
    user.fit("augment", text=["text"], synonyms=1, delete=0)
    (path := user.folder / "words.csv").write_bytes("酒店,旅馆\r\n高兴,开心\r\n非常,十分\r\n".encode("gbk"))
    monkeypatch.setattr(group_editors, "ask_which", lambda *_: path)
    user.editors["thesaurus"].opener.click()
    user.wait(lambda: user.result.settings["thesaurus"])
    user.settle()
    assert "旅馆" in user.results.frame.contents["gallery"].frame["text"][1]


def test_offers_wait_while_their_result_is_out_of_date(user, table):
    user.open(table)
    user.fit("knn", augment=True)
    offer = user.results.summary.buttons.offers[0]
    assert offer.isEnabled()
    user.controller.refits = False
    user.controller.edit({"augment": {"noise": 0.3}})
    assert not offer.isEnabled()
