"""The assistants' settings files, as the tests write them."""

import json

CLAUDE, GEMINI, CODEX = ".claude/settings.json", ".gemini/settings.json", ".codex/config.toml"
LOCAL = ".claude/settings.local.json"
BLOCK, GIT = ".cursorignore", ".gitignore"
CURSOR_USER = ".config/Cursor/User/settings.json"
FOR_ALL, FOR_CLAUDE = ("--assistant", "all"), ("--assistant", "claude-code")
STRICT_SANDBOX = {"enabled": True, "allowUnsandboxedCommands": False}


def claude(*globs, **others):
    permissions = {"deny": [f"Read({glob})" for glob in globs], **others.pop("permissions", {})}
    return json.dumps({"permissions": permissions, **others})


def global_list(*patterns):
    return json.dumps({"cursor.general.globalCursorIgnoreList": patterns})


def trusting(root):
    return f'[projects.{json.dumps(str(root))}]\ntrust_level = "trusted"\n'


def codex_profile(*denied, name="mine", extends=":workspace"):
    lines = [f'default_permissions = "{name}"', f"[permissions.{name}]", f'extends = "{extends}"']
    lines += [
        f"[permissions.{name}.filesystem]",
        *(f'"{path}" = "deny"' for path in denied if path[0] == "~"),
    ]
    lines += [f'[permissions.{name}.filesystem.":workspace_roots"]']
    return "\n".join([*lines, *(f'"{path}" = "deny"' for path in denied if path[0] != "~"), ""])


def deny(*rules, **more):
    return json.dumps({"permissions": {"deny": rules, **more}}, indent=1)


def denying(*rules, **more):
    """Like `deny`, but on one line, and `more` goes at the top level."""
    return json.dumps({"permissions": {"deny": rules}, **more})
