"""Column names."""

import re
from collections import Counter

from workbench.core.messages import Message, msg

GUARDED_FORMULA = r"^'(\s*[=+\-@])"
"""Text that was given an apostrophe so that a spreadsheet would not run it."""


def distinct_names(headings: list[str]) -> tuple[list[str], list[Message]]:
    """
    >>> distinct_names(["x", "x", "x (2)", ""])[0]
    ['x', 'x (3)', 'x (2)', 'column 4']
    """
    headings = [" ".join(heading.replace("\ufeff", "").replace("\u200b", "").split()) for heading in headings]
    headings = [re.sub(GUARDED_FORMULA, r"\1", heading) for heading in headings]
    names: dict[str, None] = {}
    renames, reserved, copies = [], set(headings), Counter[str]()
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"column {position}"
        while name in names or (name != heading and name in reserved):
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1})"
        names[name] = None
        if heading and name != heading:
            renames.append(f"{heading} → {name}")
    return list(names), [msg("Repeated column names were changed: {renames}.", renames=renames)] if renames else []
