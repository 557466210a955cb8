"""SciPy's L-BFGS as a generator of its iterates."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread

from scipy.optimize import minimize

from workbench.core.arrays import Floats


def lbfgs_steps(objective: Callable[[Floats], tuple[float, Floats]], start: Floats) -> Iterator[Floats]:
    """Minimise a function that gives its value and gradient, until the caller stops or no lower point is found.
    Each iterate is the point at which `objective` was last called.

    SciPy reports only through a callback, so it runs on a thread of its own, in turn with the caller's."""
    iterates, wanted = SimpleQueue[Floats | BaseException | None](), SimpleQueue[bool]()

    def report(x: Floats) -> None:
        iterates.put(x)
        if not wanted.get():
            raise StopIteration

    def solve() -> None:
        options = {"maxiter": 2**31 - 1, "maxfun": 2**31 - 1, "ftol": 0, "gtol": 0, "maxcor": 20}
        try:
            minimize(objective, start, method="L-BFGS-B", jac=True, callback=report, options=options)
            iterates.put(None)
        except BaseException as error:  # a cancel too, which is the caller's to raise
            iterates.put(error)

    Thread(target=copy_context().run, args=[solve], name="lbfgs", daemon=True).start()
    try:
        while (iterate := iterates.get()) is not None:
            if isinstance(iterate, BaseException):
                raise iterate
            yield iterate
            wanted.put(True)
    finally:
        wanted.put(False)
