"""Git's own ignore files as a stage: `.gitignore` files, `info/exclude` and `core.excludesFile`."""

import os

from seeit.ignore.layers import read_ignore_file
from seeit.ignore.policy import IgnoreList, Stage, StageStart
from seeit.workspace.git_runner import read_git_config
from seeit.workspace.repository import Repository, repository_at
from seeit.workspace.workspace import Workspace

GITIGNORE = "gitignore"
# The variant in which a `.gitignore` outside any repository counts for nothing.
NO_REPOSITORY = "no repository"


def git_stage(workspace: Workspace, template: Stage) -> StageStart:
    """The stage at the root, with every list that git would apply there."""

    def restart(folder: str) -> StageStart | None:
        repository = repository_at(workspace.absolute(folder))
        return _start(workspace, template, repository) if repository else None

    template = template._replace(file_name=".gitignore", follows_links=False, restart=restart)
    if workspace.repository is None:
        unread = (NO_REPOSITORY, template.dialect._replace(to_git_syntax=lambda line: []))
        return StageStart(template._replace(variants=(*template.variants, unread)), [])
    stage, lists = _start(workspace, template, workspace.repository)
    for folder in workspace.ancestors(within_repository=True):
        lists += read_ignore_file(workspace, stage, f"{folder}.gitignore", folder)
    return StageStart(stage, lists)


def _start(workspace: Workspace, stage: Stage, repository: Repository) -> StageStart:
    if workspace.isolated:
        return StageStart(stage, [])
    config = read_git_config(workspace, repository)
    if config.ignores_case:
        variants = tuple((name, dialect._replace(ignores_case=True)) for name, dialect in stage.variants)
        stage = stage._replace(dialect=stage.dialect._replace(ignores_case=True), variants=variants)
    lists: list[IgnoreList] = []
    if config.excludes_file not in ("", os.devnull):
        path = os.path.normpath(os.path.join(repository.top, config.excludes_file))
        lists += read_ignore_file(
            workspace, stage, workspace.label(path), workspace.folder_label(repository.top)
        )
    return StageStart(stage, lists + info_exclude(workspace, stage, repository))


def info_exclude(workspace: Workspace, stage: Stage, repository: Repository) -> list[IgnoreList]:
    path = workspace.label(os.path.join(repository.common_dir, "info", "exclude"))
    return read_ignore_file(workspace, stage, path, workspace.folder_label(repository.top))
