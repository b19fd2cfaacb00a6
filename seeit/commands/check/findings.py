"""Grouping hits into findings, with the lines to paste."""

from collections.abc import Iterator

from seeit.assistants import assistant_named
from seeit.changes.blocking import pastes_to_block
from seeit.changes.secret_lines import lines_for_secrets, with_their_exceptions
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule
from seeit.commands.check.rules import RULES
from seeit.commands.check.rules.expectation import expectation
from seeit.commands.check.rules.exposed_secret import exposed_secret
from seeit.core.model import SEVERITIES, Finding, Paste, Place, Secret, Severity
from seeit.core.records import grouped
from seeit.core.words import joined, listed, with_details
from seeit.ignore.matcher import Matcher

PLACES_SHOWN: dict[Severity, int] = {"error": 40, "warning": 8, "note": 8}
_MOST_LINES_TO_ADD = 30


def findings_of(project: Project, hits: list[tuple[Rule, Hit]], *, with_lines: bool = True) -> list[Finding]:
    """Groups hits into findings, worst first. `with_lines` adds lines to paste, which takes time."""
    hits = _without_echoes(project, hits)
    pastes = _pastes(project, hits) if with_lines else {}
    groups = grouped(
        ((rule.id, "" if rule.once_per_repository else hit.file, rule.severity_of(hit)), hit)
        for rule, hit in hits
    )
    found = [_finding(RULES[rule], severity, own, pastes) for (rule, _, severity), own in groups.items()]
    return sorted(found, key=lambda finding: (SEVERITIES.index(finding.severity), finding.file, finding.line))


def _to_block(hits: list[tuple[Rule, Hit]], wanted: Rule) -> dict[str, list[str]]:
    """The paths or patterns that one rule's hits want blocked, by assistant."""
    return grouped(pair for rule, hit in hits if rule is wanted for pair in hit.to_block)


def _pastes(project: Project, hits: list[tuple[Rule, Hit]]) -> dict[str, list[Paste]]:
    """The lines to paste, by assistant. All findings share them, as two edits could undo each other."""
    entries, paths = _to_block(hits, expectation), _to_block(hits, exposed_secret)
    found = {}
    for name in entries | paths:
        assistant, known = assistant_named(name), project.known_secrets
        policy = with_their_exceptions(entries.get(name, ()), project.config.blocked)
        secrets = {path: known.by_name(path) or Secret("contents") for path in paths.get(name, ())}
        for_secrets = lines_for_secrets(project.state, secrets, [assistant]) if secrets else iter([[]])
        candidates = ([*policy, *lines] for lines in for_secrets)
        found[name] = pastes_to_block(candidates, assistant, project.workspace, project.state.files)
    return found


def _finding(rule: Rule, severity: Severity, hits: list[Hit], by_name: dict[str, list[Paste]]) -> Finding:
    ordered = sorted(hits, key=lambda hit: (hit.file.count("/"), hit.file, hit.line))
    places = tuple(_places(ordered))
    details = [place.detail for place in places]
    own = [paste for hit in ordered for name, _ in hit.to_block for paste in by_name.get(name, ())]
    # Two assistants may share a file.
    pastes = tuple(same[0] for same in grouped(((paste.file, paste.where), paste) for paste in own).values())
    what_to_do = " ".join(dict.fromkeys(hit.remedy or rule.remedy for hit in ordered))
    remedy = " ".join([what_to_do, *map(_step, pastes)])
    consequences = {hit.consequence or rule.consequence for hit in hits}
    consequence = consequences.pop() if len(consequences) == 1 else rule.consequence
    return Finding(
        rule=rule.id,
        severity=severity,
        file=places[0].file,
        line=places[0].line,
        message=f"{with_details(consequence, details, PLACES_SHOWN[severity])} {remedy}",
        consequence=consequence,
        remedy=remedy,
        places=places,
        pastes=pastes,
        what_to_do=what_to_do,
    )


def _places(hits: list[Hit]) -> Iterator[Place]:
    """The places of some hits. Hits that differ only in their assistant are one place."""

    def detail(hit: Hit, whom: str) -> str:
        return hit.detail.replace(f" for {hit.assistant},", f" for {whom},", 1)

    # A hit that names no assistant has a key of its own.
    keys = ((hit.file, hit.line, detail(hit, "")) if hit.assistant else object() for hit in hits)
    for alike in grouped(zip(keys, hits, strict=True)).values():
        first, whom = alike[0], joined(dict.fromkeys(hit.assistant for hit in alike))
        yield Place(first.file, first.line, first.subject, detail(first, whom))


def _without_echoes(project: Project, hits: list[tuple[Rule, Hit]]) -> list[tuple[Rule, Hit]]:
    """Where `expectation` and `exposed-secret` both report one cause, keeps the hit that says more."""
    covering = {
        name: Matcher(with_their_exceptions(entries, project.config.blocked)).covering
        for name, entries in _to_block(hits, expectation).items()
    }
    imported = {hit.sent for rule, hit in hits if rule is exposed_secret and hit.sent}

    def is_an_echo(rule: Rule, hit: Hit) -> bool:
        if rule is exposed_secret and hit.to_block:
            return all(name in covering and covering[name](path) for name, path in hit.to_block)
        return rule is expectation and hit.sent in imported

    return [(rule, hit) for rule, hit in hits if not is_an_echo(rule, hit)]


def _step(paste: Paste) -> str:
    lines = [f"`{line.strip()}`" for line in paste.lines if line]
    return f"Add {listed(lines, _MOST_LINES_TO_ADD)} {paste.where}."
