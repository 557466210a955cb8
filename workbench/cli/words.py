"""Settings from NAME=VALUE words."""

from typing import Any

from workbench.core.controls import Group, ModelChoice, SearchSpace
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.settings import Setting
from workbench.core.typed import from_text
from workbench.methods.catalogue import find


def settings_in(method: str, words: list[str]) -> dict[str, Any]:
    """`model=svm model.C=2` gives a model its own settings; so does `members=svm,knn members.svm.C=2`."""
    return _settings(find(method).load().Settings.described(), words)


def _settings(described: dict[str, Setting], words: list[str]) -> dict[str, Any]:
    settings, inner = dict[str, Any](), dict[str, list[str]]()
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise InputError(msg("“{word}” is not a setting. Write it as NAME=VALUE.", word=word))
        if "." in name:
            outer, _, rest = word.partition(".")
            inner.setdefault(outer, []).append(rest)
        else:
            settings[name] = from_text(described[name], text) if name in described else text
    for outer, own in inner.items():
        if outer in described and isinstance(described[outer].control, SearchSpace):
            settings[outer] = ";".join([settings.get(outer) or "", *own])
            continue
        if outer in described and isinstance(control := described[outer].control, Group):
            settings[outer] = _settings(control.settings.described(), own)
            continue
        if outer not in described or not isinstance(described[outer].control, ModelChoice):
            raise InputError(msg("“{name}” holds no model, so it has no settings of its own.", name=outer))
        if not (held := settings.get(outer, described[outer].default)):
            raise InputError(msg("Say which {name} the settings are for, as in {name}=svm.", name=outer))
        settings[outer] = _members(outer, held, own) if described[outer].many else _model(held, own)
    return settings


def _model(model: str | dict[str, Any], words: list[str]) -> dict[str, Any]:
    model = {"method": model} if isinstance(model, str) else model
    return model | settings_in(model["method"], words)


def _members(name: str, methods: list[str], words: list[str]) -> list[dict[str, Any]]:
    """A word starts with a member's place, or with an id, which stands for every member of that method."""
    own: list[list[str]] = [[] for _ in methods]
    for word in words:
        key, _, rest = word.partition(".")
        places = [place for place, method in enumerate(methods) if key in (method, str(place + 1))]
        if not places:
            message = msg(
                "“{word}” names no member. Give its place or its id, as in {name}.1.NAME or {name}.{first}.NAME.",
                word=word,
                name=name,
                first=methods[0],
            )
            raise InputError(message)
        for place in places:
            own[place].append(rest)
    return list(map(_model, methods, own))
