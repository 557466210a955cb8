from string import Formatter

from babel.messages import pofile

import workbench
from scripts.translations import messages
from workbench.core import language
from workbench.core.resources import RESOURCES


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}


def test_every_message_is_translated_with_its_placeholders():
    with (RESOURCES / "translations" / "zh_CN.po").open("rb") as file:
        chinese = pofile.read_po(file)
    for message in list(messages())[1:]:
        found = chinese.get(message.id)
        english, text = (
            (message.id[1], found and found.string[0]) if message.pluralizable else (message.id, found and found.string)
        )
        assert text, f"“{english}” is not translated; run scripts/translations.py"
        assert placeholders(text) == placeholders(english), english


def test_the_language_changes_messages_but_no_keys(table):
    result = workbench.run("svm", table)
    english = str(result.sentence)
    language.use("zh_CN")
    assert str(result.sentence) != english and workbench.run("svm", table).values == result.values
