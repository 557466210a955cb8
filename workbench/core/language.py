"""The language that messages are shown in."""

import ctypes
import gettext
import io
import locale
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from workbench.core.resources import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
SYSTEM = "system"
HAN = "[\u4e00-\u9fff]"
"""A pattern for a Chinese character."""
_LOCALES = {"en": r"(en|C|POSIX)\b", "zh_CN": r"zh-(CN|SG|Hans)\b"}

code = "en"
translations = gettext.NullTranslations()


def use(language: str) -> None:
    """One of `LANGUAGES`, or `SYSTEM`."""
    global code, translations
    if (new := first_known(_system_locales()) if language == SYSTEM else language) != code:
        code = new
        translations = (
            gettext.NullTranslations() if new == "en" else gettext.GNUTranslations(io.BytesIO(_compiled(new)))
        )


def first_known(locales: Iterable[str]) -> str:
    """
    >>> first_known(["fr_FR.UTF-8", "zh-Hans-HK", "en"]), first_known(["zh-Hant-TW", "zh"])
    ('zh_CN', 'en')
    """
    names = [name.replace("_", "-") for name in locales]
    return next((known for name in names for known in _LOCALES if re.match(_LOCALES[known], name)), "en")


def _system_locales() -> list[str]:
    """By gettext's rules, under which LC_ALL=C turns translation off."""
    name = next(filter(None, map(os.environ.get, ["LC_ALL", "LC_MESSAGES", "LANG"])), "")
    if sys.platform == "win32" and not name:
        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return [] if name in ("C", "POSIX") else [*os.environ.get("LANGUAGE", "").split(":"), name]


def _compiled(language: str) -> bytes:
    """Compiling would slow every launch, so it is cached. The digest shows a copy that is stale or damaged."""
    from platformdirs import user_cache_path

    source = (RESOURCES / "translations" / f"{language}.po").read_bytes()
    cached = user_cache_path("statlearn-workbench", appauthor=False) / f"{language}.catalogue"
    with suppress(OSError):
        digest, _, compiled = cached.read_bytes().partition(b"\n")
        if digest == _digest(source, compiled):
            return compiled
    from babel.messages import mofile, pofile

    mofile.write_mo(file := io.BytesIO(), pofile.read_po(io.BytesIO(source)))
    with suppress(OSError):
        cached.parent.mkdir(0o700, parents=True, exist_ok=True)
        cached.write_bytes(_digest(source, file.getvalue()) + b"\n" + file.getvalue())
    return file.getvalue()


def _digest(source: bytes, compiled: bytes) -> bytes:
    return sha256(source + compiled).hexdigest().encode()
