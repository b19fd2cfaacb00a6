"""What closes the ways round a `.cursorignore`. Most are switches in Cursor itself, which no file can set."""

from collections.abc import Iterator, Sequence
from functools import partial

from seeit.assistants.cursor import is_installed
from seeit.assistants.cursor.settings import ALLOWLISTS, SANDBOX, read_sandbox
from seeit.assistants.remedies import Remedy, from_home
from seeit.assistants.settings import read_layers, read_lenient
from seeit.core.editing import json_with
from seeit.core.model import Way
from seeit.core.records import texts
from seeit.core.words import counted, listed
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver

_BOUNDARY_COST = (
    "Cursor then asks before it reads any file outside a project, and its sandboxed commands cannot read one."
)


def remedies(resolver: AccessResolver, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if way == "read" and from_home(workspace, paths):
        with_a_boundary = partial(json_with, keys=["readBoundary"], value="workspace", lenient=True)
        edits = {workspace.home_folder() + SANDBOX: with_a_boundary}
        yield Remedy("Keep its reads inside the project.", edits, _BOUNDARY_COST)
    if way == "terminal":
        yield Remedy(_to_use_the_sandbox(workspace))
    if way == "subfolder":
        yield Remedy("Open the project's root, or turn on Hierarchical Cursor Ignore in Cursor's settings.")


def _to_use_the_sandbox(workspace: Workspace) -> str:
    files = read_sandbox(workspace)
    if files.value("type") == "insecure_none":
        return f"Remove the type insecure_none from {files.origin('type')}, which switches its sandbox off."
    advice = "In Cursor's settings, choose a run mode with the sandbox. seeit cannot see which mode you use."
    if not is_installed(workspace.environment):
        advice = "Cursor is not installed here. Whoever uses it has to choose a run mode with the sandbox."
    allowlists = read_layers(workspace, ALLOWLISTS, read_lenient)
    commands = {file.file: texts(file.values, "terminalAllowlist") for file in allowlists}
    if holders := [file for file in commands if commands[file]]:
        number = counted(sum(map(len, commands.values())), "command")
        advice += f" Also check terminalAllowlist in {listed(holders)}: it lets {number} skip the sandbox."
    return advice
