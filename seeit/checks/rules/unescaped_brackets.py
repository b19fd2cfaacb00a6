"""Brackets that were meant as part of a name."""

import re
from collections.abc import Iterator
from functools import partial

from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule, hit_at, rewriting
from seeit.ignore.matcher import Matcher


def find(project: Project) -> Iterator[Hit]:
    bracketed = [path for path in project.paths if "[" in path]
    for file in project.ignore_files:
        suspects = [pattern for pattern in file.patterns if "[" in pattern.text]
        paths = (
            [path[len(file.folder) :] for path in bracketed if path.startswith(file.folder)]
            if suspects
            else []
        )
        for pattern in suspects:
            glob = pattern.text[pattern.negated :]
            escaped = re.sub(r"(?<!\\)([\[\]])", r"\\\1", glob)
            as_written, as_meant = (Matcher([each], file.stage.dialect) for each in (glob, escaped))
            # A git-ignored path is not among the project's files, but is on the disk.
            literal = (
                [glob.strip("/") + "/" * glob.endswith("/")]
                if project.workspace.tree.kind(file.folder + glob.strip("/"))
                else []
            )
            missed = next(
                (
                    path
                    for path in paths + literal
                    if as_meant.covering(path) and not as_written.covering(path)
                ),
                None,
            )
            if missed:
                line = "!" * pattern.negated + escaped
                repair = partial(rewriting, file, pattern.line, [line], [escaped, glob])
                yield hit_at(
                    file, pattern, f"does not match {file.folder}{missed}; write `{line}`", repair=repair
                )


RULE = Rule(
    "unescaped-brackets",
    "error",
    "Brackets are a character class, so the path of that very name is not matched",
    "`[id]` matches `i` or `d`, and not the folder `[id]`.",
    "Put a backslash before each bracket.",
    before={".cursorignore": "app/[id]/\n", "app/[id]/page.tsx": ""},
    after={".cursorignore": "app/\\[id\\]/\n", "app/[id]/page.tsx": ""},
    find=find,
)
