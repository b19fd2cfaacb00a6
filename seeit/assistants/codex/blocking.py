"""Adding a deny to Codex's configuration."""

import json
import os
import re
from collections.abc import Sequence
from functools import partial

from seeit.assistants.base import Blocker
from seeit.assistants.codex.config import PROJECT, read_config, user_file
from seeit.assistants.codex.profile import ROOTS, chosen_profile
from seeit.parsers.editing import parse_toml, toml_key, toml_with
from seeit.workspace.workspace import Workspace

_NEW_PROFILE = "guarded"


def blocker(workspace: Workspace) -> Blocker:
    """The project's file if Codex trusts it; else the user's, with full paths to spare other projects."""
    config = read_config(workspace)
    chosen = chosen_profile(config)[0]
    name = _NEW_PROFILE if not chosen or chosen.startswith(":") else chosen
    table = ("permissions", name)
    file, start, section = user_file(workspace), f"{workspace.root}/", [*table, "filesystem"]
    if config.trust_level == "trusted":
        file, start, section = PROJECT, "", [*section, ROOTS]
    # No profile can extend full access.
    base = ":read-only" if (chosen[1:] or config.value("sandbox_mode")) == "read-only" else ":workspace"

    def add(content: str, entries: Sequence[str]) -> str | None:
        denials = {path: "deny" for entry in entries for path in parse_toml(entry) or ()}
        choice = [((), {"default_permissions": name}), (table, {"extends": base})] if name != chosen else []
        edited: str | None = content
        for keys, values in [*choice, (section, denials)]:
            edited = None if edited is None else toml_with(edited, keys, values)
        return edited

    where, header = f"in place of {chosen}" if chosen else "above any [table]", f"[{toml_key(*section)}]"
    set_up = (
        f'default_permissions = "{name}"  # {where}',
        f"[{toml_key(*table)}]",
        f'extends = "{base}"',
        header,
    )
    entry = partial(_entry, start.replace(os.sep, "/"))
    return Blocker(file, entry, add, header, set_up if name != chosen else (), can_negate=False)


def _entry(start: str, pattern: str) -> str:
    """A gitignore pattern as a line of a profile, where all is anchored and a glob matches only files."""
    glob = pattern.strip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
    if pattern.endswith("/"):
        glob += "/**"
    # It knows no escapes, but a bracket can hold a special character.
    path = re.sub(r"[\[\]*?]", r"\\\g<0>", start) + glob
    path = re.sub(r"\\(.)", lambda escaped: f"[{escaped[1]}]" if escaped[1] in "[]*?" else escaped[1], path)
    return f'{json.dumps(path, ensure_ascii=False)} = "deny"'
