"""A short walk of `random_use`, and proof that it notices each kind of fault."""

import gc
from threading import Event, Thread

import pytest
from PySide6.QtCore import QObject, QTimer

from tests.ui.random_use.actions import rest
from tests.ui.random_use.faults import Census, census, disagreement, failures_to, growth, staleness
from tests.ui.random_use.walk import ALLOWED, Walk
from workbench.engine.job import Job
from workbench.ui import languages
from workbench.ui.controller import Controller
from workbench.ui.theme import theme


def test_no_sequence_of_actions_fails_leaks_or_leaves_a_stale_result(user):
    (walk := Walk(user.folder)).enter(user.window, seed=0)
    try:
        with failures_to(walk.report):
            before = walk.census()
            walk.take(100)
            grown = growth(before, walk.census(), ALLOWED._replace(megabytes=1000))  # libraries are still loading
            walk.close_mid_fit()
    finally:
        languages.speak("en")
        theme().use("system")
    assert not walk.faults and not grown and walk.done["checks"] > 5


def test_failures_are_noticed_wherever_they_are(user, table, monkeypatch):
    def fail(*_):
        raise RuntimeError("planted")

    def on_a_thread(work):
        (thread := Thread(target=work)).start()
        thread.join()

    user.open(table)
    monkeypatch.setattr(Job, "_fit", fail)
    plants = {
        "in a slot": (lambda: (QTimer.singleShot(0, fail), rest(1)), "planted"),
        "on a thread": (lambda: on_a_thread(fail), "planted"),
        "explained": (lambda: (user.controller.choose("describe"), user.idle()), "planted"),
        "in Qt": (lambda: QObject().startTimer(-1), "Qt: "),
        "collecting": (lambda: (gc.collect(0), on_a_thread(lambda: gc.collect(0))), "Garbage"),
    }
    for name, (plant, words) in plants.items():
        with failures_to((found := []).append):
            plant()
        assert found and all(words in one for one in found), name


@pytest.mark.parametrize("change", ["settings", "table"])
def test_a_stale_result_is_noticed_unless_it_is_marked(user, table, change, monkeypatch):
    from workbench.workspace.edits.rows import DeleteRows

    user.open(table)
    user.fit("t-test-one-sample")
    user.controller.refits, user.controller.finished.seconds = False, 0.001
    assert staleness(user.window) is disagreement(user.window) is None
    if change == "table":
        user.window.changes.apply(DeleteRows(spans=[(0, 9)]))
    else:
        user.controller.edit({"confidence": 0.5})
    assert staleness(user.window) is disagreement(user.window) is None
    monkeypatch.setattr(Controller, "is_stale", False)
    user.controller.announce()
    assert change in staleness(user.window) and "A new fit" in disagreement(user.window)


def test_growth_is_noticed(user):
    before, done = census(), Event()
    Thread(target=done.wait).start()
    leaked = [QObject(user.window), Job(None, None, print), b"x" * 60_000_000]
    grown = growth(before, census(), Census(0, 0, 0, 30))
    done.set()
    assert leaked and [line.split()[1] for line in grown] == list(Census._fields)
