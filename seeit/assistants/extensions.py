"""Skills, subagents and MCP servers. Each request describes them, and their bodies load on demand."""

from collections.abc import Callable
from typing import NamedTuple

from seeit.core.model import StartupKind
from seeit.core.workspace import Workspace

SKILL_FILE = "SKILL.md"


class Extension(NamedTuple):
    """A skill, command, subagent or MCP server. `bytes` is the size of its entry in every request."""

    path: str
    kind: StartupKind
    name: str
    bytes: int | None
    # Why no request lists it, if none does; and whether it was plainly meant to be listed.
    why_not: str = ""
    is_mistake: bool = False
    # Why its name is listed without its description, if it is.
    only_named: str = ""


# How one assistant finds its extensions. `shelves.py` has the parts that all of them share.
ExtensionLoader = Callable[[Workspace], list[Extension]]
