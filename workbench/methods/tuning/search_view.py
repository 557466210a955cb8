"""A search as pictures and a table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg, sentences
from workbench.core.numbers import format_score
from workbench.evaluation.scores import LOWER_IS_BETTER
from workbench.evaluation.search import Rung, by_rung
from workbench.evaluation.sweep import Bench, Point, ranked
from workbench.figures.charts import Series, curves, jitter, segments
from workbench.figures.figure import Axis, Figure, Key, Picker, axis_of, axis_over
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Boxes, Line, Mark, Points
from workbench.figures.palette import ACCENT, INK, MUTED, RAMP
from workbench.figures.view import Choices, Panel, Sheet, Tab
from workbench.methods.supervised.learning import without_extremes
from workbench.methods.tuning.one_setting import axis_along, cells, places
from workbench.methods.tuning.space import Candidate, Dimension

SQUARE = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
WINNER = Key(msg("best"), INK, "halo")


class SearchView:
    def __init__(
        self,
        space: Mapping[str, Dimension],
        candidates: Sequence[Candidate],
        bench: Bench,
        rungs: Sequence[Rung],
        is_grid: bool,
    ) -> None:
        self.space, self.candidates, self.rungs, self.is_grid = space, candidates, rungs, is_grid
        self.score, self.n_rows = bench.score, max(len(split.train) for split in bench.splits)

    def tabs(self, points: Sequence[Point], best: Point | None, title: Text) -> list[Tab]:
        course = (msg("Rungs"), self._rungs) if len(self.rungs) > 1 else (msg("The best so far"), self._progress)
        live = [
            Panel("map", title, partial(self._map, points, best)),
            Panel("course", course[0], lambda _: course[1](points)),
        ]
        table = Panel("candidates", msg("Candidates"), lambda _: self.sheet(self.table(points, is_shown=True)))
        return [Tab("live", msg("Live"), live, (3, 2)), Tab("candidates", msg("Candidates"), [table])]

    def table(self, points: Sequence[Point], is_shown: bool) -> pd.DataFrame:
        """Best first, each in the last rung that it reached."""
        latest = {point.variant.candidate: point for point in points}
        order = [one for rung in by_rung(points)[::-1] for one in ranked(rung, self.score)]
        order = [point for point in order if latest[point.variant.candidate] is point]
        order += [point for point in latest.values() if not isfinite(point.test)]
        found: dict[str, Any] = {"rank": range(1, len(order) + 1)} | self.columns(order, is_shown)
        found |= {"search_score": [one.test for one in order], "search_sd": [one.test_sd for one in order]}
        found["folds"] = [one.n_folds for one in order]
        if len(self.rungs) > 1:
            found["rows"] = list(map(self._rows, order))
        if any(one.failure for one in order):
            found["failure"] = [one.failure and str(one.failure) for one in order]
        return pd.DataFrame(found)

    def columns(self, points: Sequence[Point], is_shown: bool) -> dict[str, list[Any]]:
        """A setting that is idle in a candidate is left blank."""
        return {
            name: [
                cells(one, [chosen[name]], is_shown)[0] if name in chosen else None for chosen in map(self._of, points)
            ]
            for name, one in self.space.items()
        }

    def sheet(self, table: pd.DataFrame, caption: Text = "") -> Sheet:
        headings: dict[str, Text] = {"rank": msg("Place"), "folds": msg("Folds"), "failure": msg("Failure")}
        headings |= {"search_score": HEADINGS[self.score], "search_sd": HEADINGS["test_sd"]}
        return Sheet(table, caption, headings=headings | {name: one.knob.label for name, one in self.space.items()})

    def _map(self, points: Sequence[Point], best: Point | None, choices: Choices) -> Figure:
        """The first rung, which has every candidate."""
        labels = {name: one.knob.label for name, one in self.space.items()}
        x = choices["across"] if choices.get("across") in labels else next(iter(labels))
        others = {name: label for name, label in labels.items() if name != x}
        axes = [x, choices["up"] if choices.get("up") in others else next(iter(others))] if others else [x]
        scored = ranked(by_rung(points)[0], self.score)
        figure = self._curve(scored, best, x) if not others else self._plane(scored, best, *axes)
        remarks = [figure.caption] if figure.caption else []
        if idle := [labels[name] for name in axes if self._is_ever_idle(name)]:
            remarks.append(msg("Candidates with no use for {names} are along the edge.", names=idle))
        if len(self.rungs) > 1:
            remarks.append(msg("Scores are from the first rung, on {n} rows.", n=self.rungs[0].n_train))
        pickers = [Picker("across", "x", labels, x), Picker("up", "y", others, axes[-1])] if len(labels) > 2 else []
        return replace(figure, caption=sentences(*remarks), pickers=pickers)

    def _curve(self, scored: list[Point], best: Point | None, name: str) -> Figure:
        x = self._places(scored, name)
        order, axis = np.argsort(x), axis_along(self.space[name])
        scores, spread = np.reshape([(one.test, one.test_sd) for one in scored], (-1, 2))[order].T
        series = Series(HEADINGS[self.score], scores, ACCENT, np.nan_to_num(spread))
        figure = curves(x[order], [series], axis.label, HEADINGS[self.score])
        won = [one for one in scored if best and one.variant.candidate == best.variant.candidate]
        ring = _ring(self._places(won, name), np.array([one.test for one in won]))
        return Figure([*figure.marks, ring], axis, without_extremes(figure.y, scores, self.score), legend=[WINNER])

    def _plane(self, scored: list[Point], best: Point | None, x: str, y: str) -> Figure:
        """Where several candidates share a cell, the best of them shows."""
        axes, won = [self._axis(name) for name in (x, y)], [best] if best else []
        if self.is_grid:
            scored = list(
                {(repr(one.get(x)), repr(one.get(y))): p for p in scored[::-1] for one in [self._of(p)]}.values()
            )
            scored = ranked(scored, self.score)
        across, up, (shades, legend) = self._places(scored, x), self._places(scored, y), self._shades(scored)
        describe, ring = partial(self._describe, scored), [self._places(won, name) for name in (x, y)]
        if not self.is_grid:
            marks: list[Mark] = [Points("tried", across, up, RAMP, shades, size=12, describe=describe), _ring(*ring)]
            return Figure(marks, axes[0], axes[1], legend=[*legend, WINNER])
        extents = np.column_stack([across - 0.49, across + 0.49, up - 0.49, up + 0.49])
        texts, colours = [format_score(one.test) for one in scored], [RAMP[shade] for shade in shades]
        frame = [(at[:, None] + 0.48 * side).ravel() for at, side in zip(ring, SQUARE, strict=True)]
        marks = [
            Boxes("cells", extents, colours, opacities=0.5, texts=texts, describe=describe),
            Line("best", frame[0], frame[1], INK),
        ]
        caption = msg("Each cell is the best over the other settings.") if len(self.space) > 2 else ""
        return Figure(marks, axes[0], axes[1], legend=[*legend, Key(msg("best"), INK, "line")], caption=caption)

    def _progress(self, points: Sequence[Point]) -> Figure:
        scored = [point for point in points if isfinite(point.test)]
        numbers, scores = np.reshape([(one.variant.candidate + 1, one.test) for one in scored], (-1, 2)).T
        record = (np.minimum if self.score in LOWER_IS_BETTER else np.maximum).accumulate(scores)
        marks = [
            Line("record", np.repeat(numbers, 2)[1:], np.repeat(record, 2)[:-1], ACCENT),
            Points("tried", numbers, scores, [MUTED], size=6, describe=partial(self._describe, scored)),
        ]
        x, y = axis_over(msg("candidate"), 1, len(self.candidates)), axis_over(HEADINGS[self.score], scores)
        return Figure(marks, x, without_extremes(y, scores, self.score))

    def _rungs(self, points: Sequence[Point]) -> Figure:
        scored, sizes = [point for point in points if isfinite(point.test)], [rung.n_train for rung in self.rungs]
        x, y = np.reshape([(sizes.index(one.variant.n_train), one.test) for one in scored], (-1, 2)).T
        before, links = dict[int, int](), []
        for place, point in enumerate(scored):
            links += [(before[point.variant.candidate], place)] if point.variant.candidate in before else []
            before[point.variant.candidate] = place
        starts, ends = np.reshape(np.array(links, int), (-1, 2)).T
        is_kept = np.isin(np.arange(len(scored)), starts) | (x == len(sizes) - 1)
        marks = [
            Line("links", segments(x[starts], x[ends]), segments(y[starts], y[ends]), ACCENT, width=1),
            Points(
                "tried", x, y, [MUTED, ACCENT], is_kept.astype(int), size=7, describe=partial(self._describe, scored)
            ),
        ]
        return Figure(
            marks,
            axis_of(msg("training rows"), [f"{size or self.n_rows:,}" for size in sizes]),
            without_extremes(axis_over(HEADINGS[self.score], y), y, self.score),
            legend=[Key(msg("kept"), ACCENT), Key(msg("dropped"), MUTED)],
            caption=msg("Candidates in each rung: {counts}.", counts=[rung.n_candidates for rung in self.rungs]),
        )

    def _of(self, point: Point) -> Candidate:
        return self.candidates[point.variant.candidate]

    def _rows(self, point: Point) -> int:
        return point.variant.n_train or self.n_rows

    def _describe(self, points: Sequence[Point], place: int) -> Text:
        settings = [self.space[name].knob.at(value) for name, value in self._of(points[place]).items()]
        return msg("{name}: {value}", name=settings, value=format_score(points[place].test))

    def _axis(self, name: str) -> Axis:
        """With a place at the start for the candidates in which this setting is idle."""
        one = self.space[name]
        if not self.is_grid and one.is_numeric:
            axis = axis_along(one)
            return axis._replace(low=axis.low - self._is_ever_idle(name) * 0.1 * (axis.high - axis.low))
        return axis_of(one.knob.label, ["–"] * self._is_ever_idle(name) + list(map(one.knob.shown, one.values)))

    def _places(self, points: Sequence[Point], name: str) -> Floats:
        one, chosen = self.space[name], list(map(self._of, points))
        if one.is_numeric and not (self.is_grid and len(self.space) > 1):
            idle = axis_along(one)
            idle_at = idle.low - 0.05 * (idle.high - idle.low)
            return np.array([places(one, [own[name]])[0] if name in own else idle_at for own in chosen])
        at = np.array([one.values.index(own[name]) if name in own else -1 for own in chosen]) + self._is_ever_idle(name)
        if self.is_grid or len(self.space) == 1:
            return at
        return at + jitter(len(self.candidates), 0.15)[[point.variant.candidate for point in points]]

    def _is_ever_idle(self, name: str) -> bool:
        return any(name not in candidate for candidate in self.candidates)

    def _shades(self, ranking: Sequence[Point]) -> tuple[Ints, list[Key]]:
        """The ramp spans the better three quarters, which a few hopeless candidates would squeeze into one colour."""
        if not ranking:
            return np.empty(0, int), []
        scores = np.array([point.test for point in ranking])
        top, bottom = scores[0], scores[len(scores) * 3 // 4]
        shares = np.clip((scores - bottom) / (top - bottom), 0, 1) if top != bottom else scores == top
        keys = [Key(format_score(bottom + (top - bottom) * share), RAMP[round(share * 8)]) for share in (0, 0.5, 1)]
        return np.round(shares * (len(RAMP) - 1)).astype(int), keys[-1:] if top == bottom else keys


def _ring(x: Floats, y: Floats) -> Points:
    return Points("best", x, y, [INK], symbol="halo", size=20)
