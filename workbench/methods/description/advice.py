"""From the kinds of some columns, and checks of their values, to the test that suits them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.statistics.moments import moments, subtract
from workbench.core.arrays import Floats
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import p_clause
from workbench.core.request import Offer
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.methods.catalogue import find
from workbench.methods.description import checks
from workbench.methods.description.columns import complete, is_measurement, split_by
from workbench.methods.description.tallies import cross_tabulated
from workbench.methods.hypothesis import assumptions

MOST_FACTORS, MOST_GROUPS, MOST_CELLS = 3, 100, 200
_ASKED, _SMALL = msg("What is asked?"), msg("Are the expected counts large enough?")
_REPEATED = msg("Do they measure the same thing repeatedly?")


class Reason(NamedTuple):
    question: Message
    answer: Message


class Adviser:
    """`offers` has the best test first, and `reasons` the steps that led to it."""

    def __init__(
        self, table: Table, columns: list[Column], outcome: Column | None, repeated: bool, aim: str, counts: str | None
    ) -> None:
        self.table, self.columns, self.outcome, self.aim, self.counts = table, columns, outcome, aim, counts
        is_repeated = repeated and sum(map(is_measurement, columns)) > 1

        def is_number(column: Column) -> bool:
            is_score = is_repeated or (column is outcome and column.variety > 2)
            return is_measurement(column) and not counts and (is_score or not column.looks_like_labels)

        self.numbers = list(filter(is_number, columns))
        self.labels = [column for column in columns if not is_number(column)]
        self.reasons = [Reason(msg("What do the columns hold?"), self._kinds())]
        offers = self._repeated() if is_repeated else self._independent()
        self.offers = list({offer.method: offer for offer in offers}.values())

    def _kinds(self) -> Message:
        numbers = msg("Numbers: {names}.", names=_names(self.numbers))
        labels = msg("Categories: {names}.", names=_names(self.labels))
        if self.numbers and self.labels:
            return msg("{numbers} {labels}", numbers=numbers, labels=labels)
        return numbers if self.numbers else labels

    def _say(self, question: Message, answer: Message) -> None:
        self.reasons.append(Reason(question, answer))

    def _independent(self) -> list[Offer]:
        match self.numbers, self.labels:
            case [value], []:
                return self._one_number(value)
            case [], [_] | [_, _]:
                return self._counted()
            case [value], [group] if self.outcome is not group:
                return self._groups(value, group)
            case [value], [_, _, *_] if self.outcome in (None, value):
                return self._factors(value)
            case _, [] if self.outcome is None:
                self._say(
                    _REPEATED,
                    msg("No, so the question is how they go together. If they do, tick “Repeated measurements”."),
                )
                return [self._correlation(), self._regression(self.numbers[-1])]
        return self._explained()

    def _one_number(self, value: Column) -> list[Offer]:
        normality = _offer("normality", value=value.name)
        if self.aim != "usual":
            self._say(_ASKED, msg("The shape or spread of one column, which is compared with the normal."))
            return [normality, self._description()]
        self._say(
            msg("What is it compared with?"),
            msg("A fixed value, which you give in the test. To compare groups, tick their column too."),
        )
        t_test, ranks = _offer("t-test-one-sample", value=value.name), _offer("wilcoxon", first=value.name, second=None)
        return [t_test, normality] if self._are_normal([value.name], complete(value)) else [ranks, t_test]

    def _groups(self, value: Column, group: Column) -> list[Offer]:
        samples, keys = split_by(self.table, group.name).samples(value)
        labels, sizes = [str(key.label) for key in keys], list(map(len, samples))
        question, columns = msg("How many groups are there?"), dict[str, Any](value=value.name, group=group.name)
        normality, description = (
            _offer("normality", **columns),
            _offer("describe", columns=[value.name], group=group.name),
        )
        if not 2 <= len(labels) <= MOST_GROUPS or sum(sizes) == len(sizes):
            self._say(
                question,
                msg(
                    "{count} with values, in {rows} rows. These cannot usefully be compared.",
                    count=len(labels),
                    rows=sum(sizes),
                ),
            )
            return [description]
        self._say(
            question,
            msg(
                "{count} separate groups: {labels}. The smallest has n = {least}.",
                count=len(labels),
                labels=labels,
                least=min(sizes),
            ),
        )
        is_pair = len(labels) == 2
        columns |= {"groups": labels} if is_pair else {}
        if self.aim == "spread":
            self._say(_ASKED, msg("Whether the spreads differ. The F test needs two normal groups; else Levene's."))
            is_f = is_pair and self._are_normal(labels, samples, of_variances=True)
            return [_offer("f-test", **columns, test="f" if is_f else "levene"), normality]
        if self.aim == "shape":
            self._say(_ASKED, msg("Whether two groups have the same distribution, or each of more a normal one."))
            return [_offer("ks-two-sample", **columns), normality] if is_pair else [normality, description]
        ranks = _offer("mann-whitney" if is_pair else "kruskal-wallis", **columns)
        means = partial(_offer, "t-test-independent" if is_pair else "anova", **columns)
        if min(sizes) < 2 or not self._are_normal(labels, samples):
            return [ranks, means()]
        are_alike = self._are_alike(samples)
        return [means() if is_pair else means(equal_variance=are_alike), ranks]

    def _factors(self, value: Column) -> list[Offer]:
        regression, question = self._regression(value), msg("Does every combination of the categories have rows?")
        n_cells = np.prod([float(column.variety) for column in self.labels])
        if len(self.labels) > MOST_FACTORS or n_cells > MOST_CELLS:
            self._say(question, msg("There are too many combinations to compare, so take each category's own effect."))
            return [regression, self._description()]
        cells = cross_tabulated(self.labels, ~np.isnan(value.numbers))
        anova = _offer("anova-factorial", value=value.name, factors=_names(self.labels))
        if cells.all() and cells.sum() > n_cells:
            self._say(
                question,
                msg("Yes, all {count}, so their effects and interactions can be told apart.", count=cells.size),
            )
            return [anova, regression]
        self._say(question, msg("No, or too few to estimate interactions, so take each category's own effect."))
        return [regression, self._description()]

    def _counted(self) -> list[Offer]:
        names, weights = _names(self.labels), self.table.column(self.counts).numbers if self.counts else None
        cells = cross_tabulated(self.labels, weights)
        if not (n := cells.sum()):
            self._say(_SMALL, msg("No row has all of the values."))
            return [self._description()]
        if len(names) == 1:
            self._say(msg("What is it compared with?"), msg("Shares that you expect, which you give in the test."))
            method, columns, expected = "chi-square-fit", {"value": names[0]}, np.full(len(cells), n / len(cells))
        else:
            self._say(_ASKED, msg("Whether the shares of one differ between the labels of the other."))
            rows, across = sorted(
                self.labels, key=lambda one: (one is self.outcome, one.variety == 2 and one.is_numeric)
            )
            by_row, by_column = cells.sum(axis=1), cells.sum(axis=0)
            expected = np.outer(by_row[by_row > 0], by_column[by_column > 0]) / n
            method, columns = "chi-square-independence", {"rows": rows.name, "columns": across.name}
        check, p_from = checks.expected_counts(expected, n), "chi-square"
        if check.holds:
            self._say(_SMALL, msg("Yes: the least is {least}.", least=check.statistic))
        else:
            p_from = "exact" if set(expected.shape) == {2} else "simulation"
            self._say(_SMALL, msg("No: the least is {least}, so p will be exact or simulated.", least=check.statistic))
        test = _offer(method, **columns, counts=self.counts, p_from=p_from)
        if self.counts:
            return [test]
        if len(names) == 2 and self.outcome:
            return [test, self._regression(self.outcome)]
        scores = [column for column in self.labels if column.is_numeric and column.variety > 2]
        if len(names) == 2 and scores:  # a rating, whose order the chi-square test ignores
            group = next(column for column in self.labels if column is not scores[0])
            return [test, _offer("kruskal-wallis", value=scores[0].name, group=group.name)]
        return [test, self._description()]

    def _repeated(self) -> list[Offer]:
        names, values = _names(self.numbers), complete(*self.numbers)
        answer = msg("Yes: {count} measurements of each of {rows} subjects.", count=len(names), rows=len(values[0]))
        if self.labels:
            answer = msg("{answer} The categories play no part in this test.", answer=answer)
        self._say(_REPEATED, answer)
        if len(values[0]) < 2:
            return [self._description()]
        if len(names) > 2:
            return [_offer("friedman", columns=names), _offer("correlation", columns=names)]
        t_test, ranks = (_offer(method, first=names[0], second=names[1]) for method in ("t-test-paired", "wilcoxon"))
        return (
            [t_test, ranks]
            if self._are_normal([" − ".join(names)], [subtract(values[0], values[1])])
            else [ranks, t_test]
        )

    def _correlation(self) -> Offer:
        names = _names(self.numbers)
        samples = checks.pearson_samples(self.numbers)
        doubts = checks.doubts_of_pearson(checks.pearson_checks(names, samples))
        self._say(
            msg("Are they free of outliers, and normal enough?"),
            doubts[0] if doubts else msg("Yes, so Pearson's r will do."),
        )
        return _offer("correlation", columns=names, kind="spearman" if doubts else "pearson")

    def _explained(self) -> list[Offer]:
        outcome = self.outcome or min(self.columns[::-1], key=lambda one: (one not in self.numbers, one.variety > 2))
        answer = msg("{name}, from the other columns.", name=outcome.name)
        if self.outcome is None:
            answer = msg("Perhaps {name}. If it is another column, choose that as the Outcome.", name=outcome.name)
        self._say(msg("What is to be explained?"), answer)
        kind = counted(
            "A category of {n} label, so model its odds.",
            "A category of {n} labels, so model their odds.",
            outcome.variety,
        )
        self._say(
            msg("What kind of outcome is it?"), msg("A number, so model its mean.") if outcome in self.numbers else kind
        )
        other = _offer("correlation", columns=_names(self.numbers)) if len(self.numbers) > 1 else self._description()
        return [self._regression(outcome), other]

    def _regression(self, target: Column) -> Offer:
        if target.is_time or (target in self.labels and target.variety > MOST_GROUPS):
            answer = msg("No: {name} holds dates, or over {limit} labels.", name=target.name, limit=MOST_GROUPS)
            self._say(msg("Can a regression explain it?"), answer)
            return self._description()
        features = [column for column in self.columns if column is not target]
        coded = [
            column.name for column in features if column in self.labels and column.is_numeric and column.variety > 2
        ]
        method = "linear-regression" if target in self.numbers else "logistic-regression"
        return _offer(method, target=target.name, features=_names(features), **{"categorical": coded} if coded else {})

    def _description(self) -> Offer:
        return _offer("describe", columns=_names(self.columns))

    def _are_normal(self, labels: Sequence[str], samples: Sequence[Floats], of_variances: bool = False) -> bool:
        found = assumptions.normality(labels, samples, of_variances)
        doubtful = [check for check in found if not check.holds]
        least = min((check.p for check in doubtful or found), default=1)
        facts = {"p": p_clause(least), "labels": [check.group for check in doubtful]}
        if doubtful:
            answer = msg("Not in {labels} (Shapiro–Wilk, {p}), so a test that does not need it is safer.", **facts)
        elif not found:
            answer = msg("There are too few different values to tell.")
        elif least >= assumptions.LEVEL:
            answer = msg("Yes: Shapiro–Wilk finds no departure ({p}).", **facts)
        else:
            answer = msg("Not quite normal (Shapiro–Wilk, {p}), but near enough for this much data.", **facts)
        self._say(msg("Are the values normal enough?"), answer)
        return not doubtful

    def _are_alike(self, samples: Sequence[Floats]) -> bool:
        found = assumptions.equal_variances(samples, moments(samples))
        for levene in found:
            answer = msg("Near enough (Levene, {p}).", p=p_clause(levene.p))
            if not levene.holds:
                answer = msg("No (Levene, {p}), so Welch's version, which allows for that.", p=p_clause(levene.p))
            self._say(msg("Are the spreads alike?"), answer)
        return all(levene.holds for levene in found)


def _offer(method: str, **settings: Any) -> Offer:
    return Offer(find(method).title, method, settings)


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]
