"""Naive Bayes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.sparse import csr_array

from workbench.algorithms.bayes.distributions import LEAST_ALPHA, Normals
from workbench.algorithms.bayes.naive import NaiveBayesClassifier, NaiveModel
from workbench.algorithms.estimator import Examples
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Slider
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, Text, hinted, msg
from workbench.core.result import Result
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.features import short_name, word_columns
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted, Recipe
from workbench.figures.figure import Figure
from workbench.figures.view import Choices, Panel, Tab, View
from workbench.methods.classification.bayes import conditionals
from workbench.methods.classification.bayes.evidence import row_evidence
from workbench.methods.classification.bayes.priors import BayesClassifier, PriorSettings, chosen_priors, class_keys
from workbench.methods.classification.bayes.text import Bags
from workbench.methods.supervised import columns
from workbench.methods.supervised.runner import Findings, State


class NaiveBayesSettings(PriorSettings):
    distribution: Annotated[
        str,
        Choice(
            msg("Numbers are"),
            msg("How numeric features are distributed within a class. Categories and words always get shares."),
            {"gaussian": msg("Gaussian"), "categorical": msg("Binned"), "multinomial": msg("Counts")},
        ),
    ] = "gaussian"
    n_bins: Annotated[
        int,
        Field(ge=2, le=1000),
        Slider(
            msg("Bins"),
            msg("Numbers are cut into at most this many bins of about equal size."),
            2,
            30,
            when={"distribution": ["categorical"]},
        ),
    ] = 10
    alpha: Annotated[
        float,
        Field(ge=0, le=1e12),
        Slider(
            msg("Smoothing α"),
            msg("Added to every count, the classes' own included. 0 is maximum likelihood, and 1 is Laplace's rule."),
            0,
            10,
        ),
    ] = 1.0


class NaiveBayes(BayesClassifier[NaiveBayesSettings]):
    Settings = NaiveBayesSettings
    encoding = "codes"
    live_widths = (1, 1)

    @staticmethod
    def estimator(
        settings: NaiveBayesSettings,
        preparation: Preparation,
        examples: Examples,
        labels: Sequence[str] = (),
        bags: csr_array | None = None,
    ) -> NaiveBayesClassifier:
        if settings.distribution == "multinomial" and (negative := np.fmin.reduce(examples.X, axis=0) < 0).any():
            message = msg(
                "These features go below zero, which counts cannot: {names}. Leave them out, or choose Gaussian.",
                names=[preparation.names[column] for column in np.flatnonzero(negative)],
            )
            raise InputError(message, "distribution")
        return NaiveBayesClassifier(
            **settings.model_dump(include={"distribution", "alpha", "n_bins"}),
            priors=chosen_priors(settings, examples, labels),
            categorical_features=preparation.category_columns,
            word_features=list(word_columns(preparation.features).values()),
            bags=bags,
        )

    @classmethod
    def recipe_for(cls, settings: NaiveBayesSettings) -> Recipe:
        """Of the scalings, only those that bend a feature can change the model. They take no gaps."""
        recipe = super().recipe_for(settings)
        is_bent = settings.scaling in ("log", "box-cox") and settings.distribution == "gaussian"
        return recipe._replace(scaling=settings.scaling, impute=True) if is_bent else recipe

    def __init__(self, method: str, table: Table, settings: NaiveBayesSettings) -> None:
        """A single text is kept sparse, with every word, unless a setting needs its words as columns."""
        self.bags: Bags | None = None
        needs_columns = settings.max_words or settings.weighting != "counts" or settings.dependence
        needs_columns = needs_columns or settings.augment is not None
        blends = settings.balance == "smote" or settings.scaling in ("log", "box-cox")
        if not (needs_columns or blends) and (settings.text or columns.unused_prose(table, ())):
            problem, notes = columns.pose(table, settings, self._missing(settings), self.regresses)
            if problem.texts and not problem.media and len(problem.texts.corpora) == 1:
                self._pose_with_bags(method, table, columns.filled(settings, problem).filled(max_words=None))
                self.notes = [*notes, *self.plan.notes, msg("“{name}” is used as text.", name=self.settings.text[0])]
                return
        super().__init__(method, table, settings)

    def result(self, state: State) -> Result:
        result = super().result(state)
        return replace(result, predictor=partial(self.bags.predict, state.fitted)) if self.bags else result

    def view(self, moment: Moment) -> View:
        """A text lies along no axis, so it has neither a boundary nor a partial dependence."""
        view = super().view(moment)
        if not self.bags:
            return view
        tabs = [
            tab._replace(panels=panels)
            for tab in view.tabs
            if (panels := [panel for panel in tab.panels if panel.key not in ("boundary", "dependence")])
        ]
        return view._replace(tabs=tabs)

    def caption(self, fitted: Fitted) -> Text:
        if not (heard := fitted.model.heard):
            return msg("start: the priors alone")
        preparation = fitted.training.preparation
        names = preparation.names if preparation.scaler else list(map(short_name, preparation.features))
        return msg("add the evidence of {names}", names=names[heard.start : heard.stop])

    def findings(self, fitted: Fitted) -> Findings:
        return Findings(notes=list(self._remarks(fitted)))

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        priors = pd.DataFrame({"class": [key.label for key in class_keys(fitted)], "prior": fitted.model.priors})
        words = {"words": self.bags.table(fitted)} if self.bags else {}
        return {"priors": priors} | conditionals.tables(fitted) | words

    def relevance(self, fitted: Fitted) -> Floats:
        found = np.zeros(fitted.model.n_features)
        for part in fitted.model.parts:
            found[part.columns] = part.information(fitted.model.priors)
        return found

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        if self.bags:
            boundary = Panel("words", msg("Most telling words"), partial(self.bags.telling_words, fitted))
        return [boundary, Panel("evidence", msg("One row's evidence"), partial(self._evidence, fitted))]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        if self.bags and len(self.problem.features) == 1:
            return []
        first = 0 if self.bags else self.boundary.space.index[self.boundary.space.first_axes[0]]
        panels = [
            Panel("conditional", msg("Within each class"), partial(conditionals.figure, fitted, first)),
            Panel("estimates", msg("Estimates"), partial(conditionals.sheet, fitted, first)),
        ]
        return [Tab("distributions", msg("Distributions"), panels, (3, 2))]

    def _pose_with_bags(self, method: str, table: Table, settings: NaiveBayesSettings) -> None:
        """The text is the last feature, and its values number the texts."""
        self.bags = bags = Bags(table, settings.text[0])
        numbered = settings.filled(features=[*(settings.features or ()), bags.name], text=[])
        super().__init__(method, bags.numbered(table), numbered)
        require_memory(4 * 8 * self.problem.n_classes * len(bags.words), msg("Use fewer rows or classes."))
        self.table, self.settings = table, settings
        estimator = partial(self.estimator, settings, labels=self.problem.labels, bags=bags.counts)
        self.recipe = self.recipe._replace(estimator=estimator)

    def _evidence(self, fitted: Fitted, choices: Choices) -> Figure:
        rows = self.plan.test if len(self.plan.test) else self.plan.train
        if self.bags:
            picker = self.bags.picker(fitted, rows, choices)
            return replace(row_evidence(fitted, self.table, picker.value, self.bags), pickers=[picker])
        if (row := choices.get("row")) is not None and row < len(self.problem.y):
            return row_evidence(fitted, self.table, row)
        figure = row_evidence(fitted, self.table, int(rows[0]))
        return replace(figure, caption=hinted(figure.caption, msg("Click a point to see another.")))

    def _remarks(self, fitted: Fitted) -> Iterator[Message]:
        model: NaiveModel = fitted.model
        names, flat, zeros = fitted.training.preparation.names, list[int](), list[int]()
        for part in model.parts:
            if isinstance(part, Normals):
                flat += part.columns[part.borrowed.any(axis=0)].tolist()
            else:
                is_zero = (part.log_shares < np.log(LEAST_ALPHA) / 2).any(axis=0)
                zeros += part.columns[is_zero.reshape(len(part.columns), -1).any(axis=1)].tolist()
        if flat:
            yield msg(
                "These features do not vary within some class, which was given a small variance instead: {names}.",
                names=[names[column] for column in flat],
            )
        if zeros:
            yield msg(
                "Some class never has some value of these features, so that one value rules the class out: {names}. "
                "Smoothing above 0 prevents that.",
                names=[names[column] for column in zeros],
            )
        if model.progress < 1:
            yield msg("Only the first {done} of {all} features are used.", done=model.heard.stop, all=model.n_features)
