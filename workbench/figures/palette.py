"""Colours. A mark's colour is "#rrggbb", or one of the roles below, which each theme fills in."""

from colorsys import hls_to_rgb

INK, MUTED, ACCENT, DANGER = "text", "muted", "accent", "danger"

# Okabe and Ito's colour-blind-safe set, then Paul Tol's muted one; without black, which dark themes would lose.
_CLASSES = (
    "#0f7fc0",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#c9b920",
    "#8a6fd1",
    "#aa4499",
    "#999933",
)
# From viridis, which stays in order for every kind of colour vision.
RAMP = ("#482878", "#3e4a89", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725")


def class_colours(n: int) -> tuple[str, ...]:
    """The one map from class, group or cluster to colour."""
    extra = (hls_to_rgb(index * 0.382 % 1, 0.4 + index % 3 / 10, 0.55) for index in range(n - len(_CLASSES)))
    return _CLASSES[:n] + tuple("#" + bytes(int(255 * part) for part in colour).hex() for colour in extra)


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))
