import base64
import io
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from threading import Event
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

import workbench
from workbench.core.cancel import checkpoint
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.data import generators
from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.figures.classification import ClassCurve, class_curves
from workbench.figures.figure import Axis, Figure
from workbench.figures.gallery import thumbnails
from workbench.figures.marks import Points
from workbench.ui.exports import animation
from workbench.ui.exports.ink import Ink
from workbench.ui.exports.picture import Picture
from workbench.ui.exports.report import ask_for_report, write_report
from workbench.ui.exports.single import Paper, write_picture
from workbench.ui.theme import theme
from workbench.workspace.runs import kept

AWKWARD = "<script>\"'\\&"


def awkward_moons():
    return generators.moons().replace({"upper": f"{AWKWARD}\n\x01"}).rename(columns={"x": "<i>x&y"})


def run_of(method, table, name, **settings):
    job = Job(Request(method, settings), table, lambda _: None)
    job.run()
    return kept(job, name)


def pick(user, button, text):
    user.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if text in action.text())
    user.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def save_as(user, name, wait=True):
    (dialog,) = (one for one in user.window.findChildren(QFileDialog) if one.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(user.folder / name))
    dialog.accept()
    if wait:
        user.idle()
        assert user.controller.error is None


def export(user, panel, kind, **typed):
    pick(user, user.cards[panel].more, "Export picture")
    dialog = QApplication.activeModalWidget()
    dialog.pickers["format"].activated.emit(["png", "svg", "pdf"].index(kind))
    for name, text in typed.items():
        getattr(dialog, name).setText(text)
    dialog.save.click()
    save_as(user, "C 0.5")
    return user.folder / f"C 0.5.{kind}"


@pytest.mark.parametrize("panel", ["boundary", "tree"])
def test_a_picture_has_the_chosen_size_light_colours_and_text_as_text(user, panel):
    theme().use("dark")
    user.controller.open(Table(awkward_moons()))
    user.fit("decision-tree", max_depth=3)
    size = {"across": "12,7", "down": "7.62", "dpi": "200"}
    with Image.open(export(user, panel, "png", **size)) as image:
        assert image.size == (1000, 600) and round(image.info["dpi"][0]) == 200 and image.getpixel((0, 0)) == (255,) * 3
    (page,) = PdfReader(export(user, panel, "pdf", **size)).pages
    assert (page.mediabox.width, page.mediabox.height) == (360, 216) and "<script>" in page.extract_text()
    drawing = ElementTree.parse(export(user, panel, "svg", **size)).getroot()
    words = "".join(drawing.itertext())
    assert drawing.get("width") == "127mm" and AWKWARD in words and "<i>x&y" in words
    pick(user, user.cards[panel].more, "Copy")
    user.idle()
    assert QGuiApplication.clipboard().image().pixelColor(0, 0) == theme().colour("surface") != Qt.GlobalColor.white


def test_a_surface_is_drawn_anew_for_the_size_and_the_zoom(user):
    user.controller.open_example("svm")
    user.settle()

    def drawing(**size):
        text = export(user, "boundary", "svg", **size).read_text(encoding="utf-8")
        (user.folder / "C 0.5.svg").unlink()
        return Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]*)', text)[1]))).width, text

    small, whole = drawing(dpi="50")
    for _ in range(8):
        user.qtbot.keyClick(user.cards["boundary"].body, Qt.Key.Key_Plus)
    large, zoomed = drawing(dpi="150")
    assert large > 2 * small and whole.count("<circle") + whole.count("<ellipse") > 300
    assert zoomed.count("<circle") + zoomed.count("<ellipse") < 100


def test_a_point_is_painted_where_the_axes_say(qapp, tmp_path):
    figure = Figure([Points("", np.array([20.0]), np.array([0.8]))], Axis("x", 0, 100), Axis("y", 0, 1))
    write_picture(Picture("", figure), Paper(6, 4), tmp_path / "one.svg")
    text = (tmp_path / "one.svg").read_text(encoding="utf-8")
    places = {
        word: (float(x), float(y)) for x, y, word in re.findall(r'<text[^>]* x="(.+?)" y="(.+?)"[^>]*>(.*?)<', text)
    }
    x, y = map(float, re.search(r'cx="(.+?)" cy="(.+?)"', text).groups())
    assert 0 < x - places["20"][0] < 12 and 0 < places["0.8"][1] - y < 8


def words_of(figure, path):
    write_picture(Picture("", figure), Paper(8, 4), path)
    return re.findall(r"<text[^>]*>(.+?)<", path.read_text(encoding="utf-8"))


def test_a_legend_loses_its_mouse_hint(qapp, tmp_path):
    line = np.arange(2.0)
    figure = class_curves([ClassCurve("a", "accent", line, line, line)], ("x", "y"), "", operating_point=(0.5, 0.5))
    assert str(figure.legend[-1].label) == "threshold (drag)"
    assert "threshold" in words_of(figure, tmp_path / "roc.svg")


@pytest.mark.parametrize("name", ["cat", "上三角形", "golden retriever", "a very long name " * 6])
def test_a_thumbnail_names_both_classes_however_long(qapp, tmp_path, name):
    label = msg("{actual} as {predicted}", actual=f"A {name} B", predicted=f"C {name} D")
    figure = thumbnails([np.zeros((4, 4, 1))], [label], 100, str)
    written = " ".join(words_of(figure, tmp_path / "tiles.svg"))
    assert re.fullmatch("A .+ B as C .+ D", written) and ("…" in written) == (len(name) > 50)


def test_a_crowd_keeps_its_colour_in_a_pdf(qapp, tmp_path):
    crowd = Points("", *np.random.default_rng(0).random((2, 5000)), ["#ff0000"])
    write_picture(Picture("", Figure([crowd], Axis("", 0, 1), Axis("", 0, 1))), Paper(4, 3), tmp_path / "crowd.pdf")
    (embedded,) = PdfReader(tmp_path / "crowd.pdf").pages[0].images
    red, green, _ = np.asarray(embedded.image).T
    assert red.min() > 220 and 0.05 < np.mean(green < 150) < 0.9


def test_a_size_that_cannot_be_is_refused(user):
    user.controller.open_example("k-means")
    user.settle()
    pick(user, next(iter(user.cards.values())).more, "Export picture")
    dialog = QApplication.activeModalWidget()
    for box, text in (dialog.across, "1"), (dialog.down, "wide"), (dialog.dpi, "0"), (dialog.across, "inf"):
        good = box.text()
        box.setText(text)
        assert dialog.error.text() and not dialog.save.isEnabled()
        box.setText(good)
        assert dialog.save.isEnabled()
    dialog.reject()


def test_a_result_table_exports_with_every_digit(user):
    user.controller.open(Table(generators.cubic().rename(columns={"x": "=x"})))
    user.fit("linear-regression", target="y")
    user.open_tab("coefficients")
    card = next(card for card in user.cards.values() if "estimate" in getattr(card.content, "frame", ()))
    for kind, suffix in ("CSV", "csv"), ("Excel", "xlsx"), ("Parquet", "parquet"):
        pick(user, card.more, kind)
        save_as(user, "out")
        saved = workbench.load(user.folder / f"out.{suffix}")
        assert saved["Term"].tolist()[1] == "=x"
        np.testing.assert_allclose(saved["Estimate"], user.result.tables["coefficients"]["estimate"], rtol=1e-14)


def test_the_timeline_becomes_a_gif_with_each_steps_caption(user, monkeypatch):
    written, lines = [], Ink.lines
    monkeypatch.setattr(Ink, "lines", lambda *given: written.append(" ".join(given[3])) or lines(*given))
    user.controller.open(Table(awkward_moons()))
    user.fit("decision-tree", max_depth=2, features=["<i>x&y"])
    pick(user, user.results.timeline.film, "whole")
    save_as(user, "film")
    job = user.controller.finished
    with Image.open(user.folder / "film.gif") as film:
        assert film.n_frames == len(job.timeline) > 2 and film.info["loop"] == 0
    captions = [str(job.analysis.view(job.timeline.at(n + 1)).caption) for n in range(len(job.timeline))]
    assert [text for text in written if text in captions] == captions and "<i>x&y" in captions[1]


def test_a_frame_keeps_a_rare_colour_among_many_shades():
    pixels = np.random.default_rng(0).integers(180, 256, (200, 200, 3), np.uint8)
    pixels[0, :3] = 207, 58, 58
    assert animation.with_palette(Image.fromarray(pixels)).convert("RGB").getpixel((0, 0)) == (207, 58, 58)


def test_a_long_timeline_is_thinned_and_its_export_can_be_cancelled(user, monkeypatch):
    user.controller.open_example("k-means")
    user.settle()
    film = animation.films(user.player.job.timeline, user.results.frame, "light")[0][1]
    numbers = [moment.number for moment in film.moments()]
    assert len(numbers) == animation.MOST_FRAMES < numbers[-1] == user.player.length and numbers[:3] == [1, 2, 3]

    started = Event()
    monkeypatch.setattr(animation, "as_image", lambda *_: started.set() or checkpoint(wait=30))
    pick(user, user.results.timeline.film, "Clusters")
    save_as(user, "film", wait=False)
    user.wait(started.is_set)
    user.window.cancel()
    user.controller.open_example("svm")
    user.settle()
    assert not list(user.folder.glob("*film*"))


def test_the_code_tab_follows_the_settings_and_copies_and_saves(user):
    user.open(generators.moons())
    user.fit("decision-tree")
    user.open_tab("code")
    assert user.results.tabs.sizeHint().width() <= user.results.tabs.width()
    user.controller.edit({"max_depth": 2})
    user.settle()
    view = user.cards["code"].body
    view.copy.click()
    exec(QGuiApplication.clipboard().text(), defined := {})
    assert defined["result"].values == user.result.values
    view.save.click()
    save_as(user, "tree")
    assert "max_depth=2" in (user.folder / "tree.py").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def runs():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 45))).add_prefix("v")
    return [
        run_of("decision-tree", Table(awkward_moons(), AWKWARD), f"决策树 {AWKWARD}\nend", max_depth=2),
        run_of("t-test-independent", SAMPLES["tooth-growth"].open(), "Teeth"),
        run_of("describe", Table(wide, "wide"), "Wide"),
    ]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_a_web_report_is_whole_in_itself_and_light(user, runs):
    theme().use("dark")
    ask_for_report(user.window, user.controller, runs)
    save_as(user, "report")
    page = Page(user.folder / "report.html")
    assert not {"script", "i", "link"} & {tag for tag, _ in page.tags}
    images = [given["src"] for _, given in page.tags if "src" in given]
    assert images and all(image.startswith("data:image/png") for image in images)
    assert Image.open(io.BytesIO(base64.b64decode(images[0].partition(",")[2]))).getpixel((0, 0)) == (255,) * 3
    links = [given["href"] for _, given in page.tags if "href" in given]
    assert links == [f"#{given['id']}" for _, given in page.tags if "id" in given] and len(links) == len(runs)
    for run in runs:
        expected = run.name, run.view.sentence, *run.result.notes, *(one.value for one in run.view.headlines)
        assert all(str(text) in page.text for text in expected)
    assert "The first 40 of 45 rows." in page.text and "Comparison" in page.text


def test_a_pdf_reports_contents_list_names_the_right_pages(qapp, runs, tmp_path):
    write_report(runs, tmp_path / "report.pdf")
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "report.pdf").pages]
    assert AWKWARD in pages[0] and "The first 40 of 45 rows." in " ".join(pages)
    for title in "2. Teeth", "3. Wide":
        assert pages[int(re.search(rf"{title} ?(\d+)", pages[0])[1]) - 1].startswith(title)


def test_a_report_needs_a_known_ending_and_a_run(runs, tmp_path):
    for chosen, name, remedy in (runs, "report.doc", ".html, .pdf"), ([], "report.pdf", "Keep one"):
        with pytest.raises(workbench.InputError, match=remedy):
            write_report(chosen, tmp_path / name)


def test_a_report_needs_no_display(tmp_path):
    program = """
import pathlib, workbench.data.samples as samples
from workbench.core.request import Request
from workbench.engine.job import Job
from workbench.ui.exports.report import write_report
from workbench.workspace.runs import kept
job = Job(Request("t-test-independent"), samples.SAMPLES["tooth-growth"].open(), lambda _: None)
job.run()
write_report([kept(job, "Teeth")], pathlib.Path("out.pdf"))
"""
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=bare, check=True)
    assert "Teeth" in PdfReader(tmp_path / "out.pdf").pages[0].extract_text()
