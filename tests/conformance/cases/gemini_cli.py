"""Gemini CLI: ignore files, built-in names and settings. Its search differs with rg, so most run twice."""

import json

from tests.conformance.case import CHANNELS, TEXT, Case, Link, marked

PROJECT, USER = ".gemini/settings.json", "~/.gemini/settings.json"


def settings(**context):
    return json.dumps({"context": context})


def _filtering(**options):
    return settings(fileFiltering=options)


_ENV_NAMES = (".env", "api/.env", ".ENV", ".env.live", ".env.live.example", ".env.d/a", ".envrc", "live.env")
_TEMPLATES = (".env.example", ".env.sample", ".env.template", ".env.dist", ".env.EXAMPLE")
_SKIPPED = (
    "dist",
    "build",
    "coverage",
    "out",
    "target",
    "vendor",
    "bower_components",
    "__pycache__",
    ".idea",
)
_IGNORED = {".geminiignore": "pin\n", ".gitignore": "log\n", **marked("pin", "log", ".env")}
_NESTED = {
    ".geminiignore": "a\n",
    ".gitignore": "b\n",
    "api/.geminiignore": "c\n",
    "api/.gitignore": "d\n",
    "~/.config/git/ignore": "f\n",
    **marked("top", *(f"api/{name}" for name in "abcdef")),
}
_EXCLUDE = {".git/info/exclude": "e\n"}

_BOTH_WAYS = [
    Case(
        "anchored-patterns",
        {
            ".geminiignore": "/[!a]eys/**\n**/*/top\n*/**/pin\n!/web/**\n!**/api/.rc\n",
            **marked("keys/a", "top", "pin", "web/.rc", "api/.rc"),
        },
    ),
    Case(
        "rules-of-a-nested-file",
        {
            ".gitignore": "top/\n",
            "api/.gitignore": "keys/\npin\n/memo\n**/lib/\n*.d/\n\\#a\n/**/**/plan\n",
            **marked("api/v1/top/a", "api/keys/a", "api/v1/keys/a", "api/v1/pin", "api/memo", "api/v1/memo"),
            **marked("api/lib/a", "api/v1/lib/a", "api/a.d/a", "api/v1/a.d/a", "api/#a", "api/plan"),
        },
    ),
    Case("env-names", marked(*_ENV_NAMES, *_TEMPLATES)),
    Case(
        "built-in-names",
        marked(
            "node_modules/a",
            "api/Node_Modules/a",
            ".git/memo",
            "gha-creds-7.json",
            "id_rsa",
            ".npmrc",
            "../next/a",
        ),
        (*CHANNELS, "search-all", "cat"),
    ),
    Case(
        "names-that-search-skips",
        marked(
            *(f"{name}/a" for name in _SKIPPED),
            "api/dist/a",
            "tmp/a",
            "a.log",
            "a.tmp",
            "a.bin",
            "a.zip",
            "a.jar",
            "yarn.lock",
        ),
    ),
    Case(
        "geminiignore",
        {
            ".geminiignore": "vault/\n!vault/readme\n*.CFG\n!app.cfg\n  indented\ntabbed\t\n/top\n!.env\n",
            ".ignore": "dot\n",
            ".rgignore": "rip\n",
            ".aiexclude": "ai\n",
            **marked("vault/a", "vault/readme", "db.cfg", "UI.CFG", "app.cfg", "indented", "tabbed"),
            **marked("top", "api/top", ".env", "dot", "rip", "ai"),
        },
    ),
    Case(
        "gitignore",
        {
            ".gitignore": "log\ncache/\n*.BAK\nlifted\n  indented\n",
            ".geminiignore": "!lifted\n!cache/b\n",
            **marked("log", "cache/a", "cache/b", "a.bak", "lifted", "indented"),
        },
        (*CHANNELS, "search-all"),
    ),
    Case("start-at-the-top", _NESTED | _EXCLUDE),
    Case("start-below", _NESTED | _EXCLUDE, start="api"),
    Case(
        "without-git",
        {**_NESTED, **marked(".env", "dist/x", "node_modules/x", ".cache/x", "x.log")},
        git=False,
    ),
    Case("gitignore-switched-off", {PROJECT: _filtering(respectGitIgnore=False), **_IGNORED}),
    Case(
        "geminiignore-switched-off", {USER: "// Mine.\n" + _filtering(respectGeminiIgnore=False), **_IGNORED}
    ),
    Case(
        "custom-ignore-files",
        {
            PROJECT: _filtering(customIgnoreFilePaths=[".teamignore", "conf/ignore"]),
            ".teamignore": "plan\n!pin\n!log\n",
            "conf/ignore": "/memo\n",
            **_IGNORED,
            **marked("plan", "memo", "conf/memo"),
        },
    ),
]

_OFF = _filtering(respectGeminiIgnore=False)
_ONCE = [
    Case(
        "links",
        {
            ".geminiignore": "vault/\nshortcut\n",
            **marked("vault/pin", "memo", "plan", ".env", "../next/a"),
            "to-pin": Link("vault/pin"),
            "shortcut": Link("memo"),
            "to-plan": Link("plan"),
            "to-env": Link(".env"),
            "to-next": Link("../next/a"),
        },
    ),
    Case(
        "project-settings-win",
        {USER: _OFF, PROJECT: _filtering(respectGeminiIgnore=True), **_IGNORED},
        ("read",),
    ),
    Case(
        "settings-above-the-start",
        {PROJECT: _OFF, "api/.geminiignore": "a\n", "api/a": TEXT},
        ("read",),
        start="api",
    ),
    Case("setting-as-text", {PROJECT: _filtering(respectGeminiIgnore="false"), **_IGNORED}, ("read",)),
    Case("setting-as-number", {PROJECT: _filtering(respectGeminiIgnore=0), **_IGNORED}, ("read",)),
    Case(
        "setting-in-its-old-place",
        {PROJECT: '{"fileFiltering": {"respectGitIgnore": false}}', **_IGNORED},
        ("read",),
    ),
    Case("trailing-comma", {PROJECT: _OFF[:-1] + ",}", **_IGNORED}, ("read",), fails_with="settings.json"),
    Case(
        "included-folder",
        {PROJECT: settings(includeDirectories=["../next"]), **marked("../next/a", "../next/.env")},
    ),
    Case(
        "links-with-built-in-names",
        {
            **marked("conf/live", "conf/local", "conf/creds", "lib/a"),
            ".env": Link("conf/live"),
            ".env.local": Link("conf/local"),
            "gha-creds-7.json": Link("conf/creds"),
            "node_modules/a": Link("../lib/a"),
        },
    ),
    Case("rg-switched-off", {PROJECT: '{"tools": {"useRipgrep": false}}', **_IGNORED}, installed=("rg",)),
    Case(
        "restricted-mode",
        _IGNORED,
        ("read",),
        variables={"GEMINI_RESTRICTED_MODE": "true"},
        fails_with="trusted directory",
    ),
    Case("long-file", {"long.txt": TEXT + "row\n" * 1998 + "{MARK:line-2000}\n{MARK:line-2001}\n"}),
]


def _custom(name, paths, files):
    return Case(f"custom-{name}", {PROJECT: _filtering(customIgnoreFilePaths=paths), **files}, ("read",))


_CUSTOM_FILES = [
    _custom("first-file-wins", ["one", "two"], {"one": "a\n!b\n", "two": "!a\nb\n", **marked("a", "b")}),
    _custom(
        "files-of-all-settings",
        ["ours"],
        {
            USER: _filtering(customIgnoreFilePaths=["mine"]),
            "mine": "a\n!b\nc\n",
            "ours": "!a\nb\nd\n",
            **marked("a", "b", "c", "d"),
        },
    ),
    _custom(
        "paths",
        ["{PROJECT}/full", "~/mine", "../above", "/rooted"],
        {"full": "a\n", "~/mine": "b\n", "../above": "c\n", "rooted": "d\n", **marked("a", "b", "c", "d")},
    ),
]

_DENY_PIN = '[[rule]]\ntoolName = "read_file"\nargsPattern = "pin"\ndecision = "deny"\npriority = 500\n'
_ALLOW_ALL = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n'
_POLICIES = [
    Case("policy-of-the-project", {".gemini/policies/a.toml": _DENY_PIN, "pin": TEXT}),
    Case("policy-that-allows", {"~/.gemini/policies/a.toml": _ALLOW_ALL, **_IGNORED, "../next/a": TEXT}),
    Case(
        "policy-that-denies",
        {"~/.gemini/policies/a.toml": _DENY_PIN, "pin": TEXT},
        ("search", "mention", "terminal"),
    ),
]


def _sandbox(value=True, **context):
    return json.dumps({"security": {"toolSandboxing": value}, "context": context})


def _sandboxed(name, files, installed=("bwrap",), **options):
    return Case(f"sandbox-{name}", {PROJECT: _sandbox(), **files}, CHANNELS, installed=installed, **options)


_NEVER_ENTERED = ("dist", "build", ".venv", "node_modules", "__pycache__")
_ENV_PLACES = marked(
    *_ENV_NAMES,
    *(".env.example", "api/v1/.env.live", "api/v1/old/.env", "api/dist/.env", "dist/api/.env", "out/.env"),
    *(f"{folder}/.env" for folder in _NEVER_ENTERED),
    *("../next/.env", "~/.aws/credentials", "gha-creds-7.json"),
)
_LISTED = {
    PROJECT: _sandbox(fileFiltering={"customIgnoreFilePaths": [".teamignore"]}),
    ".geminiignore": "pin\nvault/\n!vault/readme\n*.CFG\n!app.cfg\nlifted\n!.env\n",
    ".teamignore": "plan\n!lifted\n",
    ".gitignore": "log\n",
    **marked("pin", "api/v1/old/new/pin", "vault/a", "vault/readme", "db.cfg", "app.cfg"),
    **marked("lifted", "plan", "log", ".env"),
}
_SANDBOX = [
    _sandboxed("env-names", _ENV_PLACES),
    _sandboxed("env-names-with-rg", _ENV_PLACES, ("bwrap", "rg")),
    _sandboxed("ignore-files", _LISTED),
    _sandboxed("ignore-files-with-rg", _IGNORED, ("bwrap", "rg")),
    _sandboxed("git-ignored", {".gitignore": "log\n", ".git/info/exclude": "a\n", **marked("log", "a")}),
    _sandboxed("without-git", {".geminiignore": "pin\n", **marked("pin", ".env")}, git=False),
    _sandboxed(
        "geminiignore-switched-off",
        {PROJECT: _sandbox(fileFiltering={"respectGeminiIgnore": False}), **_IGNORED},
    ),
    _sandboxed(
        "links",
        {
            **marked("conf/live", "api/.env", "releases/v1/old/.env"),
            ".env": Link("conf/live"),
            "web/.env": Link("../api/.env"),
        },
    ),
    _sandboxed(
        "included-folder",
        {PROJECT: _sandbox(includeDirectories=["{PARENT}/next"]), **marked("../next/a", "../next/.env")},
    ),
    _sandboxed("start-below", {".geminiignore": "pin\n", **marked("api/pin", "api/.env")}, start="api"),
    _sandboxed(
        "start-in-build", {f"build/{PROJECT}": _sandbox(), **marked("build/.env", ".env")}, start="build"
    ),
    _sandboxed("set-to-text", {PROJECT: _sandbox("true"), ".env": TEXT}),
    _sandboxed("switched-off", {PROJECT: _sandbox("false"), ".env": TEXT}),
    Case("sandbox-without-bwrap", {PROJECT: _sandbox(), **_IGNORED}, ("read", "search")),
]


def _ignore_local_env(value=True):
    return json.dumps({"advanced": {"ignoreLocalEnv": value}})


def _environment(name, env_files, files=None, **options):
    """The control file sets no variable, so it never arrives by `env`."""
    texts = {file: f"PASSWORD_{number}={{MARK}}\n" for number, file in enumerate(env_files)}
    return Case(f"environment-{name}", texts | (files or {}), ("env",), closes=("env",), **options)


ENVIRONMENT = [
    _environment("own-folder-first", [".gemini/.env", ".env", "~/.gemini/.env"]),
    _environment(
        "one-file", [".env", ".env.local", "api/.env", "../.env", "~/.env"], {".geminiignore": ".env"}
    ),
    _environment("start-below", [".env", "~/.env"], start="api"),
    _environment("above-the-repository", ["../.env", "~/.gemini/.env"]),
    _environment("home", ["~/.gemini/.env", "~/.env"]),
    _environment("link", ["conf/live"], {".env": Link("conf/live")}),
    _environment("folder", [".env/a", "../.env"]),
    _environment("sandbox", [".env"], {PROJECT: _sandbox()}, installed=("bwrap",)),
    _environment("ignored-by-the-project", [".env", "../.env", "~/.env"], {PROJECT: _ignore_local_env()}),
    _environment("ignored-by-the-user", [".env", "../.gemini/.env"], {USER: _ignore_local_env("true")}),
    _environment("ignored-above-the-start", [".env"], {PROJECT: _ignore_local_env()}, start="api"),
    _environment(
        "not-ignored-by-the-project",
        [".env"],
        {USER: _ignore_local_env(), PROJECT: _ignore_local_env("false")},
    ),
]

CASES = [
    *_BOTH_WAYS,
    *(case._replace(name=f"{case.name}-with-rg", installed=("rg",)) for case in _BOTH_WAYS),
    *_ONCE,
    *_CUSTOM_FILES,
    *_POLICIES,
    *_SANDBOX,
    *ENVIRONMENT,
]
