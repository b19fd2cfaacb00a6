"""From what the user typed to a workspace: which folder is its root, and the label of each path."""

import os
import re
from collections.abc import Sequence

from seeit.core import limits
from seeit.core.environment import Environment, from_uri
from seeit.core.files import cause_of, is_bare, is_link, read_file, repository_around, upwards
from seeit.core.model import SeeitError
from seeit.core.records import first_text, items, parse_object
from seeit.core.text import decode
from seeit.core.tree import is_outside, label_of
from seeit.core.typed_paths import absolute_path, given_path, label_for, tidy
from seeit.core.workspace import Workspace

_PATHS_THAT_CHOOSE_THE_ROOT = 20
# Most paths in a long list are like this, and need neither tidying nor normalizing.
_PLAIN_PATH = re.compile(r"(?a)(?:\.?\w[\w.-]*+/)*+\.?\w[\w.-]*+")


def labels_for(typed: Sequence[str], workspace: Workspace, *, verbatim: bool) -> list[str]:
    environment = workspace.environment
    here = workspace.folder_label(os.path.realpath(environment.cwd))
    can_skip = environment.platform == "linux" and not is_outside(here)

    def label(path: str) -> str:
        if can_skip and len(path) < limits.PATH_DEPTH and _PLAIN_PATH.fullmatch(path):
            return here + path
        return label_for(path if verbatim else tidy(path, environment, workspace.root), workspace)

    labels = list(map(label, typed))
    for outside in filter(is_outside, labels[:_PATHS_THAT_CHOOSE_THE_ROOT]):
        other = repository_around(os.path.dirname(outside))
        if other and other != workspace.repository and workspace.folder_holding(outside) == workspace.root:
            workspace.add_notice(
                f"{other.top} is another project, and its ignore files are not applied: run seeit there"
            )
    return labels


def find_root(
    environment: Environment,
    given: str | None,
    typed: Sequence[str],
    markers: Sequence[str],
    *,
    verbatim: bool,
) -> str:
    """The real path of the root: the `given` one, or the project around the `typed` paths."""
    if given is not None:
        root = os.path.realpath(given_path(given or os.curdir, environment))
    else:
        first = (
            path if verbatim else tidy(path, environment) for path in typed[:_PATHS_THAT_CHOOSE_THE_ROOT]
        )
        root = _discover(environment, [absolute_path(path, environment) for path in first], markers)
    try:
        os.scandir(root).close()
    except OSError as error:
        raise SeeitError(f"cannot open the root {given or root}: {cause_of(error)}") from None
    if is_bare(root):
        raise SeeitError(f"{root} is a bare repository: it has no files to judge, so run seeit in a clone")
    return root


def _discover(environment: Environment, paths: Sequence[str], markers: Sequence[str]) -> str:
    cwd = os.path.realpath(environment.cwd)
    here = _project_around(cwd, environment.home, markers)
    if not paths:
        return here or cwd
    # From a superproject, a file in its submodule is judged by the superproject's rules too.
    from_work_tree = here and here != environment.home and repository_around(here)
    if here and from_work_tree and any(_is_inside(here, path) for path in paths):
        return here
    start = paths[0] if os.path.isdir(paths[0]) and not is_link(paths[0]) else os.path.dirname(paths[0])
    return _project_around(os.path.realpath(start), environment.home, markers) or here or cwd


def _is_inside(folder: str, path: str) -> bool:
    return not is_outside(label_of(folder, path)) or not is_outside(label_of(folder, os.path.realpath(path)))


def _project_around(folder: str, home: str, markers: Sequence[str]) -> str | None:
    """The git work tree around a folder, or else the nearest folder that holds one of the `markers`."""
    if repository := repository_around(folder):
        return repository.top
    for candidate in upwards(folder):
        if candidate != home and any(os.path.lexists(os.path.join(candidate, name)) for name in markers):
            return candidate
    return None


def folders_listed_in(file: str) -> list[str]:
    """Raises `UnreadableError`."""
    listed = items(parse_object(decode(read_file(file) or b""), lenient=True), "folders")
    paths = filter(None, (first_text(folder, "uri", "path").replace("\0", "") for folder in listed))
    return [
        from_uri(path) if "://" in path else os.path.join(os.path.dirname(file), path.replace("\\", "/"))
        for path in paths
    ]
