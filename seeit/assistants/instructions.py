"""What the assistants' instruction files have in common."""

import os
from collections.abc import Callable, Iterable, Iterator

from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import GIT, expand_braces
from seeit.parsers.front_matter import parse_front_matter
from seeit.workspace.text import decode
from seeit.workspace.tree import folders_above, is_outside
from seeit.workspace.workspace import Workspace


def glob_trigger(globs: list[str], folder: str) -> Callable[[str], bool]:
    """These are plain globs, not gitignore syntax: `*.ts` is at the top only, and `**/*.ts` anywhere."""
    anchored = ["/" + glob.removeprefix("./").lstrip("/") for glob in globs]
    matcher = Matcher(anchored, GIT._replace(to_git_syntax=expand_braces))
    return lambda path: (
        path.startswith(folder) and not is_outside(path) and matcher.names(path[len(folder) :])
    )


def below_trigger(folder: str) -> Callable[[str], bool]:
    return lambda path: path.startswith(folder)


def folders_in_play(workspace: Workspace, in_context: Iterable[str]) -> list[str]:
    """The root, the folders above it, and those that lead to a file in context."""
    inner = [folder for path in in_context if not is_outside(path) for folder in folders_above(path)]
    return list(dict.fromkeys([*workspace.ancestors(), "", *inner]))


def files_below(workspace: Workspace, folder: str) -> Iterator[str]:
    for parent, _, names in sorted(os.walk(workspace.absolute(folder))):
        yield from (workspace.label(os.path.join(parent, name)) for name in sorted(names))


def read_front_matter(workspace: Workspace, path: str) -> dict[str, str] | None:
    return parse_front_matter(decode(workspace.read(path, "rule file") or b""))
