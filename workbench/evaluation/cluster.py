"""Running the farm's tasks on a Dask cluster. Dask is imported only when there is one to use."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import Any

from threadpoolctl import threadpool_limits

from workbench.core.cancel import Cancelled, checkpoint
from workbench.core.errors import InputError, explained
from workbench.core.messages import msg
from workbench.evaluation.crew import Crew, Stop, Work, attempt

SECONDS_TO_CONNECT = 3.0
SECONDS_WITHOUT_WORKERS = 30.0
"""Long enough for a worker that died to be restarted."""


@contextmanager
def on_cluster(work: Work, address: str) -> Iterator[Crew]:
    link = _Link(address)
    try:
        yield Crew(link.open(work), link.submit, link.collect, link.check)
    finally:
        link.close()


class _Link:
    """One connection for one batch of tasks. When it closes, or this process dies, the cluster drops them all."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Any = None
        self._caller = ThreadPoolExecutor(1, thread_name_prefix="cluster")
        self._checked = self._had_workers = monotonic()

    def open(self, work: Work) -> int:
        """The number of the workers' threads."""
        return self._call(partial(self._open, work))

    def submit(self, task: Any) -> Future[Any]:
        return self._call(lambda: self._executor.submit(partial(_on_worker, _version(), task), self._work))

    def collect(self, finished: Future[Any]) -> Any:
        from distributed import KilledWorker

        if finished.cancelled() or isinstance(error := finished.exception(), OSError):
            raise self._unreachable()
        if isinstance(error, KilledWorker):
            return InputError(msg("Every worker that tried this fit died. Give the workers more memory."))
        if error:
            raise explained(error) if isinstance(error, Exception) else self._unreachable()
        return finished.result()

    def check(self) -> None:
        if (now := monotonic()) < self._checked + 1:
            return
        self._checked = now
        if self._call(self._n_threads):
            self._had_workers = now
        elif now > self._had_workers + SECONDS_WITHOUT_WORKERS:
            raise self._no_workers()

    def close(self) -> None:
        self._caller.submit(lambda: self._client and self._client.close(SECONDS_TO_CONNECT))
        self._caller.shutdown(wait=False)

    def _call(self, call: Callable[[], Any]) -> Any:
        """Dask's calls block, so they get a thread of their own while this one heeds Cancel."""
        answer = self._caller.submit(call)
        while not wait([answer], 0.02).done:
            checkpoint()
        try:
            return answer.result()
        except InputError:
            raise
        except Exception as error:
            if self._client is None or self._client.status != "running" or isinstance(error, OSError):
                raise self._unreachable() from error
            raise

    def _open(self, work: Work) -> int:
        try:
            from distributed import Client
        except ImportError:
            message = msg("Using a scheduler needs Dask. In the program's folder, run: pip install '.[cluster]'")
            raise InputError(message) from None
        self._client = client = Client(self._address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        if not (size := self._n_threads()):
            raise self._no_workers()
        self._require_same_version()
        # As a task's result, and not scattered, the data goes once to each worker and is restored if they all die.
        warnings.filterwarnings("ignore", "Sending large graph", module="distributed")
        self._work = client.submit(_same, work, pure=False)
        # Dask keeps only as many copies as there are tasks waiting for them, so these wait for ever.
        self._keepers = client.map(_same, [self._work] * size, pure=False, resources={"nobody has this": 1})
        self._executor = client.get_executor(pure=False)
        return size

    def _n_threads(self) -> int:
        return sum(self._client.nthreads().values())

    def _require_same_version(self) -> None:
        found = self._client.run(_version, on_error="return") | {self._address: None}
        with suppress(ImportError, AttributeError):
            found[self._address] = self._client.run_on_scheduler(_version)
        if others := [address for address, theirs in found.items() if theirs != _version()]:
            raise _wrong_version(others)

    def _unreachable(self) -> InputError:
        message = msg(
            "The scheduler at {address} does not answer. Start it, or clear its address to use this computer.",
            address=self._address,
        )
        return InputError(message)

    def _no_workers(self) -> InputError:
        message = msg(
            "The scheduler at {address} has no workers. Start one with: dask worker {address}", address=self._address
        )
        return InputError(message)


def _on_worker(version: str, task: Any, work: Work) -> Any:
    from distributed import Reschedule, get_worker

    worker = get_worker()
    if version != _version():  # it joined after the others were asked
        raise _wrong_version([worker.address])
    _use_serial_blas()
    # Dask cannot interrupt a thread, but it marks the task that nobody waits for any more.
    state = worker.state.tasks[worker.get_current_task()]
    with suppress(Cancelled):
        return attempt(work, task, Stop(lambda: state.state == "cancelled"))
    raise Reschedule  # in case it is wanted after all, as when a lost worker is found again


def _same(work: Work) -> Work:
    return work


@cache
def _use_serial_blas() -> None:
    """For good, since tasks overlap; see `parallel.serial_blas`."""
    threadpool_limits(1, "blas")


@cache
def _version() -> str:
    """A hash of the sources, since two checkouts can differ and still have one version number."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    return sha256("".join(source.read_text("utf-8") for source in sources).encode()).hexdigest()


def _wrong_version(addresses: list[str]) -> InputError:
    message = msg(
        "These parts of the cluster lack this version of StatLearn Workbench: {addresses}. "
        "Install it there, and restart them.",
        addresses=addresses,
    )
    return InputError(message)
