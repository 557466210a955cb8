"""Set up whatever is missing, then run `workbench` with these arguments."""

import sys

from environment import prepare, run

prepare()
run("-m", "workbench", *sys.argv[1:])
