"""On a real cluster, which listens on the loopback interface only."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextvars import copy_context
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import workbench
from workbench.cli import main
from workbench.core.cancel import Cancelled, checkpoint, current_cancel
from workbench.data import generators
from workbench.evaluation import cluster as link
from workbench.evaluation.farm import in_order

MOONS = generators.moons(100)
LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "silence_logs": 50}
LOOPBACK["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def running():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
    ):
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [one for process in processes for one in process.net_connections() if one.status == "LISTEN"]
        assert {one.laddr.ip for one in sockets} == {"127.0.0.1"}
        yield client


@pytest.fixture
def cluster(running):
    running.wait_for_workers(2)
    workbench.use_scheduler(running.scheduler.address)
    return running


@pytest.fixture
def closed_port():
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{own.getsockname()[1]}"


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def outcomes(farm):
    return [outcome for outcome in farm if outcome is not None]


def process_id(*_):
    return os.getpid()


def held_until_released(folder, task):
    """Leaves a file for as long as it runs."""
    (mark := Path(folder, f"{os.getpid()}.running")).touch()
    try:
        while not Path(folder, "released").exists():
            checkpoint(wait=0.01)
    finally:
        mark.unlink()
    return task**2


def both_started(farm, folder):
    deadline = time.monotonic() + 30
    while next(farm) is not None or len(list(folder.glob("*.running"))) < 2:
        assert time.monotonic() < deadline
    return [int(mark.stem) for mark in folder.glob("*.running")]


def test_scores_are_the_same_as_locally(cluster):
    def runs():
        alone = workbench.run("naive-bayes", MOONS, validation="k-fold")
        compared = workbench.run("compare-models", MOONS, models=["bayes-decision", "naive-bayes", "ridge"])
        tuned = workbench.run("tune", MOONS, model="naive-bayes", cv=2)
        return [result.to_json(timed=False) for result in (alone, compared, tuned)]

    def n_executed():
        return sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before, there = n_executed(), runs()
    assert n_executed() - before >= 15 and "127.0.0.1" not in str(there)
    workbench.use_scheduler(None)
    assert there == runs()


def test_a_failing_task_is_an_outcome_and_some_work_stays_here(cluster):
    first, failure = outcomes(in_order(divmod, 6, [4, 0], 1))
    assert first == (1, 2) and isinstance(failure, workbench.InputError)
    assert outcomes(in_order(process_id, None, [1], 1)) != [os.getpid()]
    assert outcomes(in_order(process_id, None, [1], 1, travels=False)) == [os.getpid()]


def test_the_data_reaches_each_worker_once(cluster, tmp_path):
    class Data(str):
        def __reduce__(self):
            return arrive, (str(self),)

    def arrive(folder):
        Path(folder, f"{os.getpid()}.{time.monotonic_ns()}.arrived").touch()
        return Data(folder)

    workers = both_started(farm := in_order(held_until_released, Data(tmp_path), range(30), 1), tmp_path)
    (tmp_path / "released").touch()
    until(lambda: not any(cluster.processing().values()))
    cluster.amm.run_once()  # Dask's periodic tidying, which drops copies that no task awaits
    (tmp_path / "released").unlink()
    both_started(farm, tmp_path)
    (tmp_path / "released").touch()
    assert outcomes(farm)[-1] == 29**2
    assert {len(list(tmp_path.glob(f"{pid}.*.arrived"))) for pid in workers} == {1}


def test_cancel_ends_the_workers_tasks_and_drops_the_data(cluster, tmp_path):
    def run():
        current_cancel.set(cancel := threading.Event())
        both_started(farm := in_order(held_until_released, tmp_path, range(20), 1), tmp_path)
        cancel.set()
        next(farm)

    with pytest.raises(Cancelled):
        copy_context().run(run)
    until(lambda: not list(tmp_path.glob("*.running")))
    until(lambda: not any(cluster.run(lambda dask_worker: len(dask_worker.state.tasks)).values()))


def test_a_worker_with_another_version_is_named(cluster):
    def change_version():
        link.real_version, link._version = link._version, str

    odd, usual = cluster.nthreads()
    cluster.run(change_version, workers=[odd])
    with pytest.raises(workbench.InputError, match="lack this version") as raised:
        outcomes(in_order(pow, 2, [1], 1))
    cluster.run(lambda: setattr(link, "_version", link.real_version), workers=[odd])
    assert odd in str(raised.value) and usual not in str(raised.value)


def test_killing_the_workers_loses_no_result(cluster, tmp_path):
    for pid in both_started(farm := in_order(held_until_released, tmp_path, range(20), 1), tmp_path):
        psutil.Process(pid).kill()
    (tmp_path / "released").touch()
    assert outcomes(farm) == [task**2 for task in range(20)]


def test_a_scheduler_without_workers_says_so():
    with LocalCluster(n_workers=0, **LOOPBACK) as empty, pytest.raises(workbench.InputError, match="has no workers"):
        workbench.use_scheduler(empty.scheduler_address)
        outcomes(in_order(pow, 2, [1], 1))


def test_an_unreachable_scheduler_is_reported(closed_port, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(link, "SECONDS_TO_CONNECT", 0.2)
    MOONS.to_csv(path := tmp_path / "moons.csv", index=False)
    assert main(["run", "naive-bayes", str(path), "validation=k-fold", "--scheduler", closed_port]) == 2
    assert f"{closed_port} does not answer" in capsys.readouterr().err


def test_connecting_can_be_cancelled(closed_port):
    def run():
        current_cancel.set(cancel := threading.Event())
        threading.Timer(0.1, cancel.set).start()
        next(in_order(pow, 2, [1], 1))

    workbench.use_scheduler(closed_port)
    with pytest.raises(Cancelled):
        copy_context().run(run)


def test_without_dask_it_says_what_to_install(closed_port, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    workbench.use_scheduler(closed_port)
    with pytest.raises(workbench.InputError, match=r"pip install .*\[cluster\]"):
        outcomes(in_order(pow, 2, [1], 1))


@pytest.mark.parametrize("address", ["server", "tcp://server", "http://server:80", "server:0", "server:70000"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(workbench.InputError, match="HOST:PORT"):
        workbench.use_scheduler(address)


def test_the_address_is_no_setting_and_dask_is_not_imported_without_one():
    with pytest.raises(workbench.InputError, match="no setting “scheduler”"):
        workbench.run("compare-models", MOONS, scheduler="anything")
    code = "import sys; from workbench.evaluation.farm import in_order; list(in_order(pow, 2, [1], 1));"
    subprocess.run([sys.executable, "-c", code + "assert not {'dask', 'distributed'} & set(sys.modules)"], check=True)
