import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench import InputError
from workbench.data.formula import evaluate, quoted
from workbench.data.table import Table

TABLE = Table(
    pd.DataFrame(
        {
            "a": [1.0, 4.0, np.nan],
            "body mass (g)": [2, 0, 6],
            "身高": [1.5, 2.5, -0.5],
            "class": pd.Categorical(["x = 1", "y", None]),
            "day": pd.to_datetime(["2020-01-31", "2021-03-01", None]),
        }
    )
)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-a^2 + 1", [0, -15, None]),
        ("a / `body mass (g)`", [0.5, None, None]),
        ("round(身高)", [2, 3, -1]),
        ("ROUND(a / 3, 2)", [0.33, 1.33, None]),
        ("(a - mean(a)) / max(a)", [-0.375, 0.375, None]),
        ("min(a, 2)", [1, 2, None]),
        ("1e3 * 2", [2000] * 3),
        ("1 < a <= 4", [False, True, None]),
        ("a > 1 or 身高 < 0", [False, True, True]),
        ("not missing(a) and class <> 'y'", [True, False, False]),
        ("class = 'x = 1'", [True, False, None]),
        ("class not in ('y', 'z')", [True, False, None]),
        ("if(a > 1, 'big', 'small')", ["small", "big", None]),
        ("if(missing(a), 0, a)", [1, 4, 0]),
        ("upper(class) + '!'", ["X = 1!", "Y!", None]),
        ("contains(class, '=')", [True, False, None]),
        ("day - '2020-01-01'", [30, 425, None]),
        ("month(day) + (day > '2020-06-01')", [1, 4, None]),
        ("9^9^9^9", [None] * 3),
    ],
)
def test_values(formula, expected):
    assert evaluate(formula, TABLE).to_numpy(object, na_value=None).tolist() == expected


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("aa + 1", "no column “aa”. Did you mean “a”"),
        ("sqr(a)", "no function “sqr”. Did you mean “sqrt”"),
        ("class * 1000000000", "“class \\* 1000000000” does not suit"),
        ("a = 'one'", "does not suit"),
        ("a +", "not a formula"),
        ("a.real", "not a formula"),
        ("a[0]", "not a formula"),
        ("__import__('os')", "no function"),
        ("lambda: 1", "not a formula"),
        ("-" * 900 + "a", "not a formula"),
        ("a" * 2000, "up to 1,000 characters"),
    ],
)
def test_anything_else_is_refused(formula, message):
    with pytest.raises(InputError, match=message):
        evaluate(formula, TABLE)


@given(
    st.lists(
        st.sampled_from([*"a()+-*/^,=<'`. 1j", "class", "day", "if", "log", " in ", " not ", "t0", "n9"]), max_size=8
    )
)
def test_any_text_gives_a_column_or_an_input_error(parts):
    try:
        assert len(evaluate("".join(parts), TABLE)) == 3
    except InputError as error:
        assert error.setting == "formula"


@given(st.text(min_size=1).filter(lambda name: "`" not in name))
def test_any_name_can_be_quoted(name):
    assert evaluate(f"{quoted(name)} * 2", Table(pd.DataFrame({name: [3]})))[0] == 6
