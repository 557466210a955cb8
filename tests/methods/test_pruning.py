from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import workbench
from tests.tables import FEATURES, ordinary
from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree.estimators import DecisionTree
from workbench.algorithms.tree.pruning import keeping

NUMBERS = ["a", "b", "c"]


def tree(table, **settings):
    return workbench.run("decision-tree", table, **{"validation": "none", "min_samples_leaf": 1} | settings)


@pytest.mark.parametrize("share", [0.003, 0.01, 0.05])
@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ({"target": "kind"}, DecisionTreeClassifier()),
        ({"target": "kind", "algorithm": "id3"}, DecisionTreeClassifier(criterion="entropy")),
        ({"target": "amount"}, DecisionTreeRegressor()),
    ],
)
def test_cost_complexity_matches_scikit_learn(settings, peer, share):
    table, alpha = ordinary(600), share * (10 if settings["target"] == "amount" else 1)
    result = tree(table, features=NUMBERS, pruning="cost-complexity", ccp_alpha=alpha, min_samples_leaf=10, **settings)
    peer.set_params(ccp_alpha=alpha, min_samples_leaf=10, random_state=0).fit(table[NUMBERS], table[settings["target"]])
    assert result.values["leaves"] == peer.get_n_leaves() < result.values["grown_leaves"]
    assert list(result.predict(table).prediction) == pytest.approx(list(peer.predict(table[NUMBERS])))


@pytest.mark.parametrize("seed", range(5))
def test_reduced_error_finds_the_smallest_of_the_best_subtrees(seed):
    table = ordinary(160, seed)
    examples = Examples(table[NUMBERS].to_numpy(), (table.label == "yes").to_numpy(int), np.ones(160), 2)
    estimator = DecisionTree(pruning="reduced-error", max_leaf_nodes=9)
    pruned, judging = estimator.drain(examples), estimator.divide(examples)[1]
    grown = pruned.path.grown

    def merit(one):
        return np.sum(one.predict(judging.X).values != judging.y), one.n_leaves

    def subtree(kept):
        splits = np.zeros(grown.n_nodes, bool)
        splits[grown.is_split] = kept
        return keeping(grown, splits)

    assert merit(pruned.tree) == min(merit(subtree(kept)) for kept in product([False, True], repeat=8))


def test_pessimistic_pruning_follows_the_example_in_quinlans_book():
    """Leaves of 6, 9 and 1 rows expect 3.273 errors, and one leaf of 16 with a mistake about 2.5."""
    votes = pd.DataFrame({"education": ["n"] * 6 + ["y"] * 9 + ["u"], "party": ["d"] * 15 + ["r"]})
    result = tree(votes, target="party", algorithm="c4.5", pruning="pessimistic")
    as_leaf = 16 * stats.beta.ppf(0.75, 2, 15)
    assert (result.values["grown_leaves"], result.values["leaves"]) == (3, 1)
    assert 2 * result.tables["pruning_path"].strength[1] == pytest.approx(as_leaf - 3.273, abs=1e-3)


def test_a_split_is_tested_as_scipy_tests_it(table):
    settings = {"features": ["colour"], "algorithm": "id3", "pruning": "chi-square"}
    chi = stats.chi2_contingency(pd.crosstab(table.colour, table.kind)).pvalue
    f = stats.f_oneway(*(part for _, part in table.groupby("colour").amount)).pvalue
    for target, p in ("kind", chi), ("amount", f):
        kept, cut = (tree(table, target=target, significance=level, **settings) for level in (1.01 * p, 0.99 * p))
        assert (kept.values["leaves"], cut.values["leaves"]) == (3, 1)


def test_a_weak_split_stays_for_the_strong_ones_below_it():
    xor = pd.DataFrame(list(product("ab", "cd")) * 20, columns=["p", "q"]).eval("y = (p == 'a') != (q == 'c')")
    for pruning in "chi-square", "pessimistic", "reduced-error", "cost-complexity":
        assert tree(xor, target="y", pruning=pruning).values["leaves"] == 4


@pytest.mark.parametrize("pruning", ["reduced-error", "cost-complexity", "chi-square", "pessimistic"])
def test_pruning_helps_and_every_size_on_the_path_can_be_chosen(pruning):
    table = ordinary(2000)
    settings = {"target": "label", "features": FEATURES, "validation": "holdout"}
    settings |= {"significance": 0.001} if pruning == "chi-square" else {}
    result = tree(table, pruning=pruning, **settings)
    assert result.values["test_accuracy"] > tree(table, **settings).values["test_accuracy"]
    path = result.tables["pruning_path"].set_index("leaves")
    for leaves in 1, 7, 40:
        values = tree(table, pruning=pruning, pruned_leaves=leaves, **settings).values
        assert values["leaves"] == leaves and 1 - values["test_accuracy"] == pytest.approx(path.test_error[leaves])


def test_each_step_names_the_leaf_that_it_made(table):
    examples = Examples(table[NUMBERS].to_numpy(), table.amount.to_numpy(), np.ones(len(table)), 0)
    steps = [one for one in DecisionTree(pruning="chi-square", pruned_leaves=1).steps(examples) if hasattr(one, "path")]
    for step in steps:
        before, after = step.path.grown.nodes[step.path.order[step.place - 1]], step.tree.nodes[step.newest_leaf]
        assert before[["start", "end"]] == after[["start", "end"]] and not step.tree.is_split[step.newest_leaf]
    assert steps[-1].tree.n_leaves == 1 and steps[-2].tree.n_leaves == 2


def test_rules_are_text(table):
    rules = tree(table.assign(label=table.a > 50), target="label", features=["a"]).tables["rules"]
    assert sorted(rule[:3] for rule in rules.rule) == ["a >", "a ≤"] and rules.rows.sum() == len(table)
