"""StatLearn Workbench: open a table, pick a method, watch it fit."""

from workbench.api import load, run
from workbench.core.errors import InputError
from workbench.core.result import Result

__all__ = ["InputError", "Result", "load", "run"]
