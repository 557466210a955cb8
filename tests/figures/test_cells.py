import numpy as np
import pandas as pd
import pytest

from workbench.figures.cells import cell_text, format_for


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.5, -12.25, np.nan, np.inf], ["0.500", "-12.250", "–", "∞"]),
        ([0.6617, 0.001466, 0], ["0.6617", "0.0015", "0.0000"]),
        ([1333279.2, 151.4], ["1,333,279", "151"]),
        ([2740.1, 8.5], ["2740.10", "8.50"]),
        ([0.5087, 2913.4], ["0.5087", "2913"]),
        ([3.0, 40.0], ["3", "40"]),
        ([1e-9, 2.5, 1e100], ["1e-09", "2.5", "1e+100"]),
        ([1, 1, 5.347e-6], ["1.000", "1.000", "5.3e-06"]),
        ([1, 0.95, 1.662e-5, 0.00072], ["1.000", "0.950", "1.7e-05", "0.00072"]),
        ([0.002, 1.662e-5], ["0.002000", "0.000017"]),
        ([-2.5e-5, *[1.5] * 50], ["-2.5e-05", *["1.500"] * 50]),
    ],
)
def test_a_column_shares_its_decimals_and_only_zero_is_written_as_zero(values, texts):
    written = format_for(pd.Series(values))
    assert [cell_text(float(value), written) for value in values] == texts
