"""Set before Numba or Qt is imported, for the tests and the doctests alike."""

import os

from hypothesis import settings

os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
