"""What the kinds of column are called on screen."""

from workbench.core.messages import msg

KINDS = {
    "number": msg("number"),
    "category": msg("category"),
    "ordered": msg("ordered"),
    "text": msg("text"),
    "date": msg("date"),
    "id": msg("id"),
}
"""Those that an edit can give."""
EVERY_KIND = KINDS | {"image": msg("image"), "audio": msg("audio")}
