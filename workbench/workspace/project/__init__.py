"""Project files. docs/project-format.md describes them."""
