"""Paths as people type and paste them, turned into labels."""

import os
import re
from collections.abc import Iterator, Sequence

from seeit.core import limits
from seeit.core.environment import Environment, local_path
from seeit.core.files import is_link, names_if_possible, upwards
from seeit.core.model import SeeitError
from seeit.core.text import as_bytes, as_text, decode
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace

_LINE_SUFFIX = r"(?::(\d+)(?:[:-]\d+)?:?|#L(\d+)(?:-L?\d+)?)$"
_C_ESCAPES = dict(zip(b"abtnvfr", b"\a\b\t\n\v\f\r", strict=True))


def read_path_list(data: bytes, *, verbatim: bool) -> list[str]:
    """The paths on standard input: NUL-separated if `verbatim`, else one on each line."""
    if verbatim:
        return [as_text(path) for path in data.split(b"\0") if path]
    text = decode(data)
    if "\0" in text:
        raise SeeitError("standard input holds NUL bytes: add -z if they separate the paths")
    return [line for line in text.replace("\r", "\n").split("\n") if line.strip()]


def tidy(typed: str, environment: Environment, root: str | None = None) -> str:
    """Drop the decoration that came with a path, unless a file really has that name."""
    spellings = list(_spellings(typed, environment))
    if len(spellings) > 1:
        bases = [environment.cwd, *([root] if root else [])]
        for spelling in spellings:
            if any(os.path.lexists(os.path.join(base, spelling)) for base in bases):
                return spelling
    return spellings[-1]


def given_path(typed: str, environment: Environment) -> str:
    """The absolute path of an option's file or folder."""
    return absolute_path(tidy(typed, environment), environment)


def with_wildcards_expanded(typed: Sequence[str], environment: Environment) -> list[str]:
    """The shells of Windows leave that to each program. Brackets are part of a name there."""
    if environment.platform != "win32":
        return list(typed)
    from glob import glob

    paths: list[str] = []
    for each in typed:
        is_wild = "*" in each or "?" in each
        found = glob(each.replace("[", "[[]"), recursive=True, include_hidden=True) if is_wild else []
        paths += sorted(found) or [each]
    return paths


def line_in(typed: str, label: str) -> int | None:
    """The line that was typed after a path, as in `a.py:600`."""
    suffix = re.search(_LINE_SUFFIX, typed.strip()) if typed[-1:] in "0123456789: " else None
    return int((suffix[1] or suffix[2])[:18]) if suffix and not label.endswith(suffix[0]) else None


def _spellings(path: str, environment: Environment) -> Iterator[str]:
    """The path as typed, then with one more kind of decoration removed at each step."""
    yield path
    if path != path.strip():
        yield (path := path.strip())
    if len(path) > 2 and path[0] == path[-1] in "\"'":
        path, as_windows = path[1:-1], local_path(path[1:-1], environment)
        if _may_be_quoted_by_git(path, environment):
            yield from (path := _unquote_as_git(path), as_windows)
        yield path
    if path.startswith("@") and not os.path.isdir(os.path.join(environment.cwd, path.partition("/")[0])):
        yield (path := path[1:])
    if path.startswith("~"):
        yield (path := environment.expand_home(path))
    if "\\" in path or path.startswith(("file://", "//wsl")) or ":/" in path[1:4]:
        yield (path := local_path(path, environment))
    if (":" in path or "#" in path) and (suffix := re.search(_LINE_SUFFIX, path)):
        yield path[: suffix.start()]


def _may_be_quoted_by_git(body: str, environment: Environment) -> bool:
    """In `"C:\\temp"`, as Windows copies a path, `\\t` is no tab. No name on Windows can hold one."""
    escapes = r"[0-3][0-7]{2}" + ("" if environment.platform == "win32" else r'|[abtnvfr"\\]')
    is_absolute_on_windows = re.match(r"[A-Za-z]:\\|\\\\", body)
    return not is_absolute_on_windows and "\\" not in re.sub(rf"\\(?:{escapes})", "", body)


def _unquote_as_git(body: str) -> str:
    def unescape(match: re.Match[bytes]) -> bytes:
        code = match[1]
        return bytes([int(code, 8) if len(code) == 3 else _C_ESCAPES.get(code[0], code[0])])

    return as_text(re.sub(rb'\\([0-3][0-7]{2}|[abtnvfr"\\])', unescape, as_bytes(body)))


def absolute_path(path: str, environment: Environment) -> str:
    if not path or "\0" in path:
        raise SeeitError("a path is empty" if not path else "a path holds a NUL byte")
    if path.startswith(("http://", "https://")):
        raise SeeitError(f"{path} is a URL: give the file's path in your clone")
    if path.count("/") > limits.PATH_DEPTH:
        raise SeeitError(f"a path is over the limit of {limits.PATH_DEPTH:,} levels")
    if environment.platform == "win32":
        path = local_path(path, environment)
    joined = os.path.join(environment.cwd, path)
    # `link/..` is the folder above the link's target, which plain normalizing gets wrong.
    before, dots, after = f"{joined}/".rpartition("/../")
    return os.path.normpath(os.path.join(os.path.realpath(before + dots), after) if dots else joined)


def label_for(path: str, workspace: Workspace) -> str:
    """A path's label. It is relative to the current folder, or to the root if it would fall outside."""
    environment = workspace.environment
    absolute = absolute_path(path, environment)
    label = _through_linked_root(absolute, workspace)
    if (
        is_outside(label)
        and not os.path.isabs(path)
        and (workspace.root_is_given or not os.path.lexists(absolute))
    ):
        from_root = workspace.label(os.path.normpath(os.path.join(workspace.root, path)))
        label = label if is_outside(from_root) else from_root
    if not label.isascii() or environment.platform != "linux":
        label = _as_stored(label, workspace)
    return label + "/" if path.endswith("/") and label and not label.endswith("/") else label


def _through_linked_root(absolute: str, workspace: Workspace) -> str:
    label = workspace.label(absolute)
    if is_outside(label):
        for folder in reversed(list(upwards(absolute))):
            if is_link(folder) and os.path.isdir(folder):
                rest = absolute[len(folder) :]
                if not is_outside(inside := workspace.label(os.path.realpath(folder) + rest)):
                    return inside
    return label


def _as_stored(label: str, workspace: Workspace) -> str:
    """The disk's own spelling of each name: rules are matched against that, not against what was typed."""
    from unicodedata import normalize

    if is_outside(label):
        return label
    stored = ""
    for name in label.split("/"):
        exists = workspace.disk.kind(stored + name) is not None
        if not (exists and workspace.environment.platform == "linux"):
            # A name that exists without being listed differs in letter case, on a disk that ignores it.
            fold = str.casefold if exists else str
            names = names_if_possible(workspace.absolute(stored))
            twins = [
                other for other in names if fold(normalize("NFC", other)) == fold(normalize("NFC", name))
            ]
            if exists and not twins and "~" in name:
                # Windows also knows a file by a short name, such as SECRET~1.
                twins = [os.path.basename(os.path.realpath(workspace.absolute(stored + name)))]
            name = name if name in twins or not twins else twins[0]
        stored += name + "/"
    return stored[:-1]
