"""Noticing what has gone wrong: a failure anywhere, a stale result, or growth."""

import ctypes
import gc
import logging
import platform
import sys
import threading
import traceback
import warnings
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import psutil
import pyarrow
from PySide6.QtCore import QObject, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from workbench.core.errors import InputError
from workbench.engine.job import Job
from workbench.methods.analysis import start
from workbench.methods.sketch import Sketch
from workbench.ui.theme import theme

UNCOUNTED = "preferences", "helper", "farm", "compiler", "loader", "sweeping"
"""Threads of pools, which start when first needed, and those that end soon after the launch."""
REFITTED_SECONDS = 0.1
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_ARENA_MAX = -8


@contextmanager
def failures_to(report):
    """Exceptions in slots, threads and finalisers, those that were explained away, and Qt's and Python's warnings."""

    def raised(error):
        report("".join(traceback.format_exception(error)))

    def qt_said(kind, _, text):
        if kind != QtMsgType.QtDebugMsg and "This plugin does not support" not in text:
            report(f"Qt: {text}")

    def warned(message, category, file, line, *_):
        if "workbench" in file:
            report(warnings.formatwarning(message, category, file, line))

    def collecting(*_):
        if threading.current_thread() is not threading.main_thread():
            report(f"Garbage was collected on the thread {threading.current_thread().name}")

    handler, logger = logging.Handler(logging.WARNING), logging.getLogger("workbench")
    handler.emit = lambda record: report(handler.format(record))
    logger.addHandler(handler)
    gc.callbacks.append(collecting)
    earlier = qInstallMessageHandler(qt_said)
    try:
        with (
            patch.object(sys, "excepthook", lambda kind, error, _: raised(error)),
            patch.object(sys, "unraisablehook", lambda found: raised(found.exc_value)),
            patch.object(threading, "excepthook", lambda found: raised(found.exc_value)),
            patch.object(warnings, "showwarning", warned),
        ):
            yield
    finally:
        qInstallMessageHandler(earlier)
        gc.callbacks.remove(collecting)
        logger.removeHandler(handler)


def staleness(window):
    """What is wrong with a window at rest. It goes by what is shown, and not by what the controller believes."""
    session, results, job = window.controller.session, window.results, window.controller.finished
    if window.data.isVisible() and session.has_data and window.data.grid.cells.frame is not session.table.frame:
        return "The Data page shows another table"
    if (frame := results.frame) is None:
        return "A result is not shown" if job else None
    analysis = frame.scene.analysis
    if not job or analysis is not job.analysis or frame.scene.moment.number != window.player.moment.number:
        return "The pictures are of another fit, or another step"
    if frame.tab.key != frame.view.tabs[results.tabs.currentIndex()].key:
        return "The pictures are of another tab"
    if any(card.content is not frame.contents.get(key) for key, card in results.grid.cards.items() if card.isVisible()):
        return "A picture is left from an earlier frame"
    if results.summary.stale.isVisibleTo(results):
        return None
    if session.needs_data and analysis.table is not session.table and job.table is not session.table:
        return "The result is of another table, and is not marked"
    if analysis.method != session.method or job.request != session.request:
        return "The result is of other settings, and is not marked"
    return None


def disagreement(window):
    """With a new fit of the current data and settings, if that is quick."""
    session, job = window.controller.session, window.controller.finished
    if not job or window.results.summary.stale.isVisibleTo(window.results) or job.seconds > REFITTED_SECONDS:
        return None
    if job.stopped_at or job.is_kept or isinstance(job.analysis, Sketch):
        return None
    try:
        values = start(session.request, session.table if session.needs_data else job.table).drain().values
    except InputError as error:
        return f"A result is shown for a fit that fails: {error}"
    differing = [name for name in values if values[name] != job.result.values.get(name) and "seconds" not in name]
    return f"A new fit of {session.request} gives another {differing[0]}" if differing else None


class Census(NamedTuple):
    threads: int
    qt_objects: int
    jobs: int
    megabytes: int


def use_one_heap():
    """glibc gives each new thread a heap of its own, and only the first gives back all that has been freed."""
    if GLIBC:
        GLIBC.mallopt(M_ARENA_MAX, 1)


def census():
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if GLIBC:
        GLIBC.malloc_trim(0)
    tops = [theme(), QApplication.instance(), *(one for one in QApplication.topLevelWidgets() if not one.parent())]
    return Census(
        sum(not thread.name.startswith(UNCOUNTED) for thread in threading.enumerate()),
        sum(1 + len(top.findChildren(QObject)) for top in tops),
        sum(type(one) is Job for one in gc.get_referrers(Job)),
        psutil.Process().memory_info().rss >> 20,
    )


def growth(before, after, allowed):
    return [
        f"The {name} grew from {old} to {new}"
        for name, old, new, slack in zip(Census._fields, before, after, allowed, strict=True)
        if new > old + slack
    ]
