"""The trellis of a short sequence, filled in cell by cell: forward, backward and Viterbi."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.chains.hmm import Hmm
from workbench.core.arrays import Floats
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number
from workbench.figures.charts import segments
from workbench.figures.figure import Figure, Picker, axis_of
from workbench.figures.marks import Boxes, Line, Mark
from workbench.figures.palette import ACCENT, DANGER, MUTED
from workbench.figures.view import Choices
from workbench.methods.sequences.layout import pairs

LONGEST, MOST_STEPPED, MOST_TERMS = 8, 10, 6
PASSES = {"forward": msg("Forward"), "backward": msg("Backward"), "viterbi": msg("Viterbi")}
LETTERS = {"forward": "α", "backward": "β", "viterbi": "δ"}
HALF_WIDTH, HALF_HEIGHT = 0.33, 0.24
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Cell(NamedTuple):
    """With no `state`, the pass is complete: it is being summed, or for Viterbi traced back as far as `t`."""

    sweep: str
    t: int
    state: int | None = None


def tour(length: int, n_states: int) -> list[Cell]:
    onwards, back = range(length), range(length - 1, -1, -1)

    def cells(sweep: str, times: range) -> list[Cell]:
        return [Cell(sweep, t, state) for t in times for state in range(n_states)]

    sums = [*cells("forward", onwards), Cell("forward", length - 1), *cells("backward", back), Cell("backward", 0)]
    return [*sums, *cells("viterbi", onwards), *(Cell("viterbi", t) for t in back)]


class Trellis:
    def __init__(self, model: Hmm, x: Floats, seen: list[str], names: list[str], is_all: bool) -> None:
        self.length, self._seen, self._names, self._is_all = len(x), seen, names, is_all
        self._chain = chain = model.chain(x, np.arange(len(x)) == 0)
        self._emitted = chain.by_position()
        self._path, _, delta = chain.decode()
        self._logs = {"forward": chain.log_alpha(), "backward": chain.log_beta(), "viterbi": delta}

    def table(self, labels: Sequence[Any]) -> pd.DataFrame:
        values = dict(zip(("alpha", "beta", "delta"), map(np.exp, self._logs.values()), strict=True))
        return pairs("position", range(1, self.length + 1), "state", labels, **values)

    def caption(self, cell: Cell) -> Message:
        if cell.state is not None:
            return msg("{sweep}: {value}", sweep=PASSES[cell.sweep], value=" = ".join(self._result(cell)))
        if cell.sweep == "viterbi":
            return msg("trace back: state {name} at position {t}", name=self._names[self._path[cell.t]], t=cell.t + 1)
        return msg("{sweep}: add up, P = {value}", sweep=PASSES[cell.sweep], value=_number(self._chain.log_partition()))

    def working(self, cell: Cell) -> Text:
        """The arithmetic behind a cell."""
        (sweep, t, state), logs, chain = cell, self._logs[cell.sweep], self._chain
        if state is None:
            if sweep == "viterbi":
                path = " → ".join(self._names[one] for one in self._path[t:])
                value = _number(logs[-1].max())
                return msg("The likeliest path is {path}, with P* = {value}", path="… → " * bool(t) + path, value=value)
            parts = [logs[t]] if sweep == "forward" else [chain.initial, self._emitted[0], logs[0]]
            return f"P = {_terms(' + ', *parts)} = {_number(chain.log_partition())}"
        name, value = self._result(cell)
        if sweep == "backward":
            if t == self.length - 1:
                return f"{name} = 1"
            return f"{name} = {_terms(' + ', chain.steps[state], self._emitted[t + 1], logs[t + 1])} = {value}"
        if not t:
            arriving = _number(chain.initial[state])
        elif sweep == "forward":
            arriving = f"({_terms(' + ', logs[t - 1], chain.steps[:, state])})"
        else:
            arriving = f"max({_terms(', ', logs[t - 1], chain.steps[:, state])})"
        return f"{name} = {arriving} × {_number(self._emitted[t, state])} = {value}"

    def figure(self, cell: Cell | None, choices: Choices) -> Figure:
        """Up to that cell; or complete, with the pass and the cell that the viewer picks."""
        sweep, n = cell.sweep if cell else choices.get("pass", "viterbi"), len(self._names)
        logs, (t, state) = self._logs[sweep], np.divmod(np.arange(self.length * n), n)
        pickers, is_done = [] if cell else [Picker("pass", msg("Pass"), PASSES, sweep)], np.ones(len(t), bool)
        if cell and cell.state is not None:
            is_done = (t > cell.t if sweep == "backward" else t < cell.t) | ((t == cell.t) & (state <= cell.state))
        if cell is None:
            cell = Cell(sweep, self.length - 1 if sweep == "forward" else 0)
            if isinstance(clicked := choices.get("node"), int) and clicked < len(t):
                cell = Cell(sweep, *divmod(clicked, n))
        with np.errstate(invalid="ignore"):
            strength = np.nan_to_num(np.exp(logs - logs.max(axis=1, keepdims=True))).ravel()
        is_lit = (t == cell.t) & (state == cell.state)
        if sweep == "viterbi" and cell.state is None:
            is_lit = (t >= cell.t) & (state == self._path[t])
        digits, half = 4 if self.length < 6 else 2, HALF_HEIGHT if n <= MOST_STEPPED else 0.46
        boxes = Boxes(
            "cells",
            np.column_stack([t - HALF_WIDTH, t + HALF_WIDTH, n - 1 - state - half, n - 1 - state + half]),
            [DANGER if lit else ACCENT if done else MUTED for lit, done in zip(is_lit, is_done, strict=True)],
            opacities=np.where(is_done, 0.12 + 0.25 * strength, 0.1),
            texts=[_number(log, digits) if done else "" for log, done in zip(logs.ravel(), is_done, strict=True)],
            describe=lambda i: self.working(Cell(sweep, *divmod(int(i), n))) if is_done[i] else "?",
            choose=lambda i: ("node", int(i)),
        )
        label = msg("observation") if self._is_all else msg("the first observations, as a sequence of their own")
        x = axis_of(label, [f"{number}: {text}" for number, text in enumerate(self._seen, 1)])
        marks = [*self._links(cell, is_done.reshape(-1, n)), boxes]
        return Figure(marks, x, axis_of(msg("state"), self._names[::-1]), caption=self.working(cell), pickers=pickers)

    def _links(self, cell: Cell, is_done: Floats) -> list[Mark]:
        """Every possible step faintly; for Viterbi, the best way into each cell; and the steps in use."""
        n, steps = len(self._names), self._chain.steps
        t, source, target = np.nonzero(np.broadcast_to(steps > -np.inf, (self.length - 1, n, n)))
        is_best = (self._logs["viterbi"][:-1, :, None] + steps).argmax(axis=1)[t, target] == source
        is_kept = is_best & is_done[t + 1, target] & (cell.sweep == "viterbi")
        if cell.sweep == "backward":
            is_used = (t == cell.t) & (source == cell.state)
        elif cell.sweep == "viterbi" and cell.state is None:
            is_used = (t >= cell.t) & (source == self._path[t]) & (target == self._path[t + 1])
        else:
            is_used = (t + 1 == cell.t) & (target == cell.state) & (is_best | (cell.sweep == "forward"))

        def line(key: str, own: Floats, colour: str, width: float) -> Line:
            x = segments(t[own] + HALF_WIDTH, t[own] + 1 - HALF_WIDTH)
            return Line(key, x, n - 1 - segments(source[own], target[own]), colour, width=width)

        faint = line("possible", np.full(len(t), n <= MOST_STEPPED), MUTED, 0.3)
        return [faint, line("best", is_kept, ACCENT, 1.3), line("used", is_used, DANGER, 2.5)]

    def _result(self, cell: Cell) -> tuple[str, str]:
        assert cell.state is not None
        name = f"{LETTERS[cell.sweep]}{str(cell.t + 1).translate(_LOWERED)}({self._names[cell.state]})"
        return name, _number(self._logs[cell.sweep][cell.t, cell.state])


def _number(log: float, digits: int = 4) -> str:
    fits = abs(log) < 700 or log == -np.inf
    return format_number(float(np.exp(log)), digits) if fits else f"exp({format_number(log, digits)})"


def _terms(joint: str, *factors: Floats) -> str:
    terms = [" × ".join(map(_number, logs)) for logs in list(zip(*factors, strict=True))[: MOST_TERMS + 1]]
    return joint.join(terms if len(terms) <= MOST_TERMS else [*terms[:-1], "…"])
