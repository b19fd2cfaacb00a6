"""What closes the ways round a `.cursorignore`. Most are switches in Cursor itself, which no file can set."""

from collections.abc import Iterator, Sequence

from seeit.assistants.cursor import is_installed
from seeit.assistants.cursor.settings import SANDBOX, allowlisted_commands, sandbox_settings
from seeit.assistants.remedies import Remedy, from_home
from seeit.assistants.settings import first_set
from seeit.core.model import Way
from seeit.core.words import counted, listed
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver

_BOUNDARY_COST = (
    "Cursor then asks before it reads any file outside a project, and its sandboxed commands cannot read one."
)


def remedies(resolver: AccessResolver, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if way == "read" and from_home(workspace, paths):
        edits = {workspace.home_folder() + SANDBOX: _with_a_read_boundary}
        yield Remedy("Keep its reads inside the project.", edits, _BOUNDARY_COST)
    if way == "terminal":
        yield Remedy(_to_use_the_sandbox(workspace))
    if way == "subfolder":
        yield Remedy("Open the project's root, or turn on Hierarchical Cursor Ignore in Cursor's settings.")


def _with_a_read_boundary(text: str) -> str | None:
    from seeit.core.editing import json_with

    return json_with(text, ["readBoundary"], "workspace", lenient=True)


def _to_use_the_sandbox(workspace: Workspace) -> str:
    kind, file = first_set(sandbox_settings(workspace), "type")
    if kind == "insecure_none":
        return f"Remove the type insecure_none from {file}, which switches its sandbox off."
    said = "In Cursor's settings, choose a run mode with the sandbox. seeit cannot see which mode you use."
    if not is_installed(workspace.environment):
        said = "Cursor is not installed here. Whoever uses it has to choose a run mode with the sandbox."
    if commands := allowlisted_commands(workspace):
        number = counted(sum(commands.values()), "command")
        said += (
            f" Also check terminalAllowlist in {listed(list(commands))}: it lets {number} skip the sandbox."
        )
    return said
