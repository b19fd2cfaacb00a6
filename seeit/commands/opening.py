"""From the options that describe a workspace to the workspace."""

import os
from collections.abc import Sequence
from typing import Any

from seeit.assistants import NAMES, root_markers, traces_of
from seeit.core.environment import Environment
from seeit.core.errors import SeeitError
from seeit.core.files import UnreadableError
from seeit.core.git_runner import ask_for_git_config
from seeit.core.typed_paths import find_root, folders_listed_in, given_path, labels_for
from seeit.core.words import listed
from seeit.core.workspace import Workspace


def root_and_folders(given: str | None, environment: Environment) -> tuple[str | None, list[str]]:
    """The root, and its folders if `--root` names a `.code-workspace` file."""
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
    for_every_clone: bool = False,
    any_root: bool = False,
    verbatim: bool = False,
    secrets_from: Sequence[str] = (),
    **options: Any,
) -> tuple[Workspace, list[str]]:
    """Opens the workspace with its `options`, and gives the label of each `typed` path.

    Only with `any_root` may it be a multi-root workspace.
    """
    environment = Environment.current()
    given, folders = root_and_folders(root, environment)
    found = find_root(environment, given, typed, root_markers, verbatim=verbatim)
    workspace = Workspace(found, environment, root_is_given=given is not None, **options)
    if for_every_clone and not workspace.isolated:
        workspace.isolated = workspace.for_every_clone = True
    if workspace.repository and not workspace.isolated:
        ask_for_git_config(workspace, workspace.repository)
    for folder in folders:
        workspace.add_folder(folder)
        if not os.path.isdir(folder):
            missing = workspace.label(os.path.normpath(folder))
            workspace.add_notice(f"the workspace's folder {missing} is not there")
    if workspace.folders and not any_root:
        names = listed([workspace.label(folder) or "." for folder in workspace.folders], 9)
        raise SeeitError(f"this command takes one of the workspace's folders as --root: {names}")
    for file in secrets_from:
        from seeit.secrets.reports import read_secret_list

        workspace.reported_secrets |= read_secret_list(workspace, file)
    return workspace, labels_for(typed, workspace, verbatim=verbatim)


def is_a_project(workspace: Workspace) -> bool:
    """Whether the root is a repository or has an assistant's files. The home folder never counts."""
    signs = (sign for name in NAMES for sign in traces_of(name).signs)
    is_one = workspace.repository is not None or any(map(workspace.disk.kind, signs))
    return is_one and not workspace.is_home
