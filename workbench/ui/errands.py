"""Loading, saving and large edits: one at a time, in the background, with progress and any error."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.core.errors import InputError
from workbench.core.messages import Message
from workbench.data.source import Source
from workbench.ui.background import Background


@dataclass
class Loading:
    text: Message
    must_finish: bool
    brings_data: bool = False
    """The user's own, for which a method that is chosen meanwhile is meant."""
    progress: float = 0.0

    def report(self, progress: float) -> None:
        self.progress = progress


class Errands(QObject):
    changed = Signal()
    """Anything that the window shows."""

    def __init__(self, parent: QObject, thread: str = "files") -> None:
        super().__init__(parent)
        self.loading: Loading | None = None
        self.error: InputError | None = None
        self.unopened: tuple[Source, Mapping[str, Any], InputError] | None = None
        """The last source that failed to open, its options and its error."""
        self._waiting: deque[Callable[[], object]] = deque()
        self._loader = Background(self, thread)

    @property
    def is_tied_up(self) -> bool:
        """Whether work that must finish is under way."""
        return self.loading is not None and self.loading.must_finish

    def show_error(self, error: InputError | None) -> None:
        self.error = error
        self.announce()

    def dismiss_error(self) -> None:
        self.show_error(None)

    def when_free(self, action: Callable[[], object]) -> None:
        """Now, or after the work that must finish. If that fails or is cancelled, what relied on it is dropped."""
        self._waiting.append(action) if self.is_tied_up else action()

    def in_background(
        self, text: Message, work: Callable[[Loading], Any], then: Callable[[Any], None], must_finish: bool = False
    ) -> None:
        """With progress and Cancel. It replaces any such work that is under way, unless that must finish."""
        self.when_free(partial(self._load, Loading(text, must_finish), work, then))

    def announce(self) -> None:
        self.changed.emit()

    def close(self) -> None:
        self._drop_errands()
        self._loader.close()

    def _drop_errands(self) -> None:
        self._loader.cancel()
        self._waiting.clear()
        self.loading = None

    def _load(self, loading: Loading, work: Callable[[Loading], Any], then: Callable[[Any], None]) -> None:
        self.loading = loading
        self.error = self.unopened = None
        self._loader.ask(partial(work, loading), partial(self._finish, then))
        self.announce()

    def _finish(self, then: Callable[[Any], None], outcome: Any) -> None:
        self.loading = None
        if isinstance(outcome, InputError):
            self.error = outcome
            self._waiting.clear()
        else:
            then(outcome)
        while self._waiting and not self.is_tied_up:
            self._waiting.popleft()()
        self.announce()
