"""One model, with and without augmentation, on the same folds."""

from math import isnan
from typing import Any

from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_score, p_clause
from workbench.data.table import Table
from workbench.evaluation.comparison import Difference
from workbench.evaluation.scores import LOWER_IS_BETTER
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline
from workbench.methods.augmentation.settings import AugmentSettings
from workbench.methods.catalogue import METHODS
from workbench.methods.supervised.settings import ProblemSettings
from workbench.methods.tuning.comparison.board import Board, Record
from workbench.methods.tuning.comparison.compare_models import CompareModels
from workbench.methods.tuning.comparison.entrants import Entrant, entrants
from workbench.methods.tuning.comparison.settings import ComparisonSettings

PLAIN, AUGMENTED = 0, 1


class Effect(CompareModels):
    def __init__(self, table: Table, settings: AugmentSettings) -> None:
        self._augment = settings.augmentation.model_dump()
        shared = settings.model_dump(include={*ProblemSettings.model_fields, "score"})
        super().__init__("compare-models", table, ComparisonSettings.parse(shared | {"models": [settings.model]}))

    def entered(self, models: list[dict[str, Any]]) -> list[Entrant]:
        model = entrants(models, "model")[0].model
        return [
            Entrant("plain", msg("Plain model"), model),
            Entrant("augmented", msg("Augmented model"), model | {"augment": self._augment}),
        ]

    def fail(self, records: list[Record], place: int, error: InputError) -> None:
        """Neither is of use without the other."""
        title = METHODS[records[place].entrant.model["method"]].title
        raise InputError(msg("{model}: {problem}", model=title, problem=error.message), "model")


def gain(board: Board) -> Difference:
    """In the score that can be tested. It is the only question asked, so its p needs no adjustment."""
    if (AUGMENTED, PLAIN) in board.differences:
        return board.differences[AUGMENTED, PLAIN]
    loss = board.differences[PLAIN, AUGMENTED]
    return loss._replace(difference=-loss.difference, ci_low=-loss.ci_high, ci_high=-loss.ci_low, t=-loss.t)


def values(board: Board) -> dict[str, Any]:
    parts = {"test": AUGMENTED, "plain": PLAIN, "baseline": board.baseline}
    scores = {f"{part}_{name}": one for part, at in parts.items() for name, one in board.standings[at].scores.items()}
    found = gain(board)
    test = {"score": board.tested, "difference": found.difference, "ci_low": found.ci_low, "ci_high": found.ci_high}
    return scores | test | {"p": found.p}


def sentence(board: Board) -> Message:
    difference, *_, p = gain(board)
    if isnan(p):
        verdict = msg("There is too little to say whether that is chance.")
    elif p >= 0.05:
        verdict = msg("That could be chance ({p}).", p=p_clause(p))
    elif (difference < 0) == (board.tested in LOWER_IS_BETTER):
        verdict = msg("The variants help ({p}).", p=p_clause(p))
    else:
        verdict = msg("The variants do harm ({p}).", p=p_clause(p))
    return msg(
        "{model}, held out: {score} {augmented} with variants, and {plain} without. {verdict}",
        model=METHODS[board.records[PLAIN].entrant.model["method"]].title,
        score=HEADINGS[board.tested],
        augmented=format_score(board.standings[AUGMENTED].scores[board.tested]),
        plain=format_score(board.standings[PLAIN].scores[board.tested]),
        verdict=verdict,
    )


def headlines(board: Board) -> list[Headline]:
    found = gain(board)
    change = ("+" if found.difference > 0 else "") + format_score(
        found.difference if abs(found.difference) > 1e-12 else 0
    )
    scores = [
        Headline(board.name(at), format_score(board.standings[at].scores[board.tested])) for at in (PLAIN, AUGMENTED)
    ]
    return [*scores, Headline(msg("Difference"), change, "" if isnan(found.p) else p_clause(found.p))]
