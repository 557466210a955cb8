"""The one description of a run, shared by the window, the command line and scripts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Request:
    """A method's id and the settings given for it, as plain values. Whatever is left out takes its default."""

    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)
