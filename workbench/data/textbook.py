"""The numbers of worked examples in Li Hang's Statistical Learning Methods, second edition."""

import pandas as pd

_YES_NO = {"y": "yes", "n": "no"}


def loans() -> pd.DataFrame:
    spelled = {
        "age": ("yyyyymmmmmooooo", {"y": "young", "m": "middle", "o": "old"}),
        "has_job": ("nnyynnnynnnnyyn", _YES_NO),
        "owns_house": ("nnnynnnyyyyynnn", _YES_NO),
        "credit": ("fggfffggeeeggef", {"f": "fair", "g": "good", "e": "excellent"}),
        "approved": ("nnyynnnyyyyyyyn", _YES_NO),
    }
    return pd.DataFrame({name: [words[letter] for letter in letters] for name, (letters, words) in spelled.items()})


def three_points() -> pd.DataFrame:
    return pd.DataFrame({"x1": [3, 4, 1], "x2": [3, 3, 1], "y": [1, 1, -1]})


def two_features() -> pd.DataFrame:
    y = [-1, -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1]
    return pd.DataFrame({"x1": [1] * 5 + [2] * 5 + [3] * 5, "x2": list("SMMSSSMMLLLMMLL"), "y": y})


def stumps() -> pd.DataFrame:
    return pd.DataFrame({"x": range(10), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]})


def staircase() -> pd.DataFrame:
    return pd.DataFrame({"x": range(1, 11), "y": [5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9.0, 9.05]})


def three_coins() -> pd.DataFrame:
    return pd.DataFrame({"toss": range(1, 11), "y": [1, 1, 0, 1, 0, 0, 1, 0, 1, 1]})


def balls() -> pd.DataFrame:
    return pd.DataFrame({"ball": ["red", "white", "red"]})
