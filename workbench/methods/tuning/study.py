"""What the methods that fit one model many times share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from workbench.core.caching import cached_property
from workbench.core.errors import InputError, require_memory, suggestion
from workbench.core.messages import Message, Text, counted, msg
from workbench.core.request import Offer, Request
from workbench.data.table import Table
from workbench.evaluation import scores
from workbench.evaluation.splits import Split
from workbench.evaluation.sweep import Bench, Point
from workbench.evaluation.training import Recipe
from workbench.methods.analysis import Analysis, start
from workbench.methods.catalogue import METHODS
from workbench.methods.supervised.columns import USUAL_WORDS
from workbench.methods.supervised.runner import Supervised
from workbench.methods.supervised.settings import ProblemSettings
from workbench.methods.tuning.knobs import Knob, changed, knobs, switched_on
from workbench.methods.tuning.settings import StudySettings, chosen_score
from workbench.methods.tuning.space import Candidate, Dimension
from workbench.methods.tuning.usual import usual_values

MOST_FITS, MOST_FAILURES_NOTED = 20_000, 3
PROBLEM = set(ProblemSettings.model_fields)

OwnSettings = TypeVar("OwnSettings", bound=StudySettings)


class Study(Analysis[OwnSettings]):
    candidates: Sequence[Candidate] = ({},)
    """Each is some changes to the model's settings."""

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        own = dict(settings.model)
        # With a limit, naive Bayes too takes words as columns, so that one problem suits every candidate.
        settings = settings.filled(max_words=settings.max_words or USUAL_WORDS)
        try:
            self.model = self._start(own.pop("method"), own | settings.model_dump(include=PROBLEM))
        except InputError as error:
            setting = error.setting if error.setting in PROBLEM else "model"
            raise InputError(error.message if setting != "model" else _blamed(error), setting) from None
        self.problem, self.plan, self.notes = self.model.problem, self.model.plan, self.model.notes
        self.title = METHODS[self.model.method].title
        self.score = self._score(getattr(settings, "score", "auto"))
        self.settings = settings.filled(
            **self.model.settings.model_dump(include=PROBLEM),
            **({"score": self.score} if hasattr(settings, "score") else {}),
            model={"method": self.model.method} | self.model.settings.model_dump(exclude=PROBLEM),
        )
        self._recipes: dict[int, Recipe | Message] = {}
        self._switches: Candidate = {}

    @cached_property
    def knobs(self) -> dict[str, Knob]:
        return knobs({"method": self.model.method} | self.model.settings.model_dump(), self.settings.task)

    def vary(
        self, given: Mapping[str, Sequence[Any] | None], count: int, names_from: str, values_from: str
    ) -> dict[str, Dimension]:
        """A range has about `count` values. The last two are the settings to blame."""
        if strangers := [name for name in given if name not in self.knobs]:
            message = msg(
                "{model} has no setting “{name}” that can be varied. {remedy}",
                model=self.title,
                name=strangers[0],
                remedy=suggestion(strangers[0], self.knobs),
            )
            raise InputError(message, names_from)
        self._switches = switched_on(given, self.knobs)
        if self._switches:
            used = self.described(self._switches)
            self.notes.append(msg("It was fitted with {settings}, or varying it would have no effect.", settings=used))
        try:
            return {
                name: Dimension(knob, usual_values(knob, self.problem) if values is None else values, count)
                for name, values in given.items()
                for knob in [self.knobs[name]]
            }
        except InputError as error:
            raise InputError(error.message, values_from) from None

    def recipe(self, candidate: int) -> Recipe | Message:
        if candidate not in self._recipes:
            try:
                self._recipes[candidate] = self._start(self.model.method, self.settings_of(candidate)).recipe
            except InputError as error:
                self._recipes[candidate] = error.message
        return self._recipes[candidate]

    def settings_of(self, candidate: int) -> dict[str, Any]:
        return changed(self.model.settings.model_dump(), self._switches | self.candidates[candidate], self.knobs)

    def described(self, candidate: Candidate) -> list[Text]:
        return [self.knobs[name].at(value) for name, value in candidate.items()]

    def edge_notes(self, best: Point, points: Sequence[Point], space: Mapping[str, Dimension]) -> list[Message]:
        """A value at the end of its range that no other value equals may not be the best there is."""
        equals = [self.candidates[one.variant.candidate] for one in points if one.test == best.test]
        ends = {
            name: value
            for name, value in self.candidates[best.variant.candidate].items()
            if space[name].is_open_end(value) and all(other.get(name) == value for other in equals)
        }
        message = msg(
            "The best is at the end of the range, with {settings}. Try beyond.", settings=self.described(ends)
        )
        return [message] if ends else []

    def adopt(self, label: Message, candidate: int) -> Offer:
        return Offer(label, self.model.method, self.settings_of(candidate))

    def hand_over(self, label: Message, method: str) -> Offer:
        """Another study of the same model."""
        settings = self.settings.model_dump(include={*PROBLEM, "model", "score"})
        is_slow = settings["validation"] == "leave-one-out"
        return Offer(label, method, settings | {"validation": "k-fold"} if is_slow else settings)

    def held_out_splits(self, for_choosing: bool) -> list[Split]:
        """A three-way split keeps its test rows out of any choice."""
        if self.settings.validation == "none":
            raise InputError(msg("This needs a set of held-out rows. Use k-fold or a hold-out."), "validation")
        plan = self.plan
        require_memory(16 * plan.n_folds * len(self.problem.y), msg("Use fewer folds."))
        return list(plan.folds()) or [
            Split(plan.train, plan.validation if for_choosing and len(plan.validation) else plan.test)
        ]

    def bench_of(self, splits: Iterable[Split], scores_training: bool) -> Bench:
        settings = self.settings
        return Bench.of(self.problem, splits, self.score, settings.seed, settings.time_order, scores_training)

    def _start(self, method: str, settings: Mapping[str, Any]) -> Supervised:
        model = start(Request(method, settings), self.table)
        assert isinstance(model, Supervised)
        return model

    def _score(self, name: str) -> str:
        name = chosen_score(name, self.problem)
        if (getattr(self.settings, "target_level", None) or 0) > 1 and name not in scores.LOWER_IS_BETTER:
            raise InputError(msg("This score cannot exceed 1. Write 95% as 0.95."), "target_level")
        return name


def require_finishable(n_fits: int, remedy: Message, setting: str) -> None:
    if n_fits > MOST_FITS:
        message = msg("That takes {n} fits, and the limit is {most}. {remedy}", n=n_fits, most=MOST_FITS, remedy=remedy)
        raise InputError(message, setting)


def failure_notes(failures: Sequence[tuple[Any, Message]]) -> list[Message]:
    """From what failed, and why."""
    notes = [msg("{what} failed: {why}", what=what, why=why) for what, why in failures[:MOST_FAILURES_NOTED]]
    if (rest := len(failures) - len(notes)) > 0:
        notes.append(counted("{n} more failed.", "{n} more failed.", rest))
    return notes


def nothing_scored(failures: Iterable[Message | None], setting: str) -> InputError:
    if why := next(filter(None, failures), None):
        return InputError(msg("Every attempt failed. The first: {why}", why=why), setting)
    return InputError(msg("The rows scored vary too little to define this score. Choose another."), "validation")


def _blamed(error: InputError) -> Message:
    """The form would otherwise put the label of `model` in place of the name of the model's own setting."""
    return msg("{problem}", problem=error.message)
