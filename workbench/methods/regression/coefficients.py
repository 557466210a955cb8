"""The tables of a least-squares fit, in the data's own units."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import linalg, special

from workbench.algorithms.linear.inference import Inference
from workbench.algorithms.linear.least_squares import LeastSquaresModel, wald
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property
from workbench.evaluation.training import Fitted
from workbench.methods.regression.runner import names_of


class Coefficients:
    def __init__(self, fitted: Fitted, robust: bool, confidence: float) -> None:
        self.fitted, self.confidence = fitted, confidence
        self.model: LeastSquaresModel = fitted.model
        self.inference, self.solution = Inference(self.model, fitted.training.examples, robust), self.model.solution

    @cached_property
    def table(self) -> pd.DataFrame:
        """A term that repeats earlier ones has its row, with no estimate."""
        inference, solution, to_units = self.inference, self.solution, self._to_kept_units
        is_kept = np.isin(np.arange(len(to_units)), solution.kept)
        estimates = np.where(is_kept, to_units @ solution.weights, np.nan)
        estimates[0] += self.model.design.offset
        columns = {"term": names_of(self.fitted), "estimate": estimates}
        if inference.df:
            errors = np.where(is_kept, _lengths(to_units @ inference.spread), np.nan)
            t, reach = estimates / np.where(errors > 0, errors, np.nan), inference.critical(self.confidence) * errors
            columns |= {"std_error": errors, "t": t, "p": 2 * special.stdtr(inference.df, -np.abs(t))}
            columns |= {"ci_low": estimates - reach, "ci_high": estimates + reach}
        if solution.has_intercept and solution.total:
            spreads = self._term_spreads
            columns["standardised"] = estimates * spreads / np.sqrt(solution.total)
            if all(len(set(term)) == len(term) for term in self.model.design.terms):
                columns["vif"] = np.where(is_kept, (spreads * _lengths(to_units @ solution.root)) ** 2, np.nan)
        return pd.DataFrame(columns).iloc[solution.offered].reset_index(drop=True)

    def inflated(self, limit: float) -> list[str]:
        """Numeric features with a VIF over the limit. A rare baseline inflates a category's harmlessly."""
        if not (self.solution.has_intercept and self.model.design.is_flat):
            return []
        preparation = self.fitted.training.preparation
        is_high = (self._term_spreads * _lengths(self._to_units @ self.solution.root))[1:] ** 2 > limit
        is_high[preparation.category_columns] = False
        return names_of(self.fitted)[1:][is_high].tolist()

    def anova(self) -> pd.DataFrame:
        inference, rss, total = self.inference, self.solution.rss, self.solution.total
        squares = np.array([total - rss, rss, total])
        df = np.array([inference.df_model, inference.df, inference.df_model + inference.df])
        return pd.DataFrame(
            {
                "source": ["model", "residual", "total"],
                "df": df,
                "sum_of_squares": squares,
                "mean_square": squares / np.where(df > 0, df, np.nan) * [1, 1, np.nan],
                "f": [inference.overall.statistic, np.nan, np.nan],
                "p": [inference.overall.p, np.nan, np.nan],
            }
        )

    def effects(self) -> pd.DataFrame:
        """An F test for each feature or interaction that no other in the model contains, as in R's drop1."""
        preparation, groups = self.fitted.training.preparation, defaultdict[tuple[int, ...], list[int]](list)
        owners = preparation.owners.tolist()
        for index in self.solution.kept[self.solution.has_intercept :]:
            groups[tuple(sorted({owners[column] for column in self.model.design.terms[index]}))].append(index)
        contained = {(feature,) for group in groups if len(group) > 1 for feature in group}
        rows = []
        for group, terms in groups.items():
            if group not in contained:
                name = ":".join(preparation.features[feature].name for feature in group)
                squares = wald(self.solution.weights[terms], self.solution.root[terms])
                f, df, p, _ = self.inference.f_test(np.array(terms))
                rows.append((name, df, squares, squares / df, f, p))
        return pd.DataFrame(rows, columns=["term", "df", "sum_of_squares", "mean_square", "f", "p"])

    @cached_property
    def _to_units(self) -> Floats:
        return self.model.design.to_units(*self.fitted.training.preparation.units)

    @cached_property
    def _to_kept_units(self) -> Floats:
        """Undoing the centring of a product adds to lower terms. If one was left out, the others take it up."""
        solution, to_units, repeated = self.solution, self._to_units, self.solution.repeated
        if not to_units[np.ix_(repeated, solution.kept)].any():
            return to_units
        terms = solution.factor[:, :-1]
        no_effect = np.eye(len(to_units))[:, repeated] - solution.root @ (
            (terms @ solution.root).T @ terms[:, repeated]
        )
        no_effect = to_units @ no_effect
        return to_units - no_effect @ np.linalg.solve(no_effect[repeated], to_units[repeated])

    @cached_property
    def _term_spreads(self) -> Floats:
        """The root of each term's sum of squares about its mean; NaN for the intercept."""
        ones, terms = self.solution.factor[:, 0], self.solution.factor[:, 1:-1]
        centred = terms - np.outer(ones, ones @ terms / (ones @ ones))
        in_units = linalg.solve_triangular(self._to_units[1:, 1:], centred.T, trans="T", check_finite=False)
        return np.append(np.nan, _lengths(in_units))


def _lengths(rows: Floats) -> Floats:
    """Without squaring, which overflows for a high power of a small unit."""
    return np.hypot.reduce(rows, axis=1, initial=0)
