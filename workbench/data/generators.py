"""Made-up tables whose shape shows what a method does.

`imbalance` runs from 0, for classes of equal size, towards 1, where the last class vanishes.
"""

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Ints


def moons(rows: int = 300, noise: float = 0.22, imbalance: float = 0, seed: int = 0) -> pd.DataFrame:
    random, side = np.random.default_rng(seed), _classes(rows, 2, imbalance)
    arc = _on_circle(random.uniform(0, np.pi, rows))
    points = np.where(side[:, None] == 1, arc, [1, 0.5] - arc)
    return _labelled(random.normal(points, noise), "moon", ["lower", "upper"], side)


def circles(rows: int = 300, noise: float = 0.14, imbalance: float = 0, seed: int = 0) -> pd.DataFrame:
    random, ring = np.random.default_rng(seed), _classes(rows, 2, imbalance)
    points = (0.45 + 0.55 * ring[:, None]) * _on_circle(random.uniform(0, 2 * np.pi, rows))
    return _labelled(random.normal(points, noise), "ring", ["inner", "outer"], ring)


def spirals(rows: int = 400, noise: float = 0.08, imbalance: float = 0, seed: int = 0) -> pd.DataFrame:
    random, arm = np.random.default_rng(seed), _classes(rows, 2, imbalance)
    along = np.sqrt(random.uniform(0.01, 1, rows))
    points = 1.6 * along[:, None] * _on_circle(3 * np.pi * along + np.pi * arm)
    return _labelled(random.normal(points, noise), "arm", ["A", "B"], arm)


def xor(rows: int = 300, noise: float = 0.12, imbalance: float = 0, seed: int = 0) -> pd.DataFrame:
    random, differs = np.random.default_rng(seed), _classes(rows, 2, imbalance)
    side = random.choice([-1, 1], rows)
    points = random.uniform(0.1, 1, (rows, 2)) * np.column_stack([side, side * (1 - 2 * differs)])
    return _labelled(random.normal(points, noise), "signs", ["alike", "differ"], differs)


def blobs(rows: int = 400, noise: float = 0.25, imbalance: float = 0, seed: int = 0) -> pd.DataFrame:
    centres, blob = np.array([[-3, 2.5], [1.5, 3.5], [3.5, -1], [-1.5, -2]]), _classes(rows, 4, imbalance)
    return _labelled(np.random.default_rng(seed).normal(centres[blob], 4 * noise), "blob", ["A", "B", "C", "D"], blob)


def rare_class(rows: int = 700, noise: float = 0.25, imbalance: float = 0.88, seed: int = 0) -> pd.DataFrame:
    random, is_rare = np.random.default_rng(seed), _classes(rows, 2, imbalance)
    points = random.normal(is_rare[:, None] * [1.4, 1.0], (4 - 1.6 * is_rare[:, None]) * noise)
    return _labelled(points, "case", ["common", "rare"], is_rare)


def wave(rows: int = 200, noise: float = 0.25, seed: int = 0) -> pd.DataFrame:
    x = (random := np.random.default_rng(seed)).uniform(0, 10, rows)
    return pd.DataFrame({"x": x, "y": random.normal(np.sin(x) + 0.15 * x, noise)}).round(4)


def cubic(rows: int = 120, noise: float = 0.3, seed: int = 0) -> pd.DataFrame:
    x = (random := np.random.default_rng(seed)).uniform(-2, 2, rows)
    return pd.DataFrame({"x": x, "y": random.normal(x**3 / 2 - x, noise)}).round(4)


def regimes(rows: int = 400, noise: float = 0.25, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    regime = np.cumsum((random.random(rows) < 0.05) * random.integers(1, 3, rows)) % 3
    level = random.normal(np.array([0, 2, 4.5])[regime], noise * np.array([2, 3, 4])[regime]).round(4)
    names = pd.array(["low", "middle", "high"], str).take(regime)
    return pd.DataFrame({"time": np.arange(1, rows + 1), "level": level, "regime": names})


def sentences(rows: int = 1500, noise: float = 0.1, seed: int = 0) -> pd.DataFrame:
    """Many words have two parts of speech. A fifth of `noise` is the share of labels that are drawn at random."""
    words = {
        "DET": "the a this that every",
        "ADJ": "old small light green quiet fast",
        "NOUN": "dog child man boat fish duck watch light park saw book walk",
        "PRON": "we they you I",
        "VERB": "saw watch like found walk book light park fish man",
        "ADP": "in near with like",
        "ADV": "slowly often today fast",
        "PUNCT": ". !",
    }
    patterns = [
        "PRON VERB DET NOUN PUNCT",
        "DET ADJ NOUN VERB DET NOUN ADV PUNCT",
        "PRON VERB DET ADJ NOUN ADP DET NOUN PUNCT",
        "DET NOUN VERB ADV PUNCT",
        "PRON ADV VERB ADP DET NOUN PUNCT",
    ]
    random, tags = np.random.default_rng(seed), list(words)
    codes = [[tags.index(tag) for tag in pattern.split()] for pattern in patterns]
    drawn = [codes[one] for one in random.integers(len(codes), size=rows // 5 + 1)]
    number = np.repeat(np.arange(len(drawn)), list(map(len, drawn)))[:rows]
    tag: Ints = np.concatenate(drawn)[:rows]
    sizes = np.array([len(some.split()) for some in words.values()])
    token = pd.array(" ".join(words.values()).split(), str).take(sizes.cumsum()[tag] - 1 - random.integers(sizes[tag]))
    tag = np.where(random.random(rows) < noise / 5, random.integers(len(tags), size=rows), tag)
    return pd.DataFrame({"sequence": number + 1, "token": token, "label": pd.array(tags, str).take(tag)})


_SUBJECTS = {
    "cooking": "recipe oven butter flour garlic sauce onion bake salt pepper soup dough simmer kitchen fresh season",
    "football": "goal match striker league coach keeper penalty team pitch score kick cup transfer fans season star",
    "markets": "shares bank profit investors prices rates bonds trade growth inflation dividend debt fund tax transfer",
    "space": "orbit rocket planet telescope moon launch galaxy comet astronaut sun mars gravity probe crater star",
}
_FILLERS = "the of and in a for with new today report"


def articles(rows: int = 400, noise: float = 0.15, imbalance: float = 0, seed: int = 0) -> pd.DataFrame:
    """Bags of words. `noise` is the share that comes from a second subject."""
    random, subject = np.random.default_rng(seed), _classes(rows, len(_SUBJECTS), imbalance)
    words = np.array([np.resize(one.split(), 16) for one in (*_SUBJECTS.values(), _FILLERS)], object)
    second, shape = random.integers(len(_SUBJECTS), size=(rows, 1)), (rows, 24)
    source = np.where(random.random(shape) < noise, second, subject[:, None])
    source[random.random(shape) < 0.25] = -1
    drawn = words[source, (16 * random.random(shape) ** 1.6).astype(int)]
    texts = [" ".join(row[:length]) for row, length in zip(drawn, random.integers(8, 25, rows), strict=True)]
    return pd.DataFrame({"text": texts, "subject": pd.array(list(_SUBJECTS), str).take(subject)})


def links(rows: int = 44, seed: int = 0) -> pd.DataFrame:
    """A web that grows: most links lead from a new page to an older one, and the oldest gather the most."""
    random, n_pages = np.random.default_rng(seed), max(rows * 2 // 5, 3)
    newer = 1 + np.arange(rows) % (n_pages - 1)
    older = (newer * random.random(rows) ** 1.6).astype(int)
    ends = np.where(random.random(rows) < 0.2, [older, newer], [newer, older])
    names = pd.array([f"page {number + 1}" for number in range(n_pages)], str)
    return pd.DataFrame({"from": names.take(ends[0]), "to": names.take(ends[1])})


def _classes(rows: int, n_classes: int, imbalance: float) -> Ints:
    """Interleaved, and with at least one row each."""
    shares = np.linspace(1 + imbalance, 1 - imbalance, n_classes)
    sizes = np.maximum(np.round(rows * shares / shares.sum()), 1).astype(int)
    sizes[0] += rows - sizes.sum()
    turns = np.concatenate([np.arange(size) / size for size in sizes])
    return np.repeat(np.arange(n_classes), sizes)[np.argsort(turns, kind="stable")]


def _on_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _labelled(points: Floats, name: str, labels: list[str], codes: Ints) -> pd.DataFrame:
    return pd.DataFrame(points.round(4), columns=["x", "y"]).assign(**{name: pd.array(labels, str).take(codes)})
