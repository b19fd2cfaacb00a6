"""What ripgrep skips unless it is told otherwise, as stages. Several assistants search with it."""

from seeit.ignore.git import GITIGNORE, git_stage
from seeit.ignore.layers import built_in, lists_above
from seeit.ignore.matching.dialects import GIT, expand_braces
from seeit.ignore.policy import IgnoreList, Stage
from seeit.workspace.workspace import Workspace

RIPGREP = GIT._replace(to_git_syntax=expand_braces)
RGIGNORE = Stage("rgignore", ".rgignore", "hides", "tested", RIPGREP, ".rgignore", nested="tested")
DOT_IGNORE = RGIGNORE._replace(kind=".ignore", file_name=".ignore", lifted_by=(RGIGNORE.kind,))
_GITIGNORE = Stage(
    GITIGNORE,
    GITIGNORE,
    "hides",
    "tested",
    RIPGREP,
    nested="tested",
    lifted_by=(RGIGNORE.kind, DOT_IGNORE.kind),
)
KINDS = (RGIGNORE.kind, DOT_IGNORE.kind, _GITIGNORE.kind)


def ripgrep_stages(
    workspace: Workspace, *, with_git: bool = True, lifters: tuple[str, ...] = ()
) -> tuple[list[Stage], list[IgnoreList]]:
    """It searches a dotfile that a `!` names, in one of its files or in a stage of the kinds in `lifters`."""
    dotfiles = Stage("builtin", "dotfiles", "hides", "tested", GIT, lifted_by=(*KINDS, *lifters))
    stages = [RGIGNORE, DOT_IGNORE, dotfiles]
    lists = [built_in(dotfiles, [".*"], "rg's defaults"), *lists_above(workspace, RGIGNORE, DOT_IGNORE)]
    if with_git and workspace.repository:
        git = git_stage(workspace, _GITIGNORE)
        stages.insert(0, git.stage)
        lists += git.lists
    return stages, lists
