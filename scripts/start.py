"""Set up whatever is missing, then run `workbench` with these arguments. --deep adds the extra of that name."""

import sys

from environment import prepare, run

prepare("deep" if "--deep" in sys.argv else "")
run("-m", "workbench", *(word for word in sys.argv[1:] if word != "--deep"))
