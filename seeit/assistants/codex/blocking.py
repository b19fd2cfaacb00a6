"""Adding a deny to Codex's configuration."""

import json
import os
import re
from collections.abc import Sequence
from functools import partial

from seeit.assistants.base import Blocker
from seeit.assistants.codex.config import PROJECT, Config, read_config, user_file
from seeit.assistants.codex.profile import ROOTS, chosen_profile, is_read_only
from seeit.core.editing import parse_toml, toml_key, toml_with
from seeit.core.words import listed
from seeit.core.workspace import Workspace

_NEW_PROFILE = "guarded"
_OLDER_TABLE = "sandbox_workspace_write"


def blocker(workspace: Workspace) -> Blocker:
    """Blocks in the project's file if that chooses a profile. Otherwise, blocks in the user's own file."""
    config = read_config(workspace)
    own = next((file for file in config.files if file.file == PROJECT), None)
    if own and "default_permissions" in own.values:
        return shared_blocker(workspace)
    personal = _blocker(config, user_file(workspace), f"{workspace.root}/", ())._replace(is_personal=True)
    if own and "sandbox_mode" in own.values and not personal.obstacle:
        obstacle = (
            f"sandbox_mode in {PROJECT} outranks your own profile (`seeit protect "
            "--assistant codex` replaces it)"
        )
        return personal._replace(obstacle=obstacle)
    return personal


def shared_blocker(workspace: Workspace) -> Blocker:
    return _blocker(read_config(workspace.with_isolation(True)), PROJECT, "", (ROOTS,))


def _blocker(config: Config, file: str, start: str, below: tuple[str, ...]) -> Blocker:
    """The blocker for one file. `start` goes before each path, and `below` is the table in `filesystem`."""
    chosen = chosen_profile(config)[0]
    name = _NEW_PROFILE if not chosen or chosen.startswith(":") else chosen
    table = ("permissions", name)
    section = (*table, "filesystem", *below)
    # No profile can extend full access.
    base = ":read-only" if is_read_only(config) else ":workspace"

    def add(content: str, entries: Sequence[str]) -> str | None:
        denials = dict.fromkeys(parse_toml("\n".join(dict.fromkeys(entries))) or (), "deny")
        choice = [((), {"default_permissions": name}), (table, {"extends": base})] if name != chosen else []
        edited = _without_sandbox_mode(content) if choice else content
        for keys, values in [*choice, (section, denials)]:
            edited = None if edited is None else toml_with(edited, keys, values)
        return edited

    replaced = chosen or ("sandbox_mode" if config.value("sandbox_mode") else "")
    where, header = f"in place of {replaced}" if replaced else "above any [table]", f"[{toml_key(*section)}]"
    set_up = (
        f'default_permissions = "{name}"  # {where}',
        f"[{toml_key(*table)}]",
        f'extends = "{base}"',
        header,
    )
    older = [each.file for each in config.files if _OLDER_TABLE in each.values and not chosen]
    obstacle = (
        f"a profile would drop the settings under [{_OLDER_TABLE}] in {listed(older)}, "
        "so move those into a profile first"
    )
    entry = partial(_entry, start.replace(os.sep, "/"))
    found = Blocker(file, entry, add, header, set_up if name != chosen else (), can_negate=False)
    return found._replace(obstacle=obstacle) if older else found


def _without_sandbox_mode(content: str) -> str | None:
    """Removes `sandbox_mode`, because Codex's docs warn against mixing it with a profile."""
    values = parse_toml(content) or {}
    if values.pop("sandbox_mode", None) is None:
        return content
    edited = re.sub(r"""(?m)^[ \t]*["']?sandbox_mode["']?[ \t]*=.*\n?""", "", content, count=1)
    return edited if parse_toml(edited) == values else None


def _entry(start: str, pattern: str) -> str:
    """A gitignore pattern as a profile entry. Entries are anchored, and their globs match only files."""
    glob = pattern.strip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
    if pattern.endswith("/"):
        glob += "/**"
    # It knows no escapes, but a bracket can hold a special character.
    path = re.sub(r"[\[\]*?]", r"\\\g<0>", start) + glob
    path = re.sub(r"\\(.)", lambda escaped: f"[{escaped[1]}]" if escaped[1] in "[]*?" else escaped[1], path)
    return f'{json.dumps(path, ensure_ascii=False)} = "deny"'
