"""From the options that describe a workspace to the workspace."""

import os
from collections.abc import Sequence

from seeit.assistants import DEFAULT, NAMES, assistant_named, traces_of
from seeit.core.environment import Environment
from seeit.core.files import UnreadableError, upwards
from seeit.core.git_runner import ask_for_git_config
from seeit.core.model import SeeitError
from seeit.core.root import folders_listed_in, open_workspace
from seeit.core.typed_paths import given_path
from seeit.core.words import listed
from seeit.core.workspace import Workspace


def root_and_folders(given: str | None, environment: Environment) -> tuple[str | None, list[str]]:
    """`--root` may name a `.code-workspace` file. Labels then start from that file's own folder."""
    if given is None or not given.endswith(".code-workspace") or os.path.isdir(given):
        return given, []

    file = given_path(given, environment)
    try:
        folders = folders_listed_in(file)
    except UnreadableError as error:
        raise SeeitError(f"cannot read {given}: {error}") from None
    if not folders:
        raise SeeitError(f"{given} lists no folders" if os.path.exists(file) else f"there is no file {given}")
    return os.path.dirname(file), folders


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
    if workspace.repository and not (isolated or for_every_clone):
        ask_for_git_config(workspace, workspace.repository)
    workspace.for_every_clone = for_every_clone and not isolated
    if workspace.folders and not any_root:
        names = listed([workspace.label(each) or "." for each in workspace.folders], 9)
        raise SeeitError(f"this command takes one of the workspace's folders as --root: {names}")
    for file in secrets_from:
        from seeit.secrets.reports import read_secret_list

        workspace.reported_secrets |= read_secret_list(workspace, file)
    return workspace, labels


def is_a_project(workspace: Workspace) -> bool:
    """A repository, or a folder with some assistant's files. The home folder has those too, and is none."""
    signs = (sign for name in NAMES for sign in traces_of(name).signs)
    is_one = workspace.repository is not None or any(map(workspace.disk.kind, signs))
    return is_one and workspace.root not in upwards(workspace.environment.home)
