"""A sentence must be true as it is rounded, and say what changes its meaning."""

import pandas as pd
import pytest

import workbench


def test_close_numbers_get_the_digits_that_tell_them_apart():
    table = pd.DataFrame({"v": [1000.1, 1000.2, 1000.15, 1000.3]})
    assert "(1000.2) is significantly lower than 1000.45" in str(
        workbench.run("t-test-one-sample", table, mu=1000.45).sentence
    )


@pytest.mark.parametrize("method", ["t-test-independent", "mann-whitney", "f-test"])
def test_a_one_tailed_test_says_so(table, method):
    assert "one-tailed" in workbench.run(method, table, alternative="less").values["apa"]
    assert "one-tailed" not in workbench.run(method, table).values["apa"]


def test_a_label_that_never_occurs_can_be_counted():
    table = pd.DataFrame({"face": pd.Categorical(list("xy") * 5, list("xyz"))})
    (offer,) = workbench.run("chi-square-fit", table).offers
    values = workbench.run(offer.method, table, **offer.settings).values
    assert (values["statistic"], values["df"]) == pytest.approx((5, 2))  # R: chisq.test(c(5, 5, 0))
