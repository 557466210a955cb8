"""A tree's pruning, in settings, words and a picture."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree.pruning_path import Pruned, PruningPath
from workbench.core.arrays import Floats, Ints
from workbench.core.controls import Choice, Slider
from workbench.core.messages import Text, hinted, msg
from workbench.core.numbers import p_clause
from workbench.core.settings import Count, Settings
from workbench.evaluation.training import Fitted
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Figure
from workbench.figures.marks import Rule
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED
from workbench.methods.trees.wording import Wording

AFTERWARDS = ["reduced-error", "cost-complexity", "chi-square", "pessimistic"]
MOST_SIZES_DRAWN = 400


class PruningSettings(Settings):
    pruning: Annotated[
        str,
        Choice(
            msg("Pruning"),
            msg(
                "Validation makes a split only if it helps on a quarter of the training rows, set aside. "
                "The others grow the whole tree and then cut it back."
            ),
            {
                "none": msg("None"),
                "validation": msg("Validation"),
                "reduced-error": msg("Reduced error"),
                "cost-complexity": msg("Cost-complexity"),
                "chi-square": msg("χ² test"),
                "pessimistic": msg("Pessimistic"),
            },
        ),
    ] = "none"
    ccp_alpha: Annotated[
        float | None,
        Field(ge=0),
        Slider(
            msg("Price per leaf α"),
            msg("The impurity that a leaf must remove. By default it is cross-validated within the training rows."),
            0.0001,
            1,
            log=True,
            when={"pruning": ["cost-complexity"]},
        ),
    ] = None
    significance: Annotated[
        float,
        Field(gt=0, lt=1),
        Slider(
            msg("Significance"),
            msg("A split stays if its p, or that of a split below it, is less than this."),
            0.0001,
            0.5,
            log=True,
            when={"pruning": ["chi-square"]},
        ),
    ] = 0.05
    confidence_factor: Annotated[
        float,
        Field(gt=0, le=0.5),
        Slider(
            msg("Confidence factor"),
            msg("Smaller values expect more errors than were seen, and so prune more."),
            0.001,
            0.5,
            log=True,
            when={"pruning": ["pessimistic"]},
        ),
    ] = 0.25
    pruned_leaves: Annotated[
        Count | None,
        Slider(
            msg("Prune to"),
            msg("Go along the pruning path to this many leaves, in place of where the method would stop."),
            1,
            200,
            log=True,
            when={"pruning": AFTERWARDS},
        ),
    ] = None


def pruning_caption(fitted: Fitted, method: str) -> Text:
    model: Pruned = fitted.model
    if not model.place:
        return msg("every split is worth keeping")
    node = int(model.path.order[model.place - 1])
    test, strength = Wording(fitted._replace(model=model.path.grown)).test(node), model.path.strengths[node]
    if method == "cost-complexity":
        return msg("prune {test} at α = {alpha:.3g}", test=test, alpha=strength)
    if method == "chi-square":
        return msg("prune {test}, {p}", test=test, p=p_clause(-strength))
    return msg("prune {test}, which saves {error:.3g} error a leaf", test=test, error=strength)


def path_table(fitted: Fitted, path: PruningPath, grown_on: Examples, test: Ints) -> pd.DataFrame:
    """From the grown tree to its root: each size's error, and the strength of the split whose removal led to it."""
    training, problem = fitted.training, fitted.training.problem
    columns = {"leaves": path.leaves, "strength": np.append(np.nan, path.strengths[path.order])}
    columns["train_error"] = path.errors(grown_on)
    if (judged := getattr(fitted.model, "judged", None)) is not None:
        columns["pruning_error"] = judged
    if len(test):
        X, y = training.preparation.apply(problem.X[test]), training.targets(test)
        columns["test_error"] = path.errors(Examples(X, y, np.ones(len(y)), problem.n_classes))
    return pd.DataFrame(columns)


def error_by_size(table: pd.DataFrame, leaves: int, method: str, label: Text) -> Figure:
    places = np.unique(np.round(np.geomspace(1, len(table), MOST_SIZES_DRAWN)).astype(int))
    shown = table.iloc[len(table) - places]
    judges = msg("cross-validated") if method == "cost-complexity" else msg("set aside")
    parts = {"train_error": (msg("training"), MUTED), "pruning_error": (judges, DANGER)}
    parts["test_error"] = msg("held out"), ACCENT
    series = [Series(name, shown[key].to_numpy(), colour) for key, (name, colour) in parts.items() if key in shown]
    x: Floats = np.log10(shown["leaves"].to_numpy())
    figure = curves(x, series, msg("leaves"), label, dotted=len(x) <= 30)

    def cut_at(place: float) -> dict[str, Any]:
        way = method if method in AFTERWARDS else "cost-complexity"
        return {"pruning": way, "pruned_leaves": max(round(10**place), 1)}

    return replace(
        figure,
        marks=[*figure.marks, Rule("size", np.log10(leaves), INK, dashed=False, label=f"{leaves:,}", on_drag=cut_at)],
        x=figure.x._replace(log=True),
        caption=hinted("", msg("Drag the line to prune more or less.")),
    )
