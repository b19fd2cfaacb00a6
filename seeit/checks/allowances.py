"""Allow-comments: `# seeit: allow RULE[, RULE] -- reason`, above the pattern that they speak for."""

import re
from collections.abc import Collection

from seeit.checks.project import IgnoreFile
from seeit.ignore.matching.pattern import numbered_lines
from seeit.workspace.workspace import Workspace

_COMMENT = r"#\s*seeit:\s*allow\s+([\w-]*\w(?:\s*,\s*[\w-]*\w)*)[\s:-]*(.*)"


def allowances(
    file: IgnoreFile, known: Collection[str] | None = None, workspace: Workspace | None = None
) -> set[tuple[int, str]]:
    """Each line with a rule that is allowed there. A comment that cannot be honoured gets a notice."""
    allowed: set[tuple[int, str]] = set()
    pending: list[str] = []
    for number, line in numbered_lines(file.text) if b"seeit:" in file.data else ():
        line = line.strip()
        if not line.startswith("#"):
            allowed.update((number, rule) for rule in pending)
            pending = []
        elif re.match(r"#\s*seeit:", line):
            comment = re.fullmatch(_COMMENT, line)
            rules = re.split(r"\s*,\s*", comment[1]) if comment else []
            if comment and comment[2] and all(known is None or rule in known for rule in rules):
                pending += rules
            elif workspace:
                workspace.add_notice(
                    f"{file.path}:{number} allows nothing: write `# seeit: allow RULE -- reason`"
                )
    return allowed
