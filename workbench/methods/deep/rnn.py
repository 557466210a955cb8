"""Recurrent network."""

from functools import partial

import numpy as np
import pandas as pd

from workbench.algorithms.deep.designs import FIRST_TOKEN, Recurrent
from workbench.core.controls import Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.data.column import Kind
from workbench.data.table import Table
from workbench.evaluation.problem import Problem
from workbench.evaluation.tokens import Tokens, likely_unit
from workbench.evaluation.training import Fitted
from workbench.figures.view import Panel, Tab
from workbench.methods.deep import readings, unrolled
from workbench.methods.deep.examples import Shown
from workbench.methods.deep.long_table import Gathered, Gathering, require_gathered
from workbench.methods.deep.runner import DeepModel
from workbench.methods.deep.settings import MOST_STEPS, RecurrentSettings
from workbench.methods.sequences.layout import Layout
from workbench.methods.supervised.columns import input_notes, unused_prose
from workbench.methods.supervised.runner import Findings


class RecurrentNetwork(DeepModel[RecurrentSettings]):
    Settings = RecurrentSettings

    @staticmethod
    def design(settings: RecurrentSettings, shape: tuple[int, ...], n_classes: int) -> Recurrent:
        if len(shape) > 1:
            return Recurrent(n_classes, shape, settings.cell, settings.units)
        n_tokens = FIRST_TOKEN + (settings.max_words or 0)
        return Recurrent(n_classes, shape, settings.cell, settings.units, n_tokens, settings.embedding_size)

    def __init__(self, method: str, table: Table, settings: RecurrentSettings) -> None:
        self.long, self.gathering = table, Gathering.of(table, settings)
        if gathering := self.gathering:
            table, settings = gathering.gathered(table), _for_gathered(settings, gathering)
        elif not settings.text:
            settings = settings.filled(text=_likely_text(table, settings))
        super().__init__(method, table, settings)
        if isinstance(tokens := self.problem.texts, Tokens):
            self.notes = [note for note in self.notes if note not in input_notes(self.problem)]
            self.settings = self.settings.filled(tokens=tokens.unit)
        if gathering and gathering.is_numeric:
            self.notes = [note for note in self.notes if note.arguments.get("columns") != gathering.steps]
            self.settings = self.settings.filled(features=gathering.steps)
        self.notes += [*(table.notes if gathering else ()), *self._reading_notes()]

    def read(self) -> readings.Reading:
        problem, settings, gathering = self.problem, self.settings, self.gathering
        if settings.balance == "smote" and (problem.texts or gathering):
            raise InputError(msg("SMOTE cannot blend sequences. Balance by weights, or oversample."), "balance")
        if gathering:
            self.problem = Gathered.of(problem, gathering, self.long)
            if gathering.is_numeric:
                return readings.Reading(
                    require_gathered, np.arange(self.problem.X.shape[1]).reshape(gathering.length, -1)
                )
        if problem.texts:
            column = self.table.columns[next(iter(problem.texts.corpora))]
            unit = likely_unit(column) if settings.tokens == "auto" else settings.tokens
            tokens = Tokens.cut_from(column, unit, problem.texts.max_words, settings.max_length)
            if not len(tokens.sequences.tokens):
                message = msg("“{name}” holds no words. Read it as symbols or characters.", name=column.name)
                raise InputError(message, "tokens")
            reading = readings.of_tokens(tokens)
            return reading._replace(inputs=partial(_if_gathered, reading)) if gathering else reading
        if problem.media:
            _, order, shape = reading = readings.of_media(problem)
            assert order is not None
            is_picture = problem.media.column.kind is Kind.IMAGE
            return reading._replace(order=order.reshape(shape[0], -1) if is_picture else order[:, :, 0].T)
        names = readings.numeric_columns(self.table, problem, settings)[0]
        if not 2 <= len(names) <= MOST_STEPS:
            message = msg(
                "This needs sequences: a column of text or symbols, a folder of sounds or pictures, a column that "
                "divides the rows into sequences, or from 2 to {most} numeric columns in order.",
                most=MOST_STEPS,
            )
            raise InputError(message, "features")
        return readings.of_columns(self.table, names, (len(names), 1))

    def findings(self, fitted: Fitted) -> Findings:
        found, design = super().findings(fitted), fitted.model.plan.design
        values = {"n_steps": design.shape[0]}
        if isinstance(tokens := fitted.training.problem.texts, Tokens):
            spare = (tokens.max_words - len(tokens.known)) * design.embedding
            values |= {"n_tokens": len(tokens.known), "n_weights": design.n_weights - spare}
        return found._replace(values={**found.values, **values})

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        if not isinstance(tokens := fitted.training.problem.texts, Tokens):
            return {}
        vectors = self.layers(fitted)["embedding"][FIRST_TOKEN:][: len(tokens.known)].astype(float)
        table = pd.DataFrame(vectors, columns=[f"e{place + 1}" for place in range(vectors.shape[1])])
        table.insert(0, "token", tokens.known)
        return {"embedding": table}

    def own_pictures(self, shown: Shown, loss: Panel) -> list[Tab]:
        so_far = Panel("so-far", msg("Prediction, step by step"), partial(unrolled.predictions, shown))
        states = Panel("states", msg("Hidden state"), partial(unrolled.states, shown))
        return [Tab("live", msg("Live"), [so_far, loss]), Tab("states", msg("Hidden state"), [so_far, states])]

    def _reading_notes(self) -> list[Message]:
        problem, gathering = self.problem, self.gathering
        notes = [msg("The rows of each “{name}” are one example.", name=gathering.sequence)] if gathering else []
        if isinstance(tokens := problem.texts, Tokens):
            units = {"words": msg("words"), "characters": msg("characters"), "symbols": msg("symbols")}[tokens.unit]
            known = msg(
                "“{name}” is read as {units}. The {n} commonest in the training rows are told apart.",
                name=tokens.name,
                units=units,
                n=len(tokens.known),
            )
            return [*notes, known, *_cut_short(tokens.sequences.lengths[problem.positions], tokens.length)]
        if gathering:
            return [*notes, *_cut_short(np.diff(Layout(self.long, gathering.sequence).bounds), gathering.length)]
        if problem.media:
            return []
        first, *_, last = problem.inputs
        return [msg("The numeric columns are read as one series, from “{first}” to “{last}”.", first=first, last=last)]


def _likely_text(table: Table, settings: RecurrentSettings) -> list[str]:
    """Prose; or, if there is no series of numbers either, strings such as names or genes."""
    taken = [settings.target, settings.fold_groups]
    offered = [c for c in table if c.name not in taken and (settings.features is None or c.name in settings.features)]
    if settings.media or (settings.media is None and table.suiting(Role.MEDIA)):
        return []
    prose = [name for name in unused_prose(table, taken) if table.columns[name] in offered]
    strings = [column.name for column in offered if column.kind in (Kind.TEXT, Kind.ID) and not column.has_numbers]
    n_numbers = sum(column.kind is Kind.NUMBER for column in offered)
    return prose[:1] or (strings[-1:] if n_numbers < 2 + (settings.target is None) else [])


def _for_gathered(settings: RecurrentSettings, gathering: Gathering) -> RecurrentSettings:
    if gathering.is_numeric and settings.missing != "auto":
        raise InputError(msg("A sequence's gaps are skipped. Leave missing values on automatic."), "missing")
    if gathering.is_numeric and settings.augment is not None:
        raise InputError(msg("A long table's series cannot be augmented. Turn Augment off."), "augment")
    features, text = (gathering.steps, []) if gathering.is_numeric else ([], gathering.steps)
    unit = "symbols" if settings.tokens == "auto" and text else settings.tokens
    return settings.filled(
        sequence=gathering.sequence, target=gathering.target, features=features, text=text, tokens=unit
    )


def _if_gathered(reading: readings.Reading, problem: Problem) -> Problem:
    return reading.inputs(require_gathered(problem))


def _cut_short(lengths: np.ndarray, most: int) -> list[Message]:
    note = counted(
        "Only the first {most} steps of {n} longer sequence are read. Raise max_length to read more.",
        "Only the first {most} steps of {n} longer sequences are read. Raise max_length to read more.",
        n := int((lengths > most).sum()),
        most=most,
    )
    return [note] if n else []
