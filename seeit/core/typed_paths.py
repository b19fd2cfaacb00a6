"""From paths as people type and paste them to the root of their project, and to their labels."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from seeit.core import files, limits
from seeit.core.environment import Environment, from_uri, local_path
from seeit.core.errors import SeeitError
from seeit.core.files import is_link, repository_around, upwards
from seeit.core.records import first_text, items, parse_object
from seeit.core.text import as_bytes, as_text, decode
from seeit.core.tree import is_inside, is_outside
from seeit.core.workspace import Workspace

_LINE_SUFFIX = r"(?::(\d+)(?:[:-]\d+)?:?|#L(\d+)(?:-L?\d+)?)$"
_PATHS_THAT_CHOOSE_THE_ROOT = 20
_Markers = Callable[[], Sequence[str]]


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
    *decorated, bare = _spellings(typed, environment)
    for spelling in decorated:
        if any(os.path.lexists(os.path.join(base, spelling)) for base in (environment.cwd, root) if base):
            return spelling
    return bare


def given_path(typed: str, environment: Environment) -> str:
    """The absolute path of an option's file or folder."""
    return absolute_path(tidy(typed, environment), environment)


def with_wildcards_expanded(typed: Sequence[str], environment: Environment) -> list[str]:
    """Expands `*` and `?`, which Windows shells leave to the program. Brackets stay literal."""
    if environment.platform != "win32":
        return list(typed)
    from glob import glob

    paths: list[str] = []
    for path in typed:
        is_wild = "*" in path or "?" in path
        found = glob(path.replace("[", "[[]"), recursive=True, include_hidden=True) if is_wild else []
        paths += sorted(found) or [path]
    return paths


def line_in(typed: str, label: str) -> int | None:
    """The line that was typed after a path, as in `a.py:600`."""
    suffix = re.search(_LINE_SUFFIX, typed.strip()) if typed[-1:] in "0123456789: " else None
    return int((suffix[1] or suffix[2])[:18]) if suffix and not label.endswith(suffix[0]) else None


def _spellings(path: str, environment: Environment) -> Iterator[str]:
    """The path as typed, then with one more kind of decoration removed at each step."""
    yield path
    if path != path.strip():
        path = path.strip()
        yield path
    if len(path) > 2 and path[0] in "\"'" and path[-1] == path[0]:
        path = path[1:-1]
        if _may_be_quoted_by_git(path, environment):
            as_on_windows = local_path(path, environment)
            # Git's escapes are Python's too, and each stands for one byte.
            path = as_text(as_bytes(path).decode("unicode_escape").encode("latin-1"))
            yield from (path, as_on_windows)
        yield path
    if path.startswith("@") and not os.path.isdir(os.path.join(environment.cwd, path.partition("/")[0])):
        path = path[1:]
        yield path
    if path.startswith("~"):
        path = environment.expand_home(path)
        yield path
    if "\\" in path or path.startswith(("file://", "//wsl")) or ":/" in path[1:4]:
        path = local_path(path, environment)
        yield path
    if (":" in path or "#" in path) and (suffix := re.search(_LINE_SUFFIX, path)):
        yield path[: suffix.start()]


def _may_be_quoted_by_git(body: str, environment: Environment) -> bool:
    """Whether quoted text may have git's escapes. In a Windows path, `\\t` is not a tab."""
    escapes = r"[0-3][0-7]{2}" + ("" if environment.platform == "win32" else r'|[abtnvfr"\\]')
    is_absolute_on_windows = re.match(r"[A-Za-z]:\\|\\\\", body)
    return not is_absolute_on_windows and "\\" not in re.sub(rf"\\(?:{escapes})", "", body)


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
    may_be_from_root = is_outside(label) and not os.path.isabs(path)
    if may_be_from_root and (workspace.root_is_given or not os.path.lexists(absolute)):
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
    """A label in the disk's own spelling. Patterns match that spelling, and not what was typed."""
    from unicodedata import normalize

    if is_outside(label):
        return label
    stored = ""
    for name in label.split("/"):
        exists = workspace.disk.kind(stored + name) is not None
        if not (exists and workspace.environment.platform == "linux"):
            # A name that exists without being listed differs in letter case, on a disk that ignores it.
            fold = str.casefold if exists else str
            names = files.names_if_possible(workspace.absolute(stored))
            wanted = fold(normalize("NFC", name))
            twins = [other for other in names if fold(normalize("NFC", other)) == wanted]
            if exists and not twins and "~" in name:
                # Windows also knows a file by a short name, such as SECRET~1.
                twins = [os.path.basename(os.path.realpath(workspace.absolute(stored + name)))]
            name = name if name in twins or not twins else twins[0]
        stored += name + "/"
    return stored[:-1]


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
    one_for_each_folder = {os.path.dirname(outside): outside for outside in filter(is_outside, labels)}
    for folder, outside in one_for_each_folder.items():
        other = repository_around(folder)
        if other and other != workspace.repository and workspace.folder_holding(outside) == workspace.root:
            cause = "is another project, and its ignore files are not applied"
            workspace.add_notice(f"{other.top} {cause}: run seeit there")
    return labels


def find_root(
    environment: Environment, given: str | None, typed: Sequence[str], markers: _Markers, *, verbatim: bool
) -> str:
    """The real path of the root: the `given` one, or the project around the `typed` paths."""
    if given is not None:
        root = os.path.realpath(given_path(given or os.curdir, environment))
    else:
        first = typed[:_PATHS_THAT_CHOOSE_THE_ROOT]
        as_absolute = absolute_path if verbatim else given_path
        root = _discover(environment, [as_absolute(path, environment) for path in first], markers)
    try:
        os.scandir(root).close()
    except OSError as error:
        raise SeeitError(f"cannot open the root {given or root}: {files.cause_of(error)}") from None
    if all(os.path.exists(os.path.join(root, name)) for name in ("HEAD", "objects", "refs")):
        raise SeeitError(f"{root} is a bare repository: it has no files to judge, so run seeit in a clone")
    return root


def _discover(environment: Environment, paths: Sequence[str], markers: _Markers) -> str:
    cwd = os.path.realpath(environment.cwd)
    here = _project_around(cwd, environment.home, markers)
    if not paths:
        return here or cwd
    # From a superproject, a file in its submodule is judged by the superproject's rules too.
    from_work_tree = here and here != environment.home and repository_around(here)
    spellings = [*paths, *map(os.path.realpath, paths)]
    if here and from_work_tree and any(is_inside(here, path) for path in spellings):
        return here
    start = paths[0] if os.path.isdir(paths[0]) and not is_link(paths[0]) else os.path.dirname(paths[0])
    return _project_around(os.path.realpath(start), environment.home, markers) or here or cwd


def _project_around(folder: str, home: str, markers: _Markers) -> str | None:
    """The git work tree around a folder, or else the nearest folder that holds one of the `markers`."""
    if repository := repository_around(folder):
        return repository.top
    for candidate in upwards(folder):
        if candidate != home and any(os.path.lexists(os.path.join(candidate, name)) for name in markers()):
            return candidate
    return None


def folders_listed_in(file: str) -> list[str]:
    """The folders of a `.code-workspace` file. Raises `UnreadableError` if it is faulty."""
    listed = items(parse_object(decode(files.read_file(file) or b""), lenient=True), "folders")
    paths = filter(None, (first_text(folder, "uri", "path").replace("\0", "") for folder in listed))
    beside = partial(os.path.join, os.path.dirname(file))
    return [from_uri(path) if "://" in path else beside(path.replace("\\", "/")) for path in paths]
