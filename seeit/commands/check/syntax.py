"""Lines that are written in some other syntax than gitignore's."""

import re
from collections.abc import Callable
from typing import NamedTuple

from seeit.ignore.dialects import TooManyPatternsError, expand_braces
from seeit.ignore.pattern import Pattern

_SUSPECT = re.compile(
    r"""[^\w.*?/!@#-]|\./|//|^!$|^!?/(?:home|Users|root|mnt|var|srv|opt|tmp|work|[A-Za-z]/)""", re.ASCII
)
_REGEX = r"^\^|[\w)/]\$$|\([^()]*(?<!\[)\|[^()]*\)|\.\*\\\.|(?<!\*)\.\+(?:$|\\)|\\[dw][+{]"
# Editors and compilers write such files as `a.tx$` and `a.cm$`.
_REAL_EXTENSION = r"[\w/*-]*\*\.\w+\$"
_QUOTED = r"""["'`\u2018\u201c\u201e\u00ab](.+)["'`\u2019\u201d\u201c\u00bb],?"""
_INVISIBLE = r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]"
_ODD_SPACE = r"[\u00a0\u2000-\u200a\u202f\u3000]"
_ROOT_VARIABLE = r"\$(?:PWD|\{(?:PWD|workspaceFolder|workspaceRoot)\})(?=/)"
_VARIABLE = r"\$(?:HOME|USER|XDG_\w+)\b|\$\{\w+\}|%[A-Z_]{3,}%"
_HOME_FOLDERS = r"/(?:home|Users|root|mnt/[a-z]|[A-Za-z]/Users)/[^/]+/."

_MAY_BE_A_NAME = ", unless that is the file's name"
_HAS_BRACES = "has braces, which are not expanded"

# What is wrong, and the lines that were meant if that is plain.
Diagnosis = tuple[str, list[str] | None]


class Surroundings(NamedTuple):
    """What a diagnosis can know of the folder that holds the file."""

    expands_braces: bool = False
    is_folder: Callable[[str], bool] = lambda name: False
    # Its full path, with `/` at both ends.
    path: str = ""


def diagnose(pattern: Pattern, around: Surroundings = Surroundings()) -> Diagnosis | None:  # noqa: B008
    glob = pattern.text.removeprefix("!")
    is_in_full = bool(around.path) and glob.startswith(around.path)
    if not (is_in_full or _SUSPECT.search(pattern.text)):
        return None
    if not glob:
        return "negates nothing", []
    return _pasted(glob) or _outside(glob, around) or _other_syntax(pattern, glob, around)


def is_in_doubt(fault: str) -> bool:
    """Whether the line may be right as it stands, and name a file that this clone lacks."""
    return fault.endswith(_MAY_BE_A_NAME)


def plain_fault(pattern: Pattern) -> str:
    fault, _ = diagnose(pattern) or ("", None)
    return "" if is_in_doubt(fault) else fault


def is_whole_pattern(text: str) -> bool:
    """Whether some text looks like a complete pattern, and not like the first words of a longer name."""
    return re.search(r"\*|/$|(?:^|/)\.\w[\w.-]*$|\.[a-z]\w{0,7}$", text) is not None


def _pasted(glob: str) -> Diagnosis | None:
    """Diagnoses stray characters that were pasted from a chat, a document, a settings file or a merge."""
    if re.match(r"(?:<{7}|>{7}|\|{7})(?: |$)", glob):
        return "is the marker of a merge conflict that was never resolved", None
    if re.search(_INVISIBLE, glob) or re.search(_ODD_SPACE, glob):
        plain = re.sub(_ODD_SPACE, " ", re.sub(_INVISIBLE, "", glob)).strip()
        # macOS puts such a space in the name of a screenshot, and some scripts need a joiner.
        if not plain.isascii() or re.search(_ODD_SPACE, glob.strip()):
            return f"has an invisible character{_MAY_BE_A_NAME}", None
        return "has an invisible character", [plain] if plain else []
    bullet = re.fullmatch(r"[-*+\u2022\u2013] +(\S.*)", glob)
    # `* copy.*` is a glob, and a usual one.
    if bullet and (glob[0] != "*" or bullet[1][0] in ".*" or bullet[1].endswith("/")):
        if " " in bullet[1]:
            return f"starts with a list's bullet{_MAY_BE_A_NAME}", None
        return "starts with a list's bullet, which counts as part of the name", [bullet[1]]
    if quoted := re.fullmatch(_QUOTED, glob):
        names = re.split(r"""["'\u201d], *["'\u201c]""", quoted[1])
        return "has quotes, which count as part of the name", names
    if rule := re.fullmatch(r"(?i)read\((.+)\),?", glob):
        return "is a deny rule, which belongs in a settings file", [re.sub(r"^\./", "/", rule[1])]
    return _listed(glob)


def _listed(glob: str) -> Diagnosis | None:
    items = [item.strip() for item in glob.split(",")]
    if not re.search(r", +\S|,[.*/]|/,|,$", glob) or re.search(r"[{\[(]", glob) or glob == "*,":
        return None
    ends_well = not items[-1] or is_whole_pattern(items[-1]) or "/," in glob
    if ends_well and all(map(is_whole_pattern, items[:-1])):
        return "is a list, but each line is one pattern", list(filter(None, items))
    # `Acme, Inc` is a name.
    if ", " in glob and not re.search(", +[A-Z0-9]", glob):
        return f"looks like a list, but each line is one pattern{_MAY_BE_A_NAME}", None
    return None


def _outside(glob: str, around: Surroundings) -> Diagnosis | None:
    top = glob.lstrip("/").partition("/")[0]
    if re.match(_ROOT_VARIABLE, glob):
        return "has a variable, which is not expanded", [re.sub(_ROOT_VARIABLE, "", glob)]
    if re.match(_VARIABLE, glob):
        return "has a variable, which is not expanded", None
    is_in_full = len(around.path) > 1 and glob.startswith(around.path) and glob != around.path
    if (is_in_full or (around.path and re.match(_HOME_FOLDERS, glob))) and not around.is_folder(top):
        meant = [glob[len(around.path) - 1 :]] if is_in_full else None
        return "is an absolute path, but a leading / stands for the file's own folder", meant
    if glob.startswith(("~/", "../", "..\\")) or re.match(r"[A-Za-z]:[\\/]", glob):
        return "points outside the ignore file's folder", None
    return None


def _other_syntax(pattern: Pattern, glob: str, around: Surroundings) -> Diagnosis | None:
    if re.search(_REGEX, glob) and not re.fullmatch(_REAL_EXTENSION, glob):
        return "is a regular expression, not a glob", None
    if _has_backslash_separator(glob, around.is_folder):
        meant = re.sub(r"^\./", "/", glob.replace("\\", "/"))
        return "has a backslash, which escapes and does not separate", [meant]
    if glob.startswith("./"):
        return "starts with ./, which no path does", [glob[1:]] if glob != "./" else None
    try:
        if not around.expands_braces and len(alternatives := expand_braces(glob)) > 1:
            return _HAS_BRACES, alternatives
    except TooManyPatternsError:
        return _HAS_BRACES, None
    if not pattern.segments or {".", ".."}.intersection(pattern.segments):
        return "has a broken bracket" if "[" in glob else "has an empty name, `.` or `..` in its path", None
    return None


def _has_backslash_separator(glob: str, is_folder: Callable[[str], bool]) -> bool:
    if re.search(r"(?<!\\)\\[^\W_]|[\w.]\\\*|[\w*]\\$", re.sub(r"\\[\[\]]|\[[^\]]*\]", "", glob)):
        return True
    # In `config\.env` it may be a harmless escape, unless such a folder exists.
    folder, backslash, _ = glob.lstrip("/").partition("\\.")
    return bool(folder and backslash) and "/" not in folder and is_folder(folder)
