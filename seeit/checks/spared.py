"""The `!` lines that open a path, and whether the project means them to."""

from collections.abc import Iterator

from seeit.checks.allowances import allowances
from seeit.checks.project import Project
from seeit.ignore.access import AccessResolver
from seeit.ignore.precedence import access_of, exclusions
from seeit.model import STRICTNESS

REOPENED_SECRET = "reopened-secret"


def reopeners(project: Project, path: str) -> list[tuple[str, int]]:
    """The `!` lines without which a path would be less open than it is, or than a dispute has it."""
    return list(
        dict.fromkeys(line for resolver in project.resolvers for line in reopeners_for(resolver, path))
    )


def reopeners_for(resolver: AccessResolver, path: str) -> Iterator[tuple[str, int]]:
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
        (file.path, line) for file in files for line, rule in allowances(file) if rule == REOPENED_SECRET
    }
    return not allowed.isdisjoint(lines)
