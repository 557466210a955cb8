import argparse
import html
import json
import os
import runpy
import subprocess
import sys

import pandas as pd
import pytest

import workbench
from workbench.cli import main
from workbench.cli.file_options import add_file_options
from workbench.data.readers.options import ReadOptions
from workbench.methods.catalogue import METHODS


@pytest.fixture
def path(table, tmp_path):
    table.to_csv(path := tmp_path / "a + b & 数据.csv", index=False)
    return str(path)


def printed(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_methods_are_listed_and_described(capsys):
    assert [row["id"] for row in printed(capsys, "methods")] == list(METHODS)
    settings = {row["name"]: row for row in printed(capsys, "methods", "svm")["settings"]}
    assert settings["kernel"]["options"] == ["rbf", "linear", "poly"]


def test_run_gives_what_the_api_gives(capsys, path, table):
    answer = printed(capsys, "run", "svm", path, "target=label", "features=a,b", "C=2", "gamma=auto", "importance=true")
    expected = workbench.run("svm", table, target="label", features=["a", "b"], C=2, importance=True)
    assert answer["values"] == pytest.approx(expected.values) and answer["settings"] == expected.settings
    assert answer["tables"]["scores"][0]["score"] == "accuracy"


def test_a_model_takes_dotted_settings_and_starts_take_rows(capsys, path):
    assert (
        printed(capsys, "run", "learning-curve", path, "model.C=3", "model=svm", "n_sizes=2")["settings"]["model"]["C"]
        == 3
    )
    settings = printed(capsys, "run", "k-means", path, "features=a,b", "init=clicked", "starts=40,0;60,1")["settings"]
    assert settings["starts"] == [[40, 0], [60, 1]]


def test_the_plain_report_starts_with_the_sentence(capsys, path):
    assert main(["run", "t-test-independent", path]) == 0
    assert capsys.readouterr().out.startswith("The mean of a is significantly lower for no")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["svn", "FILE"], "Did you mean “svm”?"),
        (["svm", "absent.csv"], "There is no file"),
        (["svm"], "There is no data"),
        (["svm", "FILE", "C"], "NAME=VALUE"),
        (["svm", "FILE", "C=lots"], "C must be a number"),
        (["svm", "FILE", "C=inf"], "C must be a finite number"),
    ],
)
def test_bad_input_exits_2_with_one_message(capsys, path, words, message):
    assert main(["run", *(path if word == "FILE" else word for word in words)]) == 2
    out, error = capsys.readouterr()
    assert not out and message in error and error.count("\n") == 1


def test_running_a_method_never_imports_qt_and_listing_imports_nothing_heavy(path):
    script = (
        "import sys; from workbench.cli import main; main(['methods']); assert 'numpy' not in sys.modules; "
        "main(['run', 't-test-independent', sys.argv[1]]); assert 'PySide6' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script, path], capture_output=True).returncode == 0


def test_file_options_reach_the_reader(capsys, tmp_path):
    (path := tmp_path / "t.txt").write_text("x:g\n1,0:1\n3,0:1\n9999:1\n5,0:2\n9,0:2\n7,0:0\n")
    flags = ["--delimiter", ":", "--header-row", "1", "--missing", "9999", "--kind", "g=category"]
    answer = printed(capsys, "run", "t-test-independent", str(path), *flags, "--column-missing", "g=0")
    expected = workbench.run("t-test-independent", pd.DataFrame({"x": [1, 3, 5, 9], "g": list("1122")}))
    assert answer["values"]["p"] == pytest.approx(expected.values["p"])


def test_every_file_option_has_a_flag():
    assert set(add_file_options(argparse.ArgumentParser())) == set(ReadOptions.model_fields)


def test_members_take_settings_by_id_or_by_place(capsys, path):
    words = "members=svm,svm,bagging", "members.svm.kernel=linear", "members.2.C=3", "members.3.model.max_depth=2"
    first, second, bag = printed(capsys, "run", "voting", path, *words)["settings"]["members"]
    assert (first["kernel"], first["C"], second["kernel"], second["C"]) == ("linear", None, "linear", 3)
    assert (bag["model"]["min_samples_leaf"], bag["model"]["max_depth"]) == (1, 2)
    assert main(["run", "voting", str(path), "members=svm", "members.knn.p=1"]) == 2
    assert "names no member" in capsys.readouterr().err


def test_saving_adds_to_a_project_and_predict_uses_the_latest_or_the_named_run(capsys, path, table, tmp_path):
    study, out = str(tmp_path / "study.wbp"), tmp_path / "out.csv"
    printed(capsys, "run", "decision-tree", path, "target=label", "--save", study)
    printed(capsys, "run", "ridge", study, "target=amount", "--save", study)
    printed(capsys, "run", "anova", path, "--save", study)
    assert list(results := workbench.open_project(study)) == ["Decision tree", "Ridge regression", "One-way ANOVA"]
    assert main(["predict", study, path, "-o", str(out)]) == 0
    assert "“Ridge regression” is the latest" in capsys.readouterr().err
    expected = workbench.run("ridge", table, target="amount").predict(table).prediction
    assert pd.read_csv(out).prediction.tolist() == pytest.approx(expected.tolist())
    assert main(["predict", study, path, "-o", str(out), "--run", "Decision tree"]) == 0
    assert pd.read_csv(out).prediction.tolist() == results["Decision tree"].predict(table).prediction.tolist()
    for wrong, cause in (["--run", "One-way ANOVA"], "no predictions"), (["-o", path], "never changed"):
        assert main(["predict", study, path, "-o", str(out), *wrong]) == 2 and cause in capsys.readouterr().err


def test_saving_leaves_a_file_that_is_no_project_alone(capsys, path, tmp_path):
    (other := tmp_path / "other.wbp").write_text("mine")
    assert main(["run", "anova", path, "--save", str(other)]) == 2
    assert "damaged" in capsys.readouterr().err and other.read_text() == "mine"


def test_a_project_a_report_and_a_script_are_written_with_no_display(path, tmp_path):
    study, report, script = (tmp_path / f"out.{suffix}" for suffix in ("wbp", "html", "py"))
    outputs = "--save", study, "--report", report, "--script", script
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    subprocess.run([sys.executable, "-m", "workbench", "run", "anova", path, *outputs], env=bare, check=True)
    (saved,) = workbench.open_project(study).values()
    assert runpy.run_path(script)["result"].values == saved.values
    assert html.escape(str(saved.sentence), quote=False) in report.read_text("utf-8")
