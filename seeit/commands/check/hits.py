"""Running the rules, and leaving out the hits that are not wanted."""

from collections.abc import Collection, Iterable
from functools import partial

from seeit.assistants import ALL, NAMES
from seeit.changes.allowances import allowances
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Key, Rule
from seeit.commands.check.rules import RULES
from seeit.commands.check.rules.new_exposure import new_exposure
from seeit.core import progress
from seeit.core.config import Config, load_config, require_known
from seeit.core.file_list import FileList
from seeit.core.workspace import Workspace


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


def hits_in(project: Project, rules: Collection[Rule], known: Collection[Key] = ()) -> list[tuple[Rule, Hit]]:
    running = progress.reporting("Running the rules", rules)
    return wanted_hits(project, ((rule, hit) for rule in running for hit in rule.find(project)), known)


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
        and (hit.is_new or rule.key_of(hit) not in known)
    ]


def _concealed(hit: Hit) -> Hit:
    detail = f"line {hit.line} of the file that {hit.file} leads to, which is not shown"
    return Hit(hit.file, hit.line, str(hit.line), detail, hit.severity)


def known_before(project: Project, rules: Collection[Rule]) -> set[Key]:
    """What the same rules find on the old side of the project's comparison."""
    assert project.comparison
    old, origins = project.comparison.old, project.comparison.origins
    # An expectation that is new must hold, even if the old tree would have broken it too.
    config = old.config._replace(file=project.config.file)
    touched = FileList.of(filter(None, origins.values()))
    extent = project.extent._replace(touched=touched, focus=project.extent.focus and touched)
    moved_to = {origin: path for path, origin in origins.items() if origin}
    before = Project(old, config, project.assistants, extent)
    keys = [rule.key_of(hit) for rule, hit in hits_in(before, rules)]
    moved = ((rule, moved_to.get(file, file), moved_to.get(subject, subject)) for rule, file, subject in keys)
    return {*keys, *moved}
