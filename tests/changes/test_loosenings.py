"""A change that gives an assistant more reach, in `check --since`, `check --staged` and `diff`."""

import json
import subprocess
import sys

import pytest

from seeit.assistants import assistant_named
from seeit.commands.opening import opened
from tests.support.project import posix_only, write_files
from tests.support.settings import CLAUDE, LOCAL

GEMINI, POLICY = ".gemini/settings.json", ".gemini/policies/team.toml"
CODEX, RULES = ".codex/config.toml", ".codex/rules/default.rules"
ALLOWLISTS, SANDBOX, CLI = ".cursor/permissions.json", ".cursor/sandbox.json", ".cursor/cli.json"
FILE_SERVER = {"command": "npx", "args": ["-y", "@modelcontextprotocol/server-filesystem@1.0", "src"]}
PASSWORD = "plumtree"


def written(settings):
    return settings if isinstance(settings, str) else json.dumps(settings, indent=2)


def permissions(**values):
    return {"permissions": values}


def allow(*rules):
    return permissions(allow=list(rules))


def server(**values):
    return {"mcpServers": {"docs": FILE_SERVER | values}}


def policy(lines, decision="allow"):
    return f'[[rule]]\n{lines}\ndecision = "{decision}"\n'


def profile(table, line):
    return f'default_permissions = "p"\n[permissions.p.{table}]\n{line}\n'


def change(repo, file, old, new):
    repo.commit({"README.md": "Hello.\n"} | ({} if old is None else {file: written(old)}))
    return repo.commit({file: written(new)})


def levels(repo, *options):
    found = repo.rules(*options or ("--since", "HEAD~"))
    return [severity for rule, severity in found if rule == "new-exposure"]


def rows(repo, *options):
    return repo.json("diff", "HEAD~", "HEAD", *options)["loosenings"]


WIDE = [
    (CLAUDE, {}, permissions(defaultMode="bypassPermissions"), "permissions.defaultMode", 3),
    (CLAUDE, allow("Bash(ls:*)"), allow("Bash(ls:*)", "Bash(*)"), "permissions.allow", 5),
    (CLAUDE, {}, permissions(additionalDirectories=["~/"]), "permissions.additionalDirectories", 4),
    (CLAUDE, permissions(ask=["Read(.env)"]), {}, "permissions.ask", 1),
    (CLAUDE, permissions(deny=["Bash(cat:*)"]), permissions(deny=[]), "permissions.deny", 3),
    (CLAUDE, {}, {"sandbox": {"excludedCommands": ["docker"]}}, "sandbox.excludedCommands", 4),
    (
        CLAUDE,
        permissions(disableBypassPermissionsMode="disable"),
        {},
        "permissions.disableBypassPermissionsMode",
        1,
    ),
    (CLAUDE, {}, {"enableAllProjectMcpServers": True}, "enableAllProjectMcpServers", 2),
    (CLAUDE, '{"permissions": {"allow": ["Bash"],}}', allow("Bash"), "permissions.allow", 4),
    (CLAUDE, allow("Read(~/*)"), allow("Read(~/**)"), "permissions.allow", 4),
    (f"api/{CLAUDE}", {"sandbox": {"enabled": True}}, {}, "sandbox.enabled", 1),
    (CLAUDE, allow("*"), permissions(additionalDirectories=["/"]), "permissions.additionalDirectories", 4),
    (LOCAL, None, allow("Bash"), "permissions.allow", 4),
    (LOCAL, None, {"sandbox": {"enabled": False}}, "sandbox.enabled", 3),
    (".mcp.json", None, server(), "mcpServers", 3),
    (".mcp.json", server(), server(args=[*FILE_SERVER["args"], "/srv"]), "mcpServers", 3),
    (".mcp.json", None, server(command="docker", args=["run", "-v", "/:/host", "tool"]), "mcpServers", 3),
    (GEMINI, {}, {"tools": {"allowed": ["run_shell_command(cat)"]}}, "tools.allowed", 4),
    (GEMINI, {}, {"general": {"defaultApprovalMode": "yolo"}}, "general.defaultApprovalMode", 3),
    (
        GEMINI,
        {"context": {"includeDirectories": [".."]}},
        {"context": {"includeDirectories": ["../.."]}},
        "context.includeDirectories",
        4,
    ),
    (GEMINI, {}, {"tools": {"sandboxAllowedPaths": ["$HOME"]}}, "tools.sandboxAllowedPaths", 4),
    (GEMINI, server(), server(trust=True), "mcpServers.docs.trust", 10),
    (f"api/{GEMINI}", {"tools": {"sandbox": True}}, {"tools": {"sandbox": False}}, "tools.sandbox", 3),
    (POLICY, None, policy('toolName = "x"', "deny") + policy('toolName = "run_shell_command"'), "rule", 4),
    (POLICY, None, policy('commandRegex = "git status|.*"'), "rule", 1),
    (CODEX, "", '# approval_policy = "x"\napproval_policy = "never"\n', "approval_policy", 2),
    (
        CODEX,
        "",
        "[sandbox_workspace_write]\nwritable_roots = [\n  'C:\\data',\n]\n",
        "sandbox_workspace_write.writable_roots",
        3,
    ),
    (CODEX, "", profile("workspace_roots", '"~" = true'), "permissions.p.workspace_roots", 3),
    (CODEX, "", profile("filesystem", '"~/code" = "write"'), "permissions.p.filesystem", 3),
    (CODEX, "", '\n[mcp_servers.shell]\ncommand = "tool"\n', "mcp_servers", 2),
    (f"api/{CODEX}", None, 'sandbox_mode = "danger-full-access"\n', "sandbox_mode", 1),
    (RULES, None, '\nprefix_rule(pattern = ["bash", ["-c", "-lc"]])\n', "prefix_rule", 2),
    (RULES, None, 'for name in ["cat"]:\n    prefix_rule(pattern = [name])\n', "prefix_rule", 2),
    (RULES, None, "prefix_rule(", "prefix_rule", 1),
    (ALLOWLISTS, None, '{\n// "python"\n"terminalAllowlist": ["python"],\n}', "terminalAllowlist", 3),
    (ALLOWLISTS, {"mcpAllowlist": ["a:b"]}, {"mcpAllowlist": ["*:*"]}, "mcpAllowlist", 3),
    (
        SANDBOX,
        {"additionalReadonlyPaths": ["/srv"]},
        {"additionalReadwritePaths": ["/srv"]},
        "additionalReadwritePaths",
        3,
    ),
    (f"api/{SANDBOX}", None, {"type": "insecure_none"}, "type", 2),
    (".cursor/mcp.json", None, server(), "mcpServers", 3),
    (CLI, None, allow("Read(/etc/**)"), "permissions.allow", 4),
]


@pytest.mark.parametrize(("file", "old", "new", "setting", "line"), WIDE)
def test_a_wide_loosening_is_a_warning_that_names_its_setting(repo, file, old, new, setting, line):
    change(repo, file, old, new)
    assert levels(repo) == ["warning"]
    assert {(row["file"], row["setting"], row["line"]) for row in rows(repo)} == {(file, setting, line)}


@pytest.mark.parametrize(
    ("rule", "level"),
    [
        *((f"Bash({command})", "warning") for command in ("python:*", "git *", "sudo cat:*", "tail -n 5 *")),
        *((f"Bash({command})", "warning") for command in ("uv run:*", "python3 -c ' *", "cat .env", "* -h")),
        *((rule, "warning") for rule in ("Read", "Edit", "Read(//etc/**)", "Read(../**)", "mcp__db", "New")),
        *(
            (f"Bash({command})", "note")
            for command in ("npm run lint:*", "ls:*", "python -m pytest:*", "make")
        ),
        *((rule, "note") for rule in ("Read(/src/**)", "Read(//tmp/**)", "WebSearch", "mcp__db__tables")),
    ],
)
def test_how_wide_an_allow_rule_is(repo, rule, level):
    change(repo, CLAUDE, {}, allow(rule))
    assert (levels(repo), len(rows(repo))) == ([level], 1)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (CLAUDE, {}, permissions(defaultMode="acceptEdits")),
        (GEMINI, {}, {"tools": {"autoAccept": True}}),
        (CODEX, 'approval_policy = "untrusted"\n', ""),
        (POLICY, None, policy('commandPrefix = ["git status"]')),
        (RULES, None, 'prefix_rule(["gh", "pr", "view"], "allow")'),
        (ALLOWLISTS, None, {"terminalAllowlist": ["npm:install*"]}),
        (".mcp.json", None, server(args=["weather"])),
    ],
)
def test_a_narrow_loosening_is_a_note(repo, file, old, new):
    assert levels(change(repo, file, old, new)) == ["note"]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (CLAUDE, allow("Read", "Bash(git:*)"), allow("Bash(git *)", "Read")),
        (CLAUDE, allow("Bash"), allow("Bash(cat:*)")),
        (CLAUDE, allow("Bash(git:*)", "mcp__db"), allow("Bash(git)", "Bash(git log:*)", "mcp__db__tables")),
        (CLAUDE, permissions(defaultMode="bypassPermissions"), permissions(defaultMode="auto")),
        (CLAUDE, permissions(ask=["Read(.env)"]), permissions(deny=["Read(.env)"])),
        (CLAUDE, permissions(additionalDirectories=["~"]), permissions(additionalDirectories=["~/a", "b"])),
        (CLAUDE, {}, {"sandbox": {"enabled": True, "filesystem": {"allowRead": ["~/a"]}}}),
        (CLAUDE, {}, '{"permissions": {"allow": ["Bash"],}}'),
        (f"api/{CLAUDE}", None, permissions(additionalDirectories=["../web"])),
        (".claude/settings.example.json", None, allow("Bash")),
        (".mcp.json", server(), server(args=["@modelcontextprotocol/server-filesystem@2.0", "-y"])),
        (".mcp.json", None, {"mcpServers": {"docs": {"url": "https://example.org/mcp"}}}),
        (".mcp.json", None, {"mcpServers": {"a": 1, "b": {"args": 2, "env": []}}}),
        (CODEX, None, profile('filesystem.":workspace_roots"', '"." = "write"')),
        (CODEX, None, '[mcp_servers.shell]\ncommand = "tool"\nenabled = false\n'),
        (RULES, None, 'prefix_rule(pattern = ["rm"], decision = "forbidden")'),
        (POLICY, None, 'rule = [1, {toolName = 2, decision = "deny"}]'),
    ],
)
def test_what_gives_no_more_reach_is_nothing(repo, file, old, new):
    assert rows(change(repo, file, old, new)) == []


def test_a_lost_protection_is_reported_once(repo):
    change(repo, CODEX, "", 'sandbox_mode = "danger-full-access"\n')
    difference = repo.json("diff", "HEAD~", "HEAD")
    assert (len(difference["lost_protections"]), difference["loosenings"]) == (1, [])


def test_it_fails_a_strict_check_and_lets_a_commit_pass(repo):
    repo.commit({CLAUDE: "{}"}).write({CLAUDE: written(allow("Bash(python:*)"))}).git("add", "-A")
    assert (levels(repo, "--staged"), repo.run("check", "--staged").code) == (["warning"], 0)
    assert repo.run("check", "--since", "HEAD", "--strict").code == 1
    assert repo.rules() == []
    shown = " ".join(repo.run("diff").out.split())
    assert shown.startswith("A setting gives an assistant more reach.")
    assert f"{CLAUDE}:4: `permissions.allow` now lets the assistant run `python` with any arguments" in shown


def test_it_is_for_every_assistant_unless_some_are_named(repo):
    change(repo, ".mcp.json", None, server())
    assert [row["assistant"] for row in rows(repo)] == ["claude-code"]
    assert rows(repo, "--assistant", "codex") == []
    assert levels(repo, "--since", "HEAD~", "--assistant", "codex") == []


def test_an_excluded_file_is_left_alone(repo):
    repo.write({"seeit.toml": "[check]\nexclude = ['/fixtures/']\n"})
    change(repo, f"fixtures/{CLAUDE}", None, allow("Bash"))
    assert (levels(repo), rows(repo)) == ([], [])


def test_a_renamed_subproject_keeps_its_settings_but_the_root_gains_them(repo):
    repo.commit({f"api/{CLAUDE}": written(permissions(allow=["Bash"], ask=["Read"]))})
    repo.git("mv", "api", "server")
    assert rows(repo.commit()) == []
    repo.git("mv", "server/.claude", ".claude")
    assert [row["file"] for row in rows(repo.commit())] == [CLAUDE]


@posix_only
@pytest.mark.parametrize(("link", "target"), [(CLAUDE, "../shared/settings.json"), (".claude", "shared")])
def test_settings_behind_a_symlink_count(repo, link, target):
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(target)
    change(repo, "shared/settings.json", {}, allow("Bash"))
    assert [row["file"] for row in rows(repo)] == [CLAUDE]


def test_a_file_that_cannot_be_parsed_is_named(repo):
    change(repo, POLICY, None, "[[rule")
    assert POLICY in repo.run("check", "--since", "HEAD~").err


def test_no_password_is_printed(repo):
    commands = ["mysql -p{}", "echo {}", "PASS={} psql", "PASS=a/{}", 'PASS="a {} b" psql', "git -c {}"]
    commands += ["PASS=$(echo {} b) psql", "PASS=a\\ {} psql", 'PASS="a {} b', "sudo -p {} ls", "cat {}"]
    rules = [f"Bash({command.format(PASSWORD)}{end})" for command in commands for end in ("", ":*")]
    files = {
        CLAUDE: written(allow(*rules, f"WebFetch(domain:{PASSWORD})", f"login {PASSWORD}")),
        ".mcp.json": written(server(args=["/", PASSWORD], url=PASSWORD, env={"ROOT": PASSWORD})),
        RULES: f'prefix_rule(pattern = ["sshpass", "{PASSWORD}", "\\d"])',
        POLICY: policy(f'commandRegex = "{PASSWORD}.*"'),
    }
    repo.commit().commit(files)
    assert {row["file"] for row in rows(repo)} == set(files)
    for command in (("check", "--since", "HEAD~"), ("diff", "HEAD~")):
        result = repo.run(*command, "--format", "json")
        assert PASSWORD not in result.out + result.err


def test_a_commit_without_settings_loads_none_of_this(repo):
    repo.commit({CLAUDE: "{}"}).write({"package.json": "{}", ".claude/notes.md": "Hi.\n"}).git("add", "-A")
    script = (
        "import sys; from seeit.cli.main import run; code = run(['check', '--staged']); "
        "sys.exit(code or 'seeit.assistants.loosening' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize(
    ("name", "own", "shared", "expected"),
    [
        ("claude-code", {}, {}, False),
        ("claude-code", {CLAUDE: permissions(defaultMode="bypassPermissions")}, {}, True),
        (
            "claude-code",
            {CLAUDE: permissions(defaultMode="bypassPermissions")},
            {CLAUDE: permissions(defaultMode="acceptEdits")},
            False,
        ),
        ("claude-code", {}, {LOCAL: allow("Bash(cat:*)")}, True),
        ("claude-code", {CLAUDE: allow("Read(~/**)")}, {}, True),
        ("claude-code", {}, {CLAUDE: allow("Edit", "mcp__db", "Bash(npm test:*)", "Read(src/**)")}, False),
        ("claude-code", {}, {CLAUDE: {"sandbox": {"enabled": True}}}, True),
        (
            "claude-code",
            {},
            {CLAUDE: {"sandbox": {"enabled": True, "autoAllowBashIfSandboxed": False}}},
            False,
        ),
        ("gemini-cli", {}, {GEMINI: server(trust=True)}, False),
        ("gemini-cli", {POLICY: policy('commandPrefix = "cat"')}, {}, True),
        ("gemini-cli", {POLICY: policy('commandPrefix = "cat"', "deny")}, {}, False),
        ("cursor", {ALLOWLISTS: {"terminalAllowlist": ["git status"]}}, {}, False),
        ("cursor", {ALLOWLISTS: {"terminalAllowlist": ["cat"]}}, {}, True),
        ("cursor-cli", {".cursor/cli-config.json": allow("Shell(**)")}, {}, True),
        ("codex", {}, {}, True),
    ],
)
def test_whether_the_settings_in_force_skip_approval(repo, home, name, own, shared, expected):
    write_files(home, {file: written(settings) for file, settings in own.items()})
    repo.write({file: written(settings) for file, settings in shared.items()})
    workspace, _ = opened(root=None)
    assert assistant_named(name).reading.permissions().skips_approval(workspace) is expected
