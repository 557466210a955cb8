"""The linear-chain conditional random field."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.chains.crf import Crf
from workbench.core.arrays import Ints, Mask
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number, format_score
from workbench.core.result import Additions, Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.scores import confusion, per_class
from workbench.figures.charts import trace
from workbench.figures.classification import confusion_matrix
from workbench.figures.view import Headline, Panel, Sheet, Tab, View
from workbench.figures.weights import weight_map
from workbench.methods.analysis import Analysis
from workbench.methods.sequences import tagging
from workbench.methods.sequences.corpus import Corpus, words_in
from workbench.methods.sequences.crf_settings import CrfSettings
from workbench.methods.sequences.layout import Layout, by_label, named, pairs

PATIENCE = 5
MOST_LABELS_IN_HALF = 8
"""With more, the confusion matrix needs a whole tab for its counts."""


class State(NamedTuple):
    model: Crf
    iterations: int
    loss: float
    converged: bool
    folds: tuple[Ints, ...] = ()
    """The labels predicted for each finished fold."""


class Scored(NamedTuple):
    """Tags of the held-out tokens if there are any yet, and else of the training tokens."""

    actual: Ints
    predicted: Ints
    is_held_out: bool

    @property
    def accuracy(self) -> float:
        return float((self.actual == self.predicted).mean())


class RandomField(Analysis[CrfSettings]):
    Settings = CrfSettings

    def __init__(self, method: str, table: Table, settings: CrfSettings) -> None:
        super().__init__(method, table, settings)
        self.corpus = Corpus(table, settings)
        self.settings, self.notes = self.corpus.settings, self.corpus.notes
        self._latest: tuple[Crf, Ints] | None = None

    def steps(self) -> Iterator[Step]:
        corpus, n_fits, most = self.corpus, 1 + len(self.corpus.folds), self.settings.max_iter
        for state in self._fit(corpus.train):
            scalars = {"iteration": state.iterations, "loss": state.loss}
            yield Step(state, state.iterations / most / n_fits, scalars, state.model.weights.nbytes)
        for number, held_out in enumerate(corpus.folds, 1):
            for fold in self._fit(corpus.train & ~held_out):
                yield Step(None, (number + fold.iterations / most) / n_fits)
            state = state._replace(folds=(*state.folds, fold.model.decode(corpus.tokens.of(held_out))))
            yield Step(state, (number + 1) / n_fits)

    def has_final_model(self, state: State) -> bool:
        return state.converged or state.iterations == self.settings.max_iter

    def result(self, state: State) -> Result:
        corpus, model, scored, tags = self.corpus, state.model, self._scored(state), self._tags(state.model)
        values = {"train_accuracy": (tags == corpus.y)[corpus.train].mean()}
        if scored.is_held_out:
            values["test_accuracy"] = scored.accuracy
        values |= {"baseline_accuracy": self._baseline(scored), "loss": state.loss, "iterations": state.iterations}
        values |= {"n": len(tags), "n_sequences": corpus.layout.n_sequences, "n_weights": len(model.weights)}
        notes = [] if state.converged else [msg("The loss was still falling. Allow more iterations.")]

        def tables() -> dict[str, pd.DataFrame]:
            layout, labels = corpus.layout, corpus.labels
            given = {"token": layout.cells(str(self.settings.token)), "label": layout.cells(str(self.settings.label))}
            found = {"prediction": named(labels, tags), "held_out": corpus.test}
            return {
                "tags": layout.frame(
                    layout.places() | given | found | by_label(labels, model.marginals(corpus.tokens))
                ),
                "classes": self._classes(scored),
                "confusion": pairs("actual", labels, "predicted", labels, rows=self._confusion(scored)),
                "transitions": pairs("from", labels, "to", labels, weight=model.steps),
                "weights": tagging.weights(corpus, model),
            }

        predictor, additions = partial(self._predict, model), Additions("tags", ["prediction"])
        return self._result(self._sentence(scored), values, tables, notes, predictor, additions=additions)

    def view(self, moment: Moment) -> View:
        state: State = moment.state
        corpus, model, scored, names = self.corpus, state.model, self._scored(state), self.corpus.names
        rows = msg("held-out tokens") if scored.is_held_out else msg("training tokens")
        headlines = [
            Headline(
                msg("Accuracy"),
                format_score(scored.accuracy),
                msg("held out") if scored.is_held_out else msg("training"),
            ),
            Headline(msg("Baseline"), format_score(self._baseline(scored)), msg("commonest tag")),
            Headline(msg("Loss"), format_number(state.loss)),
            Headline(msg("Weights"), format_number(len(model.weights))),
        ]
        live = [
            Panel("typed", msg("Tag your own text"), partial(tagging.typed, corpus, model)),
            Panel("loss", msg("Loss"), lambda _: trace(moment, "loss", msg("penalised loss"))),
        ]
        sentences = [Panel("sentence", msg("Tagged sequences"), partial(tagging.known, corpus, model))]
        weights = [
            Panel(
                "steps",
                msg("Transition weights"),
                lambda _: weight_map(model.steps, msg("from"), names, msg("to"), names),
            ),
            Panel("features", msg("Strongest features"), partial(tagging.strongest, corpus, model)),
        ]
        matrix = Panel(
            "confusion", msg("Confusion matrix"), lambda _: confusion_matrix(self._confusion(scored), names, rows, None)
        )
        classes = Panel("classes", msg("By label"), lambda _: Sheet(self._classes(scored), rows))
        scores = [Tab("scores", msg("Scores"), [matrix, classes], (5, 4))]
        if len(names) > MOST_LABELS_IN_HALF:
            scores = [Tab("scores", msg("Scores"), [classes]), Tab("confusion", matrix.title, [matrix])]
        tabs = [
            Tab("live", msg("Live"), live, (5, 2)),
            Tab("sentences", msg("Sequences"), sentences),
            Tab("weights", msg("Weights"), weights, (3, 2)),
            *scores,
        ]
        return View(self._sentence(scored), headlines, tabs, self._caption(state))

    def _fit(self, rows: Mask) -> Iterator[State]:
        settings, training, losses = self.settings, self.corpus.training(rows), []
        for count, (weights, loss) in enumerate(
            training.lbfgs() if settings.solver == "lbfgs" else training.iterative_scaling()
        ):
            losses.append(loss)
            converged = count >= PATIENCE and losses[-1 - PATIENCE] - loss < PATIENCE * settings.tol * loss
            yield (state := State(training.blank._replace(weights=weights), count, loss, converged))
            if converged or count == settings.max_iter:
                return
        yield state._replace(converged=True)  # rounding hides any lower point

    def _tags(self, model: Crf) -> Ints:
        latest = self._latest
        if latest is None or latest[0] is not model:
            latest = self._latest = model, model.decode(self.corpus.tokens)
        return latest[1]

    def _scored(self, state: State) -> Scored:
        corpus = self.corpus
        if state.folds:
            actual = [corpus.y[rows] for rows in corpus.folds[: len(state.folds)]]
            return Scored(np.concatenate(actual), np.concatenate(state.folds), True)
        rows = corpus.test if corpus.test.any() else corpus.train
        return Scored(corpus.y[rows], self._tags(state.model)[rows], rows is corpus.test)

    def _baseline(self, scored: Scored) -> float:
        return float((scored.actual == np.bincount(self.corpus.y[self.corpus.train]).argmax()).mean())

    def _confusion(self, scored: Scored) -> Ints:
        return confusion(scored.actual, scored.predicted, len(self.corpus.labels))

    def _classes(self, scored: Scored) -> pd.DataFrame:
        scores = dict(zip(("precision", "recall", "f1"), per_class(counts := self._confusion(scored)), strict=True))
        return pd.DataFrame({"class": self.corpus.labels, "rows": counts.sum(axis=1), **scores})

    def _sentence(self, scored: Scored) -> Message:
        facts = {"share": scored.accuracy, "count": len(scored.actual)}
        if scored.is_held_out:
            return msg("The model tags {share:.1%} of {count} held-out tokens correctly.", **facts)
        return msg("The model tags {share:.1%} of its {count} training tokens correctly.", **facts)

    def _caption(self, state: State) -> Message:
        if state.folds:
            return msg("fold {number} of {count}", number=len(state.folds), count=len(self.corpus.folds))
        if not state.iterations:
            return msg("every weight starts at 0")
        return msg("iteration {number}: loss {loss}", number=state.iterations, loss=state.loss)

    def _predict(self, model: Crf, new: pd.DataFrame) -> pd.DataFrame:
        table, labels = Table.of(new), self.corpus.labels
        layout = Layout(table, self.settings.sequence)
        words, codes = words_in(table.column(str(self.settings.token)), layout)
        if not len(table):
            return layout.predictions(labels, codes, np.empty((0, len(labels))), [])
        tokens = self.corpus.lexicon.tokens(codes, layout.opens, words)
        return layout.predictions(labels, model.decode(tokens), model.marginals(tokens), [])
