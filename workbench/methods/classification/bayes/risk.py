"""What a decision rule's mistakes come to on real rows, and where its threshold stands."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from workbench.algorithms.bayes.decision import CappedError, LeastRisk, log_odds
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Message, msg
from workbench.evaluation import scores
from workbench.evaluation.assessment import Assessment, Trial
from workbench.evaluation.training import Fitted
from workbench.figures.view import Sheet


def is_overridden(fitted: Fitted) -> bool:
    """Whether the `threshold` setting decides, in place of the rule."""
    return fitted.training.recipe.threshold is not None and fitted.training.problem.n_classes == 2


def losses(fitted: Fitted) -> Floats:
    """Between the problem's classes."""
    found, classes = 1 - np.eye(fitted.training.problem.n_classes), fitted.training.classes
    if isinstance(fitted.model.rule, LeastRisk):
        found[np.ix_(classes, classes)] = fitted.model.rule.losses
    return found


def cut(fitted: Fitted, code: int) -> float | None:
    """The log odds from which the model's class `code` is decided on, if that alone decides."""
    rule, problem, is_binary = fitted.model.rule, fitted.training.problem, len(fitted.model.priors) == 2
    if is_overridden(fitted):
        odds = float(special.logit(np.clip(fitted.training.recipe.threshold or 0, 1e-16, 1 - 1e-16)))
        return odds if code == problem.positive else -odds
    if isinstance(rule, CappedError):
        return rule.cut if code == rule.code else -rule.cut if is_binary else None
    if not is_binary:
        return None
    loss, other = losses(fitted), 1 - code
    false_alarm, miss = loss[other, code] - loss[other, other], loss[code, other] - loss[code, code]
    return float(np.log(false_alarm / miss)) if min(false_alarm, miss) > 0 else None


def focus(fitted: Fitted) -> int:
    """The model's class that a likelihood ratio is of: the capped one, or the positive."""
    rule, classes = fitted.model.rule, fitted.training.classes
    usual = min(int(np.searchsorted(classes, fitted.training.problem.positive)), len(classes) - 1)
    return rule.code if isinstance(rule, CappedError) else usual


def log_threshold(fitted: Fitted, code: int) -> float | None:
    """The cut, as a log likelihood ratio."""
    odds = cut(fitted, code)
    return None if odds is None else odds - prior_odds(fitted, code)


def prior_odds(fitted: Fitted, code: int) -> float:
    return float(log_odds(np.log(fitted.model.priors)[:, None], code)[0])


def errors(assessment: Assessment, trial: Trial | None = None) -> Floats:
    """The share of each class that is missed; NaN for one with no rows."""
    counts = _confusion(assessment, trial)
    sizes = counts.sum(axis=1)
    return 1 - counts.diagonal() / np.where(sizes > 0, sizes, np.nan)


def risk(assessment: Assessment, trial: Trial | None = None) -> float:
    """The mean loss per row."""
    counts = _confusion(assessment, trial)
    return float((counts * losses(assessment.fitted)).sum() / counts.sum())


def values(assessment: Assessment) -> dict[str, float]:
    found, rule = {}, assessment.fitted.model.rule
    for part, trial in _parts(assessment).items():
        found[f"{part}_risk"] = risk(assessment, trial)
        if isinstance(rule, CappedError) and not np.isnan(error := errors(assessment, trial)[rule.code]):
            found[f"{part}_capped_error"] = float(error)
    return found


def table(assessment: Assessment) -> pd.DataFrame:
    problem, fitted = assessment.problem, assessment.fitted
    priors = np.bincount(fitted.training.classes, fitted.model.priors, problem.n_classes)
    parts = {f"{part}_error": errors(assessment, trial) for part, trial in _parts(assessment).items()}
    return pd.DataFrame({"class": problem.labels, "prior": priors} | parts)


def sheet(assessment: Assessment) -> Sheet:
    headings = {"prior": msg("Prior"), "train_error": msg("Training"), "test_error": msg("Held out")}
    return Sheet(table(assessment), msg("The share of each class's rows that is missed."), headings=headings)


def cap_notes(assessment: Assessment) -> Iterator[Message]:
    rule, found = assessment.fitted.model.rule, values(assessment)
    if not isinstance(rule, CappedError) or is_overridden(assessment.fitted):
        return
    named = {"label": assessment.problem.labels[rule.code], "cap": rule.cap}
    if (error := found["train_capped_error"]) <= rule.cap + 1e-12:
        yield msg(
            "The cap of {cap:.1%} is kept in training, where {error:.1%} of {label} is missed.", error=error, **named
        )
    else:
        yield msg(
            "The cap holds for the balanced rows. Of the original ones, {error:.1%} of {label} is missed.",
            error=error,
            **named,
        )
    if (error := found.get("test_capped_error", 0)) > rule.cap + 1e-12:
        n_rows = np.count_nonzero(assessment.problem.y[np.unique(assessment.main.rows)] == rule.code)
        if special.bdtrc(round(error * n_rows) - 1, n_rows, rule.cap) > 0.05:
            yield msg("On held-out rows it is {error:.1%}, over the cap by no more than chance explains.", error=error)
        else:
            yield msg(
                "On held-out rows it is {error:.1%}, well over the cap. Lower the cap, or share the covariance.",
                error=error,
            )


def _parts(assessment: Assessment) -> dict[str, Trial]:
    return {"train": assessment.on_training} | ({"test": assessment.main} if assessment.is_held_out else {})


def _confusion(assessment: Assessment, trial: Trial | None) -> Ints:
    rows, prediction = trial or assessment.main
    return scores.confusion(assessment.problem.y[rows], prediction.values, assessment.problem.n_classes)
