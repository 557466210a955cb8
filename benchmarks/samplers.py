"""The samplers on the banana, against emcee and vectorised NumPy; and the window during ten million samples.

Ours include their diagnostics and, as for a density never seen before, its integration."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import emcee
import numpy as np

import workbench
from benchmarks.fits import ratio
from benchmarks.latency import Latencies
from benchmarks.tables import report_time, timed
from workbench.algorithms.sampling.diagnostics import diagnose
from workbench.methods.sampling.density import surveyed

BURN_IN = 500


def log_banana(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return -x * x / 2 - 2 * (y - x * x / 2) ** 2


def numpy_walk(n: int, chains: int) -> np.ndarray:
    random, points = np.random.default_rng(0), np.zeros((BURN_IN + n // chains, 2, chains))
    steps, slack = 1.2 * random.standard_normal(points.shape), random.standard_exponential((len(points), chains))
    here = log_banana(*points[0])
    for t in range(1, len(points)):
        there = log_banana(*(proposal := points[t - 1] + steps[t]))
        moves = there - here > -slack[t]
        points[t], here = np.where(moves, proposal, points[t - 1]), np.where(moves, there, here)
    return points[BURN_IN:].transpose(1, 2, 0)


def ensemble(n: int, walkers: int = 32) -> np.ndarray:
    sampler = emcee.EnsembleSampler(walkers, 2, lambda points: log_banana(*points.T), vectorize=True)
    sampler.run_mcmc(np.random.default_rng(0).normal(size=(walkers, 2)), BURN_IN + n // walkers)
    return sampler.get_chain(discard=BURN_IN).transpose(2, 1, 0)


def numpy_rejection(n: int) -> np.ndarray:
    """From a box, chosen by hand, that misses about one part in 100,000."""
    random, parts = np.random.default_rng(0), []
    while sum(part.shape[1] for part in parts) < n:
        points = random.random((2, 2**15)) * [[9], [14]] - [[4.5], [2.5]]
        parts.append(points[:, log_banana(*points) > -random.standard_exponential(2**15)])
    return np.hstack(parts)[:, None, :n]


def compare(method: str, name: str, peer: Callable[[int], np.ndarray], n: int, **settings: Any) -> None:
    def run() -> dict[str, Any]:
        surveyed.cache_clear()
        return workbench.run(method, None, n_samples=n, **settings).values

    (ours, values), (theirs, points) = timed(run, 1), timed(partial(peer, n), 1)
    sizes = values["effective_size"], min(diagnose(one).effective_size for one in points)
    ratio(f"{method}, {n:,}, {name}", ours, theirs, 2, "; effective size {:,.0f}, {:,.0f}".format(*sizes))


def window() -> None:
    with tempfile.TemporaryDirectory() as folder:
        driver = Latencies(Path(folder))
        for method in "rejection-sampling", "metropolis-hastings", "gibbs-sampling":
            driver.fit(method)
            stall = driver.longest_stall(partial(driver.fit, method, n_samples=10**7))
            report_time(f"Longest stall: {method}, 10,000,000", stall, 0.05)
            worst, seconds = 0.0, driver.controller.finished.seconds
            for share in 0.1, 0.5, 0.85:
                driver.controller.choose(method, {"n_samples": 10**7})
                driver.rest(share * seconds)
                worst = max(worst, driver.until_idle(driver.controller.cancel))
            report_time(f"Cancel to idle: {method} (worst)", worst, 0.2)
        driver.close()


def main() -> None:
    for method in "rejection-sampling", "metropolis-hastings":
        workbench.run(method, None)
    for n in 40_000, 1_000_000:
        compare("metropolis-hastings", "NumPy, 4 chains", partial(numpy_walk, chains=4), n)
        compare("metropolis-hastings", "emcee", ensemble, n)
        compare("gibbs-sampling", "emcee", ensemble, n)
    compare("metropolis-hastings", "NumPy, 64 chains", partial(numpy_walk, chains=64), 10**7, chains=64)
    for n in 40_000, 10**7:
        compare("rejection-sampling", "NumPy", numpy_rejection, n)
    window()


if __name__ == "__main__":
    main()
