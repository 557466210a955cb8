"""The settings of the convolutional and recurrent networks."""

from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, Slider, Typed
from workbench.core.messages import msg
from workbench.core.settings import as_list
from workbench.methods.networks.settings import Dropout, Tolerance, TrainingSettings
from workbench.methods.sequences.layout import SequenceColumn
from workbench.methods.supervised.settings import SupervisedSettings

MOST_STEPS = 2048


class DeepSettings(TrainingSettings):
    reads_every_feature: ClassVar[bool] = False
    dropout: Dropout = 0.5
    tol: Tolerance = 1e-3


class _Filters(SupervisedSettings):
    filters: Annotated[
        Annotated[list[Annotated[int, Field(ge=1, le=256)]], Field(min_length=1, max_length=6)] | None,
        BeforeValidator(as_list),
        Typed(msg("Filters"), msg("The filters in each layer, such as 16, 32. Larger pictures get more layers.")),
    ] = None
    kernel_size: Annotated[
        int, Field(ge=1, le=9), Slider(msg("Filter size"), msg("A filter is this many pixels across and down."), 1, 7)
    ] = 3


class ConvolutionalSettings(DeepSettings, _Filters):
    pass


class _Cells(SupervisedSettings):
    needs_words: ClassVar[bool] = False

    sequence: SequenceColumn = None
    cell: Annotated[
        str,
        Choice(
            msg("Cell"),
            msg("How the state takes in each step. The gates of a GRU or an LSTM let it remember for longer."),
            {"gru": "GRU", "lstm": "LSTM", "plain": msg("Simple")},
        ),
    ] = "gru"
    units: Annotated[
        int,
        Field(ge=1, le=512),
        Slider(msg("Units"), msg("How many numbers the hidden state holds."), 2, 128, log=True),
    ] = 32
    tokens: Annotated[
        str,
        Choice(
            msg("Read text as"),
            msg("The steps of a text. Symbols are whatever stands between spaces, exactly as written."),
            {
                "auto": msg("Automatic"),
                "words": msg("Words"),
                "characters": msg("Characters"),
                "symbols": msg("Symbols"),
            },
            follows=["text"],
        ),
    ] = "auto"
    embedding_size: Annotated[
        int,
        Field(ge=1, le=512),
        Slider(msg("Embedding size"), msg("How many numbers are learned for each token."), 2, 128, log=True, rare=True),
    ] = 32
    max_length: Annotated[
        Annotated[int, Field(ge=1, le=MOST_STEPS)] | None,
        Typed(
            msg("Most steps"),
            msg("Read this many steps of a text or a long table's sequence; by default enough for most, up to 256."),
            rare=True,
        ),
    ] = None


class RecurrentSettings(DeepSettings, _Cells):
    pass
