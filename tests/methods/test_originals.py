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
    assert result.values["n"] == 180 and "exported variants" in result.notes[0]


def test_variants_alone_are_refused(exported):
    with pytest.raises(workbench.InputError, match="Open the originals"):
        workbench.run("normality", exported[60:])
