"""Cancellation. Long work calls `checkpoint` about every 50 ms; outside a background task that does nothing."""

from contextvars import ContextVar
from threading import Event


class Cancelled(BaseException):
    """Not an `Exception`, so that no library mistakes it for a failed fit and carries on."""


current_cancel: ContextVar[Event | None] = ContextVar("current_cancel", default=None)


def checkpoint(wait: float = 0) -> None:
    """Raise `Cancelled` if this task is cancelled now or within `wait` seconds."""
    cancel = current_cancel.get()
    if cancel is not None and (cancel.wait(wait) if wait else cancel.is_set()):
        raise Cancelled
