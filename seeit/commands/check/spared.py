"""What the project wants left alone.

An allow-comment is `# seeit: allow RULE[, RULE] -- reason`, above a pattern.
"""

import re
from collections.abc import Collection, Iterator

from seeit.assistants.base import Resolver
from seeit.commands.check.project import IgnoreFile, Project
from seeit.core.model import STRICTNESS
from seeit.core.workspace import Workspace
from seeit.ignore.match_chain import access_of, exclusions
from seeit.ignore.pattern import numbered_lines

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


REOPENED_SECRET_ID = "reopened-secret"


def reopeners(project: Project, path: str) -> list[tuple[str, int]]:
    """The `!` lines without which a path would be less open than it is, or than a dispute has it."""
    return list(
        dict.fromkeys(line for resolver in project.resolvers for line in reopeners_for(resolver, path))
    )


def reopeners_for(resolver: Resolver, path: str) -> Iterator[tuple[str, int]]:
    chain, matches = resolver.chain(path), resolver.own_matches(path)
    for match in matches:
        if match.pattern.negated and match.layer.file:
            without = [other for other in matches if other is not match]
            if match.overruled:
                without.insert(matches.index(match), match._replace(pattern=match.overruled))
            disputes = chain.disputes if match.layer.stage.effect == "blocks" else ()
            now = min(STRICTNESS[each] for each in (chain.access, *(each.access for each in disputes)))
            if any(STRICTNESS[access_of(each)] > now for each in exclusions(without)):
                yield match.layer.file, match.pattern.line


def is_spared(project: Project, path: str) -> bool:
    """Whether the project wants it left alone: by `clear`, `exclude`, or a `!` with an allow-comment."""
    if project.known_secrets.is_cleared(path) or not project.is_linted(path):
        return True
    lines = reopeners(project, path)
    files = (file for file in project.ignore_files if lines and file.path in dict(lines))
    allowed = {
        (file.path, line) for file in files for line, rule in allowances(file) if rule == REOPENED_SECRET_ID
    }
    return not allowed.isdisjoint(lines)
