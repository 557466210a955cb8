"""Post hoc comparisons in a factorial design: Tukey's test of each term's estimated marginal means."""

from dataclasses import replace
from itertools import product
from math import prod

import numpy as np
import pandas as pd

from workbench.algorithms.statistics.factorial import Design, Term
from workbench.core.messages import msg
from workbench.figures.figure import Figure, Picker
from workbench.figures.view import Choices, Panel, Sheet, Tab
from workbench.methods.hypothesis.cells import Cells
from workbench.methods.hypothesis.post_hoc import MOST_GROUPS, Pairs, studentized
from workbench.methods.hypothesis.runner import Outcome, Report

MOST_CROSSED = 50


def followed_up(outcome: Outcome, data: Cells, design: Design, is_robust: bool, confidence: float) -> Outcome:
    """With the table `post_hoc` and its tab, for the main effects and the interactions of two factors."""
    found, too_large, notes = dict[str, tuple[list[str], Pairs]](), [], list(outcome.notes)
    for term in (term for term in design.terms if len(term) in (1, 2)):
        name, levels = ":".join(data.factors[factor] for factor in term), [data.names[factor] for factor in term]
        if prod(map(len, levels)) > (MOST_GROUPS if len(term) == 1 else MOST_CROSSED):
            too_large.append(name)
        elif np.isfinite((pairs := _compared(design, term, is_robust, confidence)).columns["p"]).any():
            found[name] = list(map(" · ".join, product(*levels))), pairs
    if too_large:
        notes.append(msg("There are too many pairs to compare in {terms}.", terms=too_large))
    if not found:
        return replace(outcome, notes=notes)
    frames = {name: pairs.frame(labels).dropna(subset="difference") for name, (labels, pairs) in found.items()}

    def chosen(choices: Choices) -> str:
        return choices["compared"] if choices.get("compared") in found else next(iter(found))

    def figure(choices: Choices) -> Figure:
        labels, pairs = found[term := chosen(choices)]
        picker = Picker("compared", msg("Term"), {name: name for name in found}, term)
        return replace(pairs.figure(labels, 1 - confidence), pickers=[picker])

    def sheet(choices: Choices) -> Sheet:
        caption = msg("Means are averaged over the other factors. The intervals and p allow for this term's pairs.")
        return Sheet(frames[chosen(choices)].drop(columns="df"), caption)

    title, whole = msg("Tukey's test"), pd.concat(frames, names=["term"]).reset_index(0).reset_index(drop=True)
    panels = [Panel("pairs", msg("Pairs"), figure), Panel("post_hoc", title, sheet)]
    tab = Tab("post_hoc", msg("Post hoc"), panels, (4, 3), "stacked")
    tables = {**outcome.tables, "post_hoc": Report(title, Sheet(whole), True)}
    return replace(outcome, tables=tables, tabs=[*outcome.tabs, tab], notes=notes)


def _compared(design: Design, term: Term, is_robust: bool, confidence: float) -> Pairs:
    means, covariance = design.marginal_means(term, is_robust)
    first, second = np.triu_indices(len(means), 1)
    errors = np.sqrt(covariance[first, first] + covariance[second, second] - 2 * covariance[first, second])
    df = np.full(len(first), float(design.df_error))
    return studentized(msg("Tukey's test"), means, errors, df, np.sqrt(design.variance), confidence)
