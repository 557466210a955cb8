"""The one description of a run, shared by the window, the command line and scripts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.core.messages import Message


@dataclass(frozen=True)
class Request:
    """A method's id and the settings given for it, as plain values. Whatever is left out takes its default."""

    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)


class Offer(NamedTuple):
    """A run that suits the data better, or follows on. The window shows it as a button."""

    label: Message
    method: str
    settings: Mapping[str, Any]
