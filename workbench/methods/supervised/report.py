"""A supervised model's scores, in words, numbers and tables."""

from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arrays import Ints
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_number, format_score
from workbench.evaluation import scores
from workbench.evaluation.assessment import Assessment
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline


def sentence(assessment: Assessment) -> Message:
    found, baseline, rows = assessment.main_scores, assessment.baseline_scores, which_rows(assessment)
    if assessment.problem.n_classes:
        return msg(
            "It gets {target} right for {accuracy:.1%} of {rows}; guessing the commonest class gets {baseline:.1%}.",
            target=assessment.problem.target,
            accuracy=found["accuracy"],
            rows=rows,
            baseline=baseline["accuracy"],
        )
    return msg(
        "On {rows} it misses {target} by {rmse} (root mean square); guessing the mean misses by {baseline}.",
        target=assessment.problem.target,
        rmse=found["rmse"],
        rows=rows,
        baseline=baseline["rmse"],
    )


def headlines(assessment: Assessment) -> list[Headline]:
    where = (
        msg("cross-validated") if assessment.folds else msg("held out") if assessment.is_held_out else msg("training")
    )
    shown = []
    for name in ("accuracy", "f1", "auc", "log_loss") if assessment.problem.n_classes else scores.REGRESSION[:3]:
        value, spread = assessment.main_scores[name], assessment.main_spread[name]
        remark = (
            "" if isnan(spread) else f"± {spread:.3f}" if 0.01 <= abs(value) < 10 else f"± {format_number(spread, 2)}"
        )
        shown.append(Headline(msg("{score} · {rows}", score=HEADINGS[name], rows=where), format_score(value), remark))
    return shown


def values(assessment: Assessment) -> dict[str, Any]:
    found: dict[str, Any] = {"task": "classification" if assessment.problem.n_classes else "regression"}
    found |= {"n": len(assessment.problem.y), "n_train": len(assessment.plan.train)}
    if assessment.is_held_out:
        found["n_test"] = _n_rows(assessment)
    parts = assessment.by_part | {"baseline": assessment.baseline_scores}
    found |= {f"{part}_{name}": value for part, named in parts.items() for name, value in named.items()}
    return found | {f"test_{name}_sd": value for name, value in assessment.main_spread.items()}


def tables(assessment: Assessment) -> dict[str, pd.DataFrame]:
    found = {"scores": assessment.table()}
    if assessment.fold_scores:
        found["folds"] = pd.DataFrame(
            [{"fold": number, **fold} for number, fold in enumerate(assessment.fold_scores, 1)]
        )
    if classes := assessment.problem.classes:
        actual, predicted = [one for one in classes for _ in classes], classes * len(classes)
        found["confusion"] = pd.DataFrame(
            {"actual": actual, "predicted": predicted, "count": confusion_counts(assessment).ravel()}
        )
        found["classes"] = class_scores(assessment)
    return found


def notes(assessment: Assessment) -> list[Message]:
    found = []
    if len(assessment.folds) < assessment.plan.n_folds:
        found.append(
            msg("Only {done} of {folds} folds were scored.", done=len(assessment.folds), folds=assessment.plan.n_folds)
        )
    problem, recipe = assessment.problem, assessment.fitted.training.recipe
    if problem.n_classes:
        counts = confusion_counts(assessment)
        if unscored := [label for label, size in zip(problem.labels, counts.sum(axis=1), strict=True) if not size]:
            found.append(msg("These classes are too small to be among the rows scored: {names}.", names=unscored))
        if np.count_nonzero(calls := counts.sum(axis=0)) == 1:
            label = problem.labels[calls.argmax()]
            found.append(
                msg("It predicts “{label}” for every row. If the classes are skewed, balance them.", label=label)
            )
        if recipe.threshold is not None and problem.n_classes == 2:
            label = problem.labels[problem.positive]
            found.append(
                msg(
                    "“{label}” is predicted from a probability of {threshold} up.",
                    label=label,
                    threshold=recipe.threshold,
                )
            )
        elif recipe.threshold is not None:
            found.append(msg("The threshold has no effect, as it needs exactly two classes."))
        if (
            recipe.balance == "smote"
            and not (assessment.fitted.training.rows < 0).any()
            and np.ptp(np.bincount(problem.y))
        ):
            found.append(
                msg("SMOTE needs a numeric feature and two training rows of each class, so rows were copied instead.")
            )
    if undefined := [HEADINGS[name] for name, value in assessment.main_scores.items() if isnan(value)]:
        found.append(msg("The rows scored vary too little to define {scores}.", scores=undefined))
    return found


def _n_rows(assessment: Assessment) -> int:
    return int(np.count_nonzero(np.bincount(assessment.main.rows)))


def which_rows(assessment: Assessment) -> Message:
    n = _n_rows(assessment)
    if assessment.folds:
        return counted("{n} row in cross-validation", "{n} rows in cross-validation", n)
    if assessment.is_held_out:
        return counted("{n} held-out row", "{n} held-out rows", n)
    return counted("{n} training row", "{n} training rows", n)


def confusion_counts(assessment: Assessment) -> Ints:
    rows, prediction = assessment.main
    return scores.confusion(assessment.problem.y[rows], prediction.values, assessment.problem.n_classes)


def class_scores(assessment: Assessment) -> pd.DataFrame:
    counts = confusion_counts(assessment)
    named = dict(zip(("precision", "recall", "f1"), scores.per_class(counts), strict=True))
    return pd.DataFrame({"class": assessment.problem.classes, "rows": counts.sum(axis=1), **named})
