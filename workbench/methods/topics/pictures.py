"""Pictures of topics and of documents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.topics.coherence import leading
from workbench.core.arrays import Floats
from workbench.core.messages import Text, hinted, msg
from workbench.figures.charts import jitter, ranking
from workbench.figures.figure import Axis, Figure, Key, Picker, axis_over
from workbench.figures.marks import Boxes, Line, Mark, Points
from workbench.figures.palette import ACCENT, MUTED
from workbench.figures.view import Choices, Sheet
from workbench.methods.topics.digest import Digest

PER_PAGE, PER_ROW, LINES = 10, 5, 13
MOST_WORDS, MOST_LISTED, MOST_KEYS, MOST_NUMBERED = 15, 50, 10, 40


def top_words(digest: Digest, choices: Choices) -> Figure:
    """A list for each topic. The bar behind a word is its weight, against that of the first."""
    starts = range(0, digest.n_topics, PER_PAGE)
    pages: dict[int, Text] = {start: f"{start + 1}–{min(start + PER_PAGE, digest.n_topics)}" for start in starts}
    page = choices["page"] if choices.get("page") in pages else 0
    shown = np.arange(page, min(page + PER_PAGE, digest.n_topics))
    n_rows = -(-len(shown) // PER_ROW)
    n_columns, depth = -(-len(shown) // n_rows), min(LINES // n_rows - 1, digest.top.shape[1])
    topic, rank = np.repeat(shown, depth), np.tile(np.arange(depth), len(shown))
    words, (row, left) = digest.top[topic, rank], np.divmod(topic - page, n_columns)
    weights, top = digest.topics.words[words, topic], -(row * (depth + 1.4) + rank + 1)
    lengths = np.maximum(weights, 0) / digest.topics.words[digest.top[topic, 0], topic]
    colours, names = [digest.colours[one] for one in topic], [digest.library.words[word] for word in words]
    cells = np.column_stack([left, left + 0.96, top - 1, top])
    marks = [
        Boxes("bars", np.column_stack([left, left + 0.96 * lengths, top - 0.94, top - 0.06]), colours, opacities=0.3),
        Boxes(
            "words",
            cells,
            colours,
            opacities=0.05,
            texts=[name if len(name) <= 11 else name[:10] + "…" for name in names],
            describe=lambda i: msg("{name}: {value}", name=names[i], value=weights[i]),
        ),
        Boxes(
            "titles",
            cells[::depth] + np.array([0, 0, 1, 1]),
            colours[::depth],
            opacities=0.65,
            texts=[f"{one + 1} · {digest.shares[one]:.{int(digest.shares[one] < 0.02)}%}" for one in shown],
        ),
    ]
    return Figure(
        marks,
        Axis("", -0.02, n_columns, [""]),
        Axis("", top.min() - 1.1, 0.1, [""]),
        pickers=[Picker("page", msg("Topics"), pages, page)] if len(pages) > 1 else [],
    )


def wheel(digest: Digest, choices: Choices) -> Figure:
    """Topics stand on a circle, and each pulls a document in proportion to its share."""
    angles = np.pi / 2 - 2 * np.pi * (np.arange(digest.n_topics + 1) - 0.5) / digest.n_topics
    across, up, mixes = np.cos(angles), np.sin(angles), digest.topics.mixes
    x, y = (mixes @ one[:-1].astype(mixes.dtype) + jitter(len(mixes), 0.025, i) for i, one in enumerate((across, up)))
    spots = 1.12 * np.column_stack([across, across, up, up])[:-1] + np.array([-0.12, 0.12, -0.1, 0.1])
    numbers = [str(topic + 1) for topic in range(digest.n_topics)] if digest.n_topics <= MOST_NUMBERED else []
    names = Boxes("names", spots, digest.colours, opacities=0, texts=numbers, describe=digest.label)
    marks = [Line("rim", across, up, MUTED, width=1), *_documents(digest, x, y, choices), names]
    axes = (axis_over("", spots[:, side], margin=0.01)._replace(ticks=[""]) for side in (slice(2), slice(2, 4)))
    return Figure(marks, *axes, caption=msg("Each document is pulled towards its topics."), keeps_shape=True)


def plane(digest: Digest, choices: Choices) -> Figure:
    """Two of LSA's scores. The first mostly says how ordinary a document is, so the next two come first."""
    options: dict[int, Text] = {topic: digest.label(topic, 1) for topic in range(digest.n_topics)}
    usual = max(min(digest.n_topics, 3) - 2, 0), min(digest.n_topics, 3) - 1
    axes = [choices[key] if choices.get(key) in options else one for key, one in zip("xy", usual, strict=True)]
    x, y = (digest.topics.mixes[:, topic] for topic in axes)
    return Figure(
        _documents(digest, x, y, choices),
        axis_over(digest.label(axes[0]), x),
        axis_over(digest.label(axes[1]), y),
        legend=[Key(str(topic + 1), colour) for topic, colour in enumerate(digest.colours[:MOST_KEYS])],
        pickers=[Picker(key, key, options, topic) for key, topic in zip("xy", axes, strict=True)],
    )


def one_topic(digest: Digest, label: Text, choices: Choices) -> Figure:
    weights = digest.topics.words[:, (topic := _chosen_topic(digest, choices))]
    words = leading(np.abs(weights)[:, None], MOST_WORDS)[0]
    names, colours = [digest.library.words[word] for word in words], [digest.colours[topic]] * len(words)
    options: dict[int, Text] = {one: digest.label(one) for one in range(digest.n_topics)}
    return replace(
        _bars(names, weights[words], colours, label), pickers=[Picker("topic", msg("Topic"), options, topic)]
    )


def coherences(digest: Digest, _: Choices) -> Figure:
    names = [digest.label(topic, 2) for topic in range(digest.n_topics)]
    return _bars(names, digest.coherences, digest.colours, msg("NPMI of the top ten words"))


def typical_documents(digest: Digest, choices: Choices) -> Sheet:
    weights = digest.topics.mixes[:, [topic := _chosen_topic(digest, choices)]]
    best, library = leading(weights, MOST_LISTED)[0], digest.library
    columns = {"row": list(map(library.row_number, best)), "weight": weights[best, 0].astype(float)}
    frame = pd.DataFrame(columns | {"text": list(map(library.excerpt, best))})
    headings = {"row": msg("Row"), "weight": msg("Weight"), "text": msg("Text")}
    return Sheet(frame, msg("The documents with most of topic {number}.", number=topic + 1), headings=headings)


def one_document(digest: Digest, label: Text, choices: Choices) -> Figure:
    chosen = _chosen_document(digest, choices)
    mix, library = digest.topics.mixes[chosen or 0], digest.library
    topics = leading(np.abs(mix)[:, None], MOST_KEYS)[0]
    names, colours = [digest.label(topic, 2) for topic in topics], [digest.colours[topic] for topic in topics]
    caption = msg("Row {row}: “{text}”.", row=library.row_number(chosen or 0), text=library.excerpt(chosen or 0, 120))
    if chosen is None:
        caption = hinted(caption, msg("Click a point to see another."))
    return replace(_bars(names, mix[topics], colours, label), caption=caption)


def _bars(names: Sequence[str], values: Floats, colours: Sequence[str], label: Text) -> Figure:
    figure = ranking(names, values.astype(float), label)
    (bars,), colour_of = figure.marks, dict[Text, str](zip(names, colours, strict=True))
    assert isinstance(bars, Boxes)
    return replace(figure, marks=[replace(bars, colours=[colour_of[name] for name in figure.y.ticks])])


def _documents(digest: Digest, x: Floats, y: Floats, choices: Choices) -> list[Mark]:
    def describe(document: int) -> Text:
        return msg("row {row}: {text}", row=digest.library.row_number(document), text=digest.library.excerpt(document))

    rows = np.arange(len(x))
    marks: list[Mark] = [Points("rows", x, y, digest.colours, digest.main_topics, size=6, rows=rows, describe=describe)]
    if (chosen := _chosen_document(digest, choices)) is not None:
        marks.append(Points("selected", x[[chosen]], y[[chosen]], [ACCENT], symbol="halo", size=20))
    return marks


def _chosen_topic(digest: Digest, choices: Choices) -> int:
    return choices["topic"] if choices.get("topic") in range(digest.n_topics) else int(digest.shares.argmax())


def _chosen_document(digest: Digest, choices: Choices) -> int | None:
    row = choices.get("row")
    return row if row is not None and row < len(digest.topics.mixes) else None
