"""Git's own ignore rules as a stage: `.gitignore` files, `info/exclude` and `core.excludesFile`."""

import os

from seeit.ignore.git_settings import git_settings
from seeit.ignore.layers import read_source
from seeit.ignore.policy import RuleSource, Stage, Start
from seeit.workspace.repository import Repository, repository_at
from seeit.workspace.workspace import Workspace

GITIGNORE = "gitignore"
# The variant in which a `.gitignore` outside any repository counts for nothing.
NO_REPOSITORY = "no repository"


def git_stage(workspace: Workspace, template: Stage) -> Start:
    """The stage at the root, with every source that git would apply there."""

    def restart(folder: str) -> Start | None:
        repository = repository_at(workspace.absolute(folder))
        return _start(workspace, template, repository) if repository else None

    template = template._replace(file_name=".gitignore", follows_links=False, restart=restart)
    if workspace.repository is None:
        unread = (NO_REPOSITORY, template.dialect._replace(restate=lambda line: []))
        return Start(template._replace(variants=(*template.variants, unread)), [])
    stage, sources = _start(workspace, template, workspace.repository)
    for folder in workspace.ancestors(within_repository=True):
        sources += read_source(workspace, stage, f"{folder}.gitignore", folder)
    return Start(stage, sources)


def _start(workspace: Workspace, stage: Stage, repository: Repository) -> Start:
    if workspace.isolated:
        return Start(stage, [])
    settings = git_settings(workspace, repository)
    if settings.get("core.ignorecase", "").lower() not in ("", "false", "no", "off", "0"):
        variants = tuple((name, dialect._replace(ignores_case=True)) for name, dialect in stage.variants)
        stage = stage._replace(dialect=stage.dialect._replace(ignores_case=True), variants=variants)
    environment = workspace.environment
    excludes = settings.get("core.excludesfile", os.path.join(environment.config_home, "git", "ignore"))
    sources: list[RuleSource] = []
    if excludes and excludes != os.devnull:
        path = os.path.normpath(os.path.join(repository.top, environment.expand_home(excludes)))
        sources += read_source(
            workspace, stage, workspace.label(path), workspace.folder_label(repository.top)
        )
    return Start(stage, sources + info_exclude(workspace, stage, repository))


def info_exclude(workspace: Workspace, stage: Stage, repository: Repository) -> list[RuleSource]:
    path = workspace.label(os.path.join(repository.common_dir, "info", "exclude"))
    return read_source(workspace, stage, path, workspace.folder_label(repository.top))
