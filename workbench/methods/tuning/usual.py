"""Which settings of each model are worth varying, and over what."""

from collections.abc import Mapping
from math import comb, log2, log10
from typing import Any

import numpy as np

from workbench.core.controls import Choice, Slider, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.evaluation.problem import Problem
from workbench.methods.tuning.knobs import SHARED, Knob

SEARCHED = {
    "linear-regression": ["interactions"],
    "polynomial-regression": ["degree"],
    "stepwise": ["criterion", "direction"],
    "ridge": ["alpha"],
    "lasso": ["alpha"],
    "elastic-net": ["alpha", "l1_ratio"],
    "gradient-descent": ["learning_rate"],
    "decision-tree": ["max_depth", "min_samples_leaf"],
    "logistic-regression": ["C", "penalty"],
    "max-entropy": ["C"],
    "perceptron": ["max_iter", "average"],
    "bayes-decision": ["prior_rows", "covariance"],
    "naive-bayes": ["alpha", "n_bins", "distribution"],
    "svm": ["degree", "gamma", "C"],
    "knn": ["n_neighbors", "weights"],
    "neural-network": ["hidden_layer_sizes", "alpha"],
    "cnn": ["dropout"],
    "rnn": ["units"],
    "bagging": ["max_samples"],
    "random-forest": ["min_samples_leaf", "max_features"],
    "easy-ensemble": [],
    "adaboost": ["n_estimators", "max_depth"],
    "gradient-boosting": ["learning_rate", "max_leaf_nodes"],
    "voting": [],
    "stacking": [],
}
"""The first that has an effect is the most telling. An ensemble adds that of each model inside it."""
NEED_SWITCHING_ON = {
    "logistic-regression": "C",
    "max-entropy": "C",
    "bayes-decision": "prior_rows",
    "stepwise": "p_enter",
}
"""The telling setting, where it has no effect at the model's defaults."""
VALUES: dict[str, list[Any]] = {
    "logistic-regression penalty": ["l2", "l1"],
    "elastic-net l1_ratio": [0.1, 0.5, 0.9],
    "gradient-descent learning_rate": ["0.0001..1"],
    "bayes-decision covariance": ["full", "shared", "diagonal"],
    "naive-bayes distribution": ["gaussian", "categorical"],
    "naive-bayes alpha": ["0.01..100"],
    "perceptron max_iter": ["1..100"],
    "svm degree": ["1..5"],
    "neural-network alpha": [0.0001, 0.01, 1],
    "cnn dropout": [0, 0.25, 0.5, 0.7],
    "cnn filters": [8, 16, 32],
    "rnn units": [8, 16, 32, 64],
    "rnn max_length": [8, 32, 128],
    "adaboost n_estimators": ["1..200"],
    "adaboost max_depth": [1, 2, 4],
    "gradient-boosting learning_rate": ["0.01..1"],
    "gradient-boosting max_leaf_nodes": [4, 12, 31],
    "max_samples": ["0.2..1"],
    "threshold": ["0.05..0.95:19"],
    "hidden_layer_sizes": ["2..128"],
    "max_iter": ["1..1000"],
    "n_iter_no_change": ["1..50"],
    "batch_size": ["8..512"],
    "tol": ["1e-06..0.1"],
    "decay": [0.9, 0.99, 0.999],
}
"""By method and setting, or by setting alone. Otherwise a slider's range, or every option."""
MOST_TERMS, HIGHEST_DEGREE, MOST_INNER = 300, 12, 3


def searched(known: Mapping[str, Knob], problem: Problem, prefix: str = "") -> list[str]:
    own = {knob.setting.name: knob for knob in known.values() if knob.prefix == prefix}
    method = next(iter(own.values())).method
    sliders = [name for name, knob in own.items() if isinstance(knob.setting.control, Slider) and name not in SHARED]
    names = [name for name in SEARCHED.get(method, sliders[:2]) if name in own]
    if method == "naive-bayes" and (own["distribution"].value == "multinomial" or _has_no_numbers(problem)):
        names = ["alpha"]
    found = [
        prefix + name
        for name in names
        if own[name].is_live or name == NEED_SWITCHING_ON.get(method) or set(own[name].setting.control.when) <= {*names}
    ]
    inner = dict.fromkeys(knob.prefix for knob in known.values() if _is_just_inside(knob.prefix, prefix))
    return [telling(known, problem, place) for place in list(inner)[:MOST_INNER]] + found


def telling(known: Mapping[str, Knob], problem: Problem, prefix: str = "") -> str:
    """The setting that best shows the way from too simple to too flexible."""
    method, names = (
        next(knob.method for knob in known.values() if knob.prefix == prefix),
        searched(known, problem, prefix),
    )
    if method == "naive-bayes" and len(names) > 1:
        return prefix + "n_bins"
    if method in NEED_SWITCHING_ON:
        return prefix + NEED_SWITCHING_ON[method]
    return names[0] if names else next(name for name, knob in known.items() if knob.prefix == prefix)


def usual_values(knob: Knob, problem: Problem) -> list[Any]:
    name, control = knob.setting.name, knob.setting.control
    if values := _fitted_to_data(knob, problem) or VALUES.get(f"{knob.method} {name}") or VALUES.get(name):
        return values
    match control:
        case Slider():
            return [f"{control.low}..{control.high}"]
        case Choice():
            return [option for option in control.options if option != "auto"]
        case Toggle():
            return [False, True]
    raise InputError(msg("There are no usual values for {name}. Type the ones to try.", name=knob.name))


def _fitted_to_data(knob: Knob, problem: Problem) -> list[Any] | None:
    """Ranges that depend on the table's size, or on the target's order of magnitude."""
    n_rows, n_features = problem.X.shape
    unit = 0 if problem.n_classes else round(log10(np.abs(problem.y - problem.y.mean()).mean() or 1))
    match knob.method, knob.setting.name:
        case "svm", "C":
            return _decades(unit - 2, unit + (1 if knob.values["kernel"] == "linear" else 2))
        case "svm", "gamma":
            return _decades(-2 - (width := round(log10(n_features))), 2 - width)
        case "svm", "epsilon":
            return _decades(unit - 3, unit)
        case "lasso" | "elastic-net", "alpha":
            return _decades(unit - 4, unit + 1)
        case "ridge", "alpha":
            return _decades((size := round(log10(n_rows))) - 6, size + 2)
        case "stepwise", "p_enter" if knob.values["p_remove"] > 0.001:
            return [f"0.001..{knob.values['p_remove']}"]
        case "knn", "n_neighbors":
            return [f"1..{min(max(n_rows // 3, 2), 100)}"]
        case "decision-tree" | "random-forest", "max_depth":
            return [f"1..{min(round(1.5 * log2(n_rows)), 20)}"]
        case _, "min_samples_leaf":
            return [f"1..{min(max(n_rows // 10, 2), 200)}"]
        case _, "max_features":
            return [f"1..{n_features}"] if n_features > 1 else [1]
        case method, "degree" if method != "svm":
            most = min(MOST_TERMS, n_rows // 2)
            degrees = [one for one in range(HIGHEST_DEGREE + 1) if comb(n_features + one, one) <= most]
            return [f"1..{max(*degrees, 2)}"]
    return None


def _decades(low: int, high: int) -> list[str]:
    return [f"1e{low}..1e{high}"]


def _has_no_numbers(problem: Problem) -> bool:
    return all(feature.levels for feature in problem.whole_columns)


def _is_just_inside(inner: str, outer: str) -> bool:
    steps = inner.removeprefix(outer).split(".")[:-1]
    return inner.startswith(outer) and len([step for step in steps if not step.isdigit()]) == 1
