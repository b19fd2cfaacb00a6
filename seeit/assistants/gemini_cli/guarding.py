"""The guard in Gemini CLI."""

from functools import partial

from seeit.assistants.gemini_cli import settings
from seeit.assistants.gemini_cli.hooks import HOOKS
from seeit.assistants.guarding import ALL_MASKED, Guarding, grouped_item
from seeit.assistants.settings import Settings
from seeit.core.workspace import Workspace

# `/hooks` shows this name, and switches hooks off by it.
_NAME = "seeit-guard"


def _obstacle(workspace: Workspace, file: Settings) -> str:
    if cause := settings.why_untrusted(workspace):
        return f"{cause}, and Gemini CLI then runs no hooks. Run `/permissions` there to trust it"
    files = settings.in_force(workspace)
    if files.value("hooksConfig", "enabled") is False:
        origin = workspace.for_people(files.origin("hooksConfig", "enabled"))
        return f"{origin} switches all hooks off. Take hooksConfig.enabled out"
    if _NAME in files.listed("hooksConfig", "disabled"):
        return f"its hooks are disabled. Run `/hooks enable {_NAME}` in Gemini CLI"
    return ""


GUARDING = Guarding(
    name="gemini-cli",
    hooks=HOOKS,
    file=settings.USER,
    covers={**ALL_MASKED, "mention": "stopped", "paste": "stopped", "import": "stopped"},
    item=partial(grouped_item, name=_NAME),
    may_have_comments=True,
    obstacle=_obstacle,
)
