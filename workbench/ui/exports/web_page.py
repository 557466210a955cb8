"""A report as one HTML file, with no scripts and nothing to fetch."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from string import Template

from PySide6.QtCore import QSizeF

from workbench.core import language
from workbench.core.messages import Text, tr
from workbench.core.resources import RESOURCES
from workbench.ui.exports.contents import Chapter, Report, Titled, sizes
from workbench.ui.exports.devices import as_png
from workbench.ui.exports.picture import Picture
from workbench.ui.theme import theme

WIDTH, SCALE = 860, 2
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def as_html(report: Report, progress: Callable[[float], None]) -> bytes:
    style = Template((RESOURCES / "themes" / "report.css").read_text(encoding="utf-8"))
    lines = [
        "<!DOCTYPE html>",
        f'<html lang="{language.code.replace("_", "-")}"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", report.title),
        f"<style>\n{style.substitute(theme().colours, width=WIDTH)}</style></head><body>",
    ]
    if has_several := len(report.chapters) > 1:
        lines += _front(report)
    for number, chapter in enumerate(report.chapters, 1):
        lines += [f'<article id="run-{number}">', _tag("h1", f"{number}. " * has_several + chapter.title)]
        lines += [*_chapter(chapter), "</article>"]
        progress(number / len(report.chapters))
    lines += [_tag("footer", report.about), "</body></html>"]
    return "\n".join(lines).encode(errors="replace")


def _tag(name: str, text: Text, kind: str = "") -> str:
    """The one way that text gets into the page."""
    opening = f'{name} class="{kind}"' if kind else name
    return f"<{opening}>{escape(str(text))}</{name}>"


def _front(report: Report) -> Iterator[str]:
    yield from ("<header>", _tag("h1", report.title), _tag("h2", tr("Contents")), "<ol>")
    for number, chapter in enumerate(report.chapters, 1):
        yield f'<li><a href="#run-{number}">{_tag("b", chapter.title)}</a>{_tag("p", chapter.sentence, "muted")}</li>'
    yield from ("</ol>", _tag("h2", tr("Comparison")))
    for table in report.comparison:
        yield from _table(table)
    yield "</header>"


def _chapter(chapter: Chapter) -> Iterator[str]:
    yield from (_tag("p", chapter.about, "muted"), _tag("p", chapter.sentence, "sentence"))
    if chapter.notes:
        yield f'<div class="notes">{"".join(_tag("p", note) for note in chapter.notes)}</div>'
    yield '<div class="headlines">'
    for label, value, remark in chapter.headlines:
        yield f"<div>{_tag('small', label)}{_tag('b', value)}{_tag('small', remark)}</div>"
    yield "</div>"
    for part in chapter.parts:
        yield _tag("h2", part.title)
        yield from map(_pictures, part.rows())
        for table in part.tables:
            yield from _table(table._replace(title="") if table.title == part.title else table)


def _pictures(row: Sequence[Picture]) -> str:
    images = []
    for picture in row:
        png = b64encode(as_png(partial(picture.paint, scale=SCALE), QSizeF(*sizes(row, WIDTH)), SCALE)).decode()
        images.append(f'<img alt="{escape(str(picture.title))}" src="data:image/png;base64,{png}">')
    return f"<figure>{''.join(images)}</figure>"


def _table(table: Titled) -> Iterator[str]:
    cells = table.cells

    def line(name: str, texts: Sequence[str]) -> str:
        kinds = ("number" if is_number else "" for is_number in cells.is_number)
        return f"<tr>{''.join(map(partial(_tag, name), texts, kinds))}</tr>"

    yield f"<section>{_tag('h3', table.title) if table.title else ''}<table>"
    yield f"<thead>{line('th', cells.headings)}</thead>"
    yield from (line("td", row) for row in cells.rows)
    yield f"</table>{_tag('small', cells.caption)}</section>"
