import pytest

import workbench
from workbench.core.resources import RESOURCES
from workbench.data import generators
from workbench.data.samples import SAMPLES, Shelf


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_runs_and_has_its_thumbnail_and_credit(sample):
    assert workbench.run(sample.first_run.method, sample.make(), **sample.first_run.settings).values
    assert (RESOURCES / "thumbnails" / f"{sample.id}.png").exists()
    assert bool(sample.credit) == (sample.shelf is not Shelf.GENERATORS and sample.id not in ("shapes", "sounds"))


@pytest.mark.parametrize("make", [generators.moons, generators.circles, generators.spirals, generators.xor])
def test_generators_follow_size_imbalance_and_noise(make):
    assert make(201, imbalance=0.8).iloc[:, 2].value_counts().tolist() == [181, 20]
    clean, noisy = (
        workbench.run("svm", make(600, noise), C=100, gamma=4).values["test_accuracy"] for noise in (0, 0.8)
    )
    assert clean > 0.97 and noisy < 0.85
