"""Multilayer perceptron."""

from functools import partial
from itertools import pairwise

import pandas as pd

from workbench.algorithms.estimator import Examples
from workbench.algorithms.network.estimators import Mlp
from workbench.core.messages import msg
from workbench.core.steps import Moment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure
from workbench.figures.view import Choices, Panel, Tab
from workbench.methods.networks.settings import NetworkSettings
from workbench.methods.networks.trained import Trained, require_few_weights
from workbench.methods.networks.units import unit_surfaces
from workbench.methods.networks.wiring import wiring
from workbench.methods.supervised.settings import SupervisedSettings


class NeuralNetwork(Trained[NetworkSettings]):
    Settings = NetworkSettings
    live_widths = (1, 1)

    @staticmethod
    def estimator(settings: NetworkSettings, preparation: Preparation, examples: Examples) -> Mlp:
        sizes = [examples.X.shape[1], *settings.hidden_layer_sizes, max(examples.n_classes, 1)]
        require_few_weights(sum((before + 1) * units for before, units in pairwise(sizes)), "hidden_layer_sizes")
        return Mlp(**settings.model_dump(exclude=set(SupervisedSettings.model_fields)), random_state=settings.seed)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        inputs, outputs = self._ends(fitted)
        names = [inputs, *([str(unit + 1) for unit in range(n)] for n in self.settings.hidden_layer_sizes), outputs]
        parts = [
            pd.MultiIndex.from_product([[layer], after, [*before, "bias"]], names=["layer", "unit", "input"])
            .to_frame(index=False)
            .assign(weight=weights.ravel().astype(float))
            for layer, (weights, (before, after)) in enumerate(
                zip(fitted.model.layers, pairwise(names), strict=True), 1
            )
        ]
        return {"weights": pd.concat(parts, ignore_index=True)}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [
            boundary,
            Panel("weights", msg("Weights"), lambda _: wiring(fitted.model, *self._ends(fitted))),
            self.loss_panel(fitted, moment),
        ]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        if not self.settings.hidden_layer_sizes:
            return []
        return [Tab("units", msg("Units"), [Panel("units", msg("Hidden units"), partial(self._units, fitted))])]

    def _units(self, fitted: Fitted, choices: Choices) -> Figure:
        return unit_surfaces(fitted, self.boundary.space.plane(choices))

    def _ends(self, fitted: Fitted) -> tuple[list[str], list[str]]:
        """The names of the inputs and of the outputs. Two classes share one output, the log odds of the second."""
        labels = [self.problem.labels[code] for code in fitted.training.classes] or [self.problem.target]
        return fitted.training.preparation.names, labels if len(labels) > 2 else labels[-1:]
