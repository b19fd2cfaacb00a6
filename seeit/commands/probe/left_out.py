"""Which of the settings that a twin lacks are the user's own, and not the guard's."""

from collections.abc import Mapping

from seeit.assistants.base import Assistant
from seeit.assistants.guarding import status_of
from seeit.assistants.installed_hooks import has_other_hooks
from seeit.assistants.program import Json
from seeit.commands.guard.installing import plan_for
from seeit.core.tree import EditedTree
from seeit.core.workspace import Workspace


def without_the_guards(
    left_out: Mapping[str, list[str]], assistant: Assistant, workspace: Workspace
) -> dict[str, list[str]]:
    """The keys that would still be left out after `seeit guard --remove`."""
    if not (assistant.guarding and status_of(assistant.guarding(), workspace).is_installed):
        return dict(left_out)
    edits = {edit.file: edit.after for edit in plan_for(assistant, workspace.fresh(), removes=True).edits}
    own = dict(left_out)
    for file in assistant.probing.settings(workspace.with_tree(EditedTree(workspace.tree, edits))):
        if file.scope == "user" and (keys := own.get(file.file)):
            own[file.file] = [key for key in keys if _is_in(file.values, key)]
            if not own[file.file]:
                del own[file.file]
    return own


def _is_in(values: Json, dotted: str) -> bool:
    # Without other hooks, `hooks` can only hold the record that the guard's are trusted.
    if dotted == "hooks":
        return has_other_hooks(values)
    return any(f"{dotted}.".startswith(f"{key}.") for key in values)
