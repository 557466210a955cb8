"""python -m benchmarks [PART ...]. Each module runs in a process of its own, since some open a window."""

import os
import subprocess
import sys

PARTS = {
    "tests": ["hypothesis", "description"],
    "regression": ["regression", "descent"],
    "window": ["latency"],
    "every": ["every_method"],
} | {
    name: [name]
    for name in (
        *("fits", "classifiers", "networks", "deep", "members", "ensembles", "prediction", "comparison", "tuning"),
        *(
            "clustering",
            "components",
            "sequences",
            "topics",
            "words",
            "samplers",
            "graphs",
            "loading",
            "launch",
            "projects",
            "folders",
        ),
    )
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    print("There is no display, so the window is painted off screen.")
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
for name in sys.argv[1:] or PARTS:
    for module in PARTS[name]:
        subprocess.run([sys.executable, "-c", f"from benchmarks.{module} import main; main()"], check=True)
