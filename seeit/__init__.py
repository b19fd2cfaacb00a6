"""Will the model see this file?

The names in `__all__` are the public Python interface. Every module of this package is private.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seeit.api import explain
    from seeit.core.errors import SeeitError
    from seeit.core.model import (
        Advice,
        Age,
        Answer,
        Candidate,
        Channels,
        ChatInfo,
        Dispute,
        Edit,
        Loading,
        OpenWay,
        Reason,
        Report,
        Search,
    )

__version__ = "0.3.0"
__all__ = [
    "Advice",
    "Age",
    "Answer",
    "Candidate",
    "Channels",
    "ChatInfo",
    "Dispute",
    "Edit",
    "Loading",
    "OpenWay",
    "Reason",
    "Report",
    "Search",
    "SeeitError",
    "explain",
]


def __getattr__(name: str) -> object:
    """Load on first use, so that each command imports only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    module = {"explain": "seeit.api", "SeeitError": "seeit.core.errors"}.get(name, "seeit.core.model")
    return getattr(import_module(module), name)
