import json
import shutil
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import workbench
from workbench.cli import main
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
    return [note for note in result.notes if "uplicate" in note or "copies" in note]


@given(st.integers(0, 1000), st.integers(1, 12))
def test_the_rows_that_stay_are_those_that_pandas_keeps(seed, n_features):
    random = np.random.default_rng(seed)
    cells = random.choice([0.0, -0.0, 1, 2.5, np.nan], (40, n_features), p=[0.6, 0.2, 0.1, 0.05, 0.05])
    frame = pd.DataFrame(np.vstack([np.full(n_features, 7), cells])).add_prefix("x")
    frame = frame.assign(unused=random.choice(["u", "v", None], 41), label=["c", *random.choice(["a", "b"], 40)])
    settings = {"duplicates": "drop", "validation": "none", "target": "label", "features": ["x0"]}
    positions = start(Request("decision-tree", settings), Table(frame)).problem.positions
    assert positions.tolist() == np.flatnonzero(~frame.duplicated()).tolist()


@pytest.mark.parametrize("validation", ["holdout", "three-way", "k-fold", "leave-one-out"])
def test_no_split_parts_them_even_with_ids_and_few_features(validation):
    data = twice(noise(60, 6)).assign(id=np.arange(120))
    data.loc[[3, 63], "label"] = None
    analysis = start(Request("knn", {"target": "label", "features": ["x0"], "validation": validation}), Table(data))
    plan, source = analysis.plan, analysis.problem.positions % 60
    splits = list(plan.folds()) or [(plan.train, plan.test), (plan.train, plan.validation)]
    assert len(splits[0][1]) and not any(set(source[train]) & set(source[test]) for train, test in splits)


@pytest.mark.parametrize(
    ("method", "settings", "score"),
    [
        ("knn", {"n_neighbors": 1}, "test_accuracy"),
        ("random-forest", {"validation": "none", "n_estimators": 30}, "oob_score"),
        ("bagging", {"validation": "none", "n_estimators": 10}, "oob_score"),
        ("tune", {"model": "knn", "space": {"n_neighbors": [1, 9]}}, "test_accuracy"),
    ],
)
def test_noise_that_is_given_twice_still_scores_as_noise(method, settings, score):
    usual, kept = (workbench.run(method, twice(noise(200, 6)), duplicates=c, **settings) for c in ("auto", "keep"))
    assert usual.values[score] < 0.62 and kept.values[score] > 0.72
    assert remarks(usual)[0].startswith("200 rows are duplicates") and not remarks(kept)


def test_p_values_count_every_row():
    data = twice(noise(60, 6)).drop(columns="label")
    usual, kept = (workbench.run("linear-regression", data, target="x0", duplicates=c) for c in ("auto", "keep"))
    assert remarks(usual)
    pd.testing.assert_frame_equal(usual.tables["coefficients"], kept.tables["coefficients"])


def test_dropping_them_gives_the_result_of_the_clean_table():
    dropped = workbench.run("knn", twice(data := noise(100, 6)), duplicates="drop")
    assert dropped.values == workbench.run("knn", data).values
    assert remarks(dropped) == ["100 duplicate rows were left out."]


def test_rows_that_chance_could_explain_or_are_few_stay_distinct():
    data, zeros = noise(200, 6), noise(30, 6).map(lambda cell: "a" if isinstance(cell, str) else 0.0)
    for rows in data[:1], zeros:
        assert not remarks(workbench.run("knn", pd.concat([data, rows], ignore_index=True)))
    assert not remarks(workbench.run("knn", plain := twice(noise(100, 2))))
    assert not remarks(workbench.run("knn", plain.assign(id=np.arange(200)), duplicates="drop"))


@pytest.mark.parametrize("method", ["naive-bayes", "perceptron"])
def test_texts_are_compared(method):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(["red", "green", "blue", "cat", "dog", "sun"], 9)) for _ in range(40)]
    data = pd.DataFrame({"text": texts, "label": random.choice(["a", "b"], 40)})
    plan = start(Request(method, {"text": ["text"]}), Table(twice(data))).plan
    assert not set(plan.train % 40) & set(plan.test % 40)
    dropped = workbench.run(method, twice(data), text=["text"], duplicates="drop")
    assert dropped.values == workbench.run(method, data, text=["text"]).values


def test_copies_of_pictures_do_not_raise_the_score(tmp_path):
    random = np.random.default_rng(0)
    for number in range(40):
        (folder := tmp_path / "ab"[number % 2]).mkdir(exist_ok=True)
        Image.fromarray(random.integers(0, 256, (8, 8), np.uint8)).save(folder / f"{number:02}.png")
    plain = workbench.run("knn", workbench.load(tmp_path), n_neighbors=1).values["test_accuracy"]
    for path in list(tmp_path.glob("*/*.png")):
        shutil.copy(path, path.with_stem(f"{path.stem}_copy"))
    data = workbench.load(tmp_path)
    usual, kept = (workbench.run("knn", data, n_neighbors=1, duplicates=choice) for choice in ("auto", "keep"))
    assert usual.values["test_accuracy"] == plain and "a/00_copy.png" in remarks(usual)[0]
    assert kept.values["test_accuracy"] > plain + 0.15


def test_a_run_that_was_saved_without_the_setting_refits_as_it_was(tmp_path):
    (data := twice(noise(60, 6))).to_csv(table := tmp_path / "t.csv", index=False)
    assert main(["run", "knn", str(table), "duplicates=keep", "--save", str(tmp_path / "new.wbp")]) == 0
    with ZipFile(tmp_path / "new.wbp") as new, ZipFile(tmp_path / "old.wbp", "w") as old:
        for name in new.namelist():
            content = new.read(name)
            if name == "project.json":
                assert b'"duplicates"' in content
                content = json.dumps(json.loads(content, object_hook=without_the_setting))
            old.writestr(name, content)
    (saved,) = workbench.open_project(tmp_path / "old.wbp").values()
    predicted = saved.predict(data)
    assert not predicted.attrs["notes"]
    pd.testing.assert_frame_equal(predicted, workbench.run("knn", data, duplicates="keep").predict(data))


def without_the_setting(record):
    return {key: value for key, value in record.items() if key != "duplicates"}
