"""Write docs/method-list.md from what the methods declare."""

from collections.abc import Iterable
from pathlib import Path

from workbench.core.controls import Choice
from workbench.core.settings import Setting
from workbench.core.typed import to_text
from workbench.methods.catalogue import METHODS
from workbench.methods.entry import Family, Method
from workbench.methods.supervised.settings import SupervisedSettings

PAGE = Path(__file__).resolve().parent.parent / "docs" / "method-list.md"
SHARED = SupervisedSettings.described()
OPENING = """# Every method

Made by `scripts/method_list.py`. An empty default means that the method chooses, or does without.
[Methods](methods.md) has the rules that hold for all of them, and leads to each family's results and limits."""


def page() -> str:
    families = {family: [one for one in METHODS.values() if one.family is family] for family in Family}
    index = [
        f"| {family.value} | {', '.join(f'[`{one.id}`](#{one.id})' for one in some)} |"
        for family, some in families.items()
    ]
    parts = [
        OPENING,
        "\n".join(["| Family | Methods |", "|---|---|", *index]),
        "## Shared settings",
        _table(SHARED.values()),
    ]
    for family, methods in families.items():
        parts += [f"## {family.value}", *map(_section, methods)]
    return "\n\n".join(parts) + "\n"


def _section(method: Method) -> str:
    settings = method.load().Settings.described()
    is_supervised = "target" in settings and "validation" in settings
    own = [one for one in settings.values() if not (is_supervised and _is_shared(one))]
    about = f"**{method.title}** · {method.chinese} · [guide](../resources/guides/en/{method.id}.md). {method.summary}"
    if is_supervised:
        absent = ", ".join(f"`{name}`" for name in SHARED if name not in settings)
        about += f"\nIt takes the [shared settings](#shared-settings){f', except {absent}' if absent else ''}."
    return "\n\n".join([f"### {method.id}", about, *([_table(own)] if own else [])])


def _is_shared(setting: Setting) -> bool:
    return setting.name in SHARED and setting.default == SHARED[setting.name].default


def _table(settings: Iterable[Setting]) -> str:
    return "\n".join(["| Setting | Default | Meaning |", "|---|---|---|", *map(_row, settings)])


def _row(setting: Setting) -> str:
    control, default = setting.control, to_text(setting.default)
    options = ", ".join(f"`{option}`" for option in control.options) if isinstance(control, Choice) else ""
    meaning = f"{control.help} {options}".strip().replace("|", "\\|")
    return f"| `{setting.name}` | {default and f'`{default}`'} | {meaning} |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
