"""The error for input that the user can put right."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from workbench.core.messages import Message, Text, msg
from workbench.core.request import Offer

logger = logging.getLogger(__name__)


class InputError(ValueError):
    """Bad input. The text names the cause and the remedy; `setting` is the setting at fault, if one is."""

    def __init__(self, message: Message, setting: str | None = None, offer: Offer | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.setting = setting
        self.offer = offer

    def calling_it(self, label: Text) -> Message:
        """The message, with the setting's label in place of its name."""
        return replace(self.message, arguments={**self.message.arguments, "setting": label})


def suggestion(given: str, known: Iterable[str]) -> Message:
    """The remedy for a name that does not exist."""
    names = {name.casefold(): name for name in known}
    if close := get_close_matches(given.casefold(), names, n=1):
        return msg("Did you mean “{name}”?", name=names[close[0]])
    return msg("Choose from: {names}.", names=list(names.values()))


def require_memory(n_bytes: float, remedy: Message) -> None:
    """Refuse a job before it starts if it cannot fit."""
    if n_bytes < 100e6:
        return
    import psutil

    free = psutil.virtual_memory().available
    if n_bytes > free:
        raise InputError(
            msg(
                "This needs about {needed:,.1f} GB of memory, and {free:,.1f} GB is free. {remedy}",
                needed=n_bytes / 1e9,
                free=free / 1e9,
                remedy=remedy,
            )
        )


def explained(error: Exception) -> InputError:
    """Whatever went wrong, as something to show. It keeps no traceback, which would keep the fit's memory."""
    if isinstance(error, InputError):
        return InputError(error.message, error.setting, error.offer)
    if isinstance(error, MemoryError):
        return InputError(msg("The computer ran out of memory. Try fewer rows or columns."))
    logger.error("Unexpected failure", exc_info=error)
    return InputError(
        msg(
            "This failed unexpectedly ({kind}: {text}). Your data is unchanged.",
            kind=type(error).__name__,
            text=str(error),
        )
    )
