import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import workbench
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.methods.analysis import start


def noise(n_rows, n_features):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(n_rows, n_features))).add_prefix("x")
    return frame.assign(label=random.choice(["a", "b"], n_rows))


def twice(frame):
    return pd.concat([frame, frame], ignore_index=True)


def remarks(result):
    return [note for note in result.notes if "repeat" in note or "duplicate" in note or "copies" in note]


@given(st.integers(0, 1000), st.integers(1, 12))
def test_the_rows_that_stay_are_those_that_pandas_keeps(seed, n_features):
    random = np.random.default_rng(seed)
    cells = random.choice([0.0, -0.0, 1, 2.5, np.nan], (40, n_features), p=[0.6, 0.2, 0.1, 0.05, 0.05])
    frame = pd.DataFrame(np.vstack([np.full(n_features, 7), cells])).add_prefix("x")
    frame["label"] = ["c", *random.choice(["a", "b"], 40)]
    analysis = start(Request("decision-tree", {"duplicates": "drop", "validation": "none"}), Table(frame))
    assert analysis.problem.positions.tolist() == np.flatnonzero(~frame.duplicated()).tolist()


def test_a_table_keeps_its_duplicates_but_says_so():
    data = noise(100, 6)
    usual, dropped = (workbench.run("knn", twice(data), duplicates=choice) for choice in ("auto", "drop"))
    assert usual.values["n"] == 200 and remarks(usual)[0].startswith("100 rows repeat")
    assert dropped.values == workbench.run("knn", data).values
    assert remarks(dropped) == ["100 duplicate rows were left out."]


def test_nothing_is_said_where_they_are_few_or_likely_or_wanted():
    data = noise(100, 6)
    assert not remarks(workbench.run("knn", pd.concat([data, data[:1]], ignore_index=True)))
    assert not remarks(workbench.run("knn", twice(noise(100, 2))))
    assert not remarks(workbench.run("knn", twice(data), duplicates="keep"))
    assert not remarks(workbench.run("knn", twice(data), validation="none"))


@pytest.mark.parametrize("method", ["naive-bayes", "perceptron"])
def test_texts_are_compared(method):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(["red", "green", "blue", "cat", "dog", "sun"], 9)) for _ in range(40)]
    data = pd.DataFrame({"text": texts, "label": random.choice(["a", "b"], 40)})
    assert remarks(workbench.run(method, twice(data), text=["text"]))[0].startswith("40 rows repeat")
    dropped = workbench.run(method, twice(data), text=["text"], duplicates="drop")
    assert dropped.values == workbench.run(method, data, text=["text"]).values


def test_copies_of_pictures_do_not_raise_the_score(tmp_path):
    random = np.random.default_rng(0)
    for number in range(40):
        (folder := tmp_path / "ab"[number % 2]).mkdir(exist_ok=True)
        Image.fromarray(random.integers(0, 256, (8, 8), np.uint8)).save(folder / f"{number:02}.png")
    plain = workbench.run("knn", workbench.load(tmp_path), n_neighbors=1)
    for path in list(tmp_path.glob("*/*.png")):
        shutil.copy(path, path.with_stem(f"{path.stem}_copy"))
    usual, kept = (
        workbench.run("knn", workbench.load(tmp_path), n_neighbors=1, duplicates=c) for c in ("auto", "keep")
    )
    assert usual.values == plain.values and "a/00_copy.png" in remarks(usual)[0]
    assert kept.values["test_accuracy"] > plain.values["test_accuracy"] + 0.15
