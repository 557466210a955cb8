"""Where the shipped files are."""

from pathlib import Path

import workbench_resources

RESOURCES = Path(workbench_resources.__file__).parent
