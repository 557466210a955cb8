"""Where a comparison stands at one step: the ranking, and the tests between the models."""

from collections.abc import Sequence
from itertools import combinations
from math import inf, isnan, nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.statistics.multiple import holm
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint
from workbench.core.messages import Message, Text, msg
from workbench.evaluation.comparison import Difference, Outcome, Standing, corrected_t_test, mcnemar_test
from workbench.evaluation.problem import Problem
from workbench.evaluation.scores import LOWER_IS_BETTER
from workbench.evaluation.training import Fitted
from workbench.methods.tuning.comparison.entrants import Entrant

BASELINE = Entrant("baseline", msg("Baseline"), {"method": "baseline"})


class Record(NamedTuple):
    """What is known so far of one model."""

    entrant: Entrant
    outcomes: list[Outcome]
    """Shared between steps and only ever appended to."""
    n_outcomes: int = 0
    fitted: Fitted | None = None
    validation: Outcome | None = None
    failure: Message | None = None

    def scored(self, outcome: Outcome) -> "Record":
        self.outcomes.append(outcome)
        return self._replace(n_outcomes=self.n_outcomes + 1)


class Board:
    """Models go by their place in `records`, of which the baseline has the last. All are judged on the same folds."""

    def __init__(self, problem: Problem, records: Sequence[Record], score: str) -> None:
        self.problem, self.records, self.score, self.baseline = problem, records, score, len(records) - 1
        scored = {place: one for place, one in enumerate(records) if one.n_outcomes and not one.failure}
        self.n_folds = min(one.n_outcomes for one in scored.values())
        self.standings = {place: Standing(problem, one.outcomes[: self.n_folds]) for place, one in scored.items()}
        self.validated = {
            place: Standing(problem, [one.validation]).scores[score] for place, one in scored.items() if one.validation
        }
        self.ranking = sorted(set(scored) - {self.baseline}, key=lambda place: (self._loss(place), place))
        self.best, self.shown = self.ranking[0], [*self.ranking, self.baseline]
        self.tested = self.standings[self.best].testable(score)
        self.is_mcnemar = self.n_folds == 1 and self.tested == "accuracy"

    def name(self, place: int) -> Text:
        return self.records[place].entrant.name

    def value(self, place: int) -> float:
        return self.standings[place].scores[self.score]

    @cached_property
    def differences(self) -> dict[tuple[int, int], Difference]:
        values, found = {place: self.standings[place].paired_values(self.tested) for place in self.shown}, {}
        overlap = self.standings[self.best].overlap
        for first, second in combinations(self.shown, 2):
            checkpoint()
            gaps = values[first] - values[second]
            found[first, second] = mcnemar_test(gaps) if self.is_mcnemar else corrected_t_test(gaps, overlap)
        return found

    @cached_property
    def adjusted_p(self) -> dict[tuple[int, int], float]:
        """Over all pairs, since which model is best was not known beforehand."""
        p = holm(np.array([one.p for one in self.differences.values()], float))
        return dict(zip(self.differences, p.tolist(), strict=True))

    def beats(self, other: int) -> bool:
        """Whether the best model is ahead of another by more than chance."""
        is_ahead = (self.differences[self.best, other].difference < 0) == (self.tested in LOWER_IS_BETTER)
        return is_ahead and self.adjusted_p[self.best, other] < 0.05

    def models(self) -> pd.DataFrame:
        """By place: the best first, then the baseline, then those that failed or are still to come."""
        rows = {}
        for place in dict.fromkeys([*self.shown, *range(self.baseline)]):
            record = self.records[place]
            row = rows[place] = {"model": record.entrant.key, "method": record.entrant.model["method"]}
            if standing := self.standings.get(place):
                if self.validated:
                    row[f"validation_{self.score}"] = self.validated.get(place, nan)
                for name, value in standing.scores.items():
                    row |= {f"test_{name}": value, f"test_{name}_sd": standing.spread[name]}
                row |= {"seconds": standing.seconds, "p": self.adjusted_p.get((self.best, place), nan)}
            row["error"] = str(record.failure or "")
        return pd.DataFrame(list(rows.values()), index=list(rows))

    def pairs(self) -> pd.DataFrame:
        keys = [record.entrant.key for record in self.records]
        return pd.DataFrame(
            {"first": keys[pair[0]], "second": keys[pair[1]], "score": self.tested}
            | found._asdict()
            | {"p": self.adjusted_p[pair], "unadjusted_p": found.p}
            for pair, found in self.differences.items()
        )

    def folds(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"model": self.records[place].entrant.key, "fold": number, **scores}
            for place, standing in self.standings.items()
            for number, scores in enumerate(standing.fold_scores, 1)
        )

    def _loss(self, place: int) -> float:
        """Validation rows, if there are any, choose the model, so that its held-out score stays unbiased."""
        value, standing = self.validated.get(place, self.value(place)), self.standings[place]
        name = standing.testable(self.score) if isnan(value) else self.score
        value = standing.scores[name] if isnan(value) else value
        return inf if isnan(value) else value if name in LOWER_IS_BETTER else -value
