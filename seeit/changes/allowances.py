"""The files that a project wants left alone, and the `!` lines that open them.

An allow-comment, `# seeit: allow RULE[, RULE] -- reason`, stands above the pattern that it is for.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from seeit.assistants.base import Resolver
from seeit.core.model import STRICTNESS
from seeit.core.tree import is_outside
from seeit.core.workspace import text_of
from seeit.ignore.match_chain import access_of, exclusions
from seeit.ignore.pattern import numbered_lines

REOPENED_SECRET_ID = "reopened-secret"
_COMMENT = r"#\s*seeit:\s*allow\s+([\w-]*\w(?:\s*,\s*[\w-]*\w)*)[\s:-]*(.*)"


def allowances(
    text: str, known: Collection[str] | None = None, complain: Callable[[int], None] = lambda line: None
) -> set[tuple[int, str]]:
    """The line and rule of each allow-comment. `complain` is called for each faulty comment."""
    allowed: set[tuple[int, str]] = set()
    if "seeit:" not in text:
        return allowed
    pending: list[str] = []
    for number, line in numbered_lines(text):
        line = line.strip()
        if not line.startswith("#"):
            allowed.update((number, rule) for rule in pending)
            pending = []
        elif re.match(r"#\s*seeit:", line):
            comment = re.fullmatch(_COMMENT, line)
            rules = re.split(r"\s*,\s*", comment[1]) if comment else []
            if comment and comment[2] and all(known is None or rule in known for rule in rules):
                pending += rules
            else:
                complain(number)
    return allowed


def negations_opening(resolvers: Iterable[Resolver], path: str) -> list[tuple[str, int]]:
    """The file and line of each `!` that opens a path, or that may open it according to a dispute."""
    return list(dict.fromkeys(line for resolver in resolvers for line in _opening_for(resolver, path)))


def _opening_for(resolver: Resolver, path: str) -> Iterator[tuple[str, int]]:
    chain, matches = resolver.chain(path), resolver.own_matches(path)
    for match in matches:
        if match.pattern.negated and match.layer.file:
            without = [other for other in matches if other is not match]
            if match.overruled:
                without.insert(matches.index(match), match._replace(pattern=match.overruled))
            accesses = [chain.access]
            if match.layer.stage.effect == "blocks":
                accesses += (dispute.access for dispute in chain.disputes)
            now = min(STRICTNESS[access] for access in accesses)
            if any(STRICTNESS[access_of(exclusion)] > now for exclusion in exclusions(without)):
                yield match.layer.file, match.pattern.line


def is_spared(resolvers: Sequence[Resolver], path: str) -> bool:
    """Whether the project wants a file left alone: by `clear`, `exclude`, or a `!` with an allow-comment."""
    workspace, secrets = resolvers[0].workspace, resolvers[0].secrets
    if secrets.is_cleared(path) or secrets.is_excluded(path):
        return True
    lines = ((file, line) for file, line in negations_opening(resolvers, path) if not is_outside(file))
    return any((line, REOPENED_SECRET_ID) in allowances(text_of(workspace, file)) for file, line in lines)
