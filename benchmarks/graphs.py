"""PageRank against a power iteration on SciPy's sparse matrices, and ten million links in the window."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import workbench
from benchmarks.fits import ratio
from benchmarks.latency import Latencies
from benchmarks.tables import report_time, timed


def web(n_links: int, is_named: bool) -> pd.DataFrame:
    random, n = np.random.default_rng(1), n_links // 10
    ends = {"from": random.integers(n * 9 // 10, size=n_links), "to": (n * random.random(n_links) ** 3).astype(int)}
    names = "page " + pd.Series(random.permutation(n)).astype(str)
    return pd.DataFrame({end: names.array.take(nodes) if is_named else nodes for end, nodes in ends.items()})


def by_scipy(table: pd.DataFrame) -> np.ndarray:
    codes, names = pd.factorize(pd.concat([table["from"], table["to"]]))
    (sources, destinations), n = codes.reshape(2, -1), len(names)
    flows = csr_array((0.85 / np.bincount(sources)[sources], (destinations, sources)), (n, n))
    ranks, change = np.full(n, 1 / n), 1
    while change > 1e-10:
        new = flows @ ranks
        new += (1 - new.sum()) / n
        ranks, change = new, np.abs(new - ranks).sum()
    return ranks


def compare(table: pd.DataFrame, work: str) -> None:
    ours, ranks = timed(lambda: workbench.run("pagerank", table).tables["ranks"], 1)
    theirs, expected = timed(lambda: by_scipy(table), 1)
    np.testing.assert_allclose(ranks["rank"], np.sort(expected)[::-1], rtol=1e-6)
    ratio(work, ours, theirs, 2)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        window = Latencies(Path(folder))
        for is_named in False, True:
            for n_links in 100_000, 10_000_000:
                work = f"{n_links:,} links, {'named' if is_named else 'numbered'}"
                compare(table := web(n_links, is_named), f"PageRank, {work}")
            window.open(window.saved(table))
            report_time(f"Longest stall: {work}", window.longest_stall(partial(window.fit, "pagerank")), 0.05)
            window.cancels("10,000,000", ["pagerank"])
        window.close()


if __name__ == "__main__":
    main()
