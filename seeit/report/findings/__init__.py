"""The formats of `seeit check`. Each is a module with `render(results, terminal)`."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from seeit.report.terminal import Terminal

if TYPE_CHECKING:
    from seeit.checks.result import CheckResult

_MODULES = {
    "text": "text",
    "json": "json_format",
    "markdown": "markdown",
    "github": "github",
    "sarif": "sarif",
    "gitlab": "gitlab",
}
FORMATS = tuple(_MODULES)


def render(name: str, results: "Sequence[CheckResult]", terminal: Terminal) -> Iterable[str]:
    chunks: Iterable[str] = import_module(f"{__name__}.{_MODULES[name]}").render(results, terminal)
    return chunks
