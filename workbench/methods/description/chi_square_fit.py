"""The chi-square test of goodness of fit."""

from collections.abc import Sequence
from itertools import compress
from typing import Annotated

import numpy as np
import pandas as pd
from scipy import stats

from workbench.core.arrays import Floats, Ints
from workbench.core.controls import ColumnChoice, LevelShares, Role
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.core.request import Offer
from workbench.core.settings import Name, Shares, as_label
from workbench.data.table import Table
from workbench.figures.counts import against_expected
from workbench.figures.palette import ACCENT
from workbench.figures.view import Panel, Sheet
from workbench.methods.description.counting import Counts, CountSettings, CountTest, Effect
from workbench.methods.description.tallies import label_column, named
from workbench.methods.hypothesis.runner import Outcome, Report


class FitSettings(CountSettings):
    value: Annotated[Name | None, ColumnChoice(msg("Value"), msg("The labels to count."), Role.ANY)] = None
    counts: Counts = None
    expected: Annotated[
        Shares | None,
        LevelShares(
            msg("Expected share"),
            msg("Each label's share, on any scale, as in north:2,west:1. They are equal by default."),
            "value",
        ),
    ] = None


class GoodnessOfFit(CountTest[FitSettings]):
    Settings = FitSettings
    exact_name, exact_offer = msg("exact binomial test"), msg("Use the binomial test")
    offers: Sequence[Offer] = ()

    def __init__(self, method: str, table: Table, settings: FitSettings) -> None:
        super().__init__(method, table, settings)
        counts, likely = self.choose(settings.counts, [settings.value])
        if settings.value is None and not likely:
            raise InputError(msg("This test needs a column of categories. Bin a number to make one."), "value")
        self.value = value = (
            likely[0] if settings.value is None else label_column(self.table, settings.value, "value", counts)
        )
        self.settings = settings.filled(value=value.name, counts=counts)
        labels, shares = self._shares()
        observed = np.pad(self.count([value], counts), (0, len(labels) - len(value.labels)))
        if impossible := list(compress(labels, (shares == 0) & (observed > 0))):
            raise InputError(
                msg(
                    "A label that occurs cannot have a share of 0. Give {labels} a share, or filter those rows out.",
                    labels=impossible,
                ),
                "expected",
            )
        self.labels = list(compress(labels, shares > 0))
        self.observed, self.shares = observed[shares > 0], shares[shares > 0] / shares.sum()

    def _shares(self) -> tuple[list[str], Floats]:
        """The labels that occur, and then those that were expected and do not."""
        labels, given = self.value.labels, self.settings.expected
        if given is None:
            declared = getattr(self.value.series.dtype, "categories", [])
            if unseen := [label for label in map(as_label, declared) if label not in labels]:
                self.notes.append(msg("Labels that never occur were left out: {labels}.", labels=unseen))
                self.offers = [self.rerun(msg("Count them too"), expected=dict.fromkeys(labels + unseen, 1))]
            return labels, np.ones(len(labels))
        unseen, lacking = [label for label in given if label not in labels], [one for one in labels if one not in given]
        if unseen and lacking:
            remedy = suggestion(unseen[0], labels)
            message = msg(
                "“{name}” has no label “{label}”. {remedy}", name=self.value.name, label=unseen[0], remedy=remedy
            )
            raise InputError(message, "expected")
        if lacking:
            raise InputError(
                msg("No share is given for {labels}. Give one for every label.", labels=lacking), "expected"
            )
        if unseen:
            self.notes.append(msg("Labels that never occur have a count of 0: {labels}.", labels=unseen))
        return labels + unseen, np.array([given[label] for label in labels + unseen])

    def exact_p(self, observed: Ints, expected: Floats) -> float:
        return float(stats.binomtest(observed[0], observed.sum(), self.shares[0]).pvalue)

    def compute(self) -> Outcome:
        observed, n, name = self.observed, self.observed.sum(), self.value.name
        expected = n * self.shares
        residuals = (observed - expected) / np.sqrt(expected)
        adjusted = residuals / np.sqrt(1 - self.shares)
        tested = self.test(observed, expected, len(observed) - 1, Effect("cohens_w", "w", 1))
        goal = msg("equal shares") if np.ptp(self.shares) == 0 else msg("the expected shares")
        claim = msg("{name} does not depart significantly from {shares}", name=name, shares=goal)
        contrast = None
        if tested.values["p"] < 1 - self.settings.confidence:
            claim = msg("{name} departs significantly from {shares}", name=name, shares=goal)
            at = np.abs(adjusted).round(9).argmax()
            contrast = msg(
                "{label} makes up {share:.1%} where {expected:.1%} was expected",
                label=named(self.value, self.labels[at]),
                share=observed[at] / n,
                expected=self.shares[at],
            )
        cells = {"label": self.labels, "observed": observed, "expected": expected, "share": observed / n}
        cells |= {"expected_share": self.shares, "residual": residuals, "adjusted_residual": adjusted}
        return Outcome(
            msg("Chi-square goodness of fit"),
            tested.values,
            *tested.sentences(claim, contrast),
            tested.headlines,
            Panel(
                "data",
                msg("Observed and expected"),
                lambda _: against_expected(observed, expected, name, self.labels, ACCENT),
            ),
            tested.null,
            undefined=msg("The test needs two labels or more in “{name}”.", name=name) if len(observed) < 2 else None,
            tables={"cells": Report(msg("Counts"), Sheet(pd.DataFrame(cells), headings=self.headings))},
            checks=[tested.check],
            notes=tested.notes,
            offers=[*self.offers, *tested.offers],
        )
