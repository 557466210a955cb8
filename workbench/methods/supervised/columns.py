"""From a table and settings to a supervised problem and its validation plan."""

from collections.abc import Collection
from typing import TypeVar

import numpy as np

from workbench.core.controls import Role
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import Message, counted, msg
from workbench.data.column import Column, Kind
from workbench.data.table import Table
from workbench.evaluation import duplicates, splits
from workbench.evaluation.augmentation import marking
from workbench.evaluation.augmentation.settings import Augmentation
from workbench.evaluation.augmentation.variants import suited
from workbench.evaluation.features import Feature, matrix, word_columns
from workbench.evaluation.media import Media
from workbench.evaluation.problem import Problem
from workbench.evaluation.texts import Texts
from workbench.methods.columns import choose_features, omissions, usable_rows, words_in
from workbench.methods.files import choose_media, file_columns
from workbench.methods.supervised.settings import ProblemSettings

OwnSettings = TypeVar("OwnSettings", bound=ProblemSettings)

MOST_CLASSES = 100
USUAL_WORDS = 1000
TARGET_NAMES = {"target", "label", "class", "outcome", "response", "类别", "标签"}


def pose(table: Table, settings: ProblemSettings, missing: str, regresses: bool) -> tuple[Problem, list[Message]]:
    notes = []
    if settings.target is None:
        target = _likely_target(table, settings, regresses)
        notes.append(msg("“{name}” was taken as the target.", name=target.name))
    else:
        target = table.column(settings.target, "target")
    classifies = _classifies(target, settings, regresses)
    reserved = [target.name, settings.fold_groups, *marking.COLUMNS]
    media = choose_media(table, settings.media, settings.image_size)
    features, texts, left_out = _features(table, settings, reserved, media, drops_gaps=missing == "drop")
    known = target.codes >= 0 if classifies else ~np.isnan(target.numbers)
    if n := int((~known).sum()):
        notes.append(
            counted(
                "{n} row with no “{name}” was left out.",
                "{n} rows with no “{name}” were left out.",
                n,
                name=target.name,
            )
        )
    notes, known = notes + marking.left_out(table), known & ~marking.is_variant(table)
    if media:
        notes, known = notes + media.unreadable(known), known & media.is_readable
    rows, gaps = usable_rows(table, features, missing, known)
    y, classes = target.codes[rows] if classifies else target.numbers[rows], []
    if len(rows) < 2 or y.min() == y.max():
        raise InputError(
            msg("“{name}” does not vary in the usable rows. Choose another target.", name=target.name), "target"
        )
    if classifies:
        occurs = np.bincount(y) > 0
        y, classes = (np.cumsum(occurs) - 1)[y], [target.levels[code] for code in np.flatnonzero(occurs)]
    positive = _positive([str(value) for value in classes], settings.positive)
    X = matrix(table, features, rows)
    if media:
        X, features = media.beside(X, rows), features + media.features
    problem = Problem(features, X, target.name, y, classes, positive, rows, texts, media)
    problem, repeats = duplicates.settled(table, problem, settings.duplicates)
    return problem, notes + left_out + gaps + repeats + _variant_notes(settings, problem)


def _variant_notes(settings: ProblemSettings, problem: Problem) -> list[Message]:
    if settings.augment is None:
        return []
    chosen = suited(Augmentation(**settings.augment), problem)
    note = counted(
        "Each training row was given {n} variant.", "Each training row was given {n} variants.", chosen.copies
    )
    if idle := [name for name in settings.augment if name not in chosen.applicable()]:
        return [note, msg("These are for another kind of data, and have no effect: {names}.", names=idle)]
    return [note]


def input_notes(problem: Problem) -> list[Message]:
    """How texts and files became features."""
    notes = [
        msg("“{name}” is used as text: the {count} words in the most training rows.", name=name, count=len(words))
        for name, words in word_columns(problem.features).items()
    ]
    return [*notes, problem.media.description] if problem.media else notes


def unused_prose(table: Table, taken: Collection[str | None]) -> list[str]:
    """The columns of free text whose words could be features."""
    worded = (c for c in table if not c.is_numeric or c.declared)  # `taken` may be a list of thousands
    return [c.name for c in worded if c.name not in taken and c.kind in (Kind.TEXT, Kind.ID) and c.is_prose]


def filled(settings: OwnSettings, problem: Problem) -> OwnSettings:
    """With the columns and the task that were chosen."""
    if settings.augment is not None:
        settings = settings.filled(augment=suited(Augmentation(**settings.augment), problem).applicable())
    return settings.filled(
        target=problem.target,
        features=[feature.name for feature in problem.whole_columns],
        text=list(problem.texts.corpora) if problem.texts else [],
        media=[problem.media.column.name] if problem.media else settings.media,
        max_words=problem.texts.max_words if problem.texts else None,
        task="classification" if problem.n_classes else "regression",
        positive=problem.labels[problem.positive] if problem.n_classes else None,
    )


def plan(table: Table, problem: Problem, settings: ProblemSettings) -> splits.Plan:
    if settings.validation != "k-fold" and (settings.fold_groups or settings.time_order):
        raise InputError(msg("Groups and time order apply to folds. Set validation to k-fold."), "validation")
    match settings.validation:
        case "holdout" | "three-way":
            return splits.hold_out(problem, settings.validation, settings.seed)
        case "k-fold" if settings.time_order:
            if settings.fold_groups:
                raise InputError(
                    msg("Folds can keep groups together or follow time, not both. Choose one."), "time_order"
                )
            return splits.in_time_order(problem, settings.folds)
        case "k-fold":
            name = settings.fold_groups
            groups = None if name is None else table.column(name, "fold_groups").codes[problem.positions]
            if groups is not None and (groups < 0).any():
                raise InputError(
                    msg("“{name}” has gaps, so some rows have no group. Fill them in.", name=name), "fold_groups"
                )
            return splits.k_fold(problem, settings.folds, settings.repeats, settings.seed, groups)
        case "leave-one-out":
            return splits.leave_one_out(problem)
    return splits.no_validation(problem)


def _features(
    table: Table, settings: ProblemSettings, reserved: list[str | None], media: Media | None, drops_gaps: bool
) -> tuple[list[Feature], Texts | None, list[Message]]:
    files = file_columns(table, media)

    def others(text: list[str], optional: bool) -> tuple[list[Feature], list[Message]]:
        named, taken = settings.features, [*reserved, *text, *files]
        return choose_features(table, named, settings.categorical, taken, drops_gaps=drops_gaps, optional=optional)

    names = list(dict.fromkeys(settings.text))
    prose = [name for name in unused_prose(table, reserved) if settings.features is None or name in settings.features]
    if prose and not names and not media and not others([], optional=True)[0]:
        names = prose
    if taken := [name for name in names if name in reserved]:
        raise InputError(msg("“{name}” already has another role. Choose another column.", name=taken[0]), "text")
    features, notes = others(names, optional=bool(names or media))
    if not settings.reads_every_feature:
        notes = omissions({}, [table.columns[feature.name] for feature in features])
    if not names:
        return features, None, notes
    corpora = {name: words_in(table, name, settings.needs_words) for name in names}
    written = {name: table.columns[name] for name in names}
    return features, Texts(corpora, settings.weighting, settings.max_words or USUAL_WORDS, columns=written), notes


def _likely_target(table: Table, settings: ProblemSettings, regresses: bool) -> Column:
    """A column named like one; else the last, if it holds classes; else the first that does; else the last number."""
    taken = {*(settings.features or ()), *settings.text, settings.fold_groups, *marking.COLUMNS}
    usable = [
        c for c in table.suiting(Role.VARIABLE) if c.variety > 1 and c.name not in taken and c.kind is not Kind.DATE
    ]
    if settings.task == "regression":
        usable = [column for column in usable if column.is_numeric]
    elif settings.task == "classification" or not regresses:
        usable = [column for column in usable if column.looks_like_labels]
    if not usable:
        message = msg("No column can be the target. It needs a few classes, or numbers, that vary.")
        raise InputError(
            message if regresses else msg("This method needs a column of classes as its target."), "target"
        )
    named = [column for column in usable if column.name.casefold() in TARGET_NAMES]
    labels = [c for c in usable if not c.n_missing and (c.is_category or c.variety == 2) and c.variety <= MOST_CLASSES]
    labels = [] if settings.task == "regression" else labels
    return (named or ([usable[-1]] if usable[-1] in labels else labels) or usable[::-1])[0]


def _classifies(target: Column, settings: ProblemSettings, regresses: bool) -> bool:
    name = target.name
    if target.is_time and name not in settings.categorical:
        raise InputError(
            msg("“{name}” holds dates or times. Choose a column of numbers or classes.", name=name), "target"
        )
    if settings.task == "regression":
        if not regresses:
            raise InputError(msg("This method predicts classes only. Set the task to classification."), "task")
        if not target.has_numbers:
            raise InputError(
                msg("“{name}” is not numeric, so it cannot be regressed on. Classify it.", name=name), "task"
            )
        return False
    is_measured = target.has_numbers and not target.looks_like_labels and name not in settings.categorical
    if settings.task == "auto" and is_measured and regresses:
        return False
    if is_measured and settings.task == "auto" and 10 < target.variety <= MOST_CLASSES:
        message = msg(
            "“{name}” looks like a measurement. To use it as classes, set the task to classification.", name=name
        )
        raise InputError(message, "task")
    if target.variety > MOST_CLASSES or target.kind is Kind.ID:
        message = msg("“{name}” has too many different values to be classes. Choose another target.", name=name)
        raise InputError(message, "target")
    return True


def _positive(labels: list[str], named: str | None) -> int:
    if named is None or not labels:
        return len(labels) - 1
    if named not in labels:
        raise InputError(
            msg("There is no class “{name}”. {remedy}", name=named, remedy=suggestion(named, labels)), "positive"
        )
    return labels.index(named)
