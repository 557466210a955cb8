"""Check that a wheel, and the git repository, install and run away from the checkout with all their resources."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TRIAL = """
import sys
import workbench, workbench_resources
from workbench.methods.catalogue import METHODS
from workbench.methods.reference import guide
from workbench.ui.launch import open_window

assert workbench.__file__.startswith(sys.argv[1]) and workbench_resources.__file__.startswith(sys.argv[1])
assert all(guide(method) for method in METHODS.values())
window = open_window()
window.housekeeping.quit()
window.close()
"""


def files(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}


def check(source: str, target: Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, source], check=True)
    if lacking := files(ROOT / "resources") - files(target / "workbench_resources"):
        sys.exit(f"Installing {source} leaves out {sorted(map(str, lacking))}")
    options = {"cwd": target.parent, "env": os.environ | {"PYTHONPATH": str(target), "QT_QPA_PLATFORM": "offscreen"}}
    (target.parent / "trial.csv").write_text("group,value\na,1\na,2\nb,4\nb,7\n")
    command = [target / "bin" / "workbench", "run", "t-test-independent", "trial.csv", "--language", "zh_CN"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)
    subprocess.run([sys.executable, "-c", TRIAL, target], check=True, **options)


with tempfile.TemporaryDirectory() as name:
    folder = Path(name).resolve()
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, stdout=subprocess.DEVNULL)
    check(str(next(folder.glob("*.whl"))), folder / "from-wheel")
    check(f"git+{ROOT.as_uri()}", folder / "from-git")
    print("The wheel and the git URL both install and run.")
