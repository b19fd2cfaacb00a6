"""The files that Cursor sends unasked."""

from seeit.assistants.homes import Home, Homes
from seeit.assistants.instructions import Instruction, always_below, existing_in, files_below
from seeit.assistants.late import called_late
from seeit.assistants.settings import in_home, labels_of
from seeit.core.tree import split
from seeit.core.workspace import text_of
from seeit.ignore.access import AccessResolver

_RULES = ".cursor/rules/"
_AGENT_FILES = {"AGENTS.md": "", "CLAUDE.md": "the setting for third-party files"}
_read_rule = called_late(f"{__package__}.rules", "read_rule")
_HOME_DOUBT = (
    "several reports say that Cursor loads no rule from ~/.cursor/rules; "
    "put it in the project's .cursor/rules, or paste it into Settings > Rules"
)

HOMES = Homes(
    {
        "instructions": Home(("",), ending="AGENTS.md"),
        "rule": Home((_RULES,), ending=".mdc"),
        "skill": Home((".agents/skills/", ".cursor/skills/", ".claude/skills/"), in_home(".cursor/skills/")),
        "command": Home((".cursor/commands/",), in_home(".cursor/commands/")),
        "subagent": Home((".cursor/agents/",), in_home(".cursor/agents/")),
    },
    evidence="documented",
    scope_key="globs",
    plugins_left_out=in_home(".cursor/plugins/"),
)


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    loaded = {}
    if not folder and workspace.tree.kind(".cursorrules"):
        loaded[".cursorrules"] = always_below("", "documented")._replace(if_blocked="sent", kind="rule")
    places = [folder] if folder else [*workspace.ancestors(), ""]
    for place in places:
        paths = existing_in(workspace, [place], _AGENT_FILES)
        for path in paths:
            condition = _AGENT_FILES[split(path)[1]]
            loaded[path] = always_below(folder, "reported" if condition else "documented", condition)
        is_open = len(paths) > 1 and all(resolver.chain(path).access != "blocked" for path in paths)
        # A copy is sent once.
        if is_open and not folder and text_of(workspace, paths[0]) == text_of(workspace, paths[1]):
            loaded[paths[1]] = loaded[paths[1]]._replace(standing_bytes=0)
    homes = [] if folder else labels_of(workspace, in_home(""))
    for path in files_below(workspace, [place + _RULES for place in homes + places], ".md", ".mdc"):
        if rule := _read_rule(workspace, path, folder):
            is_the_users = any(home and path.startswith(home + _RULES) for home in homes)
            doubt = _HOME_DOUBT if is_the_users and rule.when != "never" else rule.doubt
            loaded[path] = rule._replace(folder=folder, kind="rule", doubt=doubt)
    return loaded
