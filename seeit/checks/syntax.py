"""Lines that are written in some other syntax than gitignore's."""

import re
from collections.abc import Callable

from seeit.ignore.matching.dialects import expand_braces
from seeit.ignore.matching.pattern import Pattern

_SUSPECT = re.compile(r"""[\\{"'`^$|+\[]|\./|~/|//|^!$""")
_REGEX = r"^\^|[\w)/]\$$|\([^()]*\|[^()]*\)|\.\*\\\.|\.\+(?:$|\\)|\\[dw][+{]"
# What is wrong, and the lines that were meant if that is plain.
Diagnosis = tuple[str, list[str] | None]


def diagnose(
    pattern: Pattern, *, expands_braces: bool, is_folder: Callable[[str], bool] = lambda _: False
) -> Diagnosis | None:
    glob = pattern.text.removeprefix("!")
    if not _SUSPECT.search(pattern.text):
        return None
    if not glob:
        return "negates nothing", []
    if quoted := re.fullmatch(r"""(["'`])(.+)\1,?""", glob):
        return "has quotes, which count as part of the name", [quoted[2]]
    if glob.startswith(("~/", "../", "..\\")) or re.match(r"[A-Za-z]:[\\/]", glob):
        return "points outside the ignore file's folder", None
    if re.search(_REGEX, glob):
        return "is a regular expression, not a glob", None
    if _has_backslash_separator(glob, is_folder):
        return "has a backslash, which escapes and does not separate", [
            re.sub(r"^\./", "/", glob.replace("\\", "/"))
        ]
    if glob.startswith("./"):
        return "starts with ./, which no path does", [glob[1:]] if glob != "./" else None
    if not expands_braces and len(alternatives := expand_braces(glob)) > 1:
        return "has braces, which are not expanded", alternatives
    if not pattern.segments or {".", ".."}.intersection(pattern.segments):
        return "has a broken bracket" if "[" in glob else "has an empty name, `.` or `..` in its path", None
    return None


def _has_backslash_separator(glob: str, is_folder: Callable[[str], bool]) -> bool:
    if re.search(r"(?<!\\)\\[^\W_]|[\w.]\\\*|[\w*]\\$", re.sub(r"\[[^\]]*\]", "", glob)):
        return True
    # In `config\.env` it may be a harmless escape, unless such a folder exists.
    folder, backslash, _ = glob.lstrip("/").partition("\\.")
    return bool(folder and backslash) and "/" not in folder and is_folder(folder)
