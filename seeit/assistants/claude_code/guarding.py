"""The guard in Claude Code."""

from seeit.assistants.claude_code import settings
from seeit.assistants.claude_code.hooks import HOOKS
from seeit.assistants.guarding import ALL_MASKED, Guarding
from seeit.assistants.settings import Settings
from seeit.core.workspace import Workspace


def _obstacle(workspace: Workspace, file: Settings) -> str:
    if fault := settings.with_type_fault(file).fault:
        return f"Claude Code ignores all of {workspace.for_people(file.file)}: {fault}. Correct that"
    files = settings.in_force(workspace)
    if files.value("disableAllHooks") is True:
        return f"{workspace.for_people(files.origin('disableAllHooks'))} sets disableAllHooks. Take that out"
    if managed := files.in_scope("managed").switched_on_by("allowManagedHooksOnly"):
        return f"{managed} sets allowManagedHooksOnly. Ask your administrator to add the hooks there"
    return ""


GUARDING = Guarding(
    name="claude-code",
    hooks=HOOKS,
    file=settings.USER,
    covers={
        **ALL_MASKED,
        "failing-mcp": "stopped",
        "mention": "stopped",
        "paste": "stopped",
        "import": "stopped",
        "changed-file": "stopped",
    },
    obstacle=_obstacle,
)
