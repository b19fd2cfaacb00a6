"""Git's settings for one repository, from the files and variables that git would read, in its order."""

import os
from collections.abc import Iterator

from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import Dialect
from seeit.workspace.files import UnreadableError, as_text
from seeit.workspace.git_config import parse_git_config
from seeit.workspace.repository import Repository, current_branch
from seeit.workspace.workspace import Workspace

GIT_CONFIGURATION = "git configuration"


def git_settings(workspace: Workspace, repository: Repository) -> dict[str, str]:
    settings: dict[str, str] = {}
    seen: set[str] = set()
    for path in _files(workspace, repository):
        settings.update(_entries(workspace, repository, path, seen))
    if settings.get("extensions.worktreeconfig") == "true":
        settings.update(
            _entries(workspace, repository, os.path.join(repository.git_dir, "config.worktree"), seen)
        )
    variables = workspace.environment.variables
    index = 0
    while variables.get("GIT_CONFIG_COUNT", "0") != str(index) and f"GIT_CONFIG_KEY_{index}" in variables:
        settings[variables[f"GIT_CONFIG_KEY_{index}"].lower()] = variables.get(
            f"GIT_CONFIG_VALUE_{index}", ""
        )
        index += 1
    return settings


def _files(workspace: Workspace, repository: Repository) -> Iterator[str]:
    environment = workspace.environment
    variables = environment.variables
    if variables.get("GIT_CONFIG_NOSYSTEM", "").lower() in ("", "0", "false"):
        yield variables.get("GIT_CONFIG_SYSTEM", os.path.join(environment.system_root, "etc", "gitconfig"))
    if "GIT_CONFIG_GLOBAL" in variables:
        yield variables["GIT_CONFIG_GLOBAL"]
    else:
        yield os.path.join(environment.config_home, "git", "config")
        yield os.path.join(environment.home, ".gitconfig")
    yield os.path.join(repository.common_dir, "config")


def _entries(
    workspace: Workspace, repository: Repository, path: str, seen: set[str]
) -> list[tuple[str, str]]:
    """A file's entries, with those of the files that it includes in their places."""
    real = os.path.realpath(path) if path and "\0" not in path else os.devnull
    if real == os.devnull or real in seen or len(seen) > 100:
        return []
    seen.add(real)
    label = workspace.label(os.path.abspath(path))
    entries = []
    try:
        for key, value in parse_git_config(
            as_text(workspace.read(label, GIT_CONFIGURATION) or b"").replace("\0", "")
        ):
            entries.append((key, value))
            if _includes(workspace, repository, key, os.path.dirname(path)):
                included = os.path.join(os.path.dirname(path), workspace.environment.expand_home(value))
                entries += _entries(workspace, repository, included, seen)
    except UnreadableError as error:
        workspace.record_unreadable(label, GIT_CONFIGURATION, error)
    return entries


def _includes(workspace: Workspace, repository: Repository, key: str, folder: str) -> bool:
    if not (key.startswith("includeif.") and key.endswith(".path")):
        return key == "include.path"
    test, _, glob = key.removeprefix("includeif.").removesuffix(".path").partition(":")
    glob = glob + "**" if glob.endswith("/") else glob
    if test == "onbranch":
        return Matcher([f"/{glob}"]).names(current_branch(repository))
    if test not in ("gitdir", "gitdir/i"):
        return False
    glob = folder + glob[1:] if glob.startswith("./") else workspace.environment.expand_home(glob)
    glob = glob.replace(os.sep, "/") if os.path.isabs(glob) else f"**/{glob}"
    matcher = Matcher([f"/{glob.lstrip('/')}"], Dialect(ignores_case=test == "gitdir/i"))
    return matcher.names(repository.git_dir.replace(os.sep, "/").lstrip("/"))
