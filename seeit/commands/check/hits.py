"""Running the rules, and grouping their hits into findings."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from seeit.assistants import ALL, NAMES, assistant_named
from seeit.changes.allowances import allowances
from seeit.changes.blocking import pastes_to_block
from seeit.changes.secret_lines import lines_for_secrets, with_their_exceptions
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule
from seeit.commands.check.rules import RULES
from seeit.commands.check.rules.expectation import expectation
from seeit.commands.check.rules.exposed_secret import exposed_secret
from seeit.commands.check.rules.new_exposure import new_exposure
from seeit.core.config import Config, load_config, require_known
from seeit.core.file_list import FileList
from seeit.core.model import SEVERITIES, Finding, Paste, Place, Secret, Severity
from seeit.core.records import grouped
from seeit.core.words import joined, listed
from seeit.core.workspace import Workspace
from seeit.ignore.matcher import Matcher

PLACES_SHOWN: dict[Severity, int] = {"error": 40, "warning": 8, "note": 8}
_MOST_LINES_TO_ADD = 30
Key = tuple[str, str, str]


def checked_config(workspace: Workspace) -> Config:
    config = load_config(workspace)
    for rule in (*config.enable, *config.disable):
        require_known(rule, RULES, f"{config.file}: unknown rule")
    for name in config.assistants:
        require_known(name, (*NAMES, ALL), f"{config.file}: unknown assistant")
    return config


def enabled_rules(project: Project) -> list[Rule]:
    config = project.config
    disabled = set(config.disable)
    # The rule that reports a weaker policy still judges the change that switches it off.
    if project.change and new_exposure.id not in project.change.old.config.disable:
        disabled.discard(new_exposure.id)
    wanted = (rule for rule in RULES.values() if rule.on_by_default or rule.id in config.enable)
    return [rule for rule in wanted if rule.id not in disabled]


def hits_in(project: Project, rules: Iterable[Rule], known: Collection[Key] = ()) -> list[tuple[Rule, Hit]]:
    return wanted_hits(project, ((rule, hit) for rule in rules for hit in rule.find(project)), known)


def wanted_hits(
    project: Project, hits: Iterable[tuple[Rule, Hit]], known: Collection[Key] = ()
) -> list[tuple[Rule, Hit]]:
    """The hits that are not excluded, allowed by a comment, or already `known`."""
    files = project.ignore_files

    def complain(file: str, line: int) -> None:
        project.workspace.add_notice(f"{file}:{line} allows nothing: write `# seeit: allow RULE -- reason`")

    allowed = {file.path: allowances(file.text, RULES, partial(complain, file.path)) for file in files}
    private = {file.path for file in files if file.is_private}
    shown = ((rule, _concealed(hit) if hit.file in private else hit) for rule, hit in hits)
    return [
        (rule, hit)
        for rule, hit in shown
        if (hit.file == project.config.file or project.is_linted(hit.file))
        and (hit.line, rule.id) not in allowed.get(hit.file, ())
        and (hit.is_new or key_of(rule, hit) not in known)
    ]


def _concealed(hit: Hit) -> Hit:
    detail = f"line {hit.line} of the file that {hit.file} leads to, which is not shown"
    return Hit(hit.file, hit.line, str(hit.line), detail, hit.severity)


def key_of(rule: Rule, hit: Hit) -> Key:
    return rule.id, hit.file, hit.subject


def known_before(project: Project, rules: Iterable[Rule]) -> set[Key]:
    """What the same rules find on the old side of the project's comparison."""
    assert project.comparison
    old, origins = project.comparison.old, project.comparison.origins
    # An expectation that is new must hold, even if the old tree would have broken it too.
    config = old.config._replace(file=project.config.file)
    touched = FileList.of(filter(None, origins.values()))
    extent = project.extent._replace(touched=touched, focus=project.extent.focus and touched)
    moved_to = {origin: path for path, origin in origins.items() if origin}
    keys = [
        key_of(rule, hit) for rule, hit in hits_in(Project(old, config, project.assistants, extent), rules)
    ]
    moved = ((rule, moved_to.get(file, file), moved_to.get(subject, subject)) for rule, file, subject in keys)
    return {*keys, *moved}


def findings_of(project: Project, hits: list[tuple[Rule, Hit]], *, with_lines: bool = True) -> list[Finding]:
    """Groups hits into findings, worst first. `with_lines` adds lines to paste, which takes time."""
    hits = _without_echoes(project, hits)
    pastes = _pastes(project, hits) if with_lines else {}
    groups = grouped(
        ((rule.id, "" if rule.once_per_repository else hit.file, hit.severity or rule.severity), hit)
        for rule, hit in hits
    )
    findings = [_finding(RULES[rule], severity, own, pastes) for (rule, _, severity), own in groups.items()]
    return sorted(findings, key=lambda each: (SEVERITIES.index(each.severity), each.file, each.line))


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
    details = [place.detail for place in places[: PLACES_SHOWN[severity]]]
    if len(places) > len(details):
        details.append(f"and {len(places) - len(details):,} more")
    own = [paste for hit in ordered for name, _ in hit.to_block for paste in by_name.get(name, ())]
    # Two assistants may share a file.
    pastes = tuple(same[0] for same in grouped(((each.file, each.where), each) for each in own).values())
    what_to_do = " ".join(dict.fromkeys(hit.remedy or rule.remedy for hit in ordered))
    remedy = " ".join([what_to_do, *map(_step, pastes)])
    consequences = {hit.consequence or rule.consequence for hit in hits}
    consequence = consequences.pop() if len(consequences) == 1 else rule.consequence
    return Finding(
        rule=rule.id,
        severity=severity,
        file=places[0].file,
        line=places[0].line,
        message=f"{consequence}: {'; '.join(details)}. {remedy}",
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

    def place_of(number: int, hit: Hit) -> object:
        return (hit.file, hit.line, detail(hit, "")) if hit.assistant else number

    for alike in grouped((place_of(number, hit), hit) for number, hit in enumerate(hits)).values():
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
