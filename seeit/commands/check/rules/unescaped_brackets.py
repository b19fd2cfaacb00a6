"""Brackets that were meant as part of a name."""

import re
from collections.abc import Iterator
from functools import cache, partial

from seeit.commands.check.project import Project
from seeit.commands.check.repairs import rewriting
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.core.file_list import FileList
from seeit.ignore.dialects import Dialect
from seeit.ignore.matcher import Matcher


def find(project: Project) -> Iterator[Hit]:
    bracketed = cache(lambda: FileList.of(project.state.files.holding(["["])))
    for file in project.ignore_files:
        candidates = [pattern for pattern in file.patterns if "[" in pattern.text]
        paths = list(bracketed().under(file.folder).below("")) if candidates else []
        for pattern in candidates:
            glob = pattern.text.removeprefix("!")
            escaped = re.sub(r"(?<!\\)([\[\]])", r"\\\1", glob)
            # A git-ignored path is not among the project's files, but is on the disk.
            on_disk = [glob.lstrip("/")] if project.workspace.tree.kind(file.folder + glob.strip("/")) else []
            if missed := _first_missed(
                paths + on_disk, glob, escaped, file.stage.dialect._replace(to_git_syntax=None)
            ):
                line = pattern.sign + escaped
                repair = partial(rewriting, file, pattern.line, [line], [escaped, glob])
                yield hit_at(
                    file, pattern, f"does not match {file.folder}{missed}; write `{line}`", repair=repair
                )


def _first_missed(paths: list[str], written: str, meant: str, dialect: Dialect) -> str | None:
    brackets = written[written.index("[") :].partition("]")[0].lower()
    paths = [path for path in paths if "*" in brackets or brackets in path.lower()]
    as_written, as_meant = (Matcher([each] if paths else [], dialect) for each in (written, meant))
    return next((path for path in paths if as_meant.covering(path) and not as_written.covering(path)), None)


RULE = Rule(
    "unescaped-brackets",
    "error",
    "Brackets are a character class, so the path of that very name is not matched",
    "`[id]` matches `i` or `d`, and not the folder `[id]`.",
    "Put a backslash before each bracket.",
    before={IGNORE_FILE: "app/[id]/\n", "app/[id]/page.tsx": ""},
    after={IGNORE_FILE: "app/\\[id\\]/\n", "app/[id]/page.tsx": ""},
    find=find,
)
