"""Naive Bayes on a column of text that is kept sparse, and what its words say."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.bayes.words import Words
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.data.column import Column, Kind
from workbench.data.table import Table
from workbench.evaluation.corpus import corpus_of
from workbench.evaluation.training import Fitted
from workbench.evaluation.vocabulary import Vocabulary
from workbench.figures.charts import ranking
from workbench.figures.figure import Figure, Picker
from workbench.figures.marks import Boxes
from workbench.figures.view import Choices
from workbench.methods.classification.bayes.priors import class_keys
from workbench.methods.supervised.prediction import predict

ROWS_OFFERED, LETTERS_SHOWN = 50, 60


class Bags:
    """Every row's words. A model learns which of them exist, and what they say, from its own training rows."""

    def __init__(self, table: Table, name: str) -> None:
        self.name, self.column = name, table.columns[name]
        words, self.counts = corpus_of(self.column)
        self.words: list[str] = words.to_pylist()

    def numbered(self, table: Table) -> Table:
        """With the place of its first bag standing in for each text. The texts stay beside, to tell duplicates by."""
        codes = pd.factorize(self.column.texts, use_na_sentinel=False)[0]
        places = pd.Series(np.unique(codes, return_index=True)[1][codes].astype(float))
        texts = Column(f"{self.name}\0", self.column.series, declared=Kind.TEXT if self.column.is_prose else None)
        known = [*(one for one in table if one is not self.column), Column(self.name, places, declared=Kind.NUMBER)]
        frame = table.frame.rename(columns=str).assign(**{texts.name: texts.series})
        return Table(frame, known=[*known, texts])

    def predict(self, fitted: Fitted, new: pd.DataFrame) -> pd.DataFrame:
        table, (*others, words) = Table.of(new), fitted.model.parts
        if self.name in table.columns:  # otherwise `predict` names it as absent
            counts = Vocabulary(self.words, None).matrix(corpus_of(table.columns[self.name]), np.arange(len(new)))
            parts = [*others, words._replace(bags=counts)]
            fitted = fitted._replace(model=fitted.model._replace(parts=parts))
            new = new.rename(columns=str).assign(**{self.name: np.arange(len(new))})
        return predict(fitted, new)

    def evidence(self, fitted: Fitted, place: int) -> Mapping[str, Floats]:
        """Each class's log likelihood of each known word in one text."""
        words: Words = fitted.model.parts[-1]
        bag = self.counts[[place]]
        return {
            f"“{self.words[code]}”" + (f" × {n}" if n > 1 else ""): n * words.log_shares[:, code]
            for code, n in zip(bag.indices, bag.data.astype(int), strict=True)
            if words.counts[:, code].any()
        }

    def table(self, fitted: Fitted) -> pd.DataFrame:
        words: Words = fitted.model.parts[-1]
        seen, labels = np.flatnonzero(words.counts.any(axis=0)), [key.label for key in class_keys(fitted)]
        index = pd.MultiIndex.from_product([[self.words[code] for code in seen], labels], names=["word", "class"])
        numbers = {"count": words.counts[:, seen], "probability": np.exp(words.log_shares[:, seen])}
        return index.to_frame(index=False).assign(**{name: one.T.ravel() for name, one in numbers.items()})

    def telling_words(self, fitted: Fitted, choices: Choices) -> Figure:
        words, keys = fitted.model.parts[-1], class_keys(fitted)
        code = choices["class"] if choices.get("class") in range(len(keys)) else len(keys) - 1
        rest = np.average(np.exp(words.log_shares), 0, fitted.model.priors * (np.arange(len(keys)) != code))
        odds = np.where(words.counts[code] > 0, words.log_shares[code] - np.log(rest), -np.inf)
        figure = ranking(self.words, odds, msg("log odds added, against the other classes"))
        (bars,) = figure.marks
        assert isinstance(bars, Boxes)
        bars = replace(bars, colours=[keys[code].colour] * len(bars.colours))
        picker = Picker("class", msg("class"), {code: key.label for code, key in enumerate(keys)}, code)
        return replace(figure, marks=[bars], pickers=[picker], caption=msg("What one use of a word adds."))

    def picker(self, fitted: Fitted, rows: Ints, choices: Choices) -> Picker:
        """Some of the rows by their opening words, with the mistaken ones first."""
        problem, rows = fitted.training.problem, rows[:1000]
        is_right = fitted.predict(problem.X[rows]).values == problem.y[rows]
        options: dict[int, Text] = {}
        for place in np.argsort(is_right, kind="stable")[:ROWS_OFFERED]:
            opening = " ".join(str(self.column.series.iloc[problem.positions[rows[place]]]).split())[:LETTERS_SHOWN]
            options[int(rows[place])] = opening if is_right[place] else msg("(mistaken) {text}", text=opening)
        chosen = choices["text"] if choices.get("text") in options else next(iter(options))
        return Picker("text", msg("row"), options, chosen)
