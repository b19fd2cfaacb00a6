"""Adding to the `[expect]` table."""

from collections.abc import Sequence

from seeit.assistants import DEFAULT, assistants_named
from seeit.assistants.base import Assistant
from seeit.assistants.in_use import assistants_in_use, held_to_policy
from seeit.changes.blocking import CannotEditError
from seeit.changes.edits import open_for_editing
from seeit.checks.project import Project
from seeit.parsers.editing import toml_with
from seeit.workspace.config import OWN_FILE
from seeit.workspace.writing import Proposal, is_writable_place


def already_held(project: Project) -> Sequence[Assistant]:
    """The assistants for which the project's policy is enforced today, if it has one."""
    config = project.config
    has_a_policy = config.blocked or config.findable or config.assistants
    return held_to_policy(config, assistants_in_use([project.workspace])) if has_a_policy else ()


def policy_with(project: Project, blocked: Sequence[str], assistants: Sequence[str]) -> Proposal | None:
    """None if it has them all."""
    config, workspace = project.config, project.workspace
    held = [each.name for each in already_held(project)]
    names = [name for name in assistants if name not in held]
    # A list takes the place of the default, so it must also name those that were held by default.
    if names and not config.assistants:
        names = [each.name for each in assistants_named(*held, *names)]
        names = [] if names == [DEFAULT] == [each.name for each in assistants_in_use([workspace])] else names
    if not (blocked or names):
        return None
    path = config.file or OWN_FILE
    file = open_for_editing(workspace, path)
    if file is None or not is_writable_place(workspace, path):
        raise CannotEditError(f"{path} is a symlink, outside the root, or not UTF-8")
    text: str | None = file.text
    for key, entries in (("blocked", blocked), ("assistants", names)):
        if entries and text is not None:
            text = toml_with(text, (*config.table, "expect", key), list(entries))
    if text is None:
        raise CannotEditError(f"[expect] in {path} has a form that seeit cannot add to")
    return file.with_text(text)
