"""Choosing among candidates by their scores on held-out rows: all at once, or by successive halving."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.evaluation.sweep import Bench, Point, Recipes, Variant, leader, ranked, sweep

FEWEST_ROWS, FEWEST_PER_CLASS, FEWEST_ROWS_SCORED = 20, 4, 200


class Rung(NamedTuple):
    n_candidates: int
    n_train: int | None = None
    """None is all the rows, as in the last rung."""
    n_test: int | None = None


def halving(bench: Bench, n_candidates: int, factor: int) -> list[Rung]:
    """Each rung has `factor` times the rows of the one before, for one in `factor` of its candidates."""
    n_train, n_test = (max(map(len, rows)) for rows in zip(*bench.splits, strict=True))
    fewest, n_cuts = max(FEWEST_ROWS, FEWEST_PER_CLASS * bench.problem.n_classes), 0
    while factor ** (n_cuts + 1) < n_candidates and n_train // factor ** (n_cuts + 1) >= fewest:
        n_cuts += 1
    early = [
        Rung(-(-n_candidates // factor**cut), n_train // shrink, max(n_test // shrink, FEWEST_ROWS_SCORED))
        for cut in range(n_cuts)
        for shrink in [factor ** (n_cuts - cut)]
    ]
    return [*early, Rung(-(-n_candidates // factor**n_cuts))]


def search(bench: Bench, recipes: Recipes, rungs: Sequence[Rung]) -> Iterator[Point | None]:
    """If no candidate can be scored on a rung's few rows, the cut is made without it."""
    alive = list(range(rungs[0].n_candidates))
    for n_candidates, n_train, n_test in rungs:
        points: dict[Variant, Point] = {}
        for point in sweep(bench, recipes, [Variant(one, n_train, n_test) for one in alive[:n_candidates]]):
            if point:
                points[point.variant] = point
            yield point
        alive = [point.variant.candidate for point in ranked(points.values(), bench.score)] or alive


def by_rung(points: Sequence[Point]) -> list[list[Point]]:
    rungs: dict[int | None, list[Point]] = {}
    for point in points:
        rungs.setdefault(point.variant.n_train, []).append(point)
    return list(rungs.values())


def winner(points: Sequence[Point], bench: Bench) -> Point | None:
    """The leader of the highest rung that has one."""
    return next(filter(None, (leader(rung, bench) for rung in by_rung(points)[::-1])), None)
