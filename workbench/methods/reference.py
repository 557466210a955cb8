"""A method's description and guide, generated from what it declares."""

from typing import Any

from workbench.core import language
from workbench.core.controls import Choice
from workbench.core.messages import tr
from workbench.core.resources import RESOURCES
from workbench.methods.entry import Method


def describe(method: Method) -> dict[str, Any]:
    settings = [
        {"name": name, "label": str(one.control.label), "default": one.default, "help": str(one.control.help)}
        | ({"options": list(one.control.options)} if isinstance(one.control, Choice) else {})
        for name, one in method.load().Settings.described().items()
    ]
    about = {
        "id": method.id,
        "title": str(method.title),
        "family": str(method.family.value),
        "summary": str(method.summary),
    }
    return about | {"settings": settings}


def guide(method: Method) -> str:
    """Markdown, with formulas in LaTeX between double dollars."""
    folder = RESOURCES / "guides"
    path = next(path for code in (language.code, "en") if (path := folder / code / f"{method.id}.md").exists())
    settings = [tr("- **{label}** (`{name}`): {help}", **one) for one in describe(method)["settings"]]
    title = " · ".join(dict.fromkeys([str(method.title), method.title.template, method.chinese]))
    return "\n".join([f"## {title}", "", path.read_text(encoding="utf-8"), "### " + tr("Settings"), "", *settings])
