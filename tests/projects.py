"""Making kept runs and projects, and comparing what comes back."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd

from workbench.core.messages import Message
from workbench.core.request import Request
from workbench.engine.job import Job
from workbench.workspace.project.file import write_project
from workbench.workspace.runs import kept
from workbench.workspace.session import Project, State


def keep(method, table, edits=(), name="kept", **settings):
    edited = table
    for edit in edits:
        edited = edit.apply(edited)
    job = Job(Request(method, settings), edited, lambda _: None)
    job.run()
    assert job.result, job.error
    return kept(job, name, State(edited, edits=tuple(edits), original=table))


def save(path, *runs):
    last = runs[-1]
    write_project(Project(State(last.table, edits=tuple(last.edits), original=last.original), runs), path)


def assert_alike(got, expected):
    if isinstance(expected, Message | str):
        assert str(got) == str(expected)
    elif isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(got.map(str), expected.map(str), check_column_type=False)
    elif is_dataclass(expected):
        assert type(got) is type(expected)
        for field in fields(expected):
            assert_alike(getattr(got, field.name), getattr(expected, field.name))
    elif isinstance(expected, Mapping):
        assert_alike(list(got.items()), list(expected.items()))
    elif isinstance(expected, list | tuple | pd.Index):
        for pair in zip(got, expected, strict=True):
            assert_alike(*pair)
    else:
        np.testing.assert_equal(got, expected)
