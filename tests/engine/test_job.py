from threading import Event

import pytest

from workbench.core.cancel import checkpoint
from workbench.core.request import Request
from workbench.data.samples import SAMPLES
from workbench.engine.job import Job
from workbench.engine.worker import Worker


@pytest.fixture
def worker():
    yield (worker := Worker("test"))
    worker.close()


def test_a_newer_task_cancels_the_running_one_and_skips_those_waiting(worker):
    started, release, done, ran = Event(), Event(), Event(), []

    def first():
        started.set()
        release.wait()
        checkpoint()
        ran.append("first")

    worker.submit(first)
    started.wait()
    worker.submit(lambda: ran.append("second"))
    worker.submit(lambda: (ran.append("third"), done.set()))
    release.set()
    assert done.wait(10) and ran == ["third"]


def test_a_paused_job_takes_single_steps_and_stop_keeps_the_model_so_far(worker, qtbot):
    job = Job(Request("decision-tree", {"target": "moon"}), SAMPLES["moons"].open(), lambda _: None)
    job.pause(after=1)
    worker.submit(job.run)
    for length in 1, 2, 3:
        qtbot.waitUntil(lambda length=length: len(job.timeline) == length, timeout=90_000)
        qtbot.wait(30)
        assert len(job.timeline) == length
        job.pause(after=1) if length < 3 else job.stop()
    qtbot.waitUntil(lambda: job.has_ended)
    assert job.result.values["leaves"] == 3 and "Stopped at step 3" in job.result.notes[0]
