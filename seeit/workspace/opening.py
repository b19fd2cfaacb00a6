"""From what the user typed to a workspace and its labels."""

import os
from collections.abc import Iterable, Sequence

from seeit.workspace import limits
from seeit.workspace.environment import Environment
from seeit.workspace.root import find_root
from seeit.workspace.tree import is_outside
from seeit.workspace.typed_paths import absolute_path, label_for, tidy
from seeit.workspace.workspace import Workspace

_PATHS_THAT_CHOOSE_THE_ROOT = 20
# A path with none of these, between slashes, needs neither tidying nor normalizing.
_SIGNS_OF_WORK = ("//", "/./", "/../", "\\", ":", "#", "\0", '"', " /")


def open_workspace(
    environment: Environment,
    root: str | None,
    typed: Sequence[str] = (),
    *,
    verbatim: bool = False,
    isolated: bool = False,
    hierarchical: bool | None = None,
    global_ignores: Iterable[str] = (),
) -> tuple[Workspace, list[str]]:
    def cleaned(path: str, base: str | None) -> str:
        return path if verbatim else tidy(path, environment, base)

    first = [absolute_path(cleaned(path, root), environment) for path in typed[:_PATHS_THAT_CHOOSE_THE_ROOT]]
    workspace = Workspace(
        find_root(environment, root, first),
        environment,
        isolated=isolated,
        hierarchical=hierarchical,
        global_ignores=global_ignores,
    )
    here = workspace.folder_label(os.path.realpath(environment.cwd))
    takes_shortcut = environment.platform == "linux" and not is_outside(here)
    labels = [
        here + path
        if takes_shortcut and _is_plain(path)
        else label_for(cleaned(path, workspace.root), workspace)
        for path in typed
    ]
    return workspace, labels


def _is_plain(path: str) -> bool:
    framed = f"/{path}/"
    if not (path.isascii() and path.isprintable()) or path[:1] in "@~ " or len(path) > limits.PATH_DEPTH:
        return False
    return not any(map(framed.__contains__, _SIGNS_OF_WORK))
