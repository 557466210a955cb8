"""Each new design costs a second of compiling, so these tests share a few."""

import subprocess
import sys
from contextvars import copy_context
from threading import Event

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.tables import ordinary
from workbench.algorithms.deep import compiler
from workbench.core.cancel import Cancelled, current_cancel
from workbench.core.request import Request
from workbench.core.steps import Moment
from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.evaluation.tokens import Tokens
from workbench.evaluation.training import Training
from workbench.methods.analysis import start
from workbench.methods.catalogue import METHODS

DIGITS, SMALL = SAMPLES["digits"].make(), METHODS["cnn"].example
QUICK = {"learning_rate_init": 0.02, "max_iter": 15}


def orders(n=240, words=("cat", "dog"), filler=("the", "old", "big", "red"), space=" "):
    """Both classes have the same words, so only their order tells them apart."""
    random, rows, filler = np.random.default_rng(0), [], list(filler)
    for row in range(n):
        first, second = words[:: 1 - 2 * (row % 2)]
        rows.append((space.join([*random.choice(filler, row % 3), first, *random.choice(filler, 2), second]), first))
    return pd.DataFrame(rows, columns=["text", "leader"])


def started(method, frame, **settings):
    return start(Request(method, settings), Table(frame))


def test_cnn_learns_the_digits_and_keeps_blank_pixels_in_their_places():
    result = workbench.run("cnn", DIGITS, **SMALL)
    assert result.values["test_accuracy"] > 0.95 and len(result.settings["features"]) == 64
    assert result.tables["layers"].to_numpy().tolist() == [[1, 4, 4, 8, 80], [2, 4, 4, 16, 1168]]
    varying = [name for name in DIGITS if DIGITS[name].nunique() > 1 and name != "digit"]
    assert np.array_equal(started("cnn", DIGITS, features=varying).problem.X, DIGITS.drop(columns="digit"))


def test_cnn_learns_from_ten_picture_files_of_each_class():
    pictures = SAMPLES["digit-pictures"].make().groupby("class", observed=True)
    few, others = pictures.head(10), pictures.tail(20)
    result = workbench.run("cnn", few, validation="none", filters=SMALL["filters"], max_iter=30)
    assert (result.predict(others).prediction == others["class"]).mean() > 0.7


@pytest.mark.parametrize(
    ("table", "unit"),
    [
        (orders(), "words"),
        (orders(words=("老虎", "兔子"), filler=("今天", "喜欢", "看见"), space=""), "auto"),
        (orders(words="+-", filler="abc"), "auto"),
        (orders(words="AT", filler="CG", space=""), "auto"),
    ],
    ids=["English", "Chinese", "symbols", "characters"],
)
def test_rnn_learns_from_order_alone(table, unit):
    result = workbench.run("rnn", table, target="leader", text="text", tokens=unit, **QUICK)
    assert result.values["test_accuracy"] > 0.95
    assert set(table.leader) <= set(result.tables["embedding"].token)


def test_tokens_are_coded_in_order_from_the_training_rows_only():
    table = Table(pd.DataFrame({"text": ["to be or not to be", "be quick, to town", None, "town town new"]}))
    tokens = Tokens.cut_from(table.columns["text"], "words", 10, 5).fitted(np.arange(3))
    assert tokens.known == ["be", "to"]
    expected = [[3, 2, 1, 1, 3], [2, 1, 3, 1, 0], [0] * 5, [1, 1, 1, 0, 0]]
    assert tokens.beside(np.empty((4, 0)), np.arange(4)).tolist() == expected


@pytest.mark.parametrize(
    ("method", "table", "settings", "changed", "value"),
    [("cnn", DIGITS[:200], SMALL, "pixel_3_3", 1e4), ("rnn", orders(), {"text": "text"}, "text", "so long " * 50)],
    ids=["cnn", "rnn"],
)
def test_held_out_rows_teach_nothing(method, table, settings, changed, value):
    """Duplicates are kept as distinct, or altering rows would alter the split."""
    settings, altered = settings | {"max_iter": 2, "balance": "oversample", "duplicates": "keep"}, table.copy()
    altered.loc[started(method, table, **settings).plan.test, changed] = value
    first, second = (workbench.run(method, frame, **settings).predict(table) for frame in (table, altered))
    pd.testing.assert_frame_equal(first, second)


def test_variants_are_read_as_their_originals_are():
    rnn = started("rnn", orders(), text="text", tokens="words", augment={"copies": 2})
    cnn = started("cnn", SAMPLES["shapes"].make()[::10], augment={"copies": 2})
    for analysis, width in (rnn, 8), (cnn, 32 * 32 * 3):
        X = Training(analysis.problem, analysis.plan.train, analysis.recipe).examples.X.reshape(3, -1, width)
        assert np.array_equal(X[0], analysis.problem.X[analysis.plan.train]) and (X[1] != X[0]).any()
        assert np.corrcoef(X[0].ravel(), X[1].ravel())[0, 1] > 0.3


def long(table):
    rows = table.assign(word=table.text.str.split(), sentence=table.index).explode("word", ignore_index=True)
    return rows[["sentence", "word", "leader"]]


def test_a_long_table_gives_the_model_of_its_sequences_and_labels_every_row():
    rows = long(table := orders())
    wide, result = workbench.run("rnn", table, text="text", **QUICK), workbench.run("rnn", rows, **QUICK)
    assert result.values == wide.values == workbench.run("rnn", rows, **result.settings).values
    mixed = rows.iloc[np.argsort(rows.groupby("sentence").cumcount(), kind="stable")]
    assert result.predict(mixed).p_dog.tolist() == wide.predict(table).p_dog[mixed.sentence].tolist()
    compared = workbench.run("compare-models", rows, target="leader", models=["naive-bayes", "rnn", "bayes-decision"])
    assert any("Run it on its own" in note for note in compared.notes)


def test_a_long_table_of_numbers_has_sequences_of_any_length():
    rows = long(orders())
    rows = rows.assign(level=rows.word.map({"cat": 1.0, "dog": -1.0}).fillna(0), time=rows.index).drop(columns="word")
    result = workbench.run("rnn", rows, **QUICK)
    assert result.values["n"] == 240 and result.settings["features"] == ["level"]
    predicted = result.predict(rows)
    assert (predicted.prediction == rows.leader).mean() > 0.95 and not predicted.attrs["notes"]


def test_labels_for_every_step_are_offered_to_a_tagger():
    with pytest.raises(workbench.InputError, match="one label for each") as refusal:
        workbench.run("rnn", table := SAMPLES["sentences"].make())
    assert started(refusal.value.offer.method, table, **refusal.value.offer.settings).method == "crf"


def test_rnn_reads_a_sound_in_time_and_a_picture_by_rows():
    for sample, turned in ("sounds", np.transpose), ("shapes", np.asarray):
        rnn = started("rnn", SAMPLES[sample].make()[::10])
        training = Training(rnn.problem, rnn.plan.train, rnn.recipe)
        order, row = rnn.recipe.estimator(training.preparation, training.examples).order, rnn.problem.X[0]
        assert np.array_equal(row[order], turned(row.reshape(32, -1)))


def test_they_work_in_comparisons_and_searches():
    rnn, shared = {"method": "rnn"} | QUICK, {"target": "leader", "text": "text", "validation": "holdout"}
    alone = workbench.run("rnn", orders(), **shared, **QUICK).values["test_accuracy"]
    compared = workbench.run("compare-models", orders(), models=[rnn, "naive-bayes"], **shared).tables["models"]
    scores = compared.set_index("model")["test_accuracy"]
    assert scores["rnn"] == alone and scores["naive-bayes"] < 0.7
    cnn = {"method": "cnn", "filters": SMALL["filters"], "max_iter": 4}
    tuned = workbench.run("tune", DIGITS[:300], model=cnn, cv=2)
    assert list(tuned.settings["space"]) == ["dropout"] and tuned.values["test_accuracy"] > 0.6


def test_no_study_draws_a_boundary_of_them():
    def panels(method, **settings):
        study = started(method, orders(), target="leader", text="text", validation="holdout", **settings)
        *_, state = (step.state for step in study.steps() if step.state is not None)
        return {panel.key for tab in study.view(Moment(state, 1, {"best": [0]})).tabs for panel in tab.panels}

    rnn = {"method": "rnn"} | QUICK | {"max_iter": 1}
    compared = panels("compare-models", models=[rnn, "naive-bayes"])
    assert "model 1" in compared and "model 0" not in compared
    assert "undrawn" in panels("compare-models", models=[rnn, rnn])
    tuned = panels("tune", model=rnn, space={"max_iter": [1, 2]}, cv=2)
    assert "confusion" in tuned and "boundary" not in tuned
    assert panels("bias-variance", model=rnn, setting="max_iter", values=[1, 2], n_refits=2) == {"parts", "values"}


@pytest.mark.parametrize(
    ("method", "table", "settings", "message"),
    [
        ("cnn", ordinary(), {}, "square picture"),
        ("cnn", DIGITS, {"filters": [256] * 6, "kernel_size": 9}, "is the most"),
        ("rnn", ordinary()[["a", "colour", "label"]], {}, "needs sequences"),
        ("rnn", orders(), {"text": "text", "balance": "smote"}, "SMOTE cannot"),
        ("rnn", orders(words="+-", filler="abc"), {"text": "text", "tokens": "words"}, "symbols or characters"),
        (
            "voting",
            DIGITS[:100],
            {"members": ["cnn", "naive-bayes"]},
            "Convolutional network: .* cannot be in an ensemble",
        ),
        ("bagging", orders(), {"model": "rnn", "text": "text"}, "cannot be in an ensemble"),
    ],
)
def test_what_they_cannot_read_is_refused_with_a_remedy(method, table, settings, message):
    with pytest.raises(workbench.InputError, match=message):
        workbench.run(method, table, **settings)


def test_stop_need_not_wait_for_the_end_of_an_epoch():
    steps = list(started("cnn", DIGITS[:200], **SMALL, max_iter=2).steps())
    assert [step.state is not None for step in steps] == [True, *([False] * 5 + [True]) * 2]
    assert steps[-1].n_bytes == steps[-1].state.fitted.model.theta.nbytes > 0


def test_cancel_does_not_wait_for_the_compiler():
    cancel, release = Event(), Event()

    class Design:
        def __hash__(self):
            cancel.set()  # after the first checkpoint
            return 0

    def cancelled():
        current_cancel.set(cancel)
        compiler.call("respond", Design())

    busy = compiler._thread.submit(release.wait, 20)
    with pytest.raises(Cancelled):
        copy_context().run(cancelled)
    assert not busy.done()
    release.set()


def test_a_typed_text_is_followed_word_by_word(user):
    user.controller.open(Table(orders()), Request("rnn", {"text": "text", "tokens": "words"} | QUICK))
    user.settle()
    panel = user.results.frame.view.tabs[0].panels[0]
    figure = panel.draw({"text": "Dog, the zebra cat"})
    assert figure.y.ticks[::-1] == ("dog", "the", "(zebra)", "cat")
    last = figure.marks[0].extents[-1]
    expected = workbench.run("rnn", orders(), text="text", tokens="words", **QUICK)
    assert last[1] - last[0] == pytest.approx(expected.predict(pd.DataFrame({"text": ["dog the zebra cat"]})).p_dog[0])
    assert str(panel.draw({"example": "2"}).caption) == "Row 2 is dog, and is predicted as dog."


WITHOUT_JAX = """
import sys
from workbench.cli import main
from workbench.methods.catalogue import METHODS
from workbench.methods.reference import guide
assert main(["methods"]) == main(["methods", "rnn"]) == 0
assert all(method.load() for method in METHODS.values()) and "jax" not in sys.modules
sys.modules["jax"] = None
assert "kernel_size" in guide(METHODS["cnn"])
sys.exit(main(["run", "cnn", sys.argv[1]]))
"""


def test_nothing_loads_jax_and_without_it_a_run_says_how_to_get_it(tmp_path):
    ordinary().to_csv(path := tmp_path / "table.csv")
    done = subprocess.run([sys.executable, "-c", WITHOUT_JAX, path], capture_output=True, text=True)
    assert done.returncode == 2 and 'pip install ".[deep]"' in done.stderr and "Traceback" not in done.stderr
    assert "Convolutional network" in done.stdout and "embedding_size" in done.stdout
