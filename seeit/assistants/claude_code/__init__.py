"""Claude Code, from its documentation as of December 2026. The root stands for the folder it starts in."""

import os
from collections.abc import Iterator

from seeit.assistants.base import Assistant, Blocker, Instructions, SettingsFault, UnreadIgnoreFile
from seeit.assistants.claude_code import instructions
from seeit.assistants.claude_code.store import STORE
from seeit.assistants.settings import (
    Settings,
    add_deny,
    audit_syntax,
    deny_entry,
    read_permission,
    read_settings,
)
from seeit.ignore.git import GITIGNORE, git_stage
from seeit.ignore.matching.dialects import GIT, Dialect
from seeit.ignore.matching.pattern import NumberedLine
from seeit.ignore.policy import Alternative, Effect, FixedOutcome, IgnoreList, Policy, Stage, dropping
from seeit.parsers.records import field
from seeit.workspace.files import names_in
from seeit.workspace.workspace import Workspace

_PROJECT, _LOCAL = ".claude/settings.json", ".claude/settings.local.json"
_MANAGED_FOLDERS = {
    "darwin": "Library/Application Support/ClaudeCode",
    "win32": "Program Files/ClaudeCode",
    "linux": "etc/claude-code",
}
_VOID = ", so Claude Code ignores the whole file"


def _as_gitignore(entry: str) -> list[str]:
    glob = read_permission(entry) or ""
    sign, glob = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    is_anchored = glob.startswith(("/", "~/"))
    glob = glob.removeprefix("~").lstrip("/") if is_anchored else glob.removeprefix("./")
    # `x/**` takes in the folder itself, and so matches at any depth as `x/` does.
    glob = glob.removesuffix("**") if glob.endswith("/**") and glob != "**/**" else glob
    return [sign + ("/" if is_anchored else "") + glob.replace("#", "\\#")]


def _dot_anchors(entry: str) -> list[str]:
    return _as_gitignore(entry.replace("(./", "(/", 1))


def _final_slash_fails(entry: str) -> list[str]:
    return [] if entry.rstrip().endswith("/)") else _as_gitignore(entry)


def _stage(workspace: Workspace, kind: str) -> Stage:
    on_windows = workspace.environment.platform == "win32"
    dialect = Dialect(ignores_case=on_windows, unicode=True, to_git_syntax=_as_gitignore)
    variants = (
        ("case", dialect._replace(ignores_case=True)),
        ("dot", dialect._replace(to_git_syntax=_dot_anchors)),
        ("slash", dialect._replace(to_git_syntax=_final_slash_fails)),
    )
    effect: Effect = "blocks" if kind == "deny" else "asks"
    return Stage("permissions", kind, effect, "documented", dialect, independent=True, variants=variants)


_GITIGNORE = Stage(GITIGNORE, GITIGNORE, "hides", "documented", GIT, nested="documented")
_ALTERNATIVES = (
    Alternative("whether letter case matters in a deny rule is unsettled", "case"),
    Alternative("whether ./name also covers that name in subfolders is unsettled", "dot"),
    Alternative("whether a deny rule that ends in / works is unsettled; end it in /**", "slash"),
    Alternative(
        "Glob still lists git-ignored files, and builds that search through the shell may not skip them",
        rewrite_matches=dropping(lambda match: match.layer.stage.kind == GITIGNORE),
    ),
)


def _settings(workspace: Workspace) -> list[tuple[Settings, str]]:
    """Each settings file in force, with the folder at which its `/x` rules are anchored."""

    def read(path: str) -> Settings:
        return read_settings(workspace, workspace.label(path), if_void=_VOID)

    project = read(workspace.absolute(_PROJECT))
    if workspace.isolated:
        return [(project, "")]
    environment = workspace.environment
    managed = os.path.join(
        environment.system_root, _MANAGED_FOLDERS.get(environment.platform, "etc/claude-code")
    )
    drop_ins = os.path.join(managed, "managed-settings.d")
    paths = [os.path.join(drop_ins, name) for name in names_in(drop_ins) if name.endswith(".json")]
    by_policy = [
        (read(os.path.abspath(path)), "") for path in [os.path.join(managed, "managed-settings.json"), *paths]
    ]
    if any(settings.values.get("allowManagedPermissionRulesOnly") is True for settings, _ in by_policy):
        workspace.add_notice(
            "managed settings allow only their own permission rules, so all others are discarded"
        )
        return by_policy
    top = workspace.repository.top if workspace.repository else workspace.root
    if top != workspace.root and os.path.exists(os.path.join(top, _PROJECT)):
        workspace.add_notice(f"started below the repository's top, Claude Code does not load its {_PROJECT}")
    user = environment.folder("CLAUDE_CONFIG_DIR", ".claude")
    own = [(read(os.path.join(top, _LOCAL)), ""), (project, "")]
    return [*by_policy, *own, (read(os.path.join(user, "settings.json")), workspace.folder_label(user))]


def _lists(workspace: Workspace, stage: Stage, settings: Settings, base: str) -> list[IgnoreList]:
    """One list for each anchor, since a `!` lifts only the relative rules of its own file."""
    anchors = {
        "//": workspace.top_folder(),
        "~/": workspace.folder_label(workspace.environment.home),
        "/": base,
    }
    by_anchor: dict[str, list[NumberedLine]] = {}
    for line in settings.strings("permissions", stage.kind):
        if (glob := read_permission(line[1])) is not None:
            # A bare `Read` reaches outside the root too.
            anchor = "//" if line[1].strip() == "Read" else next(filter(glob.startswith, anchors), "")
            by_anchor.setdefault(anchor, []).append(line)
    if workspace.isolated:
        by_anchor.pop("~/", None)
    return [
        IgnoreList(stage, settings.file, anchors.get(anchor, ""), tuple(lines))
        for anchor, lines in by_anchor.items()
    ]


def _policy(workspace: Workspace) -> Policy:
    git = git_stage(workspace, _GITIGNORE)
    stages = (_stage(workspace, "deny"), _stage(workspace, "ask"))
    rules = [
        ignore_list
        for settings, base in _settings(workspace)
        for stage in stages
        for ignore_list in _lists(workspace, stage, settings, base)
    ]
    outside = FixedOutcome(
        "hides", "documented", "is outside the start folder: not searched, and read once you allow it"
    )
    return Policy((*stages, git.stage), (*rules, *git.lists), _ALTERNATIVES, outside)


def _audit(workspace: Workspace, paths: list[str]) -> Iterator[SettingsFault]:
    for path in paths:
        if not f"/{path}".endswith((f"/{_PROJECT}", f"/{_LOCAL}")):
            continue
        yield from audit_syntax(workspace, path, "error", _VOID.removeprefix(", "))
        for line, entry, message in _idle_entries(read_settings(workspace, path)):
            yield SettingsFault("warning", path, line, entry, message)


def _idle_entries(settings: Settings) -> Iterator[tuple[int, str, str]]:
    for line, entry in settings.strings("permissions", "deny") + settings.strings("permissions", "ask"):
        tool, _, rest = entry.partition("(")
        if rest and tool in ("Glob", "Write"):
            yield line, entry, f"does nothing; write {'Read' if tool == 'Glob' else 'Edit'}({rest}"
        elif tool == "Read" and read_permission(entry) is None:
            yield line, entry, "lacks its closing bracket"
    for keys in (("permissions", "read", "deny"), ("deny",)):
        for line, entry in settings.strings(*keys):
            rule = deny_entry(read_permission(entry) or entry)
            yield line, entry, f"does nothing under {'.'.join(keys)}; put {rule} under permissions.deny"
    if not isinstance(field(settings.values, "permissions", "deny") or [], list):
        yield 1, "permissions.deny", "must be a list"


def _deny_rule(pattern: str) -> str:
    sign, glob = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    if glob.endswith("/"):
        glob += "**"
    return deny_entry(sign + (glob.lstrip("/") if sign else glob))


_OPEN = {"Grep": "yes", "Glob": "yes", "Read": "yes", "@-mention": "yes", "shell": "yes"}
ASSISTANT = Assistant(
    name="claude-code",
    title="Claude Code",
    policy=_policy,
    channels={
        "blocked": {
            "search": "no",
            "Read and Edit": "no",
            "cat, head and sed": "no",
            "grep -r and scripts": "yes, unless sandboxed",
        },
        "hidden": {**_OPEN, "Grep": "no", "@-mention": "yes, but not in the picker"},
        "findable": _OPEN,
    },
    blocker=Blocker(_PROJECT, _deny_rule, add_deny, "permissions.deny"),
    # No `reopeners`: a `!` in .gitignore would work, but would also get the file committed.
    stores=(STORE,),
    instructions=Instructions(instructions.classify, instructions.find),
    audit=_audit,
    unread_ignore_files=(UnreadIgnoreFile(".claudeignore", "Claude Code does not read it"),),
)
