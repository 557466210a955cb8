"""The settings of a model that can be varied, those of the models inside it included."""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from workbench.core.controls import Choice, ModelChoice, Toggle, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.numbers import format_number
from workbench.core.settings import Setting, Settings
from workbench.core.typed import from_text, to_text
from workbench.methods.catalogue import METHODS
from workbench.methods.supervised.settings import SupervisedSettings

SHARED = {"scaling", "balance", "threshold"}
"""Those of every supervised method that leave its rows and folds alone."""
ONLY_SHOWN = {"confidence", "standard_errors", "row", "point", "score_all"}
"""They change what is reported, and no prediction."""


class Knob(NamedTuple):
    prefix: str
    """The way to a model inside another, such as "model." or "members.2."."""
    label: Text
    setting: Setting
    method: str
    values: Mapping[str, Any]
    """Every setting of the model that it belongs to."""

    @property
    def name(self) -> str:
        return self.prefix + self.setting.name

    @property
    def owner(self) -> type[Settings]:
        return METHODS[self.method].load().Settings

    @property
    def conditions(self) -> dict[str, Collection[Any]]:
        """The values that other knobs must have for this one to matter."""
        return {self.prefix + name: allowed for name, allowed in self.setting.control.when.items() if name != "task"}

    @property
    def is_live(self) -> bool:
        return self.setting.applies(self.values)

    @property
    def value(self) -> Any:
        return self.values[self.setting.name]

    def read(self, given: Any) -> Any:
        """As the model takes it, with a list of one unwrapped. What it refuses is kept, to fail in its turn."""
        name = self.setting.name
        for attempt in (given, from_text(self.setting, given)) if isinstance(given, str) else (given,):
            if self.takes(attempt):
                value = getattr(self.owner.parse({name: attempt}), name)
                return value[0] if isinstance(value, list) and len(value) == 1 else value
        return given

    def takes(self, value: Any) -> bool:
        try:
            self.owner.parse({self.setting.name: value})
        except InputError:
            return False
        return True

    def shown(self, value: Any) -> Text:
        control = self.setting.control
        if isinstance(control, Choice) and not isinstance(value, list):
            return control.options.get(value, to_text(value))
        if isinstance(value, bool):
            return msg("on") if value else msg("off")
        if value is None and isinstance(control, Typed):
            return control.blank
        return format_number(value) if isinstance(value, float) else to_text(value)

    def at(self, value: Any) -> Text:
        return msg("{name} = {value}", name=self.label, value=self.shown(value))


def knobs(model: Mapping[str, Any], task: str) -> dict[str, Knob]:
    """By name. `model` has the method's id under "method", and any of its settings."""
    return {knob.name: knob for knob in _knobs(model, task, "", None)}


def switched_on(varied: Collection[str], known: Mapping[str, Knob]) -> dict[str, Any]:
    """The changes without which one of these knobs would have no effect, such as a penalty for C."""
    changes = {}
    for name in varied:
        for other, allowed in known[name].conditions.items():
            if other in known and other not in varied and known[other].value not in ("auto", *allowed):
                control = known[other].setting.control
                options = control.options if isinstance(control, Choice) else allowed
                changes[other] = next(option for option in options if option in allowed)
    return changes


def changed(settings: Mapping[str, Any], changes: Mapping[str, Any], known: Mapping[str, Knob]) -> dict[str, Any]:
    """`settings` must have the models inside it written out."""
    found = deepcopy(dict(settings))
    for name, value in changes.items():
        holder: Any = found
        for step in known[name].prefix.split(".")[:-1]:
            holder = holder[int(step) - 1 if step.isdigit() else step]
        setting = known[name].setting
        holder[setting.name] = [value] if setting.many and not isinstance(value, list) else value
    return found


def _knobs(model: Mapping[str, Any] | str, task: str, prefix: str, title: Text | None) -> Iterator[Knob]:
    model = {"method": model} if isinstance(model, str) else model
    described = METHODS[model["method"]].load().Settings.described()
    values = {name: one.default for name, one in described.items()} | dict(model) | {"task": task}
    for name, setting in sorted(described.items(), key=lambda item: item[0] in SHARED):
        control = setting.control
        if name in ONLY_SHOWN or (name in SupervisedSettings.model_fields and (prefix or name not in SHARED)):
            continue
        if isinstance(control, ModelChoice):
            held = values[name] or control.usual.get(task) or []
            for number, inner in enumerate(held if isinstance(held, list) else [held], 1):
                place = f"{name}.{number}." if setting.many else f"{name}."
                inner_title = msg("Member {number}", number=number) if setting.many else control.label
                yield from _knobs(inner, task, prefix + place, _within(title, inner_title))
        elif _can_vary(setting, values, described):
            yield Knob(prefix, _within(title, control.label), setting, model["method"], values)


def _can_vary(setting: Setting, values: Mapping[str, Any], described: Mapping[str, Setting]) -> bool:
    if not isinstance(setting.control, Typed | Toggle | Choice) or (setting.many and float in setting.types):
        return False
    return all(
        values[other] in ("auto", *allowed)
        for other, allowed in setting.control.when.items()
        if other == "task" or isinstance(described[other].control, ModelChoice)
    )


def _within(title: Text | None, label: Text) -> Text:
    return label if title is None else msg("{model}: {setting}", model=title, setting=label)
