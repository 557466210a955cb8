"""Linear regression."""

from typing import Annotated

from workbench.algorithms.estimator import Examples
from workbench.algorithms.linear.least_squares import LinearRegression
from workbench.core.controls import ColumnChoice, Role, Section, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import Text, counted, msg
from workbench.core.request import Offer
from workbench.core.settings import Names
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted, Recipe
from workbench.figures.view import Panel
from workbench.methods.regression.least_squares import MOST_TERMS, LeastSquares, LeastSquaresSettings
from workbench.methods.regression.pictures import largest_terms
from workbench.methods.supervised.terms import check_size


class LinearSettings(LeastSquaresSettings):
    fit_intercept: Annotated[
        bool, Toggle(msg("Intercept"), msg("Without one the fit passes through zero, and R² is measured from zero."))
    ] = True
    interactions: Annotated[
        bool, Toggle(msg("Interactions"), msg("Lets each feature's effect depend on each other feature."))
    ] = False
    interacting: Annotated[
        Names | None,
        ColumnChoice(
            msg("Among"),
            msg("The features that interact, in pairs; by default all."),
            Role.VARIABLE,
            section=Section.MODEL,
            when={"interactions": [True]},
        ),
    ] = None


class Linear(LeastSquares[LinearSettings]):
    Settings = LinearSettings

    def __init__(self, method: str, table: Table, settings: LinearSettings) -> None:
        super().__init__(method, table, settings)
        if settings.interactions:
            features = self.settings.features or []
            if strangers := [name for name in settings.interacting or () if name not in features]:
                message = msg("Only features can interact. Add these to them: {names}.", names=strangers)
                raise InputError(message, "interacting")
            if len(settings.interacting or features) < 2:
                self.notes.append(msg("An interaction needs two features, so there is none."))

    @classmethod
    def recipe_for(cls, settings: LinearSettings) -> Recipe:
        if settings.fit_intercept:
            return super().recipe_for(settings)
        if settings.scaling not in ("auto", "none", "max-abs", "log"):
            message = msg("This scaling moves zero, which a fit with no intercept passes through. Choose another.")
            raise InputError(message, "scaling")
        return super().recipe_for(settings)._replace(encoding="no-intercept")

    @staticmethod
    def estimator(settings: LinearSettings, preparation: Preparation, examples: Examples) -> LinearRegression:
        groups = [
            range(*preparation.starts[index : index + 2])
            for index, feature in enumerate(preparation.features)
            if settings.interactions and (settings.interacting is None or feature.name in settings.interacting)
        ]
        n_products = (sum(map(len, groups)) ** 2 - sum(len(group) ** 2 for group in groups)) // 2
        check_size(1 + examples.X.shape[1] + n_products, MOST_TERMS, "interactions" if n_products else "features")
        return LinearRegression(fit_intercept=settings.fit_intercept, interacting=groups)

    def caption(self, fitted: Fitted) -> Text:
        return counted("least squares with {n} term", "least squares with {n} terms", fitted.model.solution.rank)

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [boundary, Panel("sizes", msg("Coefficients"), lambda _: largest_terms(self.coefficients(fitted)))]

    def for_curvature(self) -> Offer | None:
        n_numbers = sum(not feature.levels for feature in self.problem.features)
        if not 0 < n_numbers <= 30:
            return None
        return self.offer(msg("Fit a polynomial"), "polynomial-regression", degree=2)
