"""python -m benchmarks [fits] [tests] [regression] [classifiers] [networks] [members] [ensembles] [prediction]
[clustering] [topics] [sequences] [loading] [launch] [window] [comparison] [tuning] [samplers]"""

import os
import subprocess
import sys
from importlib import import_module

from benchmarks import (
    classifiers,
    clustering,
    descent,
    description,
    fits,
    hypothesis,
    launch,
    loading,
    members,
    networks,
    prediction,
    regression,
    tuning,
)

if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    print("There is no display, so the window is painted off screen.")
    os.environ["QT_QPA_PLATFORM"] = "offscreen"

PARTS = {
    "fits": fits.main,
    "tests": lambda: (hypothesis.main(), description.main()),
    "regression": lambda: (regression.main(), descent.main()),
    "tuning": tuning.main,
    "classifiers": classifiers.main,
    "networks": networks.main,
    "members": members.main,
    "ensembles": lambda: import_module("benchmarks.ensembles").main(),  # it needs LightGBM
    "samplers": lambda: subprocess.run([sys.executable, "-m", "benchmarks.samplers"], check=True),  # it needs emcee
    "prediction": prediction.main,
    "clustering": clustering.main,
    "sequences": lambda: import_module("benchmarks.sequences").main(),
    "topics": lambda: import_module("benchmarks.topics").main(),  # it needs tomotopy
    "components": lambda: import_module("benchmarks.components").main(),
    "graphs": lambda: subprocess.run([sys.executable, "-m", "benchmarks.graphs"], check=True),
    "loading": loading.main,
    "launch": launch.main,
    "window": lambda: subprocess.run([sys.executable, "-m", "benchmarks.latency"], check=True),
    "comparison": lambda: subprocess.run([sys.executable, "-m", "benchmarks.comparison"], check=True),
}
for name in sys.argv[1:] or PARTS:
    PARTS[name]()
