"""The sample datasets. The start page lists them before NumPy is loaded, so each imports what it needs."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.core.messages import Message, msg
from workbench.core.request import Request

if TYPE_CHECKING:
    import pandas as pd

    from workbench.data.table import Table


class Shelf(Enum):
    GENERATORS = msg("Generated, with sliders")
    REAL = msg("Real data")
    MEDIA_SAMPLES = msg("Pictures and sounds")
    STUDIES = msg("Classic studies")
    TEXTBOOK = msg("Textbook examples")


@dataclass(frozen=True)
class Sample:
    id: str
    shelf: Shelf
    title: Message
    description: Message
    first_run: Request
    credit: str = ""

    @property
    def maker(self) -> Any:
        """The function of this name in the shelf's module."""
        return getattr(import_module(f"workbench.data.{self.shelf.name.lower()}"), self.id.replace("-", "_"))

    def make(self) -> pd.DataFrame:
        return self.maker()

    def open(self) -> Table:
        from workbench.data.table import Table

        return Table(self.make(), self.title)


def _generated(name: str, title: Message, description: Message, method: str, **settings: Any) -> Sample:
    return Sample(name, Shelf.GENERATORS, title, description, Request(method, settings))


def _real(name: str, title: Message, description: Message, credit: str, method: str, **settings: Any) -> Sample:
    return Sample(name, Shelf.REAL, title, description, Request(method, settings), credit)


def _study(name: str, title: Message, description: Message, credit: str, method: str, **settings: Any) -> Sample:
    return Sample(name, Shelf.STUDIES, title, description, Request(method, settings), credit)


def _media(name: str, title: Message, description: Message, credit: str = "") -> Sample:
    return Sample(name, Shelf.MEDIA_SAMPLES, title, description, Request("svm", {"target": "class"}), credit)


def _textbook(name: str, title: Message, description: Message, example: str, method: str, **settings: Any) -> Sample:
    credit = f"Li Hang, Statistical Learning Methods, {example}"
    return Sample(name, Shelf.TEXTBOOK, title, description, Request(method, settings | {"validation": "none"}), credit)


SAMPLES = {
    sample.id: sample
    for sample in [
        _generated("moons", msg("Two moons"), msg("No straight line separates them"), "svm", target="moon"),
        _generated("blobs", msg("Four blobs"), msg("Round groups, for clustering"), "k-means", n_clusters=4),
        _generated(
            "circles", msg("Circles"), msg("One class inside the other"), "logistic-regression", target="ring", degree=2
        ),
        _generated("spirals", msg("Spirals"), msg("A test of any classifier"), "svm", target="arm", C=10, gamma=4),
        _generated("xor", msg("XOR"), msg("Neither feature helps alone"), "decision-tree", target="signs"),
        _generated("rare-class", msg("A rare class"), msg("One row in 17 is rare"), "easy-ensemble", target="case"),
        _generated("wave", msg("Noisy wave"), msg("A curve to fit by regression"), "svm", target="y", gamma=2),
        _generated(
            "cubic", msg("Cubic"), msg("A smooth curve, fitted in steps"), "decision-tree", target="y", max_depth=3
        ),
        _generated("regimes", msg("Regimes"), msg("A series with three hidden states"), "hmm", n_states=3),
        _generated("sentences", msg("Sentences"), msg("Words to tag by their context"), "crf"),
        _generated("articles", msg("Articles"), msg("Made-up texts on four subjects"), "lda", n_topics=4),
        _generated("links", msg("A small web"), msg("Pages that link to each other"), "pagerank"),
        _real(
            "iris",
            msg("Iris"),
            msg("150 flowers of three species"),
            "E. Anderson; R. A. Fisher (1936)",
            "decision-tree",
            target="species",
        ),
        _real(
            "breast-cancer",
            msg("Breast cancer"),
            msg("569 tumours, benign or malignant"),
            "W. Wolberg, W. N. Street, O. Mangasarian; UCI",
            "t-test-independent",
            value="mean texture",
            group="diagnosis",
        ),
        _real(
            "wine",
            msg("Wine"),
            msg("The chemistry of 178 Italian wines"),
            "M. Forina et al.; UCI",
            "learning-curve",
            target="cultivar",
        ),
        _real(
            "diabetes",
            msg("Diabetes"),
            msg("442 patients, a year on"),
            "B. Efron, T. Hastie, I. Johnstone, R. Tibshirani (2004)",
            "decision-tree",
            target="progression",
            max_depth=3,
        ),
        _real(
            "digits",
            msg("Digits"),
            msg("1,797 handwritten digits, 8 × 8"),
            "E. Alpaydin, C. Kaynak; UCI",
            "svm",
            target="digit",
            scaling="none",
        ),
        _real(
            "photograph",
            msg("Photograph"),
            msg("640 × 427 pixels to compress"),
            "danielbuechele on Flickr, CC BY 2.0",
            "svd",
        ),
        _media(
            "digit-pictures", msg("Digit pictures"), msg("1,797 files in ten folders"), "E. Alpaydin, C. Kaynak; UCI"
        ),
        _media("shapes", msg("Shapes"), msg("300 drawings in colour")),
        _media("sounds", msg("Sounds"), msg("160 made-up clips of four kinds")),
        _study(
            "sleep",
            msg("Sleep"),
            msg("Two drugs, the same ten patients"),
            "A. Cushny, A. Peebles (1905); Student (1908)",
            "t-test-paired",
            first="drug 1",
            second="drug 2",
        ),
        _study(
            "plant-growth",
            msg("Plant growth"),
            msg("A control and two treatments"),
            "A. Dobson (1983)",
            "anova",
            value="weight",
            group="group",
        ),
        _study(
            "tooth-growth",
            msg("Tooth growth"),
            msg("Two supplements at three doses"),
            "E. Crampton (1947); C. Bliss (1952)",
            "anova-factorial",
            value="length",
            factors=["supplement", "dose"],
        ),
        _study(
            "first-base",
            msg("First base"),
            msg("22 players, each timed three ways"),
            "W. Woodward (1970); M. Hollander, D. Wolfe (1973)",
            "friedman",
        ),
        _study(
            "hair-eye",
            msg("Hair and eyes"),
            msg("The colours of 592 students"),
            "R. Snee (1974)",
            "chi-square-independence",
            rows="hair",
            columns="eye",
            counts="count",
        ),
        _study(
            "peas",
            msg("Mendel's peas"),
            msg("556 seeds against 9:3:3:1"),
            "G. Mendel (1866)",
            "chi-square-fit",
            value="kind",
            counts="count",
            expected={"round yellow": 9, "round green": 3, "wrinkled yellow": 3, "wrinkled green": 1},
        ),
        _textbook(
            "loans",
            msg("Loans"),
            msg("Information gain by hand"),
            "5.2",
            "decision-tree",
            target="approved",
            algorithm="id3",
        ),
        _textbook(
            "three-points",
            msg("Three points"),
            msg("The widest margin by hand"),
            "7.1",
            "svm",
            target="y",
            kernel="linear",
            C=1000,
            scaling="none",
        ),
        _textbook(
            "two-features",
            msg("Two features"),
            msg("Fifteen rows to count"),
            "4.1",
            "decision-tree",
            target="y",
            categorical=["x1"],
            algorithm="c4.5",
        ),
        _textbook(
            "stumps", msg("Ten signs"), msg("No single cut is enough"), "8.1", "adaboost", target="y", n_estimators=3
        ),
        Sample(
            "three-coins",
            Shelf.TEXTBOOK,
            msg("Three coins"),
            msg("EM by hand"),
            Request("bernoulli-mixture", {"initial_weights": [0.4, 0.6], "initial_probabilities": [[0.6], [0.7]]}),
            "Li Hang, Statistical Learning Methods, 9.1",
        ),
        _textbook(
            "staircase",
            msg("Staircase"),
            msg("Least-squares cuts by hand"),
            "8.2",
            "gradient-boosting",
            target="y",
            n_estimators=6,
            max_depth=1,
            learning_rate=1,
        ),
        Sample(
            "balls",
            Shelf.TEXTBOOK,
            msg("Boxes and balls"),
            msg("A trellis, cell by cell"),
            Request(
                "hmm",
                {
                    "learning": "none",
                    "initial": [0.2, 0.4, 0.4],
                    "transition": [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]],
                    "emission": [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]],
                },
            ),
            "Li Hang, Statistical Learning Methods, 10.2",
        ),
    ]
}
