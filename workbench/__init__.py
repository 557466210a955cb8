"""StatLearn Workbench: open a table, pick a method, watch it fit."""

from workbench.api import export_augmented, load, open_project, run, sample, use_language
from workbench.core.errors import InputError
from workbench.core.result import Result
from workbench.core.scheduler import use_scheduler

__all__ = [
    "InputError",
    "Result",
    "export_augmented",
    "load",
    "open_project",
    "run",
    "sample",
    "use_language",
    "use_scheduler",
]
