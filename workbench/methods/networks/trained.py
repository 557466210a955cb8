"""What every network shows of its training: the loss, each epoch's caption, and what went wrong."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
from scipy.special import entr

from workbench.algorithms.network.model import Network, Sample, Status
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, counted, msg
from workbench.core.request import Offer
from workbench.core.steps import Moment, Step
from workbench.evaluation.training import Fitted
from workbench.figures.charts import MOST_TRACE_POINTS, Series, curves
from workbench.figures.figure import Figure, axis_over
from workbench.figures.marks import Rule
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED
from workbench.figures.view import Panel
from workbench.methods.networks.settings import TrainingSettings
from workbench.methods.supervised.runner import Findings, Supervised

MOST_WEIGHTS = 10_000_000
ROWS_WATCHED = 2000
TINY_LOSS, LEAST_GAIN = 0.01, 0.002
"""As shares of a guess's loss."""
_LOSSES = {
    "training": (msg("training"), MUTED),
    "stopping": (msg("set aside"), DANGER),
    "held out": (msg("held out"), ACCENT),
}

OwnSettings = TypeVar("OwnSettings", bound=TrainingSettings)


class Trained(Supervised[OwnSettings]):
    def steps(self) -> Iterator[Step]:
        """Each epoch is also measured on held-out rows, here, where the fit cannot see it."""
        watched = latest = None
        self._steering_losses: dict[int, float] = {}
        for step in super().steps():
            if step.state is not None and not step.state.n_folds:
                if step.state.fitted.model is latest:  # a pause within an epoch, so that Stop need not wait for its end
                    yield Step(None, step.progress)
                    continue
                latest = step.state.fitted.model
                self._steering_losses[latest.epoch] = _steering_loss(latest)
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

    def loss_panel(self, fitted: Fitted, moment: Moment) -> Panel:
        return Panel("loss", msg("Loss"), lambda _: self._losses(fitted.model, moment))

    @property
    def _measure(self) -> Message:
        return msg("log loss") if self.problem.n_classes else msg("RMSE")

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
        caption = msg("The held-out curve is from a sample of the rows.") if len(self.plan.test) > ROWS_WATCHED else ""
        return replace(figure, marks=[*figure.marks, Rule("cursor", network.epoch, INK)], x=x, caption=caption)

    def _diagnosis(self, fitted: Fitted) -> tuple[list[Message], list[Offer]]:
        network: Network = fitted.model
        rate, most, guessing = network.plan.rate, network.plan.max_iter, _guessing_loss(fitted)
        has_failed = network.status is not Status.RUNNING and network.iterations > 10 and network.loss > 0.99 * guessing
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
        elif network.status is Status.OUT_OF_EPOCHS and self._was_learning(network, guessing):
            note = counted(
                "It was still learning after {n} epoch. Allow more, or raise the learning rate.",
                "It was still learning after {n} epochs. Allow more, or raise the learning rate.",
                most,
            )
            return [note], [self.rerun(msg("Train for longer"), max_iter=min(4 * most, 100_000))]
        else:
            return [], []
        if self.scales and self.settings.scaling == "none":
            advice = msg("Features that are not scaled make this likelier.")
            return [note, advice], [self.rerun(msg("Scale the features"), scaling="auto")]
        lower = None if self.settings.learning_rate_init and rate > 1 else rate / 10
        return [note], [self.rerun(msg("Lower the learning rate"), learning_rate_init=lower)]

    def _was_learning(self, network: Network, guessing: float) -> bool:
        """Whether the last quarter of the epochs gained something, and there is something left to gain."""
        most, loss = network.plan.max_iter, _steering_loss(network)
        earlier = min(one for epoch, one in self._steering_losses.items() if epoch <= 0.75 * most)
        is_tiny = max(loss, network.loss) < TINY_LOSS * guessing
        return network.epoch > 0.9 * most and earlier - loss > LEAST_GAIN * guessing and not is_tiny


def _steering_loss(network: Network) -> float:
    """The one that says when to stop."""
    return network.loss if network.stopping_loss is None else network.stopping_loss


def _guessing_loss(fitted: Fitted) -> float:
    """That of the class shares, or of the mean."""
    _, y, weights, n_classes, _ = fitted.training.examples
    return float(entr(np.bincount(y, weights) / weights.sum()).sum()) if n_classes else 0.5


def _shown(network: Network, loss: float) -> float:
    """The log loss, or the root mean squared error in the target's units."""
    return loss if network.plan.n_classes else (2 * loss) ** 0.5 * network.plan.scale


def require_few_weights(n: int, setting: str) -> None:
    if n > MOST_WEIGHTS:
        message = msg("This network has {n} weights, and {most} is the most. Use fewer units.", n=n, most=MOST_WEIGHTS)
        raise InputError(message, setting)
