"""A comment after a pattern."""

import re
from collections.abc import Iterator
from functools import partial

from seeit.commands.check.project import Project
from seeit.commands.check.repairs import rewriting
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.commands.check.syntax import is_whole_pattern


def split_comment(text: str) -> tuple[str, str]:
    start = re.search(r"(?<!\\)[ \t]#", text) if "#" in text else None
    return (text[: start.start()].rstrip(), text[start.start() + 1 :]) if start else (text, "")


def find(project: Project) -> Iterator[Hit]:
    for file in project.ignore_files:
        for pattern in file.patterns:
            glob, comment = split_comment(pattern.text)
            if comment and glob and not project.has_match(file, pattern.text):
                detail = f"does not match {glob.lstrip('!')}"
                # `Issue #12.txt` may well be a name.
                if re.search(r"^#\d|\.\w{1,5}$|/$", comment) and not is_whole_pattern(glob):
                    yield hit_at(file, pattern, detail, severity="warning")
                else:
                    yield hit_at(
                        file, pattern, detail, repair=partial(rewriting, file, pattern.line, [comment, glob])
                    )


RULE = Rule(
    "inline-comment",
    "error",
    "A comment after a pattern is part of it, so the line matches nothing",
    "`#` starts a comment only at the start of a line. After a pattern it is part of the name.",
    "Move the comment to a line of its own.",
    before={IGNORE_FILE: "keys.json # signing keys\n"},
    after={IGNORE_FILE: "# signing keys\nkeys.json\n"},
    find=find,
)
