import re
from pathlib import Path

import pytest

from scripts import method_list

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def links(page):
    return re.findall(r"\]\(([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`(?!\])", "", page.read_text("utf-8")))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_list_of_methods_is_current():
    assert method_list.PAGE.read_text("utf-8") == method_list.page(), "run scripts/method_list.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links(page) if "://" not in name]
    assert [
        (path, anchor) for path, anchor in targets if not path.exists() or (anchor and anchor not in anchors(path))
    ] == []


@pytest.mark.parametrize("name", ["README.md", "README.zh_CN.md"])
def test_each_readme_lists_every_page_and_its_python_runs(name, capsys):
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} <= {link for link, _ in links(ROOT / name)}
    exec(re.search(r"(?s)```python\n(.*?)```", (ROOT / name).read_text("utf-8"))[1], {})
    assert float(capsys.readouterr().out) > 0.9
