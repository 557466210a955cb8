"""Editors for a model, or a list of models, each with a form for its own settings."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from workbench.core.controls import ModelChoice
from workbench.core.messages import Text, msg, tr
from workbench.methods.catalogue import METHODS
from workbench.ui.chores import Chore
from workbench.ui.fields import ComboBox
from workbench.ui.form.editors import Context, Editor
from workbench.ui.theme import SMALL
from workbench.ui.widgets import IconButton, clear, column, label, row
from workbench.workspace.session import described

if TYPE_CHECKING:
    from workbench.core.settings import Setting
    from workbench.ui.form.form import Form

Model = dict[str, Any]


class ModelCard(QFrame):
    """One model: its method, and under that its own settings, which are built when first unfolded."""

    edited = Signal(object, bool)

    def __init__(self, name: Text, form: type[Form], is_open: bool, *buttons: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self._make_form, self._holder, self.is_open = form, column(), is_open
        self.box = ComboBox(name, self._choose)
        self.fold = IconButton("sliders", msg("Its settings"), self._toggle)
        self.form: Form | None = None
        self._model: Model = {}
        self.setLayout(column(row(self.box, self.fold, *buttons, gap=0), self._holder, gap=0, margin=SMALL))

    def show_model(self, model: Model | None, options: dict[Any, Text], context: Context) -> None:
        model = model or {"method": None}
        if (method := model["method"]) != self._model.get("method"):
            clear(self._holder)
            self.form = None
        self._model, self._context = model, context
        self.box.show_options(options if method in options else options | {method: METHODS[method].title}, method)
        self.fold.setVisible(method is not None)
        self._show_form()

    def _show_form(self) -> None:
        if self.form is None and self.is_open and self._model["method"]:
            from workbench.methods.supervised.settings import SupervisedSettings

            settings = described(self._model["method"])
            own = {name: one for name, one in settings.items() if name not in SupervisedSettings.model_fields}
            self.form = self._make_form(own, has_sections=False)
            self.form.edited.connect(self._edit)
            self._holder.addWidget(self.form)
        if self.form is not None:
            self.form.setVisible(self.is_open)
            # Its defaults hide any setting of the same name outside it.
            defaults = {name: one.default for name, one in self.form.settings.items()}
            values = {**self._context.values, **defaults, **self._model}
            self.form.show_values(self._context._replace(values=values, found={}), None)

    def _toggle(self) -> None:
        self.is_open = not self.is_open
        self._show_form()

    def _choose(self, method: str | None) -> None:
        if method != self._model["method"]:
            self.edited.emit(method and {"method": method}, False)

    def _edit(self, name: str, value: Any, continues: bool) -> None:
        self.edited.emit(self._model | {name: value}, continues)


class ModelsEditor(Editor):
    control: ModelChoice

    def __init__(self, setting: Setting, form: type[Form]) -> None:
        self._form = form
        super().__init__(setting)

    def options(self, context: Context) -> dict[Any, Text]:
        """Those that suit the task. After an error the task is not known, as the target may have changed."""
        task = "auto" if context.is_wrong else context.values.get("task", "auto")
        return {one.id: one.title for one in METHODS.values() if one.is_model and task in ("auto", *one.tasks)}

    def or_usual(self, value: Any, context: Context) -> Any:
        task = "regression" if context.values.get("task") == "regression" else "classification"
        return self.control.usual.get(task) if value is None else value


class ModelEditor(ModelsEditor):
    def build(self) -> QLayout:
        self.card = ModelCard(self.control.label, self._form, True)
        self.card.edited.connect(self.edited)
        return column(label(self.control.label), self.card, gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        blank: dict[Any, Text] = {None: self.control.blank} if self.control.blank else {}
        self.card.show_model(_as_model(self.or_usual(value, context)), blank | self.options(context), context)


class MembersEditor(ModelsEditor):
    def build(self) -> QLayout:
        self.cards: list[ModelCard] = []
        self.removers: list[IconButton] = []
        self._members: list[Model | None] = []
        self._holder, self._building = column(gap=SMALL), Chore(self, self._add_card)
        self.adder = ComboBox(msg("Add a model"), lambda method: self.emit_value([*self._members, _as_model(method)]))
        self.adder.setPlaceholderText(tr("Add a model…"))
        return column(label(self.control.label), self._holder, self.adder, gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        value, self._context = self.or_usual(value, context), context
        self._members = [_as_model(one) for one in (value if isinstance(value, list) else [value])]
        self._show_cards()

    def _show_cards(self) -> None:
        options = self.options(self._context)
        for place, (card, remover) in enumerate(zip(self.cards, self.removers, strict=True)):
            card.setVisible(place < len(self._members))
            remover.setEnabled(len(self._members) > 1)
            if place < len(self._members):
                card.show_model(self._members[place], options, self._context)
        self.adder.show_options(options, None)
        if len(self.cards) < len(self._members):
            self._building.ask()

    def _add_card(self) -> None:
        remove = partial(self._remove, place := len(self.cards))
        self.removers.append(IconButton("close", msg("Remove model {number}", number=place + 1), remove))
        self.cards.append(ModelCard(msg("Model {number}", number=place + 1), self._form, False, self.removers[-1]))
        self.cards[-1].edited.connect(partial(self._replace, place))
        self._holder.addWidget(self.cards[-1])
        self._show_cards()

    def _replace(self, place: int, model: Model, continues: bool) -> None:
        self.edited.emit([*self._members[:place], model, *self._members[place + 1 :]], continues)

    def _remove(self, place: int) -> None:
        for card, below in zip(self.cards[place:], self.cards[place + 1 :], strict=False):
            card.is_open = below.is_open
        self.cards[-1].is_open = False
        self.emit_value(self._members[:place] + self._members[place + 1 :])


def _as_model(value: Any) -> Model | None:
    return {"method": value} if isinstance(value, str) else value
