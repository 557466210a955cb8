"""Set up whatever is missing, then run the benchmarks: all, or some of `fits`, `loading`, `launch` and `window`."""

import os
import sys

from environment import ROOT, prepare, run

prepare("benchmarks")
os.chdir(ROOT)
run("-m", "benchmarks", *sys.argv[1:])
