"""The ignore files of git and of ripgrep. Several assistants follow them."""

import os

from seeit.core.files import Repository, repository_at
from seeit.core.git_runner import read_git_config
from seeit.core.tree import split
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, expand_braces
from seeit.ignore.evaluator import Evaluator, built_in, lists_above, read_ignore_file
from seeit.ignore.rules import AccessRules, FixedOutcome, IgnoreList, IgnoreSource, SourceStart

GITIGNORE = "gitignore"
# The variant in which a `.gitignore` outside any repository counts for nothing.
NO_REPOSITORY = "no repository"


def git_source(workspace: Workspace, template: IgnoreSource) -> SourceStart:
    """Git's ignore source at the root, with every list that git would apply there."""

    def restart(folder: str) -> SourceStart | None:
        repository = repository_at(workspace.absolute(folder))
        return _start(workspace, template, repository) if repository else None

    template = template._replace(file_name=".gitignore", follows_links=False, restart=restart)
    if workspace.repository is None:
        unread = (NO_REPOSITORY, template.dialect._replace(to_git_syntax=lambda line: []))
        return SourceStart(template._replace(variants=(*template.variants, unread)), [])
    stage, lists = _start(workspace, template, workspace.repository)
    for folder in workspace.ancestors(within_repository=True):
        lists += read_ignore_file(workspace, stage, f"{folder}.gitignore", folder)
    return SourceStart(stage, lists)


def _start(workspace: Workspace, stage: IgnoreSource, repository: Repository) -> SourceStart:
    if workspace.isolated:
        return SourceStart(stage, [])
    config = read_git_config(workspace, repository)
    if config.ignores_case:
        stage = stage.with_dialects(ignores_case=True)
    lists: list[IgnoreList] = []
    if config.excludes_file not in ("", os.devnull):
        path = os.path.normpath(os.path.join(repository.top, config.excludes_file))
        lists += read_ignore_file(
            workspace, stage, workspace.label(path), workspace.folder_label(repository.top)
        )
    return SourceStart(stage, lists + info_exclude(workspace, stage, repository))


def info_exclude(workspace: Workspace, stage: IgnoreSource, repository: Repository) -> list[IgnoreList]:
    path = workspace.label(os.path.join(repository.common_dir, "info", "exclude"))
    return read_ignore_file(workspace, stage, path, workspace.folder_label(repository.top))


RIPGREP = GIT._replace(to_git_syntax=expand_braces)
RGIGNORE = IgnoreSource("rgignore", ".rgignore", "hides", "tested", RIPGREP, ".rgignore", nested="tested")
DOT_IGNORE = RGIGNORE._replace(kind=".ignore", file_name=".ignore", lifted_by=(RGIGNORE.kind,))
_GITIGNORE = IgnoreSource(
    GITIGNORE,
    GITIGNORE,
    "hides",
    "tested",
    RIPGREP,
    nested="tested",
    lifted_by=(RGIGNORE.kind, DOT_IGNORE.kind),
)
KINDS = (RGIGNORE.kind, DOT_IGNORE.kind, _GITIGNORE.kind)


def matches_gitignore(workspace: Workspace, path: str) -> bool:
    """Whether git's patterns exclude a path, whichever assistant is asked about. A folder's ends in `/`."""

    def for_git() -> Evaluator:
        stage, lists = git_source(workspace, _GITIGNORE._replace(dialect=GIT))
        outside = FixedOutcome("hides", "tested", "It is outside the repository.")
        return Evaluator(workspace, AccessRules((stage,), tuple(lists), (), outside))

    folder, name = split(path)
    parent = workspace.cached(("git's patterns", workspace.tree), for_git).folder(folder)
    return GITIGNORE in (parent.file(name) if name else parent.chain).excluded_by


def ripgrep_sources(
    workspace: Workspace, *, with_git: bool = True, lifters: tuple[str, ...] = ()
) -> tuple[list[IgnoreSource], list[IgnoreList]]:
    """What ripgrep skips. It searches a dotfile only if a `!` in its own files or in `lifters` names it."""
    dotfiles = IgnoreSource("builtin", "dotfiles", "hides", "tested", GIT, lifted_by=(*KINDS, *lifters))
    stages = [RGIGNORE, DOT_IGNORE, dotfiles]
    lists = [built_in(dotfiles, [".*"], "rg's defaults"), *lists_above(workspace, RGIGNORE, DOT_IGNORE)]
    if with_git and workspace.repository:
        git = git_source(workspace, _GITIGNORE)
        stages.insert(0, git.stage)
        lists += git.lists
    return stages, lists
