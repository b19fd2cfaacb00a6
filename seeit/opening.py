"""A workspace, from the options that describe it."""

from collections.abc import Sequence

from seeit.assistants import DEFAULT, assistant_named
from seeit.model import SeeitError
from seeit.multi_root import root_and_folders
from seeit.words import listed
from seeit.workspace.environment import Environment
from seeit.workspace.root import open_workspace
from seeit.workspace.workspace import Workspace


def opened(
    typed: Sequence[str] = (),
    *,
    root: str | None,
    isolated: bool,
    for_every_clone: bool = False,
    any_root: bool = False,
    verbatim: bool = False,
    names_only: bool = False,
    hierarchical: bool | None = None,
    global_ignore: Sequence[str] = (),
    config: str | None = None,
    secrets_from: Sequence[str] = (),
) -> tuple[Workspace, list[str]]:
    """The workspace, and the label of each `typed` path. With `any_root` it may be a multi-root one."""
    environment = Environment.current()
    root, folders = root_and_folders(root, environment)
    workspace, labels = open_workspace(
        environment,
        root,
        typed,
        folders=folders,
        root_markers=assistant_named(DEFAULT).root_markers,
        verbatim=verbatim,
        isolated=isolated or for_every_clone,
        names_only=names_only,
        hierarchical=hierarchical,
        global_ignores=global_ignore,
        config_file=config,
    )
    workspace.for_every_clone = for_every_clone and not isolated
    if workspace.folders and not any_root:
        names = listed([workspace.label(each) or "." for each in workspace.folders], 9)
        raise SeeitError(f"this command takes one of the workspace's folders as --root: {names}")
    for file in secrets_from:
        from seeit.parsers.secret_lists import read_secret_list

        workspace.reported_secrets |= read_secret_list(workspace, file)
    return workspace, labels
