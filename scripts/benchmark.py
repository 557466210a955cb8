"""Set up whatever is missing, then run the benchmarks: all, or the parts that are named."""

import os
import sys

from environment import ROOT, prepare, run

prepare("benchmarks")
os.chdir(ROOT)
run("-m", "benchmarks", *sys.argv[1:])
