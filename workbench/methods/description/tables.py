"""What this package's table columns are called, and tables whose headings are the user's own labels."""

from collections.abc import Sequence

import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.figures.view import Sheet

HEADINGS: dict[str, Text] = {
    "adjusted_residual": msg("Adjusted residual"),
    "asymptotic_p": msg("p from χ²"),
    "cohens_w": msg("Cohen's w"),
    "column": msg("Column"),
    "commonest": msg("Commonest"),
    "count": msg("Count"),
    "cramers_v": msg("Cramér's V"),
    "expected": msg("Expected"),
    "expected_share": msg("Expected share"),
    "fisher_p": msg("Fisher's p"),
    "holm_p": msg("Holm p"),
    "kurtosis": msg("Kurtosis"),
    "label": msg("Label"),
    "labels": msg("Labels"),
    "max": msg("Max"),
    "median": msg("Median"),
    "min": msg("Min"),
    "missing": msg("Missing"),
    "observed": msg("Observed"),
    "pairs": msg("Pairs"),
    "q1": "Q1",
    "q3": "Q3",
    "residual": msg("Residual"),
    "significant": msg("Significant"),
    "skewness": msg("Skewness"),
    "strongest": msg("Strongest"),
    "test": msg("Test"),
}


def wide(corner: str, rows: Sequence[Text], columns: Sequence[str], cells: Floats, caption: Text = "") -> Sheet:
    """The rows' labels make the first column, which is named `corner` unless another is."""
    while corner in columns:
        corner += "_"
    frame = pd.DataFrame(cells, columns=columns)
    frame.insert(0, corner, rows)
    return Sheet(frame, caption, verbatim=set(frame.columns))
