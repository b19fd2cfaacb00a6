"""The settings of git that bear on ignoring, as git itself gives them.

`git config` runs no program of the repository.
"""

import os
import subprocess
from functools import partial
from typing import NamedTuple

from seeit.model import Source
from seeit.workspace.files import UnreadableError, cause_of
from seeit.workspace.repository import Repository
from seeit.workspace.workspace import Workspace

# An `include.path` that names a pipe would make git wait for ever.
_TIMEOUT_SECONDS = 5
_KEY_NOT_SET = 1
# A hook inherits these from its own repository, and the last one would replace all the usual files.
_FOREIGN_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_CONFIG")


class GitConfig(NamedTuple):
    excludes_file: str
    ignores_case: bool = False


def read_git_config(workspace: Workspace, repository: Repository) -> GitConfig:
    """If git cannot be asked, its defaults are given and the workspace says so."""
    default = GitConfig(os.path.join(workspace.environment.config_home, "git", "ignore"))
    git = workspace.environment.program("git")
    if git is None:
        workspace.add_notice(
            "git is not installed, so its settings are not read: its default excludes file is used"
        )
        return default
    try:
        excludes_file = _ask(git, workspace, repository, "path", "core.excludesFile")
        ignores_case = _ask(git, workspace, repository, "bool", "core.ignoreCase")
    except UnreadableError as error:
        label = workspace.label(os.path.join(repository.common_dir, "config"))
        workspace.record_unreadable(label, "git configuration", error)
        return default
    if excludes_file is None:
        excludes_file = default.excludes_file
    return GitConfig(excludes_file, ignores_case == "true")


def _ask(git: str, workspace: Workspace, repository: Repository, kind: str, key: str) -> str | None:
    variables = workspace.environment.variables
    ask = partial(
        subprocess.run,
        [git, "--git-dir=.git", "config", "-z", "--show-origin", f"--type={kind}", "--get", key],
        cwd=repository.top,
        env={name: value for name, value in variables.items() if name not in _FOREIGN_VARIABLES},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_TIMEOUT_SECONDS,
    )
    try:
        done = workspace.cached((repository, key), ask)
    except subprocess.TimeoutExpired:
        raise UnreadableError("git does not finish reading it") from None
    except OSError as error:
        raise UnreadableError(f"git cannot be run: {cause_of(error)}") from None
    if done.returncode == _KEY_NOT_SET:
        return None
    if done.returncode:
        # Git's message may quote a value, and the file may hold tokens.
        raise UnreadableError(
            "it, or a file read with it, is not valid git configuration: see `git config -l`"
        )
    origin, value, _ = os.fsdecode(done.stdout).split("\0")
    if origin.startswith("file:"):
        file = os.path.normpath(os.path.join(repository.top, origin.removeprefix("file:")))
        workspace.record(Source(workspace.label(file), "git configuration", "found", f"sets {key}"))
    return value
