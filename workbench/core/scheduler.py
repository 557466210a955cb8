"""The Dask scheduler that folds are sent to. It is the user's choice for this process, and no part of any run."""

import re

from workbench.core.errors import InputError
from workbench.core.messages import msg

_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>[0-9]{1,5})")

address: str | None = None


def use_scheduler(new: str | None) -> None:
    """Send the folds and search candidates of later runs to the Dask scheduler at this address, as in
    "tcp://server:8786". None goes back to this computer's threads."""
    global address
    new = str(new or "").strip()
    if new and not ((match := _ADDRESS.fullmatch(new)) and 0 < int(match["port"]) < 2**16):
        raise InputError(
            msg(
                "“{address}” is not a scheduler's address. Write it as tcp://HOST:PORT or tls://HOST:PORT.", address=new
            )
        )
    address = new or None
