"""What the samplers share: the density, the result and the tabs."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from workbench.algorithms.sampling.program import BadDensity
from workbench.core.errors import require_memory
from workbench.core.messages import Message, counted, msg
from workbench.core.request import Offer
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.figure import Figure
from workbench.figures.view import Choices, Headline, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.sampling import pictures
from workbench.methods.sampling.density import VARIABLES, explanation, place, surveyed
from workbench.methods.sampling.draws import Draws
from workbench.methods.sampling.settings import SamplerSettings

OwnSettings = TypeVar("OwnSettings", bound=SamplerSettings)
ONE_BY_ONE, GROWTH, MOST_LISTED = 50, 0.12, 50_000
_HEADINGS = {
    "variable": msg("Variable"),
    "true_mean": msg("True mean"),
    "true_sd": msg("True SD"),
    "effective_size": msg("Effective size"),
    "r_hat": msg("R-hat"),
}


class Sampler(Analysis[OwnSettings]):
    needs_data = False

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        self.density = surveyed(settings.formula)
        self.survey = self.density.survey
        self.most_per_step = min(250_000, 4_000_000 // len(self.survey.program.code))
        """Evaluations of the density."""
        require_memory(40 * settings.n_samples, msg("Ask for fewer samples."))
        if not self.density.is_resolved:
            self.notes.append(msg("The density is too thin or rough to integrate, so its true values are not shown."))

    @abstractmethod
    def snapshots(self) -> Iterator[tuple[Draws, float]]:
        """Each with the progress made."""

    @abstractmethod
    def picture(self, draws: Draws, choices: Choices) -> Figure: ...

    @abstractmethod
    def caption(self, draws: Draws) -> Message: ...

    @abstractmethod
    def findings(self, draws: Draws) -> tuple[dict[str, Any], list[Message], list[Offer]]:
        """Its own values, notes and offers."""

    def move(self, draws: Draws) -> Message:
        *at, chance, is_accepted = draws.tried[-1]
        facts = {"place": place(*at[: len(draws.points)]), "chance": chance}
        if is_accepted:
            return msg("propose {place}: chance {chance:.0%}, accepted", **facts)
        return msg("propose {place}: chance {chance:.0%}, refused", **facts)

    def acceptance(self, draws: Draws) -> Headline:
        return Headline(msg("Acceptance"), f"{draws.acceptance:.1%}")

    def side_panels(self, draws: Draws) -> list[Panel]:
        return self._marginals(draws)

    def stride(self, n_done: int, width: int = 1) -> int:
        """How many rounds the next step takes, if each has this many proposals."""
        return 1 if n_done < ONE_BY_ONE else max(min(int(n_done * GROWTH), self.most_per_step // width), 1)

    def steps(self) -> Iterator[Step]:
        n_bytes = 0
        try:
            for draws, progress in self.snapshots():
                if draws.is_last:
                    _ = draws.diagnoses
                yield Step(draws, progress, n_bytes=max(draws.points.nbytes - n_bytes, 0))
                n_bytes = draws.points.nbytes
        except BadDensity as bad:
            raise explanation(bad, self.density.formula) from None

    def result(self, draws: Draws) -> Result:
        values = {"n_samples": draws.n_kept, "acceptance": draws.acceptance}
        values |= {"effective_size": draws.effective_size, "r_hat": draws.r_hat}
        for name, found in zip(VARIABLES, draws.diagnoses, strict=False):
            values |= {f"mean_{name}": found.mean, f"sd_{name}": found.sd}
        own, notes, offers = self.findings(draws)

        def tables() -> dict[str, pd.DataFrame]:
            return {"summary": self._summary(draws), "samples": draws.table()}

        return self._result(self._sentence(draws), values | own, tables, notes, offers=offers)

    def view(self, moment: Moment) -> View:
        draws: Draws = moment.state
        is_known = draws.is_quick and not np.isnan(draws.r_hat)
        headlines = [
            Headline(msg("Samples"), f"{draws.n_kept:,}"),
            self.acceptance(draws),
            Headline(msg("Effective size"), f"{draws.effective_size:,.0f}" if is_known else "…"),
            Headline(msg("R-hat"), f"{draws.r_hat:.3f}".replace("inf", "∞") if is_known else "…"),
        ]

        def summary(_: Choices) -> Sheet:
            caption = msg("The standard error is that of the mean. True values come from numerical integration.")
            return Sheet(self._summary(draws).round({"effective_size": 0}), caption, headings=_HEADINGS)

        def first_samples(_: Choices) -> Sheet:
            first = replace(draws, n_wanted=min(draws.n_wanted, MOST_LISTED))
            headings = {"chain": msg("Chain"), "draw": msg("Draw number")}
            caption = msg("The first {n:,}; the Code tab's script gives them all.", n=MOST_LISTED)
            return Sheet(first.table(), caption if draws.n_kept > MOST_LISTED else "", VARIABLES, headings)

        mixing = [
            Panel(f"trace {name}", msg("Trace of {name}", name=name), partial(pictures.trace, draws, axis))
            for axis, name in zip(self.survey.axes, VARIABLES, strict=False)
        ]
        mixing.insert(0, Panel("autocorrelation", msg("Autocorrelation"), partial(pictures.autocorrelation, draws)))
        live = [Panel("density", msg("Draws over the density"), partial(self.picture, draws)), *self.side_panels(draws)]
        tabs = [
            Tab("live", msg("Live"), live, (5, 3)),
            Tab("mixing", msg("Mixing"), mixing, (2, 3)),
            Tab("marginals", msg("Marginals"), self._marginals(draws)),
            Tab("summary", msg("Summary"), [Panel("summary", msg("Summary"), summary)]),
            Tab("samples", msg("Samples"), [Panel("samples", msg("Samples"), first_samples)]),
        ]
        return View(self._sentence(draws), headlines, tabs, self.caption(draws))

    def _marginals(self, draws: Draws) -> list[Panel]:
        return [
            Panel(
                f"marginal {name}",
                msg("Distribution of {name}", name=name),
                partial(pictures.marginal, self.density, draws, axis),
            )
            for axis, name in zip(self.survey.axes, VARIABLES, strict=False)
        ]

    def _summary(self, draws: Draws) -> pd.DataFrame:
        rows = []
        for axis, (mean, sd, size, r_hat, _) in enumerate(draws.diagnoses):
            true_mean, true_sd = self.survey.moments(axis) if self.density.is_resolved else (np.nan, np.nan)
            digits = 3 - int(np.floor(np.log10(self.survey.bulk[1, axis])))  # all that the integration supports
            truths = round(true_mean, digits) + 0.0, round(true_sd, digits)
            rows.append((VARIABLES[axis], mean, sd / np.sqrt(size), truths[0], sd, truths[1], size, r_hat))
        names = "variable", "mean", "std_error", "true_mean", "sd", "true_sd", "effective_size", "r_hat"
        return pd.DataFrame(rows, columns=names)

    def _sentence(self, draws: Draws) -> Message:
        if draws.is_quick and not np.isnan(draws.r_hat):
            return self.verdict(draws)
        if draws.n_discarded and not draws.n_kept:
            return msg("The chains are burning in, so no samples are kept yet.")
        return counted("{n} sample has been kept.", "{n} samples have been kept.", draws.n_kept)

    @abstractmethod
    def verdict(self, draws: Draws) -> Message:
        """The sentence, once there are diagnoses."""
