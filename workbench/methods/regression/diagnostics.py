"""What the residuals of a least-squares fit say about its assumptions."""

import numpy as np
import pandas as pd
from scipy import special, stats

from workbench.algorithms.linear.inference import Inference
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.data.table import Table
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure, Key, axis_over
from workbench.figures.marks import Line, Mark, Points, Rule
from workbench.figures.palette import ACCENT, DANGER, MUTED
from workbench.figures.view import Choices, Content, Notice, Panel, Tab
from workbench.methods.regression.runner import sheet

MOST_INFLUENTIAL, MOST_FOR_SHAPIRO, MOST_BINS = 20, 5000, 12
COOKS_LIMIT = 0.5
CHECKS = {
    "breusch-pagan": msg("Spread (Breusch–Pagan)"),
    "reset": msg("Straightness (RESET)"),
    "shapiro-wilk": msg("Normality (Shapiro–Wilk)"),
    "durbin-watson": msg("Order (Durbin–Watson)"),
}


class Diagnostics:
    """For a fit that leaves some error."""

    def __init__(self, fitted: Fitted, inference: Inference, table: Table) -> None:
        self.inference, self.table, self.rows = inference, table, fitted.training.rows
        self.positions = fitted.training.problem.positions

    def checks(self) -> pd.DataFrame:
        inference = self.inference
        rows = [(name, *test[:3]) for name, test in zip(("breusch-pagan", "reset"), inference.checks, strict=True)]
        sample = inference.residuals[:: -(-inference.n // MOST_FOR_SHAPIRO)] / np.sqrt(inference.variance)
        if len(sample) >= 3 and np.ptp(sample) > 1e-9:
            statistic, p = stats.shapiro(sample)
            rows.append(("shapiro-wilk", statistic, np.nan, p))
        rows.append(("durbin-watson", inference.durbin_watson, np.nan, np.nan))
        table = pd.DataFrame(rows, columns=["check", "statistic", "df", "p"]).astype({"df": "Int64"})
        return table.dropna(subset="statistic", ignore_index=True)

    def influence(self) -> pd.DataFrame:
        """The rows that move the fit most, on the data's own index."""
        inference, distances = self.inference, np.nan_to_num(self.inference.cooks_distance)
        top = np.argpartition(-distances, min(MOST_INFLUENTIAL, len(distances)) - 1)[:MOST_INFLUENTIAL]
        top = top[np.argsort(-distances[top], kind="stable")]
        positions = self.positions[self.rows[top]]
        columns = {
            "actual": inference.y,
            "fitted": inference.fitted,
            "std_residual": inference.standardised,
            "leverage": inference.leverage,
            "cooks_distance": inference.cooks_distance,
        }
        return pd.DataFrame(
            {"row": [self.table.row_number(position) for position in positions]}
            | {name: column[top] for name, column in columns.items()},
            self.table.frame.index[positions],
        )

    def tab(self) -> Tab:
        return Tab(
            "diagnostics",
            msg("Diagnostics"),
            [
                Panel("against fitted", msg("Residuals"), self._against_fitted),
                Panel("qq", msg("Normal Q-Q"), self._quantiles),
                Panel("leverage", msg("Leverage"), self._leverage),
                Panel("checks", msg("Checks"), self._check_sheet),
            ],
        )

    def _check_sheet(self, _: Choices) -> Content:
        checks = self.checks().drop(columns="df")
        caption = msg("A small p speaks against it. Durbin–Watson should be near 2.")
        return sheet(checks.assign(check=[CHECKS[name] for name in checks["check"]]), caption)

    def _against_fitted(self, choices: Choices) -> Content:
        fitted, residuals = self.inference.fitted, self.inference.residuals
        marks = [Rule("zero", 0, vertical=False), *self._points(fitted, residuals, self.rows, choices)]
        marks.append(Line("trend", *_binned_means(fitted, residuals), DANGER, name=msg("mean residual")))
        return Figure(marks, axis_over(msg("fitted"), fitted), axis_over(msg("residual"), residuals, 0))

    def _quantiles(self, choices: Choices) -> Content:
        standardised = self.inference.standardised
        order = np.argsort(standardised)[: np.count_nonzero(~np.isnan(standardised))]
        expected, observed = special.ndtri((np.arange(len(order)) + 0.5) / len(order)), standardised[order]
        ends = expected[[0, -1]]
        marks = [Line("normal", ends, ends, MUTED, width=1, dashed=True)]
        return Figure(
            [*marks, *self._points(expected, observed, self.rows[order], choices)],
            axis_over(msg("normal quantile"), ends),
            axis_over(msg("std. residual"), ends, observed),
        )

    def _leverage(self, choices: Choices) -> Content:
        leverage, standardised = self.inference.leverage, self.inference.standardised
        x, y = axis_over(msg("leverage"), 0, leverage), axis_over(msg("std. residual"), standardised, -2, 2)
        at = np.linspace(x.high / 200, min(x.high, 1), 100)
        limit = np.sqrt(COOKS_LIMIT * self.inference.solution.rank * (1 - at) / at)
        marks = [Rule("zero", 0, vertical=False), *self._points(leverage, standardised, self.rows, choices)]
        marks += [Line(f"limit {side}", at, side * limit, DANGER, width=1, dashed=True) for side in (-1, 1)]
        is_seen = limit[-1] < max(y.high, -y.low)
        key = Key(msg("Cook's distance {limit}", limit=COOKS_LIMIT), DANGER, "dashes")
        return Figure(marks, x, y, legend=[key] if is_seen else [])

    def _points(self, x: Floats, y: Floats, rows: Ints, choices: Choices) -> list[Mark]:
        """A row that is clicked in one picture is ringed in all."""

        def describe(point: int) -> Text:
            return msg("row {row}", row=self.table.row_number(self.positions[rows[point]]))

        ringed = rows == choices.get("row", -1)
        return [
            Points("rows", x, y, size=5, rows=rows, describe=describe),
            Points("selected", x[ringed], y[ringed], [ACCENT], symbol="halo", size=20),
        ]


NO_RESIDUALS = Tab(
    "diagnostics",
    msg("Diagnostics"),
    [Panel("none", msg("Residuals"), lambda _: Notice(msg("The fit is exact, so there are no residuals to check.")))],
)


def _binned_means(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    n_bins = int(np.clip(len(x) // 15, 1, MOST_BINS))
    bins = np.searchsorted(np.quantile(x[:: len(x) // 10_000 + 1], np.arange(1, n_bins) / n_bins), x)
    counts = np.bincount(bins)
    return np.bincount(bins, x)[counts > 0] / counts[counts > 0], np.bincount(bins, y)[counts > 0] / counts[counts > 0]
