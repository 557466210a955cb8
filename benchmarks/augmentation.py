"""What augmentation does with 10 training pictures of each class, and how quickly variants are made."""

from time import perf_counter

import numpy as np
import pandas as pd

import workbench
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.methods.analysis import start

DRAWS = 10
MODELS = "knn", "logistic-regression", "svm", "cnn"
AUGMENTS = {
    "none": None,
    "4 variants": {},
    "20 variants": {"copies": 20},
    "20, flipped too": {"copies": 20, "flip": "both"},
}


def accuracies(pictures: pd.DataFrame, model: str, augment: dict | None) -> np.ndarray:
    """On all the pictures that were not drawn for training."""
    found = []
    for draw in range(DRAWS):
        train = pictures.groupby("class").sample(10, random_state=draw)
        test = pictures.drop(train.index)
        result = workbench.run(model, train, validation="none", augment=augment, seed=draw)
        found.append((result.predict(test)["prediction"] == test["class"]).mean())
    return 100 * np.array(found)


def effect(sample: str) -> None:
    pictures = workbench.sample(sample)
    print(f"{sample}: accuracy, and the gain ± its standard error over {DRAWS} draws")
    for model in MODELS:
        plain, *others = (accuracies(pictures, model, augment) for augment in AUGMENTS.values())
        gains = [
            f"{name} {(one - plain).mean():+.1f} ± {(one - plain).std(ddof=1) / DRAWS**0.5:.1f}"
            for name, one in zip(list(AUGMENTS)[1:], others, strict=True)
        ]
        print(f"  {model}: {plain.mean():.1f}%; " + "; ".join(gains), flush=True)


def rate(sample: str) -> None:
    analysis = start(Request("augment"), Table(workbench.sample(sample)))
    analysis.variants_of(analysis.plan.train[:5]).examples()
    started = perf_counter()
    n = len(analysis.variants_of(analysis.plan.train[5:]).examples()[1]) * 4 / 5
    print(f"{sample}: {n / (perf_counter() - started):,.0f} variants a second, with their features")


def main() -> None:
    for sample in "digit-pictures", "shapes", "sounds", "articles", "breast-cancer":
        rate(sample)
    effect("digit-pictures")


if __name__ == "__main__":
    main()
