"""Pictures of one round of gradient boosting."""

from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.evaluation.training import Fitted
from workbench.figures.charts import jitter, segments
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Figure, Key, Picker, axis_of, axis_over
from workbench.figures.marks import MOST_DRAWN_SINGLY, Curve, Field, Line, Mark, Points, Rule, Surface
from workbench.figures.palette import ACCENT, INK, class_colours
from workbench.figures.view import Choices
from workbench.methods.plane import Plane
from workbench.methods.supervised.boundary import Boundary
from workbench.methods.trees.pictures import selected_region, tree_diagram

_GREY = "#808894"


class Round:
    """The newest round; with three or more classes, its tree for the class that the viewer chose."""

    def __init__(self, fitted: Fitted, boundary: Boundary, choices: Choices) -> None:
        self.fitted, self.boundary, self.choices = fitted, boundary, choices
        trees, classes = fitted.model.trees[fitted.model.n_rounds - 1], fitted.training.classes
        keys = [boundary.legend[code] for code in classes]
        self.score = choices["score"] if choices.get("score") in range(len(trees)) else 0
        self.tree = fitted._replace(model=trees[self.score])
        self.pickers = []
        if len(trees) > 1:
            self.pickers = [Picker("score", msg("class"), dict(enumerate(key.label for key in keys)), self.score)]
            keys = [Key(msg("the rest"), _GREY), keys[self.score]]
        self.signs = keys or list(map(Key, (msg("lower"), msg("higher")), class_colours(2)))
        """What a negative and a positive value lead towards."""

    def diagram(self, levels: int | None = None) -> Diagram:
        """It starts folded below these `levels` of splits."""
        tree = self.tree.model
        folded = np.flatnonzero(tree.is_split & (tree.nodes["depth"][: tree.n_nodes] == levels)).tolist()
        diagram = tree_diagram(self.tree, self.boundary, {"folded": folded, **self.choices}, self.signs)
        return replace(diagram, legend=(), caption="", pickers=self.pickers)

    def region(self, plane: Plane) -> tuple[list[Mark], list[Key]]:
        return selected_region(self.tree, self.boundary, plane, self.choices)

    def residuals(self) -> Figure:
        """Against the feature that the tree splits first, with a stroke at the mean of each leaf."""
        model, tree, training = self.fitted.model, self.tree.model, self.fitted.training
        examples = training.examples
        if len(examples.y) > MOST_DRAWN_SINGLY:
            examples = examples.subset(np.random.default_rng(0).choice(len(examples.y), MOST_DRAWN_SINGLY, False))
        column = int(tree.nodes["feature"][0]) if tree.n_nodes > 1 else 0
        name, levels, _ = training.problem.features[column]
        x = examples.X[:, column] + (jitter(len(examples.y), 0.33) if levels else 0)
        left = model.residuals(examples.X, examples.y, model.n_rounds - 1)[:, self.score]
        leaves = np.unique(tree.apply(examples.X), return_inverse=True)[1]
        means = np.bincount(leaves, left) / np.bincount(leaves)
        starts, ends = np.full((2, len(means)), np.nan)
        np.fmin.at(starts, leaves, x)
        np.fmax.at(ends, leaves, x)
        colours = [self.boundary.colours[code] for code in training.classes]
        marks = [
            Rule("zero", 0, vertical=False),
            Points("rows", x, left, colours or [ACCENT], examples.y if colours else None, size=5),
            Line("leaves", segments(starts, ends), segments(means, means), INK),
        ]
        first = model.residuals(examples.X, examples.y, 0)[:, self.score]  # a fixed axis lets them be seen to shrink
        return Figure(
            marks,
            axis_of(name, levels) if levels else axis_over(name, x),
            axis_over(self._residual_label(), first, left, 0),
            legend=[*(self.boundary.legend if colours else ()), Key(msg("mean of a leaf"), INK, "line")],
            pickers=self.pickers,
        )

    def addition(self) -> Figure:
        plane, tree = self.boundary.space.plane(self.choices), self.tree.model
        values = tree.node_predictions().values
        reach = float(np.abs(values).max()) or 1.0

        def added(x: Floats, y: Floats) -> Floats:
            return values[tree.apply(self.fitted.training.preparation.apply(plane.lift(x, y)))]

        def field(x: Floats, y: Floats) -> Field:
            return Field(((amounts := added(x, y)) > 0).astype(int), np.abs(amounts) / reach)

        if plane.shows_target:
            marks: list[Mark] = [Rule("zero", 0, vertical=False), Curve("added", lambda x: added(x, x), INK)]
            return replace(plane.figure(marks), y=axis_over(msg("change in the prediction"), -reach, reach))
        surface = Surface("added", field, [key.colour for key in self.signs], cost=len(plane.base))
        rows = replace(self.boundary.points(plane, "training", self.boundary.train, colour="edge"), size=4)
        legend = [key._replace(symbol="box") for key in self.signs]
        if self.boundary.problem.n_classes:
            legend = [key._replace(label=msg("towards {name}", name=key.label)) for key in legend]
        return plane.figure([surface, rows], legend=legend)

    def _residual_label(self) -> Text:
        if not self.boundary.problem.n_classes:
            return msg("residual")
        return msg("is “{label}”, less its probability", label=self.signs[1].label)
