"""The settings of gradient descent."""

from typing import Annotated

from pydantic import AfterValidator, Field

from workbench.core.controls import Choice, Slider, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.settings import Count, Names, Positive
from workbench.methods.supervised.settings import SupervisedSettings

TITLES: dict[str, Text] = {
    "batch": msg("Batch"),
    "stochastic": msg("Stochastic"),
    "mini-batch": msg("Mini-batch"),
    "momentum": msg("Momentum"),
    "rmsprop": "RMSProp",
    "adam": "Adam",
    "nadam": "Nadam",
    "adadelta": "Adadelta",
}
Share = Annotated[float, Field(ge=0, lt=1)]


def _at_least_one(names: list[str]) -> list[str]:
    if not names:
        raise InputError(msg("There is no optimiser. Choose one, or several to race."))
    return list(dict.fromkeys(names))


class DescentSettings(SupervisedSettings):
    optimiser: Annotated[
        Names,
        AfterValidator(_at_least_one),
        Choice(msg("Optimisers"), msg("Choose several to race them; the winner is the model."), TITLES),
    ] = ["momentum"]  # noqa: RUF012
    learning_rate: Annotated[
        Positive | None,
        Slider(
            msg("Learning rate"),
            msg("The size of a step. By default each optimiser gets one that suits the data."),
            0.0001,
            10,
            log=True,
        ),
    ] = None
    start: Annotated[
        list[float] | None,
        Typed(
            msg("Start at"),
            msg(
                "The intercept and coefficients to begin at, in the data's units; for three or more classes, those "
                "of each in turn."
            ),
            blank=msg("click the contours"),
        ),
    ] = None
    schedule: Annotated[
        str,
        Choice(
            msg("Rate schedule"),
            msg("Automatic halves the rate when the cost stalls, except for plain or momentum steps on all the rows."),
            {"auto": msg("Automatic"), "constant": msg("Constant"), "adaptive": msg("Halve when stalled")},
            rare=True,
        ),
    ] = "auto"
    batch_size: Annotated[
        Count | None,
        Typed(
            msg("Batch size"),
            msg("The rows behind each update. Batch descent always takes all, and stochastic one."),
            rare=True,
        ),
    ] = None
    momentum: Annotated[
        Share,
        Slider(
            msg("Momentum"),
            msg("The share of the running gradient that momentum, Adam and Nadam keep."),
            0,
            0.99,
            rare=True,
        ),
    ] = 0.9
    decay: Annotated[
        Share | None,
        Typed(
            msg("Decay"),
            msg("The share of the running squared gradient that RMSProp, Adam, Nadam and Adadelta keep."),
            rare=True,
        ),
    ] = None
    max_iter: Annotated[
        Count | None, Typed(msg("Most epochs"), msg("Give up after this many passes over the rows."), rare=True)
    ] = None
    tol: Annotated[
        Share | None,
        Typed(msg("Tolerance"), msg("Stop when the gradient is this small, relative to the errors."), rare=True),
    ] = None
