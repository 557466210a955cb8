"""A recurrent network on one sequence, with a line for each step, from the top down."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.deep.designs import PADDING, UNKNOWN
from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg, sentences
from workbench.data.table import Table
from workbench.evaluation.tokens import Tokens
from workbench.figures.figure import Axis, Figure, Key, TextBox, axis_of, axis_over
from workbench.figures.marks import Boxes, Image
from workbench.figures.palette import ACCENT, class_colours, rgb
from workbench.figures.view import Choices
from workbench.methods.deep.examples import Shown
from workbench.methods.networks.wiring import NEGATIVE, POSITIVE

FEWEST_LINES, PLEASANT_LENGTH, LONGEST_NAME, FAINTEST = 8, 14, 18, 0.002


class Unrolled(NamedTuple):
    names: list[Text]
    states: Floats
    """(steps, units)."""
    caption: Text
    boxes: list[TextBox]

    @property
    def axis(self) -> Axis:
        axis = axis_of("", self.names[::-1])
        return axis._replace(low=min(axis.low, axis.high - FEWEST_LINES))


def predictions(shown: Shown, choices: Choices) -> Figure:
    """What the network would answer if the sequence ended at each step."""
    fitted, problem, found = shown.assessment.fitted, shown.assessment.problem, _unrolled(shown, choices)
    plan, names, up = fitted.model.plan, found.names, np.arange(len(found.names))[::-1]
    weights = plan.design.named(fitted.model.theta)
    answers = plan.answers((found.states.astype(float) @ weights["output"] + weights["output bias"]).T)
    if not problem.n_classes:
        values = answers[:, 0]
        extents = np.column_stack([np.full(len(up), plan.centre), values, up - 0.4, up + 0.4])
        extents[:, :2].sort()
        bars = Boxes(
            "bars",
            extents,
            [ACCENT] * len(up),
            describe=lambda i: msg("{name}: {value}", name=names[i], value=values[i]),
        )
        x = axis_over(problem.target, values, plan.centre - plan.scale, plan.centre + plan.scale)
        return Figure([bars], x, found.axis, caption=found.caption, pickers=found.boxes)
    chances = fitted.in_problems_terms(Prediction(answers.argmax(axis=1), answers)).probabilities
    assert chances is not None
    steps, codes = np.nonzero(chances > FAINTEST)
    shares, ends, colours = (
        chances[steps, codes],
        chances.cumsum(axis=1)[steps, codes],
        class_colours(problem.n_classes),
    )

    def describe(i: int) -> Text:
        return msg(
            "after {step}: {label}, {share:.1%}", step=names[steps[i]], label=problem.labels[codes[i]], share=shares[i]
        )

    extents = np.column_stack([ends - shares, ends, up[steps] - 0.4, up[steps] + 0.4])
    bars = Boxes("bars", extents, [colours[code] for code in codes], describe=describe)
    legend = [Key(label, colour, "box") for label, colour in zip(problem.labels, colours, strict=True)]
    x = Axis(msg("probability"), 0, 1)
    return Figure([bars], x, found.axis, legend=legend, caption=found.caption, pickers=found.boxes)


def states(shown: Shown, choices: Choices) -> Figure:
    found = _unrolled(shown, choices)
    (n_steps, n_units), values = found.states.shape, found.states[..., None]
    colours = np.where(values > 0, (*rgb(POSITIVE)[::-1], 255), (*rgb(NEGATIVE)[::-1], 255))
    pixels = (colours * np.minimum(np.abs(values), 1)).astype(np.uint8)
    return Figure(
        [Image("states", pixels, (0.5, n_units + 0.5, -0.5, n_steps - 0.5), smooth=False)],
        Axis(msg("unit"), 0.5, n_units + 0.5),
        found.axis,
        legend=[Key(msg("positive"), POSITIVE, "box"), Key(msg("negative"), NEGATIVE, "box")],
        caption=msg("All that the network remembers after each step."),
    )


def _unrolled(shown: Shown, choices: Choices) -> Unrolled:
    problem, network = shown.assessment.problem, shown.assessment.fitted.model
    if not isinstance(tokens := problem.texts, Tokens):
        row, box = shown.chosen(choices, shown.unseen[0])
        there = np.flatnonzero(~np.isnan(problem.X[row][network.plan.order]).all(axis=1))
        names = [f.name for f in problem.whole_columns] or list(map(str, range(1, len(network.plan.order) + 1)))
        hidden = network.plan.inside(network.theta, problem.X[row])[0][: there.max(initial=0) + 1]
        return Unrolled(list(names[: len(hidden)]), hidden, shown.verdict(row), [box])
    lengths = tokens.sequences.lengths[problem.positions[shown.unseen]]
    best = np.lexsort((np.abs(lengths - PLEASANT_LENGTH), problem.y[shown.unseen] != problem.positive))[0]
    row, box = shown.chosen(choices, shown.unseen[best])
    codes, words, caption = problem.X[row], tokens.sequences.row(problem.positions[row]), shown.verdict(row)
    if (text := choices.get("text", "")).strip():
        typed = tokens.of(Table(pd.DataFrame({tokens.name: [text]})))
        codes, words, caption = typed.beside(np.empty((1, 0)), np.zeros(1, int))[0], typed.sequences.row(0), ""
    pairs = [(word[:LONGEST_NAME], code) for word, code in zip(words, codes, strict=False) if code != PADDING]
    steps: list[Text] = [f"({word})" if code == UNKNOWN else word for word, code in pairs] or [msg("(empty)")]
    if (codes == UNKNOWN).any():
        caption = sentences(caption, msg("Tokens in brackets are unknown to it."))
    boxes = [box, TextBox("text", msg("Text"), text, msg("Type your own"), is_wide=True)]
    return Unrolled(steps, network.plan.inside(network.theta, codes)[0][: len(steps)], caption, boxes)
