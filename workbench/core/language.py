"""The language that messages are shown in."""

import gettext
import io

from workbench.core.resources import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
HAN = "[\u4e00-\u9fff]"
"""A pattern for a Chinese character."""

code = "en"
translations = gettext.NullTranslations()


def use(language: str) -> None:
    global code, translations
    code = language
    translations = gettext.NullTranslations() if language == "en" else _compiled(language)


def _compiled(language: str) -> gettext.GNUTranslations:
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (RESOURCES / "translations" / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
