"""Splitting, preparing, fitting, scoring and predicting, for every supervised model."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from time import perf_counter
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import pandas as pd

from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.parallel import serial_blas
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.request import Offer
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment, Trial, refitted_trial
from workbench.evaluation.augmentation.settings import Augmentation
from workbench.evaluation.farm import in_order
from workbench.evaluation.preparation import Encoding, Preparation
from workbench.evaluation.training import Fitted, Recipe, Training
from workbench.figures.figure import Key
from workbench.figures.marks import Mark
from workbench.figures.view import Choices, Headline, Panel, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.plane import Plane
from workbench.methods.supervised import columns, report
from workbench.methods.supervised.boundary import Boundary
from workbench.methods.supervised.explanation import Explanation
from workbench.methods.supervised.mistakes import ringed
from workbench.methods.supervised.on_request import OnRequest
from workbench.methods.supervised.prediction import predict
from workbench.methods.supervised.score_tabs import score_tabs
from workbench.methods.supervised.settings import ProblemSettings, SupervisedSettings

QUICK_SECONDS = 0.005
OwnSettings = TypeVar("OwnSettings", bound=SupervisedSettings)


class State(NamedTuple):
    fitted: Fitted
    folds: Sequence[Trial] = ()
    """Shared between steps and only ever appended to."""
    n_folds: int = 0


class Findings(NamedTuple):
    values: Mapping[str, Any] = {}
    notes: Sequence[Message] = ()
    offers: Sequence[Offer] = ()


class Supervised(Analysis[OwnSettings]):
    """A model's file says which estimator, and what it shows beyond the shared pictures."""

    encoding: ClassVar[Encoding] = "one-hot"
    """A model that takes codes also takes gaps, and is never scaled."""
    drops_gaps: ClassVar[bool] = False
    regresses: ClassVar[bool] = True
    scales: ClassVar[bool] = True
    """Whether it needs its features standardised."""
    balances: ClassVar[bool] = False
    """Whether it evens out skewed classes by itself."""
    shows_effects: ClassVar[bool] = False
    live_widths: ClassVar[tuple[int, int]] = (5, 3)

    @staticmethod
    @abstractmethod
    def estimator(settings: OwnSettings, preparation: Preparation, examples: Examples) -> SteppedEstimator: ...

    @abstractmethod
    def caption(self, fitted: Fitted) -> Text: ...

    @abstractmethod
    def findings(self, fitted: Fitted) -> Findings: ...

    def sentence(self, assessment: Assessment) -> Message:
        return report.sentence(assessment)

    def headlines(self, assessment: Assessment) -> list[Headline]:
        return report.headlines(assessment)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {}

    def record(self, model: Any) -> tuple[Mapping[str, float], int]:
        """A step's scalars, and the bytes that its snapshot adds."""
        return {}, 0

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        """If they leave out the boundary, it gets a tab of its own."""
        return [boundary]

    def relevance(self, fitted: Fitted) -> Floats | None:
        """How much each feature matters, if the model knows. It decides the picture's first axes."""
        return None

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        """Marks to add to the boundary or the fitted curve."""
        return [], []

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        return []

    @classmethod
    def recipe_for(cls, settings: OwnSettings) -> Recipe:
        """How to prepare any rows of a problem and fit this model to them."""
        is_native, usual = cls.encoding == "codes", "standard" if cls.scales else "none"
        return Recipe(
            encoding=cls.encoding,
            scaling="none" if is_native else usual if settings.scaling == "auto" else settings.scaling,
            impute=not is_native or cls._missing(settings) == "impute" or settings.balance == "smote",
            balance=settings.balance,
            threshold=settings.threshold,
            seed=settings.seed,
            estimator=partial(cls.estimator, settings),
            augmentation=None if settings.augment is None else Augmentation(**settings.augment),
            counts_duplicates=cls.drops_gaps,
        )

    def own_recipe(self, settings: OwnSettings) -> Recipe:
        """The same, for a model that must also see the table, as to know the order of words or of columns."""
        return self.recipe_for(settings)

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        self.problem, self.notes = columns.pose(table, settings, self._missing(settings), self.regresses)
        self.plan = columns.plan(table, self.problem, settings)
        self.problem, self._variants = self.own_recipe(settings).posed(self.problem, self.plan.train)
        self.notes += [*self.plan.notes, *columns.input_notes(self.problem)]
        self.settings = columns.filled(settings, self.problem)
        self.recipe = self.own_recipe(self.settings)
        names = {feature.name for feature in self.problem.features}
        if strangers := [name for name in settings.dependence if name not in names]:
            message = msg("These are not among the features: {names}. Choose features.", names=strangers)
            raise InputError(message, "dependence")
        self._finished: Fitted | None = None
        self._explained: Explanation | None = None
        self._assessed: tuple[State, Assessment] | None = None

    def steps(self) -> Iterator[Step]:
        """The model that is shown, then its folds."""
        training = Training(self.problem, self.plan.train, self.recipe, self._variants)
        if not training.can_learn:
            raise InputError(msg("The training rows are too few to learn from. Set validation to none."), "validation")
        started, n_fits = perf_counter(), 1 + self.plan.n_folds
        for fitted in training.steps():
            yield Step(State(fitted), fitted.model.progress / n_fits, *self.record(fitted.model))
        self._finished, folds = fitted, list[Trial]()
        is_quick = perf_counter() - started < QUICK_SECONDS
        shared, cells = (self.problem, self.recipe), 0 if is_quick else training.examples.X.size
        for outcome in in_order(refitted_trial, shared, self.plan.folds(), cells):
            if isinstance(outcome, InputError):
                raise outcome
            folds += [outcome] if outcome else []
            yield Step(outcome and State(fitted, folds, len(folds)), (len(folds) + 1) / n_fits)

    def result(self, state: State) -> Result:
        assessment, own = self._assess(state), self.findings(state.fitted)
        values, tables = report.values(assessment), {}
        if self.settings.importance:
            tables["importance"] = self._explain(state.fitted).importance_table()
        if self.settings.dependence:
            tables["dependence"] = self._explain(state.fitted).dependence_table(self.settings.dependence)
        notes = [*own.notes, *report.notes(assessment)]
        predictor = partial(predict, state.fitted)
        return self._result(
            self.sentence(assessment),
            values | dict(own.values),
            partial(self._tables, assessment, tables),
            notes,
            predictor,
            [*self._augment_offer(), *own.offers, *self._text_offer()],
        )

    def view(self, moment: Moment) -> View:
        fitted = moment.state.fitted
        assessment = self._assess(moment.state)
        if self.boundary.space.relevance is None:
            self.boundary.space.relevance = self.relevance(fitted)
        if self._finished:
            self.boundary.suit(self._finished)

        def overlay(plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
            (marks, keys), (rings, key) = self.overlay(fitted, plane, choices), ringed(assessment, plane, choices)
            return marks + rings, keys + key

        boundary = self.boundary.panel(fitted, overlay)
        live = self.live_panels(fitted, moment, boundary)
        tabs = [
            Tab("live", msg("Live"), live, self.live_widths),
            *([] if any(panel.key == boundary.key for panel in live) else [Tab("model", msg("Model"), [boundary])]),
            *self.own_tabs(fitted),
            *score_tabs(assessment, self.table),
            self._explain(fitted).tab(self.boundary.space),
            self.on_request.tab(),
        ]
        return View(self.sentence(assessment), self.headlines(assessment), tabs, self.step_caption(moment.state))

    def step_caption(self, state: State) -> Text:
        if state.n_folds:
            return msg("fold {number} of {folds} scored", number=state.n_folds, folds=self.plan.n_folds)
        return self.caption(state.fitted)

    def adjusted(self, changes: Mapping[str, Any]) -> tuple[Self, Callable[[State], State]] | None:
        """A threshold acts on the probabilities of a model that is already fitted."""
        if set(changes) != {"threshold"} or changes["threshold"] is None or self.problem.n_classes != 2:
            return None
        other, threshold = copy(self), type(self.settings).parse(changes).threshold
        other.settings, other.recipe = (
            self.settings.filled(threshold=threshold),
            self.recipe._replace(threshold=threshold),
        )
        vars(other).pop("on_request", None)
        trainings, trials = dict[int, Training](), list[Trial]()

        def update(state: State) -> State:
            if (training := trainings.get(id(state.fitted.training))) is None:
                training = trainings[id(state.fitted.training)] = copy(state.fitted.training)
                training.recipe = other.recipe
            trials.extend(Trial(rows, training.cut(one)) for rows, one in state.folds[len(trials) : state.n_folds])
            return State(state.fitted._replace(training=training), trials, state.n_folds)

        return other, update

    def has_final_model(self, state: State) -> bool:
        return state.n_folds > 0

    @cached_property
    def boundary(self) -> Boundary:
        return Boundary(self.problem, self.plan, self.table, self.encoding != "codes", self.shows_effects)

    @cached_property
    def on_request(self) -> OnRequest:
        settings = self.settings.filled(validation="k-fold")
        k_fold = partial(columns.plan, self.table, self.problem, settings)
        # A model that evens out the classes gives up accuracy on purpose, which is no sign of bias.
        accuracy = "balanced_accuracy" if self.balances or settings.balance != "none" else "accuracy"
        score = accuracy if self.problem.n_classes else "r2"
        return OnRequest(self.problem, self.recipe, k_fold, settings.time_order, score)

    @classmethod
    def _missing(cls, settings: OwnSettings) -> str:
        usual = "drop" if cls.drops_gaps else "keep" if cls.encoding == "codes" else "impute"
        return usual if settings.missing == "auto" else settings.missing

    def _augment_offer(self) -> list[Offer]:
        if (augment := self.settings.augment) is None:
            return []
        shared = self.settings.model_dump(include=set(ProblemSettings.model_fields) - {"augment"})
        own = self.settings.model_dump(exclude={*shared, "augment", "importance", "dependence"})
        shared |= {"validation": "k-fold"} if shared["validation"] == "none" else {}
        model = {"model": {"method": self.method} | own}
        return [Offer(msg("Compare with no variants"), "augment", shared | augment | model)]

    def _text_offer(self) -> list[Offer]:
        own = self.settings.model_dump(exclude_defaults=True)  # so that a model may choose defaults that suit words
        taken = [self.problem.target, self.settings.fold_groups, *self.problem.inputs]
        return [
            Offer(msg("Use the words of “{name}”", name=name), self.method, own | {"text": [*self.settings.text, name]})
            for name in columns.unused_prose(self.table, taken)[:1]
        ]

    def _tables(self, assessment: Assessment, made: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
        with serial_blas():
            return report.tables(assessment) | made | self.tables(assessment.fitted)

    def _explain(self, fitted: Fitted) -> Explanation:
        explained = self._explained
        if explained is None or explained.fitted is not fitted:
            self._explained = explained = Explanation(fitted, self.plan)
        return explained

    def _assess(self, state: State) -> Assessment:
        assessed = self._assessed
        if assessed is None or assessed[0] is not state:
            self._assessed = assessed = state, Assessment(state.fitted, self.plan, state.folds[: state.n_folds])
        return assessed[1]
