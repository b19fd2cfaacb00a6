"""Adding to the `[expect]` table."""

from collections.abc import Sequence

from seeit.advice.blocking import CannotEditError
from seeit.advice.edits import open_for_editing
from seeit.assistants import DEFAULT, binding_names
from seeit.checks.project import Project
from seeit.parsers.editing import toml_with
from seeit.workspace.config import OWN_FILE
from seeit.workspace.writing import Proposal, is_writable_place


def policy_with(project: Project, blocked: Sequence[str], assistants: Sequence[str]) -> Proposal | None:
    """None if it has them all."""
    config, workspace = project.config, project.workspace
    names = [name for name in assistants if name not in binding_names(config.assistants)]
    # Naming any takes the place of the default, who must stay if the policy was for them.
    if names and not config.assistants and (DEFAULT in assistants or config.blocked or config.findable):
        names.insert(0, DEFAULT)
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
