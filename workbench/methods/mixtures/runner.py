"""What every mixture does: restarts of EM, the choice among them, and their tables and pictures."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd

from workbench.algorithms.mixtures.em import Components, Mixture, Round, em_steps
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_score
from workbench.core.result import Additions, Result
from workbench.core.steps import Moment, Step
from workbench.figures.view import Choices, Content, Headline, Notice, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.clustering.pictures import counts_to_try, silhouette_plot
from workbench.methods.clustering.portraits import portrait_tabs
from workbench.methods.clustering.rows import Rows, Silhouettes, require_rows
from workbench.methods.mixtures import pictures
from workbench.methods.mixtures.settings import MixtureSettings
from workbench.methods.mixtures.starts import typed_starts
from workbench.methods.restarts import Restart, last_caption, restarts

OwnSettings = TypeVar("OwnSettings", bound=MixtureSettings)
MOST_LISTED, EVERY_ROW = 5000, slice(None)
State = Restart[Round]


class MixtureAnalysis(Analysis[OwnSettings]):
    """A subclass's constructor sets the attributes below and calls `_settle_starts`."""

    CENTRES: ClassVar[str]
    """The setting whose typed values leave nothing to chance."""
    DECIMALS: ClassVar[int | None] = None
    """To which the components are shown, if they are probabilities."""
    rows: Rows
    components: Components
    terms: Floats
    silhouettes: Silhouettes

    @abstractmethod
    def responsibilities(self, raw: Floats, mixture: Mixture) -> Floats:
        """For new rows."""

    @abstractmethod
    def start(
        self, k: int, random: np.random.Generator, typed: Mapping[str, Floats], is_first_of_many: bool
    ) -> Mixture: ...

    @abstractmethod
    def centres(self, mixture: Mixture) -> Floats:
        """(components, features), in the data's units."""

    @abstractmethod
    def picture(self, now: Round) -> Panel: ...

    @abstractmethod
    def remarks(self, mixture: Mixture) -> list[Message]: ...

    def own_tables(self, mixture: Mixture) -> dict[str, pd.DataFrame]:
        return {}

    def own_panels(self, mixture: Mixture) -> list[Panel]:
        return []

    def steps(self) -> Iterator[Step]:
        for state in self._restarts(self.settings.n_components, self.n_starts, self.typed):
            now, mixture = state.now, state.now.mixture
            progress = 1.0 if state.is_last else (state.start - 0.95**now.number) / self.n_starts
            scalars = {"start": 0 if state.is_last else state.start, "likelihood": now.log_likelihood, "F": now.bound}
            yield Step(state, progress, scalars, 2 * mixture.coefficients.nbytes, now.log_likelihood)

    def result(self, state: State) -> Result:
        best, mixture, notes = state.best, state.best.mixture, [*self.silhouettes.notes]
        values = self._scores(best) | {"iterations": best.number, "silhouette": self._silhouette(mixture)}
        if not best.converged:
            notes.append(msg("The likelihood was still rising. Allow more iterations."))
        if (mixture.weights * len(self.rows) < 0.5).any():
            notes.append(msg("Some components have no rows. Ask for fewer, or start them nearer the data."))
        by_count = {"bic": deque(self._by_count(), maxlen=1)[0]} if self.settings.bic else {}

        def tables() -> dict[str, pd.DataFrame]:
            assignments = self.rows.assignments(_labelled("cluster", self.shares(mixture)))
            own = self.own_tables(mixture)
            components = self._components(mixture, assignments["cluster"].to_numpy() - 1)
            return {"components": components, **own, "assignments": assignments, **by_count}

        return self._result(
            self._sentence(best),
            values | {"n": len(self.rows)},
            tables,
            notes + self.remarks(mixture),
            partial(self.rows.predict, lambda raw: _labelled("prediction", self.responsibilities(raw, mixture))),
            additions=Additions("assignments", ["cluster", *_share_names(len(mixture.weights))]),
        )

    def view(self, moment: Moment) -> View:
        state: State = moment.state
        now, mixture, k = state.now, state.now.mixture, self.settings.n_components
        headlines = [
            Headline(msg("Components"), str(k)),
            Headline(pictures.HEADINGS["log_likelihood"], f"{now.log_likelihood:,.2f}"),
            Headline(pictures.HEADINGS["bic"], f"{self._scores(now)['bic']:,.1f}"),
            Headline(msg("Silhouette"), format_score(self._silhouette(mixture)) if state.is_last else "…"),
        ]

        def components(_: Choices) -> Sheet:
            table = self._components(mixture, self.shares(mixture).argmax(axis=0))
            caption = msg("Size counts the rows for which the component is the likeliest.")
            return Sheet(
                table.round(self.DECIMALS) if self.DECIMALS else table, caption, table.columns[3:], pictures.HEADINGS
            )

        def responsibilities(_: Choices) -> Sheet:
            labelled = _labelled("cluster", self.shares(now.assigned_by or mixture, slice(MOST_LISTED)))
            numbers = list(map(self.rows.number, range(len(labelled["cluster"]))))
            return pictures.responsibility_sheet(pd.DataFrame({"row": numbers, **labelled}), len(self.rows))

        def silhouettes(_: Choices) -> Content:
            return silhouette_plot(self.silhouettes, self._sampled(mixture), k)

        live = [
            self.picture(now),
            Panel("likelihood", msg("Likelihood"), lambda _: pictures.climb(moment, state.start)),
        ]
        detail = [Panel("components", msg("Components"), components), *self.own_panels(mixture)]
        members = [
            Panel("responsibilities", msg("Responsibilities"), responsibilities),
            Panel("silhouettes", msg("Silhouettes"), silhouettes),
        ]
        tabs = [
            Tab("live", msg("Live"), live, (5, 4)),
            Tab("components", msg("Components"), detail, arrangement="stacked"),
            Tab("responsibilities", msg("Responsibilities"), members, (3, 2)),
            *portrait_tabs(self.rows, lambda: self.shares(mixture).argmax(axis=0)),
            Tab("bic", msg("How many?"), [Panel("bic", msg("Bayesian information criterion"), self._criteria)]),
        ]
        return View(self._sentence(now), headlines, tabs, self._caption(state))

    def shares(self, mixture: Mixture, rows: slice | Ints = EVERY_ROW) -> Floats:
        """The responsibilities: (components, rows)."""
        return self.components.responsibilities(self.terms[:, rows], mixture)

    def _settle_starts(self) -> None:
        self.typed, k = typed_starts(self.settings, self.rows)
        require_rows(len(self.rows), k, "n_components")
        self.n_starts = 1 if self.CENTRES in self.typed or k == 1 else self.settings.n_init
        self.notes, self.settings = self.rows.notes, self.settings.filled(**self.rows.settings, n_components=k)
        self._tried: dict[int, dict[str, Any]] = {}

    def _restarts(self, k: int, n_starts: int, typed: Mapping[str, Floats]) -> Iterator[State]:
        random, limits = np.random.default_rng(self.settings.seed), (self.settings.max_iter, self.settings.tol)
        firsts = (self.start(k, random, typed, start == 0 and n_starts > 1) for start in range(n_starts))
        return restarts((em_steps(self.components, self.terms, first, *limits) for first in firsts), _beats)

    def _by_count(self) -> Iterator[pd.DataFrame]:
        for k in counts_to_try(self.settings.n_components, len(self.rows)):
            if k not in self._tried:
                best = deque(self._restarts(k, self.settings.n_init if k > 1 else 1, {}), maxlen=1)[0].best
                self._tried[k] = {"n_components": k, **self._scores(best), "collapsed": len(best.mixture.collapsed)}
            yield pd.DataFrame(list(self._tried.values()))

    def _criteria(self, _: Choices) -> Iterator[Content]:
        yield Notice(msg("Working…"))
        for table in self._by_count():
            yield pictures.criteria(table, self.settings.n_components)

    def _scores(self, now: Round) -> dict[str, float]:
        n_parameters = self.components.n_parameters(len(now.mixture.weights))
        return {
            "log_likelihood": now.log_likelihood,
            "parameters": n_parameters,
            "bic": n_parameters * np.log(len(self.rows)) - 2 * now.log_likelihood,
            "aic": 2 * n_parameters - 2 * now.log_likelihood,
        }

    def _components(self, mixture: Mixture, labels: Ints) -> pd.DataFrame:
        k = len(mixture.weights)
        columns = {"component": np.arange(1, k + 1), "weight": mixture.weights, "size": np.bincount(labels, None, k)}
        return self.rows.profiles(columns, self.centres(mixture))

    def _sampled(self, mixture: Mixture) -> Ints:
        return self.shares(mixture, self.silhouettes.rows).argmax(axis=0)

    def _silhouette(self, mixture: Mixture) -> float:
        return self.silhouettes.mean(self._sampled(mixture))

    def _sentence(self, now: Round) -> Message:
        return counted(
            "{n} component gives {rows} rows a log-likelihood of {likelihood:,.2f}.",
            "{n} components, the largest of weight {weight:.2f}, give {rows} rows a log-likelihood "
            "of {likelihood:,.2f}.",
            len(now.mixture.weights),
            weight=float(now.mixture.weights.max()),
            rows=len(self.rows),
            likelihood=now.log_likelihood,
        )

    def _caption(self, state: State) -> Message:
        if state.is_last:
            return last_caption(self.n_starts)
        action = {
            "start": msg("place the components"),
            "E": msg("E step {number}: share each row among the components", number=state.now.number),
            "M": msg("M step {number}: fit each component to its share", number=state.now.number),
        }[state.now.phase]
        return msg("start {number}: {action}", number=state.start, action=action) if self.n_starts > 1 else action


def _beats(now: Round, best: Round) -> bool:
    """A collapse inflates the likelihood, so any sound fit is better."""
    is_sound, was_sound = (not len(one.mixture.collapsed) for one in (now, best))
    return (is_sound, now.log_likelihood - 1e-10 * abs(now.log_likelihood)) > (was_sound, best.log_likelihood)


def _share_names(k: int) -> list[str]:
    return [f"p_{number}" for number in range(1, k + 1)]


def _labelled(name: str, shares: Floats) -> dict[str, Floats]:
    return {name: shares.argmax(axis=0) + 1, **dict(zip(_share_names(len(shares)), shares, strict=True))}
