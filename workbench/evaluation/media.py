"""A column of picture or sound files as features: pixels, or a spectrogram or its summaries."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Generic, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from workbench.algorithms import spectra
from workbench.algorithms.blockwise import filled
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, counted, msg
from workbench.data.column import Column, Kind
from workbench.data.file_names import file_names
from workbench.data.media import Sound, open_picture, open_sound, sound_length
from workbench.data.table import Table
from workbench.evaluation.features import COPIES, Band, Part, Pixel, require_columns

Item = TypeVar("Item")
Found = TypeVar("Found")

USUAL_SIDE, DETAILED_SIDE = 16, 32
LONGEST_SECONDS = 10
BANDS, SLICES = 32, 32
FILES_SURVEYED = 100
"""To find the usual shape of the pictures, or length of the sounds."""

_known = WeakKeyDictionary[Column, dict[object, object]]()


@dataclass(frozen=True, eq=False)
class Media(ABC, Generic[Item]):
    """Encoding learns nothing from other rows, so one matrix serves every fold."""

    column: Column
    shape: tuple[int, int, int]
    """Height, width and channels. The features are in this order."""
    listed: Column | None = field(default=None, kw_only=True)
    """The table's column `file`, which names them in notes."""

    @abstractmethod
    def open(self, path: str) -> Item: ...

    @abstractmethod
    def encode(self, item: Item) -> Floats: ...

    @abstractmethod
    def in_detail(self) -> "Media[Item]":
        """For a model that finds its own patterns."""

    @property
    @abstractmethod
    def features(self) -> list[Part]: ...

    @property
    @abstractmethod
    def description(self) -> Message: ...

    def of(self, table: Table) -> Self:
        """The same features, of another table's files."""
        require_columns(table, [name := self.column.name])
        if len(table) and table.columns[name].kind is not self.column.kind:
            raise InputError(msg("“{name}” must hold the same kind of files that the model learned from.", name=name))
        return replace(self, column=table.columns[name], listed=table.columns.get("file"))

    @property
    def encoding(self) -> object:
        """Equal for two that make the same features of a file."""
        return self.shape

    @property
    def is_readable(self) -> Mask:
        return ~np.isnan(self._matrix[:, 0])

    def unreadable(self, wanted: Mask) -> list[Message]:
        """A note on the wanted rows that have no features."""
        if not len(positions := np.flatnonzero(wanted & ~self.is_readable)):
            return []
        note = counted(
            "{n} row was left out, as its file is missing or cannot be read: {names}.",
            "{n} rows were left out, as their files are missing or cannot be read: {names}.",
            len(positions),
            names=self.names(positions),
        )
        return [note]

    def names(self, positions: Ints) -> list[str]:
        """Of these rows' files, for a note."""
        known = file_names(self.column, self.listed)
        return [known.get(path, "?") for path in self.column.series.iloc[positions]]

    def beside(self, others: Floats, positions: Ints) -> Floats:
        """The other features of these rows, and then their own. A file that cannot be read gives gaps."""
        matrix, width = self._matrix, others.shape[1] + np.prod(self.shape)
        return filled(lambda part: np.hstack([others[part], matrix[positions[part]]]), (len(positions), width))

    @property
    def _matrix(self) -> Floats:
        return remembered(self.column, self.encoding, self._encoded)

    def _encoded(self) -> Floats:
        paths, width = self.column.series.tolist(), int(np.prod(self.shape))
        require_memory(COPIES * 8 * len(paths) * width, msg("Lower the picture size (image_size), or use fewer files."))
        matrix = np.empty((len(paths), width), np.float32)

        def fill(part: slice) -> None:
            for position in range(part.start, part.stop):
                checkpoint()
                matrix[position] = np.nan
                if isinstance(paths[position], str):
                    with suppress(InputError):
                        matrix[position] = self.encode(self.open(paths[position]))

        each(fill, blocks(len(paths), 1, 50))
        return matrix


@dataclass(frozen=True, eq=False)
class Pictures(Media[Image.Image]):
    """Every picture is stretched to one shape, and each pixel runs from 0 to 1."""

    side: int | None
    """As the user chose it."""

    @classmethod
    def suited_to(cls, column: Column, side: int | None, usual: int = USUAL_SIDE) -> Self:
        most = side or usual

        def survey() -> tuple[int, int, int]:
            sizes = np.median([one.size for one in _some(column, lambda path: open_picture(path, most))], axis=0)
            width, height = np.maximum(np.rint(sizes * min(most / sizes.max(), 1)), 1).astype(int).tolist()
            pixels = cls(column, (height, width, 3), side)._encoded()
            is_grey = all(np.array_equal(pixels[:, ::3], pixels[:, start::3], equal_nan=True) for start in (1, 2))
            shape = height, width, 1 if is_grey else 3
            remembered(column, shape, lambda: pixels[:, ::3].copy() if is_grey else pixels)
            return shape

        return cls(column, remembered(column, ("shape", side, most), survey), side)

    def open(self, path: str) -> Image.Image:
        return open_picture(path, 2 * max(self.shape[:2]))  # with detail to spare, for turning and zooming

    def encode(self, item: Image.Image) -> Floats:
        height, width, channels = self.shape
        small = item.resize((width, height), Image.Resampling.BILINEAR).convert("L" if channels == 1 else "RGB")
        return np.asarray(small, np.float32).ravel() / 255

    def in_detail(self) -> "Pictures":
        other = self.suited_to(self.column, self.side, DETAILED_SIDE)
        return self if other.shape == self.shape else replace(self, shape=other.shape)

    @property
    def features(self) -> list[Part]:
        height, width, channels = self.shape
        places = product(range(1, height + 1), range(1, width + 1), [""] if channels == 1 else [",r", ",g", ",b"])
        return [Pixel.of(self.column.name, f"{row},{column}{colour}") for row, column, colour in places]

    @property
    def description(self) -> Message:
        height, width, channels = self.shape
        if channels == 1:
            return msg("Each picture is used as {width} × {height} grey pixels.", width=width, height=height)
        return msg("Each picture is used as {width} × {height} colour pixels.", width=width, height=height)


@dataclass(frozen=True, eq=False)
class Sounds(Media[Sound]):
    """Each band's mean level, its spread and its trend; or in detail, its level in each slice of time."""

    seconds: float
    """What a spectrogram covers: a shorter sound is followed by silence."""

    @classmethod
    def suited_to(cls, column: Column) -> Self:
        seconds = remembered(column, "seconds", lambda: np.quantile(list(_some(column, sound_length)), 0.9))
        return cls(column, (BANDS, len(spectra.SUMMARIES), 1), float(min(seconds, LONGEST_SECONDS)))

    @property
    def encoding(self) -> object:
        return self.shape, self.seconds

    @property
    def is_detailed(self) -> bool:
        return self.shape[1] == SLICES

    def open(self, path: str) -> Sound:
        return open_sound(path, LONGEST_SECONDS)

    def encode(self, item: Sound) -> Floats:
        if self.is_detailed:
            return spectra.spectrogram(*item, BANDS, SLICES, self.seconds).ravel()
        return spectra.summaries(*item, BANDS).ravel()

    def in_detail(self) -> "Sounds":
        return self if self.is_detailed else replace(self, shape=(BANDS, SLICES, 1))

    @property
    def features(self) -> list[Part]:
        parts = range(1, SLICES + 1) if self.is_detailed else spectra.SUMMARIES
        centres = spectra.band_edges(BANDS)[1:-1]
        return [Band.of(self.column.name, f"{hertz:.0f} Hz,{part}") for hertz, part in product(centres, parts)]

    @property
    def description(self) -> Message:
        if self.is_detailed:
            return msg("Each sound is used as a spectrogram of its first {seconds} seconds.", seconds=self.seconds)
        return msg(
            "Each sound, up to {seconds} seconds, is used as the mean, spread and trend of its level in {n} bands.",
            seconds=LONGEST_SECONDS,
            n=BANDS,
        )


def media_in(column: Column, side: int | None) -> Media:
    return Pictures.suited_to(column, side) if column.kind is Kind.IMAGE else Sounds.suited_to(column)


def remembered(column: Column, key: object, find: Callable[[], Found]) -> Found:
    """For as long as the column lives, so that a refit reads no file again. Only the latest few are kept."""
    known = _known.setdefault(column, {})
    found = known.pop(key) if key in known else find()
    known[key] = found
    for stale in list(known)[:-6]:
        known.pop(stale, None)
    return found  # type: ignore[return-value]


def forget_features() -> None:
    """Files that could not be read may be readable now."""
    _known.clear()


def _some(column: Column, read: Callable[[str], Found]) -> list[Found]:
    paths = column.series.dropna().sample(frac=1, random_state=0)

    def readable() -> Iterator[Found]:
        for path in paths:
            checkpoint()
            with suppress(InputError):
                yield read(path)

    if found := list(islice(readable(), FILES_SURVEYED)):
        return found
    message = msg(
        "None of the files in “{name}” can be read. If their folder has moved, open it again.", name=column.name
    )
    raise InputError(message, "media")
