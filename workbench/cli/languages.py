"""The command line's language."""

import argparse
from collections.abc import Sequence

from workbench.core import language
from workbench.core.messages import msg

ARGPARSE_WORDS = [
    msg("usage: "),
    msg("options"),
    msg("show this help message and exit"),
    msg("%(prog)s: error: %(message)s\n"),
    msg("argument %(argument_name)s: %(message)s"),
    msg("unrecognized arguments: %s"),
    msg("expected one argument"),
    msg("ignored explicit argument %r"),
    msg("ambiguous option: %(option)s could match %(matches)s"),
    msg("invalid choice: %(value)r (choose from %(choices)s)"),
]
"""Listed so that they are in the catalogue."""
CHOICES = [*language.LANGUAGES, language.SYSTEM]


def choose_language(arguments: Sequence[str] | None) -> None:
    """Ahead of the real parser, whose help needs it. JSON is for programs, so it does not follow the system."""
    argparse._ = lambda words: words and language.translations.gettext(words)  # type: ignore[attr-defined]
    parser = argparse.ArgumentParser(add_help=False)
    for flag in "--language", "--json":
        parser.add_argument(flag, nargs="?", const="")
    early, _ = parser.parse_known_args(arguments)
    language.use(early.language if early.language in CHOICES else language.SYSTEM if early.json is None else "en")
