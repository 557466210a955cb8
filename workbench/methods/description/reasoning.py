"""The questions and answers that lead to a test."""

from collections.abc import Sequence

from workbench.algorithms.statistics.moments import moments
from workbench.core.arrays import Floats
from workbench.core.messages import Message, msg
from workbench.core.numbers import p_clause
from workbench.methods.hypothesis import assumptions
from workbench.methods.hypothesis.runner import LEVEL


class Reasoning:
    """Its checks are the tests' own, so that a test does not doubt the advice that led to it."""

    def __init__(self) -> None:
        self.steps: list[tuple[Message, Message]] = []

    def say(self, question: Message, answer: Message) -> None:
        self.steps.append((question, answer))

    def are_normal(self, labels: Sequence[str], samples: Sequence[Floats], of_variances: bool = False) -> bool:
        found = assumptions.normality(labels, samples, of_variances)
        doubtful = [check for check in found if not check.holds]
        least = min((check.p for check in doubtful or found), default=1)
        facts = {"p": p_clause(least), "labels": [check.group for check in doubtful]}
        if doubtful:
            answer = msg("Not in {labels} (Shapiro–Wilk, {p}), so a test that does not need it is safer.", **facts)
        elif not found:
            answer = msg("There are too few different values to tell.")
        elif least >= LEVEL:
            answer = msg("Yes: Shapiro–Wilk finds no departure ({p}).", **facts)
        else:
            answer = msg("Not quite normal (Shapiro–Wilk, {p}), but near enough for this much data.", **facts)
        self.say(msg("Are the values normal enough?"), answer)
        return not doubtful

    def are_alike(self, samples: Sequence[Floats]) -> bool:
        found = assumptions.equal_variances(samples, moments(samples))
        for levene in found:
            answer = msg("Near enough (Levene, {p}).", p=p_clause(levene.p))
            if not levene.holds:
                answer = msg("No (Levene, {p}), so Welch's version, which allows for that.", p=p_clause(levene.p))
            self.say(msg("Are the spreads alike?"), answer)
        return all(levene.holds for levene in found)
