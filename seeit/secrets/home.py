"""The usual credential files of the home folder, which an assistant's terminal can print in any project."""

import os

from seeit.core.files import names_if_possible
from seeit.core.workspace import Workspace

_USUAL = (
    *(".aws/credentials", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials"),
    *(".docker/config.json", ".kube/config", ".config/gh/hosts.yml"),
)


def credential_files(workspace: Workspace) -> list[str]:
    """The labels of those that exist. Not all of them hold a key."""
    home = workspace.environment.home
    names = [*_USUAL, *(f".ssh/{name}" for name in names_if_possible(os.path.join(home, ".ssh")))]
    paths = (os.path.normpath(os.path.join(home, name)) for name in names)
    return [] if workspace.isolated else [workspace.label(path) for path in paths if os.path.isfile(path)]
