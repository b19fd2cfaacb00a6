"""Adding a deny to Codex's configuration. One deny closes the read, the search and the terminal."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial

from seeit.assistants.codex import settings
from seeit.assistants.codex.settings import PROJECT, ROOTS, USER, chosen_profile, is_custom, read_config
from seeit.assistants.remedies import Blocker, Remedy, from_home
from seeit.assistants.settings import Layers
from seeit.core.editing import parse_toml, toml_key, toml_with
from seeit.core.model import Way
from seeit.core.records import mapping
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver
from seeit.ignore.syntax import escape

_NEW_PROFILE = "guarded"
_OLDER_TABLE = "sandbox_workspace_write"
_IN_EVERY_PROJECT = (
    "Your own Codex profile applies to every project. "
    "In a project where git tracks a file that it denies, Codex's `git diff` fails."
)


def blocker(workspace: Workspace) -> Blocker:
    """Blocks in the project's file if that chooses a profile. Otherwise, blocks in the user's own file."""
    files = read_config(workspace).files
    is_shared = any(file.file == PROJECT and "default_permissions" in file.values for file in files)
    return shared_blocker(workspace) if is_shared else personal_blocker(workspace)


def shared_blocker(workspace: Workspace) -> Blocker:
    return _blocker(read_config(workspace.with_isolation(isolated=True)).files, PROJECT, below=(ROOTS,))


def personal_blocker(workspace: Workspace) -> Blocker:
    personal = _in_the_users_file(workspace, below=(ROOTS,))
    cost = f"{personal.cost} {_IN_EVERY_PROJECT}".strip()
    return personal._replace(entry=partial(_entry, as_glob=True), cost=cost)


def remedies(resolver: AccessResolver, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
    if way == "read" and (at_home := from_home(resolver.workspace, paths)):
        personal = _in_the_users_file(resolver.workspace, below=())
        if personal.obstacle:
            yield Remedy(f"seeit cannot deny it, because {personal.obstacle}.")
            return
        entries = [personal.entry(escape(path)) for path in at_home]
        edits = {personal.file: lambda text: personal.add(text, entries)}
        yield Remedy("Deny it in your own profile.", edits, personal.cost)


def _in_the_users_file(workspace: Workspace, below: tuple[str, ...]) -> Blocker:
    """Blocks in the user's own profile, and in the one that the project puts in its place."""
    files = read_config(workspace).files
    users = files.in_scope("managed", "user")
    in_force = chosen_profile(files)
    personal = _blocker(users, USER.label(workspace), below, also_in=in_force)._replace(is_personal=True)
    has_the_same_cause = settings.why_no_profile(files) == settings.why_no_profile(users)
    is_the_users_choice = in_force == chosen_profile(users) and has_the_same_cause
    if personal.obstacle or is_custom(in_force) or is_the_users_choice:
        return personal
    setting = "default_permissions" if in_force else "sandbox_mode"
    command = "`seeit protect --write --assistant codex`"
    outranked = f"{setting} in {PROJECT} outranks your own profile ({command} replaces it)"
    return personal._replace(obstacle=shared_blocker(workspace).obstacle or outranked)


def _blocker(files: Layers, file: str, below: tuple[str, ...], also_in: str = "") -> Blocker:
    """The blocker for one file. `below` is the table in `filesystem`, and `also_in` a second profile."""
    chosen = chosen_profile(files)
    name = chosen if is_custom(chosen) else _NEW_PROFILE
    table = ("permissions", name)
    profiles = dict.fromkeys(filter(is_custom, [name, also_in]))
    sections = [("permissions", profile, "filesystem", *below) for profile in profiles]
    # No profile can extend full access.
    base = ":read-only" if settings.sandbox_mode(files) == "read-only" else ":workspace"

    def add(content: str, entries: Sequence[str]) -> str | None:
        denials = dict.fromkeys(parse_toml("\n".join(dict.fromkeys(entries))) or (), "deny")
        choice = [((), {"default_permissions": name}), (table, {"extends": base})] if name != chosen else []
        edited = _without_sandbox_mode(content) if choice else content
        for keys, values in [*choice, *((section, denials) for section in sections)]:
            edited = None if edited is None else toml_with(edited, keys, values)
        return edited

    header = f"[{toml_key(*sections[0])}]"
    plain = Blocker(file, entry=_entry, add=add, key=header, stops_commands=True)
    if name == chosen:
        return plain
    replaced = chosen or ("sandbox_mode" if files.value("sandbox_mode") else "")
    where = f"in place of {replaced}" if replaced else "above any [table]"
    choosing = f'default_permissions = "{name}"  # {where}'
    set_up = (choosing, f"[{toml_key(*table)}]", f'extends = "{base}"', header)
    writing = "cannot write files" if base == ":read-only" else "can write only inside the project"
    cost = f"Under the new profile, Codex's commands {writing}, and have no network."
    if replaced == "sandbox_mode":
        cost += " It takes the place of sandbox_mode, which becomes a comment."
    return plain._replace(set_up=set_up, cost=cost, obstacle="" if chosen else _older_settings(files, name))


def _older_settings(files: Layers, name: str) -> str:
    """What keeps seeit from making a first profile, because the profile would undo it."""
    selected = files.value("profile")
    for file in files:
        if "sandbox_mode" in mapping(file.values, "profiles", str(selected)):
            return f"the profile {selected} in {file.file} sets sandbox_mode, so remove that first"
        if any(mapping(file.values, _OLDER_TABLE).values()):
            return (
                f"a profile would drop the settings under [{_OLDER_TABLE}] in {file.file}. Remove that table "
                f"and run this again. Then, to get the network back, add `enabled = true` under "
                f'[permissions.{name}.network], and for a writable folder, `"FOLDER" = "write"` under '
                f"[permissions.{name}.filesystem]"
            )
    return ""


def _without_sandbox_mode(content: str) -> str | None:
    """Makes a comment of `sandbox_mode`, because Codex's docs warn against mixing it with a profile."""
    values = parse_toml(content) or {}
    if values.pop("sandbox_mode", None) is None:
        return content
    edited = re.sub(r"""(?m)^(?=[ \t]*["']?sandbox_mode["']?[ \t]*=)""", "# ", content, count=1)
    return edited if parse_toml(edited) == values else None


def _entry(pattern: str, *, as_glob: bool = False) -> str:
    """A gitignore pattern as a profile entry. Entries are anchored, and their globs match only files."""
    path = pattern.strip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
    if pattern.endswith("/"):
        path += "/**"
    # It knows no escapes, but a bracket can hold a special character.
    path = re.sub(r"\\(.)", lambda escaped: f"[{escaped[1]}]" if escaped[1] in "[]*?" else escaped[1], path)
    if as_glob and not re.search(r"[*?\[]", path):
        # For a plain path that is missing, Codex puts an empty file into each project while a command runs.
        path = re.sub(r"[A-Za-z0-9](?=[^A-Za-z0-9]*$)", r"[\g<0>]", path)
    return f'{json.dumps(path, ensure_ascii=False)} = "deny"'
