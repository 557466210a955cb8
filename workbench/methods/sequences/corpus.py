"""A table of tokens and their labels, divided into training and held-out sequences."""

import numpy as np

from workbench.algorithms.chains.chain import padded_width
from workbench.algorithms.chains.crf import Training
from workbench.algorithms.chains.words import Lexicon
from workbench.core.arrays import Ints, Mask
from workbench.core.caching import cached_property
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import counted, msg
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.methods.sequences.crf_settings import CrfSettings
from workbench.methods.sequences.layout import LABEL_NAMES, TOKEN_NAMES, Layout, pick, sequence_column

MOST_LABELS, HELD_OUT = 300, 0.3


def words_in(column: Column, layout: Layout) -> tuple[list[str], Ints]:
    """The distinct words, and each position's place among them. A gap is the empty word."""
    return [*column.labels, ""], column.codes[layout.order] % (len(column.labels) + 1)


class Corpus:
    def __init__(self, table: Table, given: CrfSettings) -> None:
        sequence = sequence_column(table, given.sequence, given.joined, [given.token, given.label])
        classes = (column for column in reversed(list(table)) if column.looks_like_labels)
        label = pick(table, "label", given.label, [sequence, given.token], LABEL_NAMES, classes)
        if label is None or not 2 <= label.variety <= MOST_LABELS:
            message = msg("A CRF needs a column of 2 to {limit} different labels. Choose one.", limit=MOST_LABELS)
            raise InputError(message, "label")
        texts = (column for column in table if not column.has_numbers and column.variety and not column.is_prose)
        token = pick(table, "token", given.token, [sequence, label.name], TOKEN_NAMES, texts)
        if token is None:
            raise InputError(msg("A CRF needs a column of tokens, such as words, one to a row. Choose one."), "token")
        self.settings = given.filled(token=token.name, label=label.name, sequence=sequence)
        self.layout = layout = Layout(table, sequence)
        self.labels, self.names, self.y = label.levels, label.labels, label.codes[layout.order]
        self.notes, (self.words, self.codes) = list(layout.notes), words_in(token, layout)
        self.lexicon = Lexicon(self.words, given.word_features)
        cells = padded_width(len(self.labels)) * (
            4 * self.lexicon.size + (4 if layout.n_sequences > 9 else 8) * len(table)
        )
        require_memory(8 * cells + 400 * len(table), msg("Use fewer rows, labels or features."))
        self.tokens = self.lexicon.tokens(self.codes, layout.opens)
        self._split()

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.words)

    @cached_property
    def features(self) -> list[str]:
        return self.lexicon.names()

    def training(self, rows: Mask) -> Training:
        return Training(self.tokens.of(rows), self.y[rows], self.lexicon.size, len(self.labels), 1 / self.settings.C)

    def _split(self) -> None:
        """Sets `train` and `test`, by position, and the held-out part of each of the `folds`."""
        layout, scheme = self.layout, self.settings.validation
        whole = np.flatnonzero(np.bincount(layout.numbers, self.y < 0) == 0)
        if not len(whole):
            raise InputError(msg("Every sequence has a token with no label. Label or remove those rows."), "label")
        if n_partial := layout.n_sequences - len(whole):
            self.notes.append(
                counted(
                    "{n} sequence with missing labels was tagged, but not learned from.",
                    "{n} sequences with missing labels were tagged, but not learned from.",
                    n_partial,
                )
            )
        if len(whole) == 1 and scheme != "none":
            self.notes.append(
                msg("There is only one sequence, so none is held out. Choose a column that divides them.")
            )
            scheme = "none"
        shuffled = np.random.default_rng(self.settings.seed).permutation(whole)
        n_held_out = max(round(HELD_OUT * len(whole)), 1) if scheme == "holdout" else 0
        self.train, self.test = (
            np.isin(layout.numbers, some) for some in (shuffled[n_held_out:], shuffled[:n_held_out])
        )
        n_folds = min(self.settings.folds, len(whole)) if scheme == "k-fold" else 0
        self.folds = [np.isin(layout.numbers, shuffled[fold::n_folds]) for fold in range(n_folds)]
        if 0 < n_folds < self.settings.folds:
            self.notes.append(msg("There are only {count} sequences, so each is a fold.", count=n_folds))
