"""The guard in Codex: its hooks, which the user has to trust, and a start-up file for its shells."""

import json
import os
import re
from hashlib import sha256

from seeit.assistants.codex import settings, user_folder
from seeit.assistants.codex.hooks import HOOKS
from seeit.assistants.guarding import ALL_MASKED, Guarding, Route
from seeit.assistants.installed_hooks import Installed, hooks_in
from seeit.assistants.settings import Place, Settings, read_layers
from seeit.core.editing import toml_with, toml_without, why_not_edited
from seeit.core.errors import SeeitError
from seeit.core.records import mapping
from seeit.core.text import encode_like
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal

_SET = ("shell_environment_policy", "set")
_START_UP_FILE = Place("seeit-guard/.zshenv", user_folder, "user")
_START_UP = """\
# `seeit guard --write` made this file, and `seeit guard --remove` deletes it. bash and zsh both read it.
# Only the shell that Codex itself has started is filtered. The output of an inner one may be data.
if [ "$PPID" = 1 ] || kill -0 -$$ 2>/dev/null; then
  seeit_file="${XDG_CACHE_HOME:-${HOME-}/.cache}/seeit/chats/${CODEX_SESSION_ID-}.sh"
  if [ -r "$seeit_file" ]; then . "$seeit_file"; fi
  unset seeit_file
fi
if [ -n "${ZSH_VERSION-}" ]; then
  unset ZDOTDIR
  if [ -r ~/.zshenv ]; then . ~/.zshenv; fi
fi
"""
_USUAL_TIMEOUT = 600


def _obstacle(workspace: Workspace, file: Settings) -> str:
    files = settings.read_config(workspace).files
    requirements = read_layers(workspace, [settings.REQUIREMENTS], settings.read_one)
    if managed := requirements.switched_on_by("allow_managed_hooks_only"):
        return f"{managed} sets allow_managed_hooks_only. Ask your administrator to add the hooks there"
    for layers, key in (
        (layers, key) for layers in (requirements, files) for key in ("hooks", "codex_hooks")
    ):
        if layers.value("features", key) is False:
            origin = workspace.for_people(layers.origin("features", key))
            return f"{origin} switches all hooks off. Take features.{key} out"
    states = mapping(files.in_scope("user").value("hooks", "state"))
    path = workspace.absolute(file.file)
    for hook in filter(lambda hook: hook.is_the_guard, hooks_in(file.values)):
        keys = (trust_key(written, hook) for written in (path, os.path.realpath(path)))
        state = next((mapping(states, key) for key in keys if key in states), {})
        if state.get("trusted_hash") != trust_hash(hook) or state.get("enabled") is False:
            return "Codex skips a hook until you trust it. Run `/hooks` in Codex, and trust seeit's hooks"
    return ""


def trust_key(file: str, hook: Installed) -> str:
    """The name under which Codex records that a hook is trusted. seeit only reads that record."""
    return f"{file}:{_in_snake_case(hook.event)}:{hook.path[2]}:{hook.path[-1]}"


def trust_hash(hook: Installed) -> str:
    """The digest of a hook's definition. Trust ends when that changes."""
    definition = {
        "event_name": _in_snake_case(hook.event),
        "hooks": [{"async": False, "timeout": _USUAL_TIMEOUT} | hook.fields],
    }
    written = json.dumps(definition, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{sha256(written.encode(errors='replace')).hexdigest()}"


def _in_snake_case(event: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", event).lower()


def _shell_variables(workspace: Workspace) -> dict[str, dict[str, str]]:
    """The variables that make a shell read the start-up file, under the name of the one that points to it."""
    file = workspace.absolute(_START_UP_FILE.label(workspace))
    return {
        # In the sandbox, a bash with no shell above it takes itself for a remote one, and skips BASH_ENV.
        # The leading zero tells this value from one that the user has set.
        "BASH_ENV": {"BASH_ENV": file, "SHLVL": "01"},
        "ZDOTDIR": {"ZDOTDIR": os.path.dirname(file)},
    }


def _edited(config: Settings, workspace: Workspace, *, on: bool) -> str | None:
    """The configuration with the variables, or without them. One that the user has set is left alone."""
    text: str | None = config.text
    present = mapping(config.values, *_SET)
    for pointer, variables in _shell_variables(workspace).items():
        own = present.get(pointer) or (workspace.environment.variables.get(pointer) if on else None)
        for name, value in variables.items():
            if text is not None and on and own in (None, variables[pointer]) and name not in present:
                text = toml_with(text, _SET, {name: value})
            if text is not None and not on and own == variables[pointer] and present.get(name) == value:
                text = toml_without(text, (*_SET, name))
    return text


def _more_edits(workspace: Workspace, on: bool) -> list[Proposal]:
    config = settings.read_one(workspace, settings.USER.label(workspace))
    text = _edited(config, workspace, on=on)
    if text is None or workspace.is_unreadable(config.file):
        cause = why_not_edited(config.file, config.text, lambda _: None)
        raise SeeitError(f"{workspace.for_people(config.file)} cannot be edited, because {cause}")
    start_up, before = _START_UP_FILE.label(workspace), workspace.tree.read(config.file)
    edits = [Proposal(start_up, workspace.tree.read(start_up), _START_UP.encode() if on else None)]
    if text != config.text:
        edits.append(Proposal(config.file, before, encode_like(before, text) if text else None))
    return edits


def _gaps(workspace: Workspace) -> tuple[Route, ...]:
    """No hook sees what a command prints while it runs. Only the start-up file covers that."""
    name = "ZDOTDIR" if workspace.environment.variables.get("SHELL", "").endswith("zsh") else "BASH_ENV"
    files = settings.read_config(workspace).files
    is_set = files.value(*_SET, name) == _shell_variables(workspace)[name][name]
    # These settings can drop the variables again.
    is_filtered = (
        files.value(_SET[0], "include_only") or "include" in mapping(files.value(_SET[0], "filters")).values()
    )
    is_there = workspace.tree.kind(_START_UP_FILE.label(workspace))
    return () if is_set and is_there and not is_filtered else ("running-command",)


GUARDING = Guarding(
    name="codex",
    hooks=HOOKS,
    file=Place("hooks.json", user_folder, "user"),
    covers={**ALL_MASKED, "failing-mcp": "not covered", "paste": "stopped", "import": "stopped"},
    obstacle=_obstacle,
    more_edits=_more_edits,
    gaps=_gaps,
)
