"""How kept runs differ."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.core.controls import Choice, ModelChoice
from workbench.core.messages import counted, listed, msg, tr
from workbench.core.typed import to_text
from workbench.methods.catalogue import METHODS
from workbench.workspace.runs import Run
from workbench.workspace.session import described

Facts = dict[str, str]


def facts(run: Run) -> Facts:
    """Its data and every setting that mattered, by label, as text."""
    data = [run.table.title, counted("{n} row", "{n} rows", len(run.table))]
    data += [counted("{n} change", "{n} changes", len(run.edits))] if run.edits else []
    source = {tr("Data"): " · ".join(map(str, data))} if run.table.columns else {}
    return source | dict(_settings(run.result.method, run.result.settings))


def differing(every: Sequence[Facts]) -> list[str]:
    """The labels whose values vary among the runs that have them."""
    labels = dict.fromkeys(label for one in every for label in one)
    return [label for label in labels if len({one[label] for one in every if label in one}) > 1]


def _settings(method: str, given: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    settings = described(method)
    values = {name: setting.default for name, setting in settings.items()} | dict(given)
    for name, setting in settings.items():
        if name not in given or not setting.applies(values):
            continue
        control, label, value = setting.control, f"{prefix}{setting.control.label}", given[name]
        items = value if isinstance(value, list) else [value]
        if isinstance(control, ModelChoice) and value:
            yield label, listed(METHODS[model["method"]].title for model in items)
            for number, model in enumerate(items, 1):
                own = f"{label} {number} · " if setting.many else f"{label} · "
                yield from _settings(model["method"], model, own)
        elif isinstance(control, Choice):
            yield label, listed(control.options.get(item, item) for item in items)
        elif isinstance(value, bool):
            yield label, tr("yes") if value else tr("no")
        else:
            yield label, to_text(value) or str(getattr(control, "blank", msg("none")))
