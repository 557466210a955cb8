"""The settings of any network's training, and of the multilayer perceptron."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, Slider, Toggle, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Positive, as_list
from workbench.methods.descent.settings import TITLES, Share
from workbench.methods.supervised.settings import SupervisedSettings

Dropout = Annotated[
    Share, Slider(msg("Dropout"), msg("The share of hidden units that are silenced at random in training."), 0, 0.8)
]
Tolerance = Annotated[
    Share, Typed(msg("Tolerance"), msg("A smaller fall in the loss does not count as progress."), rare=True)
]


class TrainingSettings(SupervisedSettings):
    solver: Annotated[
        str,
        BeforeValidator(lambda value: "momentum" if value == "sgd" else value),
        Choice(msg("Optimiser"), msg("The rule that turns gradients into steps."), TITLES),
    ] = "adam"
    learning_rate_init: Annotated[
        Positive | None,
        Slider(
            msg("Learning rate"),
            msg("The size of a step. By default it suits the optimiser and the width of the layers."),
            0.0001,
            10,
            log=True,
        ),
    ] = None
    alpha: Annotated[
        float,
        Field(ge=0, le=1e6),
        Slider(msg("L2 penalty"), msg("Pulls the weights towards zero, for a smoother model."), 0.00001, 10, log=True),
    ] = 1e-4
    dropout: Dropout = 0.0
    early_stopping: Annotated[
        bool,
        Toggle(msg("Early stopping"), msg("Set some training rows aside, and keep the epoch that does best on them.")),
    ] = True
    validation_fraction: Annotated[
        float,
        Field(gt=0, le=0.5),
        Slider(
            msg("Share set aside"),
            msg("The share of the training rows that say when to stop."),
            0.05,
            0.5,
            rare=True,
            when={"early_stopping": [True]},
        ),
    ] = 0.1
    max_iter: Annotated[
        Annotated[int, Field(ge=1, le=100_000)] | None,
        Typed(msg("Most epochs"), msg("Give up after this many passes over the rows."), rare=True),
    ] = None
    n_iter_no_change: Annotated[
        Count | None, Typed(msg("Patience"), msg("Stop after this many epochs without progress."), rare=True)
    ] = None
    tol: Tolerance = 1e-4
    batch_size: Annotated[
        Count | None,
        Typed(
            msg("Batch size"),
            msg("The rows behind each update. Batch descent always takes all, and stochastic one."),
            rare=True,
            when={"solver": [name for name in TITLES if name not in ("batch", "stochastic")]},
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
            when={"solver": ["momentum", "adam", "nadam"]},
        ),
    ] = 0.9


class _Layers(SupervisedSettings):
    hidden_layer_sizes: Annotated[
        list[Annotated[int, Field(ge=1, le=4096)]],
        Field(max_length=12),
        BeforeValidator(as_list),
        Typed(msg("Hidden layers"), msg("The units in each layer, such as 8, 8. With none the model is linear.")),
    ] = [64, 64]  # noqa: RUF012
    activation: Annotated[
        str,
        Choice(
            msg("Activation"),
            msg("What a unit does to its weighted sum. ReLU gives straight pieces, and tanh smooth curves."),
            {"relu": "ReLU", "tanh": "tanh", "logistic": msg("Sigmoid"), "identity": msg("Linear")},
        ),
    ] = "relu"


class NetworkSettings(TrainingSettings, _Layers):
    """The last base's settings come first in the form."""
