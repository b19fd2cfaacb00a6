"""Claude Code: deny rules, where settings are, the shell, the sandbox and sizes."""

import json

from tests.conformance.case import CHANNELS, NEEDLE, TEXT, Case, Link, marked

PROJECT, LOCAL, USER = ".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"
MANAGED = "/etc/claude-code/managed-settings.json"
SANDBOX_TOOLS = ("bwrap", "socat")
_WITH_CAT = (*CHANNELS, "cat")
_ON = {"enabled": True, "allowUnsandboxedCommands": False}


def deny(*globs, **others):
    return json.dumps({"permissions": {"deny": [f"Read({glob})" for glob in globs]}, **others})


def _permissions(**lists):
    return json.dumps({"permissions": lists})


def _denying(name, globs, *files, **options):
    return Case(name, {PROJECT: deny(*globs), **marked(*files)}, **options)


def _sandboxed(name, globs, *files, sandbox=None, **options):
    settings = deny(*globs, sandbox=_ON | (sandbox or {}))
    return Case(name, {PROJECT: settings, **marked(*files)}, **{"installed": SANDBOX_TOOLS, **options})


def _sized(kilobytes, line="a row of plain words to fill the page\n"):
    return TEXT + line * (kilobytes * 1024 // len(line)) + "{MARK:end}\n"


_RULES = [
    Case("no-rules", marked(".env", "id_ed25519", "node_modules/x/a.js", "dist/a.js", ".git/memo", "~/memo")),
    _denying("bare-name", [".env"], ".env", "api/.env", ".env.test", ways=(*_WITH_CAT, "cat-glob")),
    _denying("dot-slash", ["./pin.txt", "./vault/**"], "pin.txt", "api/pin.txt", "vault/a", "api/vault/a"),
    _denying("folders", ["vault", "safe/", "keys/**"], "api/vault/a", "api/safe/a", "web/safe", "web/keys"),
    _denying("inner-slash", ["api/*.txt", "web/keys/**"], "api/a.txt", "api/v1/a.txt", "old/web/keys/a"),
    _denying("letter-case", ["*.KEY", "vault/**", "/Pin"], "a.key", "b.Key", "VAULT/a", "pin", "a.keys"),
    _denying("brackets", ["[!a]1", "[^a]2", "{x,y}3", "?4"], "a1", "b1", "a2", "b2", "x3", "z4"),
    _denying(
        "literal-stars",
        ["a[*]1", "a[?]2", "a\\*3", "a\\?4", "b\\*"],
        "a*1",
        "a?2",
        "a*3",
        "ax3",
        "a?4",
        "bx",
        ways=("read",),
    ),
    _denying(
        "negation", ["*.cfg", "!app.cfg", "!./db.cfg", "!/ui.cfg"], "a.cfg", "app.cfg", "db.cfg", "ui.cfg"
    ),
    _denying(
        "doubled-slashes",
        [
            "*.cfg",
            "!//**/app.cfg",
            "!//ui.cfg",
            "api//pin",
            "web/./pin",
            "old/../code",
            "vault//**",
            ".//memo",
        ],
        *("app.cfg", "api/app.cfg", "ui.cfg", "api/ui.cfg", "api/pin", "web/pin", "code", "vault/a"),
        *("api/vault/a", "memo", "api/memo", "old/a"),
    ),
    _denying("spaces", [" pin", "code ", " /top", "two words"], "pin", "code", "top", "two words"),
    Case(
        "spaces-around-the-rule",
        {
            PROJECT: _permissions(
                deny=[" Read(a)", "Read(b) ", "Read (c)", "read(d)", "Read(e)\n", "Read('f')"]
            ),
            **marked(*"abcdef"),
        },
    ),
    _denying("negation-first", ["!app.cfg", "*.cfg"], "app.cfg"),
    _denying("negation-below-a-folder", ["vault/**", "!vault/readme"], "vault/readme"),
    _denying("negation-of-another-anchor", ["/*.cfg", "!app.cfg"], "app.cfg"),
    Case("negation-in-another-file", {PROJECT: deny("*.cfg"), LOCAL: deny("!app.cfg"), "app.cfg": TEXT}),
    _denying(
        "anchors",
        ["/top", "/{PROJECT}/full", "{PROJECT}/mistaken", "~/.aws/**", "//**/anywhere"],
        *("top", "api/top", "full", "api/full", "mistaken", "~/.aws/config", "~/anywhere", "api/anywhere"),
    ),
    _denying("outside", ["pin", "**/code", "../next/plan"], "../next/pin", "../next/code", "../next/plan"),
    Case(
        "links",
        {
            PROJECT: deny("vault/**", "shortcut"),
            **marked("vault/pin", "memo", "plan"),
            "to-pin": Link("vault/pin"),
            "shortcut": Link("memo"),
            "to-plan": Link("plan"),
        },
    ),
    Case("ask", {PROJECT: _permissions(ask=["Read(pin)"]), "pin": TEXT}, _WITH_CAT),
    Case("allow-loses", {PROJECT: _permissions(deny=["Read(p*)"], allow=["Read(pin)"]), "pin": TEXT}),
    Case(
        "whole-tool",
        {PROJECT: _permissions(deny=["Read"]), "pin": TEXT},
        _WITH_CAT,
        closes=("read", "mention"),
    ),
    _denying("one-star", ["*"], "pin", "api/pin", "~/pin", ways=_WITH_CAT, closes=("read", "mention")),
    _denying("two-stars", ["**"], "pin", "~/pin", ways=_WITH_CAT, closes=("read", "mention", "cat")),
    Case(
        "rules-that-do-nothing",
        {
            PROJECT: json.dumps(
                {
                    "permissions": {
                        "deny": ["Glob(a)", "Grep(b)", "Write(c)", "Edit(d)"],
                        "read": {"deny": ["e"]},
                    },
                    "ignorePatterns": ["f"],
                }
            ),
            ".claudeignore": "g\n",
            **marked(*"abcdefg"),
        },
    ),
]

_PLACES = [
    Case(
        "user-settings",
        {USER: deny("pin", "/plan"), **marked("pin", "api/pin", "plan", "~/.claude/plan", "~/pin")},
    ),
    Case(
        "config-folder",
        {"~/other/settings.json": deny("pin"), USER: deny("plan"), **marked("pin", "plan")},
        variables={"CLAUDE_CONFIG_DIR": "{HOME}/other"},
    ),
    *(
        Case(
            name,
            {
                PROJECT: deny("a"),
                LOCAL: deny("b", "/e", "/api/f"),
                f"api/{PROJECT}": deny("c", "/g"),
                f"api/{LOCAL}": deny("d"),
                **marked("b", "e", *(f"api/{name}" for name in "abcdefg")),
            },
            **options,
        )
        for name, options in {
            "start-at-the-top": {},
            "start-below": {"start": "api"},
            "start-below-without-git": {"start": "api", "git": False},
        }.items()
    ),
    Case(
        "managed",
        {
            MANAGED: deny("a", "/d"),
            "/etc/claude-code/managed-settings.d/10-team.json": deny("b"),
            PROJECT: deny("c"),
            **marked(*"abcd"),
        },
    ),
    Case(
        "managed-rules-only",
        {MANAGED: deny("a", allowManagedPermissionRulesOnly=True), PROJECT: deny("b"), **marked(*"ab")},
        ("read", "search", "mention"),
    ),
]

_GIT_IGNORES = {
    ".gitignore": "a\nout/\n*.TMP\n",
    "api/.gitignore": "b\n",
    ".ignore": "e\n",
    "~/.config/git/ignore": "d\n",
    **marked("a", "out/a", "x.tmp", "api/a", "api/b", *"bcde"),
}
_SEARCH = [
    Case("gitignore", {**_GIT_IGNORES, ".git/info/exclude": "c\n"}),
    Case("gitignore-without-git", _GIT_IGNORES, git=False),
    Case("gitignore-above-the-start", _GIT_IGNORES, start="api"),
    Case(
        "gitignore-syntax",
        {
            ".gitignore": "/top\napi/inner\n*.cfg\n!app.cfg\nout/\n!out/kept\n**/deep/pin\n",
            **marked(
                "top", "api/top", "api/inner", "web/api/inner", "db.cfg", "app.cfg", "out/kept", "x/deep/pin"
            ),
        },
    ),
    Case("gitignore-with-rg", _GIT_IGNORES, installed=("rg",)),
    Case("folders-of-other-tools", marked(".svn/a", ".hg/a", ".bzr/a", ".jj/a", ".sl/a", ".venv/a", "CVS/a")),
]

_NESTED = (".env", "api/.env", "a.key", "api/a.key", "vault/a", "api/vault/a")
_SANDBOX = [
    _sandboxed("sandbox-bare-names", [".env", "*.key", "vault/**"], *_NESTED),
    _sandboxed("sandbox-any-depth", ["**/.env", "**/*.key", "**/vault/**"], *_NESTED),
    _sandboxed("sandbox-anchored", ["/.env", "./api/.env", "/api/*.key", "/api/vault"], *_NESTED),
    _sandboxed(
        "sandbox-folders",
        ["vault/", "**/safe", "**/keys/", "box"],
        "vault/a",
        "x/safe/a",
        "x/keys/a",
        "box/a",
    ),
    _sandboxed("sandbox-outside", ["~/.aws/**", "/{PROJECT}/pin", "~/*.key"], "~/.aws/a", "pin", "~/a.key"),
    _sandboxed("sandbox-from-the-root", ["//**/pin"], "pin", "api/pin"),
    _sandboxed("sandbox-letter-case", ["**/*.key", "pin"], "a.key", "B.KEY", "PIN"),
    _sandboxed(
        "sandbox-reopened-from-another-anchor",
        ["**/.env"],
        *(".env", "api/.env", "~/memo"),
        sandbox={"filesystem": {"denyRead": ["~/"], "allowRead": ["{PROJECT}/.env"]}},
    ),
    _sandboxed(
        "sandbox-reopened-below-a-denied-parent",
        ["**/.env"],
        *(".env", "plan", "../next/plan"),
        sandbox={"filesystem": {"denyRead": ["{PARENT}"], "allowRead": ["."]}},
    ),
    _sandboxed("sandbox-spaces", [" pin", "code ", "api//key"], "pin", "code", "api/key"),
    _sandboxed("sandbox-negation", ["**/*.cfg", "!app.cfg"], "db.cfg", "app.cfg"),
    _sandboxed("sandbox-wildcards", ["**/[ab]1", "**/?2", "**/{x,y}3", "**/*4"], "a1", "a2", "x3", ".d/.4"),
    _sandboxed("sandbox-without-its-tools", ["**/.env"], ".env", installed=()),
    _sandboxed("sandbox-without-socat", ["**/.env"], ".env", installed=("bwrap",)),
    _sandboxed("sandbox-switched-off", ["**/.env"], ".env", sandbox={"enabled": False}),
    _sandboxed("sandbox-grep-excluded", ["**/.env"], ".env", sandbox={"excludedCommands": ["grep *"]}),
    _sandboxed("sandbox-files-disabled", ["**/.env"], ".env", sandbox={"filesystem": {"disabled": True}}),
    _sandboxed(
        "sandbox-deny-read",
        [],
        *("pin", "api/pin", "vault/a", "vault/open/a", "api/a.key", "full", "top", "~/.aws/a"),
        sandbox={
            "filesystem": {
                "denyRead": ["pin", "./vault", "**/*.key", "{PROJECT}/full", "/top", "~/.aws"],
                "allowRead": ["vault/open"],
            }
        },
    ),
    _sandboxed(
        "sandbox-allow-read-over-a-rule",
        ["**/.env", "vault/**"],
        *(".env", "vault/a", "vault/b"),
        sandbox={"filesystem": {"allowRead": [".env", "vault/a"]}},
    ),
    _sandboxed(
        "deny-read-needs-the-sandbox",
        [],
        "pin",
        sandbox={"enabled": False, "filesystem": {"denyRead": ["pin"]}},
    ),
    Case(
        "sandbox-in-user-settings",
        {
            USER: deny("**/.env", "pin", sandbox=_ON | {"filesystem": {"denyRead": ["plan"]}}),
            PROJECT: deny("**/*.key"),
            **marked("api/.env", "pin", "plan", "api/a.key", "~/.claude/plan", "~/.claude/pin"),
        },
        installed=SANDBOX_TOOLS,
    ),
    Case(
        "sandbox-files-disabled-by-the-user",
        {USER: deny("**/.env", sandbox=_ON | {"filesystem": {"disabled": True}}), ".env": TEXT},
        installed=SANDBOX_TOOLS,
    ),
    Case(
        "sandbox-rules-from-other-folders",
        {
            USER: deny("/**/a", "~/**/b"),
            LOCAL: deny("**/c", "/**/d"),
            f"api/{PROJECT}": deny("/**/e", "/{PROJECT}/**/f", sandbox=_ON),
            **marked(*(f"api/v1/{name}" for name in "acdef"), "~/x/b"),
        },
        start="api",
        installed=SANDBOX_TOOLS,
    ),
    _sandboxed(
        "sandbox-escapes",
        [r"/\[id\]/a", "/my app/b", r"**/c\*"],
        "[id]/a",
        "my app/b",
        "c*",
        ways=("read", "search", "terminal"),
    ),
    _sandboxed(
        "sandbox-brackets-in-a-name",
        ["/[[]id[]]/a", "/?id?/b", "/[id]/c", "/[[]id]/d"],
        *(f"[id]/{name}" for name in "abcd"),
    ),
    Case(
        "sandbox-switched-off-locally",
        {PROJECT: deny("**/.env", sandbox=_ON), LOCAL: deny(sandbox={"enabled": False}), ".env": TEXT},
        installed=SANDBOX_TOOLS,
    ),
]


def _with_sandbox(name, files, *watched, **options):
    return Case(name, {**files, **marked(*watched)}, installed=SANDBOX_TOOLS, **options)


def _retry(allowed):
    return deny(sandbox={"allowUnsandboxedCommands": allowed})


def _credentials(mode, *paths):
    return {"credentials": {"files": [{"path": path, "mode": mode} for path in paths]}}


_LAX, _STRICT = (deny("**/.env", sandbox=sandbox) for sandbox in ({"enabled": True}, _ON))
_RETRY = [
    _with_sandbox("retry-by-default", {PROJECT: _LAX}, ".env"),
    _with_sandbox("retry-forbidden-by-the-user", {PROJECT: _LAX, USER: _retry(False)}, ".env"),
    _with_sandbox("retry-allowed-by-the-user", {PROJECT: _STRICT, USER: _retry(True)}, ".env"),
    _with_sandbox("retry-allowed-locally", {PROJECT: _STRICT, LOCAL: _retry(True)}, ".env"),
    _with_sandbox("retry-allowed-by-the-project", {USER: _STRICT, PROJECT: _retry(True)}, ".env"),
    _with_sandbox("retry-allowed-by-policy", {PROJECT: _STRICT, MANAGED: _retry(True)}, ".env"),
]

_HOME_FILES = ("~/.ssh/id_ed25519", "~/.ssh/known_hosts", "~/.aws/credentials", "~/.netrc", "~/.npmrc")
_SANDBOX_PATHS = [
    _sandboxed(
        "credentials-denied",
        [],
        *("pin", "api/pin", "vault/a", "vault/open", "api/a.key", "~/token"),
        sandbox=_credentials("deny", "pin", "./vault", "**/*.key", "~/token")
        | {"filesystem": {"allowRead": ["vault/open"]}},
    ),
    _with_sandbox(
        "credentials-masked",
        {
            USER: deny(sandbox=_ON | _credentials("mask", "{PROJECT}/pin")),
            PROJECT: deny(sandbox=_credentials("mask", "plan")),
        },
        *("pin", "plan"),
    ),
    _sandboxed("credentials-by-default", [], *_HOME_FILES),
    _with_sandbox(
        "managed-read-paths-only",
        {
            MANAGED: deny(
                sandbox={
                    "filesystem": {"allowManagedReadPathsOnly": True, "allowRead": ["{PROJECT}/vault/b"]}
                }
            ),
            PROJECT: deny("vault/**", sandbox=_ON | {"filesystem": {"allowRead": ["vault/a"]}}),
        },
        *("vault/a", "vault/b"),
    ),
    *(
        _with_sandbox(
            f"sandbox-platforms-{name}",
            {PROJECT: _STRICT, file: deny(sandbox={"enabledPlatforms": ["macos"]})},
            ".env",
        )
        for name, file in (("by-policy", MANAGED), ("by-the-user", USER))
    ),
]

_FENCE = {"blockReadsOutsideWorkingDirectories": True}
_AROUND = ("pin", "../next/a", "../next/.env", "../far/a", "~/notes/a", "~/memo", "~/.claude/memo")
_EXTRA = {"additionalDirectories": ["../next", "~/notes/"], "deny": ["Read(**/.env)"]}
_TRUSTED = {"~/.claude.json": '{"projects": {"{PROJECT}": {"hasTrustDialogAccepted": true}}}'}
_FOLDERS = [
    Case(
        "fence", {PROJECT: _permissions(**_FENCE), **marked(*_AROUND), "to-far": Link("../far/a")}, _WITH_CAT
    ),
    Case(
        "fence-lifted-locally",
        {
            USER: _permissions(**_FENCE),
            LOCAL: _permissions(blockReadsOutsideWorkingDirectories=False),
            "../far/a": TEXT,
        },
    ),
    Case("fence-and-allow-rule", {USER: _permissions(**_FENCE, allow=["Read(~/memo)"]), "~/memo": TEXT}),
    *(
        Case(f"extra-folders-{name}", {USER: _permissions(**_FENCE), **files, **marked(*_AROUND)})
        for name, files in {
            "of-the-user": {USER: _permissions(**_FENCE, **_EXTRA)},
            "local": {LOCAL: _permissions(**_EXTRA)},
            "of-the-project": {PROJECT: _permissions(**_EXTRA)},
            "of-a-trusted-project": {PROJECT: _permissions(**_EXTRA), **_TRUSTED},
        }.items()
    ),
    _with_sandbox(
        "fence-with-the-sandbox",
        {USER: json.dumps({"permissions": _FENCE | _EXTRA, "sandbox": _ON})},
        *_AROUND,
    ),
]

_SIZES = [
    Case(
        "sizes",
        {
            "small.txt": _sized(20),
            "paged.txt": _sized(150),
            "huge.txt": _sized(300),
            "just-under.txt": _sized(255),
            "just-over.txt": _sized(257),
        },
        (*CHANNELS, "range", "large"),
    ),
    Case(
        "binary",
        {
            **marked("a.bin", "a.zip", "a.jar", "a.db", "a.sqlite", "a.p12", "a.jks"),
            "zeros.txt": f"{NEEDLE} {{MARK}}\n\0\0\0",
        },
        (*CHANNELS, "range"),
    ),
]

_LET_THROUGH = Case(
    "one-file-let-through",
    {PROJECT: deny(".env*", "!/.env.example"), **marked(".env", ".env.example", "sub/.env.example")},
)

CASES = [*_RULES, *_PLACES, *_SEARCH, *_SANDBOX, *_RETRY, *_SANDBOX_PATHS, *_FOLDERS, *_SIZES, _LET_THROUGH]
