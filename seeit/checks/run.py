"""Running the rules, and grouping their hits into findings."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from seeit.assistants import ALL, NAMES
from seeit.checks.allowances import allowances
from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule
from seeit.checks.rules import RULES
from seeit.model import SEVERITIES, Finding, Place, SeeitError, Severity, listed
from seeit.surveys.git_files import tracked_files
from seeit.workspace.config import Config, load_config, require_known
from seeit.workspace.workspace import Workspace

PLACES_SHOWN: dict[Severity, int] = {"error": 40, "warning": 8, "note": 8}
_MOST_LINES_TO_ADD = 30
Key = tuple[str, str, str]


def open_project(workspace: Workspace, config_file: str | None) -> Project:
    config = load_config(workspace, config_file)
    for rule in (*config.enable, *config.disable):
        require_known(rule, RULES, f"{config.file}: unknown rule")
    for name in config.assistants:
        require_known(name, (*NAMES, ALL), f"{config.file}: unknown assistant")
    return Project(workspace, tracked_files(workspace), config)


def enabled_rules(config: Config) -> list[Rule]:
    wanted = (rule for rule in RULES.values() if rule.on_by_default or rule.id in config.enable)
    return [rule for rule in wanted if rule.id not in config.disable]


def hits_in(project: Project, rules: Iterable[Rule], known: Collection[Key] = ()) -> list[tuple[Rule, Hit]]:
    """Without those that are excluded, allowed by a comment, or already `known`."""
    allowed = {file.path: allowances(file, RULES, project.workspace) for file in project.ignore_files}
    return [
        (rule, hit)
        for rule in rules
        for hit in rule.find(project)
        if (hit.file == project.config.file or project.is_linted(hit.file))
        and (hit.line, rule.id) not in allowed.get(hit.file, ())
        and key_of(rule, hit) not in known
    ]


def key_of(rule: Rule, hit: Hit) -> Key:
    return rule.id, hit.file, hit.subject


def known_at(project: Project, revision: str, config_is_given: bool) -> set[Key]:
    """What the same rules found in an earlier revision."""
    from seeit.workspace.git import Git
    from seeit.workspace.snapshot import RevisionTree

    git = Git(project.workspace)
    commit = git.commit(revision)
    # What the other branch has gained since this one left it is not this one's doing.
    with suppress(SeeitError):
        commit = git.merge_base(revision, "HEAD")
    tree = RevisionTree(project.workspace, git, commit)
    earlier = project.workspace.with_tree(tree)
    config = project.config
    if not config_is_given:
        # An expectation that is new must hold, even if the old tree would have broken it too.
        try:
            config = load_config(earlier)._replace(file=config.file)
        except SeeitError:
            config = Config()
    hits = hits_in(Project(earlier, tree.files(), config), enabled_rules(project.config))
    return {key_of(rule, hit) for rule, hit in hits}


def findings_of(hits: list[tuple[Rule, Hit]]) -> list[Finding]:
    """The worst come first."""
    groups: dict[tuple[str, str, Severity], list[Hit]] = {}
    for rule, hit in hits:
        file = "" if rule.once_per_repository else hit.file
        groups.setdefault((rule.id, file, hit.severity or rule.severity), []).append(hit)
    findings = [_finding(RULES[rule], severity, group) for (rule, _, severity), group in groups.items()]
    return sorted(
        findings, key=lambda finding: (SEVERITIES.index(finding.severity), finding.file, finding.line)
    )


def _finding(rule: Rule, severity: Severity, hits: list[Hit]) -> Finding:
    ordered = sorted(hits, key=lambda hit: (hit.file.count("/"), hit.file, hit.line))
    places = tuple(Place(hit.file, hit.line, hit.subject, hit.detail) for hit in ordered)
    details = [place.detail for place in places[: PLACES_SHOWN[severity]]]
    if len(places) > len(details):
        details.append(f"and {len(places) - len(details):,} more")
    lines = [f"`{line}`" for line in dict.fromkeys(hit.to_add for hit in ordered) if line]
    remedy = (
        f"{rule.remedy.removesuffix('.')}: {listed(lines, _MOST_LINES_TO_ADD)}." if lines else rule.remedy
    )
    message = f"{rule.consequence}: {'; '.join(details)}. {remedy}"
    return Finding(
        rule.id, severity, places[0].file, places[0].line, message, rule.consequence, remedy, places
    )
