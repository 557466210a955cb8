"""Set up whatever is missing, then run pytest with these arguments."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from environment import ROOT, prepare, run

COMPILE = "from workbench.algorithms.warm_up import PARTS; [part() for part in list(PARTS.values())[::{step}]]"

prepare("dev")
os.chdir(ROOT)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
if not sys.argv[1:]:  # or each test process would compile every kernel; these two meet in the middle
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda step: run("-c", COMPILE.format(step=step)), (1, -1)))
run("-m", "pytest", *(sys.argv[1:] or ["-q", "-n", "2", "--dist", "worksteal"]))
