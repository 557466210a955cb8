"""From the kinds of some columns, and checks of their values, to the test that suits them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.algorithms.statistics.moments import subtract
from workbench.core.controls import Role
from workbench.core.messages import Message, counted, msg
from workbench.core.request import Offer
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.methods.catalogue import find
from workbench.methods.description import checks
from workbench.methods.description.columns import complete, is_measurement, split_by
from workbench.methods.description.reasoning import Reasoning
from workbench.methods.description.tallies import cross_tabulated

MOST_FACTORS, MOST_GROUPS, MOST_CELLS = 3, 100, 200
_ASKED, _SMALL = msg("What is asked?"), msg("Are the expected counts large enough?")
_REPEATED = msg("Do they measure the same thing repeatedly?")


class Adviser:
    """`offers` has the best test first, and `why` the steps that led to it."""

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
        if not self.numbers:  # what looks like an outcome, such as a column of 0 and 1, goes across the table
            self.labels.sort(key=lambda one: (one is outcome, one.variety == 2 and one.is_numeric))
        self.why = Reasoning()
        self.why.say(msg("What do the columns hold?"), self._kinds())
        offers = self._repeated() if is_repeated else self._independent()
        self.offers = list({offer.method: offer for offer in offers}.values())

    def _kinds(self) -> Message:
        numbers = msg("Numbers: {names}.", names=_names(self.numbers))
        labels = msg("Categories: {names}.", names=_names(self.labels))
        if self.numbers and self.labels:
            return msg("{numbers} {labels}", numbers=numbers, labels=labels)
        return numbers if self.numbers else labels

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
                self.why.say(
                    _REPEATED,
                    msg("No, so the question is how they go together. If they do, tick “Repeated measurements”."),
                )
                return [self._correlation(), self._regression(self.numbers[-1])]
        return self._explained()

    def _one_number(self, value: Column) -> list[Offer]:
        normality = _offer("normality", value=value.name)
        if self.aim != "usual":
            self.why.say(_ASKED, msg("The shape or spread of one column, which is compared with the normal."))
            return [normality, self._description()]
        self.why.say(
            msg("What is it compared with?"),
            msg("A fixed value, which you give in the test. To compare groups, tick their column too."),
        )
        t_test, ranks = _offer("t-test-one-sample", value=value.name), _offer("wilcoxon", first=value.name, second=None)
        return [t_test, normality] if self.why.are_normal([value.name], complete(value)) else [ranks, t_test]

    def _groups(self, value: Column, group: Column) -> list[Offer]:
        samples, keys = split_by(self.table, group.name).samples(value)
        labels, sizes = [str(key.label) for key in keys], list(map(len, samples))
        question, columns = msg("How many groups are there?"), dict[str, Any](value=value.name, group=group.name)
        normality, description = (
            _offer("normality", **columns),
            _offer("describe", columns=[value.name], group=group.name),
        )
        if not 2 <= len(labels) <= MOST_GROUPS or sum(sizes) == len(sizes):
            self.why.say(
                question,
                msg(
                    "{count} with values, in {rows} rows. These cannot usefully be compared.",
                    count=len(labels),
                    rows=sum(sizes),
                ),
            )
            return [description]
        self.why.say(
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
            self.why.say(_ASKED, msg("Whether the spreads differ. The F test needs two normal groups; else Levene's."))
            is_f = is_pair and self.why.are_normal(labels, samples, of_variances=True)
            return [_offer("f-test", **columns, test="f" if is_f else "levene"), normality]
        if self.aim == "shape":
            self.why.say(_ASKED, msg("Whether two groups have the same distribution, or each of more a normal one."))
            return [_offer("ks-two-sample", **columns), normality] if is_pair else [normality, description]
        ranks = _offer("mann-whitney" if is_pair else "kruskal-wallis", **columns)
        means = partial(_offer, "t-test-independent" if is_pair else "anova", **columns)
        if min(sizes) < 2 or not self.why.are_normal(labels, samples):
            return [ranks, means()]
        are_alike = self.why.are_alike(samples)
        return [means() if is_pair else means(equal_variance=are_alike), ranks]

    def _factors(self, value: Column) -> list[Offer]:
        regression, question = self._regression(value), msg("Does every combination of the categories have rows?")
        n_cells = np.prod([float(column.variety) for column in self.labels])
        if len(self.labels) > MOST_FACTORS or n_cells > MOST_CELLS:
            self.why.say(
                question, msg("There are too many combinations to compare, so take each category's own effect.")
            )
            return [regression, self._description()]
        cells = cross_tabulated(self.labels, ~np.isnan(value.numbers))
        anova = _offer("anova-factorial", value=value.name, factors=_names(self.labels))
        if cells.all() and cells.sum() > n_cells:
            self.why.say(
                question,
                msg("Yes, all {count}, so their effects and interactions can be told apart.", count=cells.size),
            )
            return [anova, regression]
        self.why.say(question, msg("No, or too few to estimate interactions, so take each category's own effect."))
        return [regression, self._description()]

    def _counted(self) -> list[Offer]:
        names, weights = _names(self.labels), self.table.column(self.counts).numbers if self.counts else None
        cells = cross_tabulated(self.labels, weights)
        if not (n := cells.sum()):
            self.why.say(_SMALL, msg("No row has all of the values."))
            return [self._description()]
        if len(names) == 1:
            self.why.say(msg("What is it compared with?"), msg("Shares that you expect, which you give in the test."))
            method, columns, expected = "chi-square-fit", {"value": names[0]}, np.full(len(cells), n / len(cells))
        else:
            self.why.say(_ASKED, msg("Whether the shares of one differ between the labels of the other."))
            by_row, by_column = cells.sum(axis=1), cells.sum(axis=0)
            expected = np.outer(by_row[by_row > 0], by_column[by_column > 0]) / n
            method, columns = "chi-square-independence", {"rows": names[0], "columns": names[1]}
        check, p_from = checks.expected_counts(expected, n), "chi-square"
        if check.holds:
            self.why.say(_SMALL, msg("Yes: the least is {least}.", least=check.statistic))
        else:
            p_from = "exact" if set(expected.shape) == {2} else "simulation"
            self.why.say(
                _SMALL, msg("No: the least is {least}, so p will be exact or simulated.", least=check.statistic)
            )
        test = _offer(method, **columns, counts=self.counts, p_from=p_from)
        if self.counts:
            return [test]
        if len(names) == 2 and self.outcome:
            return [test, self._regression(self.outcome)]
        scores = [column for column in self.labels if column.suits(Role.ORDINAL) and column.variety > 2]
        if len(names) == 2 and scores and min(expected.shape) > 1:  # a rating, whose order the chi-square test ignores
            group = next(column for column in self.labels if column is not scores[0])
            ranks = _offer("kruskal-wallis", value=scores[0].name, group=group.name)
            if len(scores) == 2:
                ranks = _offer("correlation", columns=names, kind="spearman")
            if not scores[0].is_ordered:
                return [test, ranks]
            self.why.say(msg("Do the labels have an order?"), msg("Yes. Ranks use it, and the χ² test does not."))
            return [ranks, test]
        return [test, self._description()]

    def _repeated(self) -> list[Offer]:
        names, values = _names(self.numbers), complete(*self.numbers)
        answer = msg("Yes: {count} measurements of each of {rows} subjects.", count=len(names), rows=len(values[0]))
        if self.labels:
            answer = msg("{answer} The categories play no part in this test.", answer=answer)
        self.why.say(_REPEATED, answer)
        if len(values[0]) < 2:
            return [self._description()]
        if len(names) > 2:
            return [_offer("friedman", columns=names), _offer("correlation", columns=names)]
        t_test, ranks = (_offer(method, first=names[0], second=names[1]) for method in ("t-test-paired", "wilcoxon"))
        return (
            [t_test, ranks]
            if self.why.are_normal([" − ".join(names)], [subtract(values[0], values[1])])
            else [ranks, t_test]
        )

    def _correlation(self) -> Offer:
        names = _names(self.numbers)
        samples = checks.pearson_samples(self.numbers)
        doubts = checks.doubts_of_pearson(checks.pearson_checks(names, samples))
        self.why.say(
            msg("Are they free of outliers, and normal enough?"),
            doubts[0] if doubts else msg("Yes, so Pearson's r will do."),
        )
        return _offer("correlation", columns=names, kind="spearman" if doubts else "pearson")

    def _explained(self) -> list[Offer]:
        outcome = self.outcome or min(self.columns[::-1], key=lambda one: (one not in self.numbers, one.variety > 2))
        answer = msg("{name}, from the other columns.", name=outcome.name)
        if self.outcome is None:
            answer = msg("Perhaps {name}. If it is another column, choose that as the Outcome.", name=outcome.name)
        self.why.say(msg("What is to be explained?"), answer)
        kind = counted(
            "A category of {n} label, so model its odds.",
            "A category of {n} labels, so model their odds.",
            outcome.variety,
        )
        self.why.say(
            msg("What kind of outcome is it?"), msg("A number, so model its mean.") if outcome in self.numbers else kind
        )
        other = _offer("correlation", columns=_names(self.numbers)) if len(self.numbers) > 1 else self._description()
        return [self._regression(outcome), other]

    def _regression(self, target: Column) -> Offer:
        if objection := _unexplainable(target, self.columns, target in self.labels):
            self.why.say(msg("Can a regression explain {name}?", name=target.name), objection)
            return self._description()
        features = [column for column in self.columns if column is not target]
        coded = [
            column.name for column in features if column in self.labels and column.is_numeric and column.variety > 2
        ]
        method = "linear-regression" if target in self.numbers else "logistic-regression"
        return _offer(method, target=target.name, features=_names(features), **{"categorical": coded} if coded else {})

    def _description(self) -> Offer:
        return _offer("describe", columns=_names(self.columns))


def _unexplainable(target: Column, columns: Sequence[Column], is_category: bool) -> Message | None:
    if target.is_time or (is_category and target.variety > MOST_GROUPS):
        return msg("No: it holds dates, or over {limit} labels.", limit=MOST_GROUPS)
    is_complete = np.ones(len(target.series), bool)
    for column in (column for column in columns if column.n_missing):
        is_complete &= ~np.isnan(column.numbers) if column.has_numbers else column.codes >= 0
    known = (target.codes if is_category else target.numbers)[is_complete]
    return None if len(known) and np.ptp(known) else msg("No: it does not vary in the rows that have every value.")


def _offer(method: str, **settings: Any) -> Offer:
    return Offer(find(method).title, method, settings)


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]
