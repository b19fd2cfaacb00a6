"""From what the user typed to a workspace: which folder is its root, and the label of each path."""

import os
from collections.abc import Iterable, Sequence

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
_PATHS_AT_ONCE = 32
_SIGNS_OF_WORK = ("//", "/./", "/../", "\\", ":", "#", "\0", '"', "'", " /")


def open_workspace(
    environment: Environment,
    root: str | None,
    typed: Sequence[str] = (),
    *,
    root_markers: Sequence[str],
    folders: Sequence[str] = (),
    verbatim: bool = False,
    isolated: bool = False,
    names_only: bool = False,
    hierarchical: bool | None = None,
    global_ignores: Iterable[str] = (),
    config_file: str | None = None,
) -> tuple[Workspace, list[str]]:
    def cleaned(path: str, base: str | None) -> str:
        return path if verbatim else tidy(path, environment, base)

    first = [absolute_path(cleaned(path, root), environment) for path in typed[:_PATHS_THAT_CHOOSE_THE_ROOT]]
    workspace = Workspace(
        _find_root(environment, root, first, root_markers),
        environment,
        root_is_given=root is not None,
        isolated=isolated,
        names_only=names_only,
        hierarchical=hierarchical,
        global_ignores=global_ignores,
        config_file=config_file,
    )
    for folder in folders:
        workspace.add_folder(folder)
        if not os.path.isdir(folder):
            workspace.add_notice(
                f"the workspace's folder {workspace.label(os.path.normpath(folder))} is not there"
            )
    here = workspace.folder_label(os.path.realpath(environment.cwd))
    can_skip = environment.platform == "linux" and not is_outside(here)
    labels = []
    for start in range(0, len(typed), _PATHS_AT_ONCE):
        some = typed[start : start + _PATHS_AT_ONCE]
        if can_skip and _are_plain(some):
            labels += [here + path for path in some]
        else:
            labels += [label_for(cleaned(path, workspace.root), workspace) for path in some]
    for label in filter(is_outside, labels[:_PATHS_THAT_CHOOSE_THE_ROOT]):
        if workspace.folder_holding(label) != workspace.root:
            continue
        if (other := repository_around(os.path.dirname(label))) and other != workspace.repository:
            workspace.add_notice(
                f"{other.top} is another project, and its ignore files are not applied: run seeit there"
            )
    return workspace, labels


def _are_plain(paths: Sequence[str]) -> bool:
    """Whether relative paths need neither tidying nor normalizing, which is true of most long lists."""
    text = "/".join(["", *paths, ""])
    if not (text.isascii() and text.isprintable()) or max(map(len, paths)) > limits.PATH_DEPTH:
        return False
    return not any(sign in text for sign in _SIGNS_OF_WORK) and not any(path[0] in "@~ " for path in paths)


def _find_root(
    environment: Environment, given: str | None, paths: Sequence[str], markers: Sequence[str]
) -> str:
    """The real path of the root: the `given` one, or the project around the absolute `paths`."""
    if given is not None:
        root = os.path.realpath(given_path(given or os.curdir, environment))
    else:
        root = _discover(environment, paths, markers)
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
