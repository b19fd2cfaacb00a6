"""The answer that each vendor gives to one question: which edit closes this way to these files?"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple

from seeit.core.model import Way
from seeit.core.text import append_line
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver
from seeit.ignore.syntax import pasteable
from seeit.secrets import secrets_of

# Given a file's text, its new text. None if the file is not valid, or cannot be edited mechanically.
TextEdit = Callable[[str], str | None]


class Remedy(NamedTuple):
    """One way to close a way. Without `edits`, only the user can do what the `message` says."""

    message: str
    # By the label of the file.
    edits: Mapping[str, TextEdit] = {}
    # What stops working afterwards, as a sentence that names the assistant.
    cost: str = ""
    # It switches a sandbox on, which `protect` does only with --sandbox.
    is_a_sandbox: bool = False


# The candidates, best first. Each edit is tried before it is used, so a candidate need not be sure to work.
Remedies = Callable[[AccessResolver, Way, Sequence[str]], Iterator[Remedy]]


def appending(lines: Sequence[str]) -> TextEdit:
    return partial(reduce, append_line, lines)


def lines_naming(paths: Sequence[str]) -> list[str]:
    """The lines of an ignore file in the root that match exactly these paths."""
    return [f"/{pasteable(path)}" for path in paths if not is_outside(path)]


def ignoring_in_git(workspace: Workspace, paths: Sequence[str]) -> Iterator[Remedy]:
    """The remedy for a search that skips what git ignores. Only real secrets are kept out of git."""
    secrets = secrets_of(workspace)

    def is_a_real_secret(path: str) -> bool:
        secret = secrets.by_name(path)
        return (secret is not None and secret.by != "policy") or secrets.key_in(path) is not None

    if lines := lines_naming(
        [path for path in paths if workspace.disk.kind(path) and is_a_real_secret(path)]
    ):
        yield Remedy("Its search skips what git ignores.", {".gitignore": appending(lines)})


def from_home(workspace: Workspace, paths: Sequence[str]) -> list[str]:
    """Those of some paths that lie in the home folder and outside the project, written with `~/`."""
    return [written for path in paths if (written := workspace.for_people(path)) != path]
