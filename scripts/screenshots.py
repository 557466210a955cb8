"""Make the README's pictures from the real window. Needs a display of 1440 × 900 or more."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from benchmarks.driver import Driver  # noqa: E402
from workbench.core.request import Request  # noqa: E402
from workbench.ui.theme import theme  # noqa: E402

SHOTS = {
    "tree": ("iris", Request("decision-tree", {"target": "species", "max_depth": 4}), 1.0, "light"),
    "svm": ("moons", Request("svm", {"target": "moon", "C": 5}), 0.3, "light"),
    "t-test": (
        "breast-cancer",
        Request("t-test-independent", {"value": "texture error", "group": "diagnosis"}),
        1.0,
        "dark",
    ),
}

driver = Driver(1360, 820)
for name, (sample, request, share, colours) in SHOTS.items():
    theme().use(colours)
    driver.controller.open_sample(sample, request)
    driver.settle()
    driver.player.seek(round(share * driver.player.length))
    driver.rest(0.5)
    driver.settle()
    driver.window.grab().save(str(ROOT / "assets" / f"{name}.png"))
driver.close()
