"""Stacking: a final model learns from the members' out-of-fold answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.algorithms.ensembles.committee import Folds, Member, OfEstimators, loss, trained
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.core.arrays import Floats

ROWS_PROBED = 200


def side_by_side(answers: Sequence[Floats]) -> Floats:
    """With two classes, the first one's probability would only repeat the second's."""
    return np.hstack([answer[:, 1:] if answer.shape[1] == 2 else answer for answer in answers])


class Stack(NamedTuple):
    members: Sequence[Member]
    final: Member
    answers: Sequence[Floats]
    """Each member's out-of-fold answers, for a sample of the rows."""
    losses: Sequence[float]
    """Each member's, out of fold."""
    progress: float

    def predict(self, X: Floats) -> Prediction:
        return self.final.predict(side_by_side([member.answer(X) for member in self.members]))

    def influence(self, place: int) -> float:
        """How far the final answer follows one member's; for a linear final model, that member's coefficient.

        For classes it is the mean rise in a class's log odds as the member turns from ruling it out to being sure.
        """
        n_classes, own = self.final.n_classes, self.answers[place]

        def final(answer: Floats | float) -> Floats:
            changed = [*self.answers[:place], np.broadcast_to(answer, own.shape), *self.answers[place + 1 :]]
            return self.final.answer(side_by_side(changed))

        if not n_classes:
            low, high = np.quantile(own, [0.1, 0.9])
            return float((final(high) - final(low)).mean() / (high - low)) if high > low else 0.0
        rises = []
        for sure in np.eye(n_classes):
            others = (1 - sure) / (n_classes - 1)
            before, after = (np.log(np.maximum(final(answer), 1e-12)) for answer in (others, sure))
            rises.append((after - before) @ (sure - others))
        return float(np.mean(rises))


@dataclass(eq=False, repr=False)
class Stacking(OfEstimators):
    estimators: Sequence[SteppedEstimator]
    final_estimator: SteppedEstimator
    cv: int = 5
    random_state: int | None = 0

    def parts(self) -> Sequence[SteppedEstimator]:
        return self.estimators

    def steps(self, examples: Examples) -> Iterator[Stack]:
        """The final model is fitted anew as each member joins."""
        folds = Folds(examples, self.cv, self.random_state)
        members, answers, losses, judged = list[Member](), list[Floats](), list[float](), folds.judged
        every = -(-len(judged.y) // ROWS_PROBED)
        for estimator in self.estimators:
            member, answer = folds.fit(estimator)
            members.append(member)
            answers.append(answer)
            losses.append(loss(answer, judged.y, judged.n_classes, judged.weights))
            final = trained(self.final_estimator, judged._replace(X=side_by_side(answers)))
            sample = [answer[::every].copy() for answer in answers]
            yield Stack(tuple(members), final, sample, tuple(losses), len(members) / len(self.estimators))
