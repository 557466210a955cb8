import numpy as np
import pandas as pd

from tests.tables import SHELF
from workbench.core.controls import Role
from workbench.data.table import Table


def facts(column):
    roles = [column.suits(role) for role in Role]
    return column.kind, column.n_missing, column.variety, column.labels, column.is_ordered, column.series.dtype, roles


def test_a_column_is_the_same_in_a_wide_table_as_in_a_narrow_one():
    narrow = SHELF["infinities"].assign(gaps=[np.nan, 1.5] * 20, count=np.arange(40) % 3, row_id=np.arange(40) * 7)
    narrow = narrow.assign(truth=narrow["count"] > 0, small=np.float32(0.1), coded=narrow["count"])
    narrow.insert(0, "n", np.arange(40))
    wide = narrow.join(pd.DataFrame(np.random.default_rng(0).normal(size=(40, 100))))
    narrow.attrs = wide.attrs = {"kinds": {"coded": "category"}}
    columns = Table(wide).columns
    for column in Table(narrow):
        assert facts(columns[column.name]) == facts(column)
        np.testing.assert_array_equal(columns[column.name].numbers, column.numbers)
