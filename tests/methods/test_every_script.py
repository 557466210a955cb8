"""Every method's exported script gives the same numbers."""

import runpy

import pytest

import workbench
from tests.tables import example_table
from workbench.methods.catalogue import METHODS
from workbench.workspace.script import write_script


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_its_script_repeats_the_run(method, tmp_path):
    table = example_table(method)
    result = workbench.run(method.id, table.frame, **method.example)
    write_script(table, (), result, path := tmp_path / "repeat.py")
    again = runpy.run_path(str(path))["result"]
    assert again.values == result.values and again.settings == result.settings
    assert list(tmp_path.iterdir()) == [path]
