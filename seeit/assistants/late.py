"""Functions whose module is imported at the first call, because `seeit FILE` seldom needs it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def called_late(module: str, name: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(import_module(module), name)(*arguments)
