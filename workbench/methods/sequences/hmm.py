"""The hidden Markov model."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.chains.emissions import Discrete
from workbench.algorithms.chains.hmm import Hmm, Round, baum_welch, counted_from
from workbench.core.arrays import Ints
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, counted, msg
from workbench.core.request import Offer
from workbench.core.result import Additions, Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.view import View
from workbench.methods.analysis import Analysis
from workbench.methods.restarts import last_caption, restarts
from workbench.methods.sequences.hmm_inputs import Starts, blank, observed, resolved, symbols_of
from workbench.methods.sequences.hmm_model import Described
from workbench.methods.sequences.hmm_settings import MOST_STATES, HmmSettings
from workbench.methods.sequences.hmm_view import Run, headlines, remarks, tabs
from workbench.methods.sequences.layout import LABEL_NAMES, Layout, pick
from workbench.methods.sequences.trellis import MOST_STEPPED, Cell, tour

MOST_RESTARTED, MOST_OFFERED_SYMBOLS = 5000, 40


class State(NamedTuple):
    now: Run
    best: Run
    """Of the restarts so far, this one included."""
    cell: Cell | None = None
    is_last: bool = False


class HiddenMarkov(Analysis[HmmSettings]):
    Settings = HmmSettings

    def __init__(self, method: str, table: Table, settings: HmmSettings) -> None:
        super().__init__(method, table, settings)
        self.settings = settings = resolved(table, settings)
        self.layout, self.column = Layout(table, settings.sequence), table.column(str(settings.observation))
        self.symbols = symbols_of(self.column, settings.symbols) if settings.kind == "discrete" else None
        self.data, gaps = observed(self.layout, self.column, self.symbols)
        self.notes, self.known, self.n_starts = [*self.layout.notes, *gaps], None, 1
        if settings.learning == "supervised":
            states = table.column(str(settings.state))
            self.labels, self.known = states.levels, states.codes[self.layout.order]
            if states.n_missing:
                self.notes.append(msg("Rows with no “{name}” were decoded, but not learned from.", name=states.name))
        else:
            self.starts = Starts(settings, self.data, self.symbols)
            self.labels = list(range(1, self.starts.n_states + 1))
            if settings.learning == "baum-welch":
                is_open = len(table) <= MOST_RESTARTED and not {"emission", "means"} & set(self.starts.typed)
                self.n_starts = settings.n_init or (4 if is_open else 1)
            elif self.starts.untyped:
                self.notes.append(
                    msg("These were not typed, so they are spread evenly: {names}.", names=self.starts.untyped)
                )
        cells = (len(self.labels) + 3) * (len(table) + 20 * len(self.symbols or ()))
        require_memory(56 * cells, msg("Use fewer states or fewer rows."))

    def steps(self) -> Iterator[Step]:
        if self.settings.learning == "baum-welch":
            yield from self._restarts()
            return
        if self.known is None:
            model = self.starts.plain()
        else:
            model = counted_from(
                blank(self.data, self.symbols, len(self.labels)), self.data, self.known, self.settings.alpha
            )
        run = self._run(Round(model, *model.expected(self.data)), 1, [])
        if self.known is None and len(self.labels) <= MOST_STEPPED:
            cells = tour(run.described.trellis.length, len(self.labels))
            yield from (Step(State(run, run, cell), number / len(cells)) for number, cell in enumerate(cells))
        yield Step(State(run, run, is_last=True), 1.0)

    def result(self, state: State) -> Result:
        fitted, described = state.best.fitted, state.best.described
        path, score = described.decoded
        values: dict[str, Any] = {"log_likelihood": fitted.log_likelihood, "viterbi_log_probability": score}
        values |= {"n": len(path), "n_sequences": self.layout.n_sequences, "n_states": len(self.labels)}
        if self.settings.learning == "baum-welch":
            values |= {"iterations": fitted.iterations, "n_init": self.n_starts, "bic": fitted.bic(len(path))}
        if self.known is not None:
            values["train_accuracy"] = self._accuracy(path)
        notes = remarks(state.best, self.settings.learning)
        offers = self._offers(fitted.model) if self.settings.learning == "baum-welch" else []

        def tables() -> dict[str, pd.DataFrame]:
            history = state.best.history[: fitted.iterations + 1]
            rounds = pd.DataFrame({"iteration": range(len(history)), "log_likelihood": history})
            return described.tables() | ({"history": rounds} if history else {})

        predictor, additions = partial(self._predict, fitted.model), Additions("path", ["state"])
        return self._result(self._sentence(fitted), values, tables, notes, predictor, offers, additions)

    def view(self, moment: Moment) -> View:
        state: State = moment.state
        now, learning = state.now, self.settings.learning
        numbers = headlines(now, learning, self._accuracy(now.described.decoded[0]))
        return View(self._sentence(now.fitted), numbers, tabs(now, learning, state.cell, moment), self._caption(state))

    def _accuracy(self, path: Ints) -> float | None:
        return None if self.known is None else float((path == self.known).sum() / (self.known >= 0).sum())

    def _restarts(self) -> Iterator[Step]:
        settings, random = self.settings, np.random.default_rng(self.settings.seed)

        def fit(start: int) -> Iterator[Run]:
            history: list[float] = []
            for fitted in baum_welch(self.starts.drawn(start, random), self.data, settings.max_iter, settings.tol):
                history.append(fitted.log_likelihood)
                yield self._run(fitted, start + 1, history)

        for now, start, best, is_last in restarts(map(fit, range(self.n_starts)), _beats):
            if is_last:
                yield Step(State(now, best, is_last=True), 1.0)
                return
            counts, done = now.fitted.counts, now.fitted.iterations
            progress = (start - 1 + max(done / settings.max_iter, 0.9 - 0.97**done)) / self.n_starts
            scalars = {"start": start, "iteration": done, "log_likelihood": now.fitted.log_likelihood}
            yield Step(State(now, best), progress, scalars, 2 * (counts.sums.nbytes + counts.pairs.nbytes))

    def _run(self, fitted: Round, start: int, history: list[float]) -> Run:
        if fitted.log_likelihood == -np.inf:
            raise InputError(
                msg("This model cannot produce the data. Raise some probabilities that are 0."), "transition"
            )
        described = Described(fitted.model, self.data, self.layout, self.column.name, self.labels, self.symbols)
        return Run(fitted, described, start, history)

    def _offers(self, model: Hmm) -> list[Offer]:
        offers, (initial, transition, emission) = [], model
        if len(initial) <= MOST_STEPPED and len(self.symbols or ()) <= MOST_OFFERED_SYMBOLS:
            typed = {"initial": initial, "transition": transition}
            if isinstance(emission, Discrete):
                typed["emission"] = emission.probabilities
            else:
                typed |= {"means": emission.means, "sds": emission.sds}
            usual = {name: HmmSettings.model_fields[name].default for name in ("n_init", "max_iter", "tol")}
            numbers = {name: array.tolist() for name, array in typed.items()}
            offers.append(self.rerun(msg("Step through this model's trellis"), learning="none", **numbers, **usual))
        known = pick(self.table, "state", None, [self.column.name, self.settings.sequence], LABEL_NAMES)
        if known and 1 < known.variety <= MOST_STATES:
            roles = self.settings.model_dump(include={"observation", "sequence", "joined", "kind"})
            label = msg("Learn from “{name}”", name=known.name)
            offers.append(Offer(label, self.method, roles | {"state": known.name, "learning": "supervised"}))
        return offers

    def _sentence(self, fitted: Round) -> Message:
        rows, total = len(self.table), fitted.log_likelihood
        if self.settings.learning == "none":
            return counted(
                "Under this model, the {n} observation has a log-likelihood of {total}.",
                "Under this model, the {n} observations have a log-likelihood of {total}.",
                rows,
                total=total,
            )
        return counted(
            "With {n} state, the {rows} values of “{name}” have a log-likelihood of {total}.",
            "With {n} states, the {rows} values of “{name}” have a log-likelihood of {total}.",
            len(self.labels),
            rows=rows,
            name=self.column.name,
            total=total,
        )

    def _caption(self, state: State) -> Message:
        now, done = state.now, state.now.fitted.iterations
        if state.cell:
            return now.described.trellis.caption(state.cell)
        if self.settings.learning != "baum-welch":
            return msg("the likeliest path") if self.known is None else msg("count the starts, steps and emissions")
        if state.is_last:
            return last_caption(self.n_starts)
        if not done:
            return msg("start {number}: a first guess", number=now.start)
        gain = now.history[done] - now.history[done - 1]
        return msg("start {number}, round {round}: re-estimate, gain {gain}", number=now.start, round=done, gain=gain)

    def _predict(self, model: Hmm, new: pd.DataFrame) -> pd.DataFrame:
        table = Table.of(new)
        column, layout = table.column(self.column.name), Layout(table, self.settings.sequence)
        if not len(table):
            return layout.predictions(self.labels, np.empty(0, int), np.empty((0, len(self.labels))), [])
        data, notes = observed(layout, column, self.symbols)
        path, score = model.decode(data)
        if score == -np.inf:
            raise InputError(msg("This model cannot produce the new rows. Raise some probabilities that are 0."))
        return layout.predictions(self.labels, path, model.posteriors(data), notes)


def _beats(now: Run, best: Run) -> bool:
    """A state that shrinks onto one value wins on likelihood, and says nothing."""
    own, other = ((not run.fitted.model.collapsed, round(run.fitted.log_likelihood, 6)) for run in (now, best))
    return own > other
