"""Every method, listed without importing any, so that the window can show them at once."""

from importlib import import_module

from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.methods.entry import Method

PACKAGES = [
    "description",
    "hypothesis",
    "regression",
    "descent",
    "classification",
    "neighbours",
    "networks",
    "deep",
    "ensembles",
    "tuning",
    "augmentation",
    "clustering",
    "mixtures",
    "components",
    "sequences",
    "topics",
    "sampling",
    "graphs",
]
METHODS: dict[str, Method] = {
    method.id: method
    for package in PACKAGES
    for method in import_module(f"workbench.methods.{package}.listing").LISTING
}


def find(method: str) -> Method:
    if method not in METHODS:
        raise InputError(
            msg("There is no method “{name}”. {remedy}", name=method, remedy=suggestion(str(method), METHODS))
        )
    return METHODS[method]
