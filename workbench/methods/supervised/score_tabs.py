"""A supervised model's scores as pictures."""

from dataclasses import replace
from functools import partial
from typing import Any

from workbench.core.messages import Message, Text, hinted, msg
from workbench.data.table import Table
from workbench.evaluation import curves, scores
from workbench.evaluation.assessment import Assessment
from workbench.figures import classification, regression
from workbench.figures.classification import ClassCurve
from workbench.figures.figure import Figure, Key, Picker
from workbench.figures.headings import HEADINGS
from workbench.figures.palette import class_colours
from workbench.figures.view import Choices, Content, Notice, Panel, Sheet, Tab
from workbench.methods.supervised.mistakes import chosen_cell, rows_of_cell
from workbench.methods.supervised.report import class_scores, confusion_counts, which_rows


def score_tabs(assessment: Assessment, data: Table) -> list[Tab]:
    problem, caption = assessment.problem, msg("On {rows}.", rows=which_rows(assessment))

    def score_sheet(choices: Choices) -> Content:
        if cell := chosen_cell(assessment, choices):
            return rows_of_cell(assessment, cell, data)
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

    def confusion(cell: tuple[int, int] | None, caption: Text) -> Content:
        return classification.confusion_matrix(confusion_counts(assessment), problem.labels, caption, cell)

    hint = hinted(caption, msg("Click a cell for its rows."))
    matrix = Panel(
        "confusion", msg("Confusion matrix"), lambda choices: confusion(chosen_cell(assessment, choices), hint)
    )
    by_class = Panel("classes", msg("By class"), lambda _: Sheet(class_scores(assessment).astype({"class": str})))
    is_binary = problem.n_classes == 2  # its four panels have little height to spare for words

    def precision(_: Choices) -> Content:
        content = _class_curves(assessment, "precision", "")
        return replace(content, legend=()) if is_binary and isinstance(content, Figure) else content

    curve_panels = [
        Panel("roc", msg("ROC"), lambda _: _class_curves(assessment, "roc", "" if is_binary else caption)),
        Panel("precision-recall", msg("Precision and recall"), precision),
        Panel("calibration", msg("Calibration"), partial(_calibration, assessment)),
    ]
    if is_binary:  # to be watched while the threshold moves
        curve_panels.append(
            Panel("calls", matrix.title, lambda choices: confusion(chosen_cell(assessment, choices), ""))
        )
    widths = (2, 1) if problem.n_classes <= 5 else (6, 5)  # so that the counts fit their cells
    return [
        Tab("scores", msg("Scores"), [score_panel, by_class, matrix], widths, "two then one"),
        Tab("curves", msg("ROC"), curve_panels),
    ]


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


def _calibration(assessment: Assessment, choices: Choices) -> Content:
    """With two classes, the viewer may have their probabilities' histograms instead."""
    shown = choices.get("probabilities", "curve") if assessment.problem.n_classes == 2 else None
    content = _threshold(assessment) if shown == "histogram" else _class_curves(assessment, "calibration", "")
    if shown is None or not isinstance(content, Figure):
        return content
    options = {"curve": msg("Curve"), "histogram": msg("Histogram")}
    legend = content.legend if shown == "histogram" else []
    return replace(content, pickers=[Picker("probabilities", msg("Show"), options, shown)], legend=legend)


def _threshold(assessment: Assessment) -> Content:
    problem, (rows, (_, probabilities, _)) = assessment.problem, assessment.main
    assert probabilities is not None
    keys, threshold = list(map(Key, problem.labels, class_colours(2))), assessment.fitted.training.recipe.threshold
    chances, label = probabilities[:, problem.positive], problem.labels[problem.positive]
    return classification.threshold_histogram(
        chances, problem.y[rows], keys, label, 0.5 if threshold is None else threshold
    )
