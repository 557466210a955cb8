"""The headlines, notes and tabs of a hidden Markov model."""

from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.chains.hmm import Round, spare_pair
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number, format_score
from workbench.core.steps import Moment
from workbench.figures.view import Headline, Panel, Sheet, Tab
from workbench.methods.sequences import hmm_pictures as pictures
from workbench.methods.sequences.hmm_model import Described
from workbench.methods.sequences.trellis import Cell

HEADINGS = {"state": msg("State"), "initial": msg("Initial")}


class Run(NamedTuple):
    fitted: Round
    described: Described
    start: int
    history: list[float]
    """The log-likelihoods of this restart, later ones included."""


def headlines(run: Run, learning: str, accuracy: float | None) -> list[Headline]:
    fitted, (path, score) = run.fitted, run.described.decoded

    def in_logs(label: Message, log: float) -> Headline:
        is_probability = run.described.symbols is not None and log > -30
        return Headline(label, format_number(log, 5), f"P = {format_number(np.exp(log))}" if is_probability else "")

    shown = [
        Headline(msg("States"), str(len(fitted.model.initial))),
        in_logs(msg("Log-likelihood"), fitted.log_likelihood),
        in_logs(msg("Likeliest path, ln P"), score),
    ]
    if learning == "baum-welch":
        shown.append(Headline(msg("BIC"), format_number(fitted.bic(len(path)), 5)))
    if accuracy is not None:
        shown.append(Headline(msg("Training accuracy"), format_score(accuracy)))
    return shown


def remarks(run: Run, learning: str) -> list[Message]:
    fitted, hmm = run.fitted, run.described
    notes = [] if fitted.converged else [msg("The likelihood was still rising. Allow more iterations.")]
    if learning != "none" and (names := [hmm.labels[state] for state in fitted.model.collapsed]):
        notes.append(
            msg("These states each sit on a single value, which inflates the likelihood: {names}.", names=names)
        )
    if learning != "baum-welch":
        return notes
    if unused := (np.flatnonzero(np.bincount(hmm.decoded[0], minlength=len(hmm.labels)) == 0) + 1).tolist():
        notes.append(msg("The likeliest path leaves some states unused: {names}. Try fewer states.", names=unused))
    elif fitted.converged and (pair := spare_pair(fitted, hmm.data)):
        message = msg(
            "There are more states than the data uses: by BIC, {first} and {second} could be one. Try fewer.",
            first=pair[0] + 1,
            second=pair[1] + 1,
        )
        notes.append(message)
    return notes


def tabs(run: Run, learning: str, cell: Cell | None, moment: Moment) -> list[Tab]:
    hmm = run.described
    series = Panel("series", msg("Likeliest states"), partial(pictures.series, hmm))
    posteriors = Panel("posteriors", msg("Posterior of each state"), partial(pictures.posteriors, hmm))
    cells = Panel("trellis", msg("Trellis"), lambda choices: hmm.trellis.figure(cell, choices))
    parts = [
        Panel("diagram", msg("Transitions"), lambda _: pictures.state_diagram(hmm)),
        Panel("emissions", msg("Emissions"), lambda _: pictures.emissions(hmm)),
        Panel("summary", msg("States"), lambda _: Sheet(hmm.states().round({"initial": 4}), headings=HEADINGS)),
    ]
    states = Tab("states", msg("States"), [series, posteriors], arrangement="stacked")
    model, trellis = Tab("model", msg("Model"), parts), Tab("trellis", msg("Trellis"), [cells])
    if learning != "baum-welch":
        return [trellis, states, model] if learning == "none" else [states, model, trellis]
    rising = Panel(
        "likelihood", msg("Likelihood"), lambda _: pictures.likelihoods(moment, run.start, run.fitted.iterations)
    )
    return [Tab("live", msg("Live"), [series, rising, parts[1]], (5, 3)), states, model, trellis]
