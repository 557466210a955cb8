"""A comparison in words."""

from math import isnan

from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number, format_score
from workbench.evaluation.splits import Plan
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline
from workbench.methods.tuning.comparison.board import Board, Record


def sentence(board: Board) -> Message:
    name = board.tested if isnan(board.value(board.best)) else board.score
    close = [board.name(place) for place in board.ranking[1:] if not board.beats(place)]
    if not board.beats(board.baseline):
        verdict = msg("It is not clearly better than the baseline, which ignores the features.")
    elif len(close) == len(board.ranking) - 1 > 1:
        verdict = msg("Its lead over each of the others could be chance.")
    elif close:
        verdict = msg("Its lead over {models} could be chance.", models=close)
    elif len(board.ranking) > 1:
        verdict = msg("Its lead over every other model is more than chance.")
    else:
        verdict = msg("Its lead over the baseline is more than chance.")
    return msg(
        "{model} does best: {score} {value}, against a baseline of {baseline}. {verdict}",
        model=board.name(board.best),
        score=HEADINGS[name],
        value=format_score(board.standings[board.best].scores[name]),
        baseline=format_score(board.standings[board.baseline].scores[name]),
        verdict=verdict,
    )


def headlines(board: Board) -> list[Headline]:
    """The first three, and the baseline."""
    shown = []
    for place in (*board.ranking[:3], board.baseline):
        spread = board.standings[place].spread[board.score]
        remark = "" if isnan(spread) else f"± {spread:.3f}" if spread < 10 else f"± {format_number(spread, 2)}"
        shown.append(Headline(board.name(place), format_score(board.value(place)), remark))
    return shown


def notes(board: Board, plan: Plan) -> list[Message]:
    found = [
        msg("{model} failed and was left out. {problem}", model=one.entrant.name, problem=one.failure)
        for one in board.records
        if one.failure
    ]
    if board.n_folds < plan.n_folds:
        found.append(msg("Only {done} of {folds} folds were scored.", done=board.n_folds, folds=plan.n_folds))
    if waiting := [one.entrant.name for one in board.records if not one.failure and not one.n_outcomes]:
        found.append(msg("These were not reached: {models}.", models=waiting))
    if board.validated:
        found.append(msg("The validation rows ranked the models; the scores are from other rows, held out."))
    if board.tested != board.score and board.problem.n_classes:  # R², RMSE and MSE rank models alike
        message = msg(
            "{score} can be tested only over several folds that each have every class. Tested: {tested}.",
            score=HEADINGS[board.score],
            tested=HEADINGS[board.tested],
        )
        found.append(message)
    return found


def caption(record: Record, plan: Plan) -> Message:
    name = record.entrant.name
    if not plan.n_folds:
        return msg("{model} scored on the held-out rows", model=name)
    if record.fitted:
        return msg("{model} fitted on all rows", model=name)
    if record.n_outcomes == 1:
        return msg("{model} scored on the first fold", model=name)
    return msg("fold {number} of {folds} scored", number=record.n_outcomes, folds=plan.n_folds)


def test_name(board: Board) -> Message:
    if board.is_mcnemar:
        return msg("McNemar's exact test on the held-out rows")
    if board.n_folds == 1:
        return msg("Paired t-test on the held-out rows")
    return msg("Paired t-test over the folds, with Nadeau and Bengio's correction")
