"""Workspaces with secrets that seeit should say how to block. Each watched file is tried by itself."""

from tests.conformance.case import Case, marked
from tests.conformance.cases import claude_code, codex


def _case(name, files, **options):
    return Case(f"advice-{name}", files, ("read", "search", "terminal"), **options)


def _claude_code(name, files, **options):
    return _case(name, files, installed=claude_code.SANDBOX_TOOLS, **options)


CLAUDE_CODE = [
    _claude_code("no-settings", marked(".env", "api/deploy.key", "[id] x/live.env")),
    _claude_code(
        "blocked-but-searched", {claude_code.PROJECT: claude_code.deny(".env"), **marked("api/.env")}
    ),
    _claude_code(
        "sandbox-on",
        {claude_code.PROJECT: claude_code.deny("*.key", sandbox={"enabled": True}), **marked("api/a.key")},
    ),
    _claude_code("start-below", marked("api/v1/.env"), start="api"),
]

GEMINI_CLI = [
    _case("no-ignore-file", marked("live.env", "[id] x/deploy.key")),
    _case("after-a-negation", {".geminiignore": "*.key\n!api/*", **marked("api/a.key")}, installed=("rg",)),
]

CODEX = [
    _case("no-settings", marked(".env", "api/deploy.key", "[id] x/live.env")),
    _case(
        "other-settings",
        {codex.USER: 'sandbox_mode = "workspace-write"\n[tui]\nanimations = false\n', **marked("live.env")},
    ),
    _case("own-profile", {codex.USER: codex.profile(codex.deny("*.key")), **marked("api/a.key")}),
]
