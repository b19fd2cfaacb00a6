"""A line in some other syntax than gitignore's."""

import re
from collections.abc import Iterator
from functools import partial

from seeit.checks.project import IgnoreFile, Project
from seeit.checks.rule import Hit, Rule, hit_at, rewriting
from seeit.checks.rules.inline_comment import split_comment
from seeit.ignore.pattern import Pattern
from seeit.ignore.restatements import expand_braces

_SUSPECT = re.compile(r"""[\\{"'`^$|+\[]|\./|~/|//|^!$""")
_REGEX = r"^\^|[\w)/]\$$|\([^()]*\|[^()]*\)|\.\*\\\.|\.\+(?:$|\\)|\\[dw][+{]"
# What is wrong, and the lines that were meant if that is plain.
Diagnosis = tuple[str, list[str] | None]


def find(project: Project) -> Iterator[Hit]:
    for file in project.ignore_files:
        for pattern in file.patterns:
            if not _SUSPECT.search(pattern.text) or split_comment(pattern.text)[1]:
                continue
            diagnosis = _diagnose(project, file, pattern)
            if diagnosis is None or project.has_match(file, pattern.text):
                continue
            fault, meant = diagnosis
            if meant is None:
                yield hit_at(file, pattern, fault)
                continue
            lines = ["!" * pattern.negated + glob for glob in meant]
            advice = f"write {' and '.join(f'`{line}`' for line in lines)}" if lines else "remove it"
            yield hit_at(
                file, pattern, f"{fault}; {advice}", repair=partial(rewriting, file, pattern.line, lines)
            )


def _diagnose(project: Project, file: IgnoreFile, pattern: Pattern) -> Diagnosis | None:
    glob = pattern.text[pattern.negated :]
    if not glob:
        return "negates nothing", []
    if quoted := re.fullmatch(r"""(["'`])(.+)\1,?""", glob):
        return "has quotes, which count as part of the name", [quoted[2]]
    if glob.startswith(("~/", "../", "..\\")) or re.match(r"[A-Za-z]:[\\/]", glob):
        return "points outside the ignore file's folder", None
    if re.search(_REGEX, glob):
        return "is a regular expression, not a glob", None
    if _has_backslash_separator(project, file, glob):
        return "has a backslash, which escapes and does not separate", [
            re.sub(r"^\./", "/", glob.replace("\\", "/"))
        ]
    if glob.startswith("./"):
        return "starts with ./, which no path does", [glob[1:]] if glob != "./" else None
    if not file.stage.dialect.restate and len(alternatives := expand_braces(glob)) > 1:
        return "has braces, which are not expanded", alternatives
    if not pattern.segments or {".", ".."}.intersection(pattern.segments):
        return "has a broken bracket" if "[" in glob else "has an empty name, `.` or `..` in its path", None
    return None


def _has_backslash_separator(project: Project, file: IgnoreFile, glob: str) -> bool:
    if re.search(r"(?<!\\)\\[^\W_]|[\w.]\\\*|[\w*]\\$", re.sub(r"\[[^\]]*\]", "", glob)):
        return True
    # In `config\.env` it may be a harmless escape, unless such a folder exists.
    folder, backslash, _ = glob.lstrip("/").partition("\\")
    return (
        bool(folder and backslash)
        and "/" not in folder
        and project.workspace.tree.kind(file.folder + folder) == "folder"
    )


RULE = Rule(
    "unmatchable-pattern",
    "error",
    "A line matches nothing, so it protects nothing",
    "Ignore files take globs with `/`. They know no `./`, `~/`, backslash separators, braces, quotes or "
    "regular expressions, and a broken bracket or a lone `!` voids the line.",
    "Write it as a plain glob, one pattern on each line.",
    before={".cursorignore": "./keys\n*.{pem,p12}\n"},
    after={".cursorignore": "/keys\n*.pem\n*.p12\n"},
    find=find,
)
