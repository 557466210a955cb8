import gc

import numpy as np
import pandas as pd

from tests.tables import SHELF
from workbench.core.controls import Role
from workbench.data.files import open_table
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


def test_a_wide_file_leaves_the_garbage_collector_little_to_go_through(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).integers(3, size=(30, 1000)) * np.tile([1, 0.5], 500)).add_prefix("g")
    frame.to_csv(path := tmp_path / "genes.csv", index=False)
    open_table(path).profiled()
    gc.collect()
    before = len(gc.get_objects())
    table = open_table(path).profiled()
    gc.collect()
    assert len(gc.get_objects()) - before < 8 * 1000  # a Series for each would be over 15
    pd.testing.assert_frame_equal(table.frame, frame, check_dtype=False)
