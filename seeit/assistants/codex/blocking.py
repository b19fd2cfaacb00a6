"""Adding a deny to Codex's configuration."""

import json
import re
from functools import reduce

from seeit.assistants.base import Blocker
from seeit.assistants.codex.config import PROJECT, parse_toml, read_config, user_file
from seeit.assistants.codex.profile import ROOTS, chosen_profile
from seeit.workspace.text import append_line, newline_of
from seeit.workspace.workspace import Workspace

_NEW_PROFILE = "guarded"


def blocker(workspace: Workspace) -> Blocker:
    """The project's file if Codex trusts it; else the user's, with full paths to spare other projects."""
    config = read_config(workspace)
    chosen = chosen_profile(config)[0]
    name = _NEW_PROFILE if not chosen or chosen.startswith(":") else chosen
    table = f"permissions.{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else json.dumps(name)}"
    file, start, section = user_file(workspace), f"{workspace.root}/", f"{table}.filesystem"
    if config.trust_level == "trusted":
        file, start, section = PROJECT, "", f'{section}."{ROOTS}"'
    # No profile can extend full access.
    base = ":read-only" if (chosen[1:] or config.value("sandbox_mode")) == "read-only" else ":workspace"
    choice, extends = f'default_permissions = "{name}"', f'extends = "{base}"'

    def add(content: str, entry: str) -> str | None:
        if name != chosen:
            content = re.sub(r"(?m)^default_permissions\s*=.*\n?", "", content)
            content = f"{choice}{newline_of(content)}{content}"
            content = _with_line(content, table, extends)
        content = _with_line(content, section, entry)
        return content if parse_toml(content) is not None else None

    where = f"in place of {chosen}" if chosen else "above any [table]"
    set_up = (f"{choice}  # {where}", f"[{table}]", extends, f"[{section}]") if name != chosen else ()
    return Blocker(file, lambda pattern: _entry(start, pattern), add, f"[{section}]", set_up)


def _entry(start: str, pattern: str) -> str:
    """A gitignore pattern as a line of a profile, where all is anchored and a glob matches only files."""
    glob = pattern.strip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
    if pattern.endswith("/"):
        glob += "/**"
    # It knows no escapes, but a bracket can hold a special character.
    path = re.sub(r"[\[\]*?]", r"\\\g<0>", start) + glob
    path = re.sub(r"\\(.)", lambda escaped: f"[{escaped[1]}]" if escaped[1] in "[]*?" else escaped[1], path)
    return f'{json.dumps(path, ensure_ascii=False)} = "deny"'


def _with_line(content: str, table: str, line: str) -> str:
    header = re.search(rf"(?m)^\[{re.escape(table)}\][^\n]*\n", content)
    if header:
        return content[: header.end()] + line + newline_of(content) + content[header.end() :]
    return reduce(append_line, ["", f"[{table}]", line], content)
