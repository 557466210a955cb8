"""What the curves of training and held-out scores share."""

from collections.abc import Generator, Iterator, Mapping
from itertools import accumulate
from typing import Any

from workbench.core.messages import Message, msg
from workbench.core.numbers import format_score
from workbench.core.steps import Step
from workbench.evaluation.learning import Diagnosis
from workbench.evaluation.sweep import Bench, Log, Point, Variant
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline


def logged(points: Iterator[Point | None], work: Mapping[Variant, int], bench: Bench) -> Generator[Step, None, Log]:
    """A step for each update. `work` is what each variant costs, in the order of the sweep."""
    before, total = dict(zip(work, accumulate(work.values(), initial=0), strict=False)), sum(work.values())
    updates, progress = list[Point](), 0.0
    for point in points:
        if point:
            updates.append(point)
            progress = (before[point.variant] + work[point.variant] * point.n_folds / len(bench.splits)) / total
        yield Step(Log(updates, len(updates)) if point else None, progress)
    return Log(updates, len(updates))


def score_values(point: Point, score: str, diagnosis: Diagnosis | None) -> dict[str, Any]:
    values: dict[str, Any] = {"score": score, "gap": point.train - point.test}
    values |= {f"{part}_{score}": getattr(point, part) for part in ("train", "test", "baseline")}
    return values | ({"diagnosis": diagnosis.value} if diagnosis else {})


def score_headlines(point: Point, score: str) -> list[Headline]:
    return [
        Headline(msg("{score} · {rows}", score=HEADINGS[score], rows=rows), format_score(value))
        for rows, value in ((msg("held out"), point.test), (msg("training"), point.train))
    ]


def bands_caption(bench: Bench) -> Message | str:
    if len(bench.splits) == 1:
        return ""
    if bench.pools:
        return msg("The folds are too small to score one by one, so their held-out rows are scored together.")
    return msg("Bands are one standard deviation over the folds.")
