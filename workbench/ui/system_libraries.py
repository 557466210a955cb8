"""The system libraries that Qt needs on Linux. Run as a module, it installs the missing ones if it may."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys

from workbench.core.errors import InputError
from workbench.core.messages import msg

# The library, its Debian package and its Arch package. Fedora and SUSE install by the library's name.
LIBRARIES = [
    ("libEGL.so.1", "libegl1", "libglvnd"),
    ("libGL.so.1", "libgl1", "libglvnd"),
    ("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    ("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    ("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    ("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    ("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    ("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    ("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    ("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    ("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    ("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    ("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    ("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    ("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    ("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    ("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
]
CHINESE_FONT = ("font(:lang=zh-cn)", "fonts-noto-cjk", "noto-fonts-cjk")


def missing() -> list[tuple[str, str, str]]:
    return [library for library in LIBRARIES if not _loads(library[0])] if sys.platform == "linux" else []


def install_commands(libraries: list[tuple[str, str, str]]) -> list[list[str]]:
    names, debian, arch = zip(*libraries, strict=True)
    provides = [f"{name}()(64bit)" if ".so" in name else name for name in names]
    by_manager = {
        "dnf": [["dnf", "install", "-y", *provides]],
        "zypper": [["zypper", "install", "-y", *provides]],
        "pacman": [["pacman", "-S", "--needed", "--noconfirm", *sorted(set(arch))]],
    }
    apt = [["apt-get", "update"], ["apt-get", "install", "-y", *debian]]
    return (
        apt if shutil.which("apt-get") else next((by_manager[name] for name in by_manager if shutil.which(name)), apt)
    )


def require_display() -> None:
    """Qt would abort the process, with a message about plugins."""
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM", "xcb") != "xcb":
        return
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(msg("There is no display to open a window on. “workbench run” works without one."))
    if (libraries := missing()) and not os.environ.get("WAYLAND_DISPLAY"):
        raise lacking(libraries)


def install() -> None:
    if not (libraries := missing()):
        return
    may_sudo = shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0
    if os.geteuid() == 0 or may_sudo:
        for command in install_commands(libraries):
            subprocess.run(command if os.geteuid() == 0 else ["sudo", "-n", *command])
    if libraries := missing():
        sys.exit(str(lacking(libraries)))


def lacking(libraries: list[tuple[str, str, str]]) -> InputError:
    return InputError(
        msg(
            "Qt needs system libraries that are not installed. Run this, then try again:\n{command}",
            command=_as_typed(libraries),
        )
    )


def lacking_font() -> InputError:
    if sys.platform != "linux":
        return InputError(
            msg("This computer has no Chinese font. Install one, such as Noto Sans SC, then start again.")
        )
    return InputError(
        msg(
            "This computer has no Chinese font. Run this, then start again:\n{command}",
            command=_as_typed([CHINESE_FONT]),
        )
    )


def _as_typed(libraries: list[tuple[str, str, str]]) -> str:
    return " && ".join(f"sudo {shlex.join(command)}" for command in install_commands(libraries))


def _loads(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    install()
