"""Set up whatever is missing, then run pytest with these arguments."""

import os
import sys

from environment import ROOT, prepare, run

prepare("dev")
os.chdir(ROOT)
run("-m", "pytest", *(sys.argv[1:] or ["-q", "-n", "2"]))
