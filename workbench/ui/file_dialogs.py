"""Asking which file to open, and where to save one."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QLocale, QSettings, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QStyledItemDelegate, QTreeView, QWidget

from workbench.core.messages import Text, tr

TABLE_FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
TYPE_COLUMN = 2


def ask_which(parent: QWidget, title: Text, kind: Text, suffixes: Sequence[str]) -> Path | None:
    kinds = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;" + tr("All files") + " (*)"
    _label_soon(parent)
    name, _ = QFileDialog.getOpenFileName(parent, str(title), str(_folder()), kinds)
    return _remembered(Path(name)) if name else None


def ask_which_folder(parent: QWidget, title: Text) -> Path | None:
    _label_soon(parent)
    name = QFileDialog.getExistingDirectory(parent, str(title), str(_folder()))
    return _remembered(Path(name)) if name else None


def ask_for_new_folder(parent: QWidget, title: Text, usual: str) -> Path | None:
    """Only its name: it is not made."""
    options = QFileDialog.Option.DontConfirmOverwrite
    _label_soon(parent)
    name, _ = QFileDialog.getSaveFileName(parent, str(title), str(_folder() / usual), options=options)
    return _remembered(Path(name)) if name else None


def ask_where(
    parent: QWidget, title: Text, usual: str | Path, formats: Mapping[str, Text], then: Callable[[Path], object]
) -> QFileDialog:
    """`formats` are named by their suffixes, and the path that `then` gets ends in one of them."""
    suffixes = {f"{name} (*.{suffix})": suffix for suffix, name in formats.items()}
    dialog = QFileDialog(parent, str(title), str(_folder() / usual), ";;".join(suffixes))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _label_soon(parent)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(formats)))

    def chosen(name: str) -> None:
        # The dialog adds no suffix to a name such as "v1.2", and has not asked about replacing the longer one.
        path = Path(name)
        while path.suffix[1:].lower() not in formats or (path != Path(name) and path.exists()):
            path = Path(f"{path}.{dialog.defaultSuffix()}")
        then(_remembered(path))

    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
    dialog.fileSelected.connect(chosen)
    dialog.open()
    return dialog


def dropped_file(event: QDropEvent) -> Path | None:
    return next((Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()), None)


class _TypeNames(QStyledItemDelegate):
    def displayText(self, name: str, locale: QLocale | QLocale.Language) -> str:
        return tr("Folder") if name == "Folder" else name


def _label_soon(parent: QWidget) -> None:
    """Once the dialog is open. Qt's catalogues have these texts only in older forms, so it leaves them in English."""

    def label() -> None:
        for dialog in parent.findChildren(QFileDialog):
            dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
            dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))
            for files in dialog.findChildren(QTreeView):
                files.setItemDelegateForColumn(TYPE_COLUMN, _TypeNames(files))

    QTimer.singleShot(0, parent, label)


def _folder() -> Path:
    return Path(str(QSettings().value("folder", "")))


def _remembered(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path
