"""Bring resources/translations/*.po up to date with the messages in the source."""

from pathlib import Path

from babel.messages import Catalog, extract, pofile

ROOT = Path(__file__).resolve().parent.parent
KEYWORDS = {"msg": None, "tr": None, "counted": (1, 2)}


def messages() -> Catalog:
    catalog = Catalog()
    for _, _, message, _, _ in extract.extract_from_dir(ROOT / "workbench", keywords=KEYWORDS):
        catalog.add(message)
    return catalog


if __name__ == "__main__":
    for path in (ROOT / "resources" / "translations").glob("*.po"):
        with path.open("rb") as file:
            translated = pofile.read_po(file)
        translated.update(messages(), no_fuzzy_matching=True, update_creation_date=False)
        for message in translated:
            message.flags.discard("python-format")  # Babel takes "80% of" for a placeholder
        with path.open("wb") as file:
            pofile.write_po(file, translated, width=120, ignore_obsolete=True, sort_output=True)
