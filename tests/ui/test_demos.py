import re
import tomllib

import pytest
from pydantic import ValidationError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

import workbench
from tests.ui import demo_claims
from workbench.cli import main
from workbench.core import language
from workbench.core.resources import RESOURCES
from workbench.workspace.demos.demo import Demo, read_demo
from workbench.workspace.demos.listing import demos
from workbench.workspace.edits.drawing import Draw


class Seen:
    """A stage's result, and what the window showed of it."""

    def __init__(self, user):
        frame, self.result, self.data = user.results.frame, user.result, user.controller.session.table.frame
        self.tables, self.trace, self.shown = self.result.tables, user.player.moment.trace, frame.originals
        self.sentence, self.caption = str(frame.view.sentence), str(frame.view.caption)
        self.headlines = {str(name): str(value) for name, value, _ in frame.view.headlines}

    def __getitem__(self, name):
        return self.result.values[name]

    def rerun(self, **changes):
        return workbench.run(self.result.method, self.data, **self.result.settings | changes).values


def start(user, name):
    user.window.start.demos[name].click()
    user.idle()


def press(user, button):
    user.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    user.idle()


def drawn(user):
    """The first frame will do, as refining a boundary takes most of the time."""
    stage, results = user.results.stage, user.results
    user.wait(lambda: not stage.is_waiting and results.frame and results.frame.scene.moment is user.player.moment)


@pytest.mark.parametrize("name", demos())
def test_every_demo_shows_what_its_captions_claim(user, name):
    bar, seen = user.window.demo_bar, []
    start(user, name)
    for number, stage in enumerate(stages := read_demo(name).stages, 1):
        assert user.controller.error is None and bar.isVisible()
        assert (bar.caption.text(), bar.count.text()) == (stage.caption["en"], f"stage {number} of {len(stages)}")
        assert user.player.is_playing == stage.play
        if stage.play:
            user.player.seek(user.player.length)
        else:
            assert user.player.moment.number == (stage.step or user.player.length)
        drawn(user)
        frame = user.results.frame
        assert frame.tab.key == (stage.tab or frame.view.tabs[0].key) and stage.panel in (None, *frame.contents)
        seen.append(Seen(user))
        press(user, bar.next)
    assert not bar.next.isEnabled() and not user.window.keeper.has_unsaved_work
    getattr(demo_claims, name.replace("-", "_"))(*seen)


@pytest.mark.parametrize("name", demos())
def test_every_demo_has_a_thumbnail_and_the_same_figures_in_chinese(name):
    assert (RESOURCES / "thumbnails" / f"demo-{name}.png").exists()
    for stage in read_demo(name).stages:
        english, chinese = (set(re.findall(r"\d+\.\d+|\d+%", stage.caption[code])) for code in ("en", "zh_CN"))
        assert english == chinese and re.search("[\u4e00-\u9fff]", stage.caption["zh_CN"])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"caption": {"en": "Look."}}, "no text in zh_CN"),
        ({"method": "magic"}, "no method magic"),
        ({"sample": "nothing"}, "no sample nothing"),
        ({"settings": {"dumping": 1}}, "dumping"),
        ({"speed": 3}, "speed must be"),
        ({"tabs": "ranks"}, "tabs"),
    ],
)
def test_a_faulty_stage_is_refused(change, complaint):
    given = tomllib.loads(demos()["pagerank"].path.read_text(encoding="utf-8"))
    given["stages"][1] |= change
    with pytest.raises((ValidationError, workbench.InputError), match=complaint):
        Demo.model_validate(given)


def test_a_stage_is_restored_after_experiments_and_leaving_keeps_them(user):
    window, session, bar = user.window, user.controller.session, user.window.demo_bar
    start(user, "overfitting")
    assert window.sliders.isVisible() and len(session.table) == 30
    first = user.result.values["test_rmse"]
    user.controller.edit({"degree": 7})
    window.changes.apply(Draw(erased=[0, 1]))
    user.settle()
    window.keeper.keep()
    user.idle()
    user.open_tab("scores")
    press(user, bar.next)
    press(user, bar.back)
    drawn(user)
    assert user.result.values["test_rmse"] == first and user.results.frame.tab.key == "live" and len(session.runs) == 1
    press(user, bar.next)
    press(user, bar.leave)
    assert not bar.isVisible() and session.given["degree"] == 3 and len(session.table) == 30


def test_quick_presses_end_on_the_right_stage_and_other_data_ends_the_demo(user):
    start(user, "scaling")
    for by in 1, 1, 1, 1, -1:
        user.window.tour.move(by)
    user.idle()
    assert user.window.demo_bar.count.text() == "stage 3 of 4" and user.result.values["epochs"] == 1000
    user.controller.open_sample("sleep")
    user.idle()
    assert not user.window.demo_bar.isVisible()


def test_a_demo_carries_on_in_another_language(user):
    start(user, "p-value")
    press(user, user.window.demo_bar.next)
    language.use("zh_CN")
    user.window.rebuild()
    press(user, user.window.demo_bar.next)
    assert user.window.demo_bar.caption.text() == read_demo("p-value").stages[2].caption["zh_CN"]


def test_starting_asks_about_unsaved_work(user):
    user.controller.open_sample("three-points")
    user.idle()
    user.window.changes.apply(Draw(added=[(0, 0)], label=-1))
    start(user, "p-value")
    user.window.keeper.dialog.button(QMessageBox.StandardButton.Cancel).click()
    assert user.window.tour.demo is None and len(user.controller.session.table) == 4
    start(user, "p-value")
    user.window.keeper.dialog.button(QMessageBox.StandardButton.Discard).click()
    user.idle()
    assert user.result.method == "t-test-one-sample"


def test_the_command_line_lists_the_demos_for_a_wrong_name(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["--demo", "magic"])
    assert "viterbi" in capsys.readouterr().err
