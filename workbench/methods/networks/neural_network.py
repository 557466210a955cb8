"""Multilayer perceptron."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import entr

from workbench.algorithms.estimator import Examples
from workbench.algorithms.network.estimators import Mlp
from workbench.algorithms.network.model import Network, Sample, Status
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.request import Offer
from workbench.core.steps import Moment, Step
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.charts import MOST_TRACE_POINTS, Series, curves
from workbench.figures.figure import Figure, axis_over
from workbench.figures.marks import Rule
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED
from workbench.figures.view import Choices, Panel, Tab
from workbench.methods.networks.settings import NetworkSettings
from workbench.methods.networks.units import unit_surfaces
from workbench.methods.networks.wiring import wiring
from workbench.methods.supervised.runner import Findings, Supervised
from workbench.methods.supervised.settings import SupervisedSettings

MOST_WEIGHTS = 10_000_000
ROWS_WATCHED = 2000
_LOSSES = {
    "training": (msg("training"), MUTED),
    "stopping": (msg("set aside"), DANGER),
    "held out": (msg("held out"), ACCENT),
}


class NeuralNetwork(Supervised[NetworkSettings]):
    Settings = NetworkSettings
    live_widths = (1, 1)

    @staticmethod
    def estimator(settings: NetworkSettings, preparation: Preparation, examples: Examples) -> Mlp:
        sizes = [examples.X.shape[1], *settings.hidden_layer_sizes, max(examples.n_classes, 1)]
        if (n_weights := sum((before + 1) * units for before, units in pairwise(sizes))) > MOST_WEIGHTS:
            raise InputError(
                msg(
                    "This network has {n} weights, and {most} is the most. Use fewer units.",
                    n=n_weights,
                    most=MOST_WEIGHTS,
                ),
                "hidden_layer_sizes",
            )
        return Mlp(**settings.model_dump(exclude=set(SupervisedSettings.model_fields)), random_state=settings.seed)

    def steps(self) -> Iterator[Step]:
        """Each epoch is also measured on held-out rows, here, where the fit cannot see it."""
        watched = None
        for step in super().steps():
            if step.scalars and len(self.plan.test):
                network = step.state.fitted.model
                watched = watched or self._watched(step.state.fitted)
                loss = _shown(network, network.plan.loss(network.theta, watched))
                step = step._replace(scalars={**step.scalars, "held out": loss})
            yield step

    def record(self, model: Network) -> tuple[Mapping[str, float], int]:
        """A step that only goes back to an earlier epoch adds nothing."""
        if model.status is not Status.RUNNING and (model.stopping_loss is not None or model.status is Status.DIVERGED):
            return {}, 0
        losses = {"training": model.loss, "stopping": model.stopping_loss}
        return {name: _shown(model, loss) for name, loss in losses.items() if loss is not None}, model.theta.nbytes

    def caption(self, fitted: Fitted) -> Text:
        network: Network = fitted.model
        epochs = {"epoch": network.epoch, "last": network.iterations}
        if network.status is Status.DIVERGED:
            return msg("diverged in epoch {last}; back to epoch {epoch}", **epochs)
        if network.status is not Status.RUNNING and network.stopping_loss is not None:
            return msg("stopped at epoch {last}; back to the best, epoch {epoch}", **epochs)
        if not network.epoch:
            return msg("random weights")
        loss = _shown(network, network.loss)
        return msg("epoch {epoch}: {measure} {loss}", epoch=network.epoch, measure=self._measure, loss=loss)

    def findings(self, fitted: Fitted) -> Findings:
        network: Network = fitted.model
        plan = network.plan
        values = {
            "epochs": network.iterations,
            "kept_epoch": network.epoch,
            "n_weights": len(network.theta),
            "n_set_aside": plan.n_set_aside,
            "learning_rate_init": plan.rate,
            "batch_size": plan.batch_size,
        }
        notes, offers = self._diagnosis(fitted)
        if self.settings.early_stopping and not plan.n_set_aside:
            notes.append(msg("There are too few training rows to set any aside, so there is no early stopping."))
        return Findings(values, notes, offers)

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
            Panel("loss", msg("Loss"), lambda _: self._losses(fitted.model, moment)),
        ]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        if not self.settings.hidden_layer_sizes:
            return []
        return [Tab("units", msg("Units"), [Panel("units", msg("Hidden units"), partial(self._units, fitted))])]

    @property
    def _measure(self) -> Message:
        return msg("log loss") if self.problem.n_classes else msg("RMSE")

    def _units(self, fitted: Fitted, choices: Choices) -> Figure:
        return unit_surfaces(fitted, self.boundary.space.plane(choices))

    def _ends(self, fitted: Fitted) -> tuple[list[str], list[str]]:
        """The names of the inputs and of the outputs. Two classes share one output, the log odds of the second."""
        labels = [self.problem.labels[code] for code in fitted.training.classes] or [self.problem.target]
        return fitted.training.preparation.names, labels if len(labels) > 2 else labels[-1:]

    def _watched(self, fitted: Fitted) -> Sample:
        rows, classes = self.plan.test[:: -(-len(self.plan.test) // ROWS_WATCHED)], fitted.training.classes
        X, y = fitted.training.preparation.apply(self.problem.X[rows]), self.problem.y[rows]
        return fitted.model.plan.sample(X, np.searchsorted(classes, y) if len(classes) else y, np.ones(len(y)))

    def _losses(self, network: Network, moment: Moment) -> Figure:
        names = [name for name in _LOSSES if name in moment.trace]
        n = min(len(moment.trace[name]) for name in names)
        epochs = np.unique(np.linspace(0, n - 1, min(n, MOST_TRACE_POINTS)).round().astype(int))
        series = [
            Series(_LOSSES[name][0], np.array([moment.trace[name][epoch] for epoch in epochs]), _LOSSES[name][1])
            for name in names
        ]
        figure = curves(epochs, series, msg("epoch"), self._measure, dotted=n <= 12)
        x = axis_over(msg("epoch"), 0, max(n - 1, 4), margin=0.04)
        return replace(figure, marks=[*figure.marks, Rule("cursor", network.epoch, INK)], x=x)

    def _diagnosis(self, fitted: Fitted) -> tuple[list[Message], list[Offer]]:
        network: Network = fitted.model
        rate, most = network.plan.rate, network.plan.max_iter
        has_failed = (
            network.status is not Status.RUNNING
            and network.iterations > 10
            and network.loss > 0.99 * _guessing_loss(fitted)
        )
        if network.status is Status.DIVERGED:
            note = msg(
                "Training diverged in epoch {last}: at a learning rate of {rate}, each step overshot further than the "
                "one before. The weights are those of epoch {epoch}.",
                last=network.iterations,
                rate=rate,
                epoch=network.epoch,
            )
        elif has_failed:
            note = msg(
                "Even on its training rows it does no better than a guess. A learning rate of {rate} may be "
                "too high, or the features may say nothing about the target.",
                rate=rate,
            )
        elif network.status is Status.OUT_OF_EPOCHS and network.epoch > 0.9 * most:
            note = msg("It was still learning after {n} epochs. Allow more, or raise the learning rate.", n=most)
            return [note], [self.rerun(msg("Train for longer"), max_iter=min(4 * most, 100_000))]
        else:
            return [], []
        if self.settings.scaling == "none":
            advice = msg("Features that are not scaled make this likelier.")
            return [note, advice], [self.rerun(msg("Scale the features"), scaling="auto")]
        lower = None if self.settings.learning_rate_init and rate > 1 else rate / 10
        return [note], [self.rerun(msg("Lower the learning rate"), learning_rate_init=lower)]


def _guessing_loss(fitted: Fitted) -> float:
    """That of the class shares, or of the mean."""
    _, y, weights, n_classes, _ = fitted.training.examples
    return float(entr(np.bincount(y, weights) / weights.sum()).sum()) if n_classes else 0.5


def _shown(network: Network, loss: float) -> float:
    """The log loss, or the root mean squared error in the target's units."""
    return loss if network.plan.n_classes else (2 * loss) ** 0.5 * network.plan.scale
