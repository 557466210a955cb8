"""A supervised model's scores, in words, numbers, tables and pictures."""

from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arrays import Ints
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_number, format_score
from workbench.data.table import Table
from workbench.evaluation import curves, scores
from workbench.evaluation.assessment import Assessment
from workbench.figures import classification, regression
from workbench.figures.classification import ClassCurve
from workbench.figures.figure import Key
from workbench.figures.headings import HEADINGS
from workbench.figures.palette import class_colours
from workbench.figures.view import Choices, Content, Headline, Notice, Panel, Sheet, Tab
from workbench.methods.supervised.mistakes import chosen_cell, rows_of_cell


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
            {"actual": actual, "predicted": predicted, "count": _confusion(assessment).ravel()}
        )
        found["classes"] = _by_class(assessment)
    return found


def notes(assessment: Assessment) -> list[Message]:
    found = []
    if len(assessment.folds) < assessment.plan.n_folds:
        found.append(
            msg("Only {done} of {folds} folds were scored.", done=len(assessment.folds), folds=assessment.plan.n_folds)
        )
    problem, recipe = assessment.problem, assessment.fitted.training.recipe
    if problem.n_classes:
        counts = _confusion(assessment)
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


def tabs(assessment: Assessment, data: Table) -> list[Tab]:
    problem, caption = assessment.problem, msg("On {rows}.", rows=which_rows(assessment))

    def score_sheet(_: object) -> Sheet:
        table = assessment.table()
        return Sheet(table.assign(score=[HEADINGS[name] for name in table["score"]]))

    def errors(draw: Any) -> Any:
        return lambda _: draw(
            problem.y[assessment.main.rows], assessment.main.prediction.values, assessment.main.rows, caption
        )

    score_panel = Panel("scores", msg("Scores"), score_sheet)
    if not problem.n_classes:
        fit = Panel("fit", msg("Predicted against actual"), errors(regression.predicted_against_actual))
        residuals = Panel("residuals", msg("Residuals"), errors(regression.residuals))
        return [Tab("scores", msg("Scores"), [score_panel, residuals, fit], (1, 1), "two then one")]
    matrix = Panel(
        "confusion",
        msg("Confusion matrix"),
        lambda choices: classification.confusion_matrix(
            _confusion(assessment),
            problem.labels,
            msg("{caption} Click a cell for its rows.", caption=caption),
            chosen_cell(assessment, choices),
        ),
    )

    def classes_or_rows(choices: Choices) -> Sheet:
        cell = chosen_cell(assessment, choices)
        return rows_of_cell(assessment, cell, data) if cell else Sheet(_by_class(assessment).astype({"class": str}))

    by_class = Panel("classes", msg("Classes and rows"), classes_or_rows)
    curve_panels = [
        Panel("roc", msg("ROC"), lambda _: _class_curves(assessment, "roc", caption)),
        Panel("precision-recall", msg("Precision and recall"), lambda _: _class_curves(assessment, "precision", "")),
        Panel("calibration", msg("Calibration"), lambda _: _class_curves(assessment, "calibration", "")),
    ]
    if problem.n_classes == 2:
        curve_panels.append(Panel("threshold", msg("Threshold"), lambda _: _threshold(assessment)))
    return [
        Tab("scores", msg("Scores"), [score_panel, by_class, matrix], (2, 1), "two then one"),
        Tab("curves", msg("ROC"), curve_panels),
    ]


def _n_rows(assessment: Assessment) -> int:
    return int(np.count_nonzero(np.bincount(assessment.main.rows)))


def which_rows(assessment: Assessment) -> Message:
    n = _n_rows(assessment)
    if assessment.folds:
        return counted("{n} row in cross-validation", "{n} rows in cross-validation", n)
    if assessment.is_held_out:
        return counted("{n} held-out row", "{n} held-out rows", n)
    return counted("{n} training row", "{n} training rows", n)


def _confusion(assessment: Assessment) -> Ints:
    rows, prediction = assessment.main
    return scores.confusion(assessment.problem.y[rows], prediction.values, assessment.problem.n_classes)


def _by_class(assessment: Assessment) -> pd.DataFrame:
    counts = _confusion(assessment)
    named = dict(zip(("precision", "recall", "f1"), scores.per_class(counts), strict=True))
    return pd.DataFrame({"class": assessment.problem.classes, "rows": counts.sum(axis=1), **named})


def _class_curves(assessment: Assessment, kind: str, caption: Message | str) -> Content:
    """The positive class's curve, or each class's against the rest."""
    problem, (rows, (predicted, probabilities, _)) = assessment.problem, assessment.main
    assert probabilities is not None
    actual, colours, found, point = problem.y[rows], class_colours(problem.n_classes), [], None
    for code in [problem.positive] if problem.n_classes == 2 else range(problem.n_classes):
        is_class, chances, name = actual == code, probabilities[:, code], problem.labels[code]
        if is_class.all() or not is_class.any():
            continue
        if kind == "calibration":
            found.append(ClassCurve(name, colours[code], *curves.calibration(is_class, chances)))
            continue
        swept, called = curves.sweep(is_class, chances), predicted == code
        recall = called[is_class].mean()
        if kind == "roc":
            label = msg("{name} (AUC {area:.3f})", name=name, area=scores.auc(is_class, chances))
            found.append(ClassCurve(label, colours[code], swept.false_positive_rate, swept.recall, swept.thresholds))
            point = called[~is_class].mean(), recall
        else:
            found.append(ClassCurve(name, colours[code], swept.recall, swept.precision, swept.thresholds))
            point = (recall, is_class[called].mean()) if called.any() else (0, swept.precision[0])
    if not found:
        return Notice(msg("The rows scored are all of one class, so there is no curve."))
    labels = {
        "roc": (msg("false positive rate"), msg("true positive rate")),
        "precision": (msg("recall"), msg("precision")),
        "calibration": (msg("predicted probability"), msg("observed share")),
    }[kind]
    point = point if problem.n_classes == 2 else None
    return classification.class_curves(found, labels, caption, kind != "precision", point, kind == "calibration")


def _threshold(assessment: Assessment) -> Content:
    problem, (rows, (_, probabilities, _)) = assessment.problem, assessment.main
    assert probabilities is not None
    keys, threshold = list(map(Key, problem.labels, class_colours(2))), assessment.fitted.training.recipe.threshold
    chances, label = probabilities[:, problem.positive], problem.labels[problem.positive]
    return classification.threshold_histogram(
        chances, problem.y[rows], keys, label, 0.5 if threshold is None else threshold
    )
