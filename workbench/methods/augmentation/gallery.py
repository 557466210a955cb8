"""Originals beside their variants."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from workbench.algorithms import spectra
from workbench.algorithms.dealing import deal
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.messages import Text, msg
from workbench.core.numbers import format_number
from workbench.data.media import envelope, open_picture
from workbench.data.table import Table
from workbench.evaluation.augmentation.variants import MediaVariants, NumberVariants, TextVariants, Variants
from workbench.figures.charts import segments
from workbench.figures.figure import Axis, Figure, Key, Picker, axis_of
from workbench.figures.gallery import coloured, gallery
from workbench.figures.marks import Band, Line, Mark, Points
from workbench.figures.palette import ACCENT, INK, MUTED, class_colours
from workbench.figures.view import Choices, Panel, Sheet, Tab
from workbench.methods.plane import Space

PICTURES, SOUNDS, TEXTS, POINTS = 9, 5, 24, 150
"""How many originals are shown at once."""
MOST_PAGES, MOST_VARIANTS, MOST_CHARACTERS, MOST_COLUMNS = 12, 4, 400, 40
SIDE = 96
"""Of a tile, in pixels."""
ROWS_SAMPLED = 5000
TITLE = msg("Originals and variants")
Own = TypeVar("Own", bound=Variants)


def gallery_tab(variants: Variants, table: Table, has_target: bool) -> Tab:
    kinds: dict[str, Any] = {"image": PictureGallery, "audio": SoundGallery, "text": TextGallery, "table": RowGallery}
    panels = kinds[kind := variants.settings.kind](variants, table, has_target).panels()
    return Tab("gallery", msg("Gallery"), panels, (3, 2) if kind == "audio" else (1, 1))


class Gallery(Generic[Own]):
    def __init__(self, variants: Own, table: Table, has_target: bool) -> None:
        self.variants, self.problem, self.table, self.has_target = variants, variants.source, table, has_target
        self.copies = range(min(variants.settings.copies, MOST_VARIANTS))
        self.names: list[Text] = [msg("original"), *(msg("variant {number}", number=copy + 1) for copy in self.copies)]

    @cached_property
    def order(self) -> Ints:
        """Some training rows, shuffled, with the classes taking turns."""
        rows = self.variants.rows
        classes = self.problem.y[rows] if self.problem.n_classes else np.zeros(len(rows), int)
        stacked, sizes = deal(classes, len(rows), np.random.default_rng(self.variants.seed)), np.bincount(classes)
        return rows[np.lexsort((classes, stacked - (np.cumsum(sizes) - sizes)[classes]))[:ROWS_SAMPLED]]

    def label(self, row: int) -> Text:
        problem = self.problem
        if not self.has_target:
            return msg("row {number}", number=self.table.row_number(problem.positions[row]))
        return problem.labels[problem.y[row]] if problem.n_classes else format_number(problem.y[row], 3)

    def sheet(self, rows: Ints, columns: dict[str, Sequence]) -> Sheet:
        """Each original's line is followed by its variants'."""
        lines = {
            "\0label": ["" if place else self.label(row) for row in rows for place in range(len(self.names))],
            "\0kind": self.names * len(rows),
        }
        headings = {"\0label": self.problem.target if self.has_target else "", "\0kind": ""}
        return Sheet(pd.DataFrame(lines | columns), verbatim=list(columns), headings=headings)


class MediaGallery(Gallery[MediaVariants]):
    def page(self, choices: Choices, size: int) -> tuple[Ints, Picker]:
        pages: dict[int, Text] = {page: str(page + 1) for page in range(min(-(-len(self.order) // size), MOST_PAGES))}
        page = choices["page"] if choices.get("page") in pages else 0
        return self.order[page * size : (page + 1) * size], Picker("page", msg("Page"), pages, page)

    def family(self, original: Any, row: int) -> list:
        return [original, *(self.variants.variant(original, row, copy) for copy in self.copies)]

    def grid(self, columns: list[list[Floats]], rows: Ints, picker: Picker) -> Figure:
        figure = gallery(list(zip(*columns, strict=True)), self.names, list(map(self.label, rows)))
        return replace(figure, pickers=[picker] * (len(picker.options) > 1))


class PictureGallery(MediaGallery):
    def panels(self) -> list[Panel]:
        return [Panel("gallery", TITLE, self._pictures)]

    def _pictures(self, choices: Choices) -> Figure:
        rows, picker = self.page(choices, PICTURES)
        families = [self.family(open_picture(self.variants.path(row), SIDE), row) for row in rows]
        return self.grid(
            [[np.atleast_3d(np.asarray(one)) / 255 for one in family] for family in families], rows, picker
        )


class SoundGallery(MediaGallery):
    def panels(self) -> list[Panel]:
        return [Panel("gallery", TITLE, self._spectrograms), Panel("waves", msg("Waveforms"), self._waveforms)]

    def _sounds(self, row: int) -> tuple[list, float]:
        """And the seconds that the longest lasts."""
        family = self.family(self.variants.media.open(self.variants.path(row)), row)
        return family, max(len(samples) / rate for samples, rate in family)

    def _spectrograms(self, choices: Choices) -> Figure:
        rows, picker = self.page(choices, SOUNDS)
        columns = [
            [coloured(spectra.spectrogram(samples, rate, SIDE // 2, SIDE // 2, seconds)) for samples, rate in family]
            for family, seconds in map(self._sounds, rows)
        ]
        return replace(self.grid(columns, rows, picker), caption=msg("Time runs to the right, and pitch upwards."))

    def _waveforms(self, choices: Choices) -> Figure:
        family, seconds = self._sounds(row := self.page(choices, SOUNDS)[0][0])
        marks, gain = list[Mark](), 0.45 / (max(np.abs(samples).max() for samples, _ in family) or 1)
        for place, sound in enumerate(family):
            (times, low, high), y = envelope(sound, 200), len(family) - 1 - place
            marks.append(Band(f"wave {place}", times, y + gain * low, y + gain * high, ACCENT if place else INK, 0.8))
        caption = msg("The first column: {name}.", name=self.label(row))
        return Figure(marks, Axis(msg("seconds"), 0, seconds), axis_of("", self.names[::-1]), caption=caption)


class TextGallery(Gallery[TextVariants]):
    def panels(self) -> list[Panel]:
        return [Panel("gallery", TITLE, self._texts)]

    def _texts(self, _: Choices) -> Sheet:
        rows, texts = self.order[:TEXTS], dict[str, Sequence]()
        for name, originals in self.variants.texts.items():
            families = ([originals[row], *self.variants.variants(name, row)][: len(self.names)] for row in rows)
            texts[name] = [" ".join(text[:MOST_CHARACTERS].split()) for family in families for text in family]
        return self.sheet(rows, texts)


class RowGallery(Gallery[NumberVariants]):
    def panels(self) -> list[Panel]:
        _ = self.variants.numbers  # which refuses at once a table that has none
        return [Panel("gallery", TITLE, self._points), Panel("rows", msg("Some rows"), self._numbers)]

    @cached_property
    def _shown(self) -> tuple[Floats, Floats | Ints]:
        """(originals and then each variant, rows, whole columns), and their targets. Neighbours are from `order`."""
        settings, n = self.variants.settings.filled(copies=len(self.copies)), len(self.names)
        whole = self.problem.whole_columns
        problem = replace(
            self.problem, features=whole, before_words=self.problem.before_words[:, : len(whole)], texts=None
        )
        X, y = NumberVariants(problem, rows := np.sort(self.order), settings, self.variants.seed).examples()
        places = np.searchsorted(rows, self.order[:POINTS])
        return X.reshape(n, len(rows), -1)[:, places], y.reshape(n, -1)[:, places]

    @cached_property
    def _space(self) -> Space:
        problem, (X, y) = self.problem, self._shown
        return Space(
            problem.whole_columns, X.reshape(y.size, -1), y.ravel(), "" if problem.n_classes else problem.target
        )

    def _points(self, choices: Choices) -> Figure:
        problem, targets, plane = self.problem, self._shown[1], self._space.plane(choices)
        x, y, colours = plane.x.reshape(targets.shape), plane.y.reshape(targets.shape), class_colours(problem.n_classes)
        index = targets if colours else np.zeros(targets.shape, int)
        across, up = (segments(np.tile(one[0], len(one) - 1), one[1:].ravel()) for one in (x, y))
        marks = [
            Line("moves", across, up, MUTED, width=0.5),
            Points(
                "variants", x[1:].ravel(), y[1:].ravel(), colours or [ACCENT], index[1:].ravel(), symbol="ring", size=5
            ),
            Points("originals", x[0], y[0], colours or [ACCENT], index[0]),
        ]
        legend = [*map(Key, problem.labels, colours), Key(self.names[0], INK), Key(msg("variant"), INK, "ring")]
        caption = msg("{n} of the training rows are shown.", n=POINTS) if len(self.order) > POINTS else ""
        return plane.figure(marks, legend=legend, caption=caption, held=())

    def _numbers(self, _: Choices) -> Sheet:
        X, features = self._shown[0][:, :TEXTS].transpose(2, 1, 0), self.problem.features
        varied = self.variants.numbers.columns[:MOST_COLUMNS]
        return self.sheet(self.order[:TEXTS], {features[place].name: X[place].ravel().tolist() for place in varied})
