import re

import pytest

from workbench.core import language
from workbench.core.resources import RESOURCES
from workbench.figures.typeset import typeset
from workbench.methods.catalogue import METHODS
from workbench.methods.reference import guide


def written(code, name):
    return (RESOURCES / "guides" / code / f"{name}.md").read_text(encoding="utf-8")


def formulas(text):
    """Without the words in them, which may be translated."""
    return [re.sub(r"\\(text|mathrm)\{.*?\}|\s", "", one) for one in re.findall(r"\$\$(.+?)\$\$", text, re.DOTALL)]


@pytest.mark.parametrize("name", METHODS)
def test_the_chinese_guide_is_shown_and_has_the_english_one_s_formulas_and_sections(name):
    english, chinese = written("en", name), written("zh_CN", name)
    assert formulas(chinese) == formulas(english)
    assert chinese.count("\n### ") == english.count("\n### ")
    language.use("zh_CN")
    assert chinese in guide(METHODS[name])


@pytest.mark.parametrize("name", ["crf", "knn", "normality"])
def test_brackets_round_a_sum_are_of_its_size(name):
    drawings = typeset(written("en", name)).formulas.values()
    assert max(float(re.search(r'height="([\d.]+)', drawing)[1]) for drawing in drawings) < 100
