"""Small published tables that tests are taught on. Each is credited in `samples`."""

import numpy as np
import pandas as pd


def _numbers(*lines: str) -> np.ndarray:
    return np.array(" ".join(lines).split(), float)


def sleep() -> pd.DataFrame:
    """Hours of sleep gained."""
    return pd.DataFrame(
        {
            "patient": list("ABCDEFGHIJ"),
            "drug 1": [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
            "drug 2": [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
        }
    )


def plant_growth() -> pd.DataFrame:
    weights = _numbers(
        "4.17 5.58 5.18 6.11 4.50 4.61 5.17 4.53 5.33 5.14",
        "4.81 4.17 4.41 3.59 5.87 3.83 6.03 4.89 4.32 4.69",
        "6.31 5.12 5.54 5.50 5.37 5.29 4.92 6.15 5.80 5.26",
    )
    return pd.DataFrame({"weight": weights, "group": np.repeat(["control", "treatment 1", "treatment 2"], 10)})


def tooth_growth() -> pd.DataFrame:
    """Guinea pigs, given vitamin C in milligrams a day."""
    lengths = _numbers(
        "4.2 11.5 7.3 5.8 6.4 10.0 11.2 11.2 5.2 7.0",
        "16.5 16.5 15.2 17.3 22.5 17.3 13.6 14.5 18.8 15.5",
        "23.6 18.5 33.9 25.5 26.4 32.5 26.7 21.5 23.3 29.5",
        "15.2 21.5 17.6 9.7 14.5 10.0 8.2 9.4 16.5 9.7",
        "19.7 23.3 23.6 26.4 20.0 25.2 25.8 21.2 14.5 27.3",
        "25.5 26.4 22.4 24.5 24.8 30.9 26.4 27.3 29.4 23.0",
    )
    supplements = np.repeat(["ascorbic acid", "orange juice"], 30)
    return pd.DataFrame({"length": lengths, "supplement": supplements, "dose": np.repeat([0.5, 1, 2] * 2, 10)})


def first_base() -> pd.DataFrame:
    """Seconds taken to round first base."""
    seconds = _numbers(
        "5.4 5.85 5.2 5.55 5.9 5.45 5.4 5.45 5.25 5.85 5.25 5.65 5.6 5.05 5.5 5.45 5.55 5.45 5.5 5.65 5.7 6.3",
        "5.5 5.7 5.6 5.5 5.85 5.55 5.4 5.5 5.15 5.8 5.2 5.55 5.35 5 5.5 5.55 5.55 5.5 5.45 5.6 5.65 6.3",
        "5.55 5.75 5.5 5.4 5.7 5.6 5.35 5.35 5 5.7 5.1 5.45 5.45 4.95 5.4 5.5 5.35 5.55 5.25 5.4 5.55 6.25",
    )
    ways = zip(["round out", "narrow angle", "wide angle"], seconds.reshape(3, -1), strict=True)
    return pd.DataFrame({"player": range(1, 23), **dict(ways)})


def hair_eye() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "hair": np.repeat(["black", "brown", "red", "blond"], 4),
            "eye": ["brown", "blue", "hazel", "green"] * 4,
            "count": [68, 20, 15, 5, 119, 84, 54, 29, 26, 17, 14, 14, 7, 94, 10, 16],
        }
    )


def peas() -> pd.DataFrame:
    kinds = ["round yellow", "round green", "wrinkled yellow", "wrinkled green"]
    return pd.DataFrame({"kind": kinds, "count": [315, 108, 101, 32]})
