"""What is known of a method before its code is imported."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.core.messages import Message, msg

if TYPE_CHECKING:
    from workbench.methods.analysis import Analysis

CLASSES, NUMBERS = ("classification",), ("regression",)
NO_DATA = ""
"""The sample of a method that needs none."""


class Family(Enum):
    HYPOTHESIS = msg("Describe and test")
    REGRESSION = msg("Regression")
    CLASSIFICATION = msg("Classification")
    ENSEMBLES = msg("Ensembles")
    TUNING = msg("Evaluate and tune")
    CLUSTERING = msg("Clusters, components")
    SEQUENCES = msg("Sequences")
    TOPICS = msg("Text and topics")
    SAMPLING = msg("Sampling")
    GRAPHS = msg("Graphs")


@dataclass(frozen=True)
class Method:
    id: str
    title: Message
    chinese: str
    family: Family
    location: str
    """`package.module.Class`, within `workbench.methods`."""
    summary: Message
    sample: str
    example: dict[str, Any] = field(default_factory=dict, hash=False)
    """Settings that show the method well on its sample."""
    aliases: str = ""
    tasks: tuple[str, ...] = ()
    """What it predicts, if it is a supervised model."""
    always_refits: bool = False
    """Its first step is quick and is what sliders are moved for, however long the rest takes."""
    extra: str = ""
    """The optional part of the installation that it needs in order to run."""

    @property
    def is_model(self) -> bool:
        return bool(self.tasks)

    @property
    def needs_data(self) -> bool:
        return self.sample != NO_DATA

    @property
    def is_loaded(self) -> bool:
        return hasattr(sys.modules.get(self._place[0]), self._place[1])

    def load(self) -> type[Analysis]:
        return getattr(import_module(self._place[0]), self._place[1])

    @property
    def _place(self) -> list[str]:
        return f"workbench.methods.{self.location}".rsplit(".", 1)

    def is_named(self, query: str) -> bool:
        """Whether its id or its title begins so."""
        names = self.id, str(self.title), self.title.template, self.chinese
        return any(name.casefold().startswith(query.casefold().strip()) for name in names)

    def matches(self, query: str) -> bool:
        known = f"{self.id} {self.title} {self.title.template} {self.chinese} {self.aliases}".casefold()
        return all(word in known for word in query.casefold().split())
