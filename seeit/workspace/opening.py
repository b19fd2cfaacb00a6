"""From what the user typed to a workspace and its labels."""

import os
from collections.abc import Iterable, Sequence

from seeit.workspace import limits
from seeit.workspace.environment import Environment
from seeit.workspace.repository import repository_around
from seeit.workspace.root import find_root
from seeit.workspace.tree import is_outside
from seeit.workspace.typed_paths import absolute_path, label_for, tidy
from seeit.workspace.workspace import Workspace

_PATHS_THAT_CHOOSE_THE_ROOT = 20
_PATHS_AT_ONCE = 32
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
        root_is_given=root is not None,
        isolated=isolated,
        hierarchical=hierarchical,
        global_ignores=global_ignores,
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
        if (other := repository_around(os.path.dirname(label))) and other != workspace.repository:
            workspace.remark(
                f"{other.top} is another project, whose rules are not applied: ask about it on its own"
            )
    return workspace, labels


def _are_plain(paths: Sequence[str]) -> bool:
    """Whether relative paths need neither tidying nor normalizing, which is true of most long lists."""
    text = "/".join(["", *paths, ""])
    if not (text.isascii() and text.isprintable()) or max(map(len, paths)) > limits.PATH_DEPTH:
        return False
    return not any(sign in text for sign in _SIGNS_OF_WORK) and not any(path[0] in "@~ " for path in paths)
