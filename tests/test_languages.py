import json
from unicodedata import east_asian_width

import pandas as pd
import pytest

import workbench
from workbench.cli import main
from workbench.core import language
from workbench.core.messages import msg, sentences
from workbench.figures.typeset import typeset


@pytest.fixture
def chinese_system(monkeypatch):
    monkeypatch.delenv("LANGUAGE")
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")


@pytest.mark.parametrize(
    ("locale", "preferred", "code"),
    [
        ("zh_CN.UTF-8", "", "zh_CN"),
        ("zh_SG", "", "zh_CN"),
        ("zh_TW.UTF-8", "zh_TW:zh", "en"),
        ("de_DE.UTF-8", "de:zh_CN:en", "zh_CN"),
        ("zh_CN.UTF-8", "en_GB:zh_CN", "en"),
        ("C", "zh_CN", "en"),
    ],
)
def test_the_system_s_language(monkeypatch, locale, preferred, code):
    monkeypatch.setenv("LC_ALL", locale)
    monkeypatch.setenv("LANGUAGE", preferred)
    workbench.use_language("system")
    assert language.code == code


def test_an_unknown_language_is_refused():
    with pytest.raises(workbench.InputError, match="Did you mean “zh_CN”"):
        workbench.use_language("zh-cn")


def test_a_damaged_copy_of_the_catalogue_is_made_anew(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path)
    language.use("zh_CN")
    [copy] = tmp_path.iterdir()
    copy.write_bytes(whole := copy.read_bytes()[:999])
    language.use("en")
    language.use("zh_CN")
    assert str(msg("Save")) == "保存" and copy.read_bytes() != whole


def test_chinese_is_spaced_and_punctuated_as_chinese():
    language.use("zh_CN")
    assert str(msg("Add {names}", names=["a", "身 高"])) == "添加 a、身 高"
    assert str(msg("Add {names}", names=["身高"])) == "添加身高"
    assert str(sentences(msg("Use fewer folds."), "", msg("Use fewer values."))) == "请减少折数。请减少取值个数。"


def test_a_formula_s_chinese_is_text():
    [drawing] = typeset(r"$$ e_{\text{训练}} $$").formulas.values()
    assert ">训</text>" in drawing and ">练</text>" in drawing and "#ff" not in drawing


@pytest.mark.usefixtures("chinese_system")
@pytest.mark.parametrize(
    ("options", "title"),
    [
        ([], "决策树"),
        (["--language", "en"], "Decision tree"),
        (["--json"], "Decision tree"),
        (["--json", "--language=zh_CN"], "决策树"),
        (["--language", "system", "--json"], "决策树"),
    ],
)
def test_the_command_line_follows_the_system_except_in_json(capsys, options, title):
    main(["methods", *options])
    assert title in capsys.readouterr().out


@pytest.mark.usefixtures("chinese_system")
def test_help_and_mistakes_are_in_chinese(capsys):
    for arguments in ["--help"], ["--language", "fr"], ["--save"], ["--nothing"], ["--s"], ["--json=1", "--l=zh_CN"]:
        with pytest.raises(SystemExit):
            main(arguments)
        said = "".join(capsys.readouterr())
        assert said.startswith("用法") and not any(word in said for word in ("error", "argument", "option", "show"))


@pytest.mark.usefixtures("chinese_system")
def test_tables_line_up_and_a_saved_run_keeps_the_name_that_programs_know(capsys, tmp_path):
    def width(text):
        return sum(1 + (east_asian_width(one) in "WF") for one in text)

    pd.DataFrame({"身高厘米": [1.5, 2, 4], "x": [3.5, 1, 2]}).to_csv(file := tmp_path / "a.csv", index=False)
    main(["run", "describe", str(file), "--save", str(tmp_path / "a.wbp")])
    table = next(part for part in capsys.readouterr().out.split("\n\n")[2:] if "身高厘米" in part)
    assert len(set(map(width, table.splitlines()[1:]))) == 1
    assert list(workbench.open_project(tmp_path / "a.wbp")) == ["Describe"]

    main(["methods", "--json", "--language", "zh_CN"])
    families = [row["family"] for row in json.loads(capsys.readouterr().out)]
    main(["methods"])
    lines = capsys.readouterr().out.splitlines()
    assert len({width(line.removesuffix(family)) for line, family in zip(lines, families, strict=True)}) == 1
