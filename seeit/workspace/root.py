"""Which folder is open in the editor."""

import os
from collections.abc import Sequence

from seeit.model import SeeitError
from seeit.workspace.environment import Environment
from seeit.workspace.files import cause_of
from seeit.workspace.repository import is_bare, repository_around, upwards
from seeit.workspace.tree import is_outside, label_of

_MARKERS = (".cursorignore", ".cursor")


def find_root(environment: Environment, given: str | None, paths: Sequence[str] = ()) -> str:
    """The real path of the root: the `given` one, or the project around the absolute `paths`."""
    if given is not None:
        root = os.path.realpath(os.path.join(environment.cwd, environment.expand_home(given)))
    else:
        root = _discover(environment, paths)
    try:
        os.scandir(root).close()
    except OSError as error:
        raise SeeitError(f"cannot open the root {given or root}: {cause_of(error)}") from None
    if is_bare(root):
        raise SeeitError(f"{root} is a bare repository: it has no files to judge, so run seeit in a clone")
    return root


def _discover(environment: Environment, paths: Sequence[str]) -> str:
    cwd = os.path.realpath(environment.cwd)
    here = _project_around(cwd, environment.home)
    if not paths:
        return here or cwd
    # From a superproject, a file in its submodule is judged by the superproject's rules too.
    from_work_tree = here and here != environment.home and repository_around(here)
    if here and from_work_tree and any(_is_inside(here, path) for path in paths):
        return here
    start = (
        paths[0] if os.path.isdir(paths[0]) and not os.path.islink(paths[0]) else os.path.dirname(paths[0])
    )
    return _project_around(os.path.realpath(start), environment.home) or here or cwd


def _is_inside(folder: str, path: str) -> bool:
    return not is_outside(label_of(folder, path)) or not is_outside(label_of(folder, os.path.realpath(path)))


def _project_around(folder: str, home: str) -> str | None:
    if repository := repository_around(folder):
        return repository.top
    for candidate in upwards(folder):
        if candidate != home and any(os.path.lexists(os.path.join(candidate, name)) for name in _MARKERS):
            return candidate
    return None
