"""Tests on a table that `augment` exported."""

import pytest

import workbench
from tests.tables import ordinary
from workbench.methods.catalogue import METHODS

DATA = ordinary(60)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "set"
    workbench.export_augmented(DATA, folder, target="label", copies=2)
    return workbench.load(folder / "augmented.csv")


@pytest.mark.parametrize("method", [one.id for one in METHODS.values() if one.family is METHODS["describe"].family])
def test_a_test_gives_what_it_gives_on_the_originals(method, exported):
    result, plain = workbench.run(method, exported), workbench.run(method, DATA)
    assert result.values == pytest.approx(plain.values) and result.settings == plain.settings
    assert "120 rows were left out" in result.notes[0]


def test_the_variants_stay_to_be_compared_with_the_originals(exported):
    result = workbench.run("anova", exported, value="a", group="augment_variant")
    assert result.values["n"] == 180


def test_variants_alone_are_refused(exported):
    with pytest.raises(workbench.InputError, match="Open the originals"):
        workbench.run("normality", exported[60:])


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("random-forest", {"target": "label", "n_estimators": 10}),
        ("linear-regression", {"target": "a"}),
        ("tune", {"target": "label", "model": "knn"}),
    ],
)
def test_a_model_with_no_validation_leaves_them_out_of_its_own_checks_too(method, settings, exported):
    result, plain = (workbench.run(method, data, validation="none", **settings) for data in (exported, DATA))
    assert result.values == pytest.approx(plain.values) and any("120 rows were left out" in one for one in result.notes)
