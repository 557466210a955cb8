"""Save every tab of each method, from the real window at its smallest size, as one picture to look over.

python scripts/contact_sheets.py OUT                    every method, on its example
python scripts/contact_sheets.py OUT svm knn --theme dark --language zh_CN
python scripts/contact_sheets.py OUT svm C=2 knn --file penguins.csv      settings follow their method
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.driver import Driver
from workbench.cli.words import settings_in
from workbench.core import language
from workbench.core.request import Request
from workbench.methods.catalogue import METHODS, find
from workbench.ui.theme import theme

WIDTH, HEIGHT = 1280, 720
SHEET_WIDTH, MARGIN = 2400, 6


def requests(words: list[str]) -> dict[str, dict[str, Any]]:
    own: dict[str, list[str]] = {}
    for word in words or METHODS:
        if "=" in word and own:
            own[next(reversed(own))].append(word)
        else:
            own[find(word).id] = []
    return {method: settings_in(method, settings) for method, settings in own.items()}


def settle(driver: Driver) -> None:
    """An error is photographed too."""
    driver.rest(0.1)
    driver.wait(lambda: driver.controller.error or (driver.shows_result() and driver.results.is_settled), poll=20)
    driver.rest(0.1)


def shots(driver: Driver, end: int | None) -> list[QImage]:
    """The whole window for the first tab, and for the others the part that changes."""
    images, tabs, grid = [driver.window.grab().toImage()], driver.results.tabs, driver.results.grid
    for index in range(tabs.count())[1:end]:
        tabs.setCurrentIndex(index)
        settle(driver)
        images.append(driver.results.grab(tabs.geometry() | grid.geometry()).toImage())
    return images


def sheet(images: list[QImage]) -> QImage:
    """In rows, and none is scaled."""
    places, whole = [images[0].rect()], images[0].rect()
    for image in images[1:]:
        place = image.rect().translated(places[-1].right() + MARGIN, places[-1].top())
        if place.right() > SHEET_WIDTH * image.devicePixelRatio():
            place.moveTo(0, whole.bottom() + MARGIN)
        places.append(place)
        whole |= place
    canvas = QImage(whole.size(), QImage.Format.Format_RGB32)
    canvas.fill(Qt.GlobalColor.gray)
    with QPainter(canvas) as painter:
        for place, image in zip(places, images, strict=True):
            painter.drawImage(place, image)
    return canvas


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("words", nargs="*", metavar="METHOD [NAME=VALUE ...]")
    parser.add_argument("--file", type=Path, help="use this table in place of each method's example")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument("--language", choices=language.LANGUAGES, default="en")
    parser.add_argument("--tabs", type=int, metavar="N", help="the first N tabs; -2 omits the code and the guide")
    parser.add_argument("--step", type=float, metavar="SHARE", help="show the step this far along the timeline")
    options = parser.parse_intermixed_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    language.use(options.language)
    asked, driver = requests(options.words), Driver(WIDTH, HEIGHT)
    try:
        theme().use(options.theme)
        if options.file:
            driver.open(options.file)
        for method, settings in asked.items():
            entry = METHODS[method]
            if options.file or not entry.needs_data:
                driver.controller.choose(method, settings if options.file else entry.example | settings)
            else:
                driver.controller.open_sample(entry.sample, Request(method, entry.example | settings))
            settle(driver)
            if options.step is not None:
                driver.player.seek(max(round(options.step * driver.player.length), 1))
                settle(driver)
            data = options.file.stem if options.file else "example"
            path = options.folder / f"{method}-{data}-{options.theme}-{options.language}.png"
            sheet(shots(driver, options.tabs)).save(str(path))
            print(path, driver.controller.error or "", flush=True)
    finally:
        driver.close()


if __name__ == "__main__":
    main()
