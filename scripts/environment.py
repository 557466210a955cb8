"""Makes .venv and installs the project into it. Needs nothing but Python."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*arguments: object) -> None:
    """Run the environment's Python, and stop if it fails."""
    if status := subprocess.run([PYTHON, *map(str, arguments)]).returncode:
        sys.exit(status)


def prepare(extra: str = "") -> None:
    """Does nothing if the environment is up to date."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("StatLearn Workbench needs Python 3.11 or newer.")
    stamp, recipe = VENV / f"installed-{extra}", hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == recipe:
        return
    print("Setting up .venv; this takes a minute or two, once.", flush=True)
    if not any(VENV.glob("installed-*")) and subprocess.run([sys.executable, "-m", "venv", VENV]).returncode:
        sys.exit("Python could not make an environment. On Debian or Ubuntu: sudo apt-get install -y python3-venv")
    hurry = ["--no-compile"] if extra == "dev" else []  # the tests compile the few modules that they import
    run("-m", "pip", "install", "--quiet", *hurry, "--editable", f"{ROOT}[{extra}]" if extra else ROOT)
    run("-m", "compileall", "-q", ROOT / "workbench")
    run("-m", "workbench.ui.system_libraries")
    stamp.write_text(recipe)
