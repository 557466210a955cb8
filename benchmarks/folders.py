"""A folder of 20,000 pictures, through the window: time, stalls and memory."""

import os
import tempfile
from io import BytesIO
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from benchmarks.projects import Projects
from benchmarks.tables import report
from workbench.workspace.edits.rows import Sort

N_FILES, SIZE = 20_000, (320, 240)


def write_pictures(folder: Path) -> None:
    random = np.random.default_rng(0)
    for kind in range(20):
        (folder / str(kind)).mkdir(parents=True)
        picture = Image.fromarray(random.integers(0, 256, (18, 24, 3), np.uint8)).resize(SIZE)
        picture.save(content := BytesIO(), "JPEG")
        for number in range(N_FILES // 20):
            (folder / str(kind) / f"{number}.jpg").write_bytes(content.getvalue())


class Folders(Projects):
    def browse(self, folder: Path) -> None:
        window, before = self.window, psutil.Process().memory_info().rss
        self.time("Open 20,000 pictures", lambda: self.open(folder), lambda: window.data.grid.thumbnails.kept)
        grid, paths = window.data.grid, self.controller.session.table.frame["image"]

        def scroll() -> None:
            for row in range(0, N_FILES, 200):
                grid.verticalScrollBar().setValue(row)
                self.wait(lambda row=row: paths[row + 8] in grid.thumbnails.kept)

        self.time("Show 100 screens of thumbnails", scroll)
        grown, decoded = (psutil.Process().memory_info().rss - before) / 1e6, 3 * N_FILES * np.prod(SIZE) / 1e6
        report("Memory for both", f"{grown:.0f} MB", f"≪ {decoded:,.0f} MB", grown < decoded / 10)

    def keep_safe(self, study: Path) -> None:
        window = self.window
        for work, descending in ("The first recovery copy", True), ("A later recovery copy", False):
            window.changes.apply(Sort(column="file", descending=descending))
            self.wait(lambda: not self.controller.loading)
            self.time(
                work,
                lambda: (window.recovery.timer.start(0), self.wait(lambda: window.recovery.is_copying)),
                lambda: not window.recovery.is_copying,
            )
        self.time("Save the project", lambda: window.keeper.save_to(study))
        self.time("Open the project", lambda: self.open(study))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_pictures(folder := Path(name, "pictures"))
        getattr(os, "sync", lambda: None)()  # or the disk would still be busy with them
        window = Folders(Path(name))
        window.browse(folder)
        window.keep_safe(Path(name, "study.wbp"))
        window.close()
