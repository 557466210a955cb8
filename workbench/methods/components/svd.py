"""The truncated singular value decomposition, of a table or a picture."""

import numpy as np
import pandas as pd

from workbench.algorithms.decomposition import Decomposition
from workbench.core.arrays import Floats
from workbench.core.messages import Message, msg
from workbench.core.steps import Moment
from workbench.data.pixels import channels_of, picture_in, place_columns
from workbench.data.table import Table
from workbench.figures.view import Headline, Panel, Sheet, Tab, View
from workbench.methods.components import spectra
from workbench.methods.components.images import Drawing, HeatMap, Photograph
from workbench.methods.components.matrix import Matrix
from workbench.methods.components.pixels import pixel_tabs
from workbench.methods.components.runner import Components, spectrum
from workbench.methods.components.settings import SvdSettings
from workbench.methods.inputs import choose_inputs

USUAL_RANK, USUAL_SHARE = 30, 0.9


class Svd(Components[SvdSettings]):
    Settings, prefix, whole = SvdSettings, "SV", msg("the sum of squares")

    def __init__(self, method: str, table: Table, settings: SvdSettings) -> None:
        super().__init__(method, table, settings)
        channels = channels_of(table)
        names = list(dict.fromkeys(settings.features or channels))
        is_picture = bool(names) and set(names) <= set(channels)
        if is_picture and (pixels := picture_in(table, names)) is not None:
            self.matrix, self.X = None, pixels.reshape(len(pixels), -1)
        else:
            drops_gaps, asked = settings.missing == "drop", settings.filled(features=names) if is_picture else settings
            chosen = choose_inputs(table, asked, numbers_only=True, drops_gaps=drops_gaps, keeps_constants=True)
            self.matrix = Matrix(table, chosen, drops_gaps)
            self.X, self.notes = self.matrix.X, self.matrix.notes
            if is_picture:
                self.notes.append(msg("The pixels do not fill a rectangle, so they were taken as rows of a table."))
        self.channels = names
        self.settings = settings.filled(**self.matrix.settings) if self.matrix else settings.filled(features=names)
        self.drawing: Drawing = HeatMap(self.matrix) if self.matrix else Photograph(self.X, names)

    def view(self, moment: Moment) -> View:
        found, rank, drawing = moment.state.found, self._rank(moment.state), self.drawing
        values, errors = self._values(found, rank), 100 * np.sqrt(found.left_over[1:] / found.left_over[0])
        saved = f"{values['storage_saved']:.1%}" if values["storage_saved"] > 0 else msg("None")
        stored = msg("{count} numbers", count=values["stored"])
        size = msg("norm {error}", error=values["error"])
        headlines = [
            Headline(msg("Rank"), str(rank), msg("of {count}", count=len(found.values)) if found.is_whole else ""),
            Headline(msg("Error"), f"{values['relative_error']:.1%}", size),
            Headline(msg("Storage saved"), saved, stored),
        ]
        live = [
            Panel("original", msg("Original"), lambda _: drawing.original),
            Panel("approximation", msg("Rank {rank}", rank=rank), lambda _: drawing.approximation(found, rank)),
        ]
        sizes = [
            Panel(
                "values",
                msg("Singular values"),
                lambda _: spectra.by_rank(found.values, msg("singular value"), rank, True),
            ),
            Panel("errors", msg("Error"), lambda _: spectra.by_rank(errors, msg("error, % of the whole"), rank)),
        ]
        pieces = [
            Panel("layer", msg("Component {number} alone", number=rank), lambda _: drawing.layer(found, rank)),
            Panel("residual", msg("What is left out"), lambda _: drawing.residual(found, rank)),
        ]
        tables = [Panel("components", msg("Components"), lambda _: spectra.sheet(self._spectrum(found)))]
        if self.matrix:
            tables.append(
                Panel("loadings", msg("Right singular vectors"), lambda _: Sheet(self._loadings(found, rank)))
            )
        tabs = [
            Tab("live", msg("Live"), live),
            *pixel_tabs(self.matrix, found, self._names(rank)),
            Tab("values", msg("Singular values"), sizes),
            Tab("pieces", msg("Pieces"), pieces),
            Tab("components", msg("Components"), tables, arrangement="stacked"),
        ]
        return View(self._sentence(found, rank), headlines, tabs, self._caption(moment.state))

    def _usual_rank(self, found: Decomposition) -> int:
        return found.fewest_for(USUAL_SHARE) if self.matrix and not self.matrix.has_pixels else USUAL_RANK

    def _spectrum(self, found: Decomposition) -> pd.DataFrame:
        return spectrum(found, singular_value=found.values, error=np.sqrt(found.left_over[1:]))

    def _values(self, found: Decomposition, rank: int) -> dict[str, float]:
        error, stored = np.sqrt(found.left_over[rank]), rank * (sum(self.X.shape) + 1)
        return {
            "error": error,
            "relative_error": error / np.sqrt(found.left_over[0]),
            "stored": stored,
            "storage_saved": 1 - stored / self.X.size,
        }

    def _sentence(self, found: Decomposition, rank: int) -> Message:
        values, (height, width) = self._values(found, rank), self.X.shape
        what = msg("the {height} × {width} matrix", height=height, width=width)
        if not self.matrix:
            what = msg("the {width} × {height} picture", height=height, width=width // len(self.channels))
        return msg(
            "Rank {rank} rebuilds {what} with an error of {error:.1%}, from {stored} numbers in place of {all}.",
            rank=rank,
            what=what,
            error=values["relative_error"],
            stored=values["stored"],
            all=self.X.size,
        )

    def _as_table(self, rebuilt: Floats) -> pd.DataFrame:
        if self.matrix:
            return super()._as_table(rebuilt)
        pixels = rebuilt.reshape(len(rebuilt), -1, len(self.channels))
        return pd.DataFrame(
            place_columns(*pixels.shape[:2])
            | dict(zip(self.channels, pixels.reshape(-1, len(self.channels)).T, strict=True))
        )
