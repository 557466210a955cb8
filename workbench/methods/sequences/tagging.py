"""Pictures and tables of what a CRF has learned."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.chains.chain import padded_width
from workbench.algorithms.chains.crf import Crf, Tokens
from workbench.algorithms.chains.words import split_text
from workbench.core.arrays import Ints
from workbench.core.messages import Text, hinted, msg
from workbench.figures.charts import ranking
from workbench.figures.figure import Axis, Figure, Picker, TextBox, axis_of
from workbench.figures.marks import Boxes
from workbench.figures.palette import class_colours
from workbench.figures.view import Choices
from workbench.methods.sequences.corpus import Corpus
from workbench.methods.sequences.layout import named, typed_number

MOST_TOKENS, IN_VIEW, FEWEST_LINES, FAINTEST, MOST_FEATURES = 200, 16, 6, 0.002, 15


def typed(corpus: Corpus, model: Crf, choices: Choices) -> Figure:
    """Until something is typed, a sequence from the data."""
    text = choices.get("text", "")
    box = TextBox("text", msg("Text"), text, msg("Type a sentence to tag it"), is_wide=True)
    if not (words := split_text(text, corpus.vocabulary)):
        lengths = np.diff(corpus.layout.bounds)[sequences := _on_show(corpus)]
        span = corpus.layout.span(sequences[np.abs(lengths - 0.6 * IN_VIEW).argmin()])
        words = [corpus.words[code] for code in corpus.codes[span][:MOST_TOKENS]]
    places = np.arange(len(words))
    return replace(_tagged(corpus, model, words, corpus.lexicon.tokens(places, places == 0, words)), pickers=[box])


def known(corpus: Corpus, model: Crf, choices: Choices) -> Figure:
    sequences, text = _on_show(corpus), choices.get("sequence", "")
    span = corpus.layout.span(sequences[typed_number(text, len(sequences)) - 1])
    words = [corpus.words[code] for code in corpus.codes[span][: MOST_TOKENS + 1]]
    if corpus.test.any():
        label = msg("Held-out sequence, 1 to {count}", count=len(sequences))
    else:
        label = msg("Sequence, 1 to {count}", count=len(sequences))
    figure = _tagged(corpus, model, words, corpus.tokens.of(span), corpus.y[span])
    return replace(figure, pickers=[TextBox("sequence", label, text, "1")])


def strongest(corpus: Corpus, model: Crf, choices: Choices) -> Figure:
    names = corpus.names
    label = (
        names.index(chosen)
        if (chosen := choices.get("label")) in names
        else int(np.bincount(corpus.y + 1)[1:].argmax())
    )
    own = model.table()[:-1, label]
    top = np.argsort(-own, kind="stable")[:MOST_FEATURES]
    picker = Picker("label", msg("For"), {name: name for name in names}, names[label])
    return replace(ranking([corpus.features[one] for one in top], own[top], msg("weight")), pickers=[picker])


def weights(corpus: Corpus, model: Crf) -> pd.DataFrame:
    attributes, labels = np.divmod(model.cells, padded_width(model.n_labels))
    features, values = named(corpus.features, attributes), model.weights[: len(labels)]
    return pd.DataFrame({"feature": features, "label": named(corpus.labels, labels), "weight": values})


def _on_show(corpus: Corpus) -> Ints:
    return corpus.layout.numbers[corpus.layout.opens & (corpus.test if corpus.test.any() else corpus.train)]


def _tagged(corpus: Corpus, model: Crf, words: list[str], tokens: Tokens, actual: Ints | None = None) -> Figure:
    """A bar for each token, divided by its marginals. The tag on the likeliest path comes first."""
    chain, names, n = model.chain(tokens, model.table()), corpus.names, min(len(words), MOST_TOKENS)
    path, marginals = chain.decode().path[:n], chain.posteriors()[:n]
    order = np.argsort(-(marginals + np.eye(len(names))[path]), axis=1, kind="stable")
    ranked = np.take_along_axis(marginals, order, axis=1)
    token, rank = np.nonzero(ranked >= FAINTEST)
    share, right, label, height = (
        ranked[token, rank],
        ranked.cumsum(axis=1)[token, rank],
        order[token, rank],
        n - 1 - token,
    )
    colours, lines = class_colours(len(names)), n - 1 - np.arange(n)

    def verdict(t: int) -> Text:
        if actual is None or actual[t] == path[t]:
            return names[path[t]]
        return msg("{tag} ✗ should be {actual}", tag=names[path[t]], actual=names[actual[t]])

    edge = 0.2 if actual is None else 0.32
    tags = Boxes(
        "tags",
        np.column_stack([np.full(n, -edge), np.full(n, -0.01), lines - 0.47, lines + 0.47]),
        [colours[one] for one in path],
        opacities=0.5,
        texts=list(map(verdict, range(n))),
        describe=verdict,
    )
    bars = Boxes(
        "marginals",
        np.column_stack([right - share, right, height - 0.47, height + 0.47]),
        [colours[one] for one in label],
        opacities=0.25,
        texts=[f"{names[one]} {value:.2f}" for one, value in zip(label, share, strict=True)],
        describe=lambda i: msg("{word}: {tag} {share:.1%}", word=words[token[i]], tag=names[label[i]], share=share[i]),
    )
    y = axis_of("", words[:n][::-1])._replace(low=n - 0.5 - np.clip(n, FEWEST_LINES, IN_VIEW))
    caption: Text = hinted("", msg("Drag the picture up for the rest.")) if n > IN_VIEW else ""
    if len(words) > n:
        caption = hinted("", msg("Drag the picture up for the rest of the first {count} tokens.", count=n))
    return Figure(
        [tags, bars], Axis(msg("tag, and each label's marginal probability"), -edge, 1, [""]), y, caption=caption
    )
