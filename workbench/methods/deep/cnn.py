"""Convolutional network."""

from dataclasses import replace
from functools import partial
from math import isqrt

import numpy as np
import pandas as pd

from workbench.algorithms.deep.designs import Convolutional
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.data.table import Table
from workbench.evaluation.training import Fitted
from workbench.figures.charts import ranking
from workbench.figures.figure import Figure, Key, Picker
from workbench.figures.gallery import gallery, in_rows
from workbench.figures.view import Choices, Panel, Tab
from workbench.methods.deep import readings
from workbench.methods.deep.examples import Shown, signed, stretched
from workbench.methods.deep.runner import DeepModel
from workbench.methods.deep.settings import ConvolutionalSettings
from workbench.methods.networks.wiring import NEGATIVE, POSITIVE

SMALLEST_SIDE, MOST_SHOWN = 4, 32


class ConvolutionalNetwork(DeepModel[ConvolutionalSettings]):
    Settings = ConvolutionalSettings

    @staticmethod
    def design(settings: ConvolutionalSettings, shape: tuple[int, ...], n_classes: int) -> Convolutional:
        n_layers = int(np.clip(np.ceil(np.log2(max(shape[:2]))) - 1, 2, 6))
        usual = [32, 48] if n_layers == 2 else [16, *[32] * (n_layers - 1)]  # a tiny picture can afford more
        filters = settings.filters or usual
        return Convolutional(n_classes, shape, tuple(filters), settings.kernel_size)

    def __init__(self, method: str, table: Table, settings: ConvolutionalSettings) -> None:
        super().__init__(method, table, settings)
        if not self.problem.media:
            side = self.reading.picture[0]
            self.notes.append(
                msg("The numeric columns are read as a picture of {side} × {side}, row by row.", side=side)
            )

    def read(self) -> readings.Reading:
        if self.problem.media:
            return readings.of_media(self.problem)
        offered, every = readings.numeric_columns(self.table, self.problem, self.settings)
        varying = [name for name in offered if self.table.columns[name].varies]
        for names in (every, offered, varying) if len(every) > len(offered) else (offered, varying):
            if (side := isqrt(len(names))) >= SMALLEST_SIDE and side**2 == len(names):
                return readings.of_columns(self.table, names, (side, side, 1))
        message = msg(
            "This needs a folder of pictures or sounds, or numeric columns that form a square picture, such as 64 or "
            "784 of them. This table has {n}. For an ordinary table, use the neural network.",
            n=len(offered),
        )
        raise InputError(message, "features")

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        design = fitted.model.plan.design
        sizes = [part.size for part in self.layers(fitted).values()]
        layers = pd.DataFrame(design.maps[1:], columns=["height", "width", "filters"])
        layers.insert(0, "layer", layers.index + 1)
        return {"layers": layers.assign(weights=np.add(sizes[2::2], sizes[3::2]))}

    def own_pictures(self, shown: Shown, loss: Panel) -> list[Tab]:
        filters = Panel("filters", msg("Filters"), lambda _: self._filters(shown))
        inside = [
            Panel("maps", msg("Feature maps"), partial(_maps, shown)),
            Panel("example", msg("Example"), partial(_example, shown)),
            *([Panel("answer", msg("Prediction"), partial(_answer, shown))] if self.problem.n_classes else []),
        ]
        return [Tab("live", msg("Live"), [filters, loss]), Tab("maps", msg("Feature maps"), inside, (5, 3))]

    def _filters(self, shown: Shown) -> Figure:
        filters = np.moveaxis(self.layers(shown.assessment.fitted)["filters 1"], -1, 0)[:MOST_SHOWN]
        filters = filters[:, ::-1] if shown.is_sound else filters
        filters = filters / (np.abs(filters).max(axis=(1, 2, 3), keepdims=True) + 1e-12)
        across, caption = isqrt(len(filters) - 1) + 1, msg("The first layer's filters, each on its own scale.")
        if filters.shape[3] > 1:
            return gallery(in_rows(list((filters + 1) / 2), across), caption=caption)
        keys = [Key(msg("positive"), POSITIVE, "box"), Key(msg("negative"), NEGATIVE, "box")]
        return replace(gallery(in_rows(list(signed(filters[..., 0])), across), caption=caption), legend=keys)


def _chosen(shown: Shown, choices: Choices) -> int:
    return shown.chosen(choices, shown.unseen[0])[0]


def _maps(shown: Shown, choices: Choices) -> Figure:
    network, (row, box) = shown.assessment.fitted.model, shown.chosen(choices, shown.unseen[0])
    layers = network.plan.inside(network.theta, shown.assessment.problem.X[row])
    options: dict[int, Text] = {layer: str(layer) for layer in range(1, len(layers) + 1)}
    layer = choices["layer"] if choices.get("layer") in options else 1
    maps = np.moveaxis(layers[layer - 1][:: -1 if shown.is_sound else 1], -1, 0)[:MOST_SHOWN, ..., None]
    caption = msg("Where each filter responds to this example, on its own scale. Brighter is stronger.")
    figure = gallery(in_rows(list(map(stretched, maps)), isqrt(len(maps) - 1) + 1), caption=caption)
    return replace(figure, pickers=[box, Picker("layer", msg("Layer"), options, layer)])


def _example(shown: Shown, choices: Choices) -> Figure:
    return gallery([[shown.picture(row := _chosen(shown, choices))]], caption=shown.verdict(row))


def _answer(shown: Shown, choices: Choices) -> Figure:
    problem = shown.assessment.problem
    chances = shown.assessment.fitted.predict(problem.X[[_chosen(shown, choices)]]).probabilities
    assert chances is not None
    likeliest = np.argsort(-chances[0], kind="stable")[:5]
    figure = ranking([problem.labels[code] for code in likeliest], chances[0, likeliest], msg("probability"))
    return replace(figure, x=figure.x._replace(low=0, high=1.02))
