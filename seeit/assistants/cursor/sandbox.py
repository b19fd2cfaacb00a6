"""`sandbox.json`, which the editor and the CLI share. It also decides what they can read outside the root."""

from collections.abc import Iterator

from seeit.assistants.cursor.settings import in_project_and_home
from seeit.assistants.settings import KnownKeys, Layers, read_layers, read_lenient
from seeit.core.workspace import Workspace
from seeit.ignore.rules import FixedOutcome, Safeguard

FILE = ".cursor/sandbox.json"
# What it may do in the folders that each of these keys lists.
FOLDER_KEYS = {
    "additionalReadPaths": "read",
    "additionalReadonlyPaths": "read",
    "additionalReadwritePaths": "change",
}
KNOWN_KEYS = KnownKeys(
    "",
    f"$schema type readBoundary disableTmpWrite enableSharedBuildCache networkPolicy {' '.join(FOLDER_KEYS)}",
)
_PLACES = [place._replace(is_rare=True) for place in in_project_and_home(FILE)]


def in_force(workspace: Workspace) -> Layers:
    return read_layers(workspace, _PLACES, read_lenient)


def _has_a_boundary(files: Layers) -> bool:
    return bool(files.value("readBoundary") == "workspace")


def safeguards(files: Layers) -> Iterator[Safeguard]:
    if files.value("type") != "insecure_none":
        yield files.safeguard("Cursor's sandbox", "type", default=FILE)
    if files.value("type") == "workspace_readonly":
        yield files.safeguard("Cursor's read-only sandbox", "type")
    if _has_a_boundary(files):
        yield files.safeguard("Cursor's limit on reads outside the project", "readBoundary")


def outside_root(files: Layers, *, is_searched: bool) -> FixedOutcome:
    if _has_a_boundary(files):
        file = files.origin("readBoundary")
        message = f"is outside the root: not searched, and readBoundary in {file} makes a read ask first"
        return FixedOutcome("hides", "documented", message, asks=True)
    cause = "as sandbox.json sets no readBoundary"
    if is_searched:
        message = f"is outside the root, but can be read and searched, {cause}"
        return FixedOutcome("limits", "documented", message, leaves_open=("mention",))
    message = f"is outside the root: never searched, but readable by name, {cause}"
    return FixedOutcome("hides", "reported", message)


def added_folders(workspace: Workspace, files: Layers) -> dict[str, FixedOutcome]:
    """The folders that `readBoundary` does not keep it from."""
    if not _has_a_boundary(files):
        return {}
    outcome = FixedOutcome("hides", "documented", "is outside the root, in a folder that sandbox.json adds")
    return {workspace.written_folder(path): outcome for key in FOLDER_KEYS for path in files.listed(key)}
