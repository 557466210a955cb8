import json

import numpy as np
import pandas as pd
import pytest
import soundfile
from PIL import Image
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import workbench
from tests.tables import FEATURES, TABLE_MODELS, briefly, ordinary
from workbench import InputError
from workbench.cli import main
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.evaluation.augmentation.variants import TextVariants
from workbench.evaluation.training import Training
from workbench.methods.analysis import start

EVERYTHING = {"copies": 2, "smote": 1, "splice": 1, "erase": 0.1}


def write_files(folder, kind, seed, n=12):
    random = np.random.default_rng(seed)
    for number in range(n):
        (path := folder / "ab"[number % 2] / f"{number:02}.{'png' if kind == 'image' else 'wav'}").parent.mkdir(
            parents=True, exist_ok=True
        )
        if kind == "image":
            Image.fromarray(random.integers(0, 100, (6, 8, 3), np.uint8) + 100 * (number % 2)).save(path)
        else:
            soundfile.write(path, np.sin(np.arange(800) * (1 + number % 2) / 4) / 2 + random.normal(0, 0.1, 800), 8000)
    return workbench.load(folder)


def dataset(kind, folder, seed=0):
    """Two seeds give the same classes in the same order, and share nothing else."""
    if kind in ("image", "audio"):
        return write_files(folder / f"{kind}{seed}", kind, seed)
    random, classes = np.random.default_rng(seed), ["a"] * 6 + ["b"] * 6
    if kind == "table":
        return pd.DataFrame(random.normal(seed, 1, (12, 2)), columns=["u", "v"]).assign(**{"class": classes})
    texts = [" ".join(f"word{seed}x{n}" for n in random.integers(40, size=8)) + " big" for _ in classes]
    return pd.DataFrame({"text": texts, "class": classes})


@pytest.mark.parametrize("kind", ["table", "image", "text", "audio"])
def test_no_variant_of_a_held_out_row_reaches_training(kind, tmp_path):
    """Were one to, or even to shape a spread, a neighbour or a word, replacing the held-out rows would show."""
    data, other = dataset(kind, tmp_path), dataset(kind, tmp_path, seed=1)
    request = Request("knn", {"target": "class", "validation": "k-fold", "folds": 3, "augment": EVERYTHING})
    analysis = start(request, Table(data))
    Training(analysis.problem, analysis.plan.train, analysis.recipe)  # as a real run does first, on every row

    def learned_from(rows, train):
        swapped = pd.concat([data.drop(index=rows), other.loc[rows]]).sort_index()
        fresh = start(request, Table(swapped))
        return Training(fresh.problem, train, fresh.recipe).examples.X

    for train, test in analysis.plan.folds():
        training = Training(analysis.problem, train, analysis.recipe)
        X = training.examples.X
        assert training.rows.tolist() == 3 * train.tolist()
        assert np.array_equal(training.examples.y, analysis.problem.y[training.rows])
        assert (X[len(train) :] != np.tile(X[: len(train)], (2, 1))).any(axis=1).mean() > 0.6
        assert np.array_equal(X, learned_from(test, train))
    assert not np.array_equal(X, learned_from(train[:1], train))


def examples(data, target, **augment):
    analysis = start(
        Request("decision-tree", {"target": target, "validation": "none", "augment": augment}), Table(data)
    )
    training = Training(analysis.problem, analysis.plan.train, analysis.recipe)
    return training.examples.X.reshape(-1, len(data), data.shape[1] - 1), training.examples.y.reshape(-1, len(data))


def test_noise_follows_each_columns_spread_and_spares_what_is_not_measured():
    data = ordinary(600)[[*FEATURES, "label"]].assign(flag=[0, 1] * 300, count=np.arange(600) % 40)
    data.loc[:9, "b"] = np.nan
    X, y = examples(data, "label", noise=0.1, smote=0)
    change = X[1:] - X[0]
    assert np.nanstd(change[:, :, :3], axis=(0, 1)) == pytest.approx(0.1 * data[["a", "b", "c"]].std(), rel=0.05)
    assert not change[:, :, 3:5].any() and (y == y[0]).all() and np.isnan(X[:, :10, 1]).all()
    assert change[:, :, 5].any() and set(X[:, :, 5].ravel()) == set(range(40))


@pytest.mark.parametrize("target", ["label", "amount"])
def test_smote_moves_a_row_towards_one_of_its_five_neighbours(target):
    data = ordinary(60)[["a", "b", "c", target]]
    (X, y), points = examples(data, target, noise=0, smote=0.6), stats.zscore(data[["a", "b", "c"]].to_numpy())
    for row in range(60):
        fellows = np.flatnonzero(y[0] == y[0, row]) if target == "label" else np.arange(60)
        near = fellows[NearestNeighbors(n_neighbors=6).fit(points[fellows]).kneighbors(points[[row]])[1][0, 1:]]
        shares = (X[1, row] - X[0, row]) / (X[0, near] - X[0, row])
        (partner,) = np.flatnonzero(np.ptp(shares, axis=1) < 1e-6)
        assert 0 < shares[partner, 0] < 0.6
        assert y[1, row] == pytest.approx(y[0, row] + shares[partner, 0] * (y[0, near[partner]] - y[0, row]))


def test_a_synonym_that_no_training_row_has_is_learned():
    data = pd.DataFrame({"text": ["this is a great film", "this is an awful film"] * 5, "class": ["good", "bad"] * 5})
    new = pd.DataFrame({"text": ["superb", "dreadful"]})
    result = workbench.run("naive-bayes", data, target="class", text="text", augment={"synonyms": 1})
    assert result.predict(new)["prediction"].tolist() == ["good", "bad"]


@pytest.mark.parametrize("kind", ["image", "audio"])
def test_files_are_classified_and_an_unreadable_one_is_named(kind, tmp_path):
    data, new = dataset(kind, tmp_path), dataset(kind, tmp_path, seed=1)
    for frame in data, new:
        (tmp_path / frame[kind][0]).write_bytes(b"no longer")
    result = workbench.run("logistic-regression", data)
    predicted = result.predict(new)
    assert result.values["n"] == 11 and "00." in " ".join(result.notes) and "00." in predicted.attrs["notes"][0]
    assert predicted.iloc[0].isna().all() and predicted["prediction"][1:].tolist() == new["class"][1:].tolist()


def test_small_pictures_are_their_own_pixels():
    pictures = workbench.sample("digit-pictures")[::6]
    pixels = np.array([np.asarray(Image.open(path)).ravel() for path in pictures["image"]])
    expected = KNeighborsClassifier(1).fit(pixels[::2], pictures["class"][::2]).predict(pixels[1::2])
    result = workbench.run("knn", pictures[::2], n_neighbors=1, validation="none")
    assert result.predict(pictures[1::2])["prediction"].tolist() == expected.tolist()


def test_the_comparison_is_of_the_two_runs_and_is_one_click_away(table):
    settings = {"target": "label", "features": FEATURES, "validation": "k-fold", "n_neighbors": 1}
    plain, augmented = (workbench.run("knn", table, augment=one, **settings) for one in (False, {"noise": 1}))
    both = workbench.run((offer := augmented.offers[0]).method, table, **offer.settings)
    assert both.values["plain_accuracy"] == plain.values["test_accuracy"] != augmented.values["test_accuracy"]
    assert both.values["test_accuracy"] == augmented.values["test_accuracy"]
    gaps = (augmented.tables["folds"]["accuracy"] - plain.tables["folds"]["accuracy"]).to_numpy()
    t = gaps.mean() / np.sqrt(gaps.var(ddof=1) * (1 / 5 + 1 / 4))
    assert (both.values["difference"], both.values["p"]) == pytest.approx((gaps.mean(), 2 * stats.t.sf(abs(t), 4)))
    assert both.predict(table).equals(augmented.predict(table))


@pytest.mark.parametrize("method", TABLE_MODELS, ids=lambda one: one.id)
def test_every_model_learns_from_variants_and_claims_no_p_values(method):
    target = "label" if "classification" in method.tasks else "amount"
    settings = briefly(method) | {"target": target, "features": FEATURES[:3], "validation": "holdout"}
    plain, augmented = (workbench.run(method.id, ordinary(60), augment=one, **settings) for one in (None, {"noise": 1}))
    assert not augmented.predict(ordinary()).equals(plain.predict(ordinary()))
    assert augmented.values["n_train"] == plain.values["n_train"]
    assert "model_p" not in augmented.values
    assert not any("p" in one and one["p"].notna().any() for one in augmented.tables.values())


@pytest.mark.parametrize("balance", ["oversample", "undersample", "smote"])
def test_balancing_keeps_variants_with_their_originals(balance, table):
    analysis = start(
        Request("knn", {"target": "kind", "features": FEATURES, "balance": balance, "augment": True}), Table(table)
    )
    training = Training(analysis.problem, analysis.plan.train, analysis.recipe)
    real = training.rows >= 0
    assert set(training.rows[real]) <= set(analysis.plan.train) and np.ptp(np.bincount(training.examples.y)) == 0
    assert np.array_equal(training.examples.y[real], analysis.problem.y[training.rows[real]])


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"kind": "image"}, "the features include none"),
        ({"features": ["colour"]}, "nothing to vary"),
        ({"model": "svm", "validation": "none"}, "needs held-out rows"),
        ({"model": "linear-regression", "task": "classification"}, "Linear regression"),
    ],
)
def test_what_cannot_be_done_says_why(settings, complaint, table):
    with pytest.raises(InputError, match=complaint):
        workbench.run("augment", table, target="label", **settings)


@pytest.mark.parametrize("kind", ["image", "audio"])
def test_an_export_has_the_originals_and_the_variants_that_were_trained_on(kind, tmp_path):
    data = dataset(kind, tmp_path)
    workbench.export_augmented(data, tmp_path / "out", copies=2)
    exported = workbench.load(tmp_path / "out")
    assert exported["class"].value_counts().to_dict() == {"a": 18, "b": 18}
    assert all(
        (tmp_path / "out" / name).read_bytes() == (tmp_path / path).read_bytes()
        for name, path in zip(data["file"], data[kind], strict=True)
    )
    variants = start(Request("augment", {"copies": 2}), Table(data)).variants_of(np.arange(12))
    first = exported[exported["file"].str.contains("variant1")]
    X = variants.source.read(Table(first))[0]
    assert pytest.approx(variants.examples()[0][12:24], abs=0.01) == X


@pytest.mark.parametrize("kind", ["table", "text", "image"])
def test_an_exported_set_that_is_opened_again_does_not_leak(kind, tmp_path):
    data = dataset(kind, tmp_path)
    workbench.export_augmented(data, tmp_path / "out")
    exported = workbench.load(tmp_path / "out" / ("" if kind == "image" else "augmented.csv"))
    scored, whole = workbench.run("knn", exported), workbench.run("knn", exported, validation="none")
    assert scored.values == workbench.run("knn", data).values and "exported variants" in " ".join(scored.notes)
    assert whole.values["n"] == 12 and not {"augment_variant", "augment_original"} & set(whole.settings["features"])
    for mark in "file", "augment_variant", "augment_original":
        assert workbench.run("knn", exported.drop(columns=mark, errors="ignore")).values["n"] == 12
    assert "exported variants" in workbench.run("describe", exported).notes[0]
    workbench.export_augmented(exported, tmp_path / "again", validation="none", copies=1)
    assert len(workbench.load(tmp_path / "again" / ("" if kind == "image" else "augmented.csv"))) == 24


def test_every_exported_picture_has_its_measured_target(tmp_path):
    data = dataset("image", tmp_path).drop(columns="class").assign(size=np.arange(12) / 8)
    workbench.export_augmented(data, tmp_path / "out", target="size", copies=2)
    labels = pd.read_csv(tmp_path / "out" / "augmented.csv")
    assert sorted(labels["file"]) == sorted(path.name for path in (tmp_path / "out").glob("*.png"))
    assert labels["size"].tolist() == data["size"].repeat(3).tolist()


def test_an_amount_for_another_kind_of_data_is_pointed_out(table):
    assert "no effect: rotate" in " ".join(workbench.run("knn", table, augment={"rotate": 20}).notes)


def test_an_export_never_touches_what_is_there(tmp_path):
    data = dataset("image", tmp_path)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    for folder, complaint in ("image0", "already exists"), ("image0/a/new", "inside"), ("no/where", "no folder"):
        with pytest.raises(InputError, match=complaint):
            workbench.export_augmented(data, tmp_path / folder)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_an_export_stays_in_its_folder_whatever_the_classes_are_called(tmp_path):
    data = dataset("image", tmp_path)
    odd = pd.concat([data, data]).assign(**{"class": ["../../up", "/root:"] * 12})
    workbench.export_augmented(odd, tmp_path / "out", copies=1)
    assert len(list((tmp_path / "out").rglob("*.png"))) == 48 and len(list(tmp_path.rglob("*.png"))) == 60


def test_an_export_renames_only_the_classes_that_windows_reserves_or_that_would_be_hidden(tmp_path):
    names = {
        "con": "_con",
        "LPT1.x": "_LPT1.x",
        ".dot": "_dot",
        "comb": "comb",
        "console": "console",
        "é" * 70: "é" * 70,
    }
    workbench.export_augmented(dataset("image", tmp_path).assign(**{"class": [*names] * 2}), tmp_path / "out", copies=1)
    assert set(workbench.load(tmp_path / "out")["class"]) == set(names.values())


def test_the_shown_fit_varies_each_text_once(monkeypatch):
    varied, usual = [], TextVariants.variants
    monkeypatch.setattr(TextVariants, "variants", lambda *given: varied.append(given[2]) or usual(*given))
    workbench.run("knn", dataset("text", None), augment=True, validation="none")
    assert varied == list(range(12))


@pytest.mark.parametrize("model", [None, "knn"])
def test_a_model_with_the_chosen_amounts_is_one_click_away(model, table):
    amounts = {"noise": 0.4, "smote": 0, "copies": 2}
    offer = workbench.run("augment", table, target="label", validation="holdout", model=model, **amounts).offers[-1]
    opened = workbench.run(offer.method, table, **offer.settings)
    direct = workbench.run(offer.method, table, target="label", augment=amounts)
    assert opened.settings["augment"].items() >= amounts.items() and opened.values == direct.values


def test_a_folder_of_texts_or_without_classes_exports_from_the_command_line(tmp_path, capsys):
    (source := tmp_path / "notes").mkdir()
    for number in range(3):
        (source / f"{number}.txt").write_text(f"这家酒店非常干净，第 {number} 次。", "utf-8")
    words = ["copies=1", "synonyms=1", "insert=0", "delete=0", "swap=0", "thesaurus=酒店,旅馆"]
    assert main(["run", "augment", str(source), *words, "--export", str(tmp_path / "out"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["values"]["n_variants"] == 3
    assert (tmp_path / "out" / "2~variant1.txt").read_text("utf-8") == "这家旅馆非常干净，第 2 次。"
    dataset("image", tmp_path)
    assert main(["run", "knn", str(tmp_path / "image0"), "augment.rotate=90", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["settings"]["augment"]["rotate"] == 90


def test_the_default_variants_of_clean_tones_do_no_harm(tmp_path):
    """Scaled by the originals alone, whose silent bands hardly vary, the variants would be wild outliers."""
    for number in range(12):
        (folder := tmp_path / "ab"[number % 2]).mkdir(exist_ok=True)
        tone = np.sin(np.arange(2000) * (1 + number % 2) * (0.3 + number / 300)) / 2
        soundfile.write(folder / f"{number}.wav", tone, 8000)
    assert workbench.run("svm", workbench.load(tmp_path), augment=True).values["test_accuracy"] == 1
