"""The linear models through `workbench.run`, against statsmodels and scikit-learn doing the same work."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import linear_model
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import workbench
from benchmarks.fits import AS_GIVEN, model, ratio
from benchmarks.tables import numbers, timed


def inference(table: pd.DataFrame) -> None:
    X, y = table.drop(columns="target").to_numpy(), table["target"].to_numpy()
    shape = f"{len(X):,} × {X.shape[1]}"
    ours, _ = timed(lambda: workbench.run("linear-regression", table, **AS_GIVEN).tables)
    theirs, _ = timed(lambda: sm.OLS(y, sm.add_constant(X)).fit().summary())
    ratio(f"Linear regression, all tables; statsmodels, {shape}", ours, theirs, None)
    ours, _ = timed(lambda: workbench.run("linear-regression", table, target="target"))
    theirs, _ = timed(lambda: cross_validate((peer := linear_model.LinearRegression()), X, y) and peer.fit(X, y))
    ratio(f"Linear regression and its 5 folds, {shape}", ours, theirs, None)


def main() -> None:
    for rows, columns in (300, 8), (50_000, 20), (1_000_000, 20), (10_000, 500):
        inference(numbers(rows, columns))
    for table in numbers(375, 8), numbers(62_500), numbers(1_250_000), numbers(12_500, 500), numbers(250, 5000):
        model("Ridge", table, "ridge", {"alpha": 10}, linear_model.Ridge(10))
        model("Ridge, α chosen", table, "ridge", {}, linear_model.RidgeCV(np.geomspace(0.01, 1e7, 100)))
        model("Lasso", table, "lasso", {"alpha": 0.02}, linear_model.Lasso(0.02))
        model("Lasso, α chosen", table, "lasso", {}, linear_model.LassoCV(n_jobs=-1))
        peer = linear_model.ElasticNetCV(l1_ratio=[0.1, 0.3, 0.5, 0.7, 0.9], n_jobs=-1)
        model("Elastic net, both chosen", table, "elastic-net", {}, peer)
    for table in numbers(375, 5), numbers(250_000, 5):
        peer = make_pipeline(PolynomialFeatures(3), linear_model.LinearRegression())
        model("Polynomial of degree 3", table, "polynomial-regression", {"degree": 3}, peer)
    plain = linear_model.LinearRegression()
    every_row = [(np.arange(50_000),) * 2]
    forward = SequentialFeatureSelector(plain, tol=4e-5, cv=every_row)
    model("Forward selection", numbers(62_500), "stepwise", {"direction": "forward"}, make_pipeline(forward, plain))
