"""Make the README's pictures from the real window, on a display of 1440 × 900. --chinese makes the other README's."""

import sys
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from benchmarks.driver import Driver  # noqa: E402
from workbench.core import language  # noqa: E402
from workbench.core.request import Request  # noqa: E402
from workbench.ui.exports.animation import with_palette  # noqa: E402
from workbench.ui.theme import theme  # noqa: E402

TREE = "iris", Request("decision-tree", {"target": "species", "max_depth": 4})
SHOTS = {
    "svm": ("moons", Request("svm", {"target": "moon", "C": 5}), 0.3, "light"),
    "t-test": (
        "breast-cancer",
        Request("t-test-independent", {"value": "texture error", "group": "diagnosis"}),
        1,
        "dark",
    ),
    "augment": ("shapes", Request("augment", {"target": "class", "rotate": 40, "colour": 0.3}), 1, "light"),
}


def show(sample: str, request: Request) -> None:
    driver.controller.open_sample(sample, request)
    driver.settle()


def at_step(step: int) -> Image.Image:
    driver.player.seek(step)
    driver.rest(0.5)
    driver.settle()
    return Image.fromqpixmap(driver.window.grab()).convert("RGB")


language.use("zh_CN" if "--chinese" in sys.argv else "en")
assets, ending = ROOT / "assets", "" if language.code == "en" else f".{language.code}"
driver = Driver(1280, 760)
theme().use("light")
driver.rest(1)
driver.window.grab().save(str(assets / f"start{ending}.png"))
show(*TREE)
*growing, grown = (with_palette(at_step(step + 1)) for step in range(driver.player.length))
pauses = [2500] + [900] * len(growing)  # it starts grown, for viewers that show only the first frame
grown.save(assets / f"tree{ending}.gif", save_all=True, append_images=growing, duration=pauses, loop=0)
for name, (sample, request, share, colours) in SHOTS.items():
    theme().use(colours)
    show(sample, request)
    at_step(round(share * driver.player.length)).save(assets / f"{name}{ending}.png", optimize=True)
driver.close()
