import runpy

import numpy as np
import pytest
from PIL import Image

import workbench
from tests.projects import keep, save
from workbench.data.files import open_table
from workbench.data.pixels import channels_of, picture_in
from workbench.data.readers import picture
from workbench.workspace.script import write_script

PIXELS = np.random.default_rng(0).integers(256, size=(6, 9, 3), dtype=np.uint8)


def opened(pixels, path, **options):
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(path, **options)
    table = open_table(path)
    return picture_in(table, channels_of(table)), " ".join(map(str, table.notes))


@pytest.mark.parametrize("ending", ["png", "bmp", "tiff", "gif", "webp"])
def test_every_pixel_is_read(tmp_path, ending):
    assert np.array_equal(opened(PIXELS, tmp_path / f"图 a.{ending}", lossless=True)[0], PIXELS)


@pytest.mark.parametrize("levels", [PIXELS[:, :, 0], PIXELS[:, :, 0] * np.uint16(257)], ids=["8 bits", "16 bits"])
def test_grey_has_one_column(tmp_path, levels):
    assert np.array_equal(opened(levels, tmp_path / "a.png")[0], PIXELS[:, :, :1])
    assert list(workbench.load(tmp_path / "a.png")) == ["pixel_row", "pixel_column", "grey"]


def test_transparency_is_laid_over_white(tmp_path):
    pixels, notes = opened(np.array([[[9, 9, 9, 0], [255, 0, 0, 128], [1, 2, 3, 255]]], np.uint8), tmp_path / "a.png")
    assert pixels.tolist() == [[[255, 255, 255], [255, 127, 127], [1, 2, 3]]] and "over white" in notes


@pytest.mark.parametrize("ending", ["jpg", "png", "tiff", "webp"])
@pytest.mark.parametrize(("most", "shape"), [(10_000, (120, 40)), (300, (30, 10))])
def test_a_photograph_is_turned_upright_and_a_large_one_reduced(tmp_path, monkeypatch, ending, most, shape):
    monkeypatch.setattr(picture, "MOST_PIXELS", most)
    stored, exif = np.zeros((40, 120), np.uint8), Image.Exif()
    stored[:, :60], exif[0x0112] = 255, 6  # the camera's left is the top
    pixels, notes = opened(stored, tmp_path / f"a.{ending}", exif=exif)
    assert pixels.shape[:2] == shape and pixels[1].min() > 240 and pixels[-2].max() < 15
    assert ("reduced" in notes) == (most == 300)


def test_damaged_and_enormous_pictures_are_refused(tmp_path, monkeypatch):
    Image.fromarray(PIXELS).save(path := tmp_path / "a.png")
    whole = path.read_bytes()
    for content in whole[:12], whole[:90]:
        path.write_bytes(content)
        with pytest.raises(workbench.InputError, match="damaged"):
            workbench.load(path)
    path.write_bytes(whole)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(workbench.InputError, match="too many pixels"):
        workbench.load(path)


def test_it_is_still_a_picture_in_a_project_and_in_a_script(tmp_path):
    Image.fromarray(PIXELS).save(path := tmp_path / "a.png")
    run = keep("svd", open_table(path), n_components=2)
    save(project := tmp_path / "a.wbp", run)
    write_script(run.table, (), run.result, script := tmp_path / "a.py")
    for result in workbench.run("svd", workbench.load(project), n_components=2), runpy.run_path(str(script))["result"]:
        assert "9 × 6 picture" in str(result.sentence) and result.values == run.result.values
