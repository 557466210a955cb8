"""What each transform changes, and what it preserves."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage, signal

from workbench import InputError
from workbench.algorithms import spectra
from workbench.data.media import Sound
from workbench.evaluation.augmentation.pictures import varied_picture
from workbench.evaluation.augmentation.settings import Augmentation
from workbench.evaluation.augmentation.sounds import varied_sound
from workbench.evaluation.augmentation.texts import Words, thesaurus_of, varied_text

OFF = {name: 0 for name, one in Augmentation.described().items() if float in one.types}
SEEDS = range(12)
RATE = 16_000


def only(**amounts):
    return Augmentation(**OFF | amounts)


def card():
    """An orange square, up and to the right of the middle, on grey."""
    pixels = np.full((100, 100, 3), 100, np.uint8)
    pixels[30:40, 65:75] = 220, 140, 40
    return pixels


def pictures(**amounts):
    found = [
        np.asarray(varied_picture(Image.fromarray(card()), only(**amounts), np.random.default_rng(s))) for s in SEEDS
    ]
    assert {(one.shape, one.dtype) for one in found} == {(card().shape, card().dtype)}
    return found


def square(pixels):
    """Its place from the middle, as a complex number, and its area."""
    inside = pixels[:, :, 0].astype(int) - pixels[:, :, 2] > 90
    down, across = ndimage.center_of_mass(inside)
    return complex(across - 49.5, down - 49.5), inside.sum()


def moves(**amounts):
    places, areas = map(np.array, zip(*map(square, pictures(**amounts)), strict=True))
    return places, square(card())[0], areas / 100


def test_with_every_amount_zero_nothing_changes():
    assert all(np.array_equal(one, card()) for one in pictures())
    assert all(np.array_equal(one, tone()) for one in sounds())
    assert set(texts("  A text, 还有中文。\n")) == {"  A text, 还有中文。\n"}


def test_rotation_changes_the_angle_but_not_the_radius_or_the_background():
    places, start, areas = moves(rotate=30)
    angles = np.degrees(np.angle(places / start))
    assert -31 < angles.min() < -10 and 10 < angles.max() < 31
    assert np.abs(places) == pytest.approx(abs(start), abs=0.5) and areas == pytest.approx(1, abs=0.1)
    assert all((one[[0, -1]] == 100).all() for one in pictures(rotate=45))


def test_zoom_changes_the_size_but_not_the_angle():
    places, start, areas = moves(scale=0.4)
    zooms = np.abs(places / start)
    assert 1 / 1.42 < zooms.min() < 0.9 and 1.1 < zooms.max() < 1.42
    assert np.angle(places / start) == pytest.approx(0, abs=0.03) and areas == pytest.approx(zooms**2, rel=0.2)


def test_shift_changes_the_place_but_not_the_size():
    places, start, areas = moves(shift=0.1)
    assert 5 < np.abs((places - start).view(float)).max() < 10.6 and areas == pytest.approx(1, abs=0.05)


def test_crop_enlarges_and_uncovers_nothing():
    assert (areas := moves(crop=0.3)[2]).min() > 0.95 and 1.4 < areas.max() < 1.1 / 0.7**2
    ramp = Image.fromarray(np.tile(np.arange(0, 200, 2, np.uint8), (100, 1)))
    for seed in SEEDS:
        cropped = np.asarray(varied_picture(ramp, only(crop=0.5), np.random.default_rng(seed))).astype(int)
        assert (np.diff(cropped, axis=1) >= 0).all()


@pytest.mark.parametrize(("flip", "axes"), [("horizontal", [1]), ("vertical", [0]), ("both", [0, 1, (0, 1)])])
def test_a_flip_is_exact_and_sometimes_left_out(flip, axes):
    expected = {card().tobytes(), *(np.flip(card(), axis).tobytes() for axis in axes)}
    assert {one.tobytes() for one in pictures(flip=flip)} == expected


def test_colour_changes_values_but_not_shapes():
    found = pictures(colour=0.4)
    assert len({tuple(one[35, 70]) for one in found}) == len(SEEDS)
    assert all(np.array_equal((one != one[0, 0]).any(axis=2), (card() != 100).any(axis=2)) for one in found)


def test_picture_noise_has_its_sd_and_no_bias():
    noise = np.array(pictures(noise=0.04), float) - card()
    assert noise.std() == pytest.approx(0.04 * 255, rel=0.02) and abs(noise.mean()) < 0.1


def test_erasing_blanks_one_rectangle_and_leaves_the_rest():
    pixels = np.pad(np.full((98, 98), 200, np.uint8), 1)
    for seed in SEEDS:
        erased = np.asarray(varied_picture(Image.fromarray(pixels), only(erase=0.2), np.random.default_rng(seed)))
        (box,) = ndimage.find_objects((erased != pixels).astype(int))
        assert not erased[box].any() and 0.05 < erased[box].size / pixels.size < 0.21


def test_one_slider_moves_only_its_own_change():
    slight, strong = (np.angle(places / start) for places, start, _ in (moves(rotate=20), moves(rotate=40, colour=0.1)))
    assert strong == pytest.approx(2 * slight, abs=0.04)


def tone():
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)).astype(np.float32)


def sounds(samples=None, **amounts):
    sound = Sound(tone() if samples is None else samples, RATE)
    found = [varied_sound(sound, only(**amounts), np.random.default_rng(seed)) for seed in SEEDS]
    assert {one.rate for one in found} == {RATE}
    return [one.samples for one in found]


def pitch(samples):
    hertz, power = signal.periodogram(samples, RATE, "hann", 8 * RATE)
    return hertz[power.argmax()]


def test_pitch_changes_the_frequency_but_not_the_length_or_loudness():
    found = sounds(pitch=4)
    semitones = 12 * np.log2(np.array(list(map(pitch, found))) / 440)
    assert -4.02 < semitones.min() < -2 and 2 < semitones.max() < 4.02
    assert {len(one) for one in found} == {RATE}
    assert [one.std() for one in found] == pytest.approx([tone().std()] * len(found), rel=0.05)


def test_speed_changes_the_length_but_not_the_frequency_or_the_order_of_events():
    found = sounds(tone() * (np.arange(RATE) > RATE / 2), speed=0.5)
    lengths = np.array(list(map(len, found))) / RATE
    assert 1 / 1.5 <= lengths.min() < 0.85 and 1.2 < lengths.max() <= 1.5
    assert list(map(pitch, found)) == pytest.approx([440] * len(found), abs=1)
    assert [np.argmax(one > 0.25) / len(one) for one in found] == pytest.approx([0.5] * len(found), abs=0.02)


def test_background_noise_is_added_up_to_its_share():
    shares = [np.sqrt(np.mean((one - tone()) ** 2)) / tone().std() for one in sounds(background=0.2)]
    assert min(shares) > 0 and 0.12 < max(shares) <= 0.2001


def test_a_time_mask_silences_one_stretch():
    for masked in sounds(np.ones(RATE, np.float32), time_mask=0.2):
        silent = np.flatnonzero(masked == 0)
        assert 0.05 < len(silent) / RATE <= 0.2 and np.ptp(silent) == len(silent) - 1
        assert np.count_nonzero(masked != 1) < len(silent) + 0.01 * RATE


def test_a_frequency_mask_removes_one_band():
    hiss = np.random.default_rng(0).normal(size=RATE).astype(np.float32)
    for masked in sounds(hiss, frequency_mask=0.2):
        kept = np.abs(np.fft.rfft(masked) / np.fft.rfft(hiss))
        gone = np.flatnonzero(kept < 0.5)
        assert np.ptp(gone) == len(gone) - 1 and kept == pytest.approx(kept.round(), abs=0.01)
        assert 0.05 < np.ptp(np.log(gone + 700)) / np.log(8700 / 750) <= 0.201


@given(st.integers(1, 700), st.sampled_from([100, 8000, 44_100]), st.sampled_from([0, 1]))
def test_any_scrap_of_sound_has_variants_and_features(length, rate, level):
    sound = Sound(np.full(length, level, np.float32), rate)
    samples, _ = varied_sound(sound, Augmentation(pitch=24, speed=1), np.random.default_rng(length))
    assert np.isfinite(spectra.summaries(samples, rate, 32)).all()
    assert np.isfinite(spectra.spectrogram(samples, rate, 32, 32, 0.5)).all()


def test_band_powers_are_scipys_spectrogram_in_triangles():
    hiss, edges = np.random.default_rng(0).normal(size=4096), spectra.band_edges(8)
    hertz, _, power = signal.spectrogram(hiss, RATE, np.hanning(512), 512, 256, detrend=False)
    rising, falling = (
        (hertz - edges[:-2, None]) / np.diff(edges)[:-1, None],
        (edges[2:, None] - hertz) / np.diff(edges)[1:, None],
    )
    ratio = spectra.band_powers(hiss, RATE, 8) / (np.maximum(np.minimum(rising, falling), 0) @ power)
    assert ratio == pytest.approx(ratio[0, 0], rel=1e-4)
    assert np.diff(np.log10(1 + edges / 700), 2) == pytest.approx(0, abs=1e-12)


def test_a_tone_has_the_same_features_at_any_rate():
    found = [
        spectra.summaries(np.sin(2 * np.pi * 1000 * np.arange(rate) / rate), rate, 32) for rate in (16_000, 44_100)
    ]
    assert found[0] == pytest.approx(found[1], abs=0.1)
    assert spectra.band_edges(32)[1 + found[0][:, 0].argmax()] == pytest.approx(1000, abs=60)


ENGLISH, CHINESE = "Big dogs don't buy cheap food, in May.", "这家酒店非常干净，但是价格不便宜。"


def texts(text, partner=None, groups=None, **amounts):
    words, partner = Words.of(text), partner and Words.of(partner)
    return [varied_text(words, partner, only(**amounts), thesaurus_of(groups), np.random.default_rng(s)) for s in SEEDS]


def words(text):
    return Words.of(text).words


def is_within(some, others):
    remaining = iter(others)
    return all(word in remaining for word in some)


def test_synonyms_replace_words_and_keep_case_and_punctuation():
    assert all(
        re.fullmatch(r"(Large|Huge) dogs don't purchase (inexpensive|affordable) meal, in May\.", one)
        for one in texts(ENGLISH, synonyms=1)
    )
    assert all(
        re.fullmatch("这家宾馆(十分|极其)整洁，(可是|然而)价钱不(实惠|廉价)。", one)
        for one in texts(CHINESE, synonyms=1)
    )
    assert len(set(texts(ENGLISH, synonyms=0.5))) > 5


@pytest.mark.parametrize("groups", ["dogs, big hounds", "\ufeffdogs\tbig hounds\r\n\r\n", '"dogs","big hounds",;alone'])
def test_the_users_list_takes_the_place_of_the_built_in_one(groups):
    assert set(texts(ENGLISH, groups=groups, synonyms=1)) == {"Big big hounds don't buy cheap food, in May."}


def test_a_list_with_no_pairs_is_refused():
    with pytest.raises(InputError, match="no two words"):
        thesaurus_of("one\ntwo")


@pytest.mark.parametrize(("text", "negation"), [(ENGLISH, "don't"), (CHINESE, "不")])
def test_insertion_deletion_and_swaps_keep_the_rest_and_the_negation(text, negation):
    own, no_synonyms = words(text), "a, b"
    longer, shorter = texts(text, groups=no_synonyms, insert=0.5), texts(text, delete=0.5)
    assert all(is_within(text, one) and set(one) <= set(text) for one in longer) and min(map(len, longer)) > len(text)
    assert all(is_within(one, text) for one in shorter) and np.mean(list(map(len, shorter))) < 0.8 * len(text)
    swapped = texts(text, swap=0.5)
    assert all(sorted(one) == sorted(text) for one in swapped) and len(set(swapped)) > 5
    assert all(one.count(negation) == 1 for one in longer + shorter + swapped)
    assert all(sorted(words(one)) == sorted(own) for one in swapped) or text == CHINESE


def test_a_splice_starts_as_one_text_and_ends_as_the_other():
    found = texts("a1 a2 a3 a4 a5 a6", "b1 b2 b3 b4 b5 b6", splice=1)
    assert all(re.sub("[ab]", "", one) == "1 2 3 4 5 6" and re.fullmatch(r"(a. )+(b. ?)+", one) for one in found)


@given(st.text("ab 猫，.'\n", max_size=12))
def test_a_text_with_words_never_loses_them_all(text):
    assert all(bool(words(one)) == bool(words(text)) for one in texts(text, delete=1, swap=0.5))
